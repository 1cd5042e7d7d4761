"""What the ready-made searches find, before and after some answers, and what measuring costs.

The thresholds were set on the photos that --tuning uses; without it, others are used.
They were also set against all the real photos, so that count is no independent test.
"""

import shutil
from collections import Counter
from pathlib import Path
from random import Random

from PIL import Image

from benchmarks.clean_up import junk_cases as cases
from benchmarks.clean_up.copy_cases import encoded
from benchmarks.harness import (
    COUNT,
    TUNING_FLAG,
    sized,
)
from benchmarks.meters import cpu_timed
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
EACH = sized(30, 1)

OPTIONS = TUNING_FLAG
PRINTS = (rf"blurry, 0 answers: {COUNT} of", rf"documents, 10 answers: {COUNT} of")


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
        for name in sized(("sc_cloud", "sc_sunset", "sc_night"), ("sc_sunset",))
    )
    for path in (*scenes, *(path for some in skies for path in some)):
        (folder / path.parent.name).mkdir(exist_ok=True)
        shutil.copyfile(path, folder / path.parent.name / path.name)


def report(folder: Path) -> None:
    library = Library(folder)
    print(f"{library.index().photos:,} photos")
    for words, makers in WANTED.items():
        search, kinds = library.search(text=words), {make.__name__ for make in makers}
        for answers in sized((0, 10, 20), (0, 10)):
            for path in search.ask(10) if answers else ():
                search.mark(path, path.parent.name in kinds)
            found = Counter(match.path.parent.name for match in search.matches())
            right = sum(found.pop(kind, 0) for kind in kinds)
            print(
                f"{words}, {answers} answers: {right} of {EACH * len(kinds)}; others: {dict(found)}"
            )


def report_real(data: Path) -> None:
    """None of the reference photos is a screenshot or a printed page."""
    folders = [data / name for name in sized(("scenes", "corel80", "faces", "camera"), ("scenes",))]
    library = Library([*folders, *sized([data / "formats"], [])], ["moments"])
    count = library.index().photos
    for words in ("screenshots", "documents"):
        wrong = [match.path.name for match in library.search(text=words).matches()]
        print(f"{words} among {count:,} real photos: {len(wrong)}", *wrong)


def main(options) -> None:
    previews = [decode(path, PREVIEW_SIDE).image for path in (options.data / "camera").iterdir()]
    measured, seconds = cpu_timed(list, map(measure, previews * 50))
    print(f"Measuring takes {1000 * seconds / len(measured):.2f} ms a photo")
    make_folder(options.scratch / "photos", options.data, half=int(not options.tuning))
    report(options.scratch / "photos")
    report_real(options.data)
