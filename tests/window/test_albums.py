"""A saved search is an album: its gallery, what goes in and out of it, and exporting them all."""

import shutil

import pytest
from PySide6.QtCore import QMimeData, Qt, QUrl
from PySide6.QtGui import QDragEnterEvent, QDropEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from goed_desktop.search.query.query import Answer
from tests.described import photo
from tests.pictures import save
from tests.window.driver import LEFT, NO_KEYS


def is_boat(path):
    return path.parent.name == "boats"


def item_of(user, name):
    [item] = user.window.sidebar.searches.findItems(name, Qt.MatchFlag.MatchExactly)
    return item


def open_album(user, name):
    searches = user.window.sidebar.searches
    spot = searches.visualItemRect(item_of(user, name)).center()
    QTest.mouseClick(searches.viewport(), LEFT, NO_KEYS, spot)
    user.settle()


def drop_on(user, name, *paths):
    searches, data = user.window.sidebar.searches, QMimeData()
    data.setUrls([QUrl.fromLocalFile(str(path)) for path in paths])
    spot = searches.visualItemRect(item_of(user, name)).center()
    for kind in (QDragEnterEvent, QDropEvent):
        event = kind(spot, Qt.DropAction.CopyAction, data, LEFT, NO_KEYS)
        QApplication.sendEvent(searches.viewport(), event)
    user.settle()


def held(user, name):
    matches = user.workspace.albums.named(name).matches
    return {matches.path(tile) for tile in range(len(matches))}


def export(user, folder, kind="Copies"):
    user.command("export_albums")
    dialog = user.dialog()
    dialog.folder = folder
    user.pick(dialog.kind, kind)
    user.accept()


def add_boats(user, album, *seeds):
    added = [save(album / "boats" / f"new {seed}.jpg", "boats", seed) for seed in seeds]
    user.command("rescan")
    user.wait_until(lambda: user.workspace.albums.named("Boats").waiting == len(added), 15)
    user.settle()
    return added


@pytest.fixture
def boats(user, album):
    """A user who has saved a search for the boats, and is browsing again."""
    user.search_like(album / "boats" / "00.jpg")
    for _ in range(2):
        user.answer_round(is_boat)
    user.press("Ctrl+S")
    user.accept("Boats")
    user.press("Ctrl+W")
    return user


def test_an_album_opens_as_a_gallery_and_improve_brings_questions(boats, album):
    panel, everything = boats.window.page.results, set((album / "boats").iterdir())
    assert item_of(boats, "Boats").text(1) == "8"
    open_album(boats, "Boats")
    assert not boats.questions.isVisible() and set(boats.paths(boats.results)) == everything
    assert (panel.album.name.text(), panel.album.count.text()) == ("Boats", "8 photos")
    boats.push("Improve")
    assert boats.questions.hasFocus() and len(boats.questions.tiles)
    assert len(boats.results.tiles) == 24
    boats.push("Back to the album")
    assert not boats.questions.isVisible() and len(boats.results.tiles) == 8
    folders = boats.window.sidebar.folders
    spot = folders.visualItemRect(folders.topLevelItem(0)).center()
    QTest.mouseClick(folders.viewport(), LEFT, NO_KEYS, spot)
    boats.settle()
    assert boats.heading == "24 photos" and held(boats, "Boats") == everything


def test_suggestions_wait_through_a_restart_until_a_key_answers_each(boats, launch, album):
    add_boats(boats, album, 50, 51, 52)
    open_album(boats, "Boats")
    boats.quit()
    user = launch(album)
    strip = user.window.page.results.review
    kept, rejected, last = user.paths(strip.grid)
    assert user.results.hasFocus() and len(held(user, "Boats")) == len(user.results.tiles) == 8
    strip.grid.setFocus()
    user.press("Y", "N")
    assert user.paths(strip.grid) == [kept, rejected, last]
    assert item_of(user, "Boats").text(1) == "9 •"
    assert held(user, "Boats") & {kept, rejected, last} == {kept}
    user.push("Keep all")
    assert last in held(user, "Boats") and last in user.paths(user.results)
    assert not strip.isVisible() and user.results.hasFocus()
    assert last not in {mark.sample.path for mark in user.query.marks.values()}
    user.press("Ctrl+Z")
    assert last in user.paths(strip.grid) and last not in held(user, "Boats")
    user.push("Stop suggesting")
    assert not strip.isVisible() and item_of(user, "Boats").text(1) == "9"


