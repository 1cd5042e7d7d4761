"""The one loop that spreads indexing over threads, reports, saves and stops."""

import math
import time
from collections.abc import Callable
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from threading import Event
from typing import Any

from goed_desktop.base.progress import Cancelled

Task = tuple[Callable[[], Any], Callable[[Any], object]]
"""What to compute on any thread, and what the pool's own caller then does with the result."""

_SECONDS_A_SAVE = 1.5


class Pool:
    """Decoders and networks release the interpreter's lock, so threads keep every core busy."""

    def __init__(self, threads: int, must_wait: Callable[[], bool] = bool) -> None:
        self.threads, self._must_wait, self._stopped = threads, must_wait, Event()

    def give_way(self) -> None:
        """For tasks to call between their steps."""
        while self._must_wait() and not self._stopped.wait(0.02):
            pass
        if self._stopped.is_set():
            raise Cancelled

    def run(
        self,
        next_task: Callable[[], Task | None],
        report: Callable[[], object],
        save: Callable[[], object],
    ) -> None:
        """Until no task is running and there is no next one. What has ended is always saved."""
        running: dict[Future[Any], Callable[[Any], object]] = {}
        saved = -math.inf  # The first results are saved at once, so that searching can begin.
        executor = ThreadPoolExecutor(self.threads, "indexing")
        try:
            while True:
                while len(running) < 4 * self.threads and (task := next_task()):
                    running[executor.submit(task[0])] = task[1]
                if not running:
                    return
                report()
                ended = wait(running, 0.1, FIRST_COMPLETED).done
                for future in [each for each in running if each in ended]:
                    running.pop(future)(future.result())
                if ended and time.monotonic() - saved > _SECONDS_A_SAVE:
                    save()
                    saved = time.monotonic()
        finally:
            self._stopped.set()
            executor.shutdown(cancel_futures=True)
            save()
