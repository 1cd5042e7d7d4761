"""Makes the docs' screenshots and animation: the real window, on pieces of the camera samples.

python packaging/screenshots.py [CAMERA_FOLDER]
"""

import os
import random
import sys
import tempfile
import time
from pathlib import Path

from PIL import Image, ImageDraw, ImageOps, ImageQt
from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QAbstractButton, QDialog

from goed_desktop import Library
from goed_desktop.models.worker import Worker
from goed_desktop.views.application import make_application, open_window
from goed_desktop.views.clean_up.card import Card
from goed_desktop.views.theme import apply_theme

ROOT = Path(__file__).parents[1]
IMAGES = ROOT / "docs" / "images"
PIECES = 14
TYPED, WANTED = "in the garden", "Apple iPhone 5"  # The user means the flowers.
OUTDOORS = WANTED, "Apple iPhone 6", "Canon EOS 5D", "Oppo R7 Plus"
SHAPES = 4 / 3, 4 / 3, 3 / 2, 3 / 4
ARROW = (0, 0), (0, 22), (5, 17), (9, 26), (13, 24), (9, 16), (16, 16)


def make_library(camera: Path, folder: Path) -> dict[str, list[Path]]:
    """Returns the pieces of each sample, by its name."""
    rng, pieces = random.Random(3), {}
    numbers = rng.sample(range(1000, 9999), 10 * PIECES)
    for source in sorted(camera.iterdir()):
        photo = ImageOps.exif_transpose(Image.open(source))
        for _ in range(PIECES):
            shape = rng.choice(SHAPES)
            width = min(photo.width, photo.height * shape) * rng.uniform(0.45, 0.95)
            left = rng.triangular(0, photo.width - width)
            top = rng.triangular(0, photo.height - width / shape)
            path = folder / rng.choice(["2022", "2023", "2024"]) / f"IMG_{numbers.pop()}.jpg"
            path.parent.mkdir(parents=True, exist_ok=True)
            box, size = (left, top, left + width, top + width / shape), (round(1200 * shape), 1200)
            tags = photo.getexif()
            day, hour, minute = (rng.randint(10, most) for most in (19, 18, 59))
            tags.get_ifd(0x8769)[0x9003] = f"{path.parent.name}:06:{day} {hour}:{minute}:00"
            photo.resize(size, box=box, reducing_gap=2).save(path, quality=88, exif=tags)
            pieces.setdefault(source.stem, []).append(path)
    (folder / "Downloads").mkdir(exist_ok=True)
    with Image.open(original := pieces["Canon EOS 450D"][0]) as photo:  # For Clean up to find.
        photo.reduce(2).save(folder / "Downloads" / original.name)
    return pieces


class Recorder:
    """Uses the window, and keeps a frame of each step."""

    def __init__(self, folder: Path) -> None:
        self.app, self.window = make_application(), open_window([str(folder)])
        self.window.showNormal()
        self.window.resize(1280, 800)
        self.frames, self.milliseconds, self.pointer = [], [], QPoint(760, 420)

    def settle(self) -> None:
        quiet, models = 0, self.window.workspace
        while quiet < 20:
            self.app.processEvents()
            time.sleep(0.01)
            busy = models.thumbnails.busy or any(each.busy for each in models.findChildren(Worker))
            quiet = 0 if busy else quiet + 1

    def run(self, command: str) -> None:
        self.window.commands[command].trigger()
        self.settle()

    def shoot(self, name: str, widget=None) -> None:
        self.settle()
        (widget or self.window).grab().save(str(IMAGES / f"{name}.jpg"), quality=80)

    def frame(self, milliseconds: int) -> None:
        self.settle()
        frame, (x, y) = ImageQt.fromqpixmap(self.window.grab()), self.pointer.toTuple()
        ImageDraw.Draw(frame).polygon([(x + a, y + b) for a, b in ARROW], "white", "black", 2)
        self.frames.append(frame.convert("RGB"))
        self.milliseconds.append(milliseconds)

    def click(self, widget, point: QPoint, pause: int) -> None:
        start, end = self.pointer, widget.mapTo(self.window, point)
        for step in (0.3, 0.7, 1):
            self.pointer = start + (end - start) * step
            self.frame(60)
        QTest.mouseMove(widget, point)
        QTest.mouseClick(widget, Qt.MouseButton.LeftButton, pos=point)
        self.frame(pause)

    def press(self, text: str, pause: int) -> None:
        buttons = self.window.findChildren(QAbstractButton)
        button = next(each for each in buttons if text in each.text() and each.isVisible())
        self.click(button, button.rect().center(), pause)

    def tick(self, wanted: list[Path]) -> None:
        grid = self.window.page.questions.grid
        for tile in [tile for tile in range(len(grid.tiles)) if grid.tiles.path(tile) in wanted]:
            self.click(grid.viewport(), grid.tile_rect(tile).center(), 300)

    def save(self, name: str) -> None:
        first, *rest = self.frames
        more = {"append_images": rest, "duration": self.milliseconds, "minimize_size": True}
        first.save(IMAGES / f"{name}.webp", save_all=True, quality=70, **more)


