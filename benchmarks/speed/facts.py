"""What reading facts adds to indexing, and how soon the search box suggests.

`camera` gives a camera library, and `scenes` a Takeout folder of 20,000 files. The cost
is CPU time: that of reading a photo's facts, over that of indexing it without.
"""

import gzip
import json
import os
from dataclasses import replace
from datetime import date
from pathlib import Path

import numpy as np

from benchmarks.harness import (
    COUNT,
    NUMBER,
    fail_unless,
    sized,
)
from benchmarks.meters import cpu_seconds, cpu_timed
from goed_desktop import Library, Scope
from goed_desktop.base.locations import resource
from goed_desktop.base.progress import silent
from goed_desktop.library.catalogue import catalogue, changing
from goed_desktop.library.facts.index import store_terms
from goed_desktop.library.facts.records import note_sidecars, refresh_facts
from goed_desktop.library.facts.terms import terms_of
from goed_desktop.library.photos import Photos
from goed_desktop.media.metadata.fields import Facts
from goed_desktop.search.box.suggestions import suggest
from goed_desktop.search.box.vocabulary import Vocabulary

MOST_COST, MOST_MS, INDEXED = 0.05, 50, sized(100, 2)
TYPED = (
    *("dogs in Lisbon summer 2019", "Anna and Bob at the beach", "IMG_1235", "PXL_2001", "jpg"),
    *("christmas 2018", "March 2020", "last year", "turkey", "京都の桜", "München", "trip 12"),
    *("dogs in Lisbin", "Stefanie Smiht"),
)
rng = np.random.default_rng(0)

OPTIONS = {"--photos": {"type": int, "default": sized(1_000_000, 400)}}
PRINTS = (rf"Takeout: {NUMBER} ms on {COUNT} ms", rf"{COUNT} of \d+ keystrokes suggest")


def fill(folder: Path, sources: list[Path], count: int, *, takeout: bool) -> Library:
    folder.mkdir()
    for number in range(count):
        photo = folder / f"IMG_{number:05}.jpg"
        photo.write_bytes(
            sources[number % len(sources)].read_bytes() + bytes(folder) + b"%d" % number
        )
        if takeout:
            said = {
                "description": f"Photo number {number}",
                "photoTakenTime": {"timestamp": str(10**9 + number * 50_000)},
                "geoData": {"latitude": rng.uniform(40, 55), "longitude": rng.uniform(0, 25)},
                "people": [{"name": f"Person {number % 50}"}],
            }
            Path(f"{photo}.supplemental-metadata.json").write_text(json.dumps(said))
    (library := Library(folder, "visual")).folders.scan()
    return library


def cost(scratch: Path, sources: list[Path], count: int, *, takeout: bool) -> tuple[float, float]:
    """Seconds a photo: for its facts, and for the rest of indexing."""
    scratch.mkdir()
    library = fill(scratch / "all", sources, count, takeout=takeout)
    with catalogue() as db, changing(db):
        [(folder,)] = db.execute("SELECT max(id) FROM folders")
        db.execute("UPDATE files SET sidecars = NULL WHERE folder = ?", (folder,))
        names = dict.fromkeys(os.listdir(scratch / "all"), (0, 0, 0, 0))
        facts = cpu_seconds(lambda: note_sidecars(db, folder, names))
    facts += cpu_seconds(lambda: refresh_facts(library.inventory().photos, silent))
    fill(scratch / "warm-up", sources, 4, takeout=False).index()
    sample = fill(scratch / "sample", sources, INDEXED, takeout=False)
    refresh_facts(sample.inventory().photos, silent)
    return facts / count, cpu_seconds(sample.index) / INDEXED


def described(count: int) -> Photos:
    """A fifth have a caption of their own. There are 3,000 spots, 3,000 keywords and 300 people."""
    words = gzip.decompress(resource("english.txt.gz").read_bytes()).decode().split()
    spots = [(38.71, -9.14), (48.14, 11.57), (35.01, 135.77), (41.0, 29.0)]
    spots += map(tuple, rng.uniform((36, -9), (58, 40), (3000, 2)).tolist())
    people = ["Anna Schmidt", "Bob", *(f"{word.title()} Smith" for word in words[::200])]

    def common(items: list) -> object:
        return items[int(len(items) * rng.random() ** 3)]

    keywords = words[::20]
    with catalogue() as db, changing(db):
        sets = [
            store_terms(db, terms_of(facts))
            for number in range(count // 4)
            for caption in [
                " ".join(["the", *(common(words) for _ in range(7))]) * bool(number % 5)
            ]
            for tags in [{"keywords": (common(keywords),), "people": (common(people),)}]
            for facts in [Facts(position=common(spots), caption=caption, **tags)]
        ]
    names = [
        b"IMG_%04d.JPG" % (n % 10**4) if n % 2 else b"PXL_20%015d.jpg" % n for n in range(count)
    ]
    return replace(
        Photos.unnamed(count),
        folders=sorted(f"/photos/Trip {number}" for number in range(count // 200 + 1)),
        folder=np.arange(count) // 200,
        name=np.array(names),
        date=rng.uniform(0, 1.7e9, count),
        terms=rng.choice(sets, count).astype(np.int32),
    )


def main(options) -> None:
    os.environ["GOED_DESKTOP_HOME"], costs = str(options.scratch / "empty"), []
    for name, folder, count in (("Camera", "camera", 500), ("Takeout", "scenes", 10_000)):
        sources, takeout = sorted((options.data / folder).rglob("*.jpg")), name == "Takeout"
        facts, rest = cost(options.scratch / name, sources, sized(count, 4), takeout=takeout)
        print(f"{name}: {1000 * facts:.2f} ms on {1000 * rest:.0f} ms, {facts / rest:.1%}")
        costs.append(facts / rest)
    known = Vocabulary(described(options.photos), Scope(), date.today())
    print(f"Loading {options.photos:,} photos' names, once: {cpu_seconds(known.loaded):.1f} s")
    typed = [text[:end] for text in TYPED for end in range(1, len(text) + 1)]
    runs = {text: cpu_timed(suggest, text, known) for text in typed}
    ms = {text: 1000 * seconds for text, (_, seconds) in runs.items()}
    worst = max(ms, key=ms.__getitem__)
    print(f"{sum(bool(found) for found, _ in runs.values())} of {len(runs)} keystrokes suggest")
    print(f"A keystroke: median {np.median([*ms.values()]):.0f} ms, {ms[worst]:.0f} for {worst!r}")
    fail_unless(max(costs) <= MOST_COST and ms[worst] <= MOST_MS)
