"""The People tab and the viewer's faces, on real faces."""

import shutil
from contextlib import closing

import pytest
from PySide6.QtCore import QEvent, QPoint, QPointF, Qt
from PySide6.QtGui import QMouseEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QLabel

from goed_desktop.base import locations
from goed_desktop.library.faces import cache
from goed_desktop.search.query.query import Answer
from goed_desktop.storage.roster import read_roster
from goed_desktop.storage.store import Store
from goed_desktop.vision.faces import networks
from tests import faces
from tests.window.driver import LEFT, NO_KEYS

CONTROL = Qt.KeyboardModifier.ControlModifier


@pytest.fixture
def family(shared, face_models, tmp_path):
    return faces.family(shared, tmp_path / "photos")


@pytest.fixture
def user(launch, family):
    """In the People tab, with faces on. Anna is in 1 to 4, Ben in 3 to 5, and Cara in 6."""
    user = launch(family, features="moments")
    user.tab = user.window.people
    user.press("Ctrl+5")
    user.push("Find faces")
    return user


def covers(user):
    return [(each.name, each.photos) for each in user.tab.overview.grid.sheet.groups]


def files(grid):
    return [int(grid.tiles.path(tile).stem) for tile in range(len(grid.tiles))]


def name(user, tile, text):
    user.click(user.tab.overview.grid, tile)
    user.type(text)
    user.press("Return")
    user.tab.person.name.offers.popup().hide()  # The key was sent past it.
    user.activate(user.window)
    if user.tab.questions.isVisible():
        user.press("Esc")
    assert user.tab.overview.isVisible()


def choose(user, title):
    menu = QApplication.activePopupWidget()
    [action] = [each for each in menu.actions() if each.text().startswith(title)]
    menu.close()
    action.trigger()
    user.settle()


def view(user, path):
    user.press("Ctrl+1")
    user.click(user.results, path)
    user.press("Space")
    return user.dialog()


def place(viewer, across, down):
    return viewer.canvas.mapFromScene(QPointF(across, down * 0.75))


def stored_names():
    with closing(Store()) as store:
        return sorted(each.name for each in read_roster(store, {}).values() if each.name)


def test_nothing_is_fetched_or_found_before_the_user_asks(launch, shared, family, monkeypatch):
    monkeypatch.delenv(networks.FOLDER_VARIABLE, raising=False)
    monkeypatch.setattr(locations, "models_folder", lambda: family.parent / "models")
    monkeypatch.setattr(type(networks.MODELS[0]), "_folders", lambda model: [model.folder])
    user = launch(family, features="moments")
    user.press("Ctrl+5")
    invitation = user.window.people.invitation
    assert invitation.start.text() == "Download 11 MB and find faces"
    assert any("Nothing leaves" in each.text() for each in invitation.findChildren(QLabel))
    assert networks.needs_download() and not cache.revision()

    user.push("Use models from a folder…")
    user.accept(family)
    assert invitation.isVisible() and "yunet" in invitation.note.text()
    user.push("Use models from a folder…")
    user.accept(shared / "face-models")
    assert [each.photos for each in user.window.people.overview.grid.sheet.groups] == [4, 3]


def test_a_click_and_a_name_lead_to_all_their_photos(user):
    assert covers(user) == [(None, 4), (None, 3)]
    name(user, 1, "<b>Ben</b> & co")
    assert covers(user) == [("<b>Ben</b> & co", 3), (None, 4)]
    assert user.notice.startswith("<b>Ben</b> & co is in 3 photos.")
    user.push("Show photos")
    assert user.window.page.isVisible() and sorted(files(user.results)) == [3, 4, 5]
    assert all(user.window.commands[each].isEnabled() for each in ("save", "copy_to"))

    user.press("Ctrl+5")
    user.click(user.tab.overview.grid, 0)
    user.click(user.tab.person.grid, files(user.tab.person.grid).index(5), "no")
    user.press("Ctrl+1")
    assert sorted(files(user.results)) == [3, 4]
    user.press("Ctrl+5", "F2")
    user.type("Zeno")
    user.press("Return", "Ctrl+1", "F5")
    assert stored_names() == ["Zeno"] and sorted(files(user.results)) == [3, 4]


