"""Finds typed words in recognised text, which has mistakes of its own, and tells where they are."""

import re
import unicodedata
from bisect import bisect
from collections.abc import Iterable, Sequence
from functools import lru_cache
from itertools import accumulate
from string import ascii_lowercase
from typing import NamedTuple

from goed_desktop.arrays.text_search import UNSPACED, english_words, fold
from goed_desktop.vision.ocr.boxes import Line

LONG_WORD = 6
"""From this many letters, a word is found with one wrong, missing or extra, and within others.

With one fewer, a letter may only be mistaken for its like, or "horse" would find "house".
"""

_LONGEST_WORD = 40
_ALIKE = ["il1j", "o0dq", "ec", "s5", "b8", "g9", "z2", "uv", "mnh", "tf"]
# Kana that differ from other characters only in size, or not at all.
_SAME_SHAPE = str.maketrans(
    "ーロカエニタトハヘァィゥェォッャュョっゃゅょ", "一口力工二夕卜八へアイウ工オツヤユヨつやゆよ"
)
_AMOUNT = re.compile(
    r"(?<!\d)(?<!\d[.,])"
    r"(?:([1-9]\d{0,2}(?:,\d{3})+)(?:\.(\d+))?|([1-9]\d{0,2}(?:\.\d{3})+),(\d+)|(\d+)[.,](\d+))"
    r"(?![.,]?\d)"
)
_TYPED_WORD = re.compile(f"[{UNSPACED}](?: [{UNSPACED}])*|[^ ]+")
_LEAD = 10
"""The most characters that an excerpt shows before the words."""


def searchable(lines: Iterable[str]) -> str:
    """Folded, but an amount stays one word: "1.234,50" and "1,234.50" both become "1234.50"."""
    return " ".join(filter(None, (piece for line in lines for piece in _pieces(line))))


def _pieces(line: str) -> Iterable[str]:
    line, done = unicodedata.normalize("NFKC", line).translate(_SAME_SHAPE), 0
    for amount in _AMOUNT.finditer(line):
        yield fold(line[done : amount.start()])
        yield ".".join(re.sub("[.,]", "", part) for part in amount.groups() if part)
        done = amount.end()
    yield fold(line[done:])


class _Word(NamedTuple):
    pattern: str
    pieces: tuple[str, ...]
    """Whatever matches holds one of these, letter for letter."""


class Phrase:
    """Words in a row, which may run on to the next line, or have lost the spaces between them."""

    def __init__(self, typed: str) -> None:
        text = searchable([typed])
        typed_words = _TYPED_WORD.findall(text)
        words = [
            _word(word, first=index == 0, last=index == len(typed_words) - 1)
            for index, word in enumerate(typed_words)
        ]
        self._pattern = re.compile(r"\s?".join(word.pattern for word in words) or "(?!)")
        self._reach = len(text) + 2 * len(words) + 2
        self.pieces = max((w.pieces for w in words), key=lambda p: min(map(len, p)), default=())
        """A text that holds none of these cannot match."""

    def is_in(self, text: str) -> bool:
        """`text` is searchable. The pattern is slow, so it is tried only around the pieces."""
        for piece in self.pieces:
            at = text.find(piece)
            while at >= 0:
                start, stop = max(0, at - self._reach), at + self._reach
                near = self._pattern.search(text, start, stop + 2)
                if near and (near.end() <= stop or self._pattern.search(text, start)):
                    return True
                at = text.find(piece, at + 1)
        return False

    def lines_in(self, lines: Sequence[str]) -> list[int]:
        """Which of the lines hold it, or a part of it."""
        texts = {index: text for index, line in enumerate(lines) if (text := searchable([line]))}
        indices, ends = list(texts), list(accumulate(len(text) + 1 for text in texts.values()))
        found: set[int] = set()
        for match in self._pattern.finditer(" ".join(texts.values())):
            found.update(indices[bisect(ends, match.start()) : bisect(ends, match.end()) + 1])
        return sorted(found)


def _word(word: str, *, first: bool, last: bool) -> _Word:
    unspaced = re.match(f"[{UNSPACED}]", word)
    letters = word.split() if unspaced else list(word)
    gap, other = (r"\s", r"[^\s\d]") if unspaced else ("", r"[^\s.]")
    exact = gap.join(map(re.escape, letters))
    start = r"(?<![\d.])" if word[0].isdigit() else r"(?<![^\s\d])" * first
    end = r"(?![\d.])" if word[-1].isdigit() else r"(?![^\s\d])" * last
    if not LONG_WORD - 1 <= len(letters) <= _LONGEST_WORD or not "".join(letters).isalpha():
        return _Word(start + exact + end, (word,))

    def changed(at: int, to: list[str], drop: int) -> str:
        return gap.join([*letters[:at], *to, *letters[at + drop :]])

    indices, start = range(len(letters)), start + _not_another_word(word)
    halves = word[: len(word) // 2].strip(), word[len(word) // 2 :].strip()
    if len(letters) < LONG_WORD:
        alike = [changed(at, [f"[{s}]"], 1) for at in indices for s in _ALIKE if letters[at] in s]
        return _Word(f"{start}(?:{'|'.join([exact, *alike])}){end}", halves)
    near = [changed(at, [other], 1) for at in indices]
    if not unspaced:  # There, a missing first or last character would be any shorter word.
        near += [changed(at, to, drop) for at in indices for to, drop in (([], 1), ([other], 0))]
    return _Word(f"(?:{exact}|{start}(?:{'|'.join(near)}){end})", halves)


def _not_another_word(word: str) -> str:
    """A "fridge" is no misread "bridge". Only English words are known."""
    known = english_words()
    cuts = [(word[:at], word[at + drop :]) for at in range(len(word) + 1) for drop in (0, 1)]
    near = {before + letter + after for before, after in cuts for letter in ["", *ascii_lowercase]}
    others = sorted(near & known - {word})
    return rf"(?!(?:{'|'.join(others)})(?![^\s\d]))" if others and word in known else ""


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
