"""Seeded blurred and dark photos, screenshots and documents, and photos that only seem so."""

from random import Random

import cv2
import numpy as np
from PIL import Image, ImageDraw, ImageFilter, ImageFont

from benchmarks.clean_up.copy_cases import FONTS, WORDS

SCREENS = [(1920, 1080), (1366, 768), (2560, 1440), (1170, 2532), (1080, 2400), (750, 1334)]


def _grainy(pixels: np.ndarray, rng: Random, most: float = 2.5) -> Image.Image:
    grain = np.random.default_rng(rng.getrandbits(32)).normal(size=(*pixels.shape[:2], 1))
    return Image.fromarray(np.clip(pixels + rng.uniform(0, most) * grain, 0, 255).astype(np.uint8))


def out_of_focus(photo: Image.Image, rng: Random) -> Image.Image:
    radius = max(1.2, rng.uniform(0.004, 0.015) * min(photo.size))
    return _grainy(np.asarray(photo.filter(ImageFilter.GaussianBlur(radius))), rng)


def shaken(photo: Image.Image, rng: Random) -> Image.Image:
    reach, angle = max(3, round(rng.uniform(0.01, 0.03) * min(photo.size))), rng.uniform(0, np.pi)
    x, y = round(reach * np.cos(angle)), round(reach * np.sin(angle))
    path = np.zeros((2 * reach + 1,) * 2, np.uint8)
    cv2.line(path, (reach - x, reach - y), (reach + x, reach + y), 255, 1, cv2.LINE_AA)
    return _grainy(cv2.filter2D(np.asarray(photo), -1, path / path.sum()), rng)


def soft_background(photo: Image.Image, rng: Random) -> Image.Image:
    """Sharp only in an oval that covers a tenth to a third of it."""
    mask, half = Image.new("L", photo.size), rng.uniform(0.18, 0.33)
    oval = [side * (0.5 + sign * half) for sign in (-1, 1) for side in photo.size]
    ImageDraw.Draw(mask).ellipse(oval, 255)
    soft = photo.filter(ImageFilter.GaussianBlur(0.02 * min(photo.size)))
    return Image.composite(photo, soft, mask.filter(ImageFilter.GaussianBlur(3)))


def clear_sky(photo: Image.Image, rng: Random) -> Image.Image:
    top = np.array([rng.uniform(30, 120), rng.uniform(100, 160), rng.uniform(190, 250)])
    haze = np.linspace(0, rng.uniform(0.1, 0.8), photo.height)[:, None, None]
    return _grainy(np.repeat(top + haze * (240 - top), photo.width, axis=1), rng)


def underexposed(photo: Image.Image, rng: Random) -> Image.Image:
    return _grainy(np.asarray(photo) * rng.uniform(0.05, 0.3), rng)


def _lines(image: Image.Image, box: tuple[int, ...], size: int, ink: object, rng: Random) -> None:
    font, (left, top, right, bottom) = ImageFont.truetype(rng.choice(FONTS), size), box
    for y in range(top, bottom - size, round(size * rng.uniform(1.3, 2))):
        words = max(1, int((right - left) / size / 3.6 * rng.choice([1, 1, 1, 0.6, 0.3])))
        if rng.random() < 0.85:
            ImageDraw.Draw(image).text((left, y), " ".join(rng.choices(WORDS, k=words)), ink, font)


def screenshot(photo: Image.Image, rng: Random) -> Image.Image:
    """Bars, panels, text and perhaps a photo; a whole screen or a part."""
    width, height = rng.choice(SCREENS)
    ground, panel, ink = rng.choice([("white", "#eef0f4", "#222"), ("#16181c", "#2a2e36", "#ddd")])
    image, size = Image.new("RGB", (width, height), ground), 14 if width > height else width // 26
    draw, top = ImageDraw.Draw(image), height // rng.randint(10, 25)
    draw.rectangle((0, 0, width, top), rng.choice([panel, tuple(rng.choices(range(256), k=3))]))
    while top < height:
        left, bottom = rng.randrange(width // 4), top + rng.randint(height // 12, height // 3)
        box = left, top + size, rng.randint(2 * width // 3, width), bottom + size
        if rng.random() < 0.2:
            image.paste(photo.resize((box[2] - left, bottom - top)), box[:2])
        else:
            draw.rounded_rectangle(box, size // 2, rng.choice([panel, panel, ground]))
            _lines(image, (left + size, top + 2 * size, *box[2:]), size, ink, rng)
        top = bottom + size
    part = 0, 0, rng.randint(width // 2, width), rng.randint(height // 2, height)
    return image.crop(part) if rng.random() < 0.25 else image


def scan(photo: Image.Image, rng: Random) -> Image.Image:
    size = rng.choice([(1240, 1754), (1275, 1650), (827, 1169), (600, 1500)])
    page = Image.new("RGB", size, rng.choice(["white", "white", "#f6f3ea", "#ececec"]))
    box = size[0] // 10, size[1] // 12, size[0] * 9 // 10, int(size[1] * rng.uniform(0.35, 0.92))
    _lines(page, box, rng.randint(15, 30), rng.choice(["black", "#333", "#224"]), rng)
    if rng.random() < 0.4:
        return page
    turned = page.rotate(rng.uniform(-1.5, 1.5), Image.Resampling.BILINEAR, fillcolor="white")
    return _grainy(np.asarray(turned), rng, 4)


def photographed_page(photo: Image.Image, rng: Random) -> Image.Image:
    """Askew and unevenly lit, on a blurred photo for a desk."""
    page, (width, height) = np.asarray(scan(photo, rng)), (1200, 1600)
    square = np.float32([[0, 0], [1, 0], [1, 1], [0, 1]])
    insets = np.reshape([rng.uniform(-0.02, 0.14) for _ in range(8)], (4, 2)) * (1 - 2 * square)
    corners = (
        np.float32(square * page.shape[1::-1]),
        np.float32((square + insets) * (width, height)),
    )
    desk = np.array(photo.filter(ImageFilter.GaussianBlur(8)).resize((width, height)))
    warp = cv2.getPerspectiveTransform(*corners)
    cv2.warpPerspective(page, warp, (width, height), desk, borderMode=cv2.BORDER_TRANSPARENT)
    light = np.linspace(rng.uniform(0.55, 0.9), rng.uniform(0.55, 0.9), height)[:, None, None]
    lit = _grainy(desk * light * (1, rng.uniform(0.94, 1), rng.uniform(0.82, 1)), rng, 4)
    return lit.rotate(rng.choice([0, 0, 0, 90]), expand=True)
