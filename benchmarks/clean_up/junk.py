"""What the ready-made searches find, before and after some answers, and what measuring costs.

python benchmarks/junk.py [DATA] [--tuning]

The thresholds were set on the photos that --tuning uses; without it, others are used.
"""

import argparse
import os
import shutil
import tempfile
import time
from collections import Counter
from pathlib import Path
from random import Random

from PIL import Image

from benchmarks.clean_up import junk_cases as cases
from benchmarks.clean_up.copy_cases import encoded
from goed_desktop import Library
from goed_desktop.media.decode import decode
from goed_desktop.media.preview import PREVIEW_SIDE
from goed_desktop.vision.measurements import measure

WANTED = {
    "blurry": (cases.out_of_focus, cases.shaken),
    "too dark": (cases.underexposed,),
    "screenshots": (cases.screenshot,),
    "documents": (cases.scan, cases.photographed_page),
}
EACH = 30


def make_folder(folder: Path, data: Path, half: int) -> None:
    """A subfolder for each kind. No file's name, and no metadata, gives it away."""
    rng, scenes = Random(half), sorted((data / "scenes" / "photos").iterdir())[half::2]
    rng.shuffle(scenes)
    for make in (*sum(WANTED.values(), ()), cases.soft_background, cases.clear_sky):
        (folder / make.__name__).mkdir(parents=True)
        for number in range(EACH):
            image = make(Image.open(scenes.pop()).convert("RGB"), rng)
            format = (
                rng.choice(["PNG", "JPEG"]) if make in (cases.screenshot, cases.scan) else "JPEG"
            )
            content = encoded(image, format, rng.choice([75, 85, 92]))
            (folder / make.__name__ / f"{number}.{format.lower()}").write_bytes(content)
    skies = (
        sorted((data / "corel80" / name).iterdir())[half::2]
        for name in ("sc_cloud", "sc_sunset", "sc_night")
    )
    for path in (*scenes, *(path for some in skies for path in some)):
        (folder / path.parent.name).mkdir(exist_ok=True)
        shutil.copyfile(path, folder / path.parent.name / path.name)


def report(folder: Path) -> None:
    library = Library(folder)
    print(f"{library.index().photos:,} photos")
    for words, makers in WANTED.items():
        search, kinds = library.search(text=words), {make.__name__ for make in makers}
        for answers in (0, 10, 20):
            for path in search.ask(10) if answers else ():
                search.mark(path, path.parent.name in kinds)
            found = Counter(match.path.parent.name for match in search.matches())
            right = sum(found.pop(kind, 0) for kind in kinds)
            print(
                f"{words}, {answers} answers: {right} of {EACH * len(kinds)}; others: {dict(found)}"
            )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", nargs="?", type=Path, default=Path("../shared/data"))
    parser.add_argument("--tuning", action="store_true")
    options = parser.parse_args()
    previews = [decode(path, PREVIEW_SIDE).image for path in (options.data / "camera").iterdir()]
    start = time.process_time()
    count = len([measure(preview) for preview in previews * 50])
    print(f"Measuring takes {1000 * (time.process_time() - start) / count:.2f} ms a photo")
    with tempfile.TemporaryDirectory() as scratch:
        os.environ.setdefault("GOED_DESKTOP_HOME", f"{scratch}/home")
        make_folder(Path(scratch, "photos"), options.data, half=int(not options.tuning))
        report(Path(scratch, "photos"))


if __name__ == "__main__":
    main()
