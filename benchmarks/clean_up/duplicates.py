"""What `goed-desktop duplicates` finds beside ImageHash's perceptual hash, and how fast.

The thresholds were set on the photos and pages that --tuning uses; without it, others are used.
"""

import io
import time
from collections import Counter
from collections.abc import Iterator
from importlib.util import find_spec
from pathlib import Path
from random import Random

import numpy as np
from PIL import Image, ImageChops, ImageOps
from scipy.sparse.csgraph import connected_components

from benchmarks.clean_up.copy_cases import EDITS, PAGES, copy_of, encoded, page
from benchmarks.harness import (
    COUNT,
    NUMBER,
    TUNING_FLAG,
    require,
    sized,
)
from benchmarks.meters import run_command

Groups = list[list[Path]]

OPTIONS = TUNING_FLAG | {"--photos": {"type": int, "default": sized(100_000, 20)}}
PRINTS = (
    rf"duplicates: found all {NUMBER}%",
    rf"8 bits: found all {NUMBER}%",
    rf"indexed: {COUNT} groups",
)


def originals(data: Path, half: int) -> Iterator[tuple[str, str, bytes]]:
    """The set, name and bytes of pictures that are all different."""
    rng = Random(3 * half)
    for kind, count in (("scenes", 300), ("corel80", 300), ("camera", 5)):
        for path in rng.sample(sorted((data / kind).rglob("*.jpg"))[half::2], sized(count, 1)):
            yield kind, f"{path.parent.name}-{path.stem}", path.read_bytes()
    for kind, (size, _, _) in list(PAGES.items())[: sized(None, 1)]:
        for seed in range(100 * half, 100 * half + sized(6 if size[0] < 2000 else 2, 1)):
            saved = rng.choice([("PNG", 0), ("JPEG", 90), ("JPEG", 75)])
            for digit in rng.sample(range(10), sized(5, 2)):
                yield "pages", f"{kind}-{seed}-{digit}", encoded(page(kind, seed, digit), *saved)


def make_folder(folder: Path, data: Path, half: int) -> None:
    """Each original, two copies, and two edits of each photo, half of them then copied too.

    A file is named `picture, number`, so copies share what precedes the comma. Words in a
    name would keep a file from being proposed, so edits too are only numbered.
    """
    rng = Random(3 * half)
    for kind, name, original in originals(data, half):
        image = ImageOps.exif_transpose(Image.open(io.BytesIO(original))).convert("RGB")
        files = {f"{name}, original.jpg": original}
        for number in (1, 2):
            how, copy = copy_of(image, rng)
            files[f"{name}, {number}.{how.rpartition('.')[2]}"] = copy
        for edit in rng.sample(list(EDITS), 2 * (kind != "pages")):
            edited = EDITS[edit](image, rng)
            if np.max(ImageChops.difference(edited, image)) > 8:  # Else nothing shows.
                how, copy = (
                    copy_of(edited, rng) if rng.random() < 0.5 else (".jpg", encoded(edited))
                )
                files[f"{name}={list(EDITS).index(edit)}, 0.{how.rpartition('.')[2]}"] = copy
        (folder / kind).mkdir(parents=True, exist_ok=True)
        for file, content in files.items():
            (folder / kind / file).write_bytes(content)


def make_large_folder(folder: Path, count: int) -> None:
    """Small pictures of random colours, every tenth of them a copy of the one before."""
    rng = np.random.default_rng(0)
    for number in range(count):
        if number % 10 != 9:
            image = Image.fromarray(rng.integers(0, 256, (5, 6, 3), np.uint8)).resize((96, 80))
        (album := folder / str(number // 200)).mkdir(parents=True, exist_ok=True)
        image.save(album / f"{number}.jpg", quality=75 if number % 10 == 9 else 90)


def our_groups(folder: Path) -> Groups:
    """Copies are found without vectors, so the cheapest features will do."""
    groups = run_command("duplicates", folder, "--features", "moments")[0]["groups"]
    return [list(map(Path, [group["keep"], *group["others"]])) for group in groups]


def peer_groups(paths: list[Path]) -> Iterator[tuple[int, Groups]]:
    """At each threshold. The peer is given all four turns of each picture."""
    import imagehash

    hashes = np.zeros((4, len(paths)), np.uint64)
    for place, path in enumerate(paths):
        grey = ImageOps.exif_transpose(Image.open(path)).convert("L")
        turned = (grey.rotate(90 * turns, expand=True) for turns in range(4))
        hashes[:, place] = [int(str(imagehash.phash(each)), 16) for each in turned]
    bits = np.min([np.bitwise_count(hashes[0, :, None] ^ each) for each in hashes], axis=0)
    for most in (0, 2, 4, 8):
        count, labels = connected_components(bits <= most, directed=False)
        yield most, [[paths[n] for n in np.flatnonzero(labels == label)] for label in range(count)]


def picture_in(path: Path) -> str:
    return path.name.partition(",")[0]


def report(name: str, groups: Groups, paths: list[Path]) -> None:
    """A copy is found if it is in its original's group."""
    group_of = {path: group for group in groups for path in group}
    found, copies = Counter(), Counter()
    for path in paths:
        if "=" not in path.name and path.stem != (original := f"{picture_in(path)}, original"):
            for kind in (path.parent.name, "all"):
                copies[kind] += 1
                found[kind] += any(each.stem == original for each in group_of.get(path, ()))
    false = Counter(
        "of different pictures"
        if len({p.partition("=")[0] for p in pictures}) > 1
        else "with an edit"
        for group in groups
        if len(pictures := set(map(picture_in, group))) > 1
    )
    shares = ", ".join(f"{kind} {found[kind] / copies[kind]:.1%}" for kind in sorted(copies))
    print(f"{name}: found {shares}; false groups: {dict(false) or 0}")


def main(options) -> None:
    require(find_spec("imagehash"), "its peer: pip install ImageHash")
    make_folder(folder := options.scratch / "cases", options.data, half=int(not options.tuning))
    paths = sorted(folder.glob("*/*"))
    print(f"{len(paths):,} files, of which {sum('=' in path.name for path in paths):,} are edits")
    report("duplicates", our_groups(folder), paths)
    for bits, groups in peer_groups(paths):
        report(f"pHash within {bits} bits", groups, paths)
    for name in sized(("scenes", "corel80"), ()):
        print(f"{name}, as it is: {len(our_groups(options.data / name))} groups")
    if options.photos:
        make_large_folder(folder := options.scratch / "large", options.photos)
        our_groups(folder)  # Indexes it.
        start, groups = time.perf_counter(), our_groups(folder)
        seconds = time.perf_counter() - start
        print(f"{options.photos:,} indexed: {len(groups):,} groups in {seconds:.1f} s; target 5")
