"""Sorting into several albums, one photo at a time."""

import time
from collections.abc import Collection, Sequence
from dataclasses import replace
from functools import partial

import numpy as np
from PySide6.QtCore import Signal

from goed_desktop.base.progress import Progress
from goed_desktop.models.search.session_model import Job, SessionModel
from goed_desktop.models.worker import Worker
from goed_desktop.models.workspace import Workspace
from goed_desktop.organise import sorting
from goed_desktop.organise.album import Album
from goed_desktop.search.display.results import Arrangement, Results
from goed_desktop.search.display.tiles import Tiles
from goed_desktop.search.members import suggested, typical_first
from goed_desktop.search.outcome import Outcome
from goed_desktop.search.query.follow import signatures_for
from goed_desktop.search.query.query import Answer, Moves
from goed_desktop.search.query.sample import Sample
from goed_desktop.search.query.scope import Scope
from goed_desktop.search.session import Need, Request, Shown


class SortingModel(SessionModel):
    """The next questions are chosen while the user looks at this one, so nobody waits."""

    moved = Signal()
    """Another photo is on show, or an answer has changed."""

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(Arrangement(), workspace)
        self._store, self._library = workspace.store, workspace.library
        self._albums, self._search = workspace.albums, workspace.search
        self._ids: list[int] = self._store.preference("sorting", [])
        self._active, self._need = False, Need.NOTHING
        self._photos, self.steadiness = Scope(), sorting.Steadiness()
        self.asked: list[int] = []
        """The hashes that have been shown, in order."""
        self._times: dict[int, float | None] = {}
        """The moment that each video was asked about, by hash."""
        self.place = 0
        """Which of them is on show; past the end while there is none."""
        self._signer, self._signed = Worker(self), Moves()
        self.moved.connect(self._sign_ahead)
        self._worker.failed.connect(workspace.noticed)
        self._albums.edited.connect(self._edited)
        self._library.opened.connect(self._start_over)
        self._library.changed.connect(self._library_changed)

    @property
    def albums(self) -> list[Album]:
        return list(filter(None, map(self._albums.get, self._ids)))

    @property
    def current(self) -> int | None:
        return self.asked[self.place] if self.place < len(self.asked) else None

    @property
    def answers(self) -> int:
        return sum(map(self.is_answered, self.asked))

    @property
    def ranked(self) -> list[Results]:
        return list(self.session.shown.values())

    def tiles_of(self, hashes: Sequence[int]) -> Tiles:
        if not self.ranked:
            return Tiles()
        photos = self.ranked[0].questions.photos
        rows = photos.by_hash.first(list(hashes))
        times = dict(zip(rows.tolist(), map(self._times.get, hashes), strict=True))
        return Tiles(photos, rows[rows >= 0], times=times)

    def upcoming(self) -> list[int]:
        queue = self.ranked[0].questions if self.ranked else Tiles()
        fresh = {s.hash: s.time for s in queue.samples(queue.rows) if s.hash not in self.asked}
        self._times |= fresh
        return [hash for hash in fresh if not self.is_answered(hash)]

    def is_answered(self, hash: int) -> bool:
        return all(album.query.answer_to(hash) for album in self.albums)

    @property
    def is_done(self) -> bool:
        """Whether more answers would change little."""
        outcomes = [each.outcome for each in self.ranked if each.outcome]
        is_over = self.current is None and not self.busy
        are_settled = self.answers and all(each.settled or each.absent for each in outcomes)
        return bool(outcomes and (is_over or are_settled or self.steadiness.is_steady))

    def found(self, album: Album) -> Tiles:
        """The photos being sorted that seem to belong in it, kept or not."""
        outcome = self._outcome_of(album)
        return typical_first(outcome, np.flatnonzero(outcome.is_match)) if outcome else Tiles()

    def guessed(self, album: Album) -> int:
        """How many of those wait for review."""
        return len(suggested(self._outcome_of(album), album.query))

    def begin(self, albums: Sequence[int], photos: Scope) -> None:
        self._ids, self._photos = list(albums), photos
        self._store.prefer("sorting", self._ids)
        self._start_over()

    def set_active(self, active: bool) -> None:
        if active == self._active:
            return
        self._active, self._albums.on_show = active, self._ids if active else ()
        if active and self._search.id in self._ids:  # Or it would be ranked twice at each answer.
            self._search.leave()
        if active:
            self._say(Need.CORPUS)
        else:
            self._albums.recount()

    def go_to(self, place: int) -> None:
        if 0 <= place < len(self.asked):
            self.place = place
            self.moved.emit()

    def answer(self, chosen: Collection[int] | None) -> None:
        """Yes in the chosen albums and no in the others, for a whole stack; None is "not sure"."""
        if (hash := self.current) is None or not (stack := self._stack()):
            return
        signatures = {key: each.signature for key, [each] in self._signed.samples.items()}
        asked, *others = (replace(s, signature=signatures.get(s.hash)) for s in stack)
        edits = {}
        for album in self.albums:
            answer = Answer.YES if album.id in (chosen or ()) else Answer.NO
            if chosen is None:  # What an album knew of the photo before stays.
                answer = album.query.answer_to(hash) or Answer.UNSURE
            was = album.query.answer_to(hash)
            samples = [asked, *(s for s in others if album.query.answer_to(s.hash) in (None, was))]
            edits[album.id] = partial(sorting.answered, samples=samples, answer=answer)
        self._albums.edit("Sort Photo", edits)

    def _stack(self) -> list[Sample]:
        """The file on show, then its stack mates."""
        if self.current is None or not (self.ranked and (outcome := self.ranked[0].outcome)):
            return []
        tiles = self.tiles_of([self.current])
        mates = np.setdiff1d(outcome.corpus.with_stack_mates(tiles.rows), tiles.rows)
        return tiles.samples(np.append(tiles.rows, mates))

    def _sign_ahead(self) -> None:
        """While the user looks. A mark that comes sooner is signed when its album is counted."""
        if (stack := self._stack()) and stack[0].hash not in self._signed.samples:
            keep = partial(setattr, self, "_signed")
            self._signer.submit(lambda _: signatures_for(stack, time.time()), keep)

    def _start_over(self) -> None:
        self.asked, self.place, self.steadiness = [], 0, sorting.Steadiness()
        self._albums.on_show = self._ids if self._active else ()
        self._clear()
        self._say(Need.CORPUS)
        self.moved.emit()

    def _library_changed(self) -> None:
        if not self._library.indexing or time.monotonic() > self._next_reload:
            self._say(Need.CORPUS)

    def _edited(self) -> None:
        """After an answer go on, and after an undo go back."""
        if self._active:
            self._say()
            self._go_on()

    def _go_on(self) -> None:
        open_ = (place for place, hash in enumerate(self.asked) if not self.is_answered(hash))
        self.place = next(open_, len(self.asked))
        if self.current is None:
            self.asked += self.upcoming()[:1]
        self.moved.emit()

    def _say(self, need: Need = Need.NOTHING) -> None:
        """A reply that is due is let in first, or quick answers would never get new questions.

        The exact pass is not due: it brings no questions, and would hold them up.
        """
        self._need |= need | Need.RANKING
        if self._active and not (self.busy and self.session.due):
            need, self._need = self._need, Need.NOTHING
            self.session.say(need)
            self._send()

    def _can_compute(self) -> bool:
        return self._active and bool(self._library.index and self.albums)

    def _job(self, request: Request) -> Job:
        index, pending = self._library.index, self.asked[-1:] + self.upcoming()[:1]
        albums = {
            str(each.id): sorting.among(self._photos, self._store.load(each.id))
            for each in self.albums
        }
        last = next((each.outcome for each in request.last.values()), None)

        def job(progress: Progress) -> Shown:
            assert index
            has_words = any(query.has_words for query in albums.values())
            if not len(corpus := last.corpus if last else index.corpus(words=has_words)):
                return {}
            is_exact = Need.EXACT in request.need
            shown = sorting.compute(
                corpus, albums, request.last, pending, progress, quick=not is_exact
            )
            if not (is_exact and request.last):
                return shown
            asked = next(iter(request.last.values())).questions  # They stay as they were.
            return {key: replace(each, questions=asked) for key, each in shown.items()}

        return job

    def _received(self) -> None:
        if outcomes := [each.outcome for each in self.ranked if each.outcome]:
            heard = sum(hash in outcomes[0].basis.marks for hash in self.asked)
            self.steadiness.note(heard, outcomes)
        here, shown = self.current, self.tiles_of(self.asked)
        self.asked = [shown.hash(tile) for tile in range(len(shown))]  # Some may have gone.
        if here in self.asked:
            self.go_to(self.asked.index(here))
        else:
            self._go_on()
        if self._need:
            self._say()

    def _outcome_of(self, album: Album) -> Outcome | None:
        return self.session.shown.get(str(album.id), Results()).outcome
