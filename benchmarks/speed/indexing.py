"""Indexing speed and memory as whole processes, beside rclip's in the same run.

python benchmarks/indexing.py [DATA] [--rclip-python PYTHON] [--photos 5000]

PYTHON is a Python 3.12 with rclip==4.0.8 and onnx. Needs Linux or macOS.
"""

import argparse
import json
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from goed_desktop.library.cache.estimates import SAMPLE

PREPARE = """
from goed_desktop.library.features import FEATURES
for feature in FEATURES.values():
    feature.prepare()
"""

TARGETS = {"visual": 2.5, "visual, then search --text --quick": 2, "visual and words": 1}
"""Times rclip's speed, from an empty cache."""

HEIC_ROLLS = {"with a thumbnail": ("rotated.heic", 25), "without a thumbnail": ("phone.HEIC", 50)}
"""The file to copy, and by how much its roll is shorter than the JPEG one.

They have no peer: on Linux, rclip passes over HEIC files.
"""


class Figure(NamedTuple):
    name: str
    photos: int
    seconds: float
    processor_seconds: float | None = None
    megabytes: float | None = None
    rclip_seconds: float | None = None
    target: float | None = None

    def __str__(self) -> str:
        line = (
            f"{self.name}: {self.seconds:.0f} s, {self.photos / self.seconds:.1f} photos a second"
        )
        if self.rclip_seconds:
            line += f", {self.rclip_seconds / self.seconds:.2f}× rclip"
        if self.target:
            line += f" (target {self.target}×)"
        if self.processor_seconds:
            line += f", {1000 * self.processor_seconds / self.photos:.0f} ms of CPU a photo"
        return line + (f", peak {self.megabytes:.0f} MB" if self.megabytes else "")


def measure(data: Path, rclip_python: Path | None = None, photos: int = 5000) -> list[Figure]:
    bench = data.parent / "bench"
    # Models are made ready in another process: a timed one would inherit this one's peak memory.
    subprocess.run([sys.executable, "-c", PREPARE], check=True)
    figures = []
    with tempfile.TemporaryDirectory() as scratch:
        roll = Path(scratch, "JPEG")
        command = [sys.executable, bench / "camera_roll.py", roll, str(photos), data / "camera"]
        subprocess.run(command, check=True)
        os.sync()  # Or writing them out would slow whichever runs first.
        peer = time_rclip(rclip_python, bench, roll) if rclip_python else None
        if peer:
            figures.append(Figure("rclip, JPEG", photos, peer))
        for (stage, target), timing in zip(TARGETS.items(), in_stages(roll, photos), strict=True):
            figures.append(Figure(f"{stage}, JPEG", photos, *timing, peer, target))
        for title, (name, fewer) in HEIC_ROLLS.items():
            count = max(1, photos // fewer)
            roll = heic_roll(data / "formats" / name, Path(scratch, title), count)
            timing = index(roll, "visual", count, tempfile.mkdtemp(dir=scratch))
            figures.append(Figure(f"visual, HEIC {title}", count, *timing))
    return figures


def time_rclip(python: Path, bench: Path, roll: Path) -> float:
    offline = os.environ | {"ORT_DISABLE_TELEMETRY": "1", "HF_HUB_OFFLINE": "1"}
    command = [python, bench / "time_rclip.py", roll]
    ended = subprocess.run(command, env=offline, capture_output=True, check=True)
    return float(ended.stdout.split()[-1])


def heic_roll(original: Path, folder: Path, count: int) -> Path:
    folder.mkdir()
    for number in range(count):  # A box that readers skip makes each file's bytes its own.
        padding = (16 + number).to_bytes(4) + b"free" + bytes(8 + number)
        (folder / f"IMG_{number:06}.heic").write_bytes(original.read_bytes() + padding)
    return folder


def in_stages(roll: Path, photos: int) -> Iterator[tuple[float, float, float]]:
    """The running totals of `TARGETS`' three commands, each going on from the one before."""
    with tempfile.TemporaryDirectory() as home:
        total = index(roll, "visual", photos, home)
        yield total
        report, more = run(home, "search", roll, "--text", "a dog on the beach", "--quick")
        left = report.get("estimated", 0)
        if len(report["results"]) != photos or (left and photos - left < SAMPLE):
            raise RuntimeError("the quick search left out photos, or part of its sample")
        yield (total := added(total, more))
        yield added(total, index(roll, "visual,words", left, home))


def added(first: tuple, second: tuple) -> tuple[float, float, float]:
    return first[0] + second[0], first[1] + second[1], max(first[2], second[2])


def index(roll: Path, features: str, photos: int, home: str) -> tuple[float, float, float]:
    report, timing = run(home, "index", roll, "--features", features)
    if report["computed"] != photos:
        raise RuntimeError(f"indexing {roll} with {features} went wrong: {report}")
    return timing


def run(home: str, *words: object) -> tuple[dict, tuple[float, float, float]]:
    """What a command prints; its seconds, processor seconds and peak megabytes."""
    start = time.perf_counter()
    with subprocess.Popen(
        [sys.executable, "-m", "goed_desktop", *words, "--json"],
        env=os.environ | {"GOED_DESKTOP_HOME": home},
        stdout=subprocess.PIPE,
        stderr=subprocess.DEVNULL,
    ) as process:
        output = process.stdout.read()
        _, status, usage = os.wait4(process.pid, 0)
    seconds = time.perf_counter() - start
    if status:
        raise RuntimeError(f"{words} failed")
    unit = 2**20 if sys.platform == "darwin" else 2**10
    return json.loads(output), (seconds, usage.ru_utime + usage.ru_stime, usage.ru_maxrss / unit)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", nargs="?", type=Path, default=Path("../shared/data"))
    parser.add_argument("--rclip-python", type=Path)
    parser.add_argument("--photos", type=int, default=5000)
    options = parser.parse_args()
    print(*measure(options.data.absolute(), options.rclip_python, options.photos), sep="\n")


if __name__ == "__main__":
    main()
