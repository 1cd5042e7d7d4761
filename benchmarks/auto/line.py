"""Measures the line, the range and "done", and updates their tables in docs/measurements.md.

Once the photos are indexed, it takes about three minutes of processor time.
"""

from collections import defaultdict
from dataclasses import replace
from typing import NamedTuple

import numpy as np
from threadpoolctl import threadpool_limits

from benchmarks.auto.races import kept
from benchmarks.data import searches, sets
from benchmarks.data.sets import BOTH, REPORTING, TUNING
from benchmarks.harness import COUNT, SHARE, TUNING_FLAG, print_table, publish, sized
from goed_desktop.evaluation.metrics import f1, ranking_metrics
from goed_desktop.search.query.query import Query
from goed_desktop.search.search import Search

OPTIONS = TUNING_FLAG
PRINTS = (rf"scenes, rare \| words \| 1 \| {SHARE}", rf"dog {COUNT}", rf"30 answers \|.*{SHARE}")
STARTS = {"words": "words", "example": "an example", "part": "a click"}
NARROWER = {
    "corel": {
        "dog": ("black dog", "dog on a beach"),
        "car": ("red car", "car on grass"),
        "horse": ("white horse", "horse with a foal"),
    },
    "scenes": {
        "bed": ("red bed", "bed with a lamp"),
        "car": ("red car", "car in the snow"),
        "sofa": ("white sofa", "sofa and a fireplace"),
    },
}


class Round(NamedTuple):
    """What one outcome says, against the truth."""

    truth: int
    matches: int
    map: float
    f1: float
    best_f1: float
    held: float
    count_range: tuple[int, int] | None
    done: bool
    wrongly_absent: bool
    """Nothing is found, though the top ten hold three matches."""

    @classmethod
    def of(cls, outcome, wanted):
        truth, order = int(wanted.sum()), outcome.order
        figures = ranking_metrics(order, wanted, outcome.answers != 0) if truth else {}
        return cls(
            *(truth, outcome.matches, figures.get("map"), f1(outcome.is_match, wanted)),
            *(figures.get("best-f1"), (outcome.is_match & wanted).sum() / max(truth, 1)),
            *(outcome.count_range, outcome.settled),
            outcome.absent and wanted[order[:10]].sum() >= 3,
        )


def half_of(options):
    return TUNING if options.tuning else REPORTING


def played(options, is_empty=False):
    """Each search's rounds, by kind and start: of subjects that are there, or else all but not."""

    def play():
        groups = defaultdict(list)
        for seed, case in enumerate(searches.cases(options, half_of(options))):
            rounds = [tuple(Round.of(*each)) for each in case.play(seed)]  # As can be pickled.
            groups[case.kind, STARTS[case.start]].append(rounds)
        return sorted(groups.items(), key=lambda pair: (pair[0][1] != "words", *pair[0][::-1]))

    return [
        (names, [list(map(Round._make, each)) for each in group])
        for names, group in kept(options, f"line.{half_of(options)}", play)
        if names[0].endswith(("absent", "lone")) == is_empty
    ]


def means(group, figure, rounds, form=".2f"):
    """After each of these numbers of rounds, if the searches ran so long."""
    values = ([figure(each[n]) for each in group if n < len(each)] for n in rounds)
    return ", ".join(f"{np.mean(each):{form}}" for each in values if each)


def lines(options):
    yield "in", "from", "searches", "the line's F1", "short of the best line's by", "mAP"
    for names, group in played(options):
        yield (
            *(*names, str(len(group)), means(group, lambda r: r.f1, (0, 1, 3))),
            means(group, lambda r: r.best_f1 - r.f1, (0, 1, 3), ".3f"),
            means(group, lambda r: r.map, (1, 3, 6), ".3f"),
        )


def ranges(options):
    yield (
        *("in", "from", "the range holds", "its most over its least"),
        *("done", "rightly", "done in time, if easy"),
    )
    for names, group in played(options):
        ends = np.array([[each[n].count_range for n in (1, 3)] for each in group])
        widths = np.median(ends[..., 1] / np.maximum(ends[..., 0], 1), axis=0)
        firsts = [next(r for r in each if r.done) for each in group if any(r.done for r in each)]
        easy = [any(r.done for r in each[:4]) for each in group if each[0].best_f1 > 0.9]
        yield (
            *names,
            means(group, lambda r: r.count_range[0] <= r.truth <= r.count_range[1], (1, 3), ".0%"),
            ", ".join(f"{each:.1f}" for each in widths),
            f"{len(firsts)} of {len(group)}",
            str(sum(r.held >= 0.85 for r in firsts)),
            f"{sum(easy)} of {len(easy)}",
        )


def absences(options):
    yield "in", "from", "searches", "at most two matches", "none"
    for names, group in played(options, is_empty=True):
        few = means(group, lambda r: r.matches <= 2, (0, 1), ".0%")
        yield *names, str(len(group)), few, means(group, lambda r: not r.matches, (0, 1), ".0%")
    wrong = [any(r.wrongly_absent for r in each) for _, group in played(options) for each in group]
    yield "three matches in the top ten", "any", str(len(wrong)), "", f"{np.mean(wrong):.0%}"


def without(options):
    def figures(outcome, wanted, avoided):
        top = outcome.order[outcome.answers[outcome.order] == 0][:10]
        judged = Round.of(outcome, wanted)
        return avoided[top].mean(), judged.map, judged.f1

    def play():
        found = []
        for seed, (case, avoided) in enumerate(searches.pairs(options.data, half_of(options))):
            plain = next(replace(case, avoid="").play(seed))
            found.append([figures(*each, avoided) for each in (plain, *case.play(seed))])
        return np.mean(found, axis=0)[[0, 1, 2, 4]]

    yield "", "the avoided thing in the top ten", "mAP", "the line's F1"
    titles = ("with nothing avoided", "no answers", "10 answers", "30 answers")
    rows = kept(options, f"without.{half_of(options)}", play)
    for title, (share, quality, line) in zip(titles, rows, strict=True):
        yield title, f"{share:.0%}", f"{quality:.3f}", f"{line:.2f}"


def conjunctions(options):
    groups = defaultdict(list)
    for seed, case in enumerate(searches.conjunctions(options.data, half_of(options))):
        groups[case.kind].append([Round.of(*each) for each in case.play(seed)])
    yield "the two together are", "searches", "the line's F1", "at most two matches"
    for kind, group in groups.items():
        line = means(group, lambda r: r.f1, (0, 1)) if group[0][0].truth else ""
        yield kind, str(len(group)), line, means(group, lambda r: r.matches <= 2, (0, 1), ".0%")


def phrases(options):
    yield "in", "matches", "narrower"
    folders = {"corel": searches.corel_folder(options), "scenes": options.data / "scenes"}
    for name, texts in NARROWER.items():
        corpus = sets.corpus_of(folders[name], *BOTH).unlabelled()
        for text, narrower in list(texts.items())[: sized(None, 1)]:
            wide, *narrow = (
                f"{each} {Search(corpus, Query(text=each)).outcome().matches}"
                for each in (text, *narrower[: sized(None, 1)])
            )
            yield name, wide, ", ".join(narrow)


PARTS = {part.__name__: part for part in (lines, ranges, absences, without, conjunctions, phrases)}


def main(options):
    with threadpool_limits(1):
        for part in options.parts:
            rows = list(PARTS[part](options))
            if options.tuning or part == "phrases":
                print_table(rows)
            else:
                publish(options.output("docs/measurements.md"), part, rows)
