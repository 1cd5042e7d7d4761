"""Makes the docs' screenshots: the real window, on pieces cut from the camera samples.

python packaging/screenshots.py [CAMERA_FOLDER]
"""

import os
import random
import sys
import tempfile
import time
from pathlib import Path

import numpy as np
from PIL import Image, ImageOps
from PySide6.QtWidgets import QDialog

from goed_desktop.models.worker import Worker
from goed_desktop.search.query import Answer
from goed_desktop.views.application import make_application, open_window
from goed_desktop.views.theme import apply_theme

ROOT = Path(__file__).parents[1]
PIECES = 7
WANTED = "Apple iPhone 5"  # The flowers.


def make_library(camera: Path, folder: Path) -> set[Path]:
    """Returns the photos that the pictured user is after."""
    rng, wanted = random.Random(3), set()
    numbers = rng.sample(range(1000, 9999), 10 * PIECES)
    for source in sorted(camera.iterdir()):
        photo = ImageOps.exif_transpose(Image.open(source))
        for _ in range(PIECES):
            width = min(photo.width, photo.height * 4 // 3) * rng.uniform(0.45, 0.95)
            left = rng.uniform(0, photo.width - width)
            top = rng.triangular(0, photo.height - width * 3 / 4)
            path = folder / rng.choice(["2022", "2023", "2024"]) / f"IMG_{numbers.pop()}.jpg"
            path.parent.mkdir(parents=True, exist_ok=True)
            box = left, top, left + width, top + width * 3 / 4
            tags = photo.getexif()
            day, hour, minute = (rng.randint(10, most) for most in (30, 18, 59))
            tags.get_ifd(0x8769)[0x9003] = f"{path.parent.name}:06:{day} {hour}:{minute}:00"
            photo.resize((1600, 1200), box=box, reducing_gap=2).save(path, quality=88, exif=tags)
            if source.stem == WANTED:
                wanted.add(path)
    return wanted


def main(scratch: Path) -> None:
    camera = Path(sys.argv[1]) if sys.argv[1:] else ROOT.parent / "shared" / "data" / "camera"
    os.environ |= {"GOED_DESKTOP_HOME": str(scratch / "home"), "QT_QPA_PLATFORM": "offscreen"}
    wanted = make_library(camera, scratch / "Pictures")
    app = make_application()
    window = open_window([str(scratch / "Pictures")])
    window.showNormal()
    window.resize(1280, 800)
    models, questions = window.workspace, window.page.questions.grid

    def settle() -> None:
        quiet = 0
        while quiet < 20:
            app.processEvents()
            time.sleep(0.01)
            busy = models.thumbnails.busy or any(each.busy for each in models.findChildren(Worker))
            quiet = 0 if busy else quiet + 1

    def shoot(name: str, widget=window) -> None:
        settle()
        widget.grab().save(str(ROOT / "docs" / "images" / f"{name}.jpg"), quality=88)

    def click_matches() -> None:
        settle()
        tiles = [t for t in range(len(questions.tiles)) if questions.tiles.path(t) in wanted]
        questions.mark(np.array(tiles, int), Answer.YES)

    shoot("browse")
    models.search.search_like(sorted(wanted)[:1])
    settle()
    window.status.tile_width.setValue(120)
    models.saved.rename(models.search.id, "Flowers")
    click_matches()
    shoot("search")
    window.commands["show_compare"].trigger()
    shoot("compare")
    window.commands["show_search"].trigger()
    apply_theme("dark")
    window.page.results.grid.view_wanted.emit()
    viewer = window.findChild(QDialog)
    settle()
    viewer.path.setText(os.path.relpath(viewer.path.text(), scratch))
    shoot("viewer", viewer)
    models.close()


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        main(Path(folder))
