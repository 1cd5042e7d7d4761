import struct
from datetime import UTC, datetime
from fractions import Fraction

import av
import numpy as np
import pytest
from PIL import Image, ImageOps

from goed_desktop.media.hashing import hash_of
from goed_desktop.media.metadata.video_tags import video_facts
from goed_desktop.media.video.skim import skim
from goed_desktop.media.video.video import Video
from tests.pictures import scenery
from tests.video.clips import SIZE, difference, shots, write

KINDS = [
    ("a.mp4", "libx264", {}),
    ("a.mov", "libx265", {"pix_fmt": "yuv420p10le"}),
    ("a.mp4", "libx264", {"muxer": {"movflags": "frag_keyframe+empty_moov"}}),
    ("a.webm", "libvpx-vp9", {}),
    ("a.webm", "libvpx", {"muxer": {"live": "1"}}),
    ("a.mkv", "libx264", {}),
    ("a.avi", "mjpeg", {"pix_fmt": "yuvj420p"}),
    ("a.avi", "mpeg4", {"max_b_frames": 2}),
    ("a.mts", "libx264", {"options": {"x264-params": "open-gop=1:tff=1"}}),
    ("a.3gp", "h263", {}),
    ("a.mpg", "mpeg2video", {"format": "vob"}),
    ("a.wmv", "wmv2", {}),
]


def first_image(path, short_side=None):
    with Video(path) as video:
        return video.render(video.first.pixels, short_side)


def flat(y, u, v, size=SIZE, bits=8):
    planes = np.empty((3, size[1], size[0]), np.uint8 if bits == 8 else np.uint16)
    planes[:] = np.array([y, u, v])[:, None, None]
    frame = av.VideoFrame(*size, "yuv444p" if bits == 8 else "yuv444p10le")
    for plane, values in zip(frame.planes, planes, strict=True):
        plane.update(values.tobytes())
    return [frame]


@pytest.mark.parametrize("keys", [10, 250])
@pytest.mark.parametrize(("name", "codec", "settings"), KINDS)
def test_every_kind_gives_the_right_picture_at_any_time(tmp_path, name, codec, settings, keys):
    path = write(tmp_path / name, shots(3, 3, 3), codec, keys=keys, **settings)
    with Video(path) as video:
        assert video.duration == pytest.approx(9, abs=0.9 if name == "a.mpg" else 0.3)
        asked = [next(video.frames(time)) for time in (7.5, 0, 4.5, 2.5)]
        assert [frame.time for frame in asked] == pytest.approx([7.5, 0, 4.5, 2.5], abs=0.25)
        skimmed = list(skim(video))
        assert np.diff([0, *(frame.time for frame in skimmed), 9]).max() < 3
        for time, pixels in [*asked, *skimmed, video.key_frame(4.5)]:
            near = {int((time + slack) / 3) for slack in (-0.2, 0.2)}
            assert min(difference(video.render(pixels), scenery(n, SIZE)) for n in near) < 8


@pytest.mark.parametrize("mirrored", [False, True])
@pytest.mark.parametrize("degrees", [0, 90, 180, 270])
def test_a_turned_video_is_upright(tmp_path, degrees, mirrored):
    def prepare(stream):
        stream.set_display_rotation(degrees, hflip=mirrored)

    path = write(tmp_path / "a.mov", shots(0.2), prepare=prepare)
    upright = scenery(0, SIZE).rotate(degrees, expand=True)
    with Video(path) as video:
        assert video.render.size == upright.size
    assert difference(first_image(path), ImageOps.mirror(upright) if mirrored else upright) < 6


def test_wide_pixels_are_made_square(tmp_path):
    path = write(tmp_path / "a.mts", shots(0.5), sample_aspect_ratio=Fraction(4, 3))
    assert first_image(path).size == (171, 96)
    assert first_image(path, 48).size == (85, 48)


def test_an_interlaced_frame_shows_one_time_only(tmp_path):
    woven = np.array(scenery(0, SIZE).convert("L").convert("RGB"))
    expected = Image.fromarray(woven.copy())
    woven[1::2] = 255
    options = {"x264-params": "tff=1"}
    path = write(tmp_path / "a.mts", [Image.fromarray(woven)] * 5, options=options)
    assert difference(first_image(path), expected) < 6
    assert difference(first_image(path, 40), expected) < 6


