import numpy as np
import pytest

from goed_desktop.evaluation.protocols import PROTOCOLS
from goed_desktop.evaluation.report import Report, Trial
from goed_desktop.evaluation.tasks import Task
from goed_desktop.evaluation.verdict import verdict_of

ASKED = np.arange(0, 70, 10)


def judged(*curves, asked=ASKED):
    """Each of `curves` is one contender's quality, by search and round."""
    searches = np.stack(curves, axis=1)
    trials = [
        Trial(Task("topic"), {"map": each, "questions": np.broadcast_to(asked, each.shape)})
        for each in searches
    ]
    return verdict_of(Report(PROTOCOLS["everyday"], tuple("ABCD")[: len(curves)], 0, 0, trials))


def learning(head_start=0, searches=20, asked=ASKED):
    """Searches differ far more than contenders do, so only pairing can tell those apart."""
    return np.linspace(0, 0.6, searches)[:, None] + (asked + head_start) / 200


def test_a_head_start_of_ten_answers_is_called_that():
    verdict = judged(learning(), learning(10))
    assert (verdict.winner, verdict.headline) == ("B", "B won")
    assert verdict.sentences == ["B needed 10 fewer answers than A for equally good results."]


def test_larger_rounds_are_no_advantage():
    asked = np.array([ASKED, 2 * ASKED])
    assert judged(learning(), learning(asked=asked[1]), asked=asked).headline == "A tie"


def test_a_rival_that_learns_nothing_loses_on_quality():
    verdict = judged(learning(), learning(asked=0 * ASKED))
    assert verdict.sentences == ["A scored 15 points in 100 more than B, on average."]


def test_two_can_tie_ahead_of_a_third():
    verdict = judged(learning(), learning(10), learning(10.5))
    assert (verdict.winner, verdict.headline) == (None, "A tie between C and B")
    assert "fewer answers than A" in verdict.sentences[-1]


@pytest.mark.parametrize("contenders", [2, 4])
def test_luck_seldom_beats_an_equal(contenders):
    random = np.random.default_rng(0)
    races = [
        judged(*(learning(searches=6) + random.normal(0, 0.1, (contenders, 6, 1))))
        for _ in range(300)
    ]
    assert np.mean([each.headline != "A tie" for each in races]) < 0.08


def test_undefined_figures_and_few_searches_give_no_winner():
    lacking = learning(10, searches=6)
    lacking[:, -1] = np.nan
    assert judged(learning(searches=6), lacking).winner == "B"
    lacking[:2] = np.nan
    assert judged(learning(searches=6), lacking).headline == "Too few searches to tell"
    assert judged(learning()) is None
