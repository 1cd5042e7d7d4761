"""Where in a photo the words of a search are written."""

from bisect import bisect
from collections.abc import Iterable, Sequence
from functools import lru_cache
from typing import NamedTuple

from goed_desktop.library.written.phrase import Phrase, searchable
from goed_desktop.vision.ocr.boxes import Line

_LEAD = 10
"""The most characters that an excerpt shows before the words."""

_phrase = lru_cache(maxsize=16)(Phrase)


class Highlight(NamedTuple):
    """The lines that hold the words, and the first of them from shortly before the words."""

    lines: list[Line]
    excerpt: str


def highlight(lines: Sequence[Line], sought: Iterable[str]) -> Highlight | None:
    texts, phrases = [line.text for line in lines], list(map(_phrase, sought))
    indices = sorted({index for phrase in phrases for index in phrase.lines_in(texts)})
    if not indices:
        return None
    text = " ".join(texts[index] for index in indices[:3])

    def is_past(start: int) -> bool:
        rest = searchable([text[start:]])
        return any(
            phrase.is_in(searchable([text])) and not phrase.is_in(rest) for phrase in phrases
        )

    words = bisect(range(len(texts[indices[0]])), False, key=is_past) - 1
    start = 0 if words <= _LEAD else text.find(" ", words - _LEAD, words - 1) + 1 or words - 2
    return Highlight([lines[index] for index in indices], "…" * (start > 0) + text[start:])
