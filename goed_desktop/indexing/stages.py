"""The table of stages: one for each feature, and the extras, which give no vector to rank by."""

from collections.abc import Callable, Mapping
from typing import Any

import numpy as np
from PIL.Image import Image

from goed_desktop.arrays import Floats, Ints, Lookup
from goed_desktop.base.errors import UnreadablePhoto, UserError
from goed_desktop.base.progress import Progress
from goed_desktop.indexing.records import Failure
from goed_desktop.indexing.stage import Picture, Stage
from goed_desktop.library.cache import estimates
from goed_desktop.library.cache.vectors import VectorCache
from goed_desktop.library.catalogue import catalogue
from goed_desktop.library.faces import cache as faces
from goed_desktop.library.faces import names as face_names
from goed_desktop.library.features import FEATURES, Description, Feature
from goed_desktop.library.written import cache as written
from goed_desktop.media.preview import PREVIEW_SIDE
from goed_desktop.vision.faces import networks as face_networks
from goed_desktop.vision.faces.description import LARGEST_SIDE, Records, find_faces, glance_side
from goed_desktop.vision.ocr.boxes import Line
from goed_desktop.vision.ocr.networks import Networks, photo_odds
from goed_desktop.vision.ocr.reader import GLANCE_SIDE, read


class Vectors(Stage[Description]):
    """A feature's vectors. One that describes another's parts can be estimated from that one."""

    def __init__(self, feature: Feature, *, may_estimate: bool = False) -> None:
        self._feature, self._vectors = feature, VectorCache(feature)
        self.name, self.searched_by = feature.name, feature.searched_by
        self.seconds, self.side = feature.seconds, feature.side
        self.cache = f"vectors/{self._vectors.folder.name}"
        self.sample_size = estimates.SAMPLE if may_estimate and feature.parts_from else 0

    def prepare(self, progress: Progress) -> None:
        self._feature.prepare(progress)

    def done(self) -> Lookup:
        return self._vectors.index()

    def sample(self, hashes: Ints) -> Ints:
        return estimates.sample_of(hashes, self._feature)

    def start(self, hashes: Ints, give_way: Callable[[], None]) -> Callable[[Picture], Description]:
        source, rows = self._feature.parts_from, Lookup(hashes)
        cached = VectorCache(source).read(hashes)[1] if source else None

        def describe(picture: Picture) -> Description:
            areas = None
            if source and source.name in picture.results:
                areas = picture.results[source.name].areas
            elif cached and (row := rows.first([picture.hash])[0]) >= 0 and cached.counts[row]:
                areas = cached.areas.of([row])
            return self._feature.description(picture.image(self.side), areas)

        return describe

    def save(self, results: Mapping[int, Description]) -> None:
        self._vectors.add(np.array(list(results)), list(results.values()))

    def forget(self, kept: Lookup, forgotten: Ints) -> None:
        """A deleted photo's vectors stay, so that its marks go on teaching."""
        if len(forgotten):
            self._vectors.discard(forgotten)


class Text(Stage[list[Line]]):
    """The lines that are written in a photo."""

    name = searched_by = "text"
    cache = written.TEXT_CACHE
    seconds, seconds_a_megapixel = 0.045, 0.013
    side, on_videos = GLANCE_SIDE, False
    most_threads = 8  # Each may hold a large photo and the detector's memory: about 300 MB.

    def done(self) -> Lookup:
        return Lookup(written.already_read())

    def priority(self, hashes: Ints) -> Floats:
        return photo_odds(VectorCache(FEATURES["visual"]).read(hashes)[0])

    def start(self, hashes: Ints, give_way: Callable[[], None]) -> Callable[[Picture], list[Line]]:
        networks = Networks(give_way)

        def lines(picture: Picture) -> list[Line]:
            try:
                return read(picture.original, networks)
            except UnreadablePhoto:  # Only its embedded thumbnail was whole.
                return []

        return lines

    def save(self, results: Mapping[int, list[Line]]) -> None:
        written.store(results)

    def forget(self, kept: Lookup, forgotten: Ints) -> None:
        written.keep_only(kept)


class Faces(Stage[Records]):
    """Where the faces are, and their vectors. They are grouped when they are loaded."""

    name, searched_by = "faces", "people"
    cache = faces.FACE_CACHE
    seconds, seconds_a_megapixel = 0.04, 0.003
    side = PREVIEW_SIDE  # At the least: how much more depends on the photo.
    most_threads = 8

    def __init__(self) -> None:
        self._photos: set[int] = set()
        """The unsaved pictures that are files, and not moments."""

    def prepare(self, progress: Progress) -> None:
        face_networks.prepare(progress)

    def done(self) -> Lookup:
        return Lookup(faces.already_seen())

    def start(self, hashes: Ints, give_way: Callable[[], None]) -> Callable[[Picture], Records]:
        def find(picture: Picture) -> Records:
            def closer() -> Image:
                give_way()
                return picture.original.at(LARGEST_SIDE)

            if not (info := picture.info):
                return find_faces(picture.image(), picture.image)
            self._photos.add(picture.hash)
            try:
                side = glance_side((info.width, info.height), info.format)
                return find_faces(picture.original.reduced(side), closer)
            except UnreadablePhoto as error:
                if Failure.of(error).may_pass:
                    raise
                return find_faces(picture.image(), picture.image)  # Only its thumbnail was whole.

        return find

    def save(self, results: Mapping[int, Records]) -> None:
        """A photo that was forgotten while it was being looked at is left out."""
        with catalogue() as db:
            find = "SELECT 1 FROM hashes WHERE hash = ?"
            gone = {
                each
                for each in self._photos & {*results}
                if not db.execute(find, (each,)).fetchone()
            }
        self._photos -= {*results}
        faces.store({hash: found for hash, found in results.items() if hash not in gone})

    def forget(self, kept: Lookup, forgotten: Ints) -> None:
        face_names.keep_only(kept)
        faces.keep_only(kept)


TEXT, FACES = Text(), Faces()
EXTRAS: dict[str, Stage[Any]] = {stage.name: stage for stage in (TEXT, FACES)}
"""They run only when asked for, after all features, and share one decoding of each original."""


def all_stages() -> list[Stage[Any]]:
    return [*map(Vectors, FEATURES.values()), *EXTRAS.values()]


def stages_named(names: list[str]) -> tuple[list[Feature], list[Stage[Any]]]:
    """The features and the extras among these."""
    if unknown := [name for name in names if name not in FEATURES | EXTRAS]:
        choices = ", ".join(FEATURES | EXTRAS)
        raise UserError(f"unknown features {unknown[0]!r}: choose from {choices}")
    extras = [stage for name, stage in EXTRAS.items() if name in names]
    return [FEATURES[name] for name in names if name in FEATURES], extras
