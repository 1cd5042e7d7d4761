"""Everyday tasks on a library with words, in the window and in Python; scale.py runs them."""

import tempfile
import time
from functools import partial
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QDialog

from benchmarks.harness import sized
from goed_desktop import Library, Scope
from goed_desktop.models.albums.export import export_albums
from goed_desktop.search.query.query import Query

ALBUMS = ("a boat", "kitchen", "snowy mountains", "cars in a street", "flowers", "a bedroom")
ALBUMS = sized(ALBUMS, ALBUMS[1::4])


def in_window(ui):
    """Each task's time until its answer shows and until all work has ended, and the worst stall."""
    window, models, commands = ui.window, ui.models, ui.window.commands
    box, results, figures = window.query_bar.words, models.results.session, {}

    def task(name, act, session=None):
        ui.settle()
        ui.stall, start = 0, time.perf_counter()
        act()
        ui.wait(0.003)
        if session:
            ui.until(lambda: not (session.due or models.search.busy or models.box._parser.busy))
            figures[f"shown {name}"] = 1000 * (time.perf_counter() - start)
        ui.settle()
        figures[name] = 1000 * (time.perf_counter() - start)
        ui.wait(0.1)
        figures[f"stall {name}"] = 1000 * ui.stall

    def press(name):
        return commands[name].trigger

    def write(text):
        box.select_everything()
        for letter in text:
            QTest.keyClicks(box, letter)
            ui.wait(0.03)

    def enter(name, text):
        write(text)
        task(name, lambda: QTest.keyClick(box, Qt.Key.Key_Return), results)

    def dismiss():
        for dialog in window.findChildren(QDialog):
            dialog.reject()

    def select(count):
        ui.grid.setFocus()
        ui.grid.select(slice(0, count))

    task("suggestions get ready", box.select_everything)
    enter("first words", "dog")
    enter("further words", "a red car in the snow")
    window.page.questions.set_open(True)
    task("round with words", press("rest_are_no"), results)
    task("undo", models.history.undo)
    ui.grid.part_clicked.emit(3, 0.4, 0.6)
    task("point at a thing", models.results.update)  # They hold still under the pointer.
    select(1)
    task("viewer", press("view"))
    dismiss()
    enter("place and date", "Russia 2010-2015")
    enter("keyword", "regatta")
    enter("written words", "total")
    enter("blurry", "blurry")
    task("browse", press("close_search"))
    select(500)
    task("show 500 to trash", press("trash"))
    dismiss()
    task("back up", models.back_up_daily)
    task("suggest albums", press("show_albums"))
    albums = []
    task(
        "fill six albums from words",
        lambda: albums.extend(models.saved.create(name, Query(text=name)) for name in ALBUMS),
    )
    figures["photos in them"] = sum(each.count for each in models.albums.all)
    task("count six albums", models.albums.recount)
    sorting = window.albums.sorting.model
    task("begin sorting", lambda: window.albums._sort(Scope(), albums), sorting.session)
    task("sort a photo", partial(sorting.answer, albums[:1]), sorting.session)
    task("sort another", partial(sorting.answer, albums[1:2]), sorting.session)
    task("end sorting", press("show_search"))
    task("open an album", partial(models.open_album, albums[0]), results)
    with tempfile.TemporaryDirectory() as scratch:
        export = partial(export_albums, links=True)
        album = min(models.albums.all, key=lambda each: abs((each.count or 0) - 500))
        task("link an album", lambda: export(models, [album], Path(scratch, "Albums")))
        figures["photos linked"] = album.count
    dismiss()
    task("find copies", press("show_clean_up"))
    task("find similar shots", lambda: window.clean_up.model.show_kind(copies=False))
    models.search.clear()
    for entry in models.store.entries():
        models.store.delete(entry.id)
    return figures


def in_python(folder):
    library, figures = Library(folder), {}

    def task(name, act):
        start = time.perf_counter()
        result = act()
        figures[name] = 1000 * (time.perf_counter() - start)
        return result

    def best(**asked):
        (search := library.search(**asked)).results(100)
        return search

    def play(search):
        for number, path in enumerate(search.ask(10)):
            search.mark(path, number < 3)
        search.matches()

    task("open", library.index)
    task("first words", lambda: best(text="dog"))
    search = task("further words", lambda: best(text="a red car in the snow"))
    task("round with words", lambda: play(search))
    task("place and date", lambda: best(scope=Scope(place="Russia")))
    task("keyword", lambda: best(scope=Scope(mentions="regatta")))
    task("written words", lambda: best(scope=Scope(mentions="total")))
    task("blurry", lambda: best(text="blurry"))
    return figures
