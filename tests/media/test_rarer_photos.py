"""Editors', scanners' and archives' formats."""

import io
import struct

import numpy as np
import pytest
from PIL import Image, ImageCms

from goed_desktop import Library
from goed_desktop.base.errors import UnreadablePhoto
from goed_desktop.media.decode import decode
from tests.library.files import gap, quarters, tagged

NUMBERS = {"1": 0, "L": 1, "P": 2, "RGB": 3, "CMYK": 4, "LAB": 9}


def psd(image, depth=8, *, version=1, packed=False, extra=0, resources=None, layers=b""):
    """With `extra` black channels, as saved selections are."""
    planes = [np.asarray(band) for band in image.split()]
    planes += [np.zeros_like(planes[0])] * extra
    if image.mode == "CMYK":
        planes = [255 - plane for plane in planes]
    stored = {
        1: lambda row: np.packbits(~row),
        8: lambda row: row,
        16: lambda row: (row.astype(int) * 257).astype(">u2"),
        32: lambda row: ((row / 255) ** 2.2).astype(">f4"),
    }[depth]
    rows = [stored(row).tobytes() for plane in planes for row in plane]
    if packed:
        runs = [[row[at : at + 128] for at in range(0, len(row), 128)] for row in rows]
        rows = [b"".join(bytes([len(run) - 1]) + run for run in row) for row in runs]
        rows = [len(row).to_bytes(2 * version) for row in rows] + rows
    palette = image.getpalette() or []
    palette = np.resize(np.uint8(palette), (256, 3)).T.tobytes() if palette else b""
    blocks = b"".join(
        struct.pack(">4sH2xI", b"8BIM", number, len(data)) + data + bytes(len(data) % 2)
        for number, data in (resources or {}).items()
    )
    header = (b"8BPS", version, len(planes), *image.size[::-1], depth, NUMBERS[image.mode])
    sections = [len(each).to_bytes(4) + each for each in (palette, blocks)]
    sections += [len(layers).to_bytes(4 * version), layers, packed.to_bytes(2)]
    return b"".join([struct.pack(">4sH6xHIIHH", *header), *sections, *rows])


def saved(image, format, **options):
    image.save(out := io.BytesIO(), format, **options)
    return out.getvalue()


@pytest.mark.parametrize("packed", [False, True])
@pytest.mark.parametrize("version", [1, 2])
@pytest.mark.parametrize(
    ("mode", "depth"),
    [("1", 1), ("RGB", 16), ("L", 16), ("RGB", 32), *((mode, 8) for mode in list(NUMBERS)[1:])],
)
def test_photoshop_files_of_every_mode_and_depth(mode, depth, version, packed):
    image = quarters((99, 64)).convert(mode)
    shown, info = decode(psd(image, depth, version=version, packed=packed, extra=1))
    assert (info.format, info.width, info.has_more_frames) == ("PSD", 99, False)
    assert gap(shown, image.convert("RGB")) < 1


@pytest.mark.parametrize("mode", ["RGB", "CMYK", "LAB"])
def test_photoshop_colours_agree_with_pillows_reader(mode):
    data = psd(quarters().convert(mode), packed=True)
    assert gap(decode(data).image, Image.open(io.BytesIO(data)).convert("RGB")) < 1


def test_a_photoshop_file_tells_its_camera_and_layers_and_needs_a_flattened_picture():
    exif = tagged({272: "Box Brownie"}).removeprefix(b"Exif\0\0")
    info = decode(psd(quarters(), resources={1000: b"odd", 1058: exif}, layers=bytes(99))).info
    assert (info.camera, info.has_more_frames) == ("Box Brownie", True)
    with pytest.raises(UnreadablePhoto, match="Maximize Compatibility"):
        decode(psd(quarters(), resources={1057: b"\0\0\0\1\0"}))
    with pytest.raises(UnreadablePhoto, match="damaged"):
        decode(psd(quarters())[:-100])


@pytest.mark.parametrize("options", [{}, {"no_jp2": True}, {"num_resolutions": 2}])
@pytest.mark.parametrize("size", [(256, 192), (257, 193), (262, 199)])
def test_jpeg_2000_shrinks_at_any_size(size, options):
    data = saved(quarters(size), "JPEG2000", **options)
    assert gap(decode(data).image, quarters(size)) == 0
    small, info = decode(data, 24)
    assert (info.format, info.width, info.height, small.height) == ("JP2", *size, 24)
    assert gap(small, quarters(size)) < 8


def test_a_profile_is_honoured_in_both():
    profile = ImageCms.ImageCmsProfile(ImageCms.createProfile("sRGB")).tobytes()
    swapped = profile.replace(b"rXYZ", b"temp").replace(b"bXYZ", b"rXYZ").replace(b"temp", b"bXYZ")
    red, box = Image.new("RGB", (64, 64), "red"), b"colr\2\0\0" + swapped
    jp2 = bytearray(saved(red, "JPEG2000"))
    header, at = jp2.index(b"jp2h") - 4, jp2.index(b"colr") - 4
    jp2[at : at + 15] = (len(box) + 4).to_bytes(4) + box
    struct.pack_into(">I", jp2, header, int.from_bytes(jp2[header : header + 4]) + len(box) - 11)
    for data in (bytes(jp2), psd(red, resources={1039: swapped})):
        assert decode(data).image.getpixel((0, 0)) == pytest.approx((0, 0, 255), abs=3)


def test_a_picture_is_read_or_listed_with_its_reason(tmp_path):
    (folder := tmp_path / "photos").mkdir()
    for name in ("a.jp2", "b.ppm", "c.pcx", "d.tga"):
        quarters().save(folder / name)
    (folder / "e.psd").write_bytes(psd(quarters()))
    (folder / "f.XCF").write_bytes(b"gimp xcf v011\0")
    (folder / "misnamed.pic").write_bytes(saved(quarters(), "PNG"))
    (folder / "notes.txt").write_text("P1 is the car park")
    report = Library(folder, "classic").index()
    assert report.photos == 5
    assert {each.path.name: each.reason for each in report.skipped} == {
        "d.tga": "a picture in a format that is not read",
        "f.XCF": "an image editor's own file",
    }
