"""Every format opens upright and in true colour, on pictures made here."""

import io
import os
import struct
from datetime import UTC, datetime

import numpy as np
import pillow_jxl
import pytest
from PIL import Image, ImageCms, ImageOps

from goed_desktop.base.errors import UnreadablePhoto
from goed_desktop.media.decode import decode
from goed_desktop.media.formats import Kind, is_raw_name, kind_of
from goed_desktop.media.photo.heic_tiles import shrunk_tiles
from goed_desktop.media.preview import PREVIEW_SIDE, encode_preview, open_preview
from tests.library.files import FORMATS, dng, encoded, gap, quarters, tagged
from tests.pictures import picture


@pytest.mark.parametrize("format", FORMATS)
def test_the_content_decides_the_format(tmp_path, format):
    original = quarters((200, 120))
    path = tmp_path / "misnamed.Gif"
    path.write_bytes(encoded(original, format))
    image, info = decode(path)
    assert (info.format, info.width, info.height, image.mode) == (format, 200, 120, "RGB")
    assert gap(image, original) < 4
    small, info = decode(path, 30)
    assert (small.size, info.width) == ((50, 30), 200)
    assert gap(small, original) < 8
    assert kind_of(str(path.rename(tmp_path / "no suffix"))) is Kind.PHOTO


@pytest.mark.parametrize("format", ["JPEG", "PNG", "WebP", "TIFF", "AVIF", "HEIC"])
@pytest.mark.parametrize("orientation", range(1, 9))
def test_a_photo_is_turned_once(format, orientation):
    stored, tags = quarters((128, 64)), tagged({274: orientation})
    upright = ImageOps.exif_transpose(Image.open(io.BytesIO(encoded(stored, "PNG", exif=tags))))
    image, info = decode(encoded(stored, format, exif=tags), 32)
    assert (info.width, info.height) == upright.size == (2 * image.width, 2 * image.height)
    assert gap(image, upright) < 8


def test_a_jpeg_repacked_as_jpeg_xl_keeps_its_turn_and_its_camera():
    jpeg = encoded(quarters((128, 64)), "JPEG", exif=tagged({274: 6, 272: "Box Brownie"}))
    image, info = decode(
        pillow_jxl.Encoder("RGB", lossless=True, quality=100)(jpeg, 128, 64, jpeg_encode=True)
    )
    assert (info.format, info.width, info.height, info.camera) == ("JXL", 64, 128, "Box Brownie")
    assert gap(image, decode(jpeg).image) < 1


@pytest.mark.parametrize("format", ["JPEG", "PNG", "WebP", "TIFF", "AVIF", "HEIC", "JXL"])
def test_time_camera_and_place_are_read(format):
    tags = tagged(
        {271: "NIKON CORPORATION", 272: "D90\0\0"},
        exif={0x9003: "2019:07:04 12:30:15", 0x9291: "25"},
        gps={1: "S", 2: (33, 30, 36), 3: "W", 4: (70, 15, 0)},
    )
    info = decode(encoded(quarters(), format, exif=tags)).info
    assert info.taken == datetime(2019, 7, 4, 12, 30, 15, 250_000, UTC).timestamp()
    assert info.camera == "NIKON D90"


def test_compressed_jpeg_xl_metadata_is_read():
    data = encoded(quarters(), "JXL", exif=tagged({272: "Box Brownie"}), compress_metadata=True)
    assert decode(data).info.camera == "Box Brownie"


def test_placeholders_for_time_and_place_are_passed_over():
    tags = tagged(
        {306: "2001-02-03T04:05"},
        exif={0x9003: "0000:00:00 00:00:00"},
        gps={1: "N", 2: (0, 0, 0), 3: "E", 4: (0, 0, 0)},
    )
    info = decode(encoded(quarters(), "JPEG", exif=tags)).info
    assert info.taken == datetime(2001, 2, 3, 4, 5, tzinfo=UTC).timestamp()


