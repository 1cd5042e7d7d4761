import os
import time

import pytest

from goed_desktop.media.metadata.fields import DateSource
from tests.described import LISBON, MUNICH, SEATTLE, photo, seconds, tags, takeout, xmp
from tests.library.facts.test_reading import facts_of, when
from tests.pictures import save
from tests.video.clips import shots, write
from tests.videos import box

EVE = "2019-12-31 22:30:17"


@pytest.fixture
def los_angeles(monkeypatch):
    if not hasattr(time, "tzset"):
        pytest.skip("the time zone cannot be set")
    with monkeypatch.context() as patch:
        patch.setenv("TZ", "PST8")
        time.tzset()
        yield
    time.tzset()


@pytest.mark.parametrize(
    ("zone", "at", "sidecar", "expected"),
    [
        ("-08:00", None, "2020-01-01T06:30Z", EVE),
        ("-08:00", None, "2020-01-01T07:30:17+01:00", EVE),
        ("-08:00", SEATTLE, "2020-01-01T12:00:17.000+0530", EVE),
        (None, None, "2020-01-01T06:30:17Z", EVE),
        (None, None, "2020-01-01T06:30+00:00", EVE),
        (None, SEATTLE, "2020-01-01T07:30:17+01:00", EVE),
        (None, None, "2019", EVE),
        (None, None, "2019-12-31", EVE),
        # Corrections: a clock still on the time of home, a shift, and another moment altogether.
        ("-08:00", MUNICH, "2020-01-01T07:30:17+01:00", "2020-01-01 07:30:17"),
        (None, LISBON, "2020-01-01T06:30:17Z", "2020-01-01 06:30:17"),
        (None, None, "2020-01-01T01:30:17", "2020-01-01 01:30:17"),
        ("-08:00", None, "2020-01-01T01:30:17-08:00", "2020-01-01 01:30:17"),
        ("-08:00", None, "2020-01-01T09:30:17Z", "2020-01-01 01:30:17"),
        ("-08:00", None, "1954-08-01T00:00:00Z", "1954-08-01"),
        (None, None, "1970", "1970-01-01"),
        (None, None, "1969-12-31T23:00", "1969-12-31 23:00"),
    ],
)
def test_a_sidecar_in_another_zone_is_no_correction(tmp_path, zone, at, sidecar, expected):
    exif = tags(EVE.replace("-", ":"), at, photo={0x9011: zone} if zone else {})
    facts = facts_of(save(tmp_path / "a.jpg", exif=exif), xmp=xmp(exif_DateTimeOriginal=sidecar))
    source = DateSource.CAMERA if expected == EVE else DateSource.SIDECAR
    assert when(facts) == (source, seconds(expected))


def test_a_clock_that_began_at_zero_yields_to_the_name(tmp_path):
    path = photo(tmp_path / "IMG-20190714-WA0001.jpg", "1970:01:01 01:00:12")
    copies = {"xmp": xmp(xmp_CreateDate="1970-01-01T01:00:12"), "json": takeout("1970-01-01 00:01")}
    assert when(facts_of(path, **copies)) == (DateSource.NAME, seconds("2019-07-14"))


MORNING, IN_UTC, EVENING_BEFORE = "2019-12-25 07:30", "2019-12-25 15:30", "2019-12-24 23:30"
LATER = "2023-03-03 03:03:03"


def video(path, created, modified=LATER, **said):
    said["creation_time"] = f"{created}Z" if len(created) > 16 else f"{created}:00Z"
    write(path, shots(1), tags=said, muxer={"movflags": "use_metadata_tags"})
    os.utime(path, (seconds(modified),) * 2)
    return path


@pytest.mark.parametrize(
    ("name", "created", "modified", "said", "expected"),
    [
        ("GOPR0001.MP4", MORNING, LATER, {}, MORNING),
        ("GOPR0001.MP4", MORNING, MORNING, {}, MORNING),
        ("GX010001.MP4", IN_UTC, LATER, {"firmware": "H23.01.02.32.00"}, MORNING),
        ("a.mov", MORNING, LATER, {"make": "NIKON"}, MORNING),
        ("a.mp4", MORNING, f"{IN_UTC}:03", {}, MORNING),
        ("2019_12_25_073000.mp4", f"{MORNING}:04", LATER, {}, MORNING),
        ("Christmas 2019-12-25.mp4", MORNING, LATER, {}, MORNING),
        ("VID_20191225_073000.mp4", "2019-12-24 22:30:05", LATER, {}, MORNING),
        ("a.mp4", "2019-12-24 22:30", LATER, {"com.samsung.android.utc_offset": "+0900"}, MORNING),
        ("a.mp4", MORNING, MORNING, {}, EVENING_BEFORE),
        ("a.mp4", MORNING, LATER, {}, EVENING_BEFORE),
        ("DSC_0001.mp4", MORNING, IN_UTC, {"com.android.model": "Xperia"}, EVENING_BEFORE),
        ("VID_20191225_073000.mp4", "1970-01-01 00:00:07", LATER, {}, MORNING),
        ("VID_20191225_073000.mp4", "1970-01-09 10:11:12", LATER, {}, MORNING),
        ("a.mp4", IN_UTC, LATER, {"date": "2019"}, MORNING),
        ("VID_20191225_073000.mp4", "1970-01-01 00:00:07", LATER, {"date": "2019-12"}, MORNING),
        ("tape.mp4", IN_UTC, LATER, {"date": "1985"}, "1985-01-01"),
    ],
)
def test_a_videos_time_is_the_scenes(
    tmp_path, los_angeles, name, created, modified, said, expected
):
    assert when(facts_of(video(tmp_path / name, created, modified, **said)))[1] == seconds(expected)


@pytest.mark.parametrize(
    ("note", "expected"),
    [
        (box(b"udta", box(b"NCDT", b"\0\x142019:12:25 16:30:00\0")), "2019-12-25 16:30"),
        (box(b"uuid", b'<CreationDate value="2019-12-25T16:30:00+09:00"/>'), "2019-12-25 16:30"),
        # The user has since corrected the `creation_time` alone.
        (box(b"udta", box(b"NCDT", b"2008:01:01 00:03:00\0")), EVENING_BEFORE),
    ],
)
def test_the_makers_own_clock_tells_the_zone(tmp_path, los_angeles, note, expected):
    data = (path := video(tmp_path / "a.mov", MORNING)).read_bytes()
    at = data.rindex(b"moov") - 4
    path.write_bytes(data[:at] + box(b"moov", data[at + 8 :] + note))
    os.utime(path, (seconds(LATER),) * 2)
    assert when(facts_of(path))[1] == seconds(expected)
