"""Playing a video: its pictures at their times, with its sound."""

import math
import time
from collections.abc import Callable, Generator
from pathlib import Path

from PIL import Image

from goed_desktop.media.video.sound import playing
from goed_desktop.media.video.video import Video

_TICK = 0.05
_LATE = 0.05
_LONGEST_FREEZE = 0.2


def play(
    path: Path, start: float, short_side: Callable[[], int], is_muted: Callable[[], bool]
) -> Generator[tuple[float, Image.Image | None], None, None]:
    """The time and the picture that is due, or None while the last one stays. Close it to stop.

    A computer that cannot keep up shows fewer and smaller pictures, and the sound runs on.
    """
    zero = math.inf

    def clock() -> float:
        return time.monotonic() - zero

    with Video(path, playing=True) as video, playing(path, start, clock, is_muted) as sound:

        def wait(until: float) -> Generator[tuple[float, None], None, None]:
            sound.fill(clock())
            while (left := until - clock()) > _TICK:
                time.sleep(_TICK)
                sound.fill(clock())
                yield clock(), None
            time.sleep(max(0, left))

        shown, sharpness = -math.inf, 1.0
        for frame in video.frames(start, clock):
            now = clock()
            if now - frame.time > _LATE and now - shown < _LONGEST_FREEZE:
                sharpness = max(0.5, sharpness - 0.02)
                continue
            image = video.render(frame.pixels, round(short_side() * sharpness))
            zero = min(zero, time.monotonic() - start)  # The first picture starts the clock.
            yield from wait(min(frame.time, clock() + video.duration))
            shown = clock()
            yield max(start, frame.time), image
        if zero < math.inf:
            yield from wait(video.duration)


def still(
    path: Path, at: float, short_side: int
) -> Generator[tuple[float, Image.Image], None, None]:
    """The key frame before `at`, at once, and then the very frame."""
    with Video(path, playing=True) as video:
        yield at, video.render(video.key_frame(at).pixels, short_side)
        yield at, video.render(video.frame_at(at).pixels, short_side)
