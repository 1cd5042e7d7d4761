"""Reads a labels file (`file,label`), however a spreadsheet saved it."""

import csv
import io
import unicodedata
from collections import defaultdict
from functools import cached_property
from itertools import islice
from pathlib import Path
from typing import Any

from goed_desktop.base.errors import UserError, reason_for
from goed_desktop.evaluation.truth import Truth
from goed_desktop.library.photos import Photos

LARGEST = 500 * 2**20
_SEPARATORS = ",;\t|"
_FILE_TITLES = ("file", "filename", "file name", "file_name", "path", "photo", "image")
_LABEL_TITLES = ("label", "topic", "class", "category", "tag")
_HEADER_WITHIN = 50


def read_labels(path: Path, photos: Photos, folder: Path) -> Truth:
    """Files are named from `folder`, from the labels file's own, or by any unique end of a path."""
    try:
        return _read(_text_of(path), _Finder(photos, [folder, path.parent]))
    except (OSError, csv.Error, UserError) as error:
        reason = reason_for(error)
        raise UserError(f"Cannot use {path} as labels: {reason}") from error


def _text_of(path: Path) -> str:
    from charset_normalizer import from_bytes

    with path.open("rb") as file:
        data = file.read(LARGEST + 1)
    if len(data) > LARGEST:
        raise UserError(f"it is larger than {LARGEST // 2**20} MB")
    return str(from_bytes(data, threshold=2, cp_isolation=["utf_8", "utf_16", "cp1252"]).best())


def _read(text: str, finder: "_Finder") -> Truth:
    separator, skipped, file_column, label_column = _layout(text, finder)
    reader = _reader(text, separator)
    topics, spellings, unknown = defaultdict(list), dict[str, str](), []
    for cells in islice(reader, skipped, None):
        name, label = (
            cells[n].strip() if n < len(cells) else "" for n in (file_column, label_column)
        )
        if "\n" in name + label:
            raise UserError(
                f"a cell runs on to line {reader.line_num}; is a quotation mark unclosed?"
            )
        if not name and label:
            raise UserError(f"line {reader.line_num} has the label {label!r} but no file")
        if name and (row := finder.row(name)) is None:
            unknown.append(f"line {reader.line_num}: {name}")
        elif name and label and row is not None:
            topics[spellings.setdefault(_plain(label), " ".join(label.split()))].append(row)
    if not topics:
        example = f" ({unknown[0]})" if unknown else ""
        raise UserError(f"no row gives a label to a photo of this folder{example}")
    return Truth.of(topics, unknown)


def _reader(text: str, separator: str) -> Any:
    return csv.reader(io.StringIO(text, newline=None), delimiter=separator, skipinitialspace=True)


def _layout(text: str, finder: "_Finder") -> tuple[str, int, int, int]:
    """The separator, how many rows precede the data, and the two columns."""
    start = text[:100_000]
    starts = {each: list(islice(_reader(start, each), _HEADER_WITHIN)) for each in _SEPARATORS}
    for separator, rows in starts.items():
        for number, cells in enumerate(rows):
            titles = [_plain(cell) for cell in cells]
            files = [titles.index(title) for title in _FILE_TITLES if title in titles]
            labels = [titles.index(title) for title in _LABEL_TITLES if title in titles]
            if files and labels:
                return separator, number + 1, files[0], labels[0]
    for separator, rows in starts.items():
        if rows and len(rows[0]) > 1 and finder.row(rows[0][0].strip()) is not None:
            return separator, 0, 0, 1
    raise UserError("it must be a CSV file with the columns file and label")


def _plain(text: str) -> str:
    return " ".join(unicodedata.normalize("NFKC", text).casefold().split())


class _Finder:
    def __init__(self, photos: Photos, bases: list[Path]) -> None:
        self._photos, self._bases = photos, bases

    def row(self, name: str) -> int | None:
        name = name.replace("\\", "/")
        for base in self._bases:
            if (row := self._photos.row_of(base / name)) is not None:
                return row
        return self._endings.get(Path(_plain(name)).parts)

    @cached_property
    def _endings(self) -> dict[tuple[str, ...], int | None]:
        """Every end of every photo's path; None where several photos share it."""
        endings: dict[tuple[str, ...], int | None] = {}
        for row in range(len(self._photos)):
            parts = Path(_plain(str(self._photos.path(row)))).parts
            for start in range(len(parts)):
                endings[parts[start:]] = None if parts[start:] in endings else row
        return endings
