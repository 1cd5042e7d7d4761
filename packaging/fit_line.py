"""Fits the weights in resources/line.json, on the tuning topics alone.

It plays some 850 searches with the weights as they are, so run it twice after a large change.
"""

import json
from dataclasses import replace

import numpy as np
from scipy.optimize import minimize
from scipy.special import expit, log_softmax, logsumexp, softmax
from threadpoolctl import threadpool_limits

from benchmarks.data import searches
from benchmarks.data.sets import TUNING
from benchmarks.harness import COUNT, NUMBER
from goed_desktop.retrieval.auto.count import BEST, SEVERAL, guess_of

PRINTS = (rf'"extent": \[-?{NUMBER}', rf"Fitted on {COUNT} rounds")
ENOUGH_MATCHES = 40
"""A larger topic's labels count as so many, since no hypothesis on the grid fits them exactly."""
ROUND_WEIGHTS = (0.5, 1.5, 1, 1)
RIDGE = 0.01


def tuning_cases(options):
    """Some of the users err, some never say no, and some seek a few photos among thousands."""
    cases = searches.cases(options, TUNING)
    some = [case for case in cases if case.rounds >= 3]
    erring = [replace(case, kind="erring", wrong_rate=0.05) for case in some[::9]]
    silent = [replace(case, kind="no noes", noes=False) for case in some[4::9]]
    random, whole = np.random.default_rng(0), [case for case in cases if case.kind == "corel"]
    rare = [case.among("corel, few", None, random, 2 + n % 4) for n, case in enumerate(whole[::3])]
    return cases + erring + silent + rare


def words_of(outcome, wanted):
    pool, evidence = outcome.ranking.pool, outcome.evidence
    return evidence.phrase.fits(evidence.space.take(pool.rows))[1], pool.stands_for, wanted.sum()


def round_of(outcome, wanted):
    """For each hypothesis: its terms, its log share of the grid, and all labels' likelihood."""
    extent, pool = outcome.ranking.extent, outcome.ranking.pool
    truth = wanted[pool.rows]
    likelihood = (
        np.log(np.where(truth, extent.chances, 1 - extent.chances) + 1e-6) @ pool.stands_for
    )
    tempered = likelihood * min(1, ENOUGH_MATCHES / (truth @ pool.stands_for + 1))
    return extent.terms - extent.terms.mean(axis=0), np.log(extent.steps), tempered


def fitted_bar(words, start):
    """For the least error in the log count, with a loss that forgives the hopeless."""
    several = [each for each in words if each[2] > SEVERAL]

    def loss(bar):
        errors = []
        for fits, stands_for, count in several:
            passing = expit((fits - bar @ [1, np.sort(fits)[-BEST:].mean()]) / 0.005)
            errors.append(np.log((passing @ stands_for + 1) / (count + 1)))
        return np.log1p(2 * np.square(errors)).sum()

    return minimize(loss, start, method="Nelder-Mead", options={"xatol": 1e-3}).x


def fitted_presence(words, start):
    signs = np.array([guess_of(fits, stands_for).signs for fits, stands_for, _ in words])
    sides = np.array([1 if count > SEVERAL else -1 for *_, count in words])

    def loss(weights):
        return np.logaddexp(0, -sides * (signs @ weights)).sum() + RIDGE * _moved(weights, start)

    return minimize(loss, start).x


def fitted_extent(rounds, weights, start):
    """For the likelihood of all the labels under the posterior."""
    terms, steps, truth = map(np.array, zip(*rounds, strict=True))
    scale = terms.std(axis=(0, 1)) + 1e-9
    terms = (terms / scale).astype(np.float32)

    def loss(scaled):
        posterior = log_softmax(steps + terms @ scaled.astype(np.float32), axis=1)
        errors = (np.exp(posterior) - softmax(posterior + truth, axis=1)) * weights[:, None]
        gradient = np.tensordot(errors.astype(np.float32), terms) + 2 * RIDGE * scaled
        return RIDGE * scaled @ scaled - weights @ logsumexp(posterior + truth, axis=1), gradient

    return minimize(loss, start * scale, jac=True, options={"gtol": 0.1}).x / scale


def _moved(weights, start):
    return np.square(weights - start).sum()


def main(options):
    file, words, rounds, counted = options.output("resources/line.json"), [], [], []
    before = {name: np.array(each, float) for name, each in json.loads(file.read_text()).items()}
    with threadpool_limits(1):
        for seed, case in enumerate(tuning_cases(options)):
            for weight, (outcome, wanted) in zip(ROUND_WEIGHTS, case.play(seed), strict=False):
                if case.start == "words" and not len(outcome.evidence.points):
                    words.append(words_of(outcome, wanted))
                if len(outcome.ranking.pool.rows):
                    rounds.append(round_of(outcome, wanted))
                    counted.append(weight)
        weights = {
            "bar": fitted_bar(words, before["bar"]),
            "presence": fitted_presence(words, before["presence"]),
            "extent": fitted_extent(rounds, np.array(counted), before["extent"]),
        }
    lines = (f' "{name}": {each.round(3).tolist()}' for name, each in weights.items())
    file.write_text("{\n" + ",\n".join(lines) + "\n}\n")
    print(f"Fitted on {len(rounds):,} rounds:", file.read_text())
