"""What a query means in one library. Every interface, and evaluation, ranks what this gives."""

from dataclasses import dataclass, replace

import numpy as np

from goed_desktop.arrays import Ints, Mask
from goed_desktop.base.errors import UserError
from goed_desktop.library.faces.cache import with_clear_faces
from goed_desktop.retrieval.evidence import Evidence
from goed_desktop.search.corpus.corpus import Corpus
from goed_desktop.search.corpus.phrases import names_people, phrase_of
from goed_desktop.search.query.query import Answer, Mark, Query


def prepare(corpus: Corpus, query: Query, *, offline: bool = True) -> "Prepared":
    """Photos on unplugged drives can be shown, so they count unless `offline` is false."""
    if lacks_words := query.has_words and "words" not in corpus.space.blocks:
        ready_made = "" if query.words else query.text
        query = replace(query, text=ready_made, avoid="", takes_all=False)
    return Prepared(corpus, query.on_any_drive() if offline else query, lacks_words)


@dataclass(frozen=True, eq=False)
class Prepared:
    """As much of a query as a corpus can use, and that as arrays."""

    corpus: Corpus
    query: Query
    lacks_words: bool
    """Whether its words were left out, since no photo is indexed for them."""

    @property
    def is_empty(self) -> bool:
        return self.query.is_empty or not len(self.corpus)

    def evidence(self) -> Evidence:
        corpus, query, training = self.corpus, self.query, self._training_set()
        samples, has_regions = [mark.sample for mark in training], query.settings.regions != "off"
        points, rows, known = corpus.locate(samples)
        if training and not (known.any() or query.text or query.has_words):
            features = ", ".join(corpus.space.blocks)
            raise UserError(f"None of this search's photos has been indexed with {features}")
        phrase, avoided = (phrase_of(t) if t.strip() else None for t in (query.words, query.avoid))
        parts = corpus.regions_of(samples) if has_regions else {}
        return Evidence(
            corpus.space if has_regions else corpus.space.without_parts,
            points[known],
            relevant=np.array([mark.answer == Answer.YES for mark in training], bool)[known],
            rows=rows[known],
            rounds=np.array([mark.round for mark in training], int)[known],
            allowed=corpus.moments.spread(self._allowed()),
            wanted=corpus.direction_of(phrase),
            avoided=corpus.direction_of(avoided),
            seed=query.seed,
            parts={name: each.take(known) for name, each in parts.items()},
            pointed=np.array([bool(sample.box and parts) for sample in samples], bool)[known],
            phrase=phrase,
            shows_avoided=self._with_faces() if names_people(query.avoid) else None,
            written=self._written(),
            polled=self._polled(training)[known],
        )

    def described(self, allowed: Mask) -> Mask | None:
        """The allowed files whose keywords or captions hold the words, if any do."""
        if not self.query.text:
            return None
        found = self.corpus.photos.finder.described_as(self.query.text)
        found = found & allowed[: len(found)]
        return found if found.any() else None

    def answers(self) -> Ints:
        given = {example.hash: Answer.YES for example in self.query.examples} | self.query.answers
        rows, places = self.corpus.photos.by_hash.find(list(given))
        answers = np.zeros(len(self.corpus), np.int8)
        answers[rows] = np.array(list(given.values()), np.int8)[places]
        return answers

    def _with_faces(self) -> Mask:
        photos = self.corpus.photos
        shows = np.zeros(len(photos), bool)
        shows[photos.by_hash.find(with_clear_faces())[0]] = True
        return self.corpus.moments.spread(shows & ~photos.video)

    def _training_set(self) -> list[Mark]:
        """The examples and the marks that teach: a mark overrules an example of the same photo."""
        marks, examples = dict(self.query.marks), []
        for example in self.query.examples:
            if example.hash not in marks or marks[example.hash].answer == Answer.YES:
                marks.pop(example.hash, None)
                examples.append(Mark(example, Answer.YES, round=0))
        taught = (mark for mark in marks.values() if mark.answer != Answer.UNSURE)
        return examples + [mark if mark.round else replace(mark, round=1) for mark in taught]

    def _written(self) -> Mask | None:
        if not self.query.text:
            return None
        written = self.corpus.photos.finder.showing(self.query.text)
        return self.corpus.moments.spread(written) if written.any() else None

    def _polled(self, training: list[Mark]) -> Mask:
        complete = (each for each in self.query.rounds if all(h in self.query.marks for h in each))
        polled = {hash for each in complete for hash in each}
        return np.array([mark.sample.hash in polled for mark in training], bool)

    def _allowed(self) -> Mask:
        photos, scope = self.corpus.photos, self.query.scope
        allowed = scope.allows(photos)
        rows, _ = photos.by_hash.find([hash for hash, m in self.query.marks.items() if not m.round])
        allowed[rows] |= scope.offline | ~photos.offline[rows]
        return allowed
