"""Seeded pictures of a few kinds that any feature can tell apart."""

import random

import numpy as np
from PIL import Image, ImageDraw

KINDS = {"boats": (30, 90, 200), "fields": (50, 160, 60), "sunsets": (230, 110, 40)}
NO_POOL = {"x265:pools": "none"}
"""For writing HEIC. Under Wine, x265's thread pool doubles the time that a small file takes."""


def picture(kind, seed, size=(160, 120)):
    rng = random.Random(f"{kind}{seed}")
    colour = tuple(channel + rng.randint(-25, 25) for channel in KINDS[kind])
    image = Image.new("RGB", size, colour)
    draw = ImageDraw.Draw(image)
    for _ in range(5):
        x, y, side = rng.randrange(size[0]), rng.randrange(size[1]), rng.randint(12, 45)
        fill = tuple(channel + rng.randint(-70, 70) for channel in colour)
        if kind == "boats":
            draw.polygon([(x, y - side), (x - side, y + side), (x + side, y + side)], fill)
        elif kind == "fields":
            draw.rectangle((x, 0, x + side // 3, y + side), fill)
        else:
            draw.ellipse((x - side, y - side, x + side, y + side), fill)
    return image


def scenery(seed, size=(240, 180)):
    """Detail at every scale, as a photo has."""
    rng = np.random.default_rng(seed)
    layers = (Image.fromarray(rng.integers(30, 200, (3 * n, 4 * n, 3), "u1")) for n in (1, 4, 10))
    pixels = [np.asarray(layer.resize(size, Image.Resampling.BICUBIC)) for layer in layers]
    return Image.fromarray(np.mean(pixels, axis=0).astype("u1"))


def save(path, kind="boats", seed=0, **options):
    path.parent.mkdir(parents=True, exist_ok=True)
    picture(kind, seed).save(path, **options)
    return path


def make_album(folder, each=8):
    for kind in KINDS:
        for number in range(each):
            save(folder / kind / f"{number:02}.jpg", kind, number)
    return folder


def exif(taken=None, place=None):
    tags = Image.Exif()
    if taken:
        tags.get_ifd(0x8769)[0x9003] = taken
    if place:
        tags.get_ifd(0x8825).update({1: "N", 2: (place[0], 0, 0), 3: "E", 4: (place[1], 0, 0)})
    return tags
