"""Clips with known shots, which ffmpeg cuts together from pans over photos."""

import random
import subprocess
from dataclasses import dataclass
from pathlib import Path

from benchmarks.harness import (
    sized,
)

_ZOOM = 1.4
"""A pan crosses 40% of the frame's width."""

_GRAIN = "noise=alls=6:allf=t"  # Without it no encoder would use a phone's bit rate.


@dataclass(frozen=True)
class Recording:
    """A frame size and ffmpeg's options."""

    size: tuple[int, int]
    options: str
    filters: str = "null"
    rate: int = 30


SPARSE_KEYS = Recording(
    sized((640, 360), (320, 180)), "-c:v libx264 -preset veryfast -g 250 -sc_threshold 0"
)
PHONE_1080P = Recording(
    (1920, 1080), "-c:v libx264 -preset superfast -bf 0 -b:v 17M -g 30 -sc_threshold 0", _GRAIN
)
PHONE_4K = Recording(
    (3840, 2160),
    "-c:v libx265 -preset ultrafast -pix_fmt yuv420p10le -b:v 45M -tag:v hvc1 "
    "-color_primaries bt2020 -colorspace bt2020nc -color_trc arib-std-b67 "
    "-x265-params keyint=30:min-keyint=30:scenecut=0:log-level=error",
    _GRAIN,
)


@dataclass(frozen=True)
class Shot:
    """A pan between two corners of a photo, or a still view if they are the same."""

    photo: Path
    start: float
    end: float
    corners: tuple[int, int, int, int]


def plan(photos: list[Path], seed: int, lengths: tuple[float, ...] = (3, 3, 4, 5, 8)) -> list[Shot]:
    rng, shots, start = random.Random(seed), [], 0.0
    for photo in photos:
        end = start + rng.choice(lengths) + rng.choice((0, 0.2, 0.5))
        shots.append(Shot(photo, start, end, tuple(rng.randint(0, 1) for _ in range(4))))
        start = end
    return shots


def record(path: Path, shots: list[Shot], recording: Recording) -> Path:
    """Make the clip, unless it is there."""
    if path.exists():
        return path
    (width, height), rate = recording.size, recording.rate
    inputs, chains = [], []
    for number, shot in enumerate(shots):
        frames = round((shot.end - shot.start) * rate)
        x0, y0, x1, y1 = shot.corners
        inputs += ["-i", shot.photo]
        chains.append(
            f"[{number}]scale={width * _ZOOM}:{height * _ZOOM}:force_original_aspect_ratio=increase"
            f":out_color_matrix=bt709:out_range=tv,format=yuv420p,"
            f"crop={width * _ZOOM - 2}:{height * _ZOOM - 2},setsar=1,loop={frames - 1}:1,"
            f"crop={width}:{height}:(iw-ow)*({x0}+{x1 - x0}*n/{frames})"
            f":(ih-oh)*({y0}+{y1 - y0}*n/{frames}),settb=1/{rate},setpts=N[s{number}];"
        )
    labels = "".join(f"[s{number}]" for number in range(len(shots)))
    joined = f"{labels}concat={len(shots)},settb=1/{rate},setpts=N,{recording.filters}"
    path.parent.mkdir(parents=True, exist_ok=True)
    scratch = path.with_name(f".{path.name}")
    command = ["ffmpeg", "-v", "error", "-y", *inputs, "-filter_complex", "".join(chains) + joined]
    options = ["-r", str(rate), "-colorspace", "bt709", *recording.options.split()]
    subprocess.run([*command, *options, scratch], check=True)
    return scratch.rename(path)
