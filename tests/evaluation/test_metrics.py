import numpy as np
import pytest
from scipy import stats
from sklearn.metrics import average_precision_score, f1_score, precision_recall_curve

from goed_desktop.evaluation.metrics import f1, ranking_metrics
from goed_desktop.evaluation.report import margin_of


@pytest.mark.parametrize("seed", range(5))
def test_metrics_match_scikit_learns(seed):
    random = np.random.default_rng(seed)
    wanted, marked = random.random((2, 300)) < 0.2
    scores = wanted + random.normal(size=300)
    order = np.argsort(-scores)
    figures = ranking_metrics(order, wanted, marked)
    precision, recall, _ = precision_recall_curve(wanted, scores)
    expected = {
        "map": average_precision_score(wanted, scores),
        "map-unmarked": average_precision_score(wanted[~marked], scores[~marked]),
        "precision@20": wanted[order[:20]].mean(),
        "recall@50": wanted[order[:50]].sum() / wanted.sum(),
        "r-precision": wanted[order[: wanted.sum()]].mean(),
        "best-f1": (2 * precision * recall / (precision + recall + 1e-12)).max(),
    }
    assert {name: figures[name] for name in expected} == pytest.approx(expected)
    assert f1(scores > 1, wanted) == pytest.approx(f1_score(wanted, scores > 1))


def test_with_nothing_left_to_find_the_unmarked_figure_is_undefined():
    wanted = np.array([True, False, False])
    figures = ranking_metrics(np.arange(3), wanted, marked=wanted)
    assert np.isnan(figures["map-unmarked"])
    assert (figures["map"], figures["precision@10"]) == (1, 1 / 3)


def test_the_margin_is_students_and_skips_undefined_values():
    values = np.array([0.2, 0.5, 0.6, 0.9])
    low, high = stats.ttest_1samp(values, 0).confidence_interval()
    assert margin_of(np.r_[values, np.nan]) == pytest.approx((high - low) / 2)
    assert np.isnan(margin_of(values[:1]))
