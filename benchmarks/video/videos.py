"""Videos: indexing speed and memory, finding a shot, and whether length alone wins.

python benchmarks/video.py [speed] [finding] [length] [--data DATA] [--clips FOLDER]

Needs ffmpeg, and Linux or macOS. The clips take ten minutes to make; FOLDER keeps them.
"""

import argparse
import csv
import json
import os
import random
import shutil
import subprocess
import sys
import tempfile
import time
from collections import defaultdict
from dataclasses import replace
from pathlib import Path

import numpy as np

from benchmarks.video.clips import PHONE_4K, PHONE_1080P, SPARSE_KEYS, plan, record

GOED = [sys.executable, "-m", "goed_desktop"]


def speed(photos: list[Path], clips: Path, scratch: Path) -> None:
    """Whole processes from an empty cache. A start with one photo is timed and taken off."""
    (scratch / "one").mkdir()
    shutil.copy(photos[0], scratch / "one")
    starts = {
        features: min(index(scratch / "one", features)[0] for _ in range(2))
        for features in ("visual", "visual,words")
    }
    for name, recording, shots, target in (
        ("hd.mp4", PHONE_1080P, plan(photos[1500:1900:33], 1), 30),
        ("uhd.mov", PHONE_4K, plan(photos[1900:2000:50], 2, (4,)), 8),
    ):
        clip, seconds = record(clips / name, shots, recording), shots[-1].end
        # Each copy has a title of its own, and so is indexed anew.
        for layout, copies, loops in (("one file", 1, 1), ("four files", 4, 1), ("long", 1, 15)):
            folder = Path(tempfile.mkdtemp(dir=scratch))
            for copy in range(copies):
                options = ["-c", "copy", "-metadata", f"title={copy}", folder / f"{copy}{name}"]
                ffmpeg("-stream_loop", str(loops - 1), "-i", clip, *options)
            for features, start in list(starts.items())[: 1 if loops > 1 else 2]:
                took, megabytes = index(folder, features)
                length = seconds * copies * loops
                print(
                    f"{name}, {layout}, {features}: {length / (took - start):.1f}× real time"
                    f" ({length / took:.1f}× with the start; target {target}), {megabytes:.0f} MB"
                )
            shutil.rmtree(folder)


def index(folder: Path, features: str) -> tuple[float, float]:
    """Seconds, and peak megabytes."""
    with tempfile.TemporaryDirectory() as home:
        began, variables = time.perf_counter(), os.environ | {"GOED_DESKTOP_HOME": home}
        command = [*GOED, "index", folder, "--features", features, "--json"]
        with subprocess.Popen(command, env=variables, stdout=subprocess.PIPE) as process:
            assert not json.load(process.stdout)["skipped"]
            usage = os.wait4(process.pid, 0)[2]
        megabytes = usage.ru_maxrss / (1e6 if sys.platform == "darwin" else 1e3)
        return time.perf_counter() - began, megabytes


def finding(photos: list[Path], clips: Path, scratch: Path) -> None:
    """A still from each shot must put its clip first, at a time inside that shot."""
    from goed_desktop import Library

    plans = {
        clips / "finding" / f"{n}.mp4": plan(photos[n * 20 : n * 20 + 10], n) for n in range(15)
    }
    for path, shots in plans.items():
        record(path, shots, SPARSE_KEYS)
    for photo in photos[300:600]:
        shutil.copy(photo, scratch)
    library, rng = Library([clips / "finding", scratch], "visual"), random.Random(0)
    found = defaultdict(list)
    for path, shots in plans.items():
        for shot in shots:
            at, still = rng.uniform(shot.start, shot.end - 0.1), scratch / ".still.png"
            ffmpeg("-ss", str(at), "-i", path, "-frames:v", "1", still)
            for kind, example in (("a frame", still), ("the whole photo", shot.photo)):
                for method in ("auto", "nearest", "goed"):
                    [best] = library.search(example, method=method).results(1)
                    is_right = best.path == path and shot.start - 0.02 <= best.time < shot.end
                    found[kind, method].append(is_right)
    moments = sum(len(each.times) for each in library.corpus().moments.storyboards.values())
    print(f"{moments} moments for {len(plans) * 10} shots")
    for (kind, method), hits in found.items():
        print(f"From {kind}, {method}: {np.mean(hits):.1%} (target 90%)")


