"""Nothing that the user does to one search harms another, and nothing stored is lost."""

import pytest
from PySide6.QtCore import Qt, QTimer
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from goed_desktop import Library
from goed_desktop.indexing.housekeeping import clear_cache
from goed_desktop.search.query.query import Answer
from goed_desktop.storage.store import store_path
from tests.pictures import save, scenery
from tests.storage.damage import DAMAGE
from tests.window.compare_driver import Comparer


def is_boat(path):
    return path.parent.name == "boats"


def stored(user):
    return {e.name or e.text: (e.text, e.marks) for e in user.workspace.store.entries()}


@pytest.fixture
def boats(user):
    """A user with a saved search by words, which has ten marks."""
    user.search_for("blue triangles")
    user.answer_round(is_boat)
    user.press("Ctrl+S")
    user.accept("Boats")
    return user


def test_typing_starts_a_new_search_and_never_changes_a_saved_one(boats):
    for words in ("blue triangles on grass", "circles on grass"):
        boats.search_for(words)
        assert (boats.query.text, len(boats.query.marks)) == (words, 0)
        boats.press("1")
    assert stored(boats) == {
        "Boats": ("blue triangles", 10),
        "blue triangles on grass": ("blue triangles on grass", 1),
        "circles on grass": ("circles on grass", 1),
    }
    boats.press("Ctrl+F", "Ctrl+A", "Backspace", "Return")
    assert boats.query.is_empty
    for _ in range(5):
        boats.command("undo")
    assert (boats.workspace.search.name, len(boats.query.marks)) == ("Boats", 10)


def test_words_to_avoid_refine_a_copy_of_a_saved_search(boats):
    saved = boats.workspace.search.id
    boats.press("Ctrl+F", "End")
    boats.type(" without circles")
    boats.press("Return")
    assert (boats.query.avoid, len(boats.query.marks)) == ("circles", 10)
    assert boats.workspace.store.load(saved).avoid == ""
    boats.push("Use these words for “Boats”, keeping its 10 answers")
    assert (boats.workspace.search.id, boats.query.avoid) == (saved, "circles")
    assert boats.window.query_bar.words.text() == "blue triangles without circles"
    boats.search_for("blue triangles")
    boats.push("Use these words for “Boats”, keeping its 10 answers")
    assert (boats.workspace.search.id, boats.query.avoid) == (saved, "")


@pytest.mark.parametrize("entered", [False, True])
def test_one_click_changes_the_words_and_keeps_the_marks(boats, entered):
    boats.press("Ctrl+F")
    boats.type("sails")
    boats.press(*["Return"] * entered)
    boats.push("Use these words for “Boats”, keeping its 10 answers")
    assert stored(boats) == {"Boats": ("sails", 10)}
    boats.press("Ctrl+Z")
    assert stored(boats)["Boats"] == ("blue triangles", 10)


def test_the_offers_after_enter_stay_with_the_results(boats):
    boats.search_for("dark")
    boats.command("show_albums")
    assert not boats.window.refine_bar.isVisible()
    boats.command("show_search")
    assert boats.window.refine_bar.isVisible()


@pytest.mark.parametrize("entered", [False, True])
def test_one_click_searches_within_the_matches(launch, boats, entered):
    matches = set(boats.matches())
    boats.press("Ctrl+F")
    boats.type("dark -circles")
    boats.press(*["Return"] * entered)
    boats.push(f"Search within the {len(matches)} matches of “Boats”")
    assert set(boats.paths(boats.results)) == matches and not boats.query.marks
    assert (boats.query.text, boats.query.avoid) == ("dark", "circles")
    boats.quit()
    user = launch()
    assert set(user.paths(user.results)) == matches
    user.push("Remove the filter Within “Boats”")
    assert len(user.results.tiles) == 24


def test_two_windows_keep_each_other_s_words_and_examples(launch, boats, album):
    other = launch(album)
    other.push("Improve")
    other.press("Ctrl+F")
    other.type("sails")
    other.press("Alt+Return")
    boats.workspace.search.search_like([album / "boats" / "07.jpg"], add=True)
    boats.settle()
    other.click(other.results, 23, "unsure")
    other.press("Ctrl+Z")
    for user in (boats, other):
        user.activate(user.window)
        assert (user.query.text, len(user.query.examples)) == ("sails", 1)
        assert user.window.query_bar.words.text() == "sails"


def test_a_deletion_can_be_undone_after_another_window_went_on(launch, boats, album):
    other = launch(album)
    boats.activate(boats.window)
    boats.click(boats.questions, 0)
    boats.workspace.saved.delete(boats.workspace.search.id)
    other.activate(other.window)
    other.click(other.questions, 1)
    boats.activate(boats.window)
    boats.command("undo")
    assert stored(boats) == {"Boats": ("blue triangles", 12)}
    assert len(boats.query.marks) == 12


def test_a_right_click_on_a_folder_leaves_the_search_alone(boats):
    folders, before = boats.window.sidebar.folders, boats.query
    spot = folders.visualItemRect(folders.topLevelItem(2).child(1)).center()
    QTest.mouseClick(folders.viewport(), Qt.MouseButton.RightButton, pos=spot)
    folders.customContextMenuRequested.emit(spot)
    menu = QApplication.activePopupWidget()
    assert boats.query == before and menu.actions()[-1].text() == "Leave “fields” Out"
    menu.close()
    QTest.mouseClick(folders.viewport(), Qt.MouseButton.LeftButton, pos=spot)
    assert boats.query.scope.folder


