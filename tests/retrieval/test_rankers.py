"""Each of the other methods against an independent reference."""

import numpy as np
import pytest
from sklearn.kernel_ridge import KernelRidge
from sklearn.svm import SVC

from goed_desktop.retrieval.marks import MOST_OF_A_KIND, thinned, unmarked
from goed_desktop.retrieval.methods import METHODS
from goed_desktop.retrieval.rankers.tsvm import transduce
from goed_desktop.retrieval.settings import Settings
from tests.retrieval.cases import clusters, distances, evidence_of, paper_width, space_of, unit

SPACE, _ = clusters(200, noise=1.2)
EVIDENCE = evidence_of(SPACE, [0, 8, 16, 24], [1, 2, 3, 4, 5, 6, 7], rounds=[0, *[1, 2] * 5])
POINTS, RELEVANT = EVIDENCE.points, EVIDENCE.relevant


def scores_of(name, evidence=EVIDENCE, **chosen):
    return METHODS[name].ranker(evidence, Settings(**chosen)).scores


def same_order(first, second):
    return np.corrcoef(first, second)[0, 1] > 0.99999


def test_nearest_is_cosine_to_the_example():
    assert same_order(scores_of("nearest"), SPACE.vectors @ SPACE.vectors[0])


def test_rocchio_is_cosine_to_twice_yes_minus_no():
    query = 2 * POINTS[RELEVANT].mean(axis=0) - POINTS[~RELEVANT].mean(axis=0)
    assert same_order(scores_of("rocchio"), SPACE.vectors @ unit(query))


def test_lsrr_is_kernel_ridge_on_centred_labels():
    labels = np.where(RELEVANT, 1, -1)
    model = KernelRidge(alpha=0.3, kernel="rbf", gamma=1 / paper_width(POINTS))
    expected = model.fit(POINTS, labels - labels.mean()).predict(SPACE.vectors) + labels.mean()
    np.testing.assert_allclose(scores_of("lsrr", ridge=0.3), expected, atol=1e-3)


def test_the_polynomial_kernel_is_the_usual_one_about_the_librarys_mean():
    centred = SPACE.vectors - SPACE.vectors.mean(axis=0)
    longest = np.square(centred[EVIDENCE.rows]).sum(axis=1).max()
    labels = np.where(RELEVANT, 1, -1)
    model = KernelRidge(alpha=0.1, kernel="poly", degree=3, gamma=0.5 / longest, coef0=0.5)
    expected = model.fit(centred[EVIDENCE.rows], labels - labels.mean()).predict(centred)
    assert same_order(scores_of("lsrr", kernel="polynomial", degree=3, ridge=0.1), expected)


@pytest.mark.parametrize(
    ("name", "model"),
    [
        ("svm", SVC(C=100, gamma=1 / paper_width(POINTS))),
        ("tsvm-sal", SVC(C=100, gamma=0.5 / paper_width(POINTS))),
        ("linear-svm", SVC(kernel="linear", class_weight="balanced")),
    ],
)
def test_the_machines_match_scikit_learns(name, model):
    expected = model.fit(POINTS, RELEVANT).decision_function(SPACE.vectors)
    np.testing.assert_allclose(scores_of(name), expected, atol=5e-3)


def test_svm_active_asks_at_the_boundary_and_svm_at_the_top():
    line = space_of(np.linspace(-1, 1, 21)[:, None])

    def question(name, *marks):
        evidence, method = evidence_of(line, *marks), METHODS[name]
        ranking = method.ranker(evidence, Settings())
        return method.selector(evidence, ranking, unmarked(evidence), 1, Settings())[0]

    assert question("svm-active", [20], [0]) == 10
    assert question("svm", [20], [0]) == question("svm-active", [20]) == 19


def two_bands(size):
    """Two long parallel bands, with a mark at opposite ends: the marks alone cut across both."""
    random = np.random.default_rng(0)
    upper = np.arange(size) % 2 == 0
    points = np.c_[random.uniform(-1.5, 1.5, size), np.where(upper, 1, -1)]
    points += random.normal(0, 0.05, points.shape)
    points[:2, 0] = 1.5, -1.5
    return points, upper


def test_transduction_swaps_labels_until_the_boundary_lies_in_the_gap():
    points, upper = two_bands(60)
    gram = np.exp(-distances(points, points) / 8)
    first_guess = gram[:, 0] > gram[:, 1]
    assert (first_guess == upper).mean() < 0.9
    np.testing.assert_array_equal(transduce(gram, upper[:2], 0.5, 100), upper)


def test_tsvm_sal_beats_the_plain_machine_in_its_first_cycle():
    points, upper = two_bands(1000)
    evidence = evidence_of(space_of(points), [0], [1])
    plain, transductive = (
        np.mean((scores_of(name, evidence, yes_share=0.5) > 0) == upper)
        for name in ("svm-active", "tsvm-sal")
    )
    assert plain < 0.85 < 0.93 < transductive


def test_bda_is_the_closed_form_when_every_direction_separates():
    points = np.random.default_rng(0).normal(size=(80, 3)) * [1, 2, 3]
    points[:10] *= 0.3
    evidence = evidence_of(space_of(points), range(10), range(10, 30))
    offsets = points - points[:10].mean(axis=0)
    yes, no = (part.T @ part / len(part) for part in (offsets[:10], offsets[10:30]))
    yes, no = (0.9 * s + 0.1 * np.trace(s) / 3 * np.eye(3) for s in (yes, no))
    metric = np.linalg.inv(yes) @ no @ np.linalg.inv(yes)
    expected = -np.einsum("ij,jk,ik->i", offsets, metric, offsets)
    np.testing.assert_allclose(scores_of("bda", evidence), expected, rtol=1e-3)


def test_gbda_is_the_positive_part_of_a_difference_of_scatters():
    yes, no = POINTS[RELEVANT].astype(float), POINTS[~RELEVANT]
    centre = yes.mean(axis=0)

    def scatter(gaps):
        return np.mean([np.outer(gap, gap) for gap in gaps], axis=0)

    near = scatter([a - no[j] for a in yes for j in np.argsort(distances(a[None], no)[0])[:4]])
    # Four yeses with four neighbours are all linked; each link counts twice in trace(L).
    graph = scatter([yes[i] - yes[j] for i in range(4) for j in range(i)]) / 2
    gains, directions = np.linalg.eigh(near - 10 * (scatter(yes - centre) + graph))
    expected = -np.square((SPACE.vectors - centre) @ directions) @ np.sqrt(np.maximum(gains, 0))
    np.testing.assert_allclose(scores_of("gbda", near_noes=4), expected, atol=1e-3)


@pytest.mark.parametrize("name", ["bda", "gbda"])
def test_biased_methods_find_a_kind_that_has_noes_on_both_sides(name):
    grid = np.random.default_rng(0).uniform(-3, 3, (500, 2))
    wanted = abs(grid[:, 0]) < 0.5
    evidence = evidence_of(space_of(grid), np.flatnonzero(wanted)[:8], np.flatnonzero(~wanted)[:20])
    assert wanted[np.argsort(-scores_of(name, evidence))[:40]].mean() > 0.9


def test_thinning_keeps_the_example_the_latest_and_the_rarer_kind():
    space, _ = clusters(2000)
    kept = thinned(evidence_of(space, range(5), range(5, 2000), rounds=range(2000))).rows
    assert len(kept) == 5 + MOST_OF_A_KIND
    assert {*range(5), *range(1900, 2000)} <= set(kept)
