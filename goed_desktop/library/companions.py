"""Which files of a folder belong to which photo, from their names alone, in any letter case.

a.jpg.xmp, a_01.jpg.xmp    Sidecars of a.jpg alone; the second is a darktable duplicate's
a.xmp                      A sidecar of a.jpg, a.cr2 and every other namesake
IMG_O1.AAE, IMG_1.AAE      Apple's edits, of IMG_1.HEIC and its edited copy IMG_E1.HEIC
a.jpg.json, a.jpg(1).json  Google Takeout's, of a.jpg and a-edited.jpg; of a(1).jpg
a.jpg.picasa               What Picasa knew of a.jpg, in the folder that it came from
a.mov, a_HEVC.mov          Perhaps a Live Photo's clip: only its bytes can tell
"""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator
from os import fsencode
from os.path import commonprefix, splitext

PICASA_SUFFIX = ".picasa"
_OF_VIDEOS = (".thm", ".moi", ".srt", ".lrv", ".lrf")  # Metadata, subtitles and small copies.
# Beside XMP: the edits of Apple Photos, Camera Raw, DxO, darktable and RawTherapee.
_SIDECARS = (".xmp", ".aae", ".acr", ".dop", ".dtdata", ".pp3", ".json", PICASA_SUFFIX, *_OF_VIDEOS)
_CLIPS = (".mov", ".mp4", ".mp")
_STILLS = (".heic", ".heif", ".jpg", ".jpeg")
_MOTION = re.compile(r"(\.mp|_hevc)\b")  # A Pixel's a.MP.jpg has a.MP.
_DUPLICATE = re.compile(r"_\d{2,3}(?=\.\w+$)")
_APPLE_VERSION = re.compile(r"(?<=^img_)[eo](?=\d)|(?<=[\d)])_?o$")
_SUPPLEMENT = ".supplemental-metadata"
_TAKEOUT_CUT = 46
"""Takeout cuts "a.jpg.supplemental-metadata" to this length, and then adds "(1)" and ".json"."""
_NUMBER = re.compile(r"\(\d+\)$")
# -edited, -bearbeitet, -ha editado, -編集済み and so on.
_EDITED = re.compile(r"(?<=.)-[^\d_.()-]+(?=(\(\d+\))?$)")


def companions(names: Iterable[str]) -> dict[str, list[str]]:
    """The companions of each file that has any, the most specific first. Some are shared."""
    index = NameIndex(names := list(names))
    return {name: found for name in names if (found := index.companions_of(name))}


class NameIndex:
    """A folder's names, filed so that the companions of any name are found in constant time."""

    def __init__(self, names: Iterable[str]) -> None:
        self._filed: dict[tuple[str, str], list[str]] = defaultdict(list)
        self._owners: set[str] = set()
        self._by_stem: dict[str, list[str]] = defaultdict(list)
        self._by_original: dict[str, list[str]] = defaultdict(list)
        self._cuts: set[int] = set()
        for name in sorted(names):
            self.add(name)

    def add(self, name: str) -> None:
        stem, suffix = splitext(folded := fold(name))
        if suffix not in _SIDECARS:
            self._owners.add(folded)
            self._by_stem[stem].append(name)
            self._by_original[_original(stem)].append(name)
        for kind, key in _keys(stem, suffix):
            self._filed[kind, key].append(name)
            bare = _NUMBER.sub("", key)
            # The cut falls earlier in a name whose characters take several bytes.
            if kind == "json" and len(bare) <= _TAKEOUT_CUT <= len(fsencode(bare)):
                self._cuts.add(len(bare))

    def relatives_of(self, stem: str) -> list[str]:
        """The files that a photo of this stem might share companions with."""
        stem, by_stem = fold(stem), self._by_stem.get
        return [*by_stem(stem, ()), *by_stem(_original(stem), ()), *self._by_original.get(stem, ())]

    def companions_of(self, name: str) -> list[str]:
        stem, suffix = splitext(folded := fold(name))
        if suffix in _SIDECARS or not self._filed:
            return []
        filed = self._filed.get
        found = [*filed(("sidecar", folded), ()), *filed(("aae", folded), ())]
        if stem not in self._owners:
            found += filed(("sidecar", stem), ())
        found += filed(("aae", _APPLE_VERSION.sub("", stem)), ())
        duplicates = filed(("duplicate", folded), ())
        found += [file for file in duplicates if splitext(fold(file))[0] not in self._owners]
        if suffix in _STILLS:
            found += filed(("clip", _MOTION.sub("", stem)), ())
        takeout = (filed(("json", key)) for key in _takeout_keys(stem, suffix, self._cuts))
        found += next(filter(None, takeout), ())
        # Where a.jpg and A.jpg both exist, each keeps to its own spelling.
        others = tuple({splitext(o)[0] for o in self._by_stem.get(stem, ())} - {splitext(name)[0]})
        return [file for file in dict.fromkeys(found) if not file.startswith(others)]


