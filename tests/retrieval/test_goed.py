"""GOED against its formulas, written out the slow way."""

from itertools import islice

import numpy as np
import pytest
from scipy.optimize import minimize

from goed_desktop.retrieval.kernels import deformation, laplacian
from goed_desktop.retrieval.marks import unmarked
from goed_desktop.retrieval.methods import METHODS
from goed_desktop.retrieval.selectors.design import descend, design, pool_kernel
from goed_desktop.retrieval.settings import Settings
from tests.retrieval.cases import clusters, distances, evidence_of, paper_width


def naive_laplacian(points, neighbours):
    near = np.argsort(distances(points, points), axis=1)[:, 1 : neighbours + 1]
    every = range(len(points))
    links = np.array([[float(j in near[i] or i in near[j]) for j in every] for i in every])
    return np.diag(links.sum(axis=1)) - links


def equation_12(left, right, nodes, width, gamma):
    def k(a, b):
        return np.exp(-distances(a, b) / width)

    graph = naive_laplacian(nodes, 4)
    middle = np.linalg.inv(np.eye(len(nodes)) + graph @ k(nodes, nodes)) @ graph
    return k(left, right) - gamma * k(left, nodes) @ middle @ k(nodes, right)


def gram_of(size, seed):
    points = np.random.default_rng(seed).normal(size=(size, 3))
    return np.exp(-distances(points, points) / 6)


def objective(gram, beta, sparsity):
    """Equation 21, with the best α for this β."""
    alpha = np.linalg.solve(np.diag(1 / beta) + gram, gram)
    residual = np.eye(len(gram)) - alpha
    error = np.trace(residual.T @ gram @ residual)
    return error + (np.square(alpha) / beta[:, None]).sum() + sparsity * beta.sum()


@pytest.mark.parametrize("gamma", [0.1, 1, 8])
def test_the_deformed_kernel_is_equation_12(gamma):
    points = np.random.default_rng(0).normal(size=(30, 5))
    gram = np.exp(-distances(points, points) / 7)
    deformed = gram @ deformation(gram, laplacian(points, 4), gamma, 30)
    np.testing.assert_allclose(deformed, equation_12(points, points, points, 7, gamma), atol=1e-9)


def test_the_design_sees_the_pool_deformed_along_pool_and_marks():
    space, _ = clusters(60)
    evidence, pool = evidence_of(space, [0, 8], [1, 2]), np.arange(20, 60)
    points = space.vectors[pool]
    nodes = np.concatenate([points, evidence.points])
    expected = equation_12(points, points, nodes, paper_width(points), 0.5)
    np.testing.assert_allclose(
        pool_kernel(evidence, pool, Settings(gamma=0.5)), expected, atol=1e-3
    )


def test_the_ranker_is_ridge_regression_in_the_deformed_kernel():
    space, _ = clusters(120)
    evidence, chosen = evidence_of(space, [0, 8], [1, 2, 3]), Settings(gamma=0.7, pool_size=40)
    undeformed = METHODS["lsrr"].ranker(evidence, chosen).scores
    pool = [row for row in np.argsort(-undeformed) if row not in evidence.rows][:40]
    marks, labels = evidence.points, np.array([1, 1, -1, -1, -1])
    nodes = np.concatenate([marks, space.vectors[pool]])
    deformed = equation_12(space.vectors, marks, nodes, paper_width(marks), 0.7)
    weights = np.linalg.inv(deformed[evidence.rows] + 1e-3 * np.eye(5)) @ (labels - labels.mean())
    scores = METHODS["goed"].ranker(evidence, chosen).scores
    np.testing.assert_allclose(scores, deformed @ weights + labels.mean(), atol=2e-3)


def test_gamma_zero_is_ted():
    evidence = evidence_of(clusters()[0], [0, 8], [1, 2, 3])

    def round_of(name, gamma):
        method, chosen = METHODS[name], Settings(gamma=gamma)
        ranking = method.ranker(evidence, chosen)
        return ranking.scores, method.selector(evidence, ranking, unmarked(evidence), 10, chosen)

    ted = round_of("ted", 1)
    np.testing.assert_equal(round_of("goed", 0), ted)
    np.testing.assert_allclose(round_of("goed", 1e-6)[0], ted[0], atol=1e-4)
    assert list(round_of("goed", 1)[1]) != list(ted[1])


@pytest.mark.parametrize("seed", range(5))
@pytest.mark.parametrize("sparsity", [0.1, 2, 500])
def test_the_objective_never_rises(seed, sparsity):
    gram = gram_of(40, seed)
    objectives = [objective(gram, beta, sparsity) for beta in islice(descend(gram, sparsity), 25)]
    assert np.diff(objectives).max() <= 1e-9
    assert objectives[-1] < objectives[0]


def test_the_steps_are_equations_27_and_29():
    gram, alpha = gram_of(15, 0), np.ones((15, 15))
    beta = np.sqrt(np.square(alpha).sum(axis=1) / 2)
    for found in islice(descend(gram, 2), 4):
        alpha = np.linalg.inv(np.diag(1 / beta) + gram) @ gram
        beta = np.sqrt(np.square(alpha).sum(axis=1) / 2)
        np.testing.assert_allclose(found, beta)


def test_the_steps_reach_a_general_solvers_optimum():
    size, sparsity = 7, 1.0
    gram = gram_of(size, 1)
    features = np.linalg.cholesky(gram).T

    def equation_21(values):
        beta, alpha = values[:size], values[size:].reshape(size, size)
        error = np.square(features - features @ alpha).sum()
        return error + (np.square(alpha) / beta[:, None]).sum() + sparsity * beta.sum()

    bounds = [(1e-6, None)] * size + [(None, None)] * size**2
    start = np.ones(size + size**2)
    best = minimize(equation_21, start, method="SLSQP", bounds=bounds, options={"ftol": 1e-10})
    *_, beta = islice(descend(gram, sparsity), 2000)
    assert objective(gram, beta, sparsity) == pytest.approx(best.fun, rel=1e-4)
    np.testing.assert_allclose(beta, best.x[:size], atol=0.01)


def test_single_precision_picks_what_double_does():
    gram = gram_of(150, 0)
    single, double = (np.argsort(-design(gram.astype(kind), 100))[:10] for kind in ("f4", "f8"))
    np.testing.assert_array_equal(single, double)


def test_a_small_pool_gets_a_design_at_the_papers_sparsity():
    gram = gram_of(30, 0)
    assert np.square(gram).sum(axis=1).max() < 100
    assert design(gram, 100).max() > 0.05


def test_questions_spread_over_the_clusters_where_the_top_ones_do_not():
    space, topic = clusters(150, topics=5, noise=0.3)
    evidence = evidence_of(space, [0])

    def clusters_asked(method):
        ranking = method.ranker(evidence, Settings(pool_size=500))
        return len(
            set(
                topic[
                    method.selector(
                        evidence, ranking, unmarked(evidence), 15, Settings(pool_size=500)
                    )
                ]
            )
        )

    assert clusters_asked(METHODS["goed"]) >= 4
    assert clusters_asked(METHODS["lsrr"]) == 1
