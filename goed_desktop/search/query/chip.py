"""A chip is one exact filter. Chips nest, to say "or", "and" and "not"."""

from typing import Any, NamedTuple

from goed_desktop.arrays import Mask
from goed_desktop.library.photos import Photos
from goed_desktop.search.query.kind import NAMING, Kind
from goed_desktop.search.query.masks import mask
from goed_desktop.search.query.wording import wording

__all__ = ["NAMING", "Chip", "Kind", "joined"]


class Chip(NamedTuple):
    """A filter's kind and value."""

    kind: Kind
    value: Any

    @property
    def parts(self) -> tuple["Chip", ...]:
        return self.value if self.kind in (Kind.ANY, Kind.ALL, Kind.NOT) else ()

    @property
    def leaves(self) -> list["Chip"]:
        return [leaf for part in self.parts for leaf in part.leaves] or [self]

    @property
    def subject(self) -> Kind:
        """The kind of its first plain chip. Easter counts as yearly, as Christmas does."""
        kind = self.leaves[0].kind
        return Kind.YEARLY if kind is Kind.RECURRING else kind

    @property
    def negated(self) -> "Chip":
        return self.parts[0] if self.kind is Kind.NOT else Chip(Kind.NOT, (self,))

    @property
    def label(self) -> str:
        if self.kind is Kind.ONLY:
            return f"Only {self.value}"
        return str(self.value) if self.kind is Kind.PLACE else self.words

    @property
    def words(self) -> str:
        """Its label without a place's region and country."""
        return wording(*self)

    def allows(self, photos: Photos) -> Mask:
        return mask(photos, *self)


def joined(kind: Kind, chips: list[Chip]) -> Chip:
    """`ANY` or `ALL` of them, as flat as can be."""
    parts = dict.fromkeys(
        p for chip in chips for p in (chip.parts if chip.kind is kind else [chip])
    )
    return Chip(kind, tuple(parts)) if len(parts) > 1 else next(iter(parts))
