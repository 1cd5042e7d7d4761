"""Looking through a video with as little decoding as will miss no shot."""

import math
from collections.abc import Iterable, Iterator

from goed_desktop.media.video.container import Container, Packet
from goed_desktop.media.video.video import Frame, Video

_INTERVAL = 1.9
_LONGEST_GAP = 2.8
"""Frames at most this many seconds apart miss no shot of three."""
_MOST_PACKETS_HELD = 1000


def skim(video: Video, after: float = -1) -> Iterator[Frame]:
    """A frame every two seconds or so: key frames, and others only where those are too rare."""
    if after < video.start:
        after = video.start
        yield video.first
        del video.first
    packets = video.packets(video.index, after)
    key = next(packets, None)
    while key is not None:
        group = _Group(video, key, packets)
        frames: Iterable[Frame] = ()
        if group.seconds > _LONGEST_GAP:
            frames = video.decode(group, lambda: math.inf)
        elif group.start > after and _is_due(group.start, after, group.seconds):
            frames = video.decode_key_frame(group)
        for frame in frames:
            # A screen recording or a slide show may hold one frame for long.
            held = float(frame.pixels.duration * (frame.pixels.time_base or 0))
            wait = group.seconds if group.seconds <= _LONGEST_GAP else held
            is_plausible = 0 < frame.time - after <= video.duration + 1
            if is_plausible and _is_due(frame.time, after, wait):
                after = frame.time
                yield frame
            del frame
        key = group.next_key


def _is_due(time: float, last: float, wait: float) -> bool:
    """Whether to look now, given the `wait` for the next chance."""
    return time - last >= _INTERVAL or time + wait - last > _LONGEST_GAP


class _Group:
    """The packets from one key frame to the next. Only its first seconds are held in memory."""

    def __init__(self, container: Container, key: Packet, packets: Iterator[Packet]) -> None:
        self.start, self.seconds = container.seconds(key) or 0, 0.0
        self.next_key: Packet | None = None
        self._packets, self._held = packets, [key]
        for packet in packets:
            self.seconds = max(self.seconds, (container.seconds(packet) or 0) - self.start)
            if packet.is_keyframe:
                self.next_key = packet
                break
            self._held.append(packet)
            if len(self._held) > _MOST_PACKETS_HELD:
                self.seconds = math.inf
            if self.seconds > _LONGEST_GAP:
                break

    def __iter__(self) -> Iterator[Packet]:
        yield from self._held
        if self.next_key is None:
            for packet in self._packets:
                if packet.is_keyframe:
                    self.next_key = packet
                    return
                yield packet
