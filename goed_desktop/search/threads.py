"""Keeps linear algebra on one thread.

Its threads spin while they wait for each other, so a round that takes 0.1 s alone takes seconds
while indexing has the cores. `Space` spreads the few large products over threads of its own.
"""

import sys
import threading
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from functools import cache
from typing import Any

_lock = threading.Lock()
_limits = ExitStack()
_users = 0


@contextmanager
def one_thread() -> Iterator[None]:
    """The limit is the whole process's, so the last thread to leave is the one to lift it."""
    global _users
    with _lock:
        if not _users:
            _limits.enter_context(_libraries("scipy.linalg" in sys.modules).limit(limits=1))
        _users += 1
    try:
        yield
    finally:
        with _lock:
            _users -= 1
            if not _users:
                _limits.close()


@cache
def _libraries(with_scipy: bool) -> Any:
    """Finding them is slow, so it is done again only once SciPy has brought its own."""
    from threadpoolctl import ThreadpoolController

    return ThreadpoolController().select(user_api="blas")
