"""Seeded copies, edits and pages, for measuring what counts as a copy."""

import io
from collections.abc import Callable
from pathlib import Path
from random import Random

import cv2
import matplotlib
import numpy as np
import pillow_heif
from PIL import Image, ImageDraw, ImageEnhance, ImageFilter, ImageFont, ImageOps

pillow_heif.register_heif_opener()
FONTS = [
    Path(matplotlib.get_data_path(), "fonts", "ttf", f"{name}.ttf")
    for name in ("DejaVuSans", "DejaVuSansMono", "DejaVuSerif", "STIXGeneral")
]
WORDS = "milk bread rent train ticket coffee paid due Monday Friday north south call me at".split()  # noqa: SIM905
PAGES = {  # The size, the height of the type, and the number of lines.
    "card": ((600, 400), 26, 4),
    "receipt": ((620, 880), 18, 24),
    "phone": ((1080, 2340), 40, 28),
    "desktop": ((1920, 1080), 14, 40),
    "4K": ((3840, 2160), 15, 80),
    "scan": ((2480, 3508), 36, 50),
}


def encoded(image: Image.Image, format: str = "JPEG", quality: int = 92) -> bytes:
    out = io.BytesIO()
    image.save(out, format, quality=quality, compress_level=1, speed=9)
    return out.getvalue()


def copy_of(image: Image.Image, rng: Random) -> tuple[str, bytes]:
    """Resized, recompressed or turned, or several of these; and a name that says how."""
    steps = []
    if rng.random() < 0.6:
        scale = max(rng.uniform(0.25, 0.9), 60 / min(image.size))
        size = int(image.width * scale), round(image.height * scale)
        how = rng.choice(["LANCZOS", "LANCZOS", "BICUBIC", "BICUBIC", "BILINEAR", "area", "linear"])
        if how.isupper():
            image = image.resize(size, Image.Resampling[how])
        else:
            flag = cv2.INTER_AREA if how == "area" else cv2.INTER_LINEAR
            image = Image.fromarray(cv2.resize(np.asarray(image), size, interpolation=flag))
        steps.append(f"{how} {scale:.2f}")
    if rng.random() < 0.3:
        image = image.rotate(angle := rng.choice([90, 180, 270]), expand=True)
        steps.append(f"turned {angle}")
    format = rng.choice(["JPEG"] * 7 + ["WebP", "PNG", "AVIF"])
    quality = rng.choice([30, 40, 50, 60, 70, 75, 80, 85, 90, 95] if format == "JPEG" else [60, 80])
    return " ".join([*steps, f"q{quality}.{format.lower()}"]), encoded(image, format, quality)


def _graded(image: Image.Image, rng: Random) -> Image.Image:
    warmth = rng.choice([-1, 1]) * rng.uniform(0.04, 0.15)
    return image.convert("RGB", (1 + warmth, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1 - warmth, 0))


def _cropped(image: Image.Image, rng: Random) -> Image.Image:
    x, y = (max(1, round(side * rng.uniform(0.01, 0.05))) for side in image.size)
    return image.crop((x, y, image.width - x, image.height - y))


def _retouched(image: Image.Image, rng: Random) -> Image.Image:
    """The most conspicuous of a few spots, each 3% of the short side across, is painted out."""
    pixels, reach = np.array(image), max(3, round(0.015 * min(image.size)))
    spots = []
    for _ in range(8):
        x, y = (rng.randrange(side - 4 * reach) for side in image.size)
        patch = pixels[y : y + 4 * reach, x : x + 4 * reach]
        mask = cv2.circle(np.zeros(patch.shape[:2], np.uint8), (2 * reach,) * 2, reach, 1, -1)
        spots.append((patch, cv2.inpaint(patch, mask, 3, cv2.INPAINT_TELEA)))
    patch, healed = max(spots, key=lambda spot: cv2.absdiff(*spot).sum())
    patch[:] = healed
    return Image.fromarray(pixels)


def _captioned(image: Image.Image, rng: Random) -> Image.Image:
    image, font = image.copy(), ImageFont.truetype(FONTS[0], max(9, min(image.size) // 40))
    spot = image.width * rng.uniform(0, 0.6), image.height * rng.uniform(0, 0.85)
    ink = "black" if sum(image.getpixel(spot)) > 450 else rng.choice(["white", "orange"])
    ImageDraw.Draw(image).text(spot, rng.choice(WORDS) + " 2019", ink, font)
    return image


def _enhanced(kind: type, least: float, most: float) -> Callable[..., Image.Image]:
    return lambda image, rng: kind(image).enhance(
        1 + rng.choice([-1, 1]) * rng.uniform(least, most)
    )


EDITS: dict[str, Callable[[Image.Image, Random], Image.Image]] = {
    "black and white": lambda image, _: image.convert("L").convert("RGB"),
    "brightness": _enhanced(ImageEnhance.Brightness, 0.05, 0.2),
    "contrast": _enhanced(ImageEnhance.Contrast, 0.08, 0.3),
    "saturation": _enhanced(ImageEnhance.Color, 0.2, 0.5),
    "graded": _graded,
    "cropped": _cropped,
    "mirrored": lambda image, _: ImageOps.mirror(image),
    "blurred": lambda image, _: image.filter(ImageFilter.GaussianBlur(max(2, image.width / 500))),
    "retouched": _retouched,
    "captioned": _captioned,
}


def page(kind: str, seed: int, digit: int) -> Image.Image:
    """Pages of one kind and seed differ in nothing but one digit."""
    rng, (size, height, lines) = Random(f"{kind}{seed}"), PAGES[kind]
    paper, ink = rng.choice(
        [("white", "black"), ("#f4f0e6", "#444"), ("#1e1e24", "#ddd"), ("#2a62b8", "white")]
    )
    image, font = Image.new("RGB", size, paper), ImageFont.truetype(rng.choice(FONTS), height)
    draw, changed = ImageDraw.Draw(image), rng.randrange(lines)
    draw.rectangle((0, 0, size[0], size[1] // 20), tuple(rng.choices(range(256), k=3)))
    for line in range(lines):
        words = " ".join(rng.choices(WORDS, k=rng.randint(1, size[0] // height // 6)))
        text = f"{words} {rng.randrange(100)}{digit if line == changed else 0}.50"
        draw.text((size[0] // 20, size[1] * (0.08 + 0.9 * line / lines)), text, ink, font)
    return image
