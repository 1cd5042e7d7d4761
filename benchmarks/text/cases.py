"""Photos with known words, and without any, for measuring how text is read.

The tuning and reporting halves share no photo, background, typeface or seed. Rendering needs
Debian's fonts-dejavu-core, fonts-liberation, fonts-noto-core, fonts-noto-cjk, fonts-open-sans,
fonts-roboto-unhinted and fonts-comic-neue. A tiny run makes do with a font of Matplotlib.
"""

import json
import random
from pathlib import Path
from typing import NamedTuple

import matplotlib
from PIL import Image, ImageDraw, ImageFilter, ImageFont, ImageOps

from benchmarks.data.miniature import labels_of
from benchmarks.harness import (
    sized,
)

FONTS = {
    "tuning": ("DejaVuSansMono.ttf", "OpenSans-Regular.ttf", "DejaVuSerif.ttf"),
    "reporting": ("LiberationMono-Regular.ttf", "Roboto-Regular.ttf", "ComicNeue-Regular.otf"),
}
CJK = {"tuning": "NotoSerifCJK-Regular.ttc", "reporting": "NotoSansCJK-Regular.ttc"}
BUNDLED_FONT = Path(matplotlib.get_data_path(), "fonts", "ttf", "DejaVuSans.ttf")
LATIN = """
    apples bakery balance battery boarding bottle butter cabinet carrots cashier change cheese
    coffee delivery dentist deposit discount engine express filter garden harbour invoice journey
    kitchen lemon library market meeting monday notebook number orange parking password payment
    pencil platform quarter receipt refund saturday service station subtotal ticket tomorrow total
    umbrella voucher warranty window yoghurt the and for you tea gym bus key
    café crème déjeuner hôtel français gâteau Müller Straße Gebühr Käse Frühstück mañana jamón
    teléfono estación pão coração açúcar smörgås blåbær køkken żurek Łódź příjem děkuji köszönöm
"""
CHINESE = "发票 合计 咖啡 超市 会议 密码 地址 电话 火车站 人民币 欢迎光临 营业时间 牛奶 停车场"
JAPANESE = "領収書 合計 東京駅 ありがとう コーヒー お弁当 消費税 営業中 ラーメン 会議室 おにぎり"
SIGNS = {"signboard", "trade name", "poster"}
MAY_HOLD_TEXT = SIGNS | {"book", "bulletin board", "crt screen", "screen", "monitor", "computer"}


class Photo(NamedTuple):
    path: Path
    kind: str
    words: list[str] | None = None
    """What was written on it, if it was rendered."""


def font_named(name, size):
    return ImageFont.truetype(sized(name, BUNDLED_FONT), size)