def search(user: Recorder, wanted: list[Path]) -> None:
    window, box = user.window, user.window.query_bar.words
    user.shoot("browse")
    user.frame(1200)
    user.click(box, box.rect().center(), 200)
    for letter in TYPED:
        QTest.keyClicks(box, letter)
        user.frame(70)
    QTest.keyClick(box, Qt.Key.Key_Return)
    user.frame(1800)
    user.press("Improve the results", 1200)
    user.tick(wanted)
    user.shoot("search")
    user.press(window.page.questions.main.text(), 1800)
    user.tick(wanted)
    user.press(window.page.questions.main.text(), 4000)
    user.save("search")
    window.workspace.saved.rename(window.workspace.search.id, "Flowers")


def view(user: Recorder, scratch: Path) -> None:
    grid = user.window.page.results.grid
    apply_theme("dark")
    grid.setFocus()
    grid.go_to(1)
    user.settle()
    grid.view_wanted.emit()
    viewer = user.window.findChild(QDialog)
    user.settle()
    QTest.keyClick(viewer, Qt.Key.Key_I)
    viewer.details.path.setText(os.path.relpath(viewer.details.path.text(), scratch))
    user.shoot("viewer", viewer)
    viewer.reject()
    apply_theme("light")


def compare(user: Recorder, outdoors: list[Path]) -> None:
    window = user.window
    user.run("close_search")
    window.query_bar.words.setText("outdoors")
    window.query_bar.enter()
    user.run("show_compare")
    user.shoot("compare")
    window.workspace.additions.add("Outdoors", outdoors)
    user.settle()
    window.toast.hide()
    user.run("close_search")
    window.compare.view.tabs.setCurrentIndex(2)
    truth = window.compare.view.race.truth
    user.settle()
    truth.setCurrentIndex(truth.findText("Outdoors", Qt.MatchFlag.MatchContains))
    truth.activated.emit(truth.currentIndex())
    user.settle()
    user.press("Start the race", 0)
    user.shoot("race")


def tidy(user: Recorder, scratch: Path) -> None:
    window = user.window
    user.run("sort_into_albums")
    dialog = next(each for each in window.findChildren(QDialog) if each.isVisible())
    for row, name in zip(dialog.rows, ("Mountains", "Food and drink", "Cars"), strict=False):
        row.name.setText(name)
    dialog.accept()
    user.shoot("sorting")
    user.run("show_clean_up")
    for card in window.clean_up.findChildren(Card):
        card.folder.setText(card.folder.text().removeprefix(f"{scratch}{os.sep}"))
    user.shoot("clean-up")


def main(scratch: Path) -> None:
    camera = Path(sys.argv[1]) if sys.argv[1:] else ROOT.parent / "shared" / "data" / "camera"
    os.environ |= {"GOED_DESKTOP_HOME": str(scratch / "home"), "QT_QPA_PLATFORM": "offscreen"}
    pieces = make_library(camera, folder := scratch / "Pictures")
    Library(folder, ["visual", "words", "text"]).index()
    user = Recorder(folder)
    search(user, pieces[WANTED])
    view(user, scratch)
    compare(user, [path for name in OUTDOORS for path in pieces[name]])
    tidy(user, scratch)
    user.window.workspace.close()


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        main(Path(folder))
