"""The boxes of an ISO media file: an MP4, a MOV or a HEIC."""

import math
import struct
from collections.abc import Iterator
from contextlib import suppress
from typing import BinaryIO

_MOST_BOXES = 100_000


def outer_boxes(
    file: BinaryIO, start: int = 0, stop: float = math.inf
) -> Iterator[tuple[bytes, int]]:
    """The kind and the end of each outermost box in a range, with the file at its contents."""
    end = start
    with suppress(struct.error, OverflowError):  # The file's end, or a size past any.
        for _ in range(_MOST_BOXES):
            if end >= stop or file.seek(end) < 0:
                return
            size, kind = struct.unpack(">I4s", file.read(8))
            if size == 1:
                [size] = struct.unpack(">Q", file.read(8))
            yield kind, (end := end + size)
            if size < 8:
                return
