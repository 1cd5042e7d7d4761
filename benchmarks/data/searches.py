"""Searches whose number of matches runs from none to half of the library, to draw a line in.

The libraries are `scenes`, 30 photos of each of corel80's folders, parts of those two, and large
ones blended from them.
"""

import csv
import shutil
from collections import defaultdict
from dataclasses import dataclass, replace
from itertools import combinations
from pathlib import Path

import numpy as np

from benchmarks.data.large_library import OWN_SHARE, noisy
from benchmarks.data.sets import BOTH, NAMELESS, WIDESPREAD, corpus_of, name_of
from benchmarks.harness import sized
from goed_desktop.evaluation.arena import click_on
from goed_desktop.evaluation.labels import read_labels
from goed_desktop.evaluation.truth import Truth
from goed_desktop.search.corpus.corpus import Corpus
from goed_desktop.search.query.query import Answer, Query
from goed_desktop.search.search import Search

A_FOLDER, FEWEST, LARGE = 30, sized(10, 2), sized(50_000, 100)
_MAMMALS = "wl_c wl_d wl_elephant wl_fox wl_g wl_h wl_lepoad wl_lion wl_p wl_r wl_t wl_w pet_"
MERGED = {
    "animal": "wl_ pet_",
    "big cat": "wl_cat wl_cougr wl_lepoad wl_lion wl_tiger",
    "bird": "wl_eagle wl_owls wl_nests obj_decoys",
    "building": "bld_castle bld_lighthse bld_modern",
    "food": "eat_",
    "landscape": "sc_au sc_cloud sc_fo sc_ice sc_mountain sc_rock sc_rural sc_sunset sc_wa",
    "mammal": _MAMMALS,
    "pet": "pet_",
    "plant": "pl_flower pl_foliage obj_bonsai",
    "texture": "texture_",
    "vehicle": "obj_aviation obj_bus obj_car/ obj_ship obj_steameng obj_train",
    "wild animal": "wl_",
}
"""Broad subjects, by how the names of their folders start. Model-chosen."""


@dataclass(frozen=True, eq=False)
class Case:
    """One simulated search, among some `rows` of a corpus."""

    kind: str
    text: str
    corpus: Corpus
    wanted: np.ndarray
    rows: np.ndarray
    start: str = "words"
    rounds: int = 3
    avoid: str = ""
    wrong_rate: float = 0
    noes: bool = True

    def play(self, seed):
        """Yields the outcome and what is wanted, before any answer and after each round."""
        random, rows, query = np.random.default_rng(seed), self.rows, Query(text=self.text)
        if self.start != "words":
            example = int(random.choice(np.flatnonzero(self.wanted)))
            click = click_on(self.corpus, example, self.text) if self.start == "part" else None
            rows, query = rows[rows != example], Query((self.corpus.example(example, click),))
        corpus = self.corpus if len(rows) == len(self.corpus) else self.corpus.subset(rows)
        search, wanted = Search(corpus, replace(query, avoid=self.avoid)), self.wanted[rows]
        believed = wanted ^ (random.random(len(rows)) < self.wrong_rate)
        yield search.outcome(), wanted
        for _ in range(self.rounds):
            asked = search.ask_rows()
            search.mark_rows(asked[believed[asked]].tolist(), Answer.YES)
            search.mark_rows(asked[~believed[asked] & self.noes].tolist(), Answer.NO)
            yield search.outcome(), wanted

    def among(self, kind, size, random, holding=None, **changes):
        """The same in a smaller library, which may hold just so many matches."""
        rows = random.permutation(self.rows)
        if holding is not None:
            rows = np.append(rows[self.wanted[rows]][:holding], rows[~self.wanted[rows]])
        return replace(self, kind=kind, rows=np.sort(rows[:size]), **changes)


def cases(options, half):
    random = np.random.default_rng(half)
    every = [*_in_scenes(options.data, half, random), *_in_corel(options, half, random)]
    every += list(_in_large(every, random))
    return [
        case
        for case in every
        if case.wanted[case.rows].sum() >= sized(8, 1)
        or case.kind.endswith(("lone", "absent", "few"))
    ]


def scenes(data, half):
    """The corpus, every label's photos, and this half of the labels on up to half of them."""
    folder = data / "scenes"
    corpus = corpus_of(folder, *BOTH)
    truth = read_labels(folder / "labels.csv", corpus.photos, folder)
    labels = {name: np.isin(range(len(corpus)), rows) for name, rows in truth.topics.items()}
    usual = sorted(truth.usual(len(corpus)).topics)
    others = [n for n in labels if n not in usual and FEWEST <= labels[n].sum() <= len(corpus) / 2]
    others.sort(key=lambda name: -labels[name].sum())
    return corpus.unlabelled(), labels, (usual[half::2] + others[half::2])[: sized(None, 1)]


def _in_scenes(data, half, random):
    corpus, labels, names = scenes(data, half)
    visual, areas = corpus_of(data / "scenes", "visual").unlabelled(), _areas(data / "scenes")
    for number, name in enumerate(names):
        wanted = labels[name]
        kind = "scenes, common" if wanted.mean() > sized(0.1, 1) else "scenes, rare"
        case = Case(kind, name, corpus, wanted, np.arange(len(corpus)), rounds=sized(6, 3))
        yield from (case, replace(case, start="example"))
        case, small = replace(case, rounds=3), (200, 500)[number % 2]
        yield case.among("scenes, small", small, random)
        if number % 2:
            yield case.among("scenes, small", 400, random, corpus=visual, start="example")
        if number % 4 == 0:
            yield replace(case, kind="scenes", start="part")
        if wanted.sum() >= 24:  # Labels on tiny things are much of what makes `scenes` hard.
            large = areas[name] >= np.median(areas[name][wanted])
            plain = replace(case, rows=np.flatnonzero(large | ~wanted))
            yield plain.among("scenes, large things", 540, random, int(0.3 * wanted.sum()) + 4)
        if wanted.mean() <= sized(0.1, 1):
            yield case.among("scenes, absent", (200, 1000)[number % 2], random, 0, rounds=2)
            yield case.among("scenes, lone", (1000, 200)[number % 2], random, 1, rounds=0)


