import shutil

import numpy as np
import pillow_heif
import pytest
from PIL import Image, ImageDraw, ImageEnhance, ImageFilter, ImageFont, ImageOps

from goed_desktop import Library
from goed_desktop.base.progress import Cancelled
from goed_desktop.indexing.housekeeping import clear_cache
from goed_desktop.library.copies import judge
from goed_desktop.library.features import FEATURES, Feature
from tests.library.files import dng
from tests.pictures import NO_POOL
from tests.scenes import invoice, landscape, shot_at


@pytest.fixture(autouse=True)
def _a_feature_that_costs_nothing(monkeypatch):
    feature = Feature("nothing", "", "", "1", 1, False, describe=lambda _: np.ones(1))
    monkeypatch.setitem(FEATURES, "nothing", feature)


@pytest.fixture
def reads(monkeypatch):
    """The files that are opened to be compared."""
    names, decode = [], judge.decode
    monkeypatch.setattr(judge, "decode", lambda p, side: names.append(p.name) or decode(p, side))
    return names


def copies_in(*folders, **options):
    library = Library(folders, ["nothing"])
    assert not library.index(**options).skipped  # Or having no copies would prove nothing.
    photos, groups = library.inventory().photos, {}
    assert len(photos)
    for row, group in enumerate(photos.copy_group):
        groups.setdefault(group, []).append(photos.path(row).name)
    return sorted(sorted(names) for names in groups.values() if len(names) > 1)


def drawn(image, paint):
    paint(ImageDraw.Draw(image := image.copy()))
    return image


def retouched(image):
    image = image.copy()
    image.paste(image.crop((100, 100, 116, 116)), (300, 200))
    return image


EDITS = {
    "black and white": lambda image: image.convert("L"),
    "warmer": lambda image: image.convert("RGB", (1.04, 0, 0, 0, 0, 1, 0, 0, 0, 0, 0.96, 0)),
    "saturated": lambda image: ImageEnhance.Color(image).enhance(1.15),
    "brighter": lambda image: ImageEnhance.Brightness(image).enhance(1.03),
    "more contrast": lambda image: ImageEnhance.Contrast(image).enhance(1.1),
    "cropped": lambda image: image.crop((4, 3, 636, 477)),
    "mirrored": ImageOps.mirror,
    "blurred": lambda image: image.filter(ImageFilter.GaussianBlur(4)),
    "retouched": retouched,
    "captioned": lambda image: drawn(
        image, lambda draw: draw.text((500, 450), "2019", "white", ImageFont.load_default(14))
    ),
}


def test_resized_recompressed_and_turned_files_are_copies(tmp_path):
    photo = landscape(0)
    photo.save(tmp_path / "a.jpg", quality=95, exif=shot_at(0, "35"))
    photo.save(tmp_path / "b.jpg", quality=35, exif=shot_at(0))
    photo.resize((213, 160), Image.Resampling.LANCZOS).save(tmp_path / "c.webp")
    photo.resize((400, 300), Image.Resampling.NEAREST).save(tmp_path / "d.png")
    photo.resize((800, 600)).save(tmp_path / "e.jpg", quality=90)
    pillow_heif.from_pillow(photo).save(tmp_path / "f.heic", quality=70, enc_params=NO_POOL)
    for angle in (90, 180, 270):
        photo.rotate(angle, expand=True).save(tmp_path / f"{angle}.jpg")
    names = sorted(path.name for path in tmp_path.iterdir())
    landscape(1).save(tmp_path / "other.jpg")
    assert copies_in(tmp_path) == [names]


@pytest.mark.parametrize("size", [None, (400, 300)])
def test_no_edit_is_a_copy_even_with_the_same_date(tmp_path, size):
    photo = landscape(0)
    photo.save(tmp_path / "original.jpg", quality=95, exif=shot_at(0))
    photo.resize((320, 240)).save(tmp_path / "small.jpg")
    for name, edit in EDITS.items():
        edited = edit(photo).resize(size) if size else edit(photo)
        edited.save(tmp_path / f"{name}.jpg", quality=85, exif=shot_at(0))
    assert copies_in(tmp_path) == [["original.jpg", "small.jpg"]]


@pytest.mark.parametrize("suffix", ["jpg", "png", "webp"])
def test_pages_that_differ_in_a_digit_each_keep_their_own_copies(tmp_path, suffix):
    totals = (13, 15, 16, 18)
    for total in totals:
        invoice(total).save(tmp_path / f"{total}.{suffix}", exif=shot_at(0))
        invoice(total).resize((372, 528)).save(tmp_path / f"{total} small.jpg")
    invoice(19).resize((310, 440)).save(tmp_path / "19 small.jpg")
    assert copies_in(tmp_path) == [[f"{n} small.jpg", f"{n}.{suffix}"] for n in totals]


def test_a_digit_too_small_for_the_preview_still_counts(tmp_path):
    for total in (16, 18):
        invoice(total, (3840, 2160), type_size=13).save(tmp_path / f"{total}.jpg")
    assert copies_in(tmp_path) == []


def test_a_thumbnail_too_small_to_read_joins_neither_page(tmp_path):
    for total in (16, 18):
        invoice(total, type_size=12).save(tmp_path / f"{total}.png")
    invoice(18, type_size=12).resize((124, 176)).save(tmp_path / "thumbnail.jpg")
    assert copies_in(tmp_path) == []
    (tmp_path / "16.png").unlink()
    clear_cache()
    assert copies_in(tmp_path) == [["18.png", "thumbnail.jpg"]]


