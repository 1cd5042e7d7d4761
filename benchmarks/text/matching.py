"""How long a search of recognised text takes, with text in every one of 100,000 photos."""

import os

import numpy as np

from benchmarks.harness import (
    COUNT,
    sized,
)
from benchmarks.meters import cpu_seconds, cpu_timed
from goed_desktop.arrays import Lookup
from goed_desktop.arrays.text_search import english_words
from goed_desktop.library.catalogue import catalogue, changing
from goed_desktop.library.written import cache
from goed_desktop.vision.ocr.boxes import Line

PHOTOS, WORDS = sized(100_000, 1200), 40
TYPED = "the", "total", "station", "international", "parking ticket", "42.50", "东京"

PRINTS = (rf"total +{COUNT} photos", r"Forgetting")


def lines(rng):
    """Photo after photo. Words are as frequent as Zipf's law has it, and a tenth are prices."""
    words = sorted(english_words())
    words = np.array([*TYPED[:3], *rng.permutation(words), *TYPED[3:]], object)
    while True:
        count = rng.geometric(10 / WORDS)
        rows = words[(len(words) ** rng.random((count, 9))).astype(int) - 1]
        texts = (f"{' '.join(row)} {rng.random() * 100:.2f}" for row in rows)
        yield [Line(text, ((0.5, 0.5),) * 4, bytes(len(text))) for text in texts]


def main(options):
    os.environ["GOED_DESKTOP_HOME"] = str(options.scratch / "empty")
    rng = np.random.default_rng(0)
    every = dict(zip(rng.integers(-(2**63), 2**63, PHOTOS).tolist(), lines(rng), strict=False))
    with catalogue() as db, changing(db):
        db.executemany("INSERT INTO hashes (hash) VALUES (?)", zip(every))
    cache.store(every)
    for typed in TYPED:
        found, seconds = cpu_timed(cache.holding, typed)
        print(f"{typed:16}{len(found):7} photos in {1000 * seconds:.0f} ms")
    kept = Lookup(np.array(list(every)[1000:], np.int64))
    print(f"Forgetting 1,000 of them: {cpu_seconds(cache.keep_only, kept):.1f} s")
