"""Words pasted on photos of the tuning half, to learn from where text is."""

import math
import random

import numpy as np
from PIL import Image, ImageDraw, ImageFilter, ImageStat

from benchmarks.harness import sized
from benchmarks.text import cases
from goed_desktop.media.decode import decode

FONTS = [
    *cases.FONTS["tuning"],
    *("DejaVuSans-Bold.ttf", "OpenSans-CondBold.ttf", "OpenSans-ExtraBold.ttf"),
    *("OpenSans-Light.ttf", "NotoSerif-BoldItalic.ttf", "OpenSans-Italic.ttf"),
]
DRAWN_SIZE = 32
rng = random.Random(0)


def backgrounds(data):
    for photo in cases.scenes("tuning", data)[1]:
        yield crop(decode(photo.path).image, rng.choice([1, 1, 1, 0.5]))
    for path in sorted((data / "camera").iterdir())[::2]:
        image = decode(path).image
        for _ in range(sized(30, 2)):
            yield crop(image, rng.uniform(0.12, 0.8))
    for _ in range(sized(60, 2)):
        yield Image.new("RGB", (512, 384), tint(rng.choice([0, 30, 240, 255])))


def crop(image, share):
    width, height = (int(side * share) for side in image.size)
    left, top = rng.randint(0, image.width - width), rng.randint(0, image.height - height)
    size = [round(side * 12 / min(width, height)) * 32 for side in (width, height)]
    return image.resize(size, box=(left, top, left + width, top + height), reducing_gap=2)


def tint(grey):
    return tuple(int(np.clip(rng.gauss(grey, 20), 0, 255)) for _ in range(3))


def paste_words(image, mask, heights=None):
    """On a plate, or straight on the photo. Some plates are blank, so that only words count.

    `heights` are the least and the most that the print may be, in pixels.
    """
    cjk = rng.random() < 0.2
    font = cases.font_named(cases.CJK["tuning"] if cjk else rng.choice(FONTS), DRAWN_SIZE)
    words = (f"{cases.CHINESE} {cases.JAPANESE}" if cjk else cases.LATIN).split()
    words += [str(rng.randrange(99999)) for _ in range(len(words) // 5)]
    across, down = rng.choice([(1, 1), (1, 1), (2, 1), (3, 1), (1, 2), (2, 3), (2, 8), (6, 12)])
    text = "\n".join(" ".join(rng.sample(words, across)) for _ in range(down))
    text = rng.choice([text, text.upper(), text.upper(), text.title()])
    *_, width, height = ImageDraw.Draw(mask).textbbox((0, 0), text, font)

    margin, opaque = rng.randint(4, 40), rng.random() < 0.7
    ground = rng.choice([rng.randint(0, 90), rng.randint(150, 255)])
    ink = ground + rng.randint(70, 220) * (1 if ground < 100 else -1)
    plate = Image.new(
        "RGBA", (width + 2 * margin, height + 2 * margin), (*tint(ground), 255 * opaque)
    )
    written = Image.new("L", plate.size)
    if not opaque or rng.random() > 0.15:
        ImageDraw.Draw(plate).text((margin, margin), text, tint(ink), font)
        written.paste(255, (margin, margin + 6, margin + width, margin + height))

    angle = rng.gauss(0, 7) + rng.choice([0, 0, 0, 0, 0, 90, 180, 270])
    plate, written = (one.rotate(angle, Image.Resampling.BICUBIC, True) for one in (plate, written))
    heights = heights or (3.5, 14 if rng.random() < 0.8 else 120)
    pixels = math.exp(rng.uniform(*map(math.log, heights)))
    size = [math.ceil(side * pixels / DRAWN_SIZE * rng.uniform(0.85, 1.1)) for side in plate.size]
    plate = plate.resize(size).filter(ImageFilter.GaussianBlur(rng.uniform(0, 0.5)))
    left, top = (rng.randint(0, max(0, a - b)) for a, b in zip(image.size, size, strict=True))
    behind = image.crop((left, top, left + size[0], top + size[1])).convert("L")
    if opaque or abs(ImageStat.Stat(behind).mean[0] - np.clip(ink, 0, 255)) > 60:
        image.paste(plate, (left, top), plate)
        mask.paste(written.resize(size), (left, top), plate if opaque else written.resize(size))
