import shutil

import numpy as np
import pytest
from PIL import Image, ImageDraw, ImageEnhance, ImageFilter

from goed_desktop import Library
from goed_desktop.search.query.ready_made import ready_made
from tests.pictures import picture
from tests.scenes import invoice, landscape, shot_at


def photo(seed):
    """Grainy, and full of sharp edges."""
    blocks = np.random.default_rng(seed).integers(0, 256, (30, 40, 3), np.uint8)
    mosaic = Image.fromarray(blocks).resize((800, 600), Image.Resampling.NEAREST).rotate(20)
    return Image.blend(landscape(seed), mosaic.crop((80, 60, 720, 540)), 0.6)


def screen():
    image = invoice(1, (1080, 2340), type_size=40)
    ImageDraw.Draw(image).rectangle((0, 0, 1080, 150), "navy")
    return image


def chart(gap):
    image, colours = Image.new("RGB", (900, 600)), np.random.default_rng(0)
    for left in range(0, 900, 150):
        for top in range(0, 600, 150):
            box = left + gap, top + gap, left + 150 - gap, top + 150 - gap
            image.paste(tuple(colours.integers(60, 256, 3).tolist()), box)
    return image


def ski_lift():
    """Thin dark cables over snow."""
    image = Image.new("RGB", (960, 720), (235, 238, 242))
    for top in range(0, 600, 45):
        ImageDraw.Draw(image).line((0, top, 960, top + 110), (40, 40, 50), 3)
    return image


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("photos")
    sky = np.linspace((70, 130, 220), (190, 210, 240), 480)[:, None].repeat(640, axis=1)
    portrait = photo(3).filter(ImageFilter.GaussianBlur(10))
    portrait.paste(photo(3).crop((240, 160, 400, 320)), (240, 160))
    fireworks = Image.new("RGB", (640, 480))
    fireworks.paste(photo(4).crop((240, 160, 400, 320)), (240, 160))
    desk = Image.new("RGB", (760, 1000), "saddlebrown")
    desk.paste(invoice(1).point(lambda value: 0.8 * value).rotate(2, fillcolor="tan"), (70, 60))
    pictures = {
        "sharp.jpg": photo(0),
        "soft.jpg": photo(1).filter(ImageFilter.GaussianBlur(4)),
        "shaken.jpg": photo(2).filter(ImageFilter.BoxBlur((9, 0))),
        "sky.jpg": Image.fromarray(sky.astype(np.uint8)),
        "portrait.jpg": portrait,
        "fireworks.jpg": fireworks,
        "dark.jpg": photo(5).point(lambda value: value // 6),
        "IMG_1.png": screen(),
        "Bildschirmfoto 3.jpg": photo(6),
        "wallpaper.jpg": photo(7).resize((1920, 1080)),
        "scan.png": invoice(2),
        "chart.png": chart(gap=0),
        "checker.png": chart(gap=12),
        "ski lift.jpg": ski_lift(),
    }
    for name, image in pictures.items():
        image.save(folder / name)
    desk.save(folder / "bill.jpg", exif=shot_at(0))
    screen().crop((0, 0, 1080, 1440)).rotate(3).save(folder / "a phone.jpg", exif=shot_at(9))
    return folder


@pytest.mark.parametrize(
    ("words", "wanted"),
    [
        ("blurry", {"soft.jpg", "shaken.jpg"}),
        ("Too dark", {"dark.jpg"}),
        ("screenshot", {"IMG_1.png", "Bildschirmfoto 3.jpg"}),
        ("documents", {"scan.png", "bill.jpg", "a phone.jpg"}),
    ],
)
def test_each_finds_its_kind_without_the_model_for_words(folder, words, wanted):
    library = Library(folder, "moments")
    assert {match.path.name for match in library.search(text=words).matches()} == wanted
    assert [feature.name for feature in library.features] == ["moments"]


def test_real_photos_that_look_flat_or_snowy_are_neither(shared, tmp_path):
    for name in ("0113", "0718", "1557", "2000"):
        shutil.copy(shared / "scenes" / "photos" / f"{name}.jpg", tmp_path)
    shutil.copy(shared / "corel80" / "texture_6" / "817076.jpg", tmp_path)
    library = Library(tmp_path, "moments")
    assert library.index().photos == 5
    assert library.search(text="documents").matches() == []
    assert library.search(text="screenshots").matches() == []


def test_only_the_bare_words_are_ready_made():
    assert ready_made(" all  Blurry photos") is ready_made("out of focus") is not None
    assert ready_made("screen shots") is not None
    assert ready_made("blurry dog") is ready_made("dark") is ready_made("") is None


def test_answers_carry_over_to_similar_photos(tmp_path):
    for kind in ("boats", "fields", "sunsets"):
        for seed in range(8):
            image = ImageEnhance.Brightness(picture(kind, seed)).enhance(
                1 if kind == "fields" else 0.22
            )
            image.save(tmp_path / f"{kind} {seed}.jpg")
    search = Library(tmp_path).search(text="too dark")

    def kinds():
        return [match.path.name.split()[0] for match in search.matches()]

    assert kinds().count("sunsets") > 4 < kinds().count("boats")
    for path in search.ask(8):
        search.mark(path, path.name.startswith("boats"))
    assert kinds() == ["boats"] * 8
