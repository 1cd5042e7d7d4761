"""How long stacking takes."""

from dataclasses import replace

import numpy as np

from benchmarks.harness import (
    NUMBER,
    sized,
)
from benchmarks.meters import cpu_seconds
from goed_desktop.library.photos import Photos
from goed_desktop.search.corpus.stacks import find_stacks

TARGET_SECONDS = sized({10_000: 0.02, 100_000: 0.2, 1_000_000: 2}, {10_000: 0.02})

PRINTS = (rf"10,000: {NUMBER} s",)


def seconds_to_stack(count: int, different: int) -> float:
    """Made-up rows: a tenth RAW, a shot every 10 s or so, and `different` distinct pictures."""
    chance, rows = np.random.default_rng(0), np.arange(count)
    picture = rows % different
    photos = replace(
        Photos.unnamed(count),
        folder=rows // 500,
        copy_group=chance.integers(2**63, size=count)[picture],
        format=np.where(rows % 10, b"JPEG", b"RAW"),
        name=np.strings.add(rows.astype("S9"), b".jpg"),
        camera=np.ones(count, int),
        taken=np.cumsum(chance.exponential(10, count))[picture],
        fingerprint=chance.integers(2**63, size=count)[picture],
    )
    vectors = chance.random((1000, 384), np.float32)[picture % 1000]
    return cpu_seconds(find_stacks, photos, vectors)


def main(options):
    for count, target in TARGET_SECONDS.items():
        times = [seconds_to_stack(count, different) for different in (count, 10)]
        print(f"{count:,}: {times[0]:.3f} s, or {times[1]:.3f} s if copies of ten; target {target}")
