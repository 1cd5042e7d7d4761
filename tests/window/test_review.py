"""Reviewing, keeping and using what was found."""

import csv
import shutil
import sys
from datetime import date
from pathlib import Path

import pytest
from PySide6.QtCore import QDate, Qt
from PySide6.QtGui import QGuiApplication

from goed_desktop.search.query.query import Answer
from tests.pictures import exif, make_album, save


def is_boat(path):
    return path.parent.name == "boats"


@pytest.fixture
def found(user, album):
    """A user who has found the eight boats."""
    user.search_like(album / "boats" / "00.jpg")
    user.answer_round(is_boat)
    assert sorted(user.matches()) == sorted((album / "boats").iterdir())
    return user


def test_the_viewer_shows_details_zooms_and_marks(launch, album):
    save(album / "boats" / "00.jpg", exif=exif("2019:07:04 10:30:00"))
    user = launch(album)
    user.search_like(album / "boats" / "00.jpg")
    user.click(user.results, 0)
    user.press("Space")
    viewer = user.dialog()
    assert "4 July 2019, 10:30" in viewer.bar.summary.text()
    assert "160 × 120" in viewer.details.file.text.text()
    user.press("+")
    assert viewer.canvas.zoom == 1.5 and viewer.canvas.picture.pixmap().width() == 160
    user.press("Right", "N")
    assert user.query.answer_to(user.results.tiles.hash(1)) == Answer.NO
    assert viewer.details.path.text() == str(user.paths(user.results)[2])


def test_filters_narrow_questions_and_results(launch, album):
    here = {
        save(album / f"h{n}.jpg", seed=30 + n, exif=exif(f"2019:07:0{n} 23:30:00", (48, 2)))
        for n in (1, 2, 3)
    }
    far = save(album / "far.jpg", seed=40, exif=exif("2019:07:02 09:00:00", (52, 13)))
    png = save(album / "p.png", seed=41)
    user = launch(album)
    user.search_like(album / "boats" / "00.jpg")
    user.click(user.results, album / "h1.jpg")
    user.press("G")
    assert set(user.paths(user.results)) == set(user.paths(user.questions)) == here
    user.push("Remove the filter Within 1 km of a photo")
    user.command("filter")
    for end in (user.dialog().since, user.dialog().until):
        end.edit.setDate(QDate(2019, 7, 2))
    user.accept()
    assert user.query.scope.since == date(2019, 7, 2)
    assert set(user.paths(user.results)) == {far, album / "h2.jpg"}
    user.press("Ctrl+Z")
    user.command("filter")
    user.dialog().formats["PNG"].setChecked(True)
    user.accept()
    assert user.paths(user.results) == [png]


def test_matches_sort_and_marks_can_be_reviewed(found):
    panel = found.window.page.results
    found.pick(panel.sort, "By name")
    assert found.paths(found.results)[:8] == sorted(found.matches())
    found.pick(panel.view, "Marked no")
    noes = {mark.sample.path for mark in found.query.marks.values() if mark.answer == Answer.NO}
    assert set(found.paths(found.results)) == noes != set()


def test_a_slip_is_among_the_doubtful_marks(launch, tmp_path):
    album = make_album(tmp_path / "photos", each=20)
    user = launch(album)
    user.search_like(album / "boats" / "00.jpg")
    slip = album / "boats" / "07.jpg"
    for path in user.paths(user.results):
        user.click(user.results, path, "yes" if is_boat(path) and path != slip else "no")
    user.pick(user.window.page.results.view, "Doubtful marks")
    assert user.paths(user.results) == [slip]


def test_copies_are_one_tile_one_question_and_counted_in_actions(launch, album):
    copies = [
        shutil.copy(album / "boats" / "01.jpg", album / "boats" / f"copy {n}.jpg") for n in (1, 2)
    ]
    user = launch(album)
    user.search_like(album / "boats" / "00.jpg")
    assert len(user.results.tiles) == 24 and not set(copies) & set(user.paths(user.questions))
    tile = user.paths(user.results).index(album / "boats" / "01.jpg")
    user.click(user.results, tile)
    user.press("Delete")
    assert user.paths(user.dialog().grid) == [album / "boats" / "01.jpg", *copies]
    user.push("Cancel")
    user.click(user.results, tile, "stack")
    assert user.paths(user.results)[tile + 1 : tile + 3] == copies
    user.click(user.results, tile + 1, "stack")
    assert len(user.results.tiles) == 24


def test_saved_searches_rename_duplicate_and_undelete(found):
    searches, saved = found.window.sidebar.searches, found.workspace.saved

    def names():
        return [searches.topLevelItem(n).text(0) for n in range(searches.topLevelItemCount())]

    found.press("Ctrl+S")
    found.accept("<i>Boats'; --")
    original, query = found.workspace.search.id, found.query
    saved.duplicate(original)
    searches.setFocus()
    found.press("F2")
    found.accept("Ships")
    assert names() == ["<i>Boats'; --", "Ships"]
    found.push("Improve")
    found.push_main()
    assert found.workspace.store.load(original) == query
    answered = found.query
    searches.setFocus()
    found.press("Delete")
    assert names() == ["<i>Boats'; --"] and found.query.is_empty
    found.push("Undo")
    assert names() == ["<i>Boats'; --", "Ships"] and found.query == answered


