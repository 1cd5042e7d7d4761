"""Times one part of using a large library, in a process of its own; scale.py runs them all.

Its arguments are the part and the folder, and it prints its figures as JSON.
"""

import json
import os
import shutil
import sys
import tempfile
import threading
import time
from dataclasses import replace
from datetime import date
from functools import partial
from pathlib import Path

from benchmarks.harness import (
    sized,
)
from benchmarks.meters import resident
from benchmarks.speed.timed_window import Window

TOPICS, MARKS, ROUNDS = sized((3, 200, 7), (1, 10, 1))
QUICK_METHODS = ("auto", "goed", "svm-active")


def topics(corpus):
    """Examples, each with a user who wants the 2% of the library that is most like it."""
    import numpy as np

    vectors = corpus.space.vectors
    for row in range(101, 101 * (TOPICS + 1), 101):
        least = np.quantile(vectors[::49] @ vectors[row], 0.98)
        yield (
            corpus.photos.path(row),
            lambda rows, r=row, least=least: vectors[rows] @ vectors[r] > least,
        )


def is_short_of_marks(query):
    """Timing starts a little before 200 marks, and ends a little after."""
    return len(query.marks) < MARKS - 10 * (ROUNDS // 2)


def slowest_but_a_twentieth(times):
    return sorted(times)[int(0.95 * len(times) - 0.01)]


def launch(folder):
    ui = Window(folder)
    ui.until(lambda: len(ui.grid.tiles))
    ui.grid.viewport().repaint()
    ui.until(lambda: not ui.models.thumbnails.busy)
    return {"launch": time.time() - float(os.environ["STARTED"])}


def api(folder):
    from goed_desktop import Library
    from goed_desktop.retrieval.methods import METHODS
    from goed_desktop.search.query.query import Answer

    library = Library(folder, "visual")
    library.index()
    start = time.perf_counter()
    library.index()
    figures, times = {"rescan": time.perf_counter() - start}, {}
    methods = METHODS if len(library.corpus()) <= 100_000 else QUICK_METHODS
    for example, wants in topics(library.corpus()):
        search = library.search(like=example)

        def play(asked, search=search, wants=wants):
            search.mark_rows(asked[wants(asked)], Answer.YES)
            search.mark_rows(asked[~wants(asked)], Answer.NO)
            search.results(min(100, search.outcome().matches))
            return search.ask_rows()

        asked = search.ask_rows()
        while is_short_of_marks(search.query):
            asked = play(asked)
        begun = search.query
        for method in methods:
            search.query = replace(begun, method=method)
            asked = search.ask_rows()
            for _ in range(ROUNDS if method in QUICK_METHODS else sized(2, 1)):
                start = time.perf_counter()
                asked = play(asked)
                times.setdefault(method, []).append(1000 * (time.perf_counter() - start))
    return figures | {f"api {name}": slowest_but_a_twentieth(each) for name, each in times.items()}


def rounds(folder):
    from goed_desktop.search.query.query import Answer

    def watch():  # The system keeps a peak only of both kinds together.
        while True:
            private.append(resident("RssAnon"))
            time.sleep(0.02)

    private = []
    threading.Thread(target=watch, daemon=True).start()
    ui, times = Window(folder), {}
    ui.settle()
    search, questions = ui.models.search, ui.window.page.questions.grid

    def play(wants, pause):
        ui.window.page.questions.set_open(True)
        tiles = questions.tiles
        search.mark(tiles.samples(tiles.rows[wants(tiles.rows)]), Answer.YES, rerank=bool(pause))
        ui.until(lambda: not ui.models.results.busy)
        ui.wait(pause)
        return ui.timed(ui.window.commands["rest_are_no"].trigger)

    for example, wants in topics(ui.models.library.index.corpus()):
        search.set_method("auto")
        ui.timed(partial(search.search_like, [example]))
        while is_short_of_marks(search.query):
            play(wants, 0)
        begun = search.query
        for method in QUICK_METHODS:
            ui.timed(partial(search.start, replace(begun, method=method)))
            times.setdefault(method, []).extend(play(wants, 0.2) for _ in range(ROUNDS))
    search.clear()
    figures = {f"window {name}": slowest_but_a_twentieth(each) for name, each in times.items()}
    return figures | {"memory": max(private), "mapped": resident("RssFile")}


def chores(folder):
    from goed_desktop import actions
    from goed_desktop.search.corpus.stacks import find_stacks
    from goed_desktop.search.display.tiles import Sort

    ui = Window(folder)
    search, results, commands = ui.models.search, ui.models.results, ui.window.commands
    ui.until(lambda: len(ui.grid.tiles))
    ui.app.processEvents()
    figures = {"stall starting": ui.worst_stall(ui.settle)}
    figures["stall scrolling"] = ui.worst_stall(partial(ui.scroll, sized(150, 5)))
    figures["stall selecting"] = ui.worst_stall(commands["select_all"].trigger)
    for sort in (Sort.NEWEST, Sort.NAME):
        figures[f"sort {sort.name.lower()}"] = ui.timed(
            lambda sort=sort: results.arrange(sort=sort)
        )
    ui.stall = 0
    figures["first search"] = ui.timed(lambda: search.search_like([ui.grid.tiles.path(0)]))
    for name, narrowed in {
        "folder": {"folder": str(Path(folder, "000"))},
        "date": {"since": date(2010, 1, 1)},
        "type": {"formats": ("JPEG",)},
        "place": {"near": (45.0, 45.0, 100.0)},
    }.items():
        figures[f"filter {name}"] = ui.timed(lambda narrowed=narrowed: search.narrow(**narrowed))
        ui.timed(ui.models.history.undo)
    ui.models.saved.rename(saved := search.id, "Saved")
    ui.timed(search.clear)
    figures["open saved"] = ui.timed(lambda: search.open(saved))
    ui.timed(commands["select_all"].trigger)
    ui.timed(commands["rest_are_no"].trigger)
    figures["stall searching"] = 1000 * ui.stall

    def compare():
        commands["show_compare"].trigger()
        for _ in range(sized(3, 1)):
            ui.wait(0.2)
            ui.settle()
            commands["rest_are_no"].trigger()
        ui.settle()

    figures["stall comparing"] = ui.worst_stall(compare)
    ui.models.saved.delete(saved)
    corpus, start = ui.models.library.index.corpus(), time.perf_counter()
    find_stacks(corpus.photos, corpus.space.vectors)
    figures["stacks"], start = 1000 * (time.perf_counter() - start), time.perf_counter()
    with tempfile.TemporaryDirectory() as scratch:
        rows = ((corpus.photos.path(row), 0.5) for row in range(len(corpus) // 10))
        actions.write_csv(rows, Path(scratch, "list.csv"))
        figures["export"] = 1000 * (time.perf_counter() - start)
    return figures


def indexing(folder):
    """Scrolls while camera photos, from the folder in ROLL, join the library."""
    ui, new = Window(folder), Path(folder, "new")
    ui.settle()
    try:
        shutil.copytree(os.environ["ROLL"], new)
        ui.models.library.rescan()

        def scroll_until_done():
            while ui.models.library.indexing:
                ui.scroll(30)

        return {"stall indexing": ui.worst_stall(scroll_until_done)}
    finally:
        shutil.rmtree(new)
        ui.models.library.rescan()  # Or the next part would find them in the catalogue.
        ui.settle()


def window_tasks(folder):
    from benchmarks.speed import tasks

    return tasks.in_window(Window(folder))


def api_tasks(folder):
    from benchmarks.speed import tasks

    return tasks.in_python(folder)


if __name__ == "__main__":
    print(json.dumps(globals()[sys.argv[1]](sys.argv[2])), flush=True)
    os._exit(0)
