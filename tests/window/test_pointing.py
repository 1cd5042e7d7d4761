"""Outlines, pointing at a thing, and what the window says between rounds."""

import numpy as np
import pytest
from PIL import Image
from PySide6.QtCore import QEvent, QPoint, QPointF, QRectF, Qt
from PySide6.QtGui import QHelpEvent, QImage, QPainter
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from goed_desktop.arrays.parts import GRID
from goed_desktop.retrieval.auto.cut_off import Estimate
from goed_desktop.search.outcome import Outcome
from goed_desktop.search.query.query import Answer
from goed_desktop.views.grid.painting import photo_frame
from goed_desktop.views.outlines import paint_outline
from tests.pictures import make_album, picture
from tests.window.driver import LEFT, NO_KEYS

ALT, SHIFT = Qt.KeyboardModifier.AltModifier, Qt.KeyboardModifier.ShiftModifier


@pytest.fixture
def halves(album):
    """Boats on the left, and a sunset on the right."""
    image = Image.new("RGB", (320, 240))
    for left, kind in ((0, "boats"), (160, "sunsets")):
        image.paste(picture(kind, 90, (160, 240)), (left, 0))
    image.save(album / "halves.jpg")
    return album / "halves.jpg"


def spot(user, grid, path, across):
    tile = user.paths(grid).index(path)
    grid.reveal(grid.page.rect(tile))
    frame = photo_frame(grid.tile_rect(tile), Image.open(path).toqimage().size())
    return QPoint(int(frame.x() + across * frame.width()), int(frame.center().y()))


def click(user, grid, point, keys):
    grid.setFocus()
    QTest.mouseClick(grid.viewport(), LEFT, keys, point)
    user.settle()


@pytest.mark.parametrize(("across", "kind"), [(0.2, "boats"), (0.8, "sunsets")])
def test_one_click_on_a_thing_finds_more_and_the_outline_shows_why(launch, halves, across, kind):
    user = launch(halves.parent)
    click(user, grid := user.results, spot(user, grid, halves, across), ALT)
    assert {path.parent.name for path in user.paths(grid)[1:5]} == {kind}
    cells = grid.tiles.outline(int(grid.tiles.rows[0]))
    assert (cells[:, :7].sum() > cells[:, 7:].sum()) == (kind == "boats")
    QTest.mouseMove(grid.viewport(), QPoint(0, 0))
    elsewhere = spot(user, grid, halves, 1 - across)
    plain = grid.viewport().grab().toImage().pixelColor(elsewhere).lightness()
    QTest.mouseMove(grid.viewport(), elsewhere)
    assert grid.viewport().grab().toImage().pixelColor(elsewhere).lightness() < 0.8 * plain


def test_a_winding_part_is_shown_as_one_plain_shape():
    cells = np.zeros((GRID, GRID), bool)
    cells[3:-3, 3:5] = cells[3:-3, -5:-3] = cells[-5:-3, 3:-3] = True  # A horseshoe.
    (image := QImage(100, 100, QImage.Format.Format_RGB32)).fill("white")
    with QPainter(image) as painter:
        paint_outline(painter, QRectF(image.rect()), cells)
    assert image.pixelColor(50, 35).lightness() == 255 > image.pixelColor(1, 1).lightness()


def test_a_yes_can_point_and_still_does_after_a_restart(launch, user, album):
    user.search_like(album / "boats" / "00.jpg")
    asked = user.paths(user.questions)[0]
    click(user, user.questions, spot(user, user.questions, asked, 0.25), SHIFT)
    user.quit()
    [mark] = launch().query.marks.values()
    assert (mark.sample.path, mark.answer) == (asked, Answer.YES)
    assert mark.sample.box[:2] == pytest.approx((0.25, 0.5), abs=0.03)


