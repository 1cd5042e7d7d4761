"""Keeps answers on their faces while photos are edited, and while the detector changes.

An answer points at a file's hash, so moves and copies change nothing. After an edit, the photo's
name, date and fingerprint propose files, and the face's own vector decides. The old answer stays,
for the day that the old file comes back.
"""

import os
from collections.abc import Mapping
from contextlib import suppress
from typing import NamedTuple

import numpy as np
import xxhash

from goed_desktop.arrays import Ints, Lookup
from goed_desktop.base.errors import UnreadablePhoto
from goed_desktop.library.faces.portraits import picture_of
from goed_desktop.library.faces.table import Face, Faces, dates_of, pictures_of, placed
from goed_desktop.organise.people.roster import Person, Roster, Verdict, answers_of
from goed_desktop.vision.faces.description import Records, face_within, vectors_of
from goed_desktop.vision.fingerprint import BLANK

_SAME_FACE = 0.75
_MOST_CANDIDATES = 100


class Source(NamedTuple):
    """How the photo of an answer was last seen."""

    path: bytes
    fingerprint: int


def followed(roster: Roster, faces: Faces, sources: Mapping[int, Source]) -> Roster:
    """`sources` are those of the photos that this library does not hold, by hash."""
    after = {key: _settled(person, faces) for key, person in roster.items()}
    if not sources:
        return after
    named = np.concatenate([np.zeros(0, int), *(each.yeses["key"] for each in after.values())])
    finder = _Finder(faces, sources)
    for key, person in after.items():
        moved = finder.successors(person.answers)
        is_yes = moved["verdict"] >= Verdict.GROUP
        is_taken = np.isin(moved["key"], named) | np.isin(
            pictures_of(moved), pictures_of(person.yeses)
        )
        moved = moved[(person.verdicts(moved["key"]) < 0) & ~(is_yes & is_taken)]
        after[key], named = person.told(moved), np.append(named, moved["key"])
    return after


def _settled(person: Person, faces: Faces) -> Person:
    """A box that nearly is a found face's becomes that face. A corrected date is taken over."""
    answers, rows = person.answers, faces.by_key.first(person.answers["key"])
    rows[rows < 0] = faces.at(answers[rows < 0])
    was, now = answers[rows >= 0], faces.records[rows[rows >= 0]]
    is_stale = (was["key"] != now["key"]) | ~np.isclose(was["date"], now["date"], 0, 1, True)
    return person.told(answers_of(now[is_stale], was["verdict"][is_stale]), was["key"][is_stale])


class _Finder:
    def __init__(self, faces: Faces, sources: Mapping[int, Source]) -> None:
        self._faces, self._sources, photos = faces, sources, faces.photos
        self._gone = Lookup(np.array(list(sources), np.int64))
        self._by_name = Lookup(_stems(photos.name[faces.file].tolist()))
        self._by_date = Lookup(_moments(faces.records))
        self._by_fingerprint = Lookup(photos.fingerprint[faces.file])

    def successors(self, answers: Records) -> Records:
        """The answers about photos that have gone, for the faces that theirs have become."""
        answers = answers[self._gone.first(answers["hash"]) >= 0]
        sources = [self._sources[hash] for hash in answers["hash"].tolist()]
        names = [os.path.basename(each.path) for each in sources]
        prints = np.array([each.fingerprint for each in sources], np.int64)
        best, rows = np.full(len(answers), _SAME_FACE), np.full(len(answers), -1)
        vectors = vectors_of(answers)
        for lookup, keys, blank in (
            (self._by_name, _stems(names), 0),
            (self._by_date, _moments(answers), 0),
            (self._by_fingerprint, prints, BLANK),
        ):
            for place in np.flatnonzero((keys != blank) & (lookup.first(keys) >= 0)):
                near = lookup.find(keys[[place]])[0][:_MOST_CANDIDATES]
                if (likeness := self._faces.vectors[near] @ vectors[place]).max() > best[place]:
                    best[place], rows[place] = likeness.max(), near[likeness.argmax()]
        found = answers_of(self._faces.records[rows[rows >= 0]], answers["verdict"][rows >= 0])
        redrawn = [
            self._redrawn(answers[[each]], sources[each]) for each in np.flatnonzero(rows < 0)
        ]
        return np.concatenate([found, *redrawn])

    def _redrawn(self, answer: Records, source: Source) -> Records:
        """A face that the detector misses is looked for in its box, in the file now there."""
        photos = self._faces.photos
        row = photos.row_of(os.fsdecode(source.path)) if answer["code"].any() else None
        if row is not None and photos.ready[row] and np.isnan(answer["time"][0]):
            face = Face(0, int(photos.hash[row]), photos.path(row), tuple(answer["box"][0]), None)
            moved = placed(answer, face.hash, np.nan, dates_of(photos, np.array([row])))
            with suppress(UnreadablePhoto):
                if self._faces.at(moved)[0] < 0:
                    now = vectors_of(face_within(picture_of(face), face.box))
                    if now[0] @ vectors_of(answer)[0] > _SAME_FACE:
                        return answers_of(moved, answer["verdict"])
        return answer[:0]


def _stems(names: list[bytes]) -> Ints:
    stems = (name.rpartition(b".")[0].lower() for name in names)
    return np.fromiter(map(xxhash.xxh32_intdigest, stems), np.int64, len(names))


def _moments(faces: Records) -> Ints:
    """0 for no date, and for one on the hour, which a whole box of scans may share."""
    dates = np.nan_to_num(faces["date"])
    return np.where(dates % 3600, dates, 0).astype(np.int64)
