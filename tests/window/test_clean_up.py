import shutil

import pytest
from PIL import ImageFilter
from PySide6.QtTest import QTest

from goed_desktop.search.query.query import Answer
from goed_desktop.search.query.sample import Sample
from tests.described import xmp
from tests.scenes import landscape, shot_at
from tests.window.driver import LEFT


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path / "share"))
    (folder := tmp_path / "photos").mkdir()
    landscape(0).save(folder / "a.jpg", quality=95)
    landscape(0).resize((400, 300)).rotate(90, expand=True).save(
        folder / "a turned.jpg", quality=95
    )
    landscape(0).resize((320, 240)).save(folder / "a tagged.jpg", xmp=xmp(dc_subject=["boat"]))
    landscape(1).resize((160, 120)).save(folder / "b.jpg")
    shutil.copy(folder / "b.jpg", folder / "b copy.jpg")
    return folder


def open_page(launch, folder, features="moments"):
    user = launch(folder, features=features)
    user.press("Ctrl+4")
    return user, user.window.clean_up


def shown(page):
    return {c.name.text(): c.keep.isChecked() for c in page.cards.cards if c.isVisible()}


def left_in(folder):
    return sorted(path.name for path in folder.iterdir())


def test_spares_go_after_a_review_and_their_marks_pass_on(launch, folder):
    user = launch(folder, features="moments")
    user.workspace.search.mark([Sample.of(folder / "a turned.jpg")], Answer.YES, rerank=True)
    user.press("Ctrl+4")
    page = user.window.clean_up
    assert shown(page) == {"a.jpg": True, "a turned.jpg": False, "a tagged.jpg": True}
    notes = [card.note.text() for card in page.cards.cards]
    assert "resolution" in notes[0] and "keywords" in notes[2]
    user.press("Delete")
    user.dialog()
    user.press("Return")
    user.activate(user.window)
    assert len(left_in(folder)) == 5
    user.push("Trash 2 spare copies…")
    assert [p.name for p in user.paths(user.dialog().grid)] == ["a turned.jpg", "b copy.jpg"]
    user.accept()
    assert left_in(folder) == ["a tagged.jpg", "a.jpg", "b.jpg"]
    assert user.query.answer_to(Sample.of(folder / "a.jpg").hash) == Answer.YES
    assert not page.trash_all.isVisible()
    user.press("Ctrl+Z")
    assert len(left_in(folder)) == 5


def test_the_last_one_stays_and_choices_outlast_a_restart(launch, folder):
    user, page = open_page(launch, folder)
    user.press("Down", "1")
    assert shown(page) == {"b.jpg": True, "b copy.jpg": False}
    user.press("2", "1")
    assert shown(page) == {"b.jpg": False, "b copy.jpg": True}
    user.quit()
    user, page = open_page(launch, folder)
    user.press("End")
    assert shown(page)["b copy.jpg"]


def test_zoom_and_position_are_shared_even_with_a_turned_copy(launch, folder):
    user, page = open_page(launch, folder)
    canvases = [card.canvas for card in page.cards.cards[:3]]
    QTest.mouseDClick(canvases[1].viewport(), LEFT)
    user.press("+")
    canvases[2].horizontalScrollBar().setValue(0)
    user.settle()
    views = [each.mapToScene(each.viewport().rect()).boundingRect() for each in canvases]
    assert views[0].width() < 0.3 and views[0].left() < 0.01
    for view in views[1:]:
        assert view.getCoords() == pytest.approx(views[0].getCoords(), abs=0.01)
    assert page.cards.cards[1].details.text().endswith("turned")


def test_shots_are_trashed_group_by_group(launch, tmp_path, folder):
    (shots := tmp_path / "shots").mkdir()
    landscape(2).filter(ImageFilter.GaussianBlur(2)).save(shots / "1.jpg", exif=shot_at(0))
    landscape(2, shift=8).save(shots / "2.jpg", exif=shot_at(5))
    user, page = open_page(launch, shots, "visual")
    assert page.empty.isVisible()
    page.kinds.setCurrentIndex(1)
    user.settle()
    assert shown(page) == {"2.jpg": True, "1.jpg": False}
    assert not page.trash_all.isVisible()
    user.press("Delete")
    user.accept()
    user.settle()
    assert left_in(shots) == ["2.jpg"]
    assert page.empty.isVisible()


def test_a_ready_made_search_needs_no_download(launch, folder):
    landscape(3).point(lambda value: value // 6).save(folder / "dark.jpg")
    user, _ = open_page(launch, folder)
    user.push("Too dark")
    assert user.results.isVisible()
    assert [path.name for path in user.matches()] == ["dark.jpg"]
    user.search_for("screenshots")
    assert user.heading == "Nothing like that found"
    assert not user.workspace.library.has_words
