"""Kills the real window at random moments while it moves, trashes, tags or undoes."""

import faulthandler
import os
import random
import subprocess
import sys
import tempfile
import time
from collections import Counter
from contextlib import closing
from pathlib import Path

import numpy as np
from PIL import Image

from benchmarks.harness import (
    COUNT,
    ROOT,
    sized,
)

# Only Linux can be given a trash of the benchmark's own.
COMMANDS = ["move_to", "keyword", *(["trash"] if sys.platform == "linux" else [])]
XMP = '<rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#"><!-- {} --></rdf:RDF>'
CLIP = b"\0\0\0\x24moov\0\0\0\x1cmvhd" + bytes(12) + b"\0\0\0\1\0\0\0\3"  # Three seconds long.

OPTIONS = {"--kills": {"type": int, "default": sized(200, 1)}}
PRINTS = (r"files lost: 0", rf"or its undo: {COUNT}")


def victim(folder: str, target: str, command: str, count: str) -> None:
    """Recover, wait to be checked, then act on every photo and undo it, again and again."""
    from PySide6.QtTest import QTest
    from PySide6.QtWidgets import QApplication, QDialog, QLineEdit

    from goed_desktop.actions import undoable_actions
    from goed_desktop.views.application import open_window

    faulthandler.dump_traceback_later(300, exit=True)  # Rather than hang.
    app = QApplication([])
    window = open_window([folder])
    jobs, grid = window.workspace.files, window.page.results.grid

    def wait(until=lambda: True) -> None:
        app.processEvents()
        while jobs.worker.busy or not until():
            QTest.qWait(2)
            time.sleep(0.002)

    def dialogs() -> list[QDialog]:
        return [dialog for dialog in window.findChildren(QDialog) if dialog.isVisible()]

    def say(word: object) -> None:
        print(word, flush=True)

    def undo_all() -> int:
        for action in (earlier := undoable_actions()):
            jobs.undo(action.id, action.verb)
            wait()
        return len(earlier)

    say("opened")
    wait()
    say(undo_all())
    sys.stdin.readline()
    while True:
        wait(lambda: len(grid.tiles) == int(count))
        grid.select(slice(None))
        window.commands[command].trigger()
        for _ in range(2 if command == "move_to" else 1):
            wait(dialogs)
            [dialog] = dialogs()
            if field := dialog.findChild(QLineEdit, "fileNameEdit") or dialog.findChild(QLineEdit):
                field.setText(target if command == "move_to" else "boat")
            dialog.accept()
        say("acting")
        wait()
        undo_all()
        say("undone")


def make_library(folder: Path, count: int) -> None:
    """Names clash between its two subfolders, and every kind of companion occurs."""
    for number in range(count):
        stem = folder / "ab"[number % 2] / f"IMG_{number // 2:04}"
        stem.parent.mkdir(parents=True, exist_ok=True)
        noise = np.random.default_rng(number).integers(0, 256, (120, 160, 3), np.uint8)
        if number % 10 == 9 and os.name != "nt":
            stem.with_suffix(".jpg").symlink_to(f"../a/{stem.name}.jpg")
        else:
            Image.fromarray(noise).save(stem.with_suffix(".jpg"))
        tails = [".jpg.xmp", ".xmp", ".AAE", ".jpg.supplemental-metadata.json"]
        for tail in random.Random(number).sample(tails, number % 4):
            stem.with_suffix(tail).write_text(XMP.format(f"{number}{tail}"))
        if number % 3 == 0:
            stem.with_suffix(".MOV").write_bytes(CLIP + noise.tobytes() * 4)


def contents(*folders: Path) -> dict[Path, bytes | str]:
    paths = (path for folder in folders for path in folder.rglob("*") if not path.is_dir())
    return {path: os.readlink(path) if path.is_symlink() else path.read_bytes() for path in paths}


def measure(kills: int, scratch: Path, seed: int = 0, photos: int = 120) -> dict[str, int]:
    """Only kills that cut an action short are counted. It works in GOED_DESKTOP_HOME."""
    from goed_desktop.actions import is_unfinished
    from goed_desktop.storage.store import Store

    rng, library, trash = random.Random(seed), scratch / "library", scratch / "share"
    make_library(library, photos)
    (scratch / "moved").mkdir()
    with closing(Store()) as store:
        store.prefer("features", "classic")
    environment = os.environ | {"QT_QPA_PLATFORM": "offscreen", "XDG_DATA_HOME": str(trash)}
    figures = Counter(dict.fromkeys(["files lost", "files stranded", "actions left half done"], 0))
    with tempfile.TemporaryDirectory(dir="/dev/shm" if os.path.isdir("/dev/shm") else None) as far:
        targets = [scratch / "moved", Path(far)]  # The second is on another disk, on Linux.
        everywhere, made, was_cut = [library, trash, *targets], 0, False
        before = contents(*everywhere)
        while True:
            command = COMMANDS[made % len(COMMANDS)]
            arguments = [
                sys.executable,
                "-m",
                "benchmarks.kills.actions",
                library,
                rng.choice(targets),
                command,
                str(photos),
            ]
            pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
            with subprocess.Popen(
                arguments, env=environment, cwd=ROOT, text=True, **pipes
            ) as child:
                child.stdout.readline()
                if was_cut and made < kills and rng.random() < 0.2:
                    time.sleep(rng.uniform(0, 0.1))
                    child.kill()
                    figures["further kills during recovery"] += is_unfinished()
                    continue
                figures["actions left half done"] += int(child.stdout.readline()) * was_cut
                after = contents(*everywhere)
                figures["files lost"] += len(before.items() - after.items())
                figures["files stranded"] += len(after.keys() - before.keys())
                if made < kills:
                    print(file=child.stdin, flush=True)
                    child.stdout.readline()
                    started = time.monotonic()
                    child.stdout.readline()
                    seconds = time.monotonic() - started
                    child.stdout.readline()
                    time.sleep(rng.uniform(0, seconds))
                was_alive = child.poll() is None
                child.kill()
                errors = child.communicate()[1]
            if not was_alive or "Traceback" in errors:
                raise RuntimeError(errors)
            if made == kills:
                return dict(figures)
            figures[f"kills during {command} or its undo"] += (was_cut := is_unfinished())
            made += was_cut


def main(options) -> None:
    os.environ["GOED_DESKTOP_HOME"] = str(options.scratch / "empty")
    for name, figure in measure(options.kills, options.scratch, photos=sized(120, 30)).items():
        print(f"{name}: {figure}")


if __name__ == "__main__":
    victim(*sys.argv[1:])
