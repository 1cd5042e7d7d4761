"""A video's sound, played in step with a clock."""

from collections import deque
from collections.abc import Callable, Generator, Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

import av
import miniaudio
import numpy as np
from numpy.typing import NDArray

from goed_desktop.media.video.container import Container

RATE = 48_000
BACKENDS: list[miniaudio.Backend] = []
"""The sound systems to try. With none named, it is the system's own."""

_PERIOD_MS = 40
_LATENCY = 2 * _PERIOD_MS / 1000
_AHEAD = 2.0
_SLACK = RATE // 8
"""Sound that is within this many samples of its time runs on unbroken, since a jump would click."""

Samples = NDArray[np.int16]


class Sound:
    """One thread decodes ahead with `fill`, and the sound device's own thread takes the samples."""

    def __init__(self, container: Container, start: float) -> None:
        self._chunks = _decoded(container, start)
        self._ready: deque[tuple[int, Samples]] = deque()
        self._filled = 0
        self._position: int | None = None

    def fill(self, time: float) -> None:
        while self._filled < (time + _AHEAD) * RATE and (chunk := next(self._chunks, None)):
            self._ready.append(chunk)
            self._filled = chunk[0]

    def take(self, count: int, time: float) -> Samples:
        """The next stereo samples, which are due at about `time`. Gaps are silent."""
        start = _snapped(time, self._position)
        self._position = end = start + count
        taken = np.zeros((count, 2), np.int16)
        while self._ready and self._ready[0][0] < end:
            at, samples = self._ready[0]
            part = samples[max(0, start - at) : end - at]
            taken[max(0, at - start) :][: len(part)] = part
            if at + len(samples) > end:
                break
            self._ready.popleft()
        return taken


@contextmanager
def playing(
    path: Path, start: float, clock: Callable[[], float], is_muted: Callable[[], bool]
) -> Iterator[Sound]:
    """Silent while the clock is at minus infinity, and where there is no sound device."""

    def periods() -> Generator[bytes, int, None]:
        count = yield b""
        while True:
            time = clock()
            samples = sound.take(count, time + _LATENCY).tobytes() if time >= start else b""
            count = yield b"" if is_muted() else samples

    with Container(path) as container, ExitStack() as stack:
        sound = Sound(container, start)
        sound.fill(start)
        if container.av.streams.audio:
            with suppress(miniaudio.MiniaudioError):
                device = miniaudio.PlaybackDevice(
                    sample_rate=RATE,
                    buffersize_msec=_PERIOD_MS,
                    backends=BACKENDS,
                    app_name="GOED Desktop",
                )
                next(source := periods())
                stack.enter_context(device).start(source)
        yield sound


def _decoded(container: Container, start: float) -> Iterator[tuple[int, Samples]]:
    """Runs of samples, each with the number of its first."""
    # An iPhone adds spatial sound in a codec that only Apple decodes.
    stream = next((each for each in container.av.streams.audio if each.codec_context), None)
    if stream is None:
        return
    decoder, position = stream.codec_context, None
    resampler = av.AudioResampler("s16", "stereo", RATE)
    for packet in container.packets(stream.index, start):
        with suppress(av.FFmpegError, ValueError):  # Damage, or a change of format, is silent.
            for frame in decoder.decode(packet):
                position = _snapped(container.seconds(frame) or 0, position)
                for part in resampler.resample(frame):
                    yield position, np.asarray(part.to_ndarray(), np.int16).reshape(-1, 2)
                    position += part.samples


def _snapped(time: float, expected: int | None) -> int:
    position = round(time * RATE)
    return expected if expected is not None and abs(position - expected) < _SLACK else position
