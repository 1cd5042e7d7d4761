"""Makes a stand-in for a shop's look-alike products, from corel80's and `scenes`' pictures.

There are 81 packages in families of six. A family shares its design and its shelves, and its
members differ in a tint and one panel. Each is shot in a few sessions, alone or in a heap.
"""

import numpy as np
from PIL import Image, ImageFilter

from benchmarks.harness import sized

DESIGNS = (
    "obj_cards obj_door obj_dish obj_eastregg obj_mineral texture_2 eat_drinks obj_mask art_1 "
    "texture_5 pl_foliage obj_door eat_feasts obj_cards"
)
PANELS = ("pl_flower", "eat_feasts", "wl_buttrfly", "obj_flags")
COUNT = sized(81, 3)


def make(data, folder):
    random, scenes = np.random.default_rng(0), sorted((data / "scenes" / "photos").iterdir())

    def any_of(paths):
        return Image.open(paths[random.integers(len(paths))]).convert("RGB")

    def from_corel(topic):
        return any_of(sorted((data / "corel80" / topic).iterdir()))

    for family, topic in enumerate(DESIGNS.split()[: sized(None, 1)]):
        design = from_corel(topic).resize((120, 160))
        shelves = [scenes[n] for n in random.choice(len(scenes), 4)]
        for number in range(6 * family, min(6 * family + 6, COUNT)):
            package = _tinted(design, int(random.integers(-25, 25)))
            package.paste(from_corel(PANELS[family % 4]).resize((64, 56)), (28, 80))
            shots = []
            for _ in range(sized(random.integers(4, 9), 1)):
                shelf = any_of(shelves).resize((320, 320))
                shots += _session(package.convert("RGBA"), shelf, random)
            (folder / f"p{number:02}").mkdir(parents=True, exist_ok=True)
            for n, shot in enumerate(shots):
                shot.save(folder / f"p{number:02}" / f"{n:02}.jpg", quality=90)


def _tinted(image, shift):
    pixels = np.array(image.convert("HSV"))
    pixels[..., 0] = (pixels[..., 0].astype(int) + shift) % 256
    return Image.fromarray(pixels, "HSV").convert("RGB")


def _session(package, shelf, random):
    is_heap = random.random() < 0.5
    size = random.uniform(0.55, 0.9) if is_heap else random.uniform(1.1, 1.7)
    light, angle = random.uniform(0.85, 1.15, 3), random.normal(0, 12)
    for _ in range(sized(random.integers(3, 10), 3)):
        shot = shelf.copy()
        for _ in range(random.integers(4, 9) if is_heap else 1):
            one = package.resize((int(120 * size * random.uniform(0.7, 1.1)), int(160 * size)))
            one = one.rotate(angle + random.normal(0, 12), Image.BICUBIC, expand=True)
            x, y = 160 + random.normal(0, 70 if is_heap else 25, 2)
            shot.paste(one, (int(x - one.width / 2), int(y - one.height / 2)), one)
        left, top, right, bottom = random.integers(0, 50, 4).tolist()
        shot = shot.crop((left, top, 320 - right, 320 - bottom)).resize((256, 256))
        pixels = np.array(shot.filter(ImageFilter.GaussianBlur(random.uniform(0, 1.2))))
        pixels = pixels * light * random.uniform(0.8, 1.15)
        yield Image.fromarray(pixels.clip(0, 255).astype("uint8"))
