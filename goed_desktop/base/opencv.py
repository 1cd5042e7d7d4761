"""OpenCV, which is too slow to import with the table of features."""

import functools
import os
from typing import Any

_LIBRARIES = os.environ.get("LD_LIBRARY_PATH")


@functools.cache
def opencv() -> Any:
    import cv2

    # Its import adds to this path, which photo editors that we start would inherit.
    if _LIBRARIES is None:
        os.environ.pop("LD_LIBRARY_PATH", None)
    else:
        os.environ["LD_LIBRARY_PATH"] = _LIBRARIES
    cv2.setNumThreads(0)  # The indexer already runs a thread on every core.
    return cv2
