"""What `auto` promises beyond the checks that every method passes."""

from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn.datasets import load_digits, make_circles
from sklearn.gaussian_process import GaussianProcessRegressor
from sklearn.gaussian_process.kernels import DotProduct
from sklearn.metrics import average_precision_score, f1_score

from goed_desktop.arrays.vocabulary import vocabulary
from goed_desktop.retrieval import auto
from goed_desktop.retrieval.auto import regression
from goed_desktop.retrieval.marks import unmarked
from goed_desktop.retrieval.methods import METHODS
from goed_desktop.retrieval.normaliser import normaliser_of
from goed_desktop.retrieval.settings import Settings
from goed_desktop.retrieval.space import Space
from tests.retrieval.cases import clusters, evidence_of, space_of, unit

pytestmark = pytest.mark.filterwarnings("error::RuntimeWarning")
DEFAULTS = Settings()


def answered(evidence, wanted, rounds, method="auto"):
    """The evidence after an honest user has answered so many rounds, and its ranking."""
    method = METHODS[method]
    for number in range(1, rounds + 1):
        ranking = method.ranker(evidence, DEFAULTS)
        asked = method.selector(evidence, ranking, unmarked(evidence), 10, DEFAULTS)
        evidence = replace(
            evidence,
            points=np.concatenate([evidence.points, evidence.space.vectors[asked]]),
            relevant=np.append(evidence.relevant, wanted[asked]),
            rows=np.append(evidence.rows, asked),
            rounds=np.append(evidence.rounds, [number] * 10),
        )
    return evidence, method.ranker(evidence, DEFAULTS)


def search(space, wanted, rounds, method="auto"):
    return answered(evidence_of(space, [wanted.argmax()]), wanted, rounds, method)


def matches(evidence, ranking):
    above = ranking.scores >= auto.estimate(evidence, ranking).threshold
    inside = evidence.rows >= 0
    above[evidence.rows[inside]] = evidence.relevant[inside]
    return above


def from_outside(space, example):
    inside = evidence_of(space, [0])
    return replace(inside, points=example[None], rows=np.array([-1]))


def named_things(size=900, kinds=30):
    """Photos whose words block faintly shows one of the shipped concepts, among clutter."""
    random = np.random.default_rng(0)
    texts = unit(vocabulary().vectors.decoded())
    names = random.choice(len(texts), kinds, replace=False)
    topic = np.arange(size) % kinds
    shown = unit(texts - texts.mean(axis=0))[names][topic]
    words = unit(0.2 * shown + unit(random.normal(size=shown.shape)))
    return Space(words.astype(np.float32), {"words": slice(0, 768)}), topic, texts[names]


def test_the_line_is_a_gaussian_process_and_holds_each_mark_out_exactly():
    space, _ = clusters()
    evidence = evidence_of(space, [0, 8, 16], [1, 2, 3, 4])
    normaliser, line = normaliser_of(space), regression.fit(evidence)
    points, labels = normaliser.place(evidence.points), evidence.relevant - regression.BASE_RATE
    process = GaussianProcessRegressor(
        DotProduct(0, "fixed"), alpha=regression.NOISE, optimizer=None
    )
    expected = process.fit(points, labels).predict(normaliser.place(space.vectors))
    np.testing.assert_allclose(normaliser.along(space, line.linear.whole), expected, atol=1e-5)
    without_first = process.fit(points[1:], labels[1:]).predict(points[:1])
    assert line.held_out[0] == pytest.approx(without_first[0], abs=1e-5)


def test_it_leads_on_handwritten_digits_which_it_was_never_fitted_on():
    pixels, digit = load_digits(return_X_y=True)
    space = space_of(pixels)

    def quality(method):
        searches = [(digit == n, search(space, digit == n, 2, method)[1]) for n in range(10)]
        return np.mean([average_precision_score(wanted, got.scores) for wanted, got in searches])

    assert quality("auto") > max(quality("svm-active"), quality("rocchio")) + 0.05


def test_it_follows_a_shape_that_no_line_separates():
    points, ring = make_circles(600, noise=0.04, factor=0.4, random_state=0)
    _, ranking = search(space_of(points), ring == 0, 3)
    assert average_precision_score(ring == 0, ranking.scores) > 0.98


def test_a_block_of_large_numbers_does_not_drown_the_others():
    space, topic = clusters()
    loud = 50 * np.random.default_rng(1).normal(size=(len(space), 300))
    blocks = {"visual": slice(0, 24), "classic": slice(24, 324)}
    mixed = Space(np.hstack([space.vectors, loud], dtype=np.float32), blocks)
    assert average_precision_score(topic == 0, search(mixed, topic == 0, 1)[1].scores) > 0.9


def test_photos_that_a_second_feature_has_not_reached_are_still_found():
    space, topic = clusters(2000, topics=20, width=64)
    second = clusters(2000, topics=20, width=32, seed=1)[0].vectors
    second[40:] = second[:40].mean(axis=0)
    blocks = {"visual": slice(0, 64), "words": slice(64, 96)}
    partial = Space(np.hstack([space.vectors, second]), blocks)
    assert average_precision_score(topic == 0, search(partial, topic == 0, 0)[1].scores) > 0.95


def test_a_no_does_not_throw_away_the_words_and_avoided_words_sink():
    space, topic, texts = named_things()
    scores = auto.rank(evidence_of(space, no=[1], wanted=texts[0]), DEFAULTS).scores
    assert average_precision_score(topic == 0, scores) > 0.8
    scores = auto.rank(evidence_of(space, avoided=texts[0]), DEFAULTS).scores
    assert average_precision_score(topic == 0, -scores) > 0.8


