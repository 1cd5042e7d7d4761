"""Small videos with known contents."""

from fractions import Fraction

import av
import miniaudio
import numpy as np
from PIL import Image

from tests.pictures import scenery

RATE = 10
SIZE = (128, 96)


def shots(*lengths, seeds=None, pan=0, size=SIZE):
    """The frames of one shot for each length in seconds, panning by `pan` pixels a frame."""
    for seed, seconds in zip(seeds or range(len(lengths)), lengths, strict=True):
        count = round(seconds * RATE)
        whole = scenery(seed, (size[0] + pan * count, size[1]))
        for number in range(count):
            yield whole.crop((pan * number, 0, pan * number + size[0], size[1]))


def write(path, frames, codec="libx264", *, keys=RATE, tone=None, tags=None, muxer=None, **more):
    """`more` sets the stream's attributes, and `prepare` is called with it. `tone` is in hertz."""
    frames = [av.VideoFrame.from_image(f) if isinstance(f, Image.Image) else f for f in frames]
    path.parent.mkdir(parents=True, exist_ok=True)
    with path.open("wb") as file, av.open(file, "w", more.pop("format", None), muxer) as output:
        output.metadata.update(tags or {})
        stream = output.add_stream(codec, more.pop("rate", RATE))
        stream.width, stream.height, stream.gop_size = frames[0].width, frames[0].height, keys
        stream.bit_rate, stream.thread_count = 400_000, 1
        stream.options = _OPTIONS.get(codec, {}) | more.pop("options", {})
        more.pop("prepare", lambda stream: None)(stream)
        for name, value in more.items():
            setattr(stream.codec_context, name, value)
        sound = tone and output.add_stream("aac", 44_100, layout="mono")
        for number, frame in enumerate(frames):
            if frame.pts is None:
                frame.pts, frame.time_base = number, 1 / Fraction(stream.codec_context.framerate)
            output.mux(stream.encode(frame))
        output.mux(stream.encode())
        if sound:
            write_tone(output, sound, tone, len(frames) / RATE)
    return path


def write_tone(output, stream, hertz, seconds):
    """Its pitch doubles after one second."""
    times = np.arange(round(seconds * stream.rate)) / stream.rate
    wave = 0.3 * np.sin(2 * np.pi * hertz * times * np.where(times < 1, 1, 2))
    frame = av.AudioFrame.from_ndarray(wave[None].astype("f4"), "fltp", "mono")
    frame.rate, frame.pts = stream.rate, 0
    output.mux([*stream.encode(frame), *stream.encode()])


def silence(monkeypatch):
    """Sound goes to a device that is not there."""
    monkeypatch.setattr("goed_desktop.media.video.sound.BACKENDS", [miniaudio.Backend.NULL])


def difference(one, other):
    return np.abs(np.asarray(one, float) - np.asarray(other.resize(one.size), float)).mean()


_OPTIONS = {
    "libx264": {"preset": "veryfast", "sc_threshold": "0"},
    "libx265": {"preset": "ultrafast", "x265-params": "log-level=none:scenecut=0:pools=none"},
    "libvpx": {"deadline": "realtime"},
    "libvpx-vp9": {"deadline": "realtime", "cpu-used": "8"},
}