class Press:
    """Renders one photo, and remembers its words."""

    def __init__(self, half, seed, backgrounds):
        self.random = random.Random(f"{half} {seed}")
        self.half, self.backgrounds, self.words = half, backgrounds, []
        self.vocabulary = self.random.choices(
            [LATIN, CHINESE, JAPANESE], sized([4, 1, 1], [1, 0, 0])
        )[0]

    def font(self, style, size):
        name = FONTS[self.half][style] if self.vocabulary is LATIN else CJK[self.half]
        return font_named(name, size)

    def phrase(self, count):
        words = self.random.sample(self.vocabulary.split(), count)
        self.words += words
        return (" " if self.vocabulary is LATIN else "").join(words)

    def number(self, form):
        self.words.append("".join(str(self.random.randint(1, 9)) if c == "#" else c for c in form))
        return self.words[-1]

    def receipt(self):
        size, rows = self.random.randint(24, 60), sized(self.random.randint(10, 22), 1)
        paper = Image.new("RGBA", (size * 20, int(size * 1.4 * (rows + 6))), "#ece8de")
        draw, font = ImageDraw.Draw(paper), self.font(0, size)
        draw.text((size * 2, size), self.phrase(1).upper(), "#333", self.font(0, size * 2))
        for row in range(rows):
            y = size * 1.4 * (row + 3)
            draw.text((size, y), self.phrase(self.random.randint(1, 2)).upper(), "#444", font)
            draw.text((size * 19, y), self.number("##.##"), "#444", font, "ra")
        draw.text((size, size * 1.4 * (rows + 4)), self.number("#########"), "#444", font)
        return self.photographed(paper, self.random.choice([0, 0, 0, 90, 180, 270]))

    def label(self):
        """A few words that take up little of a large photo."""
        size, rows = self.random.randint(20, 70), self.random.randint(1, 3)
        ink, ground = self.random.choice([("#222", "#eee"), ("#fff", "#254a8c"), ("#311", "#eb4")])
        lines = "\n".join(self.phrase(2) for _ in range(rows))
        font = self.font(self.random.randint(1, 2), size)
        *_, width, height = ImageDraw.Draw(Image.new("1", (1, 1))).textbbox((0, 0), lines, font)
        plate = Image.new("RGBA", (width + size * 2, height + size * 2), ground)
        ImageDraw.Draw(plate).text((size, size), lines, ink, font)
        return self.photographed(plate, 0)

    def page(self):
        """A paragraph of dense small print, with one number in each line."""
        size = self.random.randint(16, 28)
        lines = "\n".join(f"{self.phrase(5)} {self.number('#####')}" for _ in range(sized(14, 1)))
        paper = Image.new("RGBA", (size * 34, size * 25), "#f0f0ea")
        ImageDraw.Draw(paper).text((size * 2, size * 2), lines, "#222", self.font(2, size))
        return self.photographed(paper, self.random.choice([0, 0, 90, 180, 270]))

    def screenshot(self):
        width, height, size = self.random.choice(
            [(1080, 2340, 40), (750, 1334, 28), (1920, 1080, 14), (2560, 1600, 26)]
        )
        ink, ground, bubble = self.random.choice(
            [("#111", "#fff", "#def"), ("#ddd", "#111", "#334")]
        )
        screen = Image.new("RGB", (width, height), ground)
        draw, font = ImageDraw.Draw(screen), self.font(1, size)
        for left in range(size, width - size * 24, size * 45):
            y = size * 2
            while y < sized(height - size * 5, size * 4):
                lines = [self.phrase(3) for _ in range(self.random.randint(1, 2))]
                corner = left + size * self.random.randint(0, 3), y
                box = draw.textbbox(corner, "\n".join(lines), font)
                draw.rounded_rectangle(box, size / 3, bubble, bubble)
                draw.text(corner, "\n".join(lines), ink, font)
                y = box[3] + size * self.random.randint(2, 7)
        return screen

    def plain(self):
        """A camera's photo, cropped and perhaps mirrored, since there are few of them."""
        photo = ImageOps.exif_transpose(Image.open(self.random.choice(self.backgrounds)))
        left, top = (self.random.randrange(side // 8) for side in photo.size)
        photo = photo.crop((left, top, left + photo.width * 7 // 8, top + photo.height * 7 // 8))
        return ImageOps.mirror(photo) if self.random.random() < 0.5 else photo

    def photographed(self, paper, turn):
        photo = self.plain()
        paper = paper.rotate(turn + self.random.uniform(-8, 8), Image.Resampling.BICUBIC, True)
        paper.thumbnail(photo.size)
        paper = paper.filter(ImageFilter.GaussianBlur(self.random.uniform(0.6, 1.5)))
        corner = [
            self.random.randint(0, a - b) for a, b in zip(photo.size, paper.size, strict=True)
        ]
        photo.paste(paper, corner, paper)
        return photo


def rendered(kind, count, half, data, folder):
    """`kind` names a method of `Press`. Files that are already in `folder` are kept."""
    backgrounds = sorted((data / "camera").iterdir())[half == "reporting" :: 2]
    folder.mkdir(parents=True, exist_ok=True)
    for n in range(count):
        path = folder / f"{half}-{kind}-{n:03}.{'png' if kind == 'screenshot' else 'jpg'}"
        if not (truth := path.with_suffix(".json")).exists():
            press = Press(half, f"{kind} {n}", backgrounds)
            getattr(press, kind)().save(path, quality=88)
            truth.write_text(json.dumps(press.words))
        yield Photo(path, kind, json.loads(truth.read_text()))


def scenes(half, data):
    """Those labelled with a sign, and those with no label that suggests writing."""
    labels = {}
    for label, paths in labels_of(data).items():
        for path in paths:
            labels.setdefault(path, set()).add(label)
    paths = sorted(labels)[half == "reporting" :: 2]
    signs = [Photo(path, "sign") for path in paths if labels[path] & SIGNS]
    others = [Photo(path, "scene") for path in paths if not labels[path] & MAY_HOLD_TEXT]
    return [random.Random(0).sample(photos, len(photos)) for photos in (signs, others)]
