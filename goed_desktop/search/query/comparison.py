"""Who asked what in a comparison by hand. The marks themselves are the query's."""

from collections.abc import Callable, Collection, Iterable, Mapping
from dataclasses import dataclass, field, replace
from typing import Self

Rounds = tuple[tuple[int, ...], ...]
"""The hashes asked about in each round."""


@dataclass(frozen=True)
class Comparison:
    """The rounds of Compare's columns, each under its column's key."""

    round: int = 0
    past: Mapping[str, Rounds] = field(default_factory=dict)
    open: Mapping[str, tuple[int, ...]] = field(default_factory=dict)
    """A column that is not here has yet to ask this round's questions."""
    marked: Mapping[int, int] = field(default_factory=dict)
    """The round of each answer to a column's question. Other marks are known to every column."""

    def rounds_of(self, column: str) -> Rounds:
        return (*self.past.get(column, ()), self.open.get(column, ()))

    def asked_by(self, column: str) -> set[int]:
        return {hash for asked in self.rounds_of(column) for hash in asked}

    def hidden_from(self, column: str) -> set[int]:
        """The answers that it may not learn from: those to others' questions."""
        return self.marked.keys() - self.asked_by(column)

    def noting(self, fresh: Iterable[int]) -> Self:
        """With these first marks on their photos."""
        return replace(self, marked={**self.marked, **dict.fromkeys(fresh, self.round)})

    def sharing(self, hashes: Collection[int]) -> Self:
        """With the marks on these photos known to every column."""
        return replace(self, marked={h: at for h, at in self.marked.items() if h not in hashes})

    def withdrawn(self, marked: Collection[int]) -> Self:
        """Without the open questions of the columns that have had no answer to them."""
        begun = {c: asked for c, asked in self.open.items() if any(q in marked for q in asked)}
        return replace(self, open=begun)

    def advanced(self, shown: Collection[str], marked: Collection[int]) -> Self:
        """In the next round."""
        closing = {c: self.open[c] for c in {*shown, *self.withdrawn(marked).open} & {*self.open}}
        past = {column: (*self.past.get(column, ()), asked) for column, asked in closing.items()}
        return replace(self, round=self.round + 1, past={**self.past, **past}, open={})

    def followed(self, latest: Callable[[int], int]) -> Self:
        """With each photo under the hash that it has now."""
        return replace(
            self,
            past={c: tuple(tuple(map(latest, r)) for r in past) for c, past in self.past.items()},
            open={column: tuple(map(latest, asked)) for column, asked in self.open.items()},
            marked={latest(hash): round_ for hash, round_ in self.marked.items()},
        )
