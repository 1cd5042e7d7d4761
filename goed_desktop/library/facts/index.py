"""Every term in the catalogue, and which files have it.

Most files share their whole set of terms with many others, so a file keeps only the number of
its set, and filters and counts work on sets.
"""

from collections.abc import Collection, Sequence
from functools import cached_property
from threading import Lock

import numpy as np
import scipy

from goed_desktop.arrays import Ints, Mask
from goed_desktop.arrays.text_search import Texts, fold
from goed_desktop.library.catalogue import Connection, catalogue, repairing
from goed_desktop.library.facts.terms import Field, Term

NAMES = (Field.PLACE, Field.PERSON, Field.KEYWORD, Field.CAMERA)
TAGS = (Field.PERSON, Field.KEYWORD)
PROSE = (Field.TITLE, Field.CAPTION)


def store_terms(db: Connection, terms: Sequence[Term]) -> int:
    """The number of this set of terms. The empty set's is 0."""
    if not terms:
        return 0
    db.executemany(
        "INSERT INTO terms SELECT NULL, :field, :text, :aliases WHERE NOT EXISTS"
        " (SELECT 1 FROM terms WHERE field = :field AND text = :text)",
        (term._asdict() for term in terms),
    )
    find = "SELECT id FROM terms WHERE field = ? AND text = ?"
    ids = dict.fromkeys(db.execute(find, term[:2]).fetchone()[0] for term in terms)
    blob = np.array(list(ids), "<i4").tobytes()
    known = db.execute("SELECT id FROM term_sets WHERE terms = ?", (blob,)).fetchone()
    add = "INSERT INTO term_sets (terms) VALUES (?)"
    return int(known[0] if known else db.execute(add, (blob,)).lastrowid or 0)


def forget_unused_terms(db: Connection) -> None:
    db.execute("DELETE FROM term_sets WHERE id NOT IN (SELECT terms FROM files)")
    used = np.frombuffer(
        b"".join(row[0] for row in db.execute("SELECT terms FROM term_sets")), "<i4"
    )
    unused = np.setdiff1d([row[0] for row in db.execute("SELECT id FROM terms")], used)
    db.executemany("DELETE FROM terms WHERE id = ?", zip(unused.tolist()))


def stored_terms(db: Connection, term_set: int) -> list[Term]:
    sets = db.execute("SELECT terms FROM term_sets WHERE id = ?", (term_set,))
    ids = np.frombuffer(b"".join(blob for (blob,) in sets), "<i4").tolist()
    find = "SELECT field, text, aliases FROM terms WHERE id = ?"
    return [Term(Field(row[0]), *row[1:]) for term in ids for row in db.execute(find, (term,))]


