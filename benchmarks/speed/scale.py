"""Prints every speed and memory figure beside its target. Run it on an idle Linux machine.

python benchmarks/speed.py [--rclip-python PYTHON] [--sizes 100000,1000000] [--keep FOLDER]
"""

import argparse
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
from goed_desktop import Library
from goed_desktop.retrieval.methods import METHODS
from goed_desktop.storage.store import Store

HERE = Path(__file__).parent
PROGRAM = [sys.executable, "-m", "goed_desktop"]
PARTS = ("others", "commands", "launch", "api", "rounds", "chores", "indexing")
PARTS += ("api_tasks", "window_tasks")
TARGETS = {
    # figure: (what it is, unit, target at 100,000, target at 1,000,000)
    "window auto": ("mark to painted results and questions, auto", "ms", 50, 200),
    "window goed": ("the same, goed", "ms", 150, 500),
    "window svm-active": ("the same, svm-active", "ms", 150, 500),
    **{f"api {name}": (f"a round through the API, {name}", "ms", 1000, None) for name in METHODS},
    "api auto": ("a round through the API, auto", "ms", 50, 200),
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


def of_task(part: str, name: str) -> tuple[str, str, int | None, int | None]:
    target = 50 if name.startswith("stall") else None
    return f"{part.split('_')[0]}: {name}", "" if "photos linked" in name else "ms", target, target


def show(title: str, figure: float, unit: str, target: float | None) -> None:
    verdict = (
        "" if target is None else f"target {target:,} {'met' if figure <= target else 'MISSED'}"
    )
    print(f"  {title:<52}{figure:>9,.{2 if unit == 's' else 0}f} {unit:<3} {verdict}", flush=True)


def seconds_of(*words: object, runs: int = 3) -> float:
    times = []
    for _ in range(runs):
        start = time.perf_counter()
        subprocess.run([*PROGRAM, *map(str, words)], check=True, capture_output=True)
        times.append(time.perf_counter() - start)
    return statistics.median(times)


def library_of(size: int, scratch: Path, data: Path) -> Path:
    folder = scratch / str(size) / "photos"
    if not folder.exists():
        os.environ["GOED_DESKTOP_HOME"] = str(scratch / "scenes")
        scenes = Library(data / "scenes", ["visual", "words"])
        scenes.index()
        real = scenes.corpus()
        os.environ["GOED_DESKTOP_HOME"] = str(folder.with_name("home"))
        large_library.make(folder, size, real, ["visual", "words"])
    os.environ["GOED_DESKTOP_HOME"] = str(folder.with_name("home"))
    with closing(Store()) as store:
        store.prefer("open search", None)
    return folder


def interaction(size: int, scratch: Path, data: Path, parts: list[str]) -> None:
    print(f"{size:,} photos, with vectors blended from real ones")
    folder, roll = library_of(size, scratch, data), scratch / f"roll-{time.time_ns()}"
    if "indexing" in parts:
        subprocess.run(
            [sys.executable, data.parent / "bench" / "camera_roll.py", roll, "200"], check=True
        )
        for photo in roll.rglob("*.jpg"):  # New bytes, in case the cache was kept.
            photo.write_bytes(photo.read_bytes() + roll.name.encode())
    for part in parts:
        if part == "commands":
            commands(size, scratch, data)
            continue
        with closing(Store()) as store:
            store.prefer("words", part == "window_tasks")
            store.prefer("text", part == "window_tasks")
        extra = {"STARTED": str(time.time()), "ROLL": str(roll)}
        if "api" not in part:  # As the program sets it for itself.
            extra["OPENBLAS_NUM_THREADS"] = "1"
        command = [sys.executable, HERE / "interaction.py", part, folder]
        for name, figure in json.loads(
            subprocess.check_output(command, env=os.environ | extra)
        ).items():
            title, unit, *targets = TARGETS.get(name) or of_task(part, name)
            show(
                title, figure, unit, dict(zip((100_000, 1_000_000), targets, strict=True)).get(size)
            )


def commands(size: int, scratch: Path, data: Path) -> None:
    folder, outside = library_of(size, scratch, data), data / "camera" / "Nikon D90.jpg"
    for title, target, *words in (
        ("a camera original, with visual", 1, "--like", outside, "--features", "visual"),
        ("the same, with words too", 1, "--like", outside),
        ("words", 2, "--text", "a boat"),
        ("a place", None, "--place", "Russia"),
        ("a keyword", None, "--mentions", "regatta"),
        ("written words", None, "--mentions", "total"),
        ("blurry", None, "--text", "blurry"),
    ):
        seconds = seconds_of("search", folder, *words, "--top", 100)
        show(f"search: {title}", seconds, "s", target if size == 10_000 else None)
    show("duplicates", seconds_of("duplicates", folder, "--json"), "s", None)


def others(scratch: Path, data: Path) -> None:
    show("--help", seconds_of("--help"), "s", 0.2)
    show("search --help", seconds_of("search", "--help"), "s", 0.2)
    os.environ["GOED_DESKTOP_HOME"] = str(scratch / "scenes")
    labels = ["--labels", data / "scenes" / "labels.csv", "--features", "visual"]
    for queries in (20, 200):
        seconds = seconds_of("evaluate", data / "scenes", *labels, "--queries", queries, runs=1)
        show(f"evaluate on 2,000 photos, {queries} queries", seconds, "s", None)
    for count, photos in ((100, data / "corel80" / "obj_bus"), (2000, data / "scenes")):
        os.environ["GOED_DESKTOP_HOME"] = tempfile.mkdtemp(dir=scratch)
        seconds = seconds_of("index", photos, "--features", "classic", runs=1)
        show(f"index {count:,} photos with classic", seconds, "s", None)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", nargs="?", type=Path, default=HERE.parents[1] / "shared" / "data")
    parser.add_argument(
        "--rclip-python", help="a Python with rclip installed, to time indexing against"
    )
    parser.add_argument("--sizes", default="1000,10000,100000,1000000")
    parser.add_argument("--parts", default=",".join(PARTS))
    parser.add_argument("--keep", type=Path, help="keep the large libraries here, for the next run")
    args = parser.parse_args()
    parts = args.parts.split(",")
    if not os.environ.get("DISPLAY"):
        os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
    with tempfile.TemporaryDirectory() as temporary:
        scratch = (args.keep or Path(temporary)).absolute()
        if "others" in parts:
            parts.remove("others")
            others(scratch, args.data)
        for size in filter(None, args.sizes.split(",")):
            interaction(int(size), scratch, args.data, parts)
    if args.rclip_python:
        subprocess.run(
            [sys.executable, HERE / "indexing.py", args.data, "--rclip-python", args.rclip_python],
            check=True,
        )


if __name__ == "__main__":
    main()
