"""Fits the weights in resources/blend.json, on the tuning topics alone.

It plays some 450 searches with the weights as they are, so run it twice after a large change.
"""

import json
from itertools import islice

import numpy as np
from scipy.optimize import minimize
from threadpoolctl import threadpool_limits

from benchmarks.data import sets
from benchmarks.data.sets import TUNING, narrowed
from benchmarks.harness import (
    COUNT,
    NUMBER,
    sized,
)
from goed_desktop.evaluation.truth import Truth
from goed_desktop.retrieval.auto.blend import Signals, chance, kinds_of
from goed_desktop.retrieval.auto.pool import HEAD, SURVEY
from goed_desktop.search.corpus.corpus import Corpus
from goed_desktop.search.query.query import Answer

PRINTS = (rf'"order": \[\[-?{NUMBER}', rf"Fitted on {COUNT} rounds")


def libraries(data, random):
    """Many kinds of library and user, so that the weights suit none in particular."""
    corel, scenes = sets.corel(data, TUNING), sets.scenes(data, TUNING)
    named = sets.named_corel(data, TUNING)
    classic = sets.corel(data, TUNING, ["classic"])
    corpus, truth = corel
    topics, everything = list(truth.topics.values()), np.arange(len(corpus))

    def some(count):
        return [topics[n] for n in random.choice(len(topics), count, replace=False)]

    def thin(rows, share):
        return rows[random.random(len(rows)) < share]

    yield scenes, 45, {}
    yield scenes, 45, {"start": "words"}
    yield scenes, 23, {"start": "part"}
    yield sets.scenes(data, TUNING, ["visual"]), 23, {}
    yield scenes, 10, {"wrong_rate": 0.1, "start": "words"}
    yield corel, 10, {"wrong_rate": 0.1}
    yield scenes, 10, {"noes": False, "start": "words"}
    yield narrowed(*corel, thin(everything, 0.3)), 10, {"noes": False}
    yield corel, 40, {}
    yield narrowed(*named, thin(everything, 0.3)), 30, {"start": "words"}
    yield classic, 10, {}
    yield narrowed(*named, thin(everything, 0.05)), 15, {"start": "part"}
    yield sets.look_alikes(data, TUNING), 25, {}
    common = np.concatenate([thin(rows, 1 - 5 / len(rows)) for rows in topics])
    rare = thin(np.setdiff1d(everything, common), 0.6)
    yield narrowed(*corel, rare), 20, {}
    yield narrowed(*named, rare), 15, {"start": "words"}
    for number in range(sized(24, 2)):  # A few topics, from a handful of photos each to hundreds.
        rows = thin(np.concatenate(some(3 + number % 4)), (0.07, 0.2, 1)[number % 3])
        yield narrowed(*(corel if number % 4 else classic), rows), 2, {}
    for _ in range(sized(8, 1)):  # A small folder, with a few photos of what is sought.
        sought = [random.choice(rows, random.integers(2, 5), replace=False) for rows in some(2)]
        others = random.choice(np.setdiff1d(everything, np.concatenate(topics)), 150)
        rows = np.concatenate([*sought, others])
        yield narrowed(*corel, rows), 2, {}
        yield narrowed(*named, rows), 1, {"start": "words"}
    for _ in range(sized(2, 0)):  # Topics larger than the pool, as blends of two of their photos.
        blends = [corpus.space.vectors[random.choice(rows, (2, 1500))] for rows in some(8)]
        vectors = np.concatenate([0.7 * first + 0.3 * second for first, second in blends])
        large = Truth.of({str(n): range(1500 * n, 1500 * (n + 1)) for n in range(8)})
        yield (Corpus.of_vectors({"visual": vectors}), large), 4, {}
    yield sets.products(data, TUNING), 41, {}


def rounds(seed, library, count, user):
    """For each round: its signals, the pool's weights and truth, and how many were found."""
    played = []
    for search in sets.play(*library, sized(count, 1), np.random.default_rng(seed), **user):
        for outcome, wanted in islice(search, 5):
            pool, signals = outcome.ranking.pool, outcome.ranking.signals
            signals = signals._replace(scores=_padded(signals.scores[pool.marks :]))
            found = np.count_nonzero(wanted & (outcome.answers == Answer.YES.value))
            played.append((signals, _padded(pool.stands_for), _padded(wanted[pool.rows]), found))
    return played


