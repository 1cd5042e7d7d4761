"""Everything that the user has said in one search, as an immutable value."""

import os
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from enum import IntEnum
from pathlib import Path
from typing import Self

from goed_desktop.retrieval.settings import Settings
from goed_desktop.search.sample import Sample
from goed_desktop.search.scope import Scope

PathLike = str | os.PathLike[str]
Whereabouts = Mapping[int, Sequence[tuple[int, Path]]]


class Answer(IntEnum):
    """Zero is kept for "no answer" in arrays."""

    YES = 1
    NO = 2
    UNSURE = 3


@dataclass(frozen=True)
class Mark:
    sample: Sample
    answer: Answer
    round: int = 1


@dataclass(frozen=True)
class Cut:
    """A cut-off line that the user placed, held by the photos on either side of it.

    Scores change with every mark and counts with every new photo; neighbours mostly stay.
    """

    above: tuple[int, ...]
    below: tuple[int, ...]


@dataclass(frozen=True)
class Query:
    examples: tuple[Sample, ...] = ()
    text: str = ""
    avoid: str = ""
    method: str = "auto"
    settings: Settings = field(default_factory=Settings)
    seed: int = 0
    marks: Mapping[int, Mark] = field(default_factory=dict)
    """By content."""
    rounds: tuple[tuple[int, ...], ...] = ()
    """The contents asked about in each round; the last are the open questions."""
    scope: Scope = field(default_factory=Scope)
    cut: Cut | None = None

    @property
    def is_empty(self) -> bool:
        return not (self.examples or self.marks or self.has_words)

    @property
    def has_words(self) -> bool:
        return bool(self.text.strip() or self.avoid.strip())

    @property
    def questions(self) -> tuple[int, ...]:
        return self.rounds[-1] if self.rounds else ()

    @property
    def samples(self) -> list[Sample]:
        return [*self.examples, *(mark.sample for mark in self.marks.values())]

    @property
    def landmarks(self) -> tuple[int, ...]:
        """The contents that it holds on to besides its samples."""
        return (*self.questions, *(self.cut.above + self.cut.below if self.cut else ()))

    def answer_to(self, content: int) -> Answer | None:
        if mark := self.marks.get(content):
            return mark.answer
        return Answer.YES if any(each.content == content for each in self.examples) else None

    def marked(self, samples: Iterable[Sample], answer: Answer | None) -> Self:
        """With these answers in place of earlier ones; None takes a mark back."""
        marks = dict(self.marks)
        for sample in samples:
            marks.pop(sample.content, None)
            if answer:
                marks[sample.content] = Mark(sample, answer, max(1, len(self.rounds)))
        return replace(self, marks=marks)

    def followed(self, moves: Whereabouts) -> Self:
        """With each example and mark on what its photo has become."""

        def successors(sample: Sample) -> list[Sample]:
            now = moves.get(sample.content, [(sample.content, sample.path)])
            return [replace(sample, content=content, path=path) for content, path in now]

        marks = {
            sample.content: replace(mark, sample=sample)
            for mark in self.marks.values()
            for sample in successors(mark.sample)
            if sample.content == mark.sample.content or sample.content not in self.marks
        }
        # A mark whose photo became one that has its own mark is kept, not overruled or dropped.
        for content, mark in self.marks.items():
            if all(sample.content in self.marks for sample in successors(mark.sample)):
                marks.setdefault(content, mark)

        def latest(contents: tuple[int, ...]) -> tuple[int, ...]:
            return tuple(moves[each][0][0] if each in moves else each for each in contents)

        rounds = tuple(map(latest, self.rounds))
        cut = self.cut and Cut(latest(self.cut.above), latest(self.cut.below))
        examples = tuple(successors(example)[0] for example in self.examples)
        return replace(self, examples=examples, marks=marks, rounds=rounds, cut=cut)
