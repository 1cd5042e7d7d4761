"""A saved search as a file that another library can use. It holds no pictures and no paths."""

import json
from dataclasses import replace
from pathlib import Path

import numpy as np

from goed_desktop.arrays.parts import GRID
from goed_desktop.arrays.quantised import Packed
from goed_desktop.base.errors import UserError, reason_for
from goed_desktop.library.features import FEATURES
from goed_desktop.retrieval.methods import method_named
from goed_desktop.search.corpus.corpus import Corpus
from goed_desktop.search.query.query import Answer, Mark, Query
from goed_desktop.search.query.sample import REGIONS, Sample
from goed_desktop.storage import encoding

SUFFIX = ".goedsearch"
MAX_BYTES = 200 << 20
_FORMAT, _VERSION = "goed-desktop search", 1
_PORTABLE = ("text", "avoid", "method", "settings")


def export_search(name: str, query: Query, corpus: Corpus) -> str:
    """The file's text."""
    if query.is_list:
        raise UserError(f"“{name}” is an exact list, and has learnt nothing to export")
    roles = ["example"] * len(query.examples)
    roles += [mark.answer.name.lower() for mark in query.marks.values()]
    photos = list(map(_photo, roles, corpus.carrying(query.samples)))
    state = encoding.state_to_json(query)
    header = {"format": _FORMAT, "version": _VERSION, "name": name}
    return json.dumps(
        {**header, **{key: state[key] for key in _PORTABLE}, "photos": photos}, indent=1
    )


def _photo(role: str, sample: Sample) -> encoding.Json:
    vectors = encoding.vectors_to_json(sample.vectors)
    packed = [key for key in vectors if key.endswith(REGIONS)]
    regions = {key.removesuffix(REGIONS): vectors.pop(key) for key in packed}
    content = sample.hash.to_bytes(8, signed=True).hex()
    photo = {"role": role, "content": content, "box": sample.box, "time": sample.time}
    return photo | {"vectors": vectors, "regions": regions}


def import_search(path: Path) -> tuple[str, Query]:
    """The name and query in an exported file."""
    try:
        if path.stat().st_size > MAX_BYTES:
            raise ValueError(f"it is over the limit of {MAX_BYTES >> 20} MB")
        document = json.loads(path.read_bytes())
        if not isinstance(document, dict) or document.get("format") != _FORMAT:
            raise ValueError("it is not an exported search")
        if str(document["version"]) != str(_VERSION):
            raise ValueError(f"its format, version {document['version']!r}, needs a newer program")
        return _parse(document)
    except json.JSONDecodeError as error:
        raise UserError(f"Cannot import {path}: it is not valid JSON ({error})") from error
    except KeyError as error:
        raise UserError(f"Cannot import {path}: {error} is missing or unknown") from error
    except (OSError, ValueError, TypeError, AttributeError, RecursionError) as error:
        reason = reason_for(error)
        raise UserError(f"Cannot import {path}: {reason}") from error


def _parse(document: encoding.Json) -> tuple[str, Query]:
    for key in ("name", "text", "avoid", "method"):
        if not isinstance(document[key], str):
            raise ValueError(f"{key!r} must be text")
    document["method"] = method_named(document["method"]).name
    examples, marks = [], {}
    for photo in document["photos"]:
        sample, role = _sample(photo), photo["role"].upper()
        if role == "EXAMPLE":
            examples.append(sample)
        else:
            marks[sample.hash] = Mark(sample, Answer[role])
    query = encoding.state_from_json({key: document[key] for key in _PORTABLE})
    return document["name"], replace(query, examples=tuple(examples), marks=marks)


def _sample(photo: encoding.Json) -> Sample:
    regions = {key + REGIONS: text for key, text in photo.get("regions", {}).items()}
    hash, vectors = (
        bytes.fromhex(photo["content"]),
        encoding.vectors_from_json(photo["vectors"] | regions),
    )
    if len(hash) != 8:
        raise ValueError(f"the content {photo['content']!r} is not 16 hexadecimal digits")
    sizes = {feature.key: feature.size for feature in FEATURES.values()}
    for key, vector in vectors.items():
        if len(vector) != sizes.get(key, len(vector)) or not np.isfinite(vector).all():
            raise ValueError(f"a {key} vector is damaged")
    for feature in FEATURES.values():
        if (packed := vectors.get(feature.key + REGIONS)) is not None:
            count = len(Packed.from_bytes(packed, feature.part_size).codes)
            if not (feature.part_size and 0 < count <= GRID * GRID):
                raise ValueError(f"the {feature.key} regions are damaged")
    sample = Sample(int.from_bytes(hash, signed=True), Path())
    if photo.get("box"):
        left, top, right, bottom = photo["box"]
        sample = sample.boxed((left, top, right, bottom))
    if (time := photo.get("time")) is not None and not 0 <= time < 1e6:
        raise ValueError(f"{time!r} is not a second in a video")
    return replace(sample, vectors=vectors, time=time)
