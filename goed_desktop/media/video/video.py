"""A video's frames: in order from any time, or a key frame alone."""

import math
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from functools import cached_property
from itertools import chain, count, islice, takewhile
from pathlib import Path
from typing import Any, NamedTuple, cast

import av
from av.sidedata.sidedata import SideDataContainer
from av.stream import Disposition

from goed_desktop.base.errors import UnreadablePhoto
from goed_desktop.media.video.container import PIXEL_LIMIT, Container, Packet
from goed_desktop.media.video.render import Renderer

LONGEST_HOURS = 48

Clock = Callable[[], float]

_ENCRYPTED = "an encrypted video"
_DAMAGED = "a video with no picture that can be decoded"
_FIRST_PICTURE_WITHIN = 300
_PROGRESSIVE = (0, 1)


class Frame(NamedTuple):
    """A decoded frame as stored, which `Video.render` makes an image of."""

    time: float
    """In seconds, rounded up to a whole millisecond."""
    pixels: av.VideoFrame


class Video(Container):
    """An open video, for one thread and one pass at a time. `playing` trades memory for speed."""

    def __init__(self, path: Path, *, playing: bool = False) -> None:
        super().__init__(path)
        try:
            stream = self._main_stream()
            self.index, self._decoder = stream.index, stream.codec_context
            self._decoder.options = {"max_pixels": str(PIXEL_LIMIT)}
            self._decoder.thread_count, self._decoder.thread_type = (
                0,
                "AUTO" if playing else "SLICE",
            )
            aspect = float(stream.sample_aspect_ratio or 1)
            self.duration = (self.av.duration or 0) / av.time_base or self._measured_duration()
            if self.duration > LONGEST_HOURS * 3600:
                raise UnreadablePhoto(f"longer than the limit of {LONGEST_HOURS} hours")
            self.start = self.first.time
            # The frame's own `side_data` would tie it into a cycle, and keep it in memory.
            notes = cast(Any, SideDataContainer)(self.first.pixels)
            matrix = bytes(notes.get("DISPLAYMATRIX", b""))
            self.render = Renderer(self.first.pixels, aspect, matrix)
        except BaseException:
            self.close()
            raise

    def frames(self, start: float = 0, clock: Clock = lambda: -math.inf) -> Iterator[Frame]:
        """Every frame from the one that is showing at `start`, but few that `clock` has passed."""
        packets = self._in_time(self.packets(self.index, max(start, self.start)), clock)
        frames = self.decode(packets, lambda: max(start - 0.5, clock()))
        showing: list[Frame] = []
        for frame in frames:
            if frame.time > start + 1e-3:
                return chain(showing, [frame], frames)
            showing = [frame]
        return iter(showing)

    def frame_at(self, time: float) -> Frame:
        return next(self.frames(time), None) or self.first

    def key_frame(self, time: float) -> Frame:
        """The last key frame up to `time`, which is quick to reach."""
        return next(self.decode_key_frame(self.packets(self.index, time)), None) or self.first

    def decode_key_frame(self, packets: Iterable[Packet]) -> Iterator[Frame]:
        # An interlaced frame may come as a packet a field.
        fields = 1 if self._decoder.field_order in _PROGRESSIVE else 2
        frames = self.decode(islice(packets, fields))
        return islice((frame for frame in frames if frame.pixels.key_frame), 1)

    def _in_time(self, packets: Iterable[Packet], clock: Clock) -> Iterator[Packet]:
        """Once decoding has fallen a second behind, it goes on from the next key frame."""
        is_behind = False
        for packet in packets:
            is_late = (time := self.seconds(packet)) is not None and time < clock() - 1
            is_behind = is_late or (is_behind and not packet.is_keyframe)
            if not is_behind:
                yield packet

    def decode(
        self, packets: Iterable[Packet], needed_from: Clock = lambda: -math.inf
    ) -> Iterator[Frame]:
        """Before `needed_from`, frames that no other depends on are left out."""
        self._decoder.flush_buffers()
        for packet in chain(packets, [None]):
            if packet is not None:
                time_base = packet.time_base
                is_early = (self.seconds(packet) or 0) < needed_from()
                self._decoder.skip_frame = "NONREF" if is_early else "DEFAULT"
            with suppress(av.FFmpegError):  # A damaged packet costs only its own frames.
                for pixels in self._decoder.decode(packet):
                    pixels.time_base = time_base
                    if (time := self.seconds(pixels)) is not None:
                        yield Frame(math.ceil(max(0, time) * 1000 - 1e-3) / 1000, pixels)

    def _main_stream(self) -> av.VideoStream:
        covers = Disposition.attached_pic | Disposition.timed_thumbnails
        streams = [stream for stream in self.av.streams.video if not stream.disposition & covers]
        if not streams:
            raise UnreadablePhoto(
                "sound only, with no picture" if self.av.streams.audio else _DAMAGED
            )
        if not (known := [stream for stream in streams if stream.codec_context]):
            raise UnreadablePhoto("a video that is encrypted, or in an unknown codec")
        stream = max(known, key=lambda stream: stream.width * stream.height)
        if "enc_key_id" in stream.metadata or "ASF_Protection_Type" in self.av.metadata:
            raise UnreadablePhoto(_ENCRYPTED)
        if stream.width * stream.height > PIXEL_LIMIT:
            raise UnreadablePhoto(f"larger than the limit of {PIXEL_LIMIT // 10**6} megapixels")
        return stream

    def _measured_duration(self) -> float:
        """A browser's recording does not state its own."""
        return max((self.seconds(packet) or 0 for packet in self.packets(self.index)), default=0)

    @cached_property
    def first(self) -> Frame:
        """Deleting it frees its memory."""
        # A clip trimmed without re-encoding starts with packets that are decoded but not shown.
        shown = count(1)
        packets = takewhile(
            lambda packet: packet.is_discard or next(shown) <= _FIRST_PICTURE_WITHIN,
            self.packets(self.index),
        )
        head = list(islice(packets, 2))
        if any(packet.has_sidedata("encryption_info") for packet in head):
            raise UnreadablePhoto(_ENCRYPTED)
        first = next(self.decode_key_frame(head), None) or next(
            self.decode(chain(head, packets)), None
        )
        if first is None:
            raise UnreadablePhoto(_DAMAGED)
        return first
