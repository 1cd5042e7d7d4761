"""Indexing speed and memory as whole processes, beside rclip's in the same run.

The part `features` runs three commands on one cache, `whole` indexes all that the window would in
one command, and `heic` has no peer. Needs Linux or macOS.
"""

import os
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from benchmarks.harness import (
    COUNT,
    ROOT,
    sized,
)
from benchmarks.meters import Usage, run_command
from goed_desktop.library.cache.estimates import SAMPLE

PREPARE = """
import pathlib, sys
from benchmarks.people.pasted import use_models
from goed_desktop.library.features import FEATURES
from goed_desktop.vision.ocr.networks import MODEL
for each in *FEATURES.values(), MODEL:
    each.prepare()
use_models(pathlib.Path(sys.argv[1]))
"""

TARGETS = {"visual": 2.5, "visual, then search --text --quick": 2, "visual and words": 1.25}
"""Times rclip's speed, from an empty cache."""

WHOLE, WHOLE_TARGET = "visual,words,text,faces", 0.5

HEIC_ROLLS = {"with a thumbnail": ("rotated.heic", 25), "without a thumbnail": ("phone.HEIC", 50)}
"""The file to copy, and by how much its roll is shorter than the JPEG one.

They have no peer: on Linux, rclip passes over HEIC files.
"""

PARTS = "features", "whole", "heic"
OPTIONS = {
    "--rclip-python": {"type": Path, "help": "a Python 3.12 with rclip==4.0.8 and onnx"},
    "--photos": {"type": int, "default": sized(5000, 2)},
    "--originals": {"type": Path, "help": "a folder of JPEGs to copy, in place of `camera`"},
}
PRINTS = (
    rf"visual and words, JPEG: .* {COUNT} ms of CPU a photo, peak {COUNT} MB",
    rf"{WHOLE}, JPEG: .* {COUNT} ms of CPU a photo",
    r"visual, HEIC",
)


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


def measure(options) -> Iterator[Figure]:
    rclip_python, photos = options.rclip_python, options.photos
    bench = options.source.parent / "bench"
    # Models are made ready in another process: a timed one would inherit this one's peak memory.
    subprocess.run([sys.executable, "-c", PREPARE, options.source], check=True, cwd=ROOT)
    with tempfile.TemporaryDirectory() as scratch:
        roll = camera_roll(options, Path(scratch, "JPEG"), photos, options.originals)
        os.sync()  # Or writing them out would slow whichever runs first.
        peer = time_rclip(rclip_python, bench, roll) if rclip_python else None
        if peer:
            yield Figure("rclip, JPEG", photos, peer)
        if "whole" in options.parts:
            timing = index(roll, WHOLE, photos, tempfile.mkdtemp(dir=scratch))
            yield Figure(f"{WHOLE}, JPEG", photos, *timing, peer, WHOLE_TARGET)
        if "features" in options.parts:
            for stage, timing in zip(TARGETS, in_stages(roll, photos), strict=True):
                yield Figure(f"{stage}, JPEG", photos, *timing, peer, TARGETS[stage])
        if "heic" in options.parts:
            for title, (name, fewer) in list(HEIC_ROLLS.items())[: sized(None, 1)]:
                count = max(1, photos // fewer)
                roll = heic_roll(options.source / "formats" / name, Path(scratch, title), count)
                timing = index(roll, "visual", count, tempfile.mkdtemp(dir=scratch))
                yield Figure(f"visual, HEIC {title}", count, *timing)


def time_rclip(python: Path, bench: Path, roll: Path) -> float:
    offline = os.environ | {"ORT_DISABLE_TELEMETRY": "1", "HF_HUB_OFFLINE": "1"}
    command = [python, bench / "time_rclip.py", roll]
    ended = subprocess.run(command, env=offline, capture_output=True, check=True)
    return float(ended.stdout.split()[-1])


def camera_roll(options, folder: Path, count: int, originals: Path | None = None) -> Path:
    maker = [sys.executable, options.source.parent / "bench" / "camera_roll.py"]
    subprocess.run([*maker, folder, str(count), originals or options.data / "camera"], check=True)
    return folder


def heic_roll(original: Path, folder: Path, count: int) -> Path:
    folder.mkdir()
    for number in range(count):  # A box that readers skip makes each file's bytes its own.
        padding = (16 + number).to_bytes(4) + b"free" + bytes(8 + number)
        (folder / f"IMG_{number:06}.heic").write_bytes(original.read_bytes() + padding)
    return folder


def in_stages(roll: Path, photos: int) -> Iterator[Usage]:
    """The running totals of `TARGETS`' three commands, each going on from the one before."""
    with tempfile.TemporaryDirectory() as home:
        total = index(roll, "visual", photos, home)
        yield total
        report, more = run_command(
            "search", roll, "--text", "a dog on the beach", "--quick", home=home
        )
        left = report.get("estimated", 0)
        if len(report["results"]) != photos or (left and photos - left < SAMPLE):
            raise RuntimeError("the quick search left out photos, or part of its sample")
        yield (total := total.then(more))
        yield total.then(index(roll, "visual,words", left, home))


def index(roll: Path, features: str, photos: int, home: str) -> Usage:
    report, timing = run_command("index", roll, "--features", features, home=home)
    if report["computed"] != photos:
        raise RuntimeError(f"indexing {roll} with {features} went wrong: {report}")
    return timing


def main(options) -> None:
    for figure in measure(options):
        print(figure, flush=True)
