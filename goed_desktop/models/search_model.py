"""The open search. Every change is stored before it is shown, and can be undone."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import replace
from enum import Flag, auto
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
from PySide6.QtCore import QBuffer, QObject, Signal
from PySide6.QtGui import QImage

from goed_desktop.errors import UserError
from goed_desktop.models.history import History, Reversal
from goed_desktop.models.tiles import Tiles
from goed_desktop.models.worker import Worker
from goed_desktop.progress import Progress
from goed_desktop.retrieval.settings import Settings
from goed_desktop.search.query import Answer, Cut, Query
from goed_desktop.search.sample import Box, Sample
from goed_desktop.search.scope import Scope
from goed_desktop.storage.store import Store

MOST_EXAMPLES = 200


class Need(Flag):
    """What a change to the query calls for."""

    NOTHING = 0
    LAYOUT = auto()
    RANKING = auto()
    QUESTIONS = auto()
    CORPUS = auto()
    ANOTHER_SEARCH = auto()


class SearchModel(QObject):
    changed = Signal(Need)
    stored = Signal()
    """The list of stored searches has changed."""
    failed = Signal(str)

    def __init__(self, store: Store, history: History, parent: QObject) -> None:
        super().__init__(parent)
        self._store, self._history = store, history
        self._reader = Worker(self)
        self._reader.failed.connect(self.failed)
        entry = store.entry(store.preference("open search"))
        self.id = entry.id if entry else None
        self.query = store.load(entry.id) if entry else Query()

    @property
    def name(self) -> str | None:
        entry = self._store.entry(self.id)
        return entry.name if entry else None

    @property
    def busy(self) -> bool:
        return self._reader.busy

    def answer_to(self, content: int) -> Answer | None:
        return self.query.answer_to(content)

    def start(self, query: Query) -> None:
        """Leave the open search, which stays among the recent ones, for a new one."""
        self._go_to("New Search", None, query, Need.QUESTIONS)

    def clear(self) -> None:
        if self.id is not None:
            self._history.record("Close Search", self.leave())

    def leave(self) -> Reversal:
        return self._become(None, self._blank(scope=Scope()), Need.NOTHING)

    def open(self, search: int) -> None:
        if search != self.id and self._store.entry(search):
            stored = self._store.load(search)
            # The folder in view was where the user stood, not what they sought.
            query = replace(stored, scope=replace(stored.scope, folder=None))
            if query != stored:
                self._store.update(search, stored, query)
            self._go_to("Open Search", search, query)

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
        examples = tuple(each for each in self.query.examples if each is not example)
        self._steer("Remove Example", examples=examples)

    def box_example(self, example: Sample, box: Box | None) -> None:
        examples = tuple(e.boxed(box) if e is example else e for e in self.query.examples)
        self._steer("Choose Part", examples=examples)

    def set_words(self, text: str, avoid: str) -> None:
        """Words that share nothing with the old ones are a new search: old marks would mislead."""
        text, avoid, query = text.strip(), avoid.strip(), self.query
        if query.text and text and not _keywords(query.text) & _keywords(text):
            self.start(self._blank(text=text, avoid="" if avoid == query.avoid else avoid))
        else:
            self._steer("Change Words", text=text, avoid=avoid)

    def set_method(self, method: str, settings: Settings | None = None) -> None:
        self._steer("Change Method", method=method, settings=settings or self.query.settings)

    def narrow(self, **filters: Any) -> None:
        self._steer("Filter", scope=replace(self.query.scope, **filters))

    def mark(self, samples: Iterable[Sample], answer: Answer | None, *, rerank: bool) -> None:
        need = Need.RANKING if rerank else Need.NOTHING
        self._edit("Mark", self.query.marked(samples, answer), need)

    def unanswered(self, questions: Tiles) -> list[Sample]:
        """The files with no answer, on the tiles that show none."""
        free = [t for t in range(len(questions)) if not self.answer_to(questions.content(t))]
        samples = questions.samples(questions.rows_in(np.array(free, int)))
        return [sample for sample in samples if not self.answer_to(sample.content)]

    def next_round(self, noes: Sequence[Sample] = ()) -> None:
        """Ask anew, after saying no to these."""
        query = self.query.marked(noes, Answer.NO)
        title = "Rest Are No" if noes else "Next Round"
        self._edit(title, query, Need.RANKING | Need.QUESTIONS)

    def set_cut(self, cut: Cut | None) -> None:
        self._edit("Move Line", replace(self.query, cut=cut), Need.LAYOUT)

    def amend(self, query: Query) -> None:
        """Take the program's own part of the query: new questions, or marks that followed."""
        if self.id is not None and query != self.query:
            self._store.update(self.id, self.query, query)
            self.query = query

    def _use_examples(self, samples: list[Sample], *, add: bool) -> None:
        kept = self.query.examples if add else ()
        examples = tuple({each.content: each for each in (*samples, *kept)}.values())
        if add:
            self._steer("Add Example", examples=(*kept, *(e for e in examples if e not in kept)))
        else:  # What is like a photo is rarely only in the folder that it was picked from.
            self.start(self._blank(examples=examples, scope=replace(self.query.scope, folder=None)))

    def _blank(self, **parts: Any) -> Query:
        query = self.query
        return replace(
            Query(method=query.method, settings=query.settings, scope=query.scope), **parts
        )

    def _steer(self, title: str, **parts: Any) -> None:
        """Change what the search is after, which calls for other questions."""
        query = replace(self.query, **parts)
        if query == self.query:
            return
        if self.id is not None and query.is_empty and not self.name:
            self._go_to(title, None, replace(query, rounds=(), cut=None))
        else:
            if not any(content in query.marks for content in query.questions):
                query = replace(query, rounds=query.rounds[:-1])
            self._edit(title, query, Need.RANKING | Need.QUESTIONS)

    def _edit(self, title: str, query: Query, need: Need) -> None:
        if self.id is None and query.is_empty:  # Browsing is neither stored nor undone.
            self.query = query
            self.changed.emit(need)
        elif query != self.query or Need.QUESTIONS in need:
            self._go_to(title, self.id, query, need)

    def _go_to(
        self, title: str, search: int | None, query: Query, need: Need = Need.NOTHING
    ) -> None:
        self._history.record(title, self._become(search, query, need))

    def _become(self, search: int | None, query: Query, need: Need) -> Reversal:
        store, left, before = self._store, self.id, self.query
        if search is None and not query.is_empty:
            search = store.add(query, store.preference("folders", []))
        elif search is not None and search != left and store.entry(search):
            query = store.load(search)  # Another window may have gone on with it.
        elif search is not None:
            store.update(search, before if search == left else Query(), query)
        if search != left:
            store.prefer("open search", search)
            if left is not None:
                store.delete(left, if_unused=True)
            need |= Need.ANOTHER_SEARCH | Need.CORPUS | Need.RANKING
        self.id, self.query = search, query
        self.changed.emit(need)
        if search != left:
            self.stored.emit()
        return partial(self._become, left, before, Need.RANKING)


def _example(source: Path | Sample | QImage) -> Sample:
    if isinstance(source, QImage):
        buffer = QBuffer()
        source.save(buffer, "PNG", 100)  # type: ignore[call-overload]
        return Sample.of(bytes(buffer.data().data()))
    if isinstance(source, Path):
        return Sample.of(source)
    picture = source.picture()  # The cache has it even while its drive is away.
    return replace(source, preview=picture) if picture else Sample.of(source.path)


def _keywords(text: str) -> set[str]:
    """Stems of the words that carry meaning."""
    words = set(re.findall(r"\w+", text.casefold()))
    filler = {
        "a",
        "an",
        "the",
        "of",
        "in",
        "on",
        "at",
        "with",
        "and",
        "my",
        "our",
        "photo",
        "photos",
    }
    return {word.removesuffix("s") for word in words - filler or words}
