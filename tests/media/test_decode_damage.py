"""Damaged, cut and oversized files."""

import random
import struct
import subprocess
import sys
import zlib

import pytest
from PIL import Image

from goed_desktop.base.errors import UnreadablePhoto
from goed_desktop.media.decode import decode
from goed_desktop.media.preview import encode_preview, open_preview
from tests.library.files import FORMATS, dng, encoded, gap, quarters, tagged
from tests.pictures import picture

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning:PIL")


def segment(marker, content):
    return bytes([0xFF, marker]) + struct.pack(">H", len(content) + 2) + content


def chunk(name, content, checksum=None):
    checksum = zlib.crc32(name + content) if checksum is None else checksum
    return struct.pack(">I", len(content)) + name + content + struct.pack(">I", checksum)


@pytest.mark.parametrize(
    ("content", "reason"),
    [
        (b"", "empty"),
        (b"<html>404</html>", "not a photo"),
        (b"%!PS-Adobe-3.0 EPSF-3.0\n%%BoundingBox: 0 0 9 9\n", "not a photo"),
        (b"\0\0\0\x18ftypmp42", "video"),
        (b"\xff\xd8\xff\xe0", "damaged"),
        (b"FUJIFILMCCD-RAW 0201", "RAW"),
    ],
)
def test_what_is_no_photo_is_refused_with_a_reason(content, reason):
    with pytest.raises(UnreadablePhoto, match=reason):
        decode(content)


def test_a_missing_file_is_refused_with_a_reason(tmp_path):
    with pytest.raises(UnreadablePhoto, match="cannot be read"):
        decode(tmp_path / "gone.jpg")


@pytest.mark.parametrize(
    "damage",
    [
        segment(0xE1, b"Exif\0\0not a directory"),
        segment(0xE1, b"Exif\0\0II*\0\xff\xff\xff\x7f"),
        segment(0xE2, b"ICC_PROFILE\0\x01\x01not a profile"),
        segment(0xE2, b"ICC_PROFILE\0"),
        segment(0xE2, b"MPF\0II*\0\x08\0\0\0\xff\xff"),
        segment(0xE0, b"JFIF"),
        segment(0xED, b"Photoshop 3.0\x008BIM\x03\xed"),
    ],
)
def test_damaged_jpeg_metadata_costs_no_photo(damage):
    clean = encoded(quarters(), "JPEG")
    assert decode(clean[:2] + damage + clean[2:]).image.tobytes() == decode(clean).image.tobytes()


@pytest.mark.parametrize(
    ("format", "at", "damage"),
    [("JPEG", 2, segment(0xE2, b"ICC_PROFILE\0")), ("PNG", 33, chunk(b"pHYs", b"\1"))],
)
def test_damage_elsewhere_leaves_the_turn_and_the_camera(format, at, damage):
    clean = encoded(quarters(), format, exif=tagged({274: 6, 272: "Box Brownie"}))
    info = decode(clean[:at] + damage + clean[at:]).info
    assert (info.width, info.height, info.camera) == (64, 96, "Box Brownie")


@pytest.mark.parametrize("at", [33, -12])
@pytest.mark.parametrize(
    "damage",
    [
        chunk(b"tEXt", b"Title\0Boat", checksum=1),
        chunk(b"iCCP", b"name\0\x07garbage"),
        chunk(b"pHYs", b"\1"),
        chunk(b"eXIf", b"garbage"),
        chunk(b"zTXt", b"History\0\0" + zlib.compress(bytes(3_000_000))),
    ],
    ids=["checksum", "profile", "short", "exif", "long"],
)
def test_damaged_png_metadata_costs_no_photo(damage, at):
    clean = encoded(quarters(), "PNG")
    assert gap(decode(clean[:at] + damage + clean[at:]).image, quarters()) == 0


