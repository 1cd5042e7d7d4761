"""Videos as recorders, trimming and joining leave them."""

import av
import numpy as np
import pytest

from goed_desktop import Library
from goed_desktop.media.decode import decode
from goed_desktop.media.preview import Storyboard
from goed_desktop.media.video import joins
from goed_desktop.media.video.container import Container
from goed_desktop.media.video.render import Renderer
from goed_desktop.media.video.sampling import sample
from goed_desktop.media.video.sound import RATE, Sound
from goed_desktop.media.video.video import Video
from tests.pictures import scenery
from tests.video.clips import SIZE, difference, shots, write, write_tone

MPEG2 = {"codec": "mpeg2video", "rate": 25}
STREAMS = {
    "vob": {"format": "dvd", **MPEG2},
    "mpg": {"format": "mpeg", "codec": "mpeg1video", "rate": 25},
    "ts": {"format": "mpegts", "max_b_frames": 2, **MPEG2},
    "mts": {"format": "mpegts", "muxer": {"mpegts_m2ts_mode": "1"}, "rate": 25},
}


def joined(path, parts):
    path.write_bytes(b"".join(part.read_bytes() for part in parts))
    return path


def part(folder, kind, seed, seconds, **more):
    """One shot at 25 frames a second."""
    frames = shots(2.5 * seconds, seeds=[seed])
    return write(folder / f"{seed}.{kind}", frames, keys=5, **STREAMS[kind] | more)


def test_recorders_files_are_read_and_their_namesakes_are_not(tmp_path):
    folder = tmp_path / "videos"
    kinds = {"a.ts": "ts", "b.M2T": "ts", "c.tod": "mts", "d.vro": "vob", "no suffix": "vob"}
    for seed, (name, kind) in enumerate(kinds.items()):
        part(folder, kind, seed, 1).rename(folder / name)
    (folder / "begun late.ts").write_bytes(part(tmp_path, "ts", 9, 1).read_bytes()[100:])
    write(folder / "e.asf", shots(1), "wmv2")
    write(folder / "f.rm", shots(1), "rv20")
    write(folder / "g.mxf", shots(1), **MPEG2)
    write(folder / "h.wtv", shots(1), **MPEG2)
    write(folder / "i.dv", shots(0.3, size=(720, 576)), "dvvideo", rate=25)
    write(folder / "bare.h264", shots(1))
    (folder / "code.ts").write_text(f"const genes = '{'G' * 2000}';\n")
    for name in ("talk.asf", "song.wma"):
        with av.open(folder / name, "w") as output:
            sound = output.add_stream("wmav2", 44_100, layout="mono", bit_rate=64_000)
            write_tone(output, sound, 440, 0.5)
    library = Library(folder, "classic")
    reasons = {each.path.name: each.reason for each in library.index().skipped}
    assert library.inventory().photos.video.sum() == 11
    assert reasons == {
        "talk.asf": "sound only, with no picture",
        "bare.h264": "a bare stream with no timing, which is not read",
    }


def test_a_clip_trimmed_far_from_a_key_frame_starts_where_it_was_cut(tmp_path):
    whole = write(tmp_path / "whole.mp4", shots(39, 9, 6), keys=600, rate=60)
    with av.open(whole) as source, av.open(tmp_path / "cut.mp4", "w") as output:
        stream = output.add_stream_from_template(source.streams.video[0])
        for packet in filter(lambda packet: packet.size, source.demux()):
            cut = round(7 / packet.time_base)
            packet.pts, packet.dts, packet.stream = packet.pts - cut, packet.dts - cut, stream
            output.mux(packet)
    with Video(tmp_path / "cut.mp4") as video:
        assert (video.start, video.duration) == (0, pytest.approx(2, abs=0.1))
        for time, seed in ((0, 1), (1.5, 2)):
            assert difference(video.render(video.frame_at(time).pixels), scenery(seed, SIZE)) < 8


@pytest.mark.parametrize("lengths", [(8, 8, 8), (3, 20, 4)])
@pytest.mark.parametrize("kind", STREAMS)
def test_every_joined_part_is_sampled_and_shown_at_its_time(tmp_path, kind, lengths):
    parts = [part(tmp_path, kind, seed, seconds) for seed, seconds in enumerate(lengths)]
    starts = np.cumsum([0, *lengths])
    with Video(joined(tmp_path / f"all.{kind}", parts)) as video:
        assert video.duration == pytest.approx(starts[-1], abs=0.5)
        *_, (storyboard, _) = sample(video, Storyboard())
        assert np.searchsorted(starts - 0.3, storyboard.times).tolist() == [1, 2, 3]
        for seed in (2, 0, 1):
            for time in (starts[seed] + 0.5, starts[seed + 1] - 0.6):
                frame = video.frame_at(time)
                assert frame.time == pytest.approx(time, abs=0.1)
                assert difference(video.render(frame.pixels), scenery(seed, SIZE)) < 8


@pytest.mark.parametrize("clocks", [(0, 0, 0), (5000, 100, 9000), (95_442, 500, 95_442)])
def test_joins_are_found_whatever_the_parts_clocks_say(tmp_path, monkeypatch, clocks):
    """The clock wraps at 95,443.7 s. Small blocks make a small file take many looks."""
    monkeypatch.setattr(joins, "_BLOCK", 1000)
    parts = [
        part(tmp_path, "ts", seed, 4, muxer={"output_ts_offset": str(clock)})
        for seed, clock in enumerate(clocks)
    ]
    with Video(joined(tmp_path / "all.ts", parts)) as video:
        times = [frame.time for frame in video.frames()]
    assert times == pytest.approx(np.arange(300) / 25, abs=0.1)


def test_joined_sound_is_that_of_its_part(tmp_path):
    tones = (300, 500, 700)
    parts = [write(tmp_path / f"{hertz}.mts", shots(3), tone=hertz) for hertz in tones]
    path = joined(tmp_path / "all.mts", parts)
    for number, hertz in enumerate(tones):
        with Container(path) as container:
            sound = Sound(container, start := 3 * number + 2)
            sound.fill(start)
            spectrum = np.abs(np.fft.rfft(sound.take(RATE // 2, start)[:, 0]))
        assert 2 * spectrum.argmax() == pytest.approx(2 * hertz, abs=4)


def rendered(values, **tags):
    planes = np.broadcast_to(np.array(values, np.uint8)[:, None, None], (3, 32, 32))
    frame = av.VideoFrame.from_ndarray(planes.copy(), "yuv444p")
    for name, value in tags.items():
        setattr(frame, name, value)
    return Renderer(frame, 1, b"")(frame, 16).getpixel((8, 8))


@pytest.mark.parametrize(("values", "span"), [((110, 118, 208), 2), ((110, 119, 198), 1)])
def test_ycgco_has_its_true_colours_in_full_and_limited_range(values, span):
    assert rendered(values, colorspace=8, color_range=span) == pytest.approx((200, 100, 40), abs=2)


def test_ycgco_is_read_from_a_file(tmp_path):
    path = write(tmp_path / "a.mp4", shots(1), colorspace=8)
    assert decode(path).image.size == SIZE


@pytest.mark.parametrize("tag", ["colorspace", "color_primaries", "color_trc"])
def test_no_colour_tag_is_refused_or_tints_a_grey(tag):
    for code in range(24):
        assert np.ptp(rendered((120, 128, 128), **{tag: code})) <= 3
