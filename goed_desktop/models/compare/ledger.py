"""Who asked what in a comparison by hand. The marks themselves are the open search's."""

from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass, field, replace
from typing import Self

from goed_desktop.models.compare.lineup import Column
from goed_desktop.search.query import Query

Questions = tuple[int, ...]
"""Contents."""


@dataclass(frozen=True)
class Ledger:
    round: int = 0
    past: Mapping[Column, tuple[Questions, ...]] = field(default_factory=dict)
    open: Mapping[Column, Questions] = field(default_factory=dict)
    """A column that is not here has yet to ask this round's questions."""
    marked: Mapping[int, int] = field(default_factory=dict)
    """The round of each mark made while comparing. Other marks are part of the common query."""

    def asked_by(self, column: Column) -> set[int]:
        return set(self.open.get(column, ())).union(*self.past.get(column, ()))

    def query_for(self, column: Column, query: Query, *, fair: bool) -> Query:
        """The search as this column knows it: if `fair`, without the others' answers."""
        own = self.asked_by(column)
        marks = {
            content: replace(mark, round=mark.round + self.marked.get(content, 0))
            for content, mark in query.marks.items()
            if not fair or content in own or content not in self.marked
        }
        rounds = self.past.get(column, ())
        return Query(
            query.examples,
            query.text,
            query.avoid,
            column.method,
            column.settings,
            query.seed,
            marks,
            rounds,
            replace(query.scope, offline=True),
        )

    def noting(self, contents: Iterable[int], query: Query) -> Self:
        """With marks that are about to be made. Correcting a common one leaves it common."""
        fresh = (content for content in contents if content not in query.marks)
        return replace(self, marked={**self.marked, **dict.fromkeys(fresh, self.round)})

    def withdrawn(self, query: Query) -> Self:
        """Without the open questions of the columns that have had no answer to them."""
        begun = {c: asked for c, asked in self.open.items() if query.marks.keys() & set(asked)}
        return replace(self, open=begun)

    def advanced(self, shown: Collection[Column], query: Query) -> Self:
        """In the next round."""
        closing = {c: self.open[c] for c in shown if c in self.open} | {
            **self.withdrawn(query).open
        }
        past = {column: (*self.past.get(column, ()), asked) for column, asked in closing.items()}
        return replace(self, round=self.round + 1, past={**self.past, **past}, open={})
