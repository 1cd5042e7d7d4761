"""Opening a video file with FFmpeg, which may read that file and nothing else."""

import io
import os
import stat
from collections.abc import Iterator
from contextlib import suppress
from itertools import chain, dropwhile
from pathlib import Path
from typing import Any, BinaryIO, Self, TypeAlias

import av
from av.stream import Discard, Stream

from goed_desktop.base.errors import UnreadablePhoto
from goed_desktop.media.boxes import outer_boxes
from goed_desktop.media.video.joins import MARGIN, Join, joins_in, shifted

Packet: TypeAlias = "av.Packet[Any]"

PIXEL_LIMIT = 8192 * 8192
"""Twice the area of 8K."""

FORMATS = {
    "mov": "MP4",
    "matroska": "MKV",
    "avi": "AVI",
    "mpegts": "MTS",
    "mpeg": "MPEG",
    "asf": "WMV",
    "flv": "FLV",
    "ogg": "Ogg",
    "dv": "DV",
    "mxf": "MXF",
    "rm": "RealMedia",
    "wtv": "WTV",
}
"""The demuxers allowed. Playlists and the like, which name other files, are not among them."""

_OPTIONS = {
    "format_whitelist": ",".join(FORMATS),
    "protocol_whitelist": "none",
    "export_xmp": "1",
    "max_pixels": str(PIXEL_LIMIT),
}
_MOST_BYTES_A_PACKET = 256 << 20


class Container:
    """A file's streams and packets, timed in seconds from its start.

    Raises `UnreadablePhoto` for what is wrong with the file, and `OSError` if the disk fails.
    """

    def __init__(self, path: Path) -> None:
        status = path.stat()
        if not stat.S_ISREG(status.st_mode):  # Opening a pipe would block.
            raise UnreadablePhoto("not a file")
        self._file = _File(path)
        try:
            _check_length(self._file)
            self.av = self._open()
            self.format = FORMATS[self.av.format.name.partition(",")[0]]
            if self.format in ("MTS", "MPEG"):
                self._file.joins = joins_in(path, status.st_size, status.st_mtime_ns)
            if self._file.joins:
                self.av.close()
                self.av = self._open()
        except BaseException:
            self._file.close()
            raise
        self._origin = (self.av.start_time or 0) / av.time_base
        self._is_at_start = True

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self.av.close()
        self._file.close()

    def seconds(self, item: "Packet | av.VideoFrame | av.AudioFrame") -> float | None:
        ticks = item.dts if item.pts is None else item.pts
        if ticks is None or not item.time_base:
            return None
        return ticks * float(item.time_base) - self._origin

    def packets(self, index: int, start: float = 0) -> Iterator[Packet]:
        """A stream's packets, from a key frame at or before `start` if there is one."""
        margin = 0.0
        # MPEG streams have no index, and a seek in them may land too late.
        while margin <= start and (start or not self._is_at_start):
            stream: Any = self.av.streams[index]
            self._is_at_start = False
            with suppress(av.FFmpegError):
                ticks = (start - margin + self._origin) / float(stream.time_base)
                self.av.seek(round(ticks), stream=stream)
                packets = self._from_key_frame(stream)
                if (key := next(packets, None)) and (self.seconds(key) or 0) <= start + 1e-3:
                    return chain([key], packets)
            margin = 4 * margin or 1
        if not self._is_at_start:  # Not every format can seek to its very first packet.
            self.av.close()
            self.av = self._open()
        self._is_at_start = False
        return self._from_key_frame(self.av.streams[index])

    def _from_key_frame(self, stream: Stream) -> Iterator[Packet]:
        return dropwhile(lambda packet: not packet.is_keyframe, self._demux(stream))

    def _demux(self, stream: Stream) -> Iterator[Packet]:
        for other in self.av.streams:
            other.discard = Discard.default if other is stream else Discard.all
        self._file.bytes_read = 0
        # What came before any damage is still good. PyAV fails to index a stream that began late.
        with suppress(av.FFmpegError, IndexError):
            for packet in self.av.demux(stream):
                self._file.bytes_read = 0
                if packet.size:
                    yield packet

    def _open(self) -> av.container.InputContainer:
        self._file.seek(0)
        self._file.bytes_read = 0
        try:
            return av.open(self._file, "r", options=_OPTIONS, metadata_errors="replace")
        except av.FFmpegError as error:
            raise UnreadablePhoto("damaged, or not a video in a known format") from error


class _File(io.FileIO):
    """It ends once too much is read in vain: FFmpeg would search gigabytes of zeros in one call."""

    bytes_read = 0
    joins: tuple[Join, ...] = ()

    def read(self, size: int | None = -1) -> bytes:
        data = super().read(size) if self.bytes_read < _MOST_BYTES_A_PACKET else b""
        self.bytes_read += len(data)
        if not (self.joins and data):
            return data
        end = self.tell()
        start = self.seek(max(0, end - len(data) - MARGIN))  # A header may straddle either edge.
        wider = shifted(super().read(end + MARGIN - start), start, self.joins)
        self.seek(end)
        return wider[end - len(data) - start : end - start]

    def seek(self, offset: int, whence: int = 0) -> int:
        try:
            return super().seek(offset, whence)
        except OSError:  # A damaged index points where no file reaches.
            return -1


def _check_length(file: BinaryIO) -> None:
    length = os.fstat(file.fileno()).st_size
    if not length:
        raise UnreadablePhoto("an empty file")
    if not _is_whole(file, length):
        raise UnreadablePhoto("a video that is cut short")


def _is_whole(file: BinaryIO, length: int) -> bool:
    """Whether the file is as long as it says. An MPEG stream or a live recording does not say."""
    head = file.read(256)
    if head.startswith(b"RIFF"):
        return int.from_bytes(head[4:8], "little") <= length
    if head.startswith(b"\x1a\x45\xdf\xa3") and (size := head.partition(b"\x18\x53\x80\x67")[2]):
        width = 9 - size[0].bit_length()  # The segment's size has 7 bits a byte.
        unknown = (1 << 7 * width) - 1
        stated = int.from_bytes(size[:width]) & unknown
        return stated == unknown or len(head) - len(size) + width + stated <= length
    if head[4:8] in (b"ftyp", b"moov", b"mdat", b"wide"):
        ends = dict(outer_boxes(file))
        return b"moov" in ends and max(ends[b"moov"], ends.get(b"mdat", 0)) <= length
    return True