def test_a_spot_of_another_colour_but_the_same_grey_counts(tmp_path):
    for name, colour in (("red", (220, 60, 60)), ("green", (40, 152, 60))):
        page = drawn(invoice(10), lambda draw, c=colour: draw.ellipse((500, 40, 516, 56), c))
        page.save(tmp_path / f"{name}.jpg")
    assert copies_in(tmp_path) == []


def test_lossless_files_of_one_size_must_be_equal(tmp_path):
    for shade in (100, 101):
        Image.new("RGB", (60, 40), (shade,) * 3).save(tmp_path / f"{shade}.png")
    Image.new("RGB", (40, 60), (100,) * 3).save(tmp_path / "turned.bmp")
    assert copies_in(tmp_path) == [["100.png", "turned.bmp"]]


@pytest.mark.parametrize("size", [(1, 1), (1, 900), (7, 2)])
def test_specks_and_slivers(tmp_path, size):
    for suffix in ("png", "jpg"):
        Image.new("RGB", size, "teal").save(tmp_path / f"a.{suffix}")
    Image.new("RGB", (2 * size[0], 2 * size[1]), "teal").save(tmp_path / "b.png")
    assert copies_in(tmp_path) == [["a.jpg", "a.png", "b.png"]]


def test_frames_from_a_tripod_are_not_copies(tmp_path, reads):
    for second in range(3):
        landscape(0).save(tmp_path / f"{second}.jpg", quality=90 + second, exif=shot_at(second))
    assert copies_in(tmp_path) == reads == []


@pytest.mark.parametrize("suffix", ["gif", "tif", "webp", "png"])
def test_files_with_more_frames_are_copies_only_byte_for_byte(tmp_path, suffix):
    first, *others = (landscape(seed, size=(80, 60)) for seed in range(3))
    first.save(tmp_path / f"still.{suffix}")
    for name, second in zip("ab", others, strict=True):
        first.save(tmp_path / f"{name}.{suffix}", save_all=True, append_images=[second])
    shutil.copy(tmp_path / f"a.{suffix}", tmp_path / f"c.{suffix}")
    assert copies_in(tmp_path) == [[f"a.{suffix}", f"c.{suffix}"]]


def test_a_raw_file_is_no_copy_of_its_jpeg(tmp_path):
    landscape(0, size=(600, 400)).save(tmp_path / "a.jpg")
    (tmp_path / "a.dng").write_bytes(dng((600, 400), landscape(0, size=(600, 400)), 1))
    assert copies_in(tmp_path) == []


def test_files_that_differ_in_metadata_are_not_opened_again(tmp_path, reads):
    for second in range(3):
        landscape(0).save(tmp_path / f"{second}.jpg", exif=shot_at(second))
    assert copies_in(tmp_path) == [["0.jpg", "1.jpg", "2.jpg"]]
    assert reads == []


def test_a_pair_is_compared_once_and_only_within_a_library(tmp_path, reads):
    for name, size in (("a", (640, 480)), ("b", (320, 240))):
        (tmp_path / name).mkdir()
        landscape(0).resize(size).save(tmp_path / name / f"{name}.jpg")
        assert copies_in(tmp_path / name) == reads == []
    assert copies_in(tmp_path) == [["a.jpg", "b.jpg"]]
    landscape(1).save(tmp_path / "other.jpg")
    assert copies_in(tmp_path) == [["a.jpg", "b.jpg"]]
    assert sorted(reads) == ["a.jpg", "b.jpg"]


def test_groups_follow_arrivals_deletions_and_a_cleared_cache(tmp_path):
    for width in (200, 400, 640):
        landscape(0).resize((width, width * 3 // 4)).save(tmp_path / f"{width}.jpg", quality=90)
        copies_in(tmp_path)
    assert copies_in(tmp_path) == [["200.jpg", "400.jpg", "640.jpg"]]
    (tmp_path / "640.jpg").unlink()
    assert copies_in(tmp_path) == [["200.jpg", "400.jpg"]]
    clear_cache()
    assert copies_in(tmp_path) == [["200.jpg", "400.jpg"]]
    retouched(landscape(0)).save(tmp_path / "400.jpg")
    assert copies_in(tmp_path) == []


def test_a_file_that_changes_meanwhile_gets_no_verdict(tmp_path, monkeypatch):
    landscape(0).save(tmp_path / "a.jpg", quality=95)
    retouched(landscape(0)).save(tmp_path / "b.jpg")
    edited, decode = (tmp_path / "b.jpg").read_bytes(), judge.decode

    def revert_and_decode(path, side):
        landscape(0).save(tmp_path / "b.jpg")
        return decode(path, side)

    with monkeypatch.context() as patch:
        patch.setattr(judge, "decode", revert_and_decode)
        assert copies_in(tmp_path) == []
    assert (tmp_path / "b.jpg").read_bytes() != edited
    (tmp_path / "b.jpg").write_bytes(edited)
    assert copies_in(tmp_path) == []


def test_stopped_comparing_is_taken_up_again(tmp_path):
    landscape(0).save(tmp_path / "a.jpg")
    landscape(0).save(tmp_path / "b.png")

    def stop(stage, done, total):
        if stage.startswith("Comparing"):
            raise Cancelled

    with pytest.raises(Cancelled):
        copies_in(tmp_path, progress=stop)
    assert copies_in(tmp_path) == [["a.jpg", "b.png"]]


def test_playing_cards(shared, tmp_path):
    cards = shutil.copytree(shared / "corel80" / "obj_cards", tmp_path / "cards")
    cards.chmod(0o700)
    some = sorted(cards.iterdir())[::10]
    for path in some:
        with Image.open(path) as card:
            card.rotate(90, expand=True).save(path.with_suffix(".turned.jpg"), quality=85)
    assert copies_in(cards) == [[path.name, f"{path.stem}.turned.jpg"] for path in some]