@pytest.mark.parametrize("format", ["JPEG", "PNG", "WebP", "TIFF", "AVIF", "HEIC"])
def test_a_colour_profile_is_honoured(format):
    srgb = ImageCms.ImageCmsProfile(ImageCms.createProfile("sRGB")).tobytes()
    swapped = srgb.replace(b"rXYZ", b"temp").replace(b"bXYZ", b"rXYZ").replace(b"temp", b"bXYZ")
    red = Image.new("RGB", (64, 64), (200, 40, 40))
    image = decode(encoded(red, format, icc_profile=swapped)).image
    assert image.getpixel((9, 9)) == pytest.approx((40, 40, 200), abs=4)


@pytest.mark.parametrize(
    ("primaries", "transfer", "stored", "seen"),
    [
        (12, 13, (234, 51, 35), (255, 0, 0)),  # sRGB's red in Display P3.
        (9, 16, (97, 97, 97), (99, 99, 99)),  # 26 cd/m² of 203, in PQ.
        (9, 18, (97, 97, 97), (118, 118, 118)),  # The 18% grey card in HLG.
    ],
)
def test_wide_and_hdr_colours_given_as_code_points(primaries, transfer, stored, seen):
    codes = {"color_primaries": primaries, "transfer_characteristics": transfer}
    image = decode(encoded(Image.new("RGB", (64, 64), stored), "HEIC", **codes)).image
    assert image.getpixel((9, 9)) == pytest.approx(seen, abs=6)


def test_avif_in_display_p3():
    plain = encoded(Image.new("RGB", (64, 64), (234, 51, 35)), "AVIF")
    image = decode(plain.replace(b"nclx\0\1", b"nclx\0\x0c")).image
    assert image.getpixel((9, 9)) == pytest.approx((255, 0, 0), abs=8)


def test_a_camera_set_to_adobe_rgb():
    tags = tagged({}, exif={0xA001: 0xFFFF, 0xA005: {1: "R03"}})
    green = Image.new("RGB", (16, 16), (144, 255, 60))  # sRGB's green in Adobe RGB.
    image = decode(encoded(green, "PNG", exif=tags)).image
    assert image.getpixel((9, 9)) == pytest.approx((0, 255, 0), abs=5)


@pytest.mark.parametrize("format", ["PNG", "WebP", "TIFF", "GIF", "AVIF", "HEIC", "JXL"])
def test_hidden_colours_stay_hidden(format):
    layer = Image.new("RGBA", (128, 128), (255, 0, 0, 0))
    layer.paste((0, 0, 255, 255), (64, 0, 128, 128))
    image = decode(encoded(layer, format), 16).image
    assert image.getpixel((2, 8)) == pytest.approx((204, 204, 204), abs=3)
    assert image.getpixel((13, 8)) == pytest.approx((0, 0, 255), abs=5)


@pytest.mark.parametrize(
    ("format", "dtype", "white"),
    [
        ("PNG", "<u2", 65535),
        ("TIFF", ">u2", 65535),
        ("TIFF", "i4", 65535),
        ("TIFF", "f4", 1),
        ("HEIC", "<u2", 65535),
    ],
)
def test_deep_greys_keep_their_shades(format, dtype, white):
    ramp = np.tile(np.linspace(0, 1, 256), (64, 1))
    image = decode(encoded(Image.fromarray((ramp * white).astype(dtype)), format)).image
    assert np.abs(np.asarray(image)[..., 0] - 255 * ramp).mean() < 2


@pytest.mark.parametrize("mode", ["1", "L", "LA", "P", "CMYK", "YCbCr", "LAB"])
def test_every_tiff_mode(mode):
    original = Image.new("RGB", (40, 40))
    original.paste("white", (0, 0, 20, 40))
    assert gap(decode(encoded(original.convert(mode), "TIFF"), 10).image, original) < 6


@pytest.mark.parametrize("format", ["GIF", "WebP", "PNG", "TIFF"])
def test_an_animation_shows_its_first_frame(format):
    first, second = quarters(), Image.new("RGB", quarters().size)
    assert (
        gap(decode(encoded(first, format, save_all=True, append_images=[second])).image, first) < 4
    )


def test_a_heic_thumbnail_stands_in_only_when_large_enough():
    original = quarters((640, 480))
    data = encoded(original, "HEIC", thumbnails=[320])
    assert decode(data, PREVIEW_SIDE).image.size == (320, 240)
    assert decode(data, 400).image.size == (533, 400)
    assert gap(decode(data, PREVIEW_SIDE).image, original) < 4


