"""When typed words name an album: "favourites", or any other with the word "album"."""

import re
from collections.abc import Iterable

from goed_desktop.arrays.text_search import fold
from goed_desktop.search.box.tokens import Token, merged, runs
from goed_desktop.search.query.chip import Chip

FAVOURITES = "Favourites"
_HEARTED = r"favou?rites|faves|(?:favou?rited?|hearted) (?:photos|pictures|pics|shots)|favou?rited"


def speaks_of_albums(text: str) -> bool:
    """Other text is read without opening the user's store."""
    return bool(re.search(rf"\b(?:album|{_HEARTED})\b", fold(text)))


def is_named(name: str, text: str) -> bool:
    return bool(re.search(rf"\b(?:{_spellings(name)})\b", fold(text)))


def with_albums(tokens: list[Token], albums: Iterable[Chip], plain: str) -> list[Token]:
    """Whatever stands in `plain` stays words."""
    for album in sorted(albums, key=lambda each: -len(each.words)):
        spellings = re.compile(_spellings(album.words))
        for start, stop in () if is_named(album.words, plain) else runs(tokens):
            run = tokens[start:stop]
            if not any(each.chip for each in run) and spellings.fullmatch(fold(merged(run).text)):
                tokens[start:stop] = [merged(run, album)]
    return tokens


def _spellings(name: str) -> str:
    """An album is often called after its search, and "dogs" must still look for more dogs."""
    if fold(name) == fold(FAVOURITES):
        return rf"(?:album )?(?:{_HEARTED})(?: album)?"
    return rf"album (?:called |named )?{re.escape(fold(name))}|{re.escape(fold(name))} album"