@pytest.mark.parametrize(
    ("size", "yuv", "settings"),
    [
        (SIZE, (81, 90, 240), {}),
        ((1280, 720), (63, 102, 240), {}),
        (SIZE, (63, 102, 240), {"colorspace": 1}),
        (SIZE, (76, 85, 255), {"colorspace": 6, "color_range": 2}),
    ],
)
def test_red_is_red_in_each_matrix_and_range(tmp_path, size, yuv, settings):
    path = write(tmp_path / "a.mp4", flat(*yuv, size), pix_fmt="yuv444p", **settings)
    assert first_image(path).getpixel((9, 9)) == pytest.approx((255, 0, 0), abs=4)


@pytest.mark.parametrize(("transfer", "grey", "white"), [(18, 0.38, 0.75), (16, 0.38, 0.58)])
def test_hdr_grey_and_white_come_out_as_in_a_photo(tmp_path, transfer, grey, white):
    """The signal levels are those of ITU-R BT.2408 for an 18% card and for paper."""
    colours = {"color_trc": transfer, "color_primaries": 9, "colorspace": 9}
    for signal, low, high in ((grey, 100, 130), (white, 235, 250), (1, 252, 255)):
        # With fewer than three frames, x265 gives them a decoding time at random.
        frames = [flat(round(64 + 876 * signal), 512, 512, bits=10)[0] for _ in range(3)]
        path = write(tmp_path / "a.mov", frames, "libx265", pix_fmt="yuv444p10le", **colours)
        assert all(low <= level <= high for level in first_image(path).getpixel((9, 9)))


def facts_of(path, **settings):
    facts = video_facts(write(path, shots(2), **settings))
    best = min(facts.dates, key=lambda date: date.source, default=None)
    return facts, best and (f"{datetime.fromtimestamp(best.seconds, UTC):%F %T}", best.is_utc)


def test_an_iphones_own_clock_beats_the_time_of_export(tmp_path):
    tags = {
        "creation_time": "2024-01-01T00:00:01Z",
        "com.apple.quicktime.creationdate": "2019-07-14T23:30:00-0700",
        "com.apple.quicktime.location.ISO6709": "+47.6062-122.3321+012.345/",
        "com.apple.quicktime.make": "Apple",
        "com.apple.quicktime.model": "iPhone 12",
    }
    facts, date = facts_of(tmp_path / "a.mov", tags=tags, muxer={"movflags": "use_metadata_tags"})
    assert date == ("2019-07-14 23:30:00", False)
    assert (facts.position, facts.camera) == ((47.6062, -122.3321), "Apple iPhone 12")


def test_other_videos_give_utc_or_nothing(tmp_path):
    tags = {"creation_time": "2019-12-20T20:08:34Z", "location": "-15.8355-048.0153/"}
    facts, date = facts_of(tmp_path / "a.mp4", tags=tags)
    assert date == ("2019-12-20 20:08:34", True)
    assert facts.position == pytest.approx((-15.8355, -48.0153), abs=1e-3)
    facts, date = facts_of(tmp_path / "b.mp4")
    assert (date, facts.position) == (None, None)


def test_a_camcorders_clock_is_read_from_its_pictures(tmp_path):
    data = write(tmp_path / "a.h264", shots(1), max_b_frames=0).read_bytes()
    note = bytes.fromhex("17ee8c60f84d11d98cd60800200c9a66") + b"MDPM"
    note += bytes.fromhex("02 1802201208 1925143059")
    at = data.index(b"\0\0\1\x65")
    sei = b"\0\0\1\6\5" + struct.pack("B", len(note)) + note + b"\x80"
    (tmp_path / "a.h264").write_bytes(data[:at] + sei + data[at:])
    with av.open(tmp_path / "a.h264") as raw, av.open(tmp_path / "a.mts", "w") as output:
        stream = output.add_stream_from_template(raw.streams.video[0])
        for number, packet in enumerate(packet for packet in raw.demux() if packet.size):
            packet.stream, packet.pts, packet.dts = stream, *[number * packet.duration] * 2
            output.mux(packet)
    [date] = video_facts(tmp_path / "a.mts").dates
    assert date.seconds == datetime(2012, 8, 25, 14, 30, 59, tzinfo=UTC).timestamp()


def test_the_hash_follows_length_start_middle_and_end(tmp_path):
    data, path = np.random.default_rng(0).bytes(8 << 20), tmp_path / "a.mp4"
    middle = data[: 4 << 20] + bytes(300_000) + data[(4 << 20) + 300_000 :]
    hashes = []
    for each in (data, data, b"x" + data[1:], data[:-1] + b"x", middle, data + b"x", b"", b"x"):
        path.write_bytes(each)
        hashes.append(hash_of(path))
    assert hashes[0] == hashes[1] and len(set(hashes)) == 7