def _areas(folder):
    """By label and photo, the share of the frame that it covers."""
    photos = corpus_of(folder, *BOTH).photos
    rows = {photos.path(row).name: row for row in range(len(photos))}
    areas = defaultdict(lambda: np.zeros(len(photos)))
    with (folder / "labels.csv").open() as file:
        for each in csv.DictReader(file):
            areas[each["label"]][rows[Path(each["file"]).name]] = float(each.get("area", 1))
    return areas


def corel_folder(options):
    if not (folder := options.keep / "corel").exists():
        for source in sorted((options.data / "corel80").iterdir()):
            (folder / source.name).mkdir(parents=True)
            for path in np.random.default_rng(0).permutation(sorted(source.iterdir()))[:A_FOLDER]:
                shutil.copyfile(path, folder / source.name / path.name)
    return folder


def _in_corel(options, half, random):
    corpus, visual = (corpus_of(corel_folder(options), *each) for each in (BOTH, ["visual"]))
    folders, rows = Truth.from_folders(corpus.photos).topics, np.arange(len(corpus))
    corpus, visual = corpus.unlabelled(), visual.unlabelled()
    for number, folder in enumerate(sorted(folders)[half::2][: sized(None, 1)]):
        case = Case("corel", name_of(folder), corpus, np.isin(rows, folders[folder]), rows)
        example = replace(case, start="example", corpus=(corpus, visual)[number % 2])
        yield example
        if number % 2 == 0:
            yield example.among("corel, small", 200, random, (30, 12)[number % 4 > 0])
        if number % 5 == 0:
            yield example.among("corel, absent", 500, random, 0, rounds=2)
        if folder in NAMELESS:
            continue
        yield case
        holding, size = ((30, 200), (12, 200), (30, 80))[number % 3]
        yield case.among("corel, small", size, random, holding)
        if not folder.startswith(WIDESPREAD):
            yield case.among("corel, few", (200, 1000, 40)[number % 3], random, 5)
            for size in (200, 2000):
                yield case.among("corel, absent", size, random, 0, rounds=2 * (size == 200))
                yield case.among("corel, lone", size, random, 1, rounds=2 * (size == 200))
    for name in sorted(MERGED)[half::2][: sized(None, 1)]:
        starts = tuple(MERGED[name].split())
        held = [row for n, each in folders.items() if f"{n}/".startswith(starts) for row in each]
        for start in ("words", "example"):
            case = Case("corel, merged", name, corpus, np.isin(rows, held), rows, start)
            yield replace(case, rounds=sized(6, 3))
            yield case.among(case.kind, 3 * len(held), random, len(held))
            yield case.among(case.kind, 200, random, 60)


def _in_large(cases, random):
    """Some of the searches from an example, among their library's photos and blends of two."""
    for name, step in (("corel", 2), ("scenes", 4)):
        some = [case for case in cases if case.kind.startswith(name) and case.start == "example"]
        some = [case for case in some if len(case.rows) == len(case.corpus)][::step]
        real = some[0].corpus.space.block("visual").vectors[:]
        own, other = random.integers(len(real), size=(2, LARGE))
        own[: len(real)] = other[: len(real)] = range(len(real))
        blends = noisy(OWN_SHARE * real[own] + (1 - OWN_SHARE) * real[other], random)
        corpus = Corpus.of_vectors({"visual": blends})
        for number, case in enumerate(some):
            wanted, size = case.wanted[own], (LARGE, LARGE // 5)[number % 2]
            rows = np.flatnonzero(wanted | ~case.wanted[other])
            large = Case(f"{name}, large", case.text, corpus, wanted, rows, "example")
            yield large.among(large.kind, size, random)
            if case.kind == "corel":
                large = replace(large, rows=rows[~wanted[rows] | (rows < len(real))])
                yield large.among("corel, large, few", size, random, 4)


def conjunctions(data, half):
    """Searches for two things at once, which eight photos or more hold together, or none does."""
    corpus, labels, names = scenes(data, half)
    random, rows = np.random.default_rng(0), np.arange(len(corpus))
    names = [name for name in sized(names, list(labels)[:4]) if labels[name].sum() >= sized(20, 1)]
    both = [(f"{a} and {b}", labels[a] & labels[b]) for a, b in combinations(names, 2)]
    for kind, counts in (("there", range(sized(8, 1), len(rows))), ("absent", [0])):
        found = [each for each in both if each[1].sum() in counts]
        for n in random.permutation(len(found))[: sized(60, 1)]:
            yield (case := Case(kind, found[n][0], corpus, found[n][1], rows, rounds=1))
            yield case.among(f"{kind}, among 300", 300, random, 12)


def pairs(data, half):
    """Searches for one thing without another, which 30% to 70% of its photos hold; and those."""
    corpus, labels, names = scenes(data, half)
    found = [
        (name, other)
        for name in names
        for other in labels
        if sized(30, 1) <= labels[name].sum() <= 500 and labels[other].sum() <= 1000
        if other != name and sized(0.3, 0) <= labels[other][labels[name]].mean() <= 0.7
    ]
    for n in np.random.default_rng(0).permutation(len(found))[: sized(60, 1)]:
        name, other = found[n]
        wanted, rows = labels[name] & ~labels[other], np.arange(len(corpus))
        yield Case("without", name, corpus, wanted, rows, avoid=other), labels[other]
