"""The open search. Every change is stored before it is shown, and can be undone."""

import time
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from functools import partial
from itertools import islice
from pathlib import Path
from typing import Any

from PySide6.QtCore import QBuffer, QObject, QTimer, Signal
from PySide6.QtGui import QImage

from goed_desktop.base.errors import UserError
from goed_desktop.base.progress import Progress
from goed_desktop.models.search.history import History, Reversal
from goed_desktop.models.worker import Worker
from goed_desktop.retrieval.settings import Settings
from goed_desktop.search.box.chips import chips_of, without_chips
from goed_desktop.search.box.enter import entered
from goed_desktop.search.display.results import Results
from goed_desktop.search.outcome import Outcome
from goed_desktop.search.query.follow import signatures_for, signed
from goed_desktop.search.query.query import Answer, Cut, Moves, Query
from goed_desktop.search.query.sample import Box, Sample
from goed_desktop.search.query.scope import Within
from goed_desktop.search.session import Need
from goed_desktop.storage.store import Store

MOST_EXAMPLES = 200
_SIGNED_AT_ONCE = 1000


class SearchModel(QObject):
    """The one owner of the open query: nothing else changes it."""

    changed = Signal(Need)
    stored = Signal()
    """The list of stored searches has changed."""
    failed = Signal(str)

    def __init__(self, store: Store, history: History, parent: QObject) -> None:
        super().__init__(parent)
        self._store, self._history = store, history
        self._reader, self._signer = Worker(self), Worker(self)
        self._unsigned: set[int] = set()
        """The photos that gave no signature. They are tried again after the next scan."""
        self._moves: list[Moves] = []
        """What edited photos have become since the window opened, for undoing earlier steps."""
        self._reader.failed.connect(self.failed)
        self._suggested: dict[int | None, str] = {}
        self.id: int | None = None
        self.query = Query()
        self.reload()
        self.changed.connect(self._sign_new)

    @property
    def name(self) -> str | None:
        entry = self._store.entry(self.id)
        return entry.name if entry else None

    @property
    def title(self) -> str:
        like = next((f"Like {e.path.name}" for e in self.query.examples if e.path.name), "")
        without = self.query.avoid and f"Without {self.query.avoid}"
        return self.name or self.query.text or like or without or "the last search"

    def proposed_name(self, search: int | None) -> str:
        """What to call a search when it is saved; None for filters alone."""
        if entry := self._store.entry(search):
            return entry.name or entry.text.capitalize() or self._suggested.get(search, "")
        scope = self.query.scope
        return ", ".join(chip.words for chip in chips_of(scope)) or Path(scope.folder or "").name

    @property
    def busy(self) -> bool:
        return self._reader.busy

    def answer_to(self, hash: int) -> Answer | None:
        return self.query.answer_to(hash)

    def start(self, query: Query, proposed_name: str = "") -> None:
        """Leave the open search, which stays among the recent ones, for a new one."""
        query = replace(query, takes_all=False, members=None, suggests=True).next_round()
        self._history.record("New Search", self._become(None, query, Need.QUESTIONS))
        self._suggested[self.id] = proposed_name

    def clear(self) -> None:
        if self.id is not None or self.query.scope.has_filters:
            self._history.record("Close Search", self.leave())

    def leave(self) -> Reversal:
        return self._become(None, self.query.blank())

    def open(self, search: int) -> None:
        if search != self.id and self._store.entry(search):
            query = self._store.load(search)
            self._history.record("Open Search", self._become(search, query))

    def refresh(self) -> None:
        """Show what another window has done to this search."""
        if self.id is not None and self._store.entry(self.id):
            before, self.query = self.query, self._store.load(self.id)
            if self.query != before:
                self.changed.emit(Need.RANKING | Need.CORPUS)
        self.stored.emit()

    def reload(self) -> None:
        """Another store has taken this one's place."""
        entry = self._store.entry(self._store.preference("open search"))
        self.id, self.query = (entry.id, self._store.load(entry.id)) if entry else (None, Query())
        self.changed.emit(Need.ANOTHER_SEARCH | Need.CORPUS | Need.RANKING)
        self.stored.emit()

    def search_like(self, sources: Sequence[Path | Sample | QImage], *, add: bool = False) -> None:
        """Start from these photos, or add them to the examples. They are read on a worker."""
        if len(sources) + add * len(self.query.examples) > MOST_EXAMPLES:
            raise UserError(f"A search takes at most {MOST_EXAMPLES} examples")

        def read(progress: Progress) -> list[Sample]:
            samples: list[Sample] = []
            for source in sources:
                progress("Reading", len(samples), len(sources))
                samples.append(_example(source))
            return samples

        self._reader.submit(read, partial(self._use_examples, add=add))

    def remove_example(self, example: Sample) -> None:
        examples = tuple(each for each in self.query.examples if not _is_same(each, example))
        self._steer("Remove Example", examples=examples)

    def box_example(self, example: Sample, box: Box | None) -> None:
        examples = tuple(e.boxed(box) if _is_same(e, example) else e for e in self.query.examples)
        self._steer("Choose Part", examples=examples)

    def search_for(self, text: str, avoid: str = "") -> None:
        self.enter(self.query.blank(text=text, avoid=avoid, scope=self.query.scope))

    def enter(self, typed: Query) -> None:
        query, is_new = entered(typed, self.query, is_saved=bool(self.name))
        if not is_new:
            self._steer("Change Words", **vars(query))
        elif query == query.blank():
            self.clear()
        else:
            self.start(query)

    def reword(self, search: int, before: Query, after: Query) -> None:
        """Give a search the words and filters of `after`. If it was dropped, it was `before`."""
        with self._history.as_one("Change Words"):
            if search != self.id:
                self._history.record("Open Search", self._become(search, before))
            self._steer("Change Words", text=after.text, avoid=after.avoid, scope=after.scope)

    def set_method(self, method: str, settings: Settings | None = None) -> None:
        self._steer("Change Method", method=method, settings=settings or self.query.settings)

    def narrow(self, **filters: Any) -> None:
        """An album keeps its own filters: one more shows those of its photos that pass."""
        before = self.query
        after = replace(before, scope=replace(before.scope, **filters))
        if not (before.is_exact and (scope := after.filters_since(before)).has_filters):
            self._steer("Filter", scope=after.scope)
            return
        within = Within(self.title, tuple(each.hash for each in before.held))
        scope = after.scope if before.is_list else replace(scope, within=within)
        self._history.record("Filter", self._become(None, before.blank(scope=scope)))

    def mark(self, samples: Iterable[Sample], answer: Answer | None, *, rerank: bool) -> None:
        need = Need.RANKING if rerank else Need.NOTHING
        self.edit("Answer", self.query.marked(samples, answer), need)

    def restore_marks(self, earlier: Query) -> None:
        self.edit(
            "Answer",
            replace(self.query, marks=earlier.marks, members=earlier.members),
            Need.NOTHING,
        )

    def next_round(self, rest: Sequence[Sample] = (), answer: Answer = Answer.NO) -> None:
        """Ask anew, after giving these one answer."""
        query = self.query.marked(rest, answer).next_round()
        title = f"{answer.name.capitalize()} to the Rest" if rest else "Next Questions"
        self.edit(title, query, Need.RANKING | Need.QUESTIONS)

    def set_cut(self, cut: Cut | None) -> None:
        self.edit("Move Line", replace(self.query, cut=cut), Need.LAYOUT)

    def amend(self, **parts: Any) -> None:
        """Make a change of the program's own, such as new questions. It is no step to undo."""
        if (before := self.query) != (after := replace(before, **parts)):
            self._change(lambda now: now.merged(before, after), quietly=True)

    def ask_anew(self) -> None:
        self.amend(rounds=self.query.asked_anew().rounds)
        self.changed.emit(Need.QUESTIONS)

    def adopt(self, results: Results) -> None:
        """Take in the questions that were chosen, and where the marked photos were found."""
        if results.moves:
            self._follow(results.moves)
        self.amend(rounds=results.rounds)

    def hold_cut(self, shown: Outcome) -> None:
        self.amend(cut=shown.held_cut(self.query))

    def _follow(self, moves: Moves) -> None:
        if edited := {old: now for old, now in moves.samples.items() if now[0].hash != old}:
            self._moves.append(Moves(edited))
        self._change(lambda now: now.followed(moves), quietly=True)

    def _change(self, edit: Callable[[Query], Query], *, quietly: bool = False) -> None:
        if self.id is None:
            return
        if not self._store.entry(self.id):  # Another window deleted it, but this one goes on.
            self._store.add(self.query, self._store.preference("folders", []), number=self.id)
        expected, self.query = edit(self.query), self._store.change(self.id, edit, quietly=quietly)
        if quietly and self.query != expected:  # Another window has been at it.
            QTimer.singleShot(0, self, lambda: self.changed.emit(Need.RANKING))

    def _use_examples(self, samples: list[Sample], *, add: bool) -> None:
        kept = self.query.examples if add else ()
        examples = tuple({each.hash: each for each in (*samples, *kept)}.values())
        if add:
            examples = (*kept, *(each for each in examples if each not in kept))
            members = None if self.query.members is None else self.query.keeping(samples).members
            self._steer("Add Example", examples=examples, members=members)
        else:  # What is like a photo is rarely only in the folder or list that it came from.
            scope = replace(self.query.scope, folder=None, within=None)
            scope = without_chips(scope, chips_of(scope))
            self.start(self.query.blank(examples=examples, scope=scope))

    def _steer(self, title: str, **parts: Any) -> None:
        """Change what the search is after, which calls for other questions."""
        query = replace(self.query, **parts)
        if query == self.query:
            return
        if self.id is not None and query.is_empty and not self.name:
            self._history.record(title, self._become(None, replace(query, rounds=(), cut=None)))
        else:
            self.edit(title, query.asked_anew(), Need.RANKING | Need.QUESTIONS)

    def edit(self, title: str, query: Query, need: Need) -> None:
        if self.id is None and query.is_empty:  # Browsing is neither stored nor undone.
            self.query = query
            self.changed.emit(need)
        elif self.id is None:
            self._history.record(title, self._become(None, query, need))
        elif query != self.query or Need.QUESTIONS in need:
            self._history.record(title, self._step(self.query, query, need))

    def _become(self, search: int | None, query: Query, need: Need = Need.NOTHING) -> Reversal:
        store, left, before = self._store, self.id, self.query
        if search is not None and search == left:
            return self._step(before, query, need)
        with store.writing():
            if search is not None and store.entry(search):
                query = store.load(search)  # Another window may have gone on with it.
            elif search is not None or not query.is_empty:
                search = store.add(query, store.preference("folders", []), number=search)
            store.prefer("open search", search)
            if left is not None:
                store.delete(left, if_unused=True)
        self.id, self.query = search, query
        self.changed.emit(need | Need.ANOTHER_SEARCH | Need.CORPUS | Need.RANKING)
        self.stored.emit()
        return partial(self._become, left, before, Need.RANKING)

    def _step(self, before: Query, after: Query, need: Need, heard: int | None = None) -> Reversal:
        """Apply a difference, so that undoing it leaves alone what else has happened since."""
        for moves in self._moves[len(self._moves) if heard is None else heard :]:
            before, after = before.followed(moves), after.followed(moves)
        self._change(lambda now: now.merged(before, after))
        self.changed.emit(need if self.query == after else need | Need.RANKING)
        search, heard = self.id, len(self._moves)

        def undo() -> Reversal:
            if self.id != search:
                self._become(search, after, Need.RANKING)
            now = self.query
            # The questions that the step led to go with it.
            asked = replace(after, rounds=now.rounds, comparison=now.comparison)
            return self._step(asked, before, Need.RANKING, heard)

        return undo

    def _sign_new(self) -> None:
        tried, now = self._unsigned, time.time()
        unsigned = (s for s in self.query.tracked if not (s.signature or s.hash in tried))
        if new := list(islice(unsigned, _SIGNED_AT_ONCE)):
            self._signer.submit(lambda _: signatures_for(new, now), partial(self._sign, new))

    def _sign(self, samples: list[Sample], moves: Moves) -> None:
        self._unsigned |= {sample.hash for sample in samples} - moves.samples.keys()
        self._follow(moves)
        self._sign_new()


def _is_same(one: Sample, other: Sample) -> bool:
    return (one.hash, one.box) == (other.hash, other.box)


def _example(source: Path | Sample | QImage) -> Sample:
    if isinstance(source, QImage):
        buffer = QBuffer()
        source.save(buffer, "PNG", 100)  # type: ignore[call-overload]
        return Sample.of(bytes(buffer.data().data()))
    if isinstance(source, Path):
        return Sample.of(source)
    picture = source.picture()  # The cache has it even while its drive is away.
    return (
        signed(replace(source, preview=picture), time.time()) if picture else Sample.of(source.path)
    )
