"""The pixel limit, and the memory that all decoding threads share."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager

from goed_desktop.errors import UnreadablePhoto

PIXEL_LIMIT = 500_000_000
"""Above the 200 megapixels of phones and the 400 of pixel-shift cameras."""

TOO_LARGE = f"larger than the limit of {PIXEL_LIMIT // 10**6} megapixels"


def check_size(size: tuple[int, int]) -> None:
    if size[0] * size[1] > PIXEL_LIMIT:
        raise UnreadablePhoto(f"{size[0]:,} × {size[1]:,} pixels, {TOO_LARGE}")


class Room:
    """A number of bytes, lent in the order asked. A job that needs more than all runs alone."""

    def __init__(self, size: int) -> None:
        self._size = self._free = size
        self._queue = threading.Lock()
        self._returned = threading.Condition()

    @contextmanager
    def taken(self, wanted: int) -> Iterator[None]:
        share = min(wanted, self._size)
        with self._queue, self._returned:
            self._returned.wait_for(lambda: self._free >= share)
            self._free -= share
        try:
            yield
        finally:
            with self._returned:
                self._free += share
                self._returned.notify()
