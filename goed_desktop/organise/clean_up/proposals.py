"""Which file of a group to keep, why, and which of the others may go."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Self

import numpy as np

from goed_desktop.base.progress import Progress, silent
from goed_desktop.library.catalogue import catalogue, repairing
from goed_desktop.library.copies.verdicts import unconfirmed
from goed_desktop.library.photos import Photos
from goed_desktop.media.contents import tags
from goed_desktop.organise.clean_up.listing import CLIP, TAKEOUT
from goed_desktop.organise.clean_up.members import RAW, Inspector, Member
from goed_desktop.organise.clean_up.merits import Merit, merits_of_copies, merits_of_shots
from goed_desktop.organise.clean_up.pictures import Pictures

_EACH_SHOTS_OWN = {RAW, CLIP, TAKEOUT}
_OF_EACH_EXPOSURE = {tags.DATE, tags.POSITION, tags.CAMERA, tags.UNKNOWN}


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
    paired: frozenset[Member] = frozenset()
    """Halves of RAW+JPEG pairs whose other half stays."""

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
            lost -= _EACH_SHOTS_OWN | (_OF_EACH_EXPOSURE & {what for what, _ in keeper.extras})
        if lost:
            return f"Has {_listed(sorted(lost))} that the kept one lacks"
        if doubt := member.doubts.get(keeper):
            return doubt
        for where, words in (("name", member.name_says), ("folder", member.folder_says)):
            if unsaid := sorted(words - keeper.says):
                return f"Its {where} says “{', '.join(unsaid[:3])}”, and the kept one’s does not"
        if member in self.paired:
            return "It is half of a RAW+JPEG pair, and the other half stays"
        apart = abs(self.photos.taken[member.row] - self.photos.taken[keeper.row])
        if self.are_copies or apart > 0:
            return ""
        why = "Both were taken at the same moment" if apart == 0 else "A date is missing"
        return f"{why}, so this may be an edited version and not a second shot"

    def keeper_of(self, member: Member) -> Member:
        """The best kept file that makes it spare, or else the best kept file."""
        kept = self.kept
        others = (each for each in kept if each is not member)
        return next((each for each in others if not self.objection(member, each)), kept[0])

    def keeping_only(self, keeper: Member) -> Self:
        return replace(self, going=frozenset(m for m in self.members if not m.fixed) - {keeper})

    def toggled(self, member: Member) -> Self:
        going = self.going ^ {member}
        return (
            self if member.fixed or len(going) == len(self.members) else replace(self, going=going)
        )

    def ranked(self, merits: Sequence[Merit]) -> Self:
        """By the weightiest merit first. A file goes if a better one that stays has all it has."""
        scores = {member: [merit.score(member) for merit in merits] for member in self.members}
        best, *others = sorted(self.members, key=scores.__getitem__, reverse=True)
        lost_on = {each: _first_difference(scores[best], scores[each]) for each in others}
        kept = [best]
        for each in others:
            if all(self.objection(each, keeper) for keeper in kept):
                kept.append(each)
        merits = [*merits, Merit("As good as the others", "No better than the kept one", bool)]
        return replace(
            self,
            members=(best, *others),
            reason=merits[min(lost_on.values())].praise,
            flaws={member: merits[place].flaw for member, place in lost_on.items()},
            going=frozenset(others) - set(kept),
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
    groups = _with_pairs_whole(groups)
    return sorted(groups, key=lambda group: -sum(member.size for member in group.going))


def _with_pairs_whole(groups: list[Group]) -> list[Group]:
    """A RAW file stays where its JPEG does, and neither goes without the other."""

    def rows_going() -> set[int]:
        return {member.row for group in groups for member in group.going}

    def ranked(group: Group) -> Group:
        return group.ranked([beside, *merits_of_copies(group.photos, group.members)])

    going = rows_going()
    beside = Merit(
        "Lies beside its JPEG",
        "The kept one lies beside its JPEG",
        lambda m: bool({*m.stills} - going),
    )
    places = [n for n, each in enumerate(groups) if any(m.raws or m.stills for m in each.members)]
    for place in places:
        groups[place] = ranked(groups[place])
    while True:
        going = rows_going()
        split = {
            place: halves
            for place in places
            if (halves := {m for m in groups[place].going if {*m.raws, *m.stills} - going})
        }
        if not split:
            return groups
        for place, halves in split.items():
            group = groups[place]
            groups[place] = replace(group, going=group.going - halves, paired=group.paired | halves)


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
            inspector, pictures, groups = Inspector(db, photos), Pictures(db, photos), []
            for done, some in enumerate(rows):
                progress("Choosing what to keep", done, len(rows))
                if len(members := inspector.members(some)) > 1:
                    if are_copies:
                        pictures.relate(members)
                    groups.append(Group(photos, members, are_copies))
            return groups

    return repairing(attempt)


def _listed(things: list[str]) -> str:
    *most, last = things if len(things) <= 3 else [*things[:2], "more"]
    return f"{', '.join(most)} and {last}" if most else last


def _first_difference(best: list[float], other: list[float]) -> int:
    return next((place for place, score in enumerate(best) if score != other[place]), len(best))