def test_photos_go_in_by_drop_or_menu_and_the_viewer_lists_their_albums(boats, album, tmp_path):
    sunset = album / "sunsets" / "03.jpg"
    drop_on(boats, "Boats", sunset)
    assert sunset in held(boats, "Boats") and boats.notice == "Added 1 photo to “Boats”."
    boats.click(boats.results, sunset)
    boats.press("Shift+A")
    menu = QApplication.activePopupWidget()
    assert [each.text() for each in menu.actions() if each.isChecked()] == ["Boats"]
    menu.close()
    menu.actions()[-1].trigger()
    boats.accept("<b>Red")
    boats.press("Space")
    listed, menu = boats.dialog().details.albums.text, boats.dialog().menu.actions()[0].menu()
    assert listed.text() == "<b>Red, Boats"
    menu.aboutToShow.emit()
    menu.actions()[1].trigger()
    assert listed.text() == "<b>Red"
    boats.accept()
    boats.command("undo")
    assert sunset in held(boats, "Boats")
    drop_on(boats, "Boats", save(tmp_path / "elsewhere.jpg", "boats", 77))
    assert "outside your folders" in boats.notice
    assert len(boats.workspace.albums.named("Boats").query.examples) == 2


@pytest.mark.parametrize("kind", ["Copies", "Links, which take no space"])
def test_exporting_again_only_adds(boats, album, tmp_path, kind):
    boats.workspace.additions.add("../Red?", [album / "sunsets" / "00.jpg"])
    boats.settle()
    export(boats, out := tmp_path / "out", kind)
    assert sorted(each.name for each in out.iterdir()) == ["Boats", "Red"]
    first = {path: path.lstat().st_mtime_ns for path in (out / "Boats").iterdir()}
    are_links = [path.samefile(album / "boats" / path.name) for path in first]
    assert are_links == [kind != "Copies"] * 8
    [added] = add_boats(boats, album, 50)
    open_album(boats, "Boats")
    boats.click(boats.results, album / "boats" / "03.jpg", "no")
    export(boats, out, kind)
    assert set((out / "Boats").iterdir()) == set(first)  # A suggestion is not exported.
    boats.push("Keep all")
    export(boats, out, kind)
    assert set((out / "Boats").iterdir()) == {*first, out / "Boats" / added.name}
    assert first == {path: path.lstat().st_mtime_ns for path in first}


def test_an_export_into_the_library_does_not_double_it(boats, album):
    export(boats, album / "Sorted")
    boats.command("rescan")
    assert len(list((album / "Sorted" / "Boats").iterdir())) == 8
    assert boats.heading == "24 photos"


def test_a_trip_becomes_an_exact_album_that_photos_can_join_and_leave(launch, tmp_path):
    folder = tmp_path / "photos"
    home = [
        photo(folder / f"home {n}.jpg", f"2019:0{n}:01 12:00:00", (52.52, 13.4), "fields", n)
        for n in range(1, 6)
    ]
    away = [
        photo(folder / f"away {n}.jpg", f"2019:06:0{n} 12:00:00", (38.72, -9.14), "boats", n)
        for n in range(3, 9)
    ]
    user = launch(folder, features="moments")
    user.press("Ctrl+3")
    [card] = user.window.albums.overview.trips.cards
    assert (card.title, card.detail) == ("Lisbon", "3 – 8 Jun 2019 · 6 photos")
    card.click()
    user.settle()
    user.press("Ctrl+S")
    user.accept()
    name = user.workspace.search.name
    assert name == "Lisbon, 3 – 8 Jun 2019" and user.paths(user.results) == away
    user.click(user.results, away[0], "no")
    drop_on(user, name, home[0])
    assert user.query.answer_to(user.results.tiles.hash(0)) is Answer.YES
    user.quit()
    user = launch(folder, features="moments")
    assert user.paths(user.results) == [home[0], *away[1:]]
    user.press("Ctrl+3")
    assert not user.window.albums.overview.trips.cards


def test_a_subject_is_one_click_from_a_search_and_names_its_album(launch, shared, tmp_path):
    for kind in ("sp_ski", "wl_horse"):
        (tmp_path / "photos" / kind).mkdir(parents=True)
        for file in sorted((shared / "corel80" / kind).iterdir())[:12]:
            shutil.copy(file, tmp_path / "photos" / kind)
    user = launch(tmp_path / "photos")
    user.workspace.library.use_words(True)
    user.settle()
    user.press("Ctrl+3")
    card = next(
        card for card in user.window.albums.overview.subjects.cards if card.title == "Horses"
    )
    name, photos = card.title, {card.photos.path(n) for n in range(len(card.photos))}
    card.click()
    user.settle()
    assert {path.parent.name for path in user.matches()} == {"wl_horse"}
    user.press("Ctrl+S")
    user.accept()
    assert held(user, name) == photos
    user.press("Ctrl+3")
    assert name not in [card.title for card in user.window.albums.overview.subjects.cards]


def test_a_long_hint_gives_way_to_the_albums_name(boats):
    open_album(boats, "Boats")
    panel = boats.window.page.results
    panel.hint.setText("Among the photos indexed so far " * 9)
    panel.layout().activate()
    assert panel.album.name.width() >= panel.album.name.sizeHint().width()
