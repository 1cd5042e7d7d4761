"""Long passes over rows, shared among the cores."""

import os
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import Any

import numpy as np
from numpy.typing import NDArray

from goed_desktop.arrays import Floats

_THREADS = min(os.cpu_count() or 1, 8)


def in_blocks(
    compute: Callable[[NDArray[Any]], Floats], items: NDArray[Any], size: int = 1024
) -> Floats:
    """`compute` for `size` items at a time, joined. The default keeps temporaries in the cache.

    NumPy releases the GIL, and unlike BLAS's own threads these do not spin while they wait.
    """
    if len(items) <= size:
        return compute(items)
    blocks = (items[start : start + size] for start in range(0, len(items), size))
    with ThreadPoolExecutor(_THREADS) as threads:
        return np.concatenate(list(threads.map(compute, blocks)))