def test_in_the_viewer_a_click_points_and_a_double_click_only_zooms(launch, halves, album):
    (user := launch(album)).search_like(album / "fields" / "00.jpg")
    user.click(user.results, halves)
    user.press("Space")
    viewer = user.dialog()
    point, view = viewer.canvas.mapFromScene(QPointF(0.8, 0.4)), viewer.canvas.viewport()
    QTest.mouseClick(view, LEFT, NO_KEYS, point)
    QTest.mouseDClick(view, LEFT, NO_KEYS, point)
    QTest.qWait(600)
    assert viewer.canvas.zoom > 1 and not user.query.marks
    user.press("Z")
    QTest.mouseClick(view, LEFT, NO_KEYS, viewer.canvas.mapFromScene(QPointF(0.8, 0.4)))
    user.wait_until(lambda: user.query.marks)
    user.push("New search for this part", viewer)
    [example] = user.query.examples
    assert (example.path, user.query.marks) == (halves, {})
    assert example.box[:2] == pytest.approx((0.8, 0.4 / 0.75), abs=0.01)


def test_a_new_search_for_a_part_leaves_the_old_one_its_answer(launch, halves, album):
    (user := launch(album)).search_like(album / "fields" / "00.jpg")
    user.click(user.results, halves)
    user.press("Space")
    viewer, left = user.dialog(), user.workspace.search.id
    user.push("No", viewer)
    before = user.query.marks
    viewer.regions.clicked.emit(0.2, 0.5)
    viewer.regions.clicked.emit(0.8, 0.5)
    assert user.query.marks != before
    user.push("New search for this part", viewer)
    assert [mark.answer for mark in user.workspace.store.load(left).marks.values()] == [Answer.NO]


def tip_at(widget, point):
    event = QHelpEvent(QEvent.Type.ToolTip, point, widget.mapToGlobal(point))
    QApplication.sendEvent(widget, event)
    return next(w for w in QApplication.topLevelWidgets() if w.inherits("QTipLabel"))


def test_a_name_does_not_hide_the_outline_and_a_cut_hint_can_be_read(user, album):
    user.search_like(album / "boats" / "00.jpg")
    view, tile = user.questions.viewport(), user.questions.tile_rect(0)
    tip = tip_at(view, tile.topLeft() + QPoint(tile.width() // 2, 40))
    assert user.paths(user.questions)[0].name in tip.text()
    assert tip.y() >= view.mapToGlobal(tile.bottomLeft()).y()
    (hint := user.window.page.results.hint).setText("long " * 200 + "<b>")
    assert "long &lt;b&gt;" in tip_at(hint, QPoint(1, 1)).text()


def test_a_yes_ends_the_claim_that_nothing_was_found(user):
    user.search_for("screenshots")
    assert user.heading == "Nothing like that found"
    assert user.window.page.results.hint.text() == "These are the closest."
    user.click(user.results, 0, "yes")
    assert (user.heading, len(user.matches())) == ("Best photos first", 1)


def test_it_does_not_claim_all_while_some_hide(user, album, monkeypatch):
    monkeypatch.setattr(Outcome, "estimate", Estimate(0, False, (12, 16), 2.2, True))
    user.search_like(album / "boats" / "00.jpg")
    user.push("Hide questions")
    assert user.window.page.questions.heading.text() == "You have found nearly all"
    assert "About 2 more" in user.window.page.results.hint.text()


def test_rounds_show_what_is_new_and_say_when_all_are_found(launch, tmp_path):
    user = launch(make_album(tmp_path / "many", 30))
    user.search_like(tmp_path / "many" / "boats" / "00.jpg")
    panel, grid = user.window.page.questions, user.results
    assert user.heading == "Best photos first"
    for _ in range(5):
        before = set(user.matches())
        user.answer_round(lambda path: path.parent.name == "boats")
        photos, joined = grid.tiles.photos, user.workspace.results.results.joined
        marked = {mark.sample.path for mark in user.query.marks.values()}
        new = {photos.path(row) for row in photos.by_hash.find(list(joined))[0]}
        assert new == set(user.matches()) - before - marked
        assert "match" in user.heading
        if "found them all" in panel.heading.text():
            break
    assert "found them all" in panel.heading.text() and len(user.matches()) == 30
    assert "no more are hiding" in user.window.page.results.hint.text()
    assert not (user.questions.isVisible() or grid.verticalScrollBar().value())
