"""Running a converted network on ONNX Runtime."""

from __future__ import annotations

import logging
import os
import threading
import timeit
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from goed_desktop.arrays import Floats

if TYPE_CHECKING:
    from PIL.Image import Image

# Named one by one, because ONNX Runtime also lists providers that run on other people's computers.
ACCELERATORS = (
    "CUDAExecutionProvider",
    "MIGraphXExecutionProvider",
    "ROCMExecutionProvider",
    "DmlExecutionProvider",
    "OpenVINOExecutionProvider",
    "CoreMLExecutionProvider",
)
RUNS_BEFORE_ACCELERATING = 100
"""An accelerator can take seconds to start, which only a long job repays."""

_CPU = "CPUExecutionProvider"
_LEAST_AGREEMENT = 0.9

_log = logging.getLogger(__name__)


def pixels_of(preview: Image, side: int) -> NDArray[np.uint8]:
    """The whole frame squeezed into a square: a crop would lose the things near its edges."""
    return np.asarray(preview.resize((side, side)))


class Network:
    """A graph that loads at its first run. Any number of threads may run it, each on its own."""

    def __init__(self, locate: Callable[[], Path], accelerate: bool = True) -> None:
        self._locate = locate
        self._accelerate = accelerate
        self._cpu: Any = None
        self._accelerator: Any = None
        self._runs = 0
        self._lock = threading.Lock()

    def run(self, data: NDArray[Any]) -> Floats:
        with self._lock:
            if self._cpu is None:
                self._cpu = open_session(self._locate())
            self._runs += 1
            if self._accelerate and self._runs == RUNS_BEFORE_ACCELERATING:
                self._accelerator = _proven_accelerator(self._locate, self._cpu, data)
            # Under the lock, since not every provider takes calls from several threads.
            if self._accelerator is not None:
                try:
                    return run_session(self._accelerator, data)
                except Exception:  # Such as a card whose memory has filled up.
                    _log.info("The accelerator failed; going on with the CPU", exc_info=True)
                    self._accelerator = None
        return run_session(self._cpu, data)


def open_session(graph: Path | bytes, provider: str = _CPU) -> Any:
    runtime = _onnxruntime()
    options = runtime.SessionOptions()
    options.intra_op_num_threads = 1
    options.log_severity_level = 3
    return runtime.InferenceSession(graph, options, providers=[provider], enable_fallback=False)


def run_session(session: Any, data: NDArray[Any]) -> Floats:
    vector: Floats = session.run(None, {"input": data})[0].ravel()
    return vector / np.linalg.norm(vector)


def _proven_accelerator(locate: Callable[[], Path], cpu: Any, sample: NDArray[Any]) -> Any:
    """The first accelerator that starts, agrees with the CPU and beats all its cores together."""

    def seconds(session: Any) -> float:
        return min(timeit.repeat(lambda: run_session(session, sample), number=1, repeat=3))

    for provider in ACCELERATORS:
        if provider not in _onnxruntime().get_available_providers():
            continue
        from goed_desktop.library.features.networks.graph import with_standard_operators

        try:
            session = open_session(with_standard_operators(locate()), provider)
            agrees = run_session(session, sample) @ run_session(cpu, sample) > _LEAST_AGREEMENT
            if agrees and seconds(session) < seconds(cpu) / (os.cpu_count() or 1):
                return session
        except Exception:  # A missing driver, most often.
            _log.info("%s did not start", provider, exc_info=True)
    return None


def _onnxruntime() -> Any:
    os.environ["ORT_DISABLE_TELEMETRY"] = "1"  # It starts reporting as it is imported.
    import onnxruntime

    onnxruntime.disable_telemetry_events()
    return onnxruntime
