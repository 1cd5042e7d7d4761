"""Lists of photos for other programs. Each returns the file written, numbered if it had to be."""

import csv
import io
import json
import os
from collections.abc import Iterable
from itertools import count
from pathlib import Path

from goed_desktop.actions.files import create_new, numbered
from goed_desktop.base.errors import UserError, reason_for


def write_csv(rows: Iterable[tuple[Path, float | None]], target: Path) -> Path:
    """Columns `path` and `score`. Bytes of a name that are not UTF-8 are spelt like `\\xe9`."""
    text = io.StringIO()
    text.write("path,score\r\n")
    # No cell can start a formula: an absolute path starts with its root, and the quotes keep it
    # in one cell even where a spreadsheet splits at semicolons.
    csv.writer(text, quoting=csv.QUOTE_NONNUMERIC).writerows(
        (
            os.fsencode(os.path.abspath(path)).decode(errors="backslashreplace"),
            None if score is None else round(float(score), 6),
        )
        for path, score in rows
    )
    return write_new(text.getvalue().encode("utf-8-sig"), target)  # Excel needs the mark for UTF-8.


def write_path_list(paths: Iterable[Path], target: Path) -> Path:
    """One path a line, byte for byte. One that holds a line break becomes a JSON string."""
    names = map(os.path.abspath, paths)
    lines = (json.dumps(name) if "\n" in name or "\r" in name else name for name in names)
    return write_new(os.fsencode("".join(line + os.linesep for line in lines)), target)


def write_new(content: bytes, wanted: Path) -> Path:
    stems = (numbered(wanted.stem, number, wanted.suffix) for number in count(1))
    while True:
        target = wanted.with_name(next(stems) + wanted.suffix)
        try:
            create_new(target, content)
        except FileExistsError:
            continue
        except OSError as error:
            raise UserError(f"Could not write {target}: {reason_for(error)}") from error
        return target