def clips(names: Collection[str]) -> dict[str, list[str]]:
    """The videos that are named as Live Photo clips are, each with the photos of its name."""
    found = defaultdict(list)
    if any(map(is_clip, names)):
        index = NameIndex(name for name in names if name.lower().endswith(_CLIPS + _STILLS))
        for name in sorted(names):
            for clip in index.companions_of(name):
                found[clip].append(name)
    return found


def is_clip(name: str) -> bool:
    return name.lower().endswith(_CLIPS)


def renamed(companion: str, owner: str, new_stem: str) -> str:
    """What a companion must be called once its owner has another stem, such as "a (2)"."""
    (stem, suffix), (base, ending) = splitext(owner), splitext(companion)
    if new_stem == stem:
        return companion
    if ending.lower() == ".json" and fold(base) != fold(stem):
        has_supplement = _without_supplement(base.lower()) != base.lower()
        return new_stem + suffix + _SUPPLEMENT * has_supplement + ending
    for length in range(len(companion)):  # The two may spell an accent differently.
        if fold(companion[:length]) == fold(stem):
            return new_stem + companion[length:]
    kept = len(commonprefix([stem, new_stem]))  # noqa: RUF071
    return base.removesuffix(stem[kept:]) + new_stem[kept:] + ending  # IMG_O1 (2).AAE


def fold(name: str) -> str:
    """One spelling for the names that Windows or macOS take for the same."""
    return unicodedata.normalize("NFC", name).lower()


def _original(stem: str) -> str:
    return _EDITED.sub("", _APPLE_VERSION.sub("", stem))


def _keys(stem: str, suffix: str) -> Iterator[tuple[str, str]]:
    """The kinds of companion that a file may be, each with the name or stem that it points to."""
    if suffix == ".json":
        yield "json", _without_supplement(stem)
    elif suffix == ".aae":
        yield "aae", _APPLE_VERSION.sub("", stem)
    elif suffix in _CLIPS:
        yield "clip", _MOTION.sub("", stem)
    elif suffix in _SIDECARS:
        yield "sidecar", stem
        if _DUPLICATE.search(stem):
            yield "duplicate", _DUPLICATE.sub("", stem)


def _without_supplement(base: str) -> str:
    bare = _NUMBER.sub("", base)
    name, supplement = splitext(bare)
    return name + base[len(bare) :] if _SUPPLEMENT.startswith(supplement) else base


def _takeout_keys(stem: str, suffix: str, cuts: set[int]) -> Iterator[str]:
    """What a photo's JSON may be filed under, the surest first. An edited copy has none itself."""
    names = [(stem, suffix)]
    if (original := _EDITED.sub("", stem)) != stem:  # The edit of a HEIC may be a JPEG.
        names += [(original, ending) for ending in (suffix, *_STILLS)]
    for stem, suffix in names:
        bare = _NUMBER.sub("", stem)
        number = stem[len(bare) :]
        yield from (stem + suffix, bare + suffix + number, stem)
        yield from ((bare + suffix)[:cut] + number for cut in cuts)
        yield from ((stem + suffix)[:cut] for cut in cuts)
