"""Finds words among many short texts, whatever their case, accents and punctuation."""

import gzip
import re
import unicodedata
from collections.abc import Iterable
from functools import cache

import numpy as np

from goed_desktop.arrays import Ints
from goed_desktop.base.locations import resource

# Accents in Latin, Greek and Cyrillic, vowel points in Hebrew and Arabic, and emoji's variants.
_OPTIONAL = re.compile("[\u0300-\u036f\u0591-\u05bd\u05bf-\u05c7\u0640\u064b-\u065f\ufe00-\ufe0f]")
_PLAIN = dict(zip("øłđðħıæœþ", [*"olddhi", "ae", "oe", "th"], strict=True))
# Thai, Lao, Tibetan, Burmese, Khmer, Japanese, Chinese, and Korean, which joins on its particles.
UNSPACED = "\u0e00-\u109f\u1780-\u17ff\u3005-\u9fff\uac00-\ud7af\uf900-\ufaff\U00020000-\U0003ffff"
_SPACE, _END = b" \n"
_ASCII = bytes(
    ord(chr(byte).lower()) if chr(byte).isalnum() else _SPACE if byte != _END else _END
    for byte in range(128)
) + bytes(range(128, 256))
_SORTS = np.full(256, 2, np.uint8)  # A word ends where letters, digits and spaces meet.
_SORTS[[_SPACE, _END]], _SORTS[list(b"0123456789")] = 0, 1


class _Folding(dict[int, str]):
    def __missing__(self, code: int) -> str:
        character = chr(code)
        category = unicodedata.category(character)
        if category == "Cf" or _OPTIONAL.match(character):
            folded = ""
        elif category[0] not in "LMN" and category != "So":
            folded = " "
        elif category == "So" or re.match(f"[{UNSPACED}]", character):
            folded = f" {character} "
        else:
            bare = _OPTIONAL.sub("", unicodedata.normalize("NFD", character.casefold()))
            folded = _PLAIN.get(bare, bare)
        return self.setdefault(code, folded)


_FOLDING = _Folding()


def fold(text: str) -> str:
    """Bare lower-case words. In a script without spaces, each character is a word."""
    return " ".join(unicodedata.normalize("NFKC", text).translate(_FOLDING).split())


@cache
def english_words() -> frozenset[str]:
    return frozenset(gzip.decompress(resource("english.txt.gz").read_bytes()).decode().split())


class Texts:
    """One buffer that is scanned whole, so there is no index to build, store or keep up to date."""

    def __init__(self, texts: Iterable[str]) -> None:
        lines = (t if t.isascii() and "\n" not in t else fold(t) for t in texts)
        data = np.frombuffer("\n".join(["", *lines, ""]).encode().translate(_ASCII), np.uint8)
        data = data[np.r_[True, (data[1:] != _SPACE) | (data[:-1] > _SPACE)]]
        self._data = data[np.r_[(data[:-1] != _SPACE) | (data[1:] != _END), True]]
        self._starts = np.flatnonzero(self._data == _END).astype(np.int32) + 1
        sample = self._data[:: len(self._data) // 2**16 | 1]
        self._frequency = np.bincount(sample, minlength=256)
        self._last: tuple[bytes, Ints] = b"", np.arange(0)

    def __len__(self) -> int:
        return len(self._starts) - 1

    def count(self, start: str) -> int:
        """How many words start so."""
        return len(self._words_starting(fold(start).encode()))

    def holding(self, phrase: str, *, unfinished: bool = False) -> Ints:
        """The texts that hold these words in a row. An `unfinished` last word may go on."""
        needle = fold(phrase).encode()
        at = self._words_starting(needle)
        if len(at) and not unfinished:
            at = at[_SORTS[self._data[len(needle) :].take(at)] != _SORTS[needle[-1]]]
        rows = np.searchsorted(self._starts, at.astype(np.int32), "right") - 1
        return rows[np.diff(rows, prepend=-1) > 0]

    def equal_to(self, phrase: str, *, unfinished: bool = False) -> Ints:
        needle = fold(phrase).encode()
        spare = np.diff(self._starts) - len(needle) - 1
        rows = np.flatnonzero(spare >= 0 if unfinished else spare == 0)
        for offset, byte in enumerate(needle):
            rows = rows[self._data[offset:].take(self._starts[rows]) == byte]
        return rows if needle else rows[:0]

    def _words_starting(self, needle: bytes) -> Ints:
        """Start from the needle's two rarest bytes, and narrow by the others."""
        room = len(self._data) - len(needle)
        if not needle or room < 0:
            return np.arange(0)
        known, at = self._last
        if known and needle.startswith(known):  # The user has typed on.
            at, offsets = at[at < room], list(range(len(known), len(needle)))
        else:
            rarest = np.argsort(self._frequency[list(needle)], kind="stable").tolist()
            first, second, *offsets = rarest * 2 if len(rarest) == 1 else rarest
            found = self._data[first : first + room] == needle[first]
            found &= self._data[second : second + room] == needle[second]
            at = np.flatnonzero(found)
            at = at[_SORTS[self._data.take(at - 1)] != _SORTS[needle[0]]]
        for offset in offsets:
            at = at[self._data[offset:].take(at) == needle[offset]]
        self._last = needle, at
        return at
