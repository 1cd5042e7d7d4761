"""Runs jobs off the GUI thread. The newest request wins."""

import os
import sys
import threading
import time
from collections.abc import Callable
from dataclasses import dataclass, field
from queue import SimpleQueue
from typing import Any, TypeVar

from PySide6.QtCore import QObject, Qt, Signal

from goed_desktop.base.errors import UserError
from goed_desktop.base.progress import Cancelled, Progress

T = TypeVar("T")
_SECONDS_A_REPORT = 0.1
_AT_WORK: set[int] = set()


@dataclass(frozen=True, eq=False)
class _Request:
    job: Callable[[Progress], Any]
    deliver: Callable[[Any], object]
    cancelled: threading.Event = field(default_factory=threading.Event)


def step_back(steps: int) -> None:
    """Let the GUI thread go first. Only Linux ranks threads apart; new ones inherit the rank."""
    if sys.platform == "linux":
        rank = os.getpriority(os.PRIO_PROCESS, os.getpid()) + steps
        if os.nice(0) < rank:
            os.setpriority(os.PRIO_PROCESS, threading.get_native_id(), rank)


class Worker(QObject):
    """One job at a time. A newer request cancels the older, whose result is never delivered."""

    progressed = Signal(object, object, object)
    failed = Signal(str)
    """With the message for the user; empty for a fault, which has its own dialog."""
    busy_changed = Signal(bool)
    _ended = Signal(object, object, object)
    _reported = Signal(object, object, object, object)

    def __init__(self, parent: QObject | None = None) -> None:
        super().__init__(parent)
        self._wanted: _Request | None = None
        self._queue: SimpleQueue[_Request | None] = SimpleQueue()
        self._thread = threading.Thread(target=self._run, name="worker", daemon=True)
        self._closed, self._in_job = False, threading.Lock()
        self.paused = False
        """While set, the job waits at its next report of a stage that it `pauses_in`."""
        self.pauses_in: Callable[[str], bool] = lambda stage: True
        self._ended.connect(self._deliver, Qt.ConnectionType.QueuedConnection)
        self._reported.connect(self._report, Qt.ConnectionType.QueuedConnection)

    @property
    def busy(self) -> bool:
        return self._wanted is not None

    def has_company(self) -> bool:
        """Whether any other worker is in the middle of a job. Any thread may ask."""
        return bool(_AT_WORK - {id(self)})

    def submit(self, job: Callable[[Progress], T], deliver: Callable[[T], object]) -> None:
        """Run `job` on the worker's thread, then `deliver` its result on the GUI thread."""
        if self._closed:
            return
        request = _Request(job, deliver)
        self._want(request)
        self._queue.put(request)
        if not self._thread.ident:
            self._thread.start()

    def cancel(self) -> None:
        self._want(None)

    def interrupt(self) -> None:
        """Ask the job to stop, but still deliver what it returns."""
        if self._wanted:
            self._wanted.cancelled.set()

    def wait_for_job(self) -> None:
        """Until the job under way, such as a cancelled one, has returned. For other workers."""
        with self._in_job:
            pass

    def close(self) -> None:
        self._closed = True
        self._queue.put(None)
        self.cancel()

    def wait(self, seconds: float | None = None) -> bool:
        """After `close`: whether the thread ended in time."""
        if self._thread.is_alive():
            self._thread.join(seconds)
        return not self._thread.is_alive()

    def _want(self, request: _Request | None) -> None:
        was_busy = self.busy
        self.interrupt()
        self._wanted = request
        if self.busy != was_busy:
            self.busy_changed.emit(self.busy)

    def _run(self) -> None:
        step_back(2)
        while request := self._queue.get():
            if request is self._wanted:
                self._perform(request)
            del request  # So that nothing large is held while idle.

    def _perform(self, request: _Request) -> None:
        # A result may keep `progress`. Were that to keep the request, and so the result before, a
        # search would hold every ranking that it had ever shown.
        last_report, cancelled = time.monotonic(), request.cancelled

        def progress(stage: str, done: int, total: int) -> None:
            nonlocal last_report
            is_held = self.paused and self.pauses_in(stage)
            if is_held or time.monotonic() - last_report > _SECONDS_A_REPORT:
                last_report = time.monotonic()
                self._reported.emit(cancelled, stage, done, total)
            while is_held and self.paused and not cancelled.wait(0.05):
                pass
            if cancelled.is_set():
                raise Cancelled

        result = error = None
        _AT_WORK.add(id(self))
        try:
            with self._in_job:
                result = request.job(progress) if request is self._wanted else None
        except Exception as raised:
            error = raised
        _AT_WORK.remove(id(self))
        if not self._closed:
            self._ended.emit(request, result, error)

    def _report(self, cancelled: threading.Event, stage: str, done: int, total: int) -> None:
        if self._wanted and cancelled is self._wanted.cancelled:
            self.progressed.emit(stage, done, total)

    def _deliver(self, request: _Request, result: object, error: Exception | None) -> None:
        if request is not self._wanted:
            return
        self._wanted = None
        try:
            if error:
                raise error
            request.deliver(result)
        except Cancelled:
            pass
        except UserError as problem:
            self.failed.emit(str(problem))
        except Exception:
            self.failed.emit("")
            raise  # On to the application's error dialog.
        finally:
            if not self.busy:
                self.busy_changed.emit(False)
