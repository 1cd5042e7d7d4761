"""MPEG streams that were joined end to end, read as one recording.

Each part's timestamps start afresh, so FFmpeg would take the last part's length for the whole,
and seek at random. Here they are shifted as the bytes are read. ISO 13818-1 gives the layout.
"""

import bisect
import functools
import re
from collections.abc import Iterator
from pathlib import Path
from typing import BinaryIO, NamedTuple

_SECOND = 90_000
_WRAP = 1 << 33
_FRAME = _SECOND // 25
_MOST_BACK, _MOST_AHEAD = _SECOND // 2, 60 * _SECOND
"""A greater step from one picture to the next is a join."""
_BLOCK = 64 << 10
_LONGEST_GAP = 2 << 20
"""In bytes, between two packets. An unfinished download has gigabytes of zeros."""
_LOOKS = 64
_MOST_SLIVERS = 50

MARGIN = 40
"""No packet's header is longer, up to the end of its timestamps."""

# A sound or picture packet, in MPEG-2's form or MPEG-1's. It says when to show it, and perhaps
# when to decode it. A timestamp has 33 bits in 5 bytes, among marker bits.
_ODD = b"[%s]" % re.escape(bytes(range(1, 256, 2)))
_STAMP = b"%s.%s.%s" % (_ODD, _ODD, _ODD)
_HEADER = re.compile(
    rb"\0\0\x01([\xbd\xc0-\xef\xfd])..(?:[\x80-\x8f][\x80-\xff].|\xff{0,16}(?:[\x40-\x7f].)?)"
    rb"((?=[\x20-\x2f])%s|(?=[\x30-\x3f])%s%s)" % (_STAMP, _STAMP, _STAMP),
    re.DOTALL,
)


class Join(NamedTuple):
    """From this byte on, timestamps are `shift` ticks too early."""

    position: int
    shift: int


class _Packet(NamedTuple):
    position: int
    ticks: int
    is_picture: bool


def shifted(data: bytes, position: int, joins: tuple[Join, ...]) -> bytes:
    """The bytes found at `position`, with the timestamps of every whole header running on."""
    result = bytearray(data)
    for header in _HEADER.finditer(data):
        passed = bisect.bisect(joins, position + header.start(), key=lambda join: join.position)
        for at in range(*header.span(2), 5) if passed else ():
            ticks = (_ticks(data[at : at + 5]) + joins[passed - 1].shift) % _WRAP
            bits = ticks >> 30 << 33 | (ticks >> 15 & 0x7FFF) << 17 | (ticks & 0x7FFF) << 1
            result[at : at + 5] = (bits | data[at] >> 4 << 36 | 0x01_0001_0001).to_bytes(5)
    return bytes(result)


@functools.lru_cache(maxsize=64)
def joins_in(path: Path, length: int, modified: int) -> tuple[Join, ...]:
    """Look at the time here and there, and read through only where it is not as expected."""
    joins, shift, slivers = [], 0, 0
    with path.open("rb", buffering=0) as file:
        if not (first := _picture_after(file, 0)):
            return ()
        last, position = first, first.position
        while position < length:
            # Steps are short beside the part so far, so a part that starts afresh reads earlier.
            position += max(_BLOCK, min((position - first.position) // 8, length // _LOOKS))
            look = _picture_after(file, position)
            if (look is None and position < length) or (look and _is_expected(first, last, look)):
                last = look or last
            elif found := _first_join(file, last, look.position + 1 if look else length):
                boundary, end, last = found
                slivers += _between(first.ticks, end) < _MOST_BACK
                if slivers > _MOST_SLIVERS:  # Several channels at once, each with its own clock.
                    return ()
                shift += end + _FRAME - last.ticks
                joins.append(Join(boundary, shift))
                first, position = last, last.position
            else:
                last = look or last
    return tuple(joins)


def _is_expected(first: _Packet, last: _Packet, look: _Packet) -> bool:
    """Whether time has gone on at about the part's rate so far."""
    share = (look.position - last.position) / max(1, last.position - first.position)
    usual = share * _between(first.ticks, last.ticks)
    return share < 1 / 4 and usual / 3 < _between(last.ticks, look.ticks) < usual * 3


def _first_join(file: BinaryIO, last: _Packet, stop: int) -> tuple[int, int, _Packet] | None:
    """Where the next part begins, the time at which this one ends, and the next's first picture."""
    sounds: list[_Packet] = []
    for packet in _packets(file, last.position, stop):
        if not packet.is_picture:
            sounds.append(packet)
        elif -_MOST_BACK <= _between(last.ticks, packet.ticks) <= _MOST_AHEAD:
            last, sounds = packet, []
        else:
            end = last.ticks
            for sound in sounds:  # It may outlast one part's pictures, or precede the next's.
                if abs(_between(sound.ticks, packet.ticks)) < abs(_between(end, sound.ticks)):
                    return sound.position, end, packet
                end += max(0, _between(end, sound.ticks))
            return packet.position, end, packet
    return None


def _picture_after(file: BinaryIO, position: int) -> _Packet | None:
    packets = _packets(file, position, position + _LONGEST_GAP)
    return next((packet for packet in packets if packet.is_picture), None)


def _packets(file: BinaryIO, start: int, stop: int) -> Iterator[_Packet]:
    """With the time to decode each, which unlike the time to show it never steps back."""
    latest = start
    for position in range(start, stop, _BLOCK):
        if position - latest > _LONGEST_GAP:
            return
        file.seek(position)
        for header in _HEADER.finditer(file.read(_BLOCK + MARGIN)):
            if header.start() < min(_BLOCK, stop - position):
                is_picture = header[1][0] >> 4 == 0xE
                latest = position + header.start()
                yield _Packet(latest, _ticks(header[2][-5:]), is_picture)


def _ticks(stamp: bytes) -> int:
    bits = int.from_bytes(stamp)
    return (bits >> 33 & 7) << 30 | (bits >> 17 & 0x7FFF) << 15 | bits >> 1 & 0x7FFF


def _between(earlier: int, later: int) -> int:
    return (later - earlier + _WRAP // 2) % _WRAP - _WRAP // 2
