"""What the quick pipeline costs in quality, against 32-bit networks at 224 pixels.

The reference sees a full decode, with no preview between, and merges no tokens.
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
from goed_desktop.vision.networks.runtime import open_session, pixels_of

TOWERS = {"visual": partial(dinov2.image_tower, regions=1), "words": siglip.image_tower}
TOWERS = sized(TOWERS, {"visual": TOWERS["visual"]})  # The other is slow to build in 32 bits.
TARGET = -0.01

OPTIONS = JOBS | {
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
    model = FEATURES[name].model
    weights = fetch(model.repository, model.revision, model.sources[0], lambda done: None)
    return open_session(TOWERS[name](weights, 224, exact=True))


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
        way: {name: vectors(way, name, paths, options, title) for name in TOWERS}
        for way in (reference, quick)
    }
    protocol = replace(PROTOCOLS["everyday"], queries=options.queries, rounds=3)
    for names in sized((["visual"], ["words"], ["visual", "words"]), (["visual"],)):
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
    if title == "scenes" and "words" in TOWERS:
        for way in found:
            scores = [
                average_precision(
                    np.isin(np.argsort(-found[way]["words"] @ words.embed_text(topic)), rows)
                )
                for topic, rows in truth.topics.items()
            ]
            print(f"scenes by words alone, {way.__name__} image tower: mAP {np.mean(scores):.3f}")


def compare_decodes(paths):
    for name in TOWERS:
        ours, full = (np.array([way(name, path) for path in paths]) for way in (quick, undrafted))
        cosines = ours @ full.T
        same, others = cosines.diagonal(), cosines[~np.eye(len(paths), dtype=bool)]
        print(
            f"camera {name}: cosine to a full decode {same.mean():.3f} (least {same.min():.3f}); "
            f"to another photo at most {others.max():.3f}"
        )


def main(options):
    for name in TOWERS:
        FEATURES[name].prepare()
    compare_decodes(sorted((options.data / "camera").iterdir()))
    compare("scenes", *scenes(options.data), options)
    compare(f"corel80-{options.corel_step}", *corel(options.data, options.corel_step), options)
