"""What looking for faces costs in camera photos, and which sizes of face are found.

The cost is that of the stage, decoding included. Faces are pasted, with no body under them, into
the camera photos resized to 12 megapixels.
"""

import numpy as np
from PIL import Image

from benchmarks.harness import NUMBER, SHARE, fail_unless, sized
from benchmarks.meters import cpu_timed
from benchmarks.people import pasted
from goed_desktop.indexing.stage import Picture
from goed_desktop.indexing.stages import FACES
from goed_desktop.library.cache.previews import PreviewCache

PRINTS = (rf"No faces: {NUMBER} ms", rf"300 pixels: found {SHARE}")
SIZE = sized((4000, 3000), (1200, 900))
CASES = sized(((40, 1), (40, 6), (60, 6), (120, 6), (300, 1), (300, 6), (2800, 1)), ((300, 1),))


def looked_at(path):
    preview = PreviewCache().of_file(path)
    return cpu_timed(
        FACES.start(np.zeros(0, int), bool), Picture(preview.hash, preview.jpeg, path, preview.info)
    )


def main(options):
    pasted.use_models(options.source)
    cameras, chance = sorted((options.data / "camera").iterdir()), np.random.default_rng(0)
    files = [file for person in pasted.halves(options.source)[1] for file in person]
    looked_at(files[0])  # Loads the networks.
    found, seconds = zip(*map(looked_at, cameras), strict=True)
    empty = 1000 * np.mean(seconds)
    print(f"No faces: {empty:.0f} ms a photo, and {sum(map(len, found))} false finds")
    backgrounds = [Image.open(each).convert("RGB").resize(SIZE) for each in cameras]
    path, costs = options.scratch / "photo.jpg", []
    for side, count in ((0, 0), *CASES):
        hits, seconds = [], []
        for background in backgrounds:
            photo, boxes = background.copy(), []
            for cell in range(count):
                middle = (
                    np.add(divmod(cell, 2), 0.5) * SIZE / (3, 2)
                    if count > 1
                    else np.divide(SIZE, 2)
                )
                boxes.append(
                    pasted.paste(
                        photo, chance.choice(files), side, middle + chance.uniform(-40, 40, 2)
                    )
                )
            photo.save(path, quality=90)
            faces, taken = looked_at(path)
            hits += [pasted.is_at(faces["box"], box).any() for box in boxes]
            seconds.append(taken)
        if not count:
            without = np.mean(seconds)
            continue
        costs.append(1000 * (np.mean(seconds) - without) * len(cameras) / max(1, sum(hits)))
        print(f"{count} of {side} pixels: found {np.mean(hits):.2f}, {costs[-1]:.0f} ms for each")
    fail_unless(empty <= 50 and max(costs) <= 20)
