"""Kills the real window at random moments while it indexes and a user marks."""

import io
import json
import os
import random
import subprocess
import sys
import time
from contextlib import closing
from pathlib import Path

import numpy as np
from PIL import Image

from benchmarks.harness import (
    COUNT,
    ROOT,
    sized,
)

FEATURES = "classic"
UNINDEXED = sized(600, 100)

OPTIONS = {"--kills": {"type": int, "default": sized(200, 1)}}
PRINTS = (rf"marks shown: {COUNT}\nmarks lost: 0",)


def victim(folder: str) -> None:
    """Mark without pause, and report what the window has painted."""
    from PySide6.QtCore import QTimer
    from PySide6.QtWidgets import QApplication

    from goed_desktop.search.query.query import Answer
    from goed_desktop.views.application import open_window

    app = QApplication([])
    window = open_window([folder])
    search, library = window.workspace.search, window.workspace.library
    grid = window.page.questions.grid

    def report(*event: object) -> None:
        os.write(1, json.dumps([time.time(), *event]).encode() + b"\n")

    def act() -> None:
        if search.query.is_empty and not search.busy:
            search.search_like([min(Path(folder).iterdir())])
        window.page.questions.set_open(True)
        free = [t for t in range(len(grid.tiles)) if not search.answer_to(grid.tiles.hash(t))]
        if free:
            hash = grid.tiles.hash(free[0])
            grid.mark(np.array(free[:1]), random.choice(list(Answer)))
            grid.viewport().repaint()
            report("mark", hash, grid.answer_of(hash))
        else:
            window.commands["next_round"].trigger()
        if library.status.total:
            report("indexed", library.status.done)

    timer = QTimer(interval=100)
    timer.timeout.connect(act)
    timer.start()
    report("started")
    app.exec()


def add_photos(folder: Path, count: int) -> None:
    for number in range(len(os.listdir(folder)), count):
        noise = np.random.default_rng(number).integers(0, 256, (12, 16, 3), np.uint8)
        Image.fromarray(noise).resize((320, 240)).save(jpeg := io.BytesIO(), "JPEG")
        (folder / f"{number:06}.jpg").write_bytes(jpeg.getvalue())


def kill_once(folder: Path, rng: random.Random, after: str | None) -> tuple[float, list[list]]:
    """When the kill came, and what the window had reported. It first waits for an event, if any."""
    command = [sys.executable, "-m", "benchmarks.kills.marks", str(folder)]
    environment = os.environ | {"QT_QPA_PLATFORM": "offscreen"}
    with subprocess.Popen(
        command,
        bufsize=0,
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        env=environment,
        cwd=ROOT,
    ) as child:
        early = []
        for line in child.stdout if after else ():
            early.append(json.loads(line))
            if early[-1][1] == after:
                break
        time.sleep(rng.uniform(0, sized(3, 0.3) if after else 1))
        was_alive, killed = child.poll() is None, time.time()
        child.kill()
        events, errors = child.communicate()
    if not was_alive or b"Traceback" in errors:
        raise RuntimeError(errors.decode())
    return killed, early + [json.loads(line) for line in events.splitlines()]


def measure(kills: int, scratch: Path, seed: int = 0) -> dict[str, float]:
    """It works in whatever GOED_DESKTOP_HOME names."""
    from goed_desktop import Library
    from goed_desktop.media.preview import open_preview
    from goed_desktop.search.query.sample import Sample
    from goed_desktop.storage.store import Store

    rng, folder = random.Random(seed), scratch / "photos"
    folder.mkdir()
    with closing(Store()) as store:
        store.prefer("features", FEATURES)
    shown, lost, saved, most_seconds = {}, set(), 0, 0.0
    for _ in range(kills):
        add_photos(folder, saved + UNINDEXED)
        # However slow the computer, there is a mark to lose. Then one in five is during start-up.
        after = "mark" if not shown else "started" if rng.random() > 0.2 else None
        killed, events = kill_once(folder, rng, after)
        shown |= {event[2]: event[3] for event in events if event[1] == "mark"}
        with closing(Store()) as store:
            search = store.preference("open search")
            marks = store.load(search).marks if search else {}
        lost |= {c for c, answer in shown.items() if c not in marks or marks[c].answer != answer}
        saved = int(Library(folder, FEATURES).inventory().photos.ready.sum())
        unsaved = [event[0] for event in events if event[1] == "indexed" and event[2] > saved]
        most_seconds = max(most_seconds, killed - min(unsaved, default=killed))
    library = Library(folder, FEATURES)
    report, corpus, wrong = library.index(), library.corpus(), 0
    for row in rng.sample(range(len(corpus)), 100):
        picture = open_preview(Sample.of(corpus.photos.path(row)).preview)
        [cached] = corpus.example(row).vectors.values()
        wrong += not np.allclose(cached, library.features[0].extract([picture])[0], atol=0.01)
    return {
        "marks shown": len(shown),
        "marks lost": len(lost),
        "most seconds of indexing lost": round(most_seconds, 1),
        "photos missing at the end": len(os.listdir(folder)) - report.photos,
        "wrong vectors among 100": wrong,
    }


def main(options) -> None:
    os.environ["GOED_DESKTOP_HOME"] = str(options.scratch / "empty")
    for name, figure in measure(options.kills, options.scratch).items():
        print(f"{name}: {figure}")


if __name__ == "__main__":
    victim(*sys.argv[1:])
