"""Write transformers.npz: what the `transformers` library makes of our test pictures and texts.

Run it with a Python that has torch, transformers, sentencepiece, protobuf and pillow. The two
pictures here are small copies of photos from github.com/drewnoakes/metadata-extractor-images,
whose owners allow any use.
"""

from pathlib import Path

import numpy as np
import torch
from PIL import Image
from transformers import AutoModel, AutoTokenizer

HERE = Path(__file__).parent
DINO = {"pretrained_model_name_or_path": "facebook/dinov2-small"}
DINO["revision"] = "ed25f3a31f01632728cabb09d1542f84ab7b0056"
SIGLIP = {"pretrained_model_name_or_path": "google/siglip2-base-patch16-224"}
SIGLIP["revision"] = "75de2d55ec2d0b4efc50b3e9ad70dba96a7b2fa2"
TEXTS = [
    "a photo of a red car",
    "a photo of glasses of beer",
    "a photo of  Grandma's 80th BIRTHDAY, (outdoors)!",
    "a photo of ein Mädchen am Straßenrand",
    "a photo of 海辺の猫",
    "a photo of " + "a very long road " * 30,
]


def batch(side, mean, spread):
    pictures = [Image.open(path).resize((side, side)) for path in sorted(HERE.glob("*.jpg"))]
    pixels = (np.stack(pictures) / 255 - mean) / spread
    return torch.tensor(pixels, dtype=torch.float32).permute(0, 3, 1, 2)


@torch.no_grad()
def main():
    found = {"texts": np.array(TEXTS)}
    dino = AutoModel.from_pretrained(**DINO)
    for side in (196, 224):
        tokens = dino(batch(side, [0.485, 0.456, 0.406], [0.229, 0.224, 0.225])).last_hidden_state
        found[f"class_{side}"], found[f"patch_{side}"] = tokens[:, 0], tokens[:, 1:].mean(1)
    siglip, tokenizer = AutoModel.from_pretrained(**SIGLIP), AutoTokenizer.from_pretrained(**SIGLIP)
    found["tokens"] = tokenizer(
        [text.lower() for text in TEXTS],  # As the model was trained.
        padding="max_length",
        max_length=64,
        truncation=True,
        return_tensors="pt",
    ).input_ids
    found["text"] = siglip.text_model(found["tokens"]).pooler_output
    seen = siglip.vision_model(batch(224, 0.5, 0.5))
    # Attention over one token gives that token all the weight. This region is the top five rows.
    region = siglip.vision_model.head(seen.last_hidden_state[:, :70].mean(1, keepdim=True))
    found["image"], found["region"] = seen.pooler_output, region
    np.savez_compressed(HERE / "transformers.npz", **found)


if __name__ == "__main__":
    main()