class TermIndex:
    """The terms in memory. Titles and captions, the bulk of them, are held only folded."""

    def __init__(self, db: Connection) -> None:
        sets = db.execute("SELECT id, terms FROM term_sets ORDER BY id").fetchall()
        self.sets = sets[-1][0] + 2 if sets else 1
        """The last is empty, and stands for any that a deleted catalogue had."""
        self._term = np.frombuffer(b"".join(blob for _, blob in sets), "<i4")
        ids = np.array([number for number, _ in sets], np.int32)
        self._set = np.repeat(ids, [len(blob) // 4 for _, blob in sets])
        del sets

        rows = db.execute("SELECT id, field, text, aliases FROM terms ORDER BY id").fetchall()
        self.field = np.full(rows[-1][0] + 1 if rows else 0, -1, np.int8)
        self.field[[row[0] for row in rows]] = [row[1] for row in rows]
        self.text: dict[int, str] = {row[0]: row[2] for row in rows if row[1] in NAMES}
        places = [row for row in rows if row[3]]
        self._labels = _Owned([(row[0], row[2]) for row in places])
        self._aliases = _Owned([(row[0], name) for row in places for name in row[3].split("\t")])
        self._names = _Owned([(term, self.name(term)) for term in self.text])
        self._prose = _Owned([(row[0], row[2]) for row in rows if row[1] in PROSE])

    def name(self, term: int) -> str:
        """A place without its region and country; any other name whole."""
        text = self.text[term]
        return text.partition(", ")[0] if self.field[term] == Field.PLACE else text

    def named(self, name: str, fields: Collection[Field]) -> Ints:
        found = [self._names.equal_to(name)]
        if Field.PLACE in fields:
            found += [self._aliases.equal_to(name), self._labels.equal_to(name)]
        return self._among(np.unique(np.concatenate(found)), fields)

    def starting(self, typed: str) -> Ints:
        """The names in which a word starts so."""
        return self._names.holding(typed, unfinished=True)

    def aliases_starting(self, typed: str) -> Ints:
        return np.unique(self._aliases.equal_to(typed, unfinished=True))

    def cameras_called(self, name: str) -> Ints:
        """The whole name, or part of it: "Nikon" is any, but "iPhone 12" is not the 12 Pro."""
        found = self._among(self._names.holding(name), [Field.CAMERA])
        ending = np.array([fold(self.text[term]).endswith(fold(name)) for term in found], bool)
        return found[ending] if ending.any() and not name.isalpha() else found

    def tags_holding(self, phrase: str) -> Ints:
        return self._among(self._names.holding(phrase), TAGS)

    def mentioning(self, phrase: str) -> Ints:
        """The people, keywords, titles and captions that hold the phrase."""
        return np.concatenate([self.tags_holding(phrase), self._prose.holding(phrase)])

    def terms_in(self, term_set: int) -> Ints:
        start, stop = np.searchsorted(self._set, np.array([term_set, term_set + 1], np.int32))
        return self._term[start:stop]

    def first_terms(self) -> Ints:
        """Each set's first term, which is its smallest place if it has one. -1 if it is empty."""
        starts = self._starts
        return np.where(np.diff(starts) > 0, np.append(self._term, -1)[starts[:-1]], -1)

    def sets_with(self, terms: Ints) -> Mask:
        """Which sets have any of these terms."""
        found = np.zeros(self.sets, bool)
        if len(terms):
            wanted = np.zeros(len(self.field), bool)
            wanted[terms] = True
            found[self._set[wanted[self._term]]] = True
        return found

    def counts(self, term_sets: Ints) -> Ints:
        """For each term, how many of the files with these sets have it."""
        files = np.bincount(term_sets, minlength=self.sets)
        return np.bincount(self._term, files[self._set], len(self.field)).astype(np.int32)

    def shared_counts(self, first: Ints, second: Ints) -> Ints:
        """For each term, in how many of these pairs of sets both have it."""
        pairs, files = np.unique(first.astype(int) * self.sets + second, return_counts=True)
        return np.asarray(files @ self._common(pairs), np.int32)

    def share(self, first: Ints, second: Ints, terms: Mask) -> Mask:
        """Which of these pairs of sets have one of these terms in common."""
        pairs, which = np.unique(first.astype(int) * self.sets + second, return_inverse=True)
        return np.asarray(self._common(pairs) @ terms.astype(int) > 0)[which]

    def _common(self, pairs: Ints) -> "scipy.sparse.csr_array":
        one, other = np.divmod(pairs, self.sets)
        return self._table[one].multiply(self._table[other])

    @cached_property
    def _starts(self) -> Ints:
        return np.searchsorted(self._set, np.arange(self.sets + 1, dtype=np.int32))

    @cached_property
    def _table(self) -> "scipy.sparse.csr_array":
        """SciPy loads `sparse` only now. It would add a quarter to every start."""
        table = np.ones(len(self._term), np.int8), self._term, self._starts
        return scipy.sparse.csr_array(table, (self.sets, len(self.field)))

    def _among(self, terms: Ints, fields: Collection[Field]) -> Ints:
        return terms[np.isin(self.field[terms], list(fields))]


_LOADING = Lock()
_loaded: dict[object, TermIndex] = {}


def term_index() -> TermIndex:
    """Loaded when a filter or the search box first needs it, and again once there are new terms."""

    def load() -> TermIndex:
        with _LOADING, catalogue() as db:
            db.execute("BEGIN")
            newest = db.execute(
                "SELECT revision FROM term_sets ORDER BY id DESC LIMIT 1"
            ).fetchone()
            if newest not in _loaded:
                _loaded.clear()
                _loaded[newest] = TermIndex(db)
            return _loaded[newest]

    return repairing(load)


class _Owned(Texts):
    """Texts that answer with the terms that they belong to."""

    def __init__(self, pairs: Sequence[tuple[int, str]]) -> None:
        super().__init__(text for _, text in pairs)
        self._terms = np.array([term for term, _ in pairs], np.int32)

    def holding(self, phrase: str, *, unfinished: bool = False) -> Ints:
        return self._terms[super().holding(phrase, unfinished=unfinished)]

    def equal_to(self, phrase: str, *, unfinished: bool = False) -> Ints:
        return self._terms[super().equal_to(phrase, unfinished=unfinished)]
