"""The real window, under a stopwatch."""

import time


class Window:
    """The real window, with a clock that notices every stall of the GUI thread."""

    def __init__(self, folder):
        from PySide6.QtCore import Qt, QTimer

        from goed_desktop.models.worker import Worker
        from goed_desktop.views.application import make_application, open_window

        self.app = make_application()
        self.window = open_window([folder])
        self.window.showNormal()
        self.window.resize(1280, 800)
        self.models, self.grid = self.window.workspace, self.window.page.results.grid
        self.workers = lambda: self.models.findChildren(Worker)
        self.stall, self._tick = 0.0, time.perf_counter()
        self._clock = QTimer(interval=2, timerType=Qt.TimerType.PreciseTimer)
        self._clock.timeout.connect(self._ticked)
        self._clock.start()

    def _ticked(self):
        now = time.perf_counter()
        self.stall, self._tick = max(self.stall, now - self._tick), now

    def until(self, condition):
        from PySide6.QtCore import QEventLoop

        while not condition():
            self.app.processEvents(QEventLoop.ProcessEventsFlag.WaitForMoreEvents)

    def wait(self, seconds):
        end = time.perf_counter() + seconds
        self.until(lambda: time.perf_counter() > end)

    def settle(self):
        self.until(lambda: not any(worker.busy for worker in self.workers()))

    def timed(self, act):
        """Milliseconds from an act until its results are painted. The exact pass comes later."""
        start, results = time.perf_counter(), self.models.results
        act()
        self.until(lambda: not ((results.busy and results.session.due) or self.models.search.busy))
        self.app.processEvents()
        return 1000 * (time.perf_counter() - start)

    def worst_stall(self, act):
        self.stall, self._tick = 0.0, time.perf_counter()
        act()
        self.wait(0.1)
        return 1000 * self.stall

    def scroll(self, steps=150):
        bar = self.grid.verticalScrollBar()
        for step in range(steps):
            bar.setValue(bar.value() + 90 if step % 30 else bar.maximum() * step // steps)
            self.wait(0.016)