@pytest.mark.parametrize("orientation", range(1, 9))
def test_a_tiled_heic_shrinks_tile_by_tile_unless_it_is_mirrored(monkeypatch, orientation):
    monkeypatch.setattr("pillow_heif.options.GRID_TILE_SIZE", 64)
    data = encoded(quarters((304, 200)), "HEIC", exif=tagged({0x0112: orientation}))
    assert (shrunk_tiles(io.BytesIO(data)) is None) == (orientation in (2, 4, 5, 7))
    small, whole = decode(data, 25), decode(data)
    assert small.info == whole.info and gap(small.image, whole.image) < 2


@pytest.mark.parametrize("codes", [{"matrix_coefficients": 1}, {"full_range_flag": 0}])
def test_a_tiled_heic_keeps_its_colours_however_they_are_coded(monkeypatch, codes):
    monkeypatch.setattr("pillow_heif.options.GRID_TILE_SIZE", 64)
    data = encoded(quarters((304, 200)), "HEIC", **codes)
    assert gap(decode(data, 25).image, quarters((304, 200))) < 2


def test_raw_is_shown_by_its_preview_turned_like_the_sensor():
    preview = quarters((450, 300))
    image, info = decode(dng((600, 400), preview, orientation=6), PREVIEW_SIDE)
    assert (info.format, info.width, info.height, info.camera) == ("RAW", 400, 600, "Test Sensor")
    assert gap(image, preview.transpose(Image.Transpose.ROTATE_270)) < 4


@pytest.mark.parametrize("preview", [None, Image.new("RGB", (60, 40), "red")])
def test_raw_without_a_usable_preview_is_developed(preview):
    image, info = decode(dng((600, 400), preview, orientation=6), PREVIEW_SIDE)
    assert (info.format, image.size) == ("RAW", (288, 432))
    # The sensor's bright left half is the top, once upright.
    assert min(image.getpixel((144, 100))) > max(image.getpixel((144, 330))) + 50


@pytest.mark.parametrize("size", [(1, 1), (1, 5000), (70_000, 3), (30_000, 400)])
def test_any_shape_gives_a_small_preview(size):
    image, info = decode(encoded(Image.new("RGB", size, "teal"), "PNG"), PREVIEW_SIDE)
    preview = open_preview(encode_preview(image))
    assert (info.width, info.height) == size
    assert max(preview.size) <= 4 * PREVIEW_SIDE
    assert preview.getpixel((0, 0)) == pytest.approx((0, 128, 128), abs=3)


def test_shrinking_by_bands_matches_shrinking_at_once():
    original = picture("boats", 0).resize((2999, 2001))
    image = decode(encoded(original, "BMP"), PREVIEW_SIDE).image
    assert gap(image, original) < 0.5


def test_a_tiny_photos_preview_loses_almost_nothing():
    original = picture("sunsets", 0, (120, 80))
    assert gap(open_preview(encode_preview(original)), original) < 1


def test_kinds_of_file(tmp_path):
    assert kind_of("/absent/IMG.JpEg") is kind_of("/absent/a.b.CR3") is Kind.PHOTO
    assert kind_of("/absent/clip.MOV") is Kind.VIDEO
    assert kind_of("/absent/notes") is Kind.OTHER
    assert is_raw_name("A.NEF") and not is_raw_name("nef") and not is_raw_name("a.nef.jpg")
    for content, kind in [
        (struct.pack(">I", 24) + b"ftypisom", Kind.VIDEO),
        (struct.pack(">I", 24) + b"ftypM4A ", Kind.OTHER),
        (b"BMW service history, 2004 to 2019", Kind.OTHER),
    ]:
        (tmp_path / "file.dat").write_bytes(content)
        assert kind_of(str(tmp_path / "file.dat")) is kind


@pytest.mark.skipif(not hasattr(os, "mkfifo"), reason="this system has no named pipes")
def test_a_pipe_is_not_opened(tmp_path):
    os.mkfifo(tmp_path / "pipe")
    assert kind_of(str(tmp_path / "pipe")) is Kind.OTHER
    with pytest.raises(UnreadablePhoto, match="not a file"):
        decode(tmp_path / "pipe")