def _padded(values):
    padded = np.zeros((HEAD + SURVEY, *values.shape[1:]), np.float32)
    padded[: len(values)] = values
    return padded


def fitted(played, weights):
    """The order is fitted for mAP, and then the chances for likelihood. Zeros stay zero."""
    signals, shown, wanted, found = zip(*played, strict=True)
    signals = Signals(*map(np.array, zip(*signals, strict=True)))
    shown, wanted, found = np.array(shown), np.array(wanted), np.array(found, "f4")[:, None]
    total = found + np.vecdot(shown, wanted)[:, None]

    def order(weights, rounds=slice(None)):
        mixed = (kinds_of(signals, weights["gate"]) @ weights["order"]).astype(np.float32)
        return (signals.scores[rounds] @ mixed[rounds, :, None])[..., 0]

    def fit_order(rounds, *free):
        some = shown[rounds], wanted[rounds]

        def loss(weights):
            best = np.argsort(-order(weights, rounds))
            count, right = (np.take_along_axis(each, best, 1) for each in some)
            right *= count
            above = found[rounds] + count.cumsum(axis=1) + 1e-9
            precisions = (found[rounds] + right.cumsum(axis=1)) / above
            return -np.mean(np.vecdot(right, precisions) / (total[rounds, 0] + 1))

        def varied(steps):
            changed = {name: each.copy() for name, each in weights.items()}
            for step, (name, place) in zip(steps, free, strict=True):
                changed[name][place] += step * max(abs(changed[name][place]), 1)
            return changed

        def penalised(steps):  # mAP is flat and noisy, so a weight moves only if that pays.
            return loss(varied(steps)) + 0.005 * steps @ steps

        simplex = 0.4 * np.eye(len(free) + 1, len(free), -1)
        options = {"initial_simplex": simplex, "maxfev": 14 * len(free)}
        best = minimize(penalised, simplex[0], method="Nelder-Mead", options=options)
        weights.update(varied(best.x))

    def after_first(kind):
        return [("order", (kind, n)) for n in np.flatnonzero(weights["order"][kind])[1:]]

    gate = [("gate", n) for n in range(len(weights["gate"]))]
    learnt = np.flatnonzero(~signals.opening.any(axis=1))
    fit_order(learnt, *gate, *after_first(0), *after_first(1))
    for opening in range(2):
        fit_order(np.flatnonzero(signals.opening[:, opening]), *after_first(2 + opening))

    # Each round costs the logarithm of its loss, so that a few hopeless searches do not rule.
    kinds, scores, costs = kinds_of(signals, weights["gate"]), order(weights), shown / (total + 5)
    is_free = weights["level"] != 0

    def calibration(numbers):
        level = np.zeros(is_free.shape)
        steepness, level[is_free] = np.split(numbers, [len(level)])
        return {"steepness": steepness, "level": level}

    def loss(numbers):
        steepness, level = ((kinds @ each).astype("f4") for each in calibration(numbers).values())
        levels = np.vecdot(level, signals.signs) - signals.log_size
        odds = steepness[:, None] * scores + levels.astype("f4")[:, None]
        losses = np.vecdot(costs, np.logaddexp(0, odds) - wanted * odds).astype(float) + 2
        errors = costs * (chance(odds) - wanted) / losses[:, None].astype("f4")
        by_level = (kinds.T * errors.sum(axis=1)) @ signals.signs
        return np.log(losses).sum(), np.append(np.vecdot(errors, scores) @ kinds, by_level[is_free])

    start = np.append(weights["steepness"], weights["level"][is_free])
    return weights | calibration(minimize(loss, start, jac=True, options={"gtol": 0.2}).x)


def main(options):
    file = options.output("resources/blend.json")
    cases = libraries(options.data, np.random.default_rng(0))
    before = {name: np.array(each, float) for name, each in json.loads(file.read_text()).items()}
    with threadpool_limits(1):
        played = [each for seed, case in enumerate(cases) for each in rounds(seed, *case)]
        weights = fitted(played, before)
    lines = (f' "{name}": {each.round(2).tolist()}' for name, each in weights.items())
    file.write_text("{\n" + ",\n".join(lines) + "\n}\n")
    print(f"Fitted on {len(played):,} rounds:", file.read_text())
