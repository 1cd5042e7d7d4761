import os
import random
import socket
import struct
from contextlib import suppress

import av
import pytest

from goed_desktop.base.errors import UnreadablePhoto
from goed_desktop.media.preview import Storyboard
from goed_desktop.media.video import container
from goed_desktop.media.video.sampling import sample
from goed_desktop.media.video.video import Video
from tests.video.clips import shots, write, write_tone

FRAGMENTS = {"movflags": "frag_keyframe+empty_moov"}


def reason(path):
    with pytest.raises(UnreadablePhoto) as caught:
        Video(path)
    return str(caught.value)


@pytest.mark.parametrize(
    ("name", "muxer"), [("a.mp4", None), ("a.mp4", FRAGMENTS), ("a.mkv", None), ("a.avi", None)]
)
def test_a_video_that_is_cut_short_says_so(tmp_path, name, muxer):
    path = write(tmp_path / name, shots(3, pan=1), muxer=muxer)
    os.truncate(path, path.stat().st_size * 3 // 5)
    assert "cut short" in reason(path)


def test_a_makers_trailer_is_not_damage(tmp_path):
    path = write(tmp_path / "a.mp4", shots(1))
    path.write_bytes(path.read_bytes() + b"\xff\xff\xff\xffSEFT")
    with Video(path) as video:
        assert video.duration == 1


def test_an_encrypted_video_says_so(tmp_path):
    secret = {"encryption_key": "ab" * 16, "encryption_kid": "cd" * 16}
    muxer = {"encryption_scheme": "cenc-aes-ctr", **secret}
    assert "encrypted" in reason(write(tmp_path / "a.mp4", shots(1), muxer=muxer))


@pytest.mark.parametrize("has_cover", [False, True])
def test_sound_alone_says_so(tmp_path, has_cover):
    with av.open(tmp_path / "a.mp4", "w") as output:
        sound = output.add_stream("aac", 44_100, layout="mono")
        if has_cover:
            cover = output.add_stream("mjpeg", width=128, height=96, pix_fmt="yuvj420p")
            cover.disposition = av.stream.Disposition.attached_pic
            output.mux([*cover.encode(av.VideoFrame.from_image(next(shots(1)))), *cover.encode()])
        write_tone(output, sound, 440, 0.5)
    assert "sound only" in reason(tmp_path / "a.mp4")


def test_other_files_are_refused(tmp_path):
    (tmp_path / "empty.mp4").touch()
    (tmp_path / "module.mts").write_text("export const answer = 42;\n")
    assert "empty" in reason(tmp_path / "empty.mp4")
    assert "not a video" in reason(tmp_path / "module.mts")
    assert reason(tmp_path) == "not a file"


def test_a_list_of_other_videos_opens_none_of_them(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write(tmp_path / "other.ts", shots(1))
    with socket.create_server(("127.0.0.1", 0)) as listener:
        playlist = "#EXTM3U\n#EXT-X-TARGETDURATION:1\n#EXTINF:1,\n{}\n#EXT-X-ENDLIST\n"
        address = f"http://127.0.0.1:{listener.getsockname()[1]}/other.ts"
        lists = [
            "ffconcat version 1.0\nfile other.ts\n",
            *map(playlist.format, ("other.ts", address)),
        ]
        for text in lists:
            for name in ("list.mp4", "list.m3u8"):
                (tmp_path / name).write_text(text)
                assert "not a video" in reason(tmp_path / name)
        listener.setblocking(False)
        with pytest.raises(BlockingIOError):
            listener.accept()
    (tmp_path / "list.mp4").write_text(lists[0])
    with av.open("list.mp4") as unguarded:
        assert next(unguarded.decode(video=0))


def test_a_reference_movie_does_not_open_its_source(tmp_path):
    data = write(tmp_path / "source.mov", shots(1)).read_bytes()
    target = b"disk:source.mov\0"
    alias = bytes(10) + b"\4disk".ljust(40, b"\0") + b"\12source.mov".ljust(80, b"\0")
    alias += struct.pack(">hh16xhh", 1, 1, 2, len(target)) + target + b"\xff\xff\0\0"
    entry = struct.pack(">I4sI", 12 + len(alias), b"alis", 0) + alias
    at = data.index(b"dref") + 12
    movie = bytearray(data[:at] + entry + data[at + 12 :])
    for kind in (b"moov", b"trak", b"mdia", b"minf", b"dinf", b"dref"):
        start = data.rindex(kind, 0, at) - 4
        struct.pack_into(">I", movie, start, int.from_bytes(data[start : start + 4]) + len(alias))
    start, end = data.index(b"mdat") + 4, data.rindex(b"moov") - 4
    movie[start:end] = bytes(end - start)
    (path := tmp_path / "reference.mov").write_bytes(movie)
    with av.open(path.as_posix(), options={"enable_drefs": "1"}) as unguarded:
        assert next(unguarded.decode(video=0))
    assert "no picture" in reason(path)


def test_an_unfinished_download_is_not_searched_to_its_end(tmp_path, monkeypatch):
    monkeypatch.setattr(container, "_MOST_BYTES_A_PACKET", 1 << 20)
    path = write(tmp_path / "a.mkv", shots(3), muxer={"live": "1"})
    os.truncate(path, 16 << 20)
    with Video(path) as video:
        assert len(list(video.frames())) == 30
        assert video._file.tell() < 2 << 20


@pytest.mark.parametrize("name", ["a.mp4", "a.mkv", "a.avi", "a.mts"])
def test_random_damage_gives_moments_or_a_reason(tmp_path, name):
    data, rng = write(tmp_path / name, shots(2, 2), keys=30).read_bytes(), random.Random(0)
    opened = 0
    for _ in range(25):
        damaged = bytearray(data)
        for _ in range(rng.choice((1, 10, 100))):
            damaged[
                rng.randrange(-900, 900) if rng.random() < 0.5 else rng.randrange(len(data))
            ] ^= 255
        (tmp_path / name).write_bytes(damaged)
        with suppress(UnreadablePhoto), Video(tmp_path / name) as video:
            *_, (storyboard, _) = sample(video, Storyboard())
            assert storyboard.times
            opened += 1
    assert opened
