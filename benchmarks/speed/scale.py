"""Every speed and memory figure of a large library beside its target.

Run it on an idle Linux machine.
"""

import json
import os
import statistics
import subprocess
import sys
import tempfile
import time
from contextlib import closing
from pathlib import Path

from benchmarks.data import large_library
from benchmarks.harness import (
    COUNT,
    NUMBER,
    ROOT,
    sized,
)
from benchmarks.meters import PROGRAM
from benchmarks.speed.indexing import camera_roll
from goed_desktop.retrieval.methods import METHODS
from goed_desktop.storage.store import Store

PARTS = ("others", "commands", "launch", "api", "rounds", "chores", "indexing")
PARTS += ("api_tasks", "window_tasks")
TARGETS = {
    # figure: (what it is, unit, target at 100,000, target at 1,000,000)
    "window auto": ("mark to painted results and questions, auto", "ms", 50, 200),
    "window goed": ("the same, goed", "ms", 150, 500),
    "window svm-active": ("the same, svm-active", "ms", 150, 500),
    **{f"api {name}": (f"a round through the API, {name}", "ms", 1000, None) for name in METHODS},
    "api auto": ("a round through the API with its exact pass, auto", "ms", 1000, 10_000),
    "api goed": ("a round through the API, goed", "ms", 150, 500),
    "api svm-active": ("a round through the API, svm-active", "ms", 150, 500),
    "launch": ("launch to a grid of thumbnails", "s", 1.5, 3),
    "memory": ("peak private memory while searching", "MiB", 600, 1144),
    "mapped": ("mapped files beside it, the program's own included", "MiB", None, None),
    "rescan": ("rescan with no change", "s", 2, 20),
    **{
        f"stall {doing}": (f"longest stall of the window, {doing}", "ms", 50, 50)
        for doing in ("starting", "scrolling", "selecting", "searching", "comparing", "indexing")
    },
    "first search": ("a launch's first search", "ms", None, None),
    **{f"sort {by}": (f"sort all by {by}", "ms", None, None) for by in ("newest", "name")},
    **{
        f"filter {by}": (f"filter by {by}", "ms", None, None)
        for by in ("folder", "date", "type", "place")
    },
    "open saved": ("open a saved search", "ms", None, None),
    "stacks": ("find all stacks", "ms", None, None),
    "export": ("export a tenth as CSV", "ms", None, None),
}

OPTIONS = {
    "--sizes": {"type": int, "nargs": "+", "default": sized([10**n for n in range(3, 7)], [150])}
}
PRINTS = (
    rf"questions, auto +{COUNT} ms",
    rf"API, goed +{COUNT} ms",
    rf"search: words +{NUMBER} s",
    rf"window: photos linked +{COUNT}",
    rf"api: first words +{COUNT} ms",
)


def of_task(part: str, name: str) -> tuple[str, str, int | None, int | None]:
    target = 50 if name.startswith("stall") else None
    return (
        f"{part.split('_')[0]}: {name}",
        "" if name.startswith("photos") else "ms",
        target,
        target,
    )


def show(title: str, figure: float, unit: str, target: float | None) -> None:
    verdict = (
        "" if target is None else f"target {target:,} {'met' if figure <= target else 'MISSED'}"
    )
    print(f"  {title:<52}{figure:>9,.{2 if unit == 's' else 0}f} {unit:<3} {verdict}", flush=True)


def seconds_of(*words: object, runs: int = sized(3, 1)) -> float:
    times = []
    for _ in range(runs):
        start = time.perf_counter()
        subprocess.run([*PROGRAM, *map(str, words)], check=True, capture_output=True)
        times.append(time.perf_counter() - start)
    return statistics.median(times)


def interaction(folder: Path, size: int, options) -> None:
    print(f"{size:,} photos, with vectors blended from real ones")
    large_library.enter(folder)
    with closing(Store()) as store:
        store.prefer("open search", None)
    roll = options.scratch / f"roll-{time.time_ns()}"
    if "indexing" in options.parts:
        camera_roll(options, roll, sized(200, 2))
        for photo in roll.rglob("*.jpg"):  # New bytes, in case the cache was kept.
            photo.write_bytes(photo.read_bytes() + roll.name.encode())
    for part in (part for part in options.parts if part != "others"):
        if part == "commands":
            commands(folder, size, options.data)
            continue
        with closing(Store()) as store:
            store.prefer("words", part == "window_tasks")
            store.prefer("text", part == "window_tasks")
        extra = {"STARTED": str(time.time()), "ROLL": str(roll)}
        if "api" not in part:  # As the program sets it for itself.
            extra["OPENBLAS_NUM_THREADS"] = "1"
        command = [sys.executable, "-m", "benchmarks.speed.interaction", part, folder]
        for name, figure in json.loads(
            subprocess.check_output(command, env=os.environ | extra, cwd=ROOT)
        ).items():
            title, unit, *targets = TARGETS.get(name) or of_task(part, name)
            show(
                title, figure, unit, dict(zip((100_000, 1_000_000), targets, strict=True)).get(size)
            )


def commands(folder: Path, size: int, data: Path) -> None:
    outside = data / "camera" / "Nikon D90.jpg"
    searches = (
        ("a camera original, with visual", 1, "--like", outside, "--features", "visual"),
        ("the same, with words too", 1, "--like", outside),
        ("words", 2, "--text", "a boat"),
        ("a place", None, "--place", "Russia"),
        ("a keyword", None, "--mentions", "regatta"),
        ("written words", None, "--mentions", "total"),
        ("blurry", None, "--text", "blurry"),
    )
    for title, target, *words in sized(searches, searches[::2]):
        seconds = seconds_of("search", folder, *words, "--top", 100)
        show(f"search: {title}", seconds, "s", target if size == 10_000 else None)
    show("duplicates", seconds_of("duplicates", folder, "--json"), "s", None)


def others(scratch: Path, data: Path) -> None:
    show("--help", seconds_of("--help"), "s", 0.2)
    show("search --help", seconds_of("search", "--help"), "s", 0.2)
    labels = ["--labels", data / "scenes" / "labels.csv", "--features", "visual"]
    labels += sized([], ["--rounds", 1])
    for queries in sized((20, 200), (1,)):
        seconds = seconds_of("evaluate", data / "scenes", *labels, "--queries", queries, runs=1)
        show(f"evaluate on scenes, {queries} queries", seconds, "s", None)
    for photos in (data / "corel80" / "obj_bus", data / "scenes")[: sized(2, 1)]:
        count = len(list(photos.rglob("*.jpg")))
        os.environ["GOED_DESKTOP_HOME"] = tempfile.mkdtemp(dir=scratch)
        seconds = seconds_of("index", photos, "--features", "classic", runs=1)
        show(f"index {count:,} photos with classic", seconds, "s", None)


def main(options) -> None:
    if not os.environ.get("DISPLAY"):
        os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
    sizes = options.sizes if set(options.parts) - {"others"} else ()
    folders = {size: large_library.of_size(size, options) for size in sizes}
    if "others" in options.parts:
        others(options.scratch, options.data)
    for size, folder in folders.items():
        interaction(folder, size, options)
