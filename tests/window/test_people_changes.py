"""People while the library, the switch and the names change around them."""

import logging
import sys
import threading

from goed_desktop.base.locations import log_file
from goed_desktop.search.query.query import Answer
from goed_desktop.storage import people as stored_people
from goed_desktop.views.application import ErrorReporter
from goed_desktop.views.search.captions import heading_and_hint
from tests import faces
from tests.window.test_albums import held
from tests.window.test_file_actions import agree
from tests.window.test_people import covers, family, files, name, stored_names, user

__all__ = ["family", "user"]


def test_an_open_page_follows_the_photos_and_keeps_its_answers(user, shared, family):
    name(user, 0, "Anna")
    user.click(user.tab.overview.grid, 0)
    grid = user.tab.person.grid
    user.click(grid, files(grid).index(2), "no")
    before = [each for each in files(grid) if each != 4]
    (family / "4.jpg").unlink()
    faces.photo_of(shared, 8, faces.ANNA).save(family / "8.jpg", quality=92)
    user.command("rescan")
    user.wait_until(lambda: files(grid) == [8, *before])
    assert grid.label_of(0) in ("Unconfirmed", "Suggested")
    taken_out = files(grid).index(2)
    assert grid.answer_at(taken_out) is Answer.NO
    user.click(grid, taken_out, "no")
    people = user.workspace.people.now
    assert people.is_confirmed[grid.sheet.rows].tolist() == [False, True, True, True]


def test_steps_are_undone_and_redone_while_faces_are_off(user):
    name(user, 0, "Anna")
    name(user, 1, "Ben")
    user.command("stop_faces")
    user.press("Ctrl+Z", "Ctrl+Z")
    assert stored_names() == [] and user.tab.invitation.isVisible()
    user.press("Ctrl+Y")
    user.push("Find faces")
    assert covers(user) == [("Anna", 4), (None, 3)]


def test_answers_survive_the_trash_and_its_undo(user, family):
    name(user, 0, "Anna")
    user.click(user.tab.overview.grid, 0)
    user.click(user.tab.person.grid, files(user.tab.person.grid).index(3), "no")
    user.press("Esc", "Ctrl+1")
    for number in (1, 3):
        user.click(user.results, family / f"{number}.jpg")
        user.press("Delete")
        agree(user)
    user.press("Ctrl+5")
    assert covers(user)[0] == ("Anna", 2) and not (family / "1.jpg").exists()
    user.press("Ctrl+Z", "Ctrl+Z")
    people = user.workspace.people.now
    rows = people.rows_of(people.groups()[0])
    assert sorted(people.faces[row].path.stem for row in rows) == ["1", "2", "4"]
    assert people.is_confirmed[rows].all() and (family / "3.jpg").exists()


def test_a_live_album_of_a_person_follows_the_answers(user, family):
    name(user, 1, "Ben")
    user.push("Show photos")
    user.press("Ctrl+S")
    user.accept("With Ben")
    user.press("Ctrl+W", "Ctrl+5")
    assert held(user, "With Ben") == {family / f"{number}.jpg" for number in (3, 4, 5)}
    user.click(user.tab.overview.grid, 0)
    user.click(user.tab.person.grid, files(user.tab.person.grid).index(5), "no")
    assert held(user, "With Ben") == {family / "3.jpg", family / "4.jpg"}


def test_typed_names_filter_by_faces_and_claim_no_certainty(user):
    name(user, 0, "Anna")
    name(user, 1, "Ben")
    user.search_for("Anna without Ben")
    assert sorted(files(user.results)) == [1, 2]
    assert heading_and_hint(user.workspace)[1] == "Some faces may be wrong."


def test_the_log_holds_no_face_data_even_of_an_error_about_a_person(user, monkeypatch):
    def fail(store, before, after, photos):
        raise KeyError(after)

    logger = logging.getLogger("goed_desktop")
    for owner, hook in ((sys, "excepthook"), (threading, "excepthook"), (logger, "level")):
        monkeypatch.setattr(owner, hook, getattr(owner, hook))
    monkeypatch.setattr(logger, "handlers", [])
    ErrorReporter(user.window).install()
    name(user, 0, "Annalisa")
    user.click(user.tab.overview.grid, 0)
    monkeypatch.setattr(stored_people, "write_roster", fail)
    user.press("F2")
    user.type("Quill")
    user.press("Return")
    user.wait_until(lambda: "KeyError" in log_file().read_text("utf-8"))
    logger.handlers[0].close()
    log = log_file().read_text("utf-8")
    assert "Person(" in log and not any(each in log for each in ("Annalisa", "Quill", "array("))
