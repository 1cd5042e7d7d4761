"""The window on folders that change, and on unlucky days."""

import re
import shutil
import sqlite3
from threading import Event
from types import SimpleNamespace

from PySide6.QtCore import QEvent, QPoint
from PySide6.QtTest import QTest
from PySide6.QtWidgets import (
    QAbstractButton,
    QApplication,
    QComboBox,
    QLabel,
    QLineEdit,
    QMessageBox,
    QPlainTextEdit,
)

from goed_desktop.base.locations import cache_folder
from goed_desktop.indexing.runner import Runner
from goed_desktop.models.search import results_model
from goed_desktop.search.display.results import browse
from goed_desktop.search.query.query import Answer
from goed_desktop.views.application import ErrorReporter
from goed_desktop.views.commands import COMMANDS
from tests.names import on_linux
from tests.pictures import make_album, save


def test_indexing_pauses_and_what_is_indexed_can_be_searched(launch, tmp_path):
    album = make_album(tmp_path / "photos", each=150)
    user = launch(album, features="classic", wait=False)
    library = user.workspace.library
    user.wait_until(lambda: library.status.stage.startswith("Indexing") and library.status.done)
    user.window.status.pause.click()
    user.wait_until(lambda: 0 < library.inventory.photos.ready.sum() < 450)
    assert re.match(
        r"Indexing \d+% · paused · .* of 450 by example", user.window.status.text.text()
    )
    user.workspace.search.search_like([album / "boats" / "00.jpg"])
    user.wait_until(lambda: len(user.questions.tiles))
    assert "indexed so far" in user.window.page.results.hint.text()
    user.window.status.pause.click()
    user.settle()
    assert user.window.status.text.text() == "450 photos indexed"
    assert len(user.results.tiles.photos) == 450


def test_a_slow_start_does_not_keep_the_first_photos_off_the_grid(launch, album, monkeypatch):
    listed, compute, shown = [], Runner.run_features, Event()

    def slow_browse(*arguments):
        listed.append(arguments)
        return browse(*arguments)

    def long_compute(runner):
        while not shown.wait(0.02):
            runner.progress("Indexing", 0, 1)
        return compute(runner)

    clock = SimpleNamespace(monotonic=lambda: 100.0 if listed else 1.0)
    monkeypatch.setattr(results_model, "time", clock)
    monkeypatch.setattr(results_model, "browse", slow_browse)
    monkeypatch.setattr(Runner, "run_features", long_compute)
    user = launch(album, features="moments", wait=False)
    user.wait_until(lambda: len(user.results.tiles))
    assert user.workspace.library.indexing
    shown.set()


def test_changes_are_noticed_while_open_and_marks_follow(user, album):
    user.search_like(album / "boats" / "00.jpg")
    user.click(user.results, album / "boats" / "01.jpg", "no")
    user.click(user.results, album / "fields" / "01.jpg", "yes")
    user.push("Update results")
    moved = (album / "boats" / "01.jpg").rename(album / "renamed.jpg")
    edited = save(album / "fields" / "01.jpg", "fields", 1, quality=40)
    added = save(album / "new" / "a.jpg", "sunsets", 50)
    (deleted := album / "sunsets" / "03.jpg").unlink()

    def is_current():
        paths = user.paths(user.results)
        return (
            added in paths and deleted not in paths and paths[-1] == moved and edited in paths[:2]
        )

    user.wait_until(is_current)
    user.settle()  # Marks learn their new paths once indexing has ended.
    assert {(m.sample.path, m.answer) for m in user.query.marks.values()} == {
        (moved, Answer.NO),
        (edited, Answer.YES),
    }


def test_the_open_search_returns_even_without_the_cache(launch, user, album):
    user.search_like(album / "boats" / "00.jpg")
    user.answer_round(lambda path: path.parent.name == "boats")
    query, questions, matches = user.query, user.paths(user.questions), user.matches()
    user.quit()
    shutil.rmtree(cache_folder())
    again = launch()
    assert (again.query, again.paths(again.questions), again.matches()) == (
        query,
        questions,
        matches,
    )


def test_an_unplugged_drive_shows_as_offline(launch, user, album):
    user.quit()
    away = album.rename(album.with_name("away"))
    user = launch()
    assert user.window.status.others.text() == "24 photos offline"
    user.search_like(album / "boats" / "00.jpg")
    assert len(user.questions.tiles) == 10
    away.rename(album)
    user.wait_until(lambda: not user.window.status.others.text())