def test_a_round_holds_no_near_duplicates():
    space, _ = clusters(200, width=64)
    shots = np.tile(space.vectors, (5, 1)) + np.random.default_rng(0).normal(0, 0.01, (1000, 64))
    evidence = evidence_of(space_of(shots), [0])
    asked = auto.select(evidence, auto.rank(evidence, DEFAULTS), unmarked(evidence), 10, DEFAULTS)
    assert len(set(asked % 200)) == 10


@pytest.mark.parametrize("method", ["auto", "svm-active", "rocchio"])
@pytest.mark.parametrize(("size", "topics"), [(45, 3), (2000, 20), (30_000, 3)])
def test_the_cut_off_ends_where_the_topic_does(method, size, topics):
    space, topic = clusters(size, topics, width=64)
    assert f1_score(topic == 0, matches(*search(space, topic == 0, 3, method))) > 0.93


def test_three_matches_among_fifty_thousand_are_found_and_counted():
    space, topic = clusters(51_000, topics=100, width=64)
    kept = (topic != 0) | (np.arange(len(topic)) <= 200)
    wanted = topic[kept] == 0
    # Two rounds find them, and one without a yes shows that there are no more.
    evidence, ranking = search(space_of(space.vectors[kept]), wanted, 3)
    assert np.array_equal(matches(evidence, ranking), wanted)


def test_yeses_that_share_nothing_do_not_make_everything_a_match():
    space, _ = clusters(171, topics=171, width=64)
    evidence = evidence_of(space, range(25))
    assert matches(evidence, auto.rank(evidence, DEFAULTS)).sum() < 60


def test_noes_leave_a_missing_topic_one_match_at_most_and_in_the_end_none():
    space, topic = clusters(2000, topics=20, width=64)
    start = from_outside(space_of(space.vectors[topic != 0]), space.vectors[0])
    evidence, ranking = answered(start, np.zeros(1900, bool), 1)
    assert matches(evidence, ranking).sum() == 1
    assert auto.estimate(evidence, ranking).count_range[0] == 0
    assert auto.estimate(*answered(start, np.zeros(1900, bool), 7)).absent
    start = from_outside(space_of(space.vectors[1:]), space.vectors[0])
    assert not auto.estimate(*answered(start, topic[1:] == 0, 1)).absent


@pytest.mark.parametrize(("likeness", "least", "most"), [(None, 25, 35), (0.5, 1, 2), (0.1, 0, 0)])
def test_before_any_mark_only_words_that_fit_no_photo_at_all_find_nothing(likeness, least, most):
    space, topic, texts = named_things()
    words = unit(texts[0] - texts.mean(axis=0))
    if likeness:
        others = space.vectors[topic != 0]
        space = Space(others - (1 - likeness) * np.outer(others @ words, words), space.blocks)
    evidence = evidence_of(space, wanted=words)
    estimate = auto.estimate(evidence, ranking := auto.rank(evidence, DEFAULTS))
    assert least <= matches(evidence, ranking).sum() <= most
    assert (estimate.absent, estimate.count_range) == (not most, None)


def test_a_clean_search_settles_and_a_hard_one_says_how_many_matches_hide():
    space, topic = clusters(2000, topics=20, width=64)
    assert auto.estimate(*search(space, topic == 0, 0)).hidden is None
    assert not auto.estimate(*search(space, topic == 0, 1)).settled
    clean = auto.estimate(*search(space, topic == 0, 4))
    assert clean.settled and clean.hidden < 5

    space, topic = clusters(2000, topics=20, width=64, noise=2.5)
    evidence, ranking = search(space, topic == 0, 4)
    hard, missed = auto.estimate(evidence, ranking), (topic == 0) & ~matches(evidence, ranking)
    assert not hard.settled and 1 / 4 < hard.hidden / missed.sum() < 4


@pytest.mark.parametrize(("size", "marks"), [(60, 60), (900, 60), (3000, 2400)])
def test_only_the_slips_are_doubted(size, marks):
    space, _ = clusters(size, topics=3, width=64)
    yes, no = list(range(0, marks, 3)), [row for row in range(marks) if row % 3]
    assert not len(auto.doubted(evidence_of(space, yes, no)))
    slipped = evidence_of(space, [*yes[:-1], no[-1]], [*no[:-1], yes[-1]])
    assert set(slipped.rows[auto.doubted(slipped)]) == {yes[-1], no[-1]}


@settings(max_examples=150, deadline=None, derandomize=True)
@given(st.data())
def test_any_small_search_gets_an_estimate_and_doubts_that_make_sense(data):
    size, width = data.draw(st.integers(1, 12)), data.draw(st.integers(1, 4))
    random = np.random.default_rng(data.draw(st.integers(0, 99)))
    vectors = random.integers(0, data.draw(st.integers(1, 3)), (size, width))
    space = Space(vectors.astype(np.float32), {"words": slice(0, width)})
    rows = random.permutation(size)[: data.draw(st.integers(0, size))]
    yeses = data.draw(st.integers(0, len(rows)))
    evidence = evidence_of(
        space,
        rows[:yeses],
        rows[yeses:],
        rounds=np.arange(len(rows)),
        allowed=random.random(size) < data.draw(st.sampled_from([0, 0.5, 1])),
        wanted=data.draw(st.sampled_from([None, unit(np.ones(width, np.float32))])),
    )
    ranking = auto.rank(evidence, DEFAULTS)
    estimate = auto.estimate(evidence, ranking)
    assert np.isfinite(ranking.scores).all() and not np.isnan(estimate.threshold)
    assert not (estimate.absent and yeses)
    if estimate.count_range:
        assert 0 <= estimate.count_range[0] <= estimate.count_range[1] <= evidence.allowed.sum()
    assert (evidence.rounds[auto.doubted(evidence)] > 0).all()
