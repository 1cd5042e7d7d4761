"""Exact filters on a library's places, tags, cameras and words."""

import os
from collections.abc import Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from goed_desktop.arrays import Floats, Ints, Lookup, Mask
from goed_desktop.arrays.text_search import Texts, fold
from goed_desktop.library.facts.folder_names import FolderNames
from goed_desktop.library.facts.gazetteer import CONTINENTS, NICKNAMES, Level, gazetteer
from goed_desktop.library.facts.index import TAGS, TermIndex
from goed_desktop.library.facts.places import Places
from goed_desktop.library.facts.terms import Field
from goed_desktop.library.written import cache as written


class Columns(NamedTuple):
    """Those of `Photos` that a finder reads. Holding the table itself would keep both alive."""

    folders: Sequence[str]
    folder: Ints
    name: NDArray[np.bytes_]
    hash: Ints
    terms: Ints
    date: Floats
    dated_by: Ints


class Finder:
    """Answers with one flag a file."""

    def __init__(self, index: TermIndex, files: Columns) -> None:
        self.index, self._files = index, files
        self.term_sets = np.minimum(files.terms, index.sets - 1)
        self._phrase: tuple[str, Ints] = "", np.arange(0)
        self._words: dict[str, Mask] = {}
        """Each keystroke asks for every word again."""

    @cached_property
    def file_names(self) -> Texts:
        return Texts(map(os.fsdecode, self._files.name))

    @cached_property
    def folders(self) -> FolderNames:
        return FolderNames(self._files.folders)

    @cached_property
    def places(self) -> Places:
        return Places(self.index, self.term_sets, self._files.date, self._files.dated_by)

    def having(self, terms: Ints) -> Mask:
        if not len(terms):
            return np.zeros(len(self.term_sets), bool)
        return self.index.sets_with(terms)[self.term_sets]

    def in_place(self, name: str) -> Mask:
        """By any of its names. "Paris, Texas" narrows, and "Lisbon or Porto" widens."""
        if fold(name) in CONTINENTS:
            countries = gazetteer().countries(fold(name))
            terms = np.concatenate([self.index.named(each, [Field.PLACE]) for each in countries])
            # Georgia is a state too.
            return self.places.having(terms[[self.index.text[t] in countries for t in terms]])
        if len(places := self.index.named(NICKNAMES.get(fold(name), name), [Field.PLACE])):
            return self.places.having(places)
        for joint, join in ((" or ", np.logical_or), (",", np.logical_and)):
            if joint in name:
                joined: Mask = join.reduce([self.in_place(part) for part in name.split(joint)])
                return joined
        if len(code := name.strip()) in (2, 3) and code.isascii():  # Such as "US".
            country = gazetteer().named(code, (Level.COUNTRY,), None)
            if country is not None:
                places = self.index.named(gazetteer().label(country), [Field.PLACE])
        return self.places.having(places)

    def filed_under(self, words: str) -> Mask:
        """The name of its folder, or of one above that in the library, holds these words."""
        return self.folders.under(self.folders.holding(words))[self._files.folder]

    def tagged(self, name: str) -> Mask:
        """With this very keyword or person."""
        return self.having(self.index.named(name, TAGS))

    def taken_with(self, camera: str) -> Mask:
        whole = self.index.named(camera, [Field.CAMERA])
        return self.having(whole if len(whole) else self.index.cameras_called(camera))

    def described_as(self, phrase: str) -> Mask:
        """A person, keyword, title or caption holds the whole phrase."""
        return self.having(self.index.mentioning(phrase))

    def field_holding(self, phrase: str, row: int) -> Field | None:
        """Where one file is `described_as` the phrase."""
        if self._phrase[0] != phrase:
            self._phrase = phrase, self.index.mentioning(phrase)
        own = self.index.terms_in(self.term_sets[row])
        holding = own[np.isin(own, self._phrase[1])]
        return Field(self.index.field[holding[0]]) if len(holding) else None

    def mentioning(self, words: str) -> Mask:
        """Each word stands in the file's name, folders, tags, title, caption or picture."""
        wanted = list(filter(fold, dict.fromkeys(words.split())))
        found = np.full(len(self.term_sets), bool(wanted))
        for word in wanted:
            if found.any():
                found &= self._holding(word) | self.showing(word)
        return found

    @cached_property
    def _by_hash(self) -> Lookup:
        return Lookup(self._files.hash)

    def showing(self, phrase: str) -> Mask:
        """The whole phrase is written in the picture."""
        shows = np.zeros(len(self.term_sets), bool)
        if len(hashes := written.holding(phrase)):
            shows[self._by_hash.find(hashes)[0]] = True
        return shows

    def _holding(self, word: str) -> Mask:
        if (holds := self._words.get(word)) is None:
            holds = self.having(self.index.mentioning(word))
            holds[self.file_names.holding(word)] = True
            if len(folders := self.folders.telling(word)):
                holds |= self.folders.under(folders)[self._files.folder]
            self._words = dict([*self._words.items(), (word, holds)][-8:])
        return holds