def test_skipped_files_are_one_click_away_and_names_stay_text(launch, album):
    file, folder = on_linux("<b>broken & odd.jpg", "<img src=x>\udcff") or ("&lt;.jpg", "&amp;")
    (album / file).write_bytes(b"nothing")
    save(album / folder / "a.jpg", seed=40)
    user = launch(album)
    user.push("1 file skipped")
    assert file in user.dialog().findChild(QPlainTextEdit).toPlainText()
    tree = user.window.sidebar.folders
    item = tree.topLevelItem(2).child(0)
    assert item.text(0) == folder.replace("\udcff", "\ufffd") and "<img" not in item.toolTip(0)
    tree.setCurrentItem(item)
    user.settle()
    assert user.heading == "1 photo"


def test_an_empty_folder_says_what_to_do(launch, tmp_path):
    assert launch(tmp_path).results.message.startswith("No photos in this folder")


def test_a_folder_can_be_left_out_and_forgotten(user, album):
    user.workspace.library.exclude(str(album / "fields"))
    user.settle()
    assert user.heading == "16 photos"
    user.command("settings")
    user.push("Include")
    assert user.heading == "24 photos"
    user.push("Forget…")
    user.accept()
    assert not user.workspace.library.folders
    assert not list(cache_folder().glob("previews*/*/*"))
    assert len(list(album.rglob("*.jpg"))) == 24


def test_settings_show_and_clear_the_cache(user):
    user.command("settings")
    assert "MB" in user.dialog().cache_size.text()
    (stray := cache_folder() / "stray").touch()
    user.push("Clear…")
    user.accept()
    assert not stray.exists() and user.window.status.text.text() == "24 photos indexed"


def test_a_mark_that_cannot_be_stored_is_not_shown(user, album):
    user.search_like(album / "boats" / "00.jpg")
    user.workspace.store._db.execute("PRAGMA busy_timeout = 10")
    other = sqlite3.connect(user.workspace.store.path)
    other.execute("BEGIN IMMEDIATE")
    user.click(user.questions, 0)
    user.wait_until(lambda: "saved searches" in user.notice)
    other.close()
    assert not user.query.marks


def test_an_unexpected_error_gets_a_dialog_and_the_log(user, caplog):
    ErrorReporter(user.window).report(RuntimeError("<b>odd</b>"))
    assert "<b>odd</b>" in user.window.findChild(QMessageBox).text()
    assert "RuntimeError" in caplog.text


def test_the_layout_is_remembered(launch, user):
    user.press("Ctrl++", "Ctrl++")
    width = user.results.page.width
    user.quit()
    assert launch().results.page.width == width > 200


def test_controls_have_names_and_shortcuts_do_not_clash(user, album):
    user.search_like(album / "boats" / "00.jpg")
    for kind in (QAbstractButton, QComboBox, QLineEdit):
        for control in user.window.findChildren(kind):
            if control.isVisible() and not isinstance(control.parent(), QLineEdit):
                assert control.accessibleName() or (kind is QAbstractButton and control.text())
    keys = [key for command in COMMANDS.values() for key in command.keys]
    assert len(keys) == len(set(keys))


def test_the_shortcut_sheet_lists_every_command_that_has_a_key(user):
    user.press("F1")
    listed = {each.text() for each in user.dialog().findChildren(QLabel)}
    assert {command.title.rstrip("…") for command in COMMANDS.values() if command.keys} <= listed


def test_a_second_window_costs_the_first_neither_marks_nor_its_folder(launch, user, album):
    user.search_like(album / "boats" / "00.jpg")
    second = launch()
    user.push_main()
    for command in ("close_search", "undo"):
        second.command(command)
        assert len(user.workspace.store.load(user.workspace.search.id).marks) == 10
    second.workspace.open([str(album / "fields")])
    user.workspace.library.exclude(str(album / "sunsets"))
    assert user.workspace.library.index.folders.roots == [str(album)]


def test_a_cache_deleted_under_the_open_window_is_rebuilt(user):
    user.wait_until(lambda: not user.workspace.library._watcher._changed)
    user.settle()
    shutil.rmtree(cache_folder())
    user.wait_until(lambda: len(list(cache_folder().glob("previews*/*/*"))) == 24)
    user.settle()
    assert user.window.status.text.text() == "24 photos indexed"


def test_new_photos_wait_until_the_pointer_has_left_the_results(user, album):
    user.search_like(album / "boats" / "00.jpg")
    between_tiles = user.results.tile_rect(0).topLeft() - QPoint(3, 3)
    for point in (user.results.tile_rect(0).center(), between_tiles):
        QTest.mouseMove(user.results.viewport(), point)
    added = save(album / "boats" / "new.jpg", seed=50)
    user.wait_until(lambda: user.workspace.results.outdated and user.workspace.library.complete)
    user.settle()
    assert added not in user.paths(user.results)
    QApplication.sendEvent(user.results.viewport(), QEvent(QEvent.Type.Leave))
    user.wait_until(lambda: added in user.paths(user.results))
