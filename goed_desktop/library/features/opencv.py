"""OpenCV, which is too slow to import with the table of features."""

import functools
from typing import Any


@functools.cache
def opencv() -> Any:
    import cv2

    cv2.setNumThreads(0)  # The indexer already runs a thread on every core.
    return cv2
