"""Which file of a group to keep, why, and which of the others may go."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Self

import numpy as np

from goed_desktop.base.progress import Progress, silent
from goed_desktop.library.catalogue import catalogue, repairing
from goed_desktop.library.copies.videos import unconfirmed
from goed_desktop.library.photos import Photos
from goed_desktop.organise.clean_up import members as kinds
from goed_desktop.organise.clean_up.members import Inspector, Member
from goed_desktop.organise.clean_up.merits import Merit, merits_of_copies, merits_of_shots

_EACH_SHOTS_OWN = {kinds.RAW, kinds.CLIP, kinds.TAKEOUT}
_MOMENTS = {kinds.DATE, kinds.POSITION}


@dataclass(frozen=True, eq=False)
class Group:
    """Copies of one picture, or near-identical shots. At least one is always kept."""

    photos: Photos
    members: Sequence[Member]
    """The best first."""
    are_copies: bool
    reason: str = ""
    """Why the first is the best; empty while shots have yet to be ranked."""
    flaws: Mapping[Member, str] = field(default_factory=dict)
    """Where each of the others falls short of it."""
    going: frozenset[Member] = frozenset()

    @property
    def kept(self) -> list[Member]:
        return [member for member in self.members if member not in self.going]

    def rows_going(self) -> list[int]:
        """A shot takes its RAW file along. A copy leaves it, since a RAW file is no copy."""
        going = [member for member in self.members if member in self.going]
        raws = [] if self.are_copies else [row for member in going for row in member.raws]
        return [member.row for member in going] + raws

    def objection(self, member: Member, keeper: Member) -> str:
        """Why it should not go in favour of the keeper; empty if nothing would be lost."""
        if member.fixed:
            return member.fixed
        lost = {what for what, _ in member.extras - keeper.extras}
        if not self.are_copies:
            lost -= _EACH_SHOTS_OWN | (_MOMENTS & {what for what, _ in keeper.extras})
        if lost:
            return f"Has {' and '.join(sorted(lost))} that the kept one lacks"
        taken = self.photos.taken
        if not self.are_copies and not abs(taken[member.row] - taken[keeper.row]) > 0:
            return "Not taken at another moment, so it may be an edit"
        return ""

    def keeping_only(self, keeper: Member) -> Self:
        return replace(self, going=frozenset(m for m in self.members if not m.fixed) - {keeper})

    def toggled(self, member: Member) -> Self:
        going = self.going ^ {member}
        return (
            self if member.fixed or len(going) == len(self.members) else replace(self, going=going)
        )

    def ranked(self, merits: Sequence[Merit]) -> Self:
        """By the weightiest merit first. All but the best go, unless there is an objection."""
        scores = {member: [merit.score(member) for merit in merits] for member in self.members}
        best, *others = sorted(self.members, key=scores.__getitem__, reverse=True)
        lost_on = {each: _first_difference(scores[best], scores[each]) for each in others}
        merits = [*merits, Merit("As good as the others", "No better", bool)]
        return replace(
            self,
            members=(best, *others),
            reason=merits[min(lost_on.values())].praise,
            flaws={member: merits[place].flaw for member, place in lost_on.items()},
            going=frozenset(each for each in others if not self.objection(each, best)),
        )


def groups_of_copies(photos: Photos, progress: Progress = silent) -> list[Group]:
    """Ranked, those with the most space to win first."""
    rows = np.flatnonzero(photos.ready & ~photos.offline & ~unconfirmed(photos))
    rows = rows[np.argsort(photos.copy_group[rows], kind="stable")]
    _, starts, counts = np.unique(photos.copy_group[rows], return_index=True, return_counts=True)
    several = [
        rows[at : at + n].tolist()
        for at, n in zip(starts[counts > 1], counts[counts > 1], strict=True)
    ]
    groups = [
        each.ranked(merits_of_copies(photos, each.members))
        for each in _inspected(photos, several, progress, are_copies=True)
    ]
    return sorted(groups, key=lambda group: -sum(member.size for member in group.going))


def groups_of_shots(
    photos: Photos, rows: Sequence[Sequence[int]], progress: Progress
) -> list[Group]:
    """Not yet ranked, since that takes the originals' sharpness."""
    return _inspected(photos, rows, progress, are_copies=False)


def ranked_shots(group: Group, sharpness: Mapping[Member, float]) -> Group:
    return group.ranked(merits_of_shots(group.photos, group.members, sharpness))


def _inspected(
    photos: Photos, rows: Sequence[Sequence[int]], progress: Progress, *, are_copies: bool
) -> list[Group]:
    def attempt() -> list[Group]:
        with catalogue() as db:
            inspector, groups = Inspector(db, photos), []
            for done, some in enumerate(rows):
                progress("Choosing what to keep", done, len(rows))
                if len(members := inspector.members(some)) > 1:
                    groups.append(Group(photos, members, are_copies))
            return groups

    return repairing(attempt)


def _first_difference(best: list[float], other: list[float]) -> int:
    return next((place for place, score in enumerate(best) if score != other[place]), len(best))