def test_a_mark_brings_its_own_evidence_and_can_be_undone_after_an_edit(launch, album):
    scenery(1).save(photo := album / "a.jpg")
    (user := launch(album)).search_like(album / "boats" / "00.jpg")
    user.click(user.results, photo, "no")
    clear_cache()
    scenery(1).crop((60, 40, 220, 170)).save(photo)
    user.command("rescan")
    user.wait_until(lambda: user.workspace.library.complete)
    user.press("F5")
    assert user.results.answer_of(user.results.tiles.hash(24)) is Answer.NO
    user.press("Ctrl+Z")
    assert not user.query.marks


def test_not_sure_is_never_a_match(user, album):
    user.search_like(album / "boats" / "00.jpg")
    user.answer_round(is_boat)
    user.click(user.results, doubtful := user.matches()[2], "unsure")
    assert doubtful not in user.matches()
    user.press("F5")
    assert doubtful not in user.matches() and len(user.matches()) > 2


@pytest.mark.parametrize("update", [False, True])
def test_a_dragged_line_stays_when_all_its_neighbours_are_marked(launch, album, update):
    for number in range(8, 20):
        save(album / "fields" / f"{number}.jpg", "fields", number)
    (user := launch(album)).search_like(album / "boats" / "00.jpg")
    user.click(user.results, 21)
    user.press("L")
    shown = user.paths(user.results)
    for place in range(15, 29):
        user.click(user.results, shown[place], "unsure")
        user.press(*["F5"] * update)
    user.press("F5")
    assert set(user.matches()) == set(shown[:15]) and user.heading == "15 matches"


@pytest.mark.parametrize("renamed", ["the subfolder", "the library"])
def test_a_left_out_folder_stays_out_after_a_rename(launch, user, album, renamed):
    user.workspace.library.exclude(str(album / "boats"))
    user.quit()
    if renamed == "the library":
        album = album.rename(album.with_name("renamed"))
    folder = album / "boats"
    if renamed == "the subfolder":
        folder = folder.rename(album / "fields" / "private")
    user = launch(album)
    user.wait_until(lambda: user.workspace.library.excluded == [str(folder)])
    user.wait_until(lambda: user.heading == "16 photos")
    user.workspace.library.include(str(folder))
    user.wait_until(lambda: user.heading == "24 photos")


def test_unticking_words_takes_them_out_of_use(launch, album):
    Library(album, "visual,words").index()
    (user := launch(album)).command("settings")
    assert user.dialog().words.isChecked()
    user.dialog().words.click()
    user.settle()
    assert [feature.name for feature in user.workspace.library.index.features] == ["visual"]


def test_a_search_says_when_its_words_are_switched_off(boats):
    boats.workspace.library.use_words(False)
    boats.wait_until(lambda: "words is off" in boats.window.page.results.hint.text())


def test_what_was_asked_in_compare_is_not_asked_again_after_a_restart(launch, user, album):
    user.search_like(album / "boats" / "00.jpg")
    compare = Comparer(user)
    first = user.paths(compare.column_grids[0].questions)
    user.click(compare.column_grids[0].questions, 0)
    user.press("R")
    marks, ledger = len(user.query.marks), user.query.comparison
    user.quit()
    user = launch()
    assert not any(map(user.query.answer_to, user.query.questions))
    compare = Comparer(user)
    assert not set(first) & set(user.paths(compare.column_grids[0].questions))
    assert (len(user.query.marks), user.query.comparison.past) == (marks, ledger.past)


def test_an_edited_photo_stays_the_answer_of_the_column_that_asked(user, album):
    user.search_like(album / "boats" / "00.jpg")
    questions = Comparer(user).column_grids[0].questions
    photo = user.paths(questions)[0]
    user.click(questions, 0)
    user.press("Return")
    [before] = user.query.marks
    with photo.open("ab") as file:
        file.write(b"a caption")
    user.press("Ctrl+1")
    user.command("rescan")
    user.wait_until(lambda: user.press("F5") or before not in user.query.marks)
    [after], comparison = user.query.marks, user.query.comparison
    assert list(comparison.marked) == [after]
    assert any(after in comparison.asked_by(column) for column in comparison.past)


def test_back_up_and_restore(user, album, tmp_path):
    user.search_like(album / "boats" / "00.jpg")
    user.press("1")
    user.command("back_up")
    user.accept(tmp_path / "mine.sqlite")
    user.questions.setFocus()
    user.press("2", "3")
    user.command("restore")
    user.push("Another File…", user.dialog())
    user.accept(tmp_path / "mine.sqlite")
    assert len(user.query.marks) == 1 and "restored" in user.notice
    user.command("restore")
    user.accept()
    assert len(user.query.marks) == 3


@pytest.mark.parametrize("damage", ["emptied", "broken JSON"])
def test_a_damaged_store_offers_the_newest_backup(launch, user, album, damage):
    user.search_like(album / "boats" / "00.jpg")
    user.press("1", "2")
    user.quit()
    DAMAGE[damage](store_path())
    QTimer.singleShot(0, lambda: QApplication.activeModalWidget().accept())
    assert len(launch(features=None).query.marks) == 2