def test_an_exported_search_works_in_another_library(found, launch, tmp_path, monkeypatch):
    found.command("export_search")
    found.accept(file := tmp_path / "boats.goedsearch")
    assert str(tmp_path) not in file.read_text()
    found.quit()
    monkeypatch.setenv("GOED_DESKTOP_HOME", str(tmp_path / "another home"))
    for kind in ("boats", "fields", "sunsets"):
        for n in range(4):
            save(tmp_path / "other" / kind / f"{n}.jpg", kind, 100 + n)
    user = launch(tmp_path / "other")
    user.drop(file)
    assert user.query.marks  # The boats come first by name too.
    assert sum(map(is_boat, user.matches()[:4])) == 4


def test_a_move_keeps_marks_and_can_be_undone(found, album):
    (target := album / "kept").mkdir()
    before = sorted(found.matches())
    found.press("Ctrl+Shift+A", "Ctrl+Shift+M")
    found.accept(target)
    found.accept()
    assert not list((album / "boats").iterdir())
    found.wait_until(lambda: {path.parent for path in found.matches()} == {target})
    found.push("Undo")
    found.wait_until(lambda: sorted(found.matches()) == before)
    assert sorted((album / "boats").iterdir()) == before


def test_lists_keywords_and_the_clipboard(found, album, tmp_path):
    found.command("export_csv")
    found.accept(tmp_path / "boats.csv")
    with open(tmp_path / "boats.csv", encoding="utf-8-sig") as file:
        assert [row["path"] for row in csv.DictReader(file)] == list(map(str, found.matches()))
    found.command("keyword")
    found.accept("Boat")
    assert len(list(album.rglob("*.xmp"))) == 8
    found.click(found.results, 0)
    found.click(found.results, 2, keys=Qt.KeyboardModifier.ShiftModifier)
    found.press("Ctrl+C")
    data, copied = QGuiApplication.clipboard().mimeData(), found.paths(found.results)[:3]
    assert [Path(url.toLocalFile()) for url in data.urls()] == copied
    if sys.platform == "linux":
        for_nemo = data.data("x-special/gnome-copied-files").toStdString()
        assert for_nemo.split("\n") == ["copy", *(path.as_uri() for path in copied)]
    QGuiApplication.clipboard().clear()


def test_a_search_with_no_mouse(user, album, tmp_path):
    user.press("Right", "F")
    assert user.query.examples[0].path == album / "boats" / "01.jpg"
    for path in user.paths(user.questions):
        user.press("Y" if is_boat(path) else "N")
    user.press("Return")
    assert len(user.query.rounds) == 2
    user.press("1")
    assert user.query.answer_to(user.questions.tiles.hash(0)) == Answer.YES
    digits = [
        key
        for key, path in zip("1234567890", user.paths(user.questions), strict=True)
        if is_boat(path)
    ]
    user.press("1", *digits, "R", "Ctrl+Shift+A", "Ctrl+E")
    (tmp_path / "out").mkdir()
    user.accept(tmp_path / "out")
    copied = {path.read_bytes() for path in (tmp_path / "out").iterdir()}
    assert copied == {path.read_bytes() for path in (album / "boats").iterdir()}


def test_a_saved_search_counts_new_matches(found, album):
    found.press("Ctrl+S")
    found.accept("Boats")
    found.press("Ctrl+W")
    new = {save(album / "later" / f"{n}.jpg", "boats", 60 + n) for n in range(2)}
    save(album / "later" / "field.jpg", "fields", 60)
    for old in (album / "boats").iterdir():  # Retagged, and so no news.
        old.write_bytes(old.read_bytes() + b"tag")
    searches = found.window.sidebar.searches
    found.wait_until(lambda: searches.topLevelItem(0).text(1) == "8 •")
    searches.itemClicked.emit(searches.topLevelItem(0), 0)
    found.settle()
    assert set(found.paths(found.window.page.results.review.grid)) == new
    found.push("Improve")
    found.pick(found.window.page.results.view, "New matches")
    assert set(found.paths(found.results)) == new


def test_keys_in_the_viewer_never_drop_or_take_back_a_mark(user, album):
    user.search_like(album / "boats" / "00.jpg")
    user.click(user.results, 1)
    user.press("Space")
    user.dialog()
    user.press("Y", "Y", "Y", "Left", "Y")
    answers = [user.results.answer_at(tile) for tile in range(1, 5)]
    assert answers == [Answer.YES] * 3 + [None]


def test_with_nothing_selected_an_action_is_for_what_is_shown(found, tmp_path):
    found.pick(found.window.page.results.view, "Marked no")
    found.command("export_list")
    found.accept(file := tmp_path / "list.txt")
    assert file.read_text().splitlines() == list(map(str, found.paths(found.results)))


def test_a_file_that_changed_behind_its_tile_is_left_alone(found, tmp_path):
    found.click(found.results, 1)
    save(replaced := found.paths(found.results)[1], "sunsets", 70)
    (tmp_path / "out").mkdir()
    found.command("move_to")
    found.accept(tmp_path / "out")
    assert replaced.exists() and "changed since it was shown" in found.notice


def test_a_folder_that_the_user_empties_is_not_offline(launch, album, tmp_path):
    user = launch(album / "boats")
    (tmp_path / "out").mkdir()
    user.press("Ctrl+A", "Ctrl+Shift+M")
    user.accept(tmp_path / "out")
    user.accept()
    user.wait_until(lambda: user.heading == "0 photos")