@pytest.mark.parametrize("format", ["JPEG", "WebP", "AVIF", "HEIC", "JXL"])
def test_scrambled_exif_costs_no_photo(format):
    tags = tagged({271: "Maker", 272: "Model"}, {0x9003: "2019:07:04 12:30:15"}, {2: (1, 2, 3)})
    clean, rng = encoded(quarters(), format, exif=tags), random.Random(0)
    start = clean.index(tags[6:14])
    for _ in range(40):
        data = bytearray(clean)
        for _ in range(4):
            data[start + rng.randrange(len(tags) - 6)] = rng.randrange(256)
        assert gap(decode(bytes(data)).image, quarters()) < 5


@pytest.mark.parametrize("format", ["JPEG", "PNG"])
def test_a_photo_opens_without_its_last_bytes_but_not_without_half(format):
    original = picture("boats", 0).resize((640, 480))
    data = encoded(original, format)
    assert gap(decode(data[:-12]).image, original) < 2
    with pytest.raises(UnreadablePhoto, match=r"cut short|incomplete"):
        decode(data[: len(data) // 2])


@pytest.mark.parametrize("format", [*FORMATS, "RAW"])
def test_random_damage_gives_a_photo_or_a_reason(format):
    small = picture("fields", 0, (64, 48))
    clean = dng((64, 48), small, 1) if format == "RAW" else encoded(small, format)
    rng, refused = random.Random(1), 0
    for attempt in range(30):
        data = bytearray(clean[: rng.randrange(len(clean))] if attempt % 2 else clean)
        if data:
            data[rng.randrange(len(data))] ^= 1 << rng.randrange(8)
        try:
            assert decode(bytes(data), 32).image.mode == "RGB"
        except UnreadablePhoto as error:
            assert "\n" not in str(error)
            refused += 1
    assert refused


def claiming(format, side):
    """A small file whose header states a huge size."""
    data = encoded(quarters(), format)
    if format == "PNG":
        return data[:8] + chunk(b"IHDR", struct.pack(">II", side, side) + data[24:29]) + data[33:]
    if format == "JXL":
        return b"\xff\x0a" + (2 << 1 | (side - 1) << 3 | 1 << 21).to_bytes(9, "little")
    at, size = {
        "JPEG": (data.find(b"\xff\xc0") + 5, struct.pack(">HH", side, side)),
        "GIF": (6, struct.pack("<HH", side, side)),
        "BMP": (18, struct.pack("<II", side, side)),
    }[format]
    return data[:at] + size + data[at + len(size) :]


@pytest.mark.parametrize("format", ["PNG", "JPEG", "GIF", "BMP", "JXL"])
@pytest.mark.parametrize("side", [23_000, 60_000])
def test_a_file_past_the_pixel_limit_is_refused_from_its_header(format, side):
    with pytest.raises(UnreadablePhoto, match="limit of 500 megapixels"):
        decode(claiming(format, side), 288)


@pytest.mark.skipif(sys.platform != "linux", reason="reads Linux's count of peak memory")
def test_huge_photos_on_many_threads_take_turns(tmp_path):
    Image.new("RGB", (9000, 7000), "teal").save(tmp_path / "huge.png", compress_level=1)
    script = """
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from goed_desktop.media.decode import decode
with ThreadPoolExecutor(4) as pool:
    list(pool.map(decode, [Path(sys.argv[1])] * 4, [288] * 4))
print(Path("/proc/self/status").read_text().split("VmHWM:")[1].split()[0])
"""
    peak = subprocess.check_output([sys.executable, "-c", script, tmp_path / "huge.png"])
    assert int(peak) * 1024 < 2 * 9000 * 7000 * 4


def test_a_damaged_preview_is_refused():
    data = encode_preview(picture("boats", 0))
    for damaged in (b"", data[: len(data) // 2], bytes(len(data))):
        with pytest.raises(UnreadablePhoto):
            open_preview(damaged)


def test_half_a_heic_is_no_photo():
    data = encoded(picture("boats", 0).resize((640, 480)), "HEIC")
    with pytest.raises(UnreadablePhoto, match="cut short"):
        decode(data[: len(data) * 3 // 4])
