"""What every row of the method table must do."""

from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn.metrics import average_precision_score

from goed_desktop.base.errors import UserError
from goed_desktop.retrieval.marks import unmarked
from goed_desktop.retrieval.methods import METHODS, method_named
from goed_desktop.retrieval.settings import SETTINGS, Settings
from goed_desktop.retrieval.space import Space
from tests.retrieval.cases import clusters, evidence_of, space_of, unit

pytestmark = pytest.mark.filterwarnings("error::RuntimeWarning")
DEFAULTS = Settings()


@pytest.fixture(params=METHODS)
def method(request):
    return METHODS[request.param]


def play(method, evidence, chosen=DEFAULTS, count=10):
    """One round, with the checks that hold for any input."""
    ranking = method.ranker(evidence, chosen)
    assert ranking.scores.shape == (len(evidence.space),)
    assert np.isfinite(ranking.scores).all()
    candidates = unmarked(evidence)
    count = min(count, candidates.sum())
    asked = method.selector(evidence, ranking, candidates, count, chosen) if count else []
    assert len(set(asked)) == len(asked) == count
    assert candidates[asked].all()
    return ranking.scores, list(asked)


def test_no_marks_still_give_questions(method):
    assert len(play(method, evidence_of(clusters()[0]))[1]) == 10


@pytest.mark.parametrize("yes", [[0], [0, 8, 16]])
def test_only_yes_ranks_their_kind_first(method, yes):
    space, topic = clusters()
    scores, _ = play(method, evidence_of(space, yes))
    assert average_precision_score(topic == 0, scores) > 0.8


def test_only_no_ranks_their_kind_last(method):
    space, topic = clusters()
    scores, _ = play(method, evidence_of(space, no=[0, 8, 16]))
    assert average_precision_score(topic == 0, -scores) > 0.8


def test_one_yes_among_noes_is_enough(method):
    space, topic = clusters()
    scores, _ = play(method, evidence_of(space, [0], range(1, 8)))
    assert average_precision_score(topic == 0, scores) > 0.8


def test_feedback_improves_the_ranking(method):
    space, topic = clusters(noise=1.5)
    gains = []
    for example in range(4):
        wanted, seen, rounds, quality = topic == example, [example], [0], []
        for number in range(1, 7):
            evidence = replace(evidence_of(space, seen, rounds=rounds), relevant=wanted[seen])
            scores, asked = play(method, evidence, Settings(pool_size=100))
            quality.append(average_precision_score(wanted, scores))
            seen, rounds = seen + asked, rounds + [number] * 10
        gains.append(quality[-1] - quality[0])
    assert np.mean(gains) == 0 if method.name == "nearest" else np.mean(gains) > 0.1


def test_copies_score_alike_even_when_their_marks_disagree(method):
    space, topic = clusters(100)
    doubled = space_of(np.tile(space.vectors, (2, 1)))
    scores, _ = play(method, evidence_of(doubled, [0, 8, 16, 24], [100, 1, 2, 3, 4, 5]))
    np.testing.assert_allclose(scores[:100], scores[100:], atol=0.02 * np.ptp(scores))
    assert average_precision_score(topic == 0, scores[:100]) > 0.7


def test_marks_on_one_burst_still_order_the_rest(method):
    space, topic = clusters()
    burst = space.vectors[0] + 1e-3 * np.random.default_rng(0).normal(size=(3, 24))
    evidence = evidence_of(space_of([*space.vectors, *unit(burst)]), [0, 400], [401, 402])
    scores, _ = play(method, evidence)
    assert len(np.unique(scores)) > len(topic) / 2


def test_thousands_of_marks(method):
    space, topic = clusters(5000)
    evidence = evidence_of(space, np.flatnonzero(topic[:4000] == 0), np.flatnonzero(topic[:4000]))
    scores, _ = play(method, evidence)
    assert average_precision_score(topic[4000:] == 0, scores[4000:]) > 0.9


@pytest.mark.parametrize("no", [[], [1], [1, 2, 3, 4, 5]])
def test_words_lead_until_there_is_a_yes(method, no):
    space, topic = clusters()
    space = Space(space.vectors, {"words": slice(0, 24)})
    words = unit(space.vectors[topic == 0].mean(axis=0))
    scores, _ = play(method, evidence_of(space, no=no, wanted=words))
    assert average_precision_score(topic == 0, scores) > 0.9


def test_avoided_words_push_their_photos_down(method):
    space, topic = clusters()
    space = Space(space.vectors, {"words": slice(0, 24)})
    first, second = (space.vectors[topic == kind].mean(axis=0) for kind in (0, 1))
    both = evidence_of(space, wanted=unit(first + second))
    gaps = []
    for evidence in (both, replace(both, avoided=unit(second))):
        scores, _ = play(method, evidence)
        gaps.append((scores[topic == 0].mean() - scores[topic == 1].mean()) / scores.std())
    assert gaps[1] > gaps[0] + 0.5


def test_the_same_evidence_gives_the_same_round(method):
    evidence = evidence_of(clusters()[0], [0, 8], [1, 2])
    first, second = play(method, evidence), play(method, evidence)
    np.testing.assert_array_equal(first[0], second[0])
    assert first[1] == second[1]


def test_it_reads_exactly_the_settings_that_it_lists(method):
    evidence = evidence_of(clusters(200, noise=1.5)[0], range(0, 80, 8), [*range(1, 8), 88])
    others = {"kernel": "polynomial", "cost": 0.1, "linear_cost": 50, "sparsity": 0.1}
    others["near_noes"] = 2
    for name, setting in SETTINGS.items():
        if name not in ("round_size", "regions"):  # The search applies these.
            base = Settings(kernel="polynomial") if name == "degree" else Settings(pool_size=40)
            other = others[name] if name in others else 3 * getattr(base, name)
            before = play(method, evidence, base)
            after = play(method, evidence, replace(base, **{name: other}))
            same = np.array_equal(before[0], after[0]) and before[1] == after[1]
            assert same != (name in method.settings), setting.name


def any_value(setting):
    if setting.choices:
        return st.sampled_from(setting.choices)
    return st.sampled_from([setting.default, setting.minimum, setting.maximum])


@pytest.mark.parametrize("name", METHODS)
@settings(max_examples=40, deadline=None, derandomize=True)
@given(
    chosen=st.builds(Settings, **{name: any_value(s) for name, s in SETTINGS.items()}),
    size=st.sampled_from([1, 2, 5, 60]),
    distinct=st.sampled_from([1, 3, 60]),
    scale=st.sampled_from([0, 1, 30]),
    answers=st.lists(st.booleans(), max_size=8),
)
def test_any_valid_settings_work_on_any_small_library(name, chosen, size, distinct, scale, answers):
    vectors = scale * clusters(60, width=4)[0].vectors[np.arange(size) % distinct]
    answers = np.array(answers[:size], bool)
    evidence = evidence_of(space_of(vectors), np.flatnonzero(answers), np.flatnonzero(~answers))
    play(METHODS[name], evidence, chosen)


def test_an_unknown_method_is_refused_with_the_choices():
    with pytest.raises(UserError, match=r"'gode'.*auto, goed, ted"):
        method_named("gode")
