"""Learning which region was meant, on photos that are bags of made-up things."""

from dataclasses import replace

import numpy as np
import pytest
from sklearn.metrics import average_precision_score

from goed_desktop.arrays.parts import GRID, Areas, Parts, areas_of
from goed_desktop.arrays.quantised import Packed
from goed_desktop.arrays.vocabulary import vocabulary
from goed_desktop.retrieval import auto, linear, shortlist
from goed_desktop.retrieval.auto.count import guess_of
from goed_desktop.retrieval.evidence import Effort
from goed_desktop.retrieval.marks import unmarked
from goed_desktop.retrieval.methods import METHODS
from goed_desktop.retrieval.order import best_rows
from goed_desktop.retrieval.phrase import Phrase
from goed_desktop.retrieval.settings import Settings
from goed_desktop.retrieval.space import Space
from tests.retrieval.cases import evidence_of, unit

pytestmark = pytest.mark.filterwarnings("error::RuntimeWarning")
DEFAULTS, SIZE, REGIONS = Settings(), 600, 7


def library(name="visual", looks=None, noise=0.6):
    """Each photo has seven things, a stripe each; its whole vector shows them only faintly."""
    random = np.random.default_rng(0)
    looks = unit(random.normal(size=(100, 96))) if looks is None else looks
    things = random.random((SIZE, len(looks))).argsort(axis=1)[:, :REGIONS]
    regions = unit(looks[things] + noise * unit(random.normal(size=looks[things].shape)))
    whole = unit(regions.mean(axis=1) + 1.5 * unit(random.normal(size=regions[:, 0].shape)))
    starts, counts = np.arange(SIZE) * REGIONS, np.full(SIZE, REGIONS)
    stripes = np.arange(GRID * GRID) // (2 * GRID) == np.arange(REGIONS)[:, None]
    areas = Areas([np.concatenate([areas_of(stripes)] * SIZE)], starts, counts)
    width = looks.shape[1]
    parts = Parts([Packed.of(regions.reshape(-1, width))], starts, counts, width, areas)
    return Space(whole.astype("f4"), {name: slice(0, width)}, {name: parts}), things, looks


def marked(space, yes=(), no=(), **more):
    evidence = evidence_of(space, yes, no, **more)
    return replace(evidence, parts=space.take(evidence.rows).parts)


def taught(space, wanted, yeses=5):
    return marked(space, np.flatnonzero(wanted)[:yeses], np.flatnonzero(~wanted)[:10])


def quality(evidence, wanted, method=METHODS["auto"]):
    free = unmarked(evidence)
    return average_precision_score(wanted[free], method.ranker(evidence, DEFAULTS).scores[free])


def test_it_learns_which_region_the_yeses_share_and_outlines_it():
    space, things, _ = library()
    wanted = (things == 0).any(axis=1)
    evidence = taught(space, wanted)
    assert (
        quality(evidence, wanted) > 0.9 > 0.5 > quality(taught(space.without_parts, wanted), wanted)
    )
    posterior, row = auto.rank(evidence, DEFAULTS), np.flatnonzero(wanted)[-1]
    assert np.array_equal(auto.outline(posterior, row)[::2].all(axis=1), things[row] == 0)
    assert auto.outline(auto.rank(marked(space, [row]), DEFAULTS), row) is None


def test_pointing_needs_no_marks():
    space, things, _ = library()
    wanted, plain = (things == things[0, 3]).any(axis=1), marked(space, [0])
    parts = plain.marked.narrowed(np.array([3])).parts
    pointed = replace(plain, parts=parts, pointed=np.array([True]))
    assert quality(pointed, wanted) > 0.9 > 0.5 > quality(plain, wanted)


def test_the_best_regions_that_vague_words_find_sharpen_them(monkeypatch):
    space, things, looks = library("words")
    vague = unit(looks[0] + 1.5 * unit(np.random.default_rng(1).normal(size=96))).astype("f4")
    evidence, wanted = marked(space, wanted=vague), (things == 0).any(axis=1)
    with_feedback = quality(evidence, wanted)
    monkeypatch.setattr(auto.looks, "TOP", 0)
    assert 1 - with_feedback < (1 - quality(evidence, wanted)) / 2


