"""Whether one copy's picture will do in place of another's, and what else is inside each file."""

from collections.abc import Sequence
from functools import lru_cache
from itertools import permutations
from pathlib import Path

import xxhash

from goed_desktop.base.errors import UnreadablePhoto
from goed_desktop.library.catalogue import Connection
from goed_desktop.library.copies.judge import Judge
from goed_desktop.library.copies.verdicts import lineage_of
from goed_desktop.library.photos import Photos
from goed_desktop.library.walk import is_placeholder
from goed_desktop.media.contents.containers import CODED, items_in
from goed_desktop.media.contents.tags import SIZE, TURN, Item
from goed_desktop.media.decode import decode
from goed_desktop.organise.clean_up.members import Member
from goed_desktop.vision.copies.lineage import Lineage

_EDITED = "It differs a little from the kept one, so one of them may be edited"
_UNSURE = "It may be the original that the kept one was made from"
_TURNED = "It is turned another way than the kept one, perhaps on purpose"
_UNREAD = "It could not be checked for anything that the kept one lacks"


def look_inside(photos: Photos, members: Sequence[Member]) -> dict[Member, frozenset[Item]]:
    """Adds each file's items to its extras. Exact copies of one file are not even opened."""
    found = dict.fromkeys(members, frozenset[Item]())
    if len({photos.hash[member.row] for member in members}) > 1:
        for member in members:
            try:
                found[member] = _items(member.path, int(photos.hash[member.row]))
            except (OSError, UnreadablePhoto):
                member.fixed = member.fixed or _UNREAD
            member.extras |= {each for each in found[member] if each[0] not in (CODED, SIZE, TURN)}
    return found


class Pictures:
    """Fills in the `sources` and `doubts` of a group of copies."""

    def __init__(self, db: Connection, photos: Photos) -> None:
        self._db, self._photos, self._judge = db, photos, Judge(photos)
        self._inside: dict[Member, dict[str, object]] = {}

    def relate(self, members: Sequence[Member]) -> None:
        photos = self._photos
        self._inside = {m: dict(items) for m, items in look_inside(photos, members).items()}
        files = {photos.hash[member.row]: member for member in members}
        head = int(photos.copy_group[members[0].row])
        # Each was compared with the group's largest picture. None stands for that itself.
        digests = {member: int(photos.digest[member.row]) for member in files.values()}
        lineages = {
            m: None if d == head else lineage_of(self._db, d, head) for m, d in digests.items()
        }
        for one, other in permutations(files.values(), 2):
            try:
                doubt = self._doubt(one, other, lineages[one], lineages[other])
                if not doubt and photos.digest[one.row] != photos.digest[other.row]:
                    one.sources.add(other)
                doubt = doubt or self._turn(one, other)
            except (OSError, UnreadablePhoto):
                doubt = _UNREAD
            if doubt:
                one.doubts[other] = doubt
        for member in members:  # Exact copies are alike in all this.
            like = files[photos.hash[member.row]]
            twins = [(each, files[photos.hash[each.row]]) for each in members if len(files) > 1]
            member.doubts = {each: like.doubts[twin] for each, twin in twins if twin in like.doubts}
            member.sources = {each for each, twin in twins if twin in like.sources}

    def _doubt(self, one: Member, kept: Member, own: Lineage | None, its: Lineage | None) -> str:
        photos = self._photos
        if photos.digest[one.row] == photos.digest[kept.row]:  # Of shrunken pictures only.
            coded = self._inside[one].get(CODED)
            if coded and coded == self._inside[kept].get(CODED):
                return ""
            first, second = (_pixels(m.path, int(photos.hash[m.row])) for m in (one, kept))
            return "" if first == second else _EDITED
        if Lineage.PERHAPS_EDITED in (own, its):
            return _EDITED
        # A program that enlarges a photo often leaves the camera's word on its size.
        pixels, more = (int(photos.width[m.row]) * int(photos.height[m.row]) for m in (one, kept))
        if more > pixels == self._inside[kept].get(SIZE) == self._inside[one].get(SIZE):
            return _UNSURE
        if own is Lineage.MADE_FROM_IT:  # What the largest was made from will do as well.
            return "" if its in (None, Lineage.ITS_SOURCE) else _UNSURE
        return "" if own is None and its is Lineage.ITS_SOURCE else _UNSURE

    def _turn(self, one: Member, kept: Member) -> str:
        """A file that says which way is up may have been corrected."""
        is_same = self._photos.digest[one.row] == self._photos.digest[kept.row]
        if TURN in self._inside[one] and not is_same:
            return _TURNED if self._judge.best_turn(one.row, kept.row)[1] else ""
        return ""


@lru_cache(50_000)
def _items(path: str, _hash: int) -> frozenset[Item]:
    """With values as hashes, to take little memory."""
    items = items_in(_on_disk(path))
    return frozenset((what, value if what == SIZE else hash(value)) for what, value in items)


@lru_cache(50_000)
def _pixels(path: str, _hash: int) -> int:
    return xxhash.xxh3_64_intdigest(decode(_on_disk(path)).image.tobytes())


def _on_disk(name: str) -> Path:
    if is_placeholder((path := Path(name)).stat()):
        raise UnreadablePhoto("in the cloud only")
    return path
