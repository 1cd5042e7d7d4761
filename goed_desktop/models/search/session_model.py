"""Carries a session's requests to a worker, and its replies back."""

from collections.abc import Callable
from dataclasses import replace

from PySide6.QtCore import QObject, Signal

from goed_desktop.base.progress import Progress
from goed_desktop.models.worker import Worker
from goed_desktop.search.display.results import Arrangement, Show
from goed_desktop.search.display.tiles import Sort, Tiles
from goed_desktop.search.session import Reply, Request, Session


class SessionModel(QObject):
    """A subclass says where the corpora come from, and stores what a reply has added."""

    changed = Signal(bool)
    """There are new results; true if they are of another list, to be shown from the top."""
    state_changed = Signal()

    def __init__(self, arrangement: Arrangement, parent: QObject) -> None:
        super().__init__(parent)
        self.session, self._worker = Session(arrangement), Worker(self)
        self._worker.busy_changed.connect(self.state_changed)

    @property
    def busy(self) -> bool:
        return self._worker.busy

    @property
    def outdated(self) -> bool:
        return self.session.outdated

    @property
    def arrangement(self) -> Arrangement:
        assert self.session.arrangement
        return self.session.arrangement

    def update(self) -> None:
        self.session.update()
        self._send()

    def hold(self, held: bool) -> None:
        self.session.hold(held)
        self._send()

    def arrange(self, *, show: Show | None = None, sort: Sort | None = None) -> None:
        now = self.arrangement
        self.session.arrange(replace(now, show=show or now.show, sort=sort or now.sort))
        self._send()

    def toggle_stack(self, tiles: Tiles, tile: int) -> None:
        self.session.toggle_stack(tiles, tile)
        self._send()

    def _can_compute(self) -> bool:
        raise NotImplementedError

    def _job(self, request: Request) -> Callable[[Progress], Reply]:
        """It runs on the worker, so it may use only what it is given here."""
        raise NotImplementedError

    def _store_reply(self, reply: Reply) -> None:
        raise NotImplementedError

    def _clear(self) -> None:
        self._worker.cancel()
        self.session.clear()
        self.changed.emit(True)

    def _send(self) -> None:
        if self._can_compute() and (request := self.session.request()):
            self._worker.submit(self._job(request), self._receive)
        self.state_changed.emit()

    def _receive(self, reply: Reply) -> None:
        if (from_top := self.session.receive(reply)) is not None:
            self._store_reply(reply)
            self.changed.emit(from_top)
