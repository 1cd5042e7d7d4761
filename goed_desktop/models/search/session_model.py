"""Carries a session's requests to a worker, and its replies back."""

import time
from collections.abc import Callable
from dataclasses import replace
from functools import partial

from PySide6.QtCore import QObject, Signal

from goed_desktop.base.progress import Progress
from goed_desktop.models.worker import Worker
from goed_desktop.search.display.results import Arrangement, Show
from goed_desktop.search.display.tiles import Sort, Tiles
from goed_desktop.search.session import Need, Request, Session, Shown

Job = Callable[[Progress], Shown]
_PAUSES_WHILE_INDEXING = 10
"""In lengths of the last reload: new photos come faster than a large corpus can be built."""


class SessionModel(QObject):
    """A subclass says where the queries and corpora come from, and passes on what a reply adds."""

    changed = Signal(bool)
    """There are new results; true if they are of another list, to be shown from the top."""
    state_changed = Signal()

    def __init__(self, arrangement: Arrangement, parent: QObject) -> None:
        super().__init__(parent)
        self.session, self._worker = Session(arrangement), Worker(self)
        self._next_reload = 0.0
        self._worker.busy_changed.connect(self.state_changed)

    @property
    def busy(self) -> bool:
        return self._worker.busy

    @property
    def outdated(self) -> bool:
        return self.session.outdated

    @property
    def arrangement(self) -> Arrangement:
        return self.session.arrangement

    def update(self) -> None:
        self.session.update()
        self._send()

    def hold(self, held: bool) -> None:
        self.session.hold(held)
        self._send()

    def arrange(self, *, show: Show | None = None, sort: Sort | None = None) -> None:
        now = self.arrangement
        self.session.arrangement = replace(now, show=show or now.show, sort=sort or now.sort)
        self.session.update(Need.FROM_TOP)
        self._send()

    def toggle_stack(self, tiles: Tiles, tile: int) -> None:
        self.session.toggle_stack(tiles, tile)
        self._send()

    def _can_compute(self) -> bool:
        raise NotImplementedError

    def _job(self, request: Request) -> Job:
        """It runs on the worker, so it may use only what it is given here."""
        raise NotImplementedError

    def _received(self) -> None:
        raise NotImplementedError

    def _clear(self) -> None:
        """Show nothing, since the photos are others or could not be ranked."""
        self._worker.cancel()
        self.session.shown, self._next_reload = {}, 0
        self.session.update(Need.CORPUS)
        self.changed.emit(True)

    def _send(self) -> None:
        if self._can_compute() and (request := self.session.request()):
            self._worker.submit(
                self._job(request), partial(self._receive, request, time.monotonic())
            )
        self.state_changed.emit()

    def _receive(self, request: Request, sent: float, reply: Shown) -> None:
        if (from_top := self.session.receive(request, reply)) is None:
            return
        # A list of no photos was slow only because the program was starting.
        if not request.last and any(r.outcome or len(r.tiles.photos) for r in reply.values()):
            self._next_reload = (now := time.monotonic()) + _PAUSES_WHILE_INDEXING * (now - sent)
        self._received()
        self.changed.emit(from_top)
        self._send()