def length(photos: list[Path], clips: Path, scratch: Path) -> None:
    """Clips of 1, 4 and 30 shots. A long one near the top must be right as often as a short one."""
    from goed_desktop import Library
    from goed_desktop.search.corpus import moments

    labels = defaultdict(set)
    with (photos[0].parents[1] / "labels.csv").open() as file:
        for row in csv.DictReader(file):
            labels[row["label"]].add(Path(row["file"]).name)
    topics = [label for label, names in sorted(labels.items()) if 20 <= len(names) <= 200]
    few_frames = replace(SPARSE_KEYS, rate=2)  # Ranking needs no smooth motion.
    pool, shown = random.Random(0).sample(photos, 720), {}
    for number, count in enumerate([1] * 80 + [4] * 40 + [30] * 16):
        own, pool = pool[:count], pool[count:]
        path = record(clips / "length" / f"{number}.mp4", plan(own, number, (3,)), few_frames)
        shown[path] = {photo.name for photo in own}
    library = Library(clips / "length", "visual,words")
    sizes = np.array([len(names) for names in shown.values()])
    for half, some in (("Tuning", topics[::2]), ("Held-out", topics[1::2])):
        has = np.array([[bool(names & labels[each]) for names in shown.values()] for each in some])
        for moments.LENGTH_PENALTY in (0, 0.05, 0.1, 0.2, 0.4):
            found = ([match.path for match in library.search(text=each).results()] for each in some)
            ranks = np.array([list(map(order.index, shown)) for order in found])
            print(f"{half} topics, penalty {moments.LENGTH_PENALTY}: {bias(ranks, has, sizes)}")


def bias(ranks: np.ndarray, has: np.ndarray, sizes: np.ndarray) -> str:
    """From each clip's rank for each topic, whether it shows the topic, and its shots."""
    topics = list(zip(ranks, has, strict=True))
    hits = [np.sort(rank[there]) + 1 for rank, there in topics if there.any()]
    precision = np.mean([np.mean(np.arange(1, len(each) + 1) / each) for each in hits])
    lines = [f"mAP {precision:.3f} over {len(hits)}"]
    for size in np.unique(sizes):
        own = sizes == size
        beaten = [rank[there & (sizes == 1), None] > rank[~there & own] for rank, there in topics]
        lines.append(
            f"{size} shots: right {has[own & (ranks < 10)].mean():.0%} of the time in the top ten;"
            f" without the topic, in the top ten {(ranks < 10)[own & ~has].mean():.1%} of the time,"
            f" and above one shot that has it {np.concatenate(beaten, axis=None).mean():.0%}"
        )
    return "\n  ".join(lines)


def ffmpeg(*arguments: object) -> None:
    subprocess.run(["ffmpeg", "-v", "error", "-y", *map(str, arguments)], check=True)


def main() -> None:
    parts = {"speed": speed, "finding": finding, "length": length}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", default=list(parts))
    parser.add_argument("--data", type=Path, default=Path(__file__).parents[2] / "shared" / "data")
    parser.add_argument("--clips", type=Path)
    args = parser.parse_args()
    photos = sorted((args.data / "scenes" / "photos").iterdir())
    with tempfile.TemporaryDirectory() as top:
        os.environ.setdefault("GOED_DESKTOP_HOME", os.path.join(top, "home"))
        for part in args.parts:
            clips = args.clips or Path(top, "clips")
            parts[part](photos, clips.absolute(), Path(tempfile.mkdtemp(dir=top)))


if __name__ == "__main__":
    main()