def test_strangers_and_hidden_people_are_out_of_the_way(user):
    overview = user.tab.overview
    user.click(overview.grid, 0, keys=CONTROL)
    user.push("Hide")
    assert covers(user) == [(None, 3)]
    user.pick(overview.crowd, "Also those seen once or twice")
    assert covers(user) == [(None, 3), (None, 1)]
    user.pick(overview.crowd, "Hidden people")
    assert covers(user) == [(None, 4)]
    user.press("Home", "H")
    assert covers(user) == []
    user.pick(overview.crowd, "People seen often")
    assert covers(user) == [(None, 4), (None, 3)]


def test_merging_and_naming_are_undone_in_any_order(user):
    user.pick(user.tab.overview.crowd, "Also those seen once or twice")
    name(user, 0, "Anna")
    name(user, 2, "anna")
    assert covers(user) == [("Anna", 5), (None, 3)]
    user.press("Ctrl+Z")
    assert covers(user) == [("Anna", 4), (None, 3), (None, 1)]

    for tile in (1, 2):
        user.click(user.tab.overview.grid, tile, keys=CONTROL)
    user.push("Merge")
    assert covers(user) == [("Anna", 4), (None, 4)]
    undo_merge = user.workspace.history.undoer()
    user.click(user.tab.overview.grid, 0)
    user.press("F2")
    user.type("Zoe")
    user.press("Return", "Esc")
    undo_merge()
    user.settle()
    assert covers(user) == [("Zoe", 4), (None, 3), (None, 1)]
    user.press("Ctrl+Y")
    assert covers(user) == [("Zoe", 4), (None, 4)]


def test_a_face_that_is_taken_out_keeps_its_tile_and_can_be_put_back(user):
    user.click(user.tab.overview.grid, 0)
    grid, model = user.tab.person.grid, user.tab.model
    before, cover = files(grid), grid.sheet.keys.tolist().index(model.anchor.key)
    user.click(grid, cover, "no")
    assert files(grid) == before and model.group.photos == 3
    assert [tile for tile in range(4) if grid.answer_at(tile)] == [cover]
    user.click(grid, cover, "no")
    assert model.group.photos == 4 and grid.answer_at(cover) is None
    user.press("Ctrl+Z", "Ctrl+Z")
    assert (model.group.person, model.group.photos) == (None, 4)


def test_a_group_of_two_people_is_split(user):
    user.pick(user.tab.overview.crowd, "Also those seen once or twice")
    name(user, 0, "Anna")
    name(user, 2, "Anna")
    user.click(user.tab.overview.grid, 0)
    grid, more = user.tab.person.grid, user.tab.person.more.menu()
    more.popup(QPoint())
    choose(user, "Split")
    assert [files(grid)[tile] for tile in grid.chosen_tiles()] == [6]
    user.push("Someone else…")
    user.accept("Cara")
    assert sorted(files(grid)) == [1, 2, 3, 4] and stored_names() == ["Anna", "Cara"]
    user.press("Ctrl+Z")
    assert sorted(files(grid)) == [1, 2, 3, 4, 6] and stored_names() == ["Anna"]


def test_new_faces_are_unconfirmed_until_their_group_is_answered(user, shared, family):
    name(user, 0, "Anna")
    for number in (8, 9, 10):
        faces.photo_of(shared, number, faces.ANNA).save(family / f"{number}.jpg", quality=92)
    user.command("rescan")
    user.wait_until(lambda: covers(user)[0] == ("Anna", 7))
    user.click(user.tab.overview.grid, 0)
    grid, asked = user.tab.person.grid, user.tab.questions.grid
    assert [grid.label_of(tile) for tile in range(7)] == ["Unconfirmed"] * 3 + [""] * 4

    user.push("Check faces")
    assert asked.sheet.faces_in(0) == 3
    user.press("Return")  # Passing over says nothing.
    assert user.tab.model.group.photos == 7
    user.push("Check faces")
    user.press("1")
    assert asked.answer_at(0) is Answer.YES and not user.tab.model.has_doubts
    user.press("Ctrl+Z")
    assert asked.answer_at(0) is None

    user.click(asked, 0, "stack")
    assert (
        sorted(files(asked)) == [8, 9, 10]
        and user.tab.questions.heading.text() == "Are these Anna?"
    )
    for number in (8, 10):
        user.click(asked, files(asked).index(number))
    user.push("No to the rest (R)")
    assert sorted(files(grid)) == [1, 2, 3, 4, 8, 10]
    assert not any(map(grid.label_of, range(6))) and not user.query.marks


