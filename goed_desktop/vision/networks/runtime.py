"""Running a converted network on ONNX Runtime."""

from __future__ import annotations

import os
import threading
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from goed_desktop.arrays import Floats
from goed_desktop.base.errors import ModelUnavailable

if TYPE_CHECKING:
    from PIL.Image import Image

PROVIDER_VARIABLE = "GOED_DESKTOP_PROVIDER"
_CPU = "CPUExecutionProvider"
_REMOTE = "AzureExecutionProvider"  # Runs on other people's computers.


def pixels_of(preview: Image, side: int) -> NDArray[np.uint8]:
    """The whole frame squeezed into a square: a crop would lose the things near its edges."""
    return np.asarray(preview.resize((side, side)))


class Network:
    """A graph that loads at its first run. Any number of threads may run it, each on its own."""

    def __init__(self, locate: Callable[[], Path]) -> None:
        self._locate = locate
        self._session: Any = None
        self._lock = threading.Lock()

    def run(self, **inputs: NDArray[Any]) -> list[Floats]:
        with self._lock:
            if self._session is None:
                self._session = open_session(self._locate())
            if self._session.get_providers() != [_CPU]:  # DirectML takes one call at a time.
                return list(self._session.run(None, inputs))
        return list(self._session.run(None, inputs))


def open_session(graph: Path | bytes) -> Any:
    runtime = _onnxruntime()
    provider = os.environ.get(PROVIDER_VARIABLE) or _CPU
    local = [name for name in runtime.get_available_providers() if name != _REMOTE]
    if provider not in local:
        raise ModelUnavailable(
            f"{PROVIDER_VARIABLE} is {provider!r}: choose from {', '.join(local)}"
        )
    options = runtime.SessionOptions()
    options.intra_op_num_threads = 1
    options.log_severity_level = 3
    return runtime.InferenceSession(graph, options, providers=[provider], enable_fallback=False)


def _onnxruntime() -> Any:
    os.environ["ORT_DISABLE_TELEMETRY"] = "1"  # It starts reporting as it is imported.
    import onnxruntime

    onnxruntime.disable_telemetry_events()
    return onnxruntime
