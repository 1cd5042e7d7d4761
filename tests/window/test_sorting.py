"""Sorting into several albums at once."""

import shutil
import threading

from goed_desktop.organise import sorting
from goed_desktop.search.outcome import Outcome
from goed_desktop.search.query.query import Answer
from tests.window.test_albums import held


def begin(user, *names, by_name=False, examples=()):
    user.command("sort_into_albums")
    dialog = user.dialog()
    dialog.by_name.setChecked(by_name)
    for row, name in zip(dialog.rows, names, strict=False):
        row.name.setText(name)
    for row, example in zip(dialog.rows, examples, strict=False):
        row.photos = [example]
    user.accept()
    return user.window.albums.sorting


def answers(user, path):
    marks = (album.query.marks.values() for album in user.workspace.albums.all)
    return [next((m.answer for m in each if m.sample.path == path), None) for each in marks]


def test_albums_with_only_names_fill_from_digits(user, album):
    panel = begin(user, "Boats", "Fields", "Outdoors")
    keys = {"boats": ["1", "3", "Return"], "fields": ["2", "3", "Return"], "sunsets": ["0"]}
    for _ in range(12):
        user.press(*keys[panel.photo.tiles.path(0).parent.name])
    user.press("Esc")
    while user.window.albums.review.isVisible():
        user.push(user.window.albums.review.keep.text())
    boats, fields = (set((album / kind).iterdir()) for kind in ("boats", "fields"))
    assert (held(user, "Boats"), held(user, "Fields")) == (boats, fields)
    assert held(user, "Outdoors") == boats | fields
    cards = user.window.albums.overview.albums.cards
    assert [card.detail for card in cards] == ["8 photos", "8 photos", "16 photos"]
    assert not any(card.badge for card in cards)


def test_an_answer_is_a_mark_in_each_album_and_can_be_undone_or_changed(user, album):
    panel = begin(
        user, "A", "B", examples=[album / "boats" / "00.jpg", album / "fields" / "00.jpg"]
    )
    first = panel.photo.tiles.path(0)
    user.press("Return", "7")  # Nothing is ticked, and there is no seventh album.
    assert panel.photo.tiles.path(0) == first
    user.press("2", "Return")
    second = panel.photo.tiles.path(0)
    assert answers(user, first) == [Answer.NO, Answer.YES]
    marks = (mark for each in user.workspace.albums.all for mark in each.query.marks.values())
    assert sum(bool(mark.sample.signature) for mark in marks if mark.sample.path == first) == 2
    user.press("Ctrl+Z")
    assert (panel.photo.tiles.path(0), answers(user, first)) == (first, [None, None])
    user.press("U", "Left", "1", "Return")
    assert (panel.photo.tiles.path(0), answers(user, first)) == (second, [Answer.YES, Answer.NO])


def test_an_answer_does_not_wait_for_the_exact_pass(user, album, monkeypatch):
    def endless_unless_quick(*given, quick):
        while not (quick or released.wait(0.01)):
            begun.set()
            given[-1]("Ranking", 0, 0)
        return compute(*given, quick=quick)

    examples = [album / "boats" / "00.jpg", album / "fields" / "00.jpg"]
    model = begin(user, "A", "B", examples=examples).model
    compute, begun, released = sorting.compute, threading.Event(), threading.Event()
    monkeypatch.setattr(sorting, "compute", endless_unless_quick)
    monkeypatch.setattr(Outcome, "provisional", property(lambda self: self.evidence.effort.quick))
    try:
        for place in 0, 1:
            model.answer([])
            hash = model.asked[place]
            user.wait_until(lambda hash=hash: hash in model.ranked[0].outcome.basis.marks)
            user.wait_until(begun.is_set)
            assert model.busy and model.ranked[0].outcome.provisional
    finally:
        released.set()


def test_sorting_from_words_goes_on_after_a_restart_until_all_is_answered(user, launch, album):
    begin(user, "blue triangles", "orange circles", by_name=True)
    assert [each.query.text for each in user.workspace.albums.all] == [
        "blue triangles",
        "orange circles",
    ]
    user.press("0")
    user.quit()
    user = launch(album)
    user.command("sort_into_albums")
    user.accept()
    panel = user.window.albums.sorting
    user.press(*["0"] * 23)
    assert panel.photo.message.startswith("All sorted")
    assert [len(each.query.marks) for each in user.workspace.albums.all] == [24, 24]


def test_an_albums_glimpse_shows_a_photo_once_despite_its_copies(launch, album):
    examples = [album / kind / "00.jpg" for kind in ("boats", "fields")]
    shutil.copytree(album / "boats", album / "again")
    user = launch(album, features="moments")
    shown = begin(user, "Boats", "Fields", examples=examples).choices[0].photos
    assert len({shown.hash(tile) for tile in range(len(shown))}) == len(shown) > 1
