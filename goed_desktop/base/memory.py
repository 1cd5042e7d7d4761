"""glibc keeps what each thread has freed: 200 MB, with a million photos. These get it back."""

import ctypes
import sys

_MOST_ARENAS = -8


def share_heaps() -> None:
    """Before threads start: let them all use one heap."""
    _call("mallopt", _MOST_ARENAS, 1)


def return_free_memory() -> None:
    _call("malloc_trim", 0)


def _call(name: str, *arguments: int) -> None:
    if sys.platform == "linux" and (function := getattr(ctypes.CDLL(None), name, None)):
        function(*arguments)
