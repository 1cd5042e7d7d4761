"""Videos: indexing speed and memory, finding a shot, and whether length alone wins.

Needs ffmpeg, and Linux or macOS. The clips take ten minutes to make; --keep keeps them.
"""

import random
import shutil
import subprocess
import tempfile
from collections import defaultdict
from dataclasses import replace
from pathlib import Path

import numpy as np

from benchmarks.data.miniature import labels_of
from benchmarks.harness import (
    NUMBER,
    SHARE,
    require_programs,
    sized,
)
from benchmarks.meters import run_command
from benchmarks.video.clips import PHONE_4K, PHONE_1080P, SPARSE_KEYS, plan, record

PRINTS = (
    rf"visual: .* \({NUMBER}× with the start",
    rf"From a frame, auto: {NUMBER}%",
    rf"Held-out topics.* mAP {SHARE}",
)


def speed(photos: list[Path], clips: Path, scratch: Path) -> None:
    """Whole processes from an empty cache. A start with one photo is timed and taken off."""
    (scratch / "one").mkdir()
    shutil.copy(photos[0], scratch / "one")
    starts = {
        features: min(index(scratch / "one", features)[0] for _ in range(sized(2, 1)))
        for features in sized(("visual", "visual,words"), ("visual",))
    }
    recordings = (
        ("hd.mp4", PHONE_1080P, plan(photos[1500:1900:33], 1), 30),
        ("uhd.mov", PHONE_4K, plan(photos[1900:2000:50], 2, (4,)), 8),
    )
    layouts = ("one file", 1, 1), ("four files", 4, 1), ("long", 1, 15)
    for name, recording, shots, target in sized(
        recordings, [("a.mp4", SPARSE_KEYS, plan(photos[:1], 0), 30)]
    ):
        clip, seconds = record(clips / name, shots, recording), shots[-1].end
        # Each copy has a title of its own, and so is indexed anew.
        for layout, copies, loops in sized(layouts, layouts[:1]):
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
        report, usage = run_command("index", folder, "--features", features, home=home)
    assert not report["skipped"]
    return usage.seconds, usage.megabytes


def finding(photos: list[Path], clips: Path, scratch: Path) -> None:
    """A still from each shot must put its clip first, at a time inside that shot."""
    from goed_desktop import Library

    plans = {
        clips / "finding" / f"{n}.mp4": plan(photos[n * 20 : n * 20 + sized(10, 2)], n)
        for n in range(sized(15, 1))
    }
    for path, shots in plans.items():
        record(path, shots, SPARSE_KEYS)
    for photo in sized(photos[300:600], photos[-2:]):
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
    print(f"{moments} moments for {sum(map(len, plans.values()))} shots")
    for (kind, method), hits in found.items():
        print(f"From {kind}, {method}: {np.mean(hits):.1%} (target 90%)")


def length(photos: list[Path], clips: Path, scratch: Path) -> None:
    """Clips of 1, 4 and 30 shots. A long one near the top must be right as often as a short one."""
    from goed_desktop import Library
    from goed_desktop.search.corpus import moments

    labels = {label: set(some) for label, some in labels_of(photos[0].parents[2]).items()}
    topics = [label for label, names in sorted(labels.items()) if sized(20, 1) <= len(names) <= 200]
    few_frames = replace(SPARSE_KEYS, rate=2)  # Ranking needs no smooth motion.
    counts = sized([1] * 80 + [4] * 40 + [30] * 16, [1, 1, 1, 1, 2])
    pool, shown = random.Random(0).sample(photos, sum(counts)), {}
    for number, count in enumerate(counts):
        own, pool = pool[:count], pool[count:]
        path = record(clips / "length" / f"{number}.mp4", plan(own, number, (3,)), few_frames)
        shown[path] = set(own)
    library = Library(clips / "length", "visual,words")
    sizes = np.array([len(names) for names in shown.values()])
    for half, some in (("Tuning", topics[::2]), ("Held-out", topics[1::2])):
        has = np.array([[bool(names & labels[each]) for names in shown.values()] for each in some])
        for moments.LENGTH_PENALTY in sized((0, 0.05, 0.1, 0.2, 0.4), (0.1,)):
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


PARTS = {"speed": speed, "finding": finding, "length": length}


def main(options) -> None:
    require_programs("ffmpeg")
    photos = sorted((options.data / "scenes" / "photos").iterdir())
    for part in options.parts:
        PARTS[part](photos, options.keep / "clips", Path(tempfile.mkdtemp(dir=options.scratch)))
