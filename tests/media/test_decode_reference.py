"""The real files that trip photo software, and real camera originals."""

import numpy as np
import pytest
import rawpy
from PIL import Image

from goed_desktop.media.decode import decode
from goed_desktop.media.preview import PREVIEW_SIDE
from tests.library.files import gap


@pytest.fixture
def opened(shared):
    return lambda name, side=PREVIEW_SIDE: decode(shared / "formats" / name, side)


def test_all_open_in_their_originals_shape(shared, opened):
    names = [path.name for path in (shared / "formats").iterdir()]
    assert len(names) == 22
    for image, info in map(opened, names):
        assert image.mode == "RGB"
        assert min(image.size) <= PREVIEW_SIDE
        assert image.width / image.height == pytest.approx(info.width / info.height, rel=0.01)


@pytest.mark.parametrize(
    ("name", "twin"),
    [
        ("orientation-3.jpg", "orientation-1.jpg"),
        ("orientation-6.jpg", "orientation-1.jpg"),
        ("orientation-7.jpg", "orientation-1.jpg"),
        ("cmyk.jpg", "cmyk-as-rgb.jpg"),
        ("exif-at-end.heic", "phone.HEIC"),
    ],
)
def test_twins_look_alike(opened, name, twin):
    assert gap(opened(name).image, opened(twin).image) < 8


def test_a_heic_is_turned_once_in_its_thumbnail_and_in_full(opened):
    thumbnail, whole = opened("rotated.heic").image, opened("rotated.heic", 600).image
    assert (thumbnail.size, whole.size) == ((240, 320), (600, 800))
    assert gap(thumbnail, whole) < 4


def test_deep_greys_are_not_clipped(opened):
    assert 80 < np.mean(opened("basn0g16.png").image) < 180
    assert 0 < np.max(opened("grey-16-bit.tif").image) < 30


@pytest.mark.parametrize("name", ["alpha.webp", "basi6a08.png"])
def test_transparent_corners_are_neutral(opened, name):
    assert opened(name).image.getpixel((0, 0)) == (204, 204, 204)


@pytest.mark.parametrize("name", ["animated.webp", "stereo.mpo"])
def test_the_first_frame_is_shown(shared, opened, name):
    with Image.open(shared / "formats" / name) as frames:
        assert gap(opened(name, None).image, frames.convert("RGB")) == 0


@pytest.mark.parametrize("side", [PREVIEW_SIDE, None])
def test_raw_shows_the_cameras_preview(shared, opened, side):
    with rawpy.imread(str(shared / "formats" / "nikon.nef")) as raw:
        assert np.array_equal(opened("nikon.nef", side).image, raw.extract_thumb().data)


def test_a_phones_largest_photo_and_its_metadata(opened):
    info = opened("200-megapixel.heic").info
    assert (info.width, info.height, info.camera) == (12240, 16320, "samsung Galaxy S24 Ultra")


def test_the_quick_decode_of_camera_originals_matches_the_full_one(shared):
    for path in sorted((shared / "camera").iterdir())[::3]:
        assert gap(decode(path, PREVIEW_SIDE).image, decode(path).image) < 3
