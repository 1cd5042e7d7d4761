"""What the quick pipeline costs in quality, against 32-bit networks at 224 pixels.

The reference sees a full decode, with no preview between, and merges no tokens. A search by
words alone is also scored with the text tower in 32 bits.
"""

from dataclasses import replace
from functools import cache, partial
from pathlib import Path

import numpy as np
from joblib import Parallel, delayed

from benchmarks.data.miniature import labels_of
from benchmarks.harness import (
    JOBS,
    SHARE,
    sized,
)
from goed_desktop.arrays.vocabulary import vocabulary
from goed_desktop.evaluation.arena import Contender
from goed_desktop.evaluation.metrics import average_precision
from goed_desktop.evaluation.protocols import PROTOCOLS
from goed_desktop.evaluation.race import evaluate
from goed_desktop.evaluation.report import margin_of
from goed_desktop.evaluation.truth import Truth
from goed_desktop.library.features import FEATURES, words
from goed_desktop.media.decode import decode
from goed_desktop.media.preview import PREVIEW_SIDE, encode_preview, open_preview
from goed_desktop.search.corpus.corpus import Corpus
from goed_desktop.vision.networks import dinov2, siglip
from goed_desktop.vision.networks.download import fetch
from goed_desktop.vision.networks.graph import Weights
from goed_desktop.vision.networks.runtime import open_session, pixels_of

TOWERS = {"visual": partial(dinov2.image_tower, regions=1), "words": siglip.image_tower}
TOWERS = sized(TOWERS, {"visual": TOWERS["visual"]})  # The other is slow to build in 32 bits.
TARGET = -0.01

PARTS = "camera", "scenes", "corel80"
OPTIONS = JOBS | {
    "--features": {"nargs": "+", "choices": list(TOWERS), "default": list(TOWERS)},
    "--corel-step": {"type": int, "default": sized(5, 2), "help": "take every so many photos"},
    "--method": {"default": "auto"},
    "--queries": {"type": int, "default": sized(600, 2)},
}
PRINTS = (
    rf"cosine to a full decode {SHARE}",
    rf"corel80-\d visual: no marks {SHARE} -> {SHARE}",
)


def quick(name, path):
    preview = open_preview(encode_preview(decode(path, PREVIEW_SIDE).image))
    return FEATURES[name].extract([preview])[0]


def undrafted(name, path):
    return FEATURES[name].extract([decode(path).image])[0]


def reference(name, path):
    masks = {"masks": np.ones((1, 196), np.float32)} if name == "words" else {}
    return exact_tower(name).run(None, {"pixels": pixels_of(decode(path).image, 224)} | masks)[0][0]


@cache
def exact_tower(name):
    return open_session(TOWERS[name](weights_of(name), 224, exact=True))


@cache
def weights_of(name):
    model = FEATURES[name].model
    return fetch(model.repository, model.revision, model.sources[0], lambda done: None)


def exact_texts(texts):
    """As `words.embed_text`, with the tower and its tokens' embeddings in 32 bits."""
    tower = open_session(siglip.text_tower(weights_of("words"), words.TEXT_LENGTH, exact=True))
    table = Weights(weights_of("words"))["text_model.embeddings.token_embedding.weight"]
    for text in texts:
        tokens = (table[words.tokens_of(prompt.format(text))] for prompt in words.PROMPTS)
        prompted = np.mean([tower.run(None, {"tokens": each})[0][0] for each in tokens], axis=0)
        yield prompted - vocabulary().mean


def vectors(way, name, paths, options, title):
    kept = options.keep / f"{title}.{name}.{way.__name__}.npy"
    if kept.exists():
        return np.load(kept)
    first = way(name, paths[0])  # Loads the network once, before the threads start.
    rest = Parallel(options.jobs, prefer="threads")(delayed(way)(name, path) for path in paths[1:])
    found = np.array([first, *rest])
    np.save(kept, found)
    return found


def scenes(data):
    labels = labels_of(data)
    labels = sized(labels, {label: labels[label][:2] for label in ("bed", "car")})
    paths = sorted({path for some in labels.values() for path in some})
    rows = {path: row for row, path in enumerate(paths)}
    topics = {label: map(rows.get, some) for label, some in labels.items()}
    return paths, Truth.of(topics).usual(len(paths))


def corel(data, step):
    paths, topics = sorted((data / "corel80").glob("*/*"), key=Path.as_posix)[::step], {}
    paths = sized(paths, paths[:3])
    for row, path in enumerate(paths):
        topics.setdefault(path.parent.name, []).append(row)
    return paths, Truth.of(topics)


def compare(title, paths, truth, options):
    found = {
        way: {name: vectors(way, name, paths, options, title) for name in options.features}
        for way in (reference, quick)
    }
    protocol = replace(PROTOCOLS["everyday"], queries=options.queries, rounds=3)
    for names in dict.fromkeys([*((name,) for name in options.features), tuple(options.features)]):
        contenders = [
            Contender(
                way.__name__, Corpus.of_vectors({n: found[way][n] for n in names}), options.method
            )
            for way in found
        ]
        scores = evaluate(contenders, truth, protocol, jobs=options.jobs).values("map")
        (before, after), change = scores.mean(axis=0), scores[:, 1, -1] - scores[:, 0, -1]
        print(
            f"{title} {'+'.join(names)}: no marks {before[0]:.3f} -> {after[0]:.3f}, "
            f"30 marks {before[-1]:.3f} -> {after[-1]:.3f} "
            f"({change.mean():+.3f} ± {margin_of(change):.3f}; target {TARGET} or better)"
        )
    if title == "scenes" and "words" in options.features:
        compare_words(found[reference]["words"], found[quick]["words"], truth)


def compare_words(exact_photos, our_photos, truth):
    def precisions(photos, texts):
        pairs = zip(texts, truth.topics.values(), strict=True)
        return np.array(
            [average_precision(np.isin(np.argsort(-photos @ text), rows)) for text, rows in pairs]
        )

    exact, ours = list(exact_texts(truth.topics)), list(map(words.embed_text, truth.topics))
    before = precisions(exact_photos, exact)
    for towers, photos, texts in (
        ("image tower", our_photos, exact),
        ("text tower", exact_photos, ours),
        ("two towers", our_photos, ours),
    ):
        change = (after := precisions(photos, texts)) - before
        print(
            f"scenes by words alone, {len(before)} topics, with our {towers}: mAP "
            f"{before.mean():.3f} -> {after.mean():.3f} "
            f"({change.mean():+.3f} ± {margin_of(change):.3f})"
        )


def compare_decodes(paths, names):
    for name in names:
        ours, full = (np.array([way(name, path) for path in paths]) for way in (quick, undrafted))
        cosines = ours @ full.T
        same, others = cosines.diagonal(), cosines[~np.eye(len(paths), dtype=bool)]
        print(
            f"camera {name}: cosine to a full decode {same.mean():.3f} (least {same.min():.3f}); "
            f"to another photo at most {others.max():.3f}"
        )


def main(options):
    for name in options.features:
        FEATURES[name].prepare()
    if "camera" in options.parts:
        compare_decodes(sorted((options.data / "camera").iterdir()), options.features)
    if "scenes" in options.parts:
        compare("scenes", *scenes(options.data), options)
    if "corel80" in options.parts:
        compare(f"corel80-{options.corel_step}", *corel(options.data, options.corel_step), options)
