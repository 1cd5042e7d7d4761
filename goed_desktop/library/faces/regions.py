"""The faces that a library's files, their sidecars and Picasa name, read once for each change."""

import json
from contextlib import suppress
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from goed_desktop.base.progress import Progress
from goed_desktop.library.catalogue import Connection, catalogue
from goed_desktop.library.faces import cache
from goed_desktop.library.faces.table import Faces, dates_of, placed
from goed_desktop.library.facts import picasa
from goed_desktop.library.facts.reader import contents_of
from goed_desktop.library.facts.records import sidecars_of
from goed_desktop.library.facts.terms import Field
from goed_desktop.library.photos import Photos
from goed_desktop.library.walk import is_local
from goed_desktop.media.metadata.regions import layout_and_packet, named_by_picasa, named_in_xmp
from goed_desktop.vision.faces.description import FOUND, Records

READING = "Reading names"
_FILES_A_SAVE = 500


class Named(NamedTuple):
    """Faces and their names. Within a file, the most trusted source comes first."""

    names: list[str]
    faces: Records


def named_faces(faces: Faces, progress: Progress) -> Named:
    """A region is the face that was found in it, if any was.

    Some programs measure in the upright picture, against the standard. That reading is taken for
    a file if it lands on more of the file's faces.
    """
    regions = _regions(photos := faces.photos, progress)
    rows = np.array([each[0] for each in regions], np.intp)
    readings, matches = [], []
    for column in (2, 3):
        found = np.zeros(len(regions), FOUND)
        found["box"] = np.reshape([each[column] for each in regions], (-1, 4))
        readings.append(placed(found, photos.hash[rows], np.nan, dates_of(photos, rows)))
        matches.append(faces.at(readings[-1]))
    standard, upright = (np.bincount(rows, each >= 0)[rows] for each in matches)
    records, at = (np.where(upright > standard, each[1], each[0]) for each in (readings, matches))
    records[at >= 0] = faces.records[at[at >= 0]]
    return Named([each[1] for each in regions], records)


def _regions(photos: Photos, progress: Progress) -> list[tuple[Any, ...]]:
    """Of the photos whose faces have been looked for: row, name, box turned upright, box as is."""
    finder = photos.finder
    is_named = finder.having(np.flatnonzero(finder.index.field == Field.PERSON)) & ~photos.video
    rows = np.flatnonzero(is_named & np.isin(photos.hash, cache.already_seen()))
    texts = {each[:3]: each[3] for each in cache.rows_of("regions")}
    columns = (column[rows].tolist() for column in (photos.file, photos.hash, photos.terms))
    keys = dict(zip(rows.tolist(), zip(*columns, strict=True), strict=True))
    unread = [row for row, key in keys.items() if key not in texts and not photos.offline[row]]
    for start in range(0, len(unread), _FILES_A_SAVE):
        progress(READING, start, len(unread))
        with catalogue() as db:
            lot = {
                keys[row]: _read(db, photos, row) for row in unread[start : start + _FILES_A_SAVE]
            }
        read = [(*key, text) for key, text in lot.items() if text]
        cache.change(partial(_store, read))
        texts |= lot
    return [
        (row, *each) for row, key in keys.items() for each in json.loads(texts.get(key) or "[]")
    ]


def _store(rows: list[tuple[object, ...]], db: Connection) -> None:
    db.executemany("REPLACE INTO regions VALUES (?, ?, ?, ?)", rows)


def _read(db: Connection, photos: Photos, row: int) -> str | None:
    path, size = photos.path(row), (int(photos.width[row]), int(photos.height[row]))
    with suppress(OSError):
        if is_local(path):
            layout, embedded = layout_and_packet(path, size)
            xmps = [each for each in sidecars_of(db, path) if each.suffix.lower() == ".xmp"]
            packets = *map(contents_of, xmps), embedded
            named = [
                each for packet in packets for each in named_in_xmp(packet, layout.stored_size)
            ]
            named += named_by_picasa(picasa.faces(picasa.picasa_entry(path)))
            return json.dumps([(name, layout.upright(box), box) for name, box in named])
    return None