def test_a_face_is_named_and_found_from_the_viewer(user, family):
    viewer = view(user, family / "3.jpg")
    QTest.mouseClick(viewer.canvas.viewport(), LEFT, NO_KEYS, place(viewer, 0.7, 0.5))
    assert user.dialog() is not viewer
    user.accept("Ben")
    assert [each.person and each.person.name for each in viewer.faces.layer.faces] == [None, "Ben"]
    QTest.mouseClick(viewer.canvas.viewport(), LEFT, NO_KEYS, place(viewer, 0.7, 0.5))
    choose(user, "All Photos of Ben")
    assert sorted(files(user.results)) == [3, 4, 5] and not user.query.examples


@pytest.mark.parametrize("by_keys", [False, True])
def test_a_missed_face_is_boxed_by_hand(user, family, by_keys):
    viewer = view(user, family / "7.jpg")
    user.press("P")
    choose(user, "Add a Face")
    user.activate(viewer)
    if by_keys:
        user.press(*["Left"] * 6, "Return")
    else:
        canvas, end = viewer.canvas.viewport(), place(viewer, 0.35, 0.6)
        QTest.mousePress(canvas, LEFT, NO_KEYS, place(viewer, 0.25, 0.4))
        QTest.mouseMove(canvas, end)
        QTest.mouseRelease(canvas, LEFT, NO_KEYS, end)
    user.accept("Dora")
    [seen] = viewer.faces.layer.faces
    assert seen.person.name == "Dora" and faces.is_at(seen.face.box, (0.25, 0.4, 0.35, 0.6))
    assert seen.face.path == family / "7.jpg"


def test_names_are_written_only_for_the_photos_shown(user, family):
    name(user, 1, "Ben")
    user.press("Ctrl+1")
    for number in (1, 5):
        user.click(user.results, family / f"{number}.jpg", keys=CONTROL)
    user.command("write_names")
    assert files(user.dialog().grid) == [5] and not list(family.glob("*.xmp"))
    user.accept()
    [sidecar] = family.glob("*.xmp")
    assert sidecar.name.startswith("5") and "<mwg-rs:Name>Ben<" in sidecar.read_text()
    user.press("Ctrl+Z")
    assert not list(family.glob("*.xmp"))


def test_erasing_leaves_nothing_even_while_faces_are_being_found(user, shared, family):
    name(user, 0, "Anna")
    user.press("Ctrl+Z", "Ctrl+Y")
    user.command("erase_faces")
    user.dialog()
    user.press("Return")
    assert stored_names() == ["Anna"]
    for number in range(1, 11):
        for person in (faces.BEN, faces.CARA):
            faces.photo_of(shared, number, person).save(family / f"{person}-{number}.jpg")
    saves = []
    user.workspace.library.saved.connect(lambda stage, _: saves.append(stage))
    user.window.commands["erase_faces"].trigger()
    user.workspace.library.rescan()
    user.wait_until(lambda: "faces" in saves)
    user.accept()
    user.wait_until(lambda: "erased" in user.notice)
    assert user.tab.invitation.isVisible() and not stored_names()
    assert not list(locations.cache_folder().glob("faces-*"))
    assert not (user.workspace.history.undoable or user.workspace.history.redoable)


def test_another_folder_closes_the_person(user, family, tmp_path):
    user.click(user.tab.overview.grid, 0)
    (other := tmp_path / "other").mkdir()
    shutil.copy(family / "7.jpg", other)
    user.workspace.open([str(other)])
    user.settle()
    assert user.tab.overview.isVisible() and not covers(user)
    assert user.tab.overview.grid.message.startswith("No faces were found")


def test_a_double_click_on_a_cover_still_leads_to_the_name(user):
    user.click(user.tab.overview.grid, 0)
    grid = user.tab.person.grid
    grid.setFocus()
    point = grid.tile_rect(0).center().toPointF()
    second = QMouseEvent(QEvent.Type.MouseButtonDblClick, point, point, LEFT, LEFT, NO_KEYS)
    QApplication.sendEvent(grid.viewport(), second)
    assert QApplication.focusWidget() is user.tab.person.name and not len(grid.selection)


def test_an_undone_merge_takes_its_faces_off_the_page(user):
    user.pick(user.tab.overview.crowd, "Also those seen once or twice")
    name(user, 0, "Anna")
    name(user, 2, "Anna")
    user.click(user.tab.overview.grid, 0)
    user.press("Ctrl+Z")
    assert sorted(files(user.tab.person.grid)) == [1, 2, 3, 4]
