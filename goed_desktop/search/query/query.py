"""Everything that the user has said in one search, as an immutable value."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, fields, replace
from enum import IntEnum
from itertools import filterfalse, islice
from typing import Any, Self, TypeVar

from goed_desktop.retrieval.settings import Settings
from goed_desktop.search.query.comparison import Comparison, Rounds
from goed_desktop.search.query.ready_made import ready_made
from goed_desktop.search.query.sample import Sample
from goed_desktop.search.query.scope import Scope

T = TypeVar("T")
_Members = Mapping[int, Sample] | None


class Answer(IntEnum):
    """Zero is kept for "no answer" in arrays."""

    YES = 1
    NO = 2
    UNSURE = 3


@dataclass(frozen=True)
class Mark:
    """An answer about one file. Its sample may point at a part of it."""

    sample: Sample
    answer: Answer
    round: int = 1
    """0 for a photo that was put in an album by hand, and so passes its filters."""


@dataclass(frozen=True)
class Cut:
    """A cut-off line that the user placed, held by the photos on either side of it.

    Scores change with every mark and counts with every new photo; neighbours mostly stay.
    """

    above: tuple[int, ...]
    below: tuple[int, ...]

    @property
    def neighbours(self) -> tuple[int, ...]:
        return self.above + self.below

    @classmethod
    def between(cls, above: Iterable[int], below: Iterable[int], query: "Query") -> Self:
        """From the hashes on either side, nearest first. Marks hold no line: they are pinned."""
        return cls(*(tuple(islice(filterfalse(query.answer_to, s), 5)) for s in (above, below)))


@dataclass(frozen=True)
class Moves:
    """What photos have become, by their old hash."""

    samples: Mapping[int, Sequence[Sample]] = field(default_factory=dict)
    edits: Mapping[int, int] = field(default_factory=dict)
    """For photos that have no mark, and so no signature."""


@dataclass(frozen=True)
class Query:
    """Methods keep no state, so undo is an earlier query, and saving is storing one."""

    examples: tuple[Sample, ...] = ()
    text: str = ""
    avoid: str = ""
    method: str = "auto"
    settings: Settings = field(default_factory=Settings)
    seed: int = 0
    marks: Mapping[int, Mark] = field(default_factory=dict)
    """By hash."""
    rounds: Rounds = ()
    """The last are the open questions."""
    scope: Scope = field(default_factory=Scope)
    cut: Cut | None = None
    comparison: Comparison = field(default_factory=Comparison)
    takes_all: bool = False
    """Whether every photo that passes the filters is a match, unless it is marked otherwise."""
    members: Mapping[int, Sample] | None = None
    """An album's stored list, by hash. A yes joins it, and a no overrules it."""
    suggests: bool = True
    """Whether an album offers the matches that it does not hold."""

    @property
    def is_empty(self) -> bool:
        return not (self.examples or self.marks or self._says_something or self.takes_all)

    @property
    def is_list(self) -> bool:
        """Whether its matches are exact. Words or examples make it a guess again."""
        return self.takes_all and not (self.examples or self._says_something)

    @property
    def is_exact(self) -> bool:
        """Whether it is an album that no ranking can change."""
        return self.members is not None or self.is_list

    @property
    def has_words(self) -> bool:
        """Whether it needs the model for words."""
        return bool(self.words or self.avoid.strip())

    @property
    def words(self) -> str:
        """The text, unless it names a ready-made search."""
        return "" if ready_made(self.text) else self.text.strip()

    @property
    def _says_something(self) -> bool:
        return bool(self.text.strip() or self.avoid.strip())

    @property
    def questions(self) -> tuple[int, ...]:
        return self.rounds[-1] if self.rounds else ()

    @property
    def awaits_questions(self) -> bool:
        """Whether a round has begun that has no questions yet."""
        return self.rounds[-1:] == ((),)

    @property
    def answers(self) -> dict[int, Answer]:
        return {hash: mark.answer for hash, mark in self.marks.items()}

    @property
    def samples(self) -> list[Sample]:
        return [*self.examples, *(mark.sample for mark in self.marks.values())]

    @property
    def tracked(self) -> list[Sample]:
        """All that follows a photo when it is moved or edited."""
        return [*(self.members or {}).values(), *self.samples]

    @property
    def held(self) -> list[Sample]:
        return [each for hash, each in (self.members or {}).items() if self.holds(hash)]

    def holds(self, hash: int) -> bool:
        mark = self.marks.get(hash)
        return hash in (self.members or ()) and not (mark and mark.answer is Answer.NO)

    @property
    def aim(self) -> object:
        """What it is after, marks apart."""
        return [(each.hash, each.box) for each in self.examples], self.text, self.avoid, self.scope

    @property
    def landmarks(self) -> tuple[int, ...]:
        """The hashes that it holds on to besides its samples."""
        within = self.scope.within.hashes if self.scope.within else ()
        return (*self.questions, *within, *(self.cut.neighbours if self.cut else ()))

    def answer_to(self, hash: int) -> Answer | None:
        if mark := self.marks.get(hash):
            return mark.answer
        return Answer.YES if any(each.hash == hash for each in self.examples) else None

    def blank(self, **parts: Any) -> Self:
        """Another search by the same method."""
        return type(self)(method=self.method, settings=self.settings, **parts)

    def next_round(self) -> Self:
        return replace(self, rounds=(*filter(None, self.rounds), ()))

    def asked_anew(self) -> Self:
        """In a fresh round. Open questions that have had no answer may be asked again."""
        is_begun = any(hash in self.marks for hash in self.questions)
        return replace(self, rounds=self.rounds if is_begun else self.rounds[:-1]).next_round()

    def on_any_drive(self) -> Self:
        return replace(self, scope=replace(self.scope, offline=True))

    def filters_since(self, before: Self) -> Scope:
        """Only those that have been set or changed."""
        return _merged(Scope(), before.scope, self.scope)

    def keeping(self, samples: Iterable[Sample]) -> Self:
        """As an album that holds these too. They teach nothing: only answers do."""
        members = dict(self.members or {})
        for each in samples:
            member = Sample(each.hash, each.path, signature=each.signature, time=each.time)
            members.setdefault(each.hash, member)
        return replace(self, members=members, takes_all=False)

    def added(self, samples: Sequence[Sample]) -> Self:
        """With these as yeses that no filter keeps out."""
        query = self.marked(samples, Answer.YES)
        if not self.scope.has_filters:
            return query
        return replace(
            query, marks={**self.marks, **{s.hash: Mark(s, Answer.YES, 0) for s in samples}}
        )

    def marked(self, samples: Iterable[Sample], answer: Answer | None) -> Self:
        """With these answers in place of earlier ones; None takes a mark back."""
        marks, samples, unsaid = dict(self.marks), list(samples), set()
        for sample in samples:
            old = marks.pop(sample.hash, None)
            if old and old.answer is Answer.YES and answer in (None, Answer.UNSURE):
                unsaid.add(sample.hash)
            if answer:
                stays_added = old and not old.round and answer is Answer.YES
                marks[sample.hash] = Mark(
                    sample, answer, 0 if stays_added else max(1, len(self.rounds))
                )
        if self.members is None:
            return replace(self, marks=marks)
        members = {hash: each for hash, each in self.members.items() if hash not in unsaid}
        query = replace(self, marks=marks, members=members)
        return query.keeping(samples) if answer is Answer.YES else query

    def merged(self, before: Self, after: Self) -> Self:
        """With the change from `before` to `after`. Whatever else has changed since, stays."""
        if self == before:
            return after
        marks = {key: mark for key, mark in after.marks.items() if before.marks.get(key) != mark}
        dropped = before.marks.keys() - after.marks.keys()
        old, new = ({(e.hash, e.box) for e in query.examples} for query in (before, after))
        examples = {(e.hash, e.box): e for e in (*after.examples, *self.examples)}
        stay = {(e.hash, e.box) for e in self.examples} - (old - new) | (new - old)
        rounds = after.rounds if before.rounds != after.rounds else self.rounds
        return replace(
            _merged(self, before, after),
            examples=tuple(example for key, example in examples.items() if key in stay),
            marks={key: mark for key, mark in self.marks.items() if key not in dropped} | marks,
            rounds=(*(r for r in self.rounds if r not in (*before.rounds, *rounds)), *rounds),
            scope=_merged(self.scope, before.scope, after.scope),
            members=_merged_members(self.members, before.members, after.members),
        )

    def followed(self, moves: Moves) -> Self:
        """With each example, mark and member on what its photo has become."""

        def successors(sample: Sample) -> list[Sample]:
            return [
                replace(sample, hash=now.hash, path=now.path, signature=now.signature)
                for now in moves.samples.get(sample.hash, ())
            ] or [sample]

        marks = {
            sample.hash: mark if sample is mark.sample else replace(mark, sample=sample)
            for mark in self.marks.values()
            for sample in successors(mark.sample)
            if sample.hash == mark.sample.hash or sample.hash not in self.marks
        }
        # A mark whose photo became one that has its own mark is kept, not overruled or dropped.
        for hash, mark in self.marks.items():
            if all(sample.hash in self.marks for sample in successors(mark.sample)):
                marks.setdefault(hash, mark)

        def latest(hash: int) -> int:
            if hash in moves.samples:
                return moves.samples[hash][0].hash
            return hash if hash in self.marks else moves.edits.get(hash, hash)

        rounds = tuple(tuple(map(latest, asked)) for asked in self.rounds)
        cut = self.cut and Cut(*(tuple(map(latest, side)) for side in vars(self.cut).values()))
        examples = tuple(successors(example)[0] for example in self.examples)
        members = self.members and {
            now.hash: now for each in self.members.values() for now in successors(each)
        }
        if within := self.scope.within:
            both = dict.fromkeys([*within.hashes, *map(latest, within.hashes)])
            within = within._replace(hashes=tuple(both))
        return replace(
            self,
            examples=examples,
            marks=marks,
            members=members,
            rounds=rounds,
            cut=cut,
            scope=replace(self.scope, within=within),
            comparison=self.comparison.followed(latest),
        )


def _merged_members(now: _Members, before: _Members, after: _Members) -> _Members:
    if after is None or (now is None and before is not None):
        return now if before is None else None
    now, before = now or {}, before or {}
    stay = {hash: each for hash, each in now.items() if hash in after or hash not in before}
    return stay | {
        hash: each for hash, each in after.items() if not (hash in before or hash in stay)
    }


def _merged(now: T, before: Any, after: Any) -> T:
    names = (each.name for each in fields(after))
    changed = {n: getattr(after, n) for n in names if getattr(before, n) != getattr(after, n)}
    return replace(now, **changed)  # type: ignore[type-var]
