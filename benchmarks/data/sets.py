"""The labelled libraries that `auto` is fitted and measured on, and the split of their topics."""

from functools import cache

import numpy as np

from benchmarks.data import products as auto_products
from benchmarks.harness import (
    ROOT,
    sized,
)
from goed_desktop.cli.terminal import progress_bar
from goed_desktop.evaluation.arena import click_on
from goed_desktop.evaluation.labels import read_labels
from goed_desktop.evaluation.tasks import held_out
from goed_desktop.evaluation.truth import Truth
from goed_desktop.search.library import Library
from goed_desktop.search.query.query import Answer, Query
from goed_desktop.search.search import Search

TUNING, REPORTING = 0, 1
"""In alphabetical order, the first, third, fifth... topics are for tuning."""

CATS_AND_DOGS = ("pet_cat", "wl_cat", "wl_cougr", "wl_lepoad", "wl_lion", "wl_tiger")
CATS_AND_DOGS += ("pet_dog", "wl_fox", "wl_wolf")

_NAMES = (
    "art_cybr=computer graphics, art_dino=dinosaur, bld_lighthse=lighthouse, "
    "bld_modern=modern building, bld_sculpt=sculpture, eat_feasts=food, obj_aviation=airplane, "
    "obj_balloon=hot air balloon, obj_cards=playing card, obj_decoys=duck decoy, "
    "obj_dish=porcelain dish, obj_eastregg=easter egg, obj_flags=flag, obj_moleculr=molecule, "
    "obj_orbits=planet, obj_steameng=steam engine, pl_mashroom=mushroom, sc_cloud=clouds, "
    "sc_firewrk=fireworks, sc_forests=forest, sc_iceburg=iceberg, sc_indoor=interior, "
    "sc_rockform=rock formation, sc_rural=countryside, sc_waterfal=waterfall, sp_ski=skiing, "
    "wl_buttrfly=butterfly, wl_cat=lynx, wl_cougr=cougar, wl_goat=mountain goat, "
    "wl_lepoad=leopard, wl_nests=nest, wl_owls=owl, wl_porp=dolphin, wl_primates=monkey, "
    "wl_roho=rhinoceros"
)
NAMES = dict(pair.split("=") for pair in _NAMES.split(", "))
"""What to type for corel80's folders, where their own last word will not do. Model-chosen."""
NAMELESS = ("art_1", "obj_234000", "obj_bob", "sc_", *(f"texture_{n}" for n in range(1, 7)))
WIDESPREAD = ("art_antiques", "art_cybr", "art_mural", "bld_modern", "bld_sculpt", "eat_feasts")
WIDESPREAD += ("fitness", "pl_foliage", "woman", "sc_")
"""Folders that start so hold things that other folders show too, so their true count is unknown."""
BOTH = ("visual", "words")


@cache
def corpus_of(folder, *features):
    library = Library(folder, list(features))
    with progress_bar() as progress:
        library.index(progress)
    return library.corpus()


def corel(data, half, features=("visual",)):
    corpus = corpus_of(data / "corel80", *features)
    return corpus, _half(Truth.from_folders(corpus.photos), half)


def scenes(data, half, features=BOTH):
    folder = data / "scenes"
    corpus = corpus_of(folder, *features)
    truth = read_labels(folder / "labels.csv", corpus.photos, folder).usual(len(corpus))
    return corpus, _half(truth, half)


def name_of(folder):
    return NAMES.get(folder, folder.split("_")[-1])


def named_corel(data, half):
    """With `words`, and each topic under the name that one would type."""
    corpus, truth = corel(data, half, BOTH)
    return corpus, Truth.of({name_of(n): t for n, t in truth.topics.items() if n not in NAMELESS})


def products(data, half, features=("visual",)):
    if not (folder := sized(ROOT / "build", data) / "products").is_dir():
        auto_products.make(data, folder)
    corpus = corpus_of(folder, *features)
    return corpus, _half(Truth.from_folders(corpus.photos), half)


def look_alikes(data, half):
    """A library of nothing but corel80's nine kinds of cat, dog, fox and wolf."""
    corpus, truth = corel(data, half)
    topics = Truth.from_folders(corpus.photos).topics
    kinds = sized(CATS_AND_DOGS, ("pet_cat", "pet_dog", "wl_fox"))
    return narrowed(corpus, truth, np.concatenate([topics[name] for name in kinds]))


def narrowed(corpus, truth, rows):
    """Just these rows, with the topics that keep at least two photos."""
    rows = np.unique(rows)
    topics = {name: np.flatnonzero(np.isin(rows, each)) for name, each in truth.topics.items()}
    return corpus.subset(rows), Truth.of({n: t for n, t in topics.items() if len(t) > 1})


def play(corpus, truth, count, random, start="example", absent=False, wrong_rate=0, noes=True):
    """Searches as in `everyday`, for a look inside: each yields (outcome, wanted) by round.

    With `absent`, the topic's photos are taken out of the library first. Without `noes`, the user
    only ever says yes.
    """

    def rounds(search, wanted):
        believed = wanted ^ (random.random(len(wanted)) < wrong_rate)
        for _ in range(7):
            yield search.outcome(), wanted
            asked = search.ask_rows()
            search.mark_rows(asked[believed[asked]].tolist(), Answer.YES)
            search.mark_rows(asked[~believed[asked] & noes].tolist(), Answer.NO)

    for batch in held_out(truth.topics, len(corpus), count, random):
        shared = corpus.subset(batch.database).unlabelled()
        for task in batch.tasks:
            wanted = np.isin(np.arange(len(corpus)), truth.topics[task.topic])
            kept = ~wanted if absent else batch.database
            click = click_on(corpus, task.example, task.topic) if start == "part" else None
            example = corpus.example(task.example, click)
            query = Query(text=task.topic) if start == "words" else Query((example,))
            searched = corpus.subset(kept).unlabelled() if absent else shared
            yield rounds(Search(searched, query), wanted[kept])


def _half(truth, half):
    return truth.only(sorted(truth.topics)[half::2])