def test_nouns_stand_in_for_words_that_were_not_typed():
    looks = unit(vocabulary().vectors.decoded()[::50])
    means = []
    for name in ("words", "visual"):
        space, things, _ = library(name, looks, noise=4)
        topics = [(things == thing).any(axis=1) for thing in range(5)]
        means.append(np.mean([quality(taught(space, wanted), wanted) for wanted in topics]))
    assert means[0] > means[1] + 0.05, means


@pytest.mark.parametrize("name", ["rocchio", "svm-active", "goed"])
def test_other_methods_gain_from_regions_only_when_asked(name):
    space, things, _ = library()
    wanted, plain = (things == 0).any(axis=1), METHODS[name]
    evidence, method = taught(space, wanted), plain.under(Settings(regions="on"))
    assert plain.under(DEFAULTS) is plain
    assert quality(evidence, wanted, method) > quality(evidence, wanted, plain) + 0.2
    free = unmarked(evidence)
    asked = method.selector(evidence, method.ranker(evidence, DEFAULTS), free, 10, DEFAULTS)
    assert len(set(asked)) == 10 and free[asked].all()


def test_marks_and_photos_without_regions_still_count():
    space, things, _ = library()
    parts, wanted = space.parts["visual"], (things == 0).any(axis=1)
    has = np.arange(SIZE) % 3 > 0
    some = replace(space, parts={"visual": replace(parts, counts=parts.counts * has)})
    scores = auto.rank(taught(some, wanted, 9), DEFAULTS).scores
    assert average_precision_score(wanted[has], scores[has]) > 0.9
    assert average_precision_score(wanted[~has], scores[~has]) > 2 * wanted.mean()


def test_a_shortlist_keeps_the_best_and_obeys_the_filters(monkeypatch):
    space, things, _ = library()
    evidence = replace(taught(space, (things == 0).any(axis=1)), allowed=np.arange(SIZE) % 2 == 0)
    exact = auto.rank(evidence, DEFAULTS).scores
    monkeypatch.setattr(linear, "SHORTLIST", 200)
    monkeypatch.setattr(shortlist, "EXACT_UP_TO", 200)
    assert np.allclose(auto.rank(evidence, DEFAULTS).scores, exact, atol=1e-3)
    quick = auto.rank(replace(evidence, effort=Effort(quick=True)), DEFAULTS).scores
    tops = [best_rows(scores, unmarked(evidence), 10) for scores in (exact, quick)]
    assert not np.array_equal(exact, quick) and np.isin(*tops).mean() >= 0.8


@pytest.mark.parametrize(
    ("size", "photos", "fit", "shown"),
    [(2000, 2, 0.15, 0), (2000, 100, 0.15, 100), (2000, 1, 0.3, 1), (100_000, 9, 0.3, 9)],
)
def test_a_faint_thing_counts_if_it_is_common_and_a_clear_one_brings_no_crowd(
    size, photos, fit, shown
):
    fits = np.random.default_rng(0).normal(0.02, 0.015, size)
    fits[:photos] = fit
    assert guess_of(fits, np.ones(size)).shown == shown


def test_every_clause_must_be_there():
    space, things, looks = library("words", unit(np.random.default_rng(1).normal(size=(30, 96))))
    first, second = ((things == n).any(axis=1) for n in (0, 1))
    texts = (0.2 * unit(np.array([looks[0] + 0.3 * looks[1], *looks[:2]]))).astype("f4")
    phrase = Phrase(texts[0], (Phrase(texts[1]), Phrase(texts[2])))
    plain = marked(space, wanted=texts[0])
    assert (
        quality(replace(plain, phrase=phrase), first & second)
        > quality(plain, first & second) + 0.25
    )
