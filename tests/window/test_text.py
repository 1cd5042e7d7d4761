import threading

import pytest
from PySide6.QtCore import QPointF, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QGraphicsScene, QGraphicsView

from goed_desktop.models.worker import Worker
from goed_desktop.views.viewer.text_layer import TextLayer
from goed_desktop.vision.networks.runtime import Network
from goed_desktop.vision.ocr.boxes import Line
from tests.writing import written

LEFT = Qt.MouseButton.LeftButton


@pytest.fixture
def papers(tmp_path):
    (folder := tmp_path / "papers").mkdir()
    written("Café Müller\nInvoice 48213\n<b>Thanks</b>").save(folder / "receipt.jpg")
    written("password zebrafish").save(folder / "note.png")
    written("").save(folder / "blank.jpg")
    return folder


def names(user):
    return [path.name for path in user.paths(user.results)]


def yellow(widget):
    image = widget.grab().toImage()
    colours = (image.pixelColor(x, y) for x in range(0, 400, 2) for y in range(0, 300, 2))
    return sum(c.red() > 230 and c.green() > 180 and c.blue() < 130 for c in colours)


def test_the_box_finds_a_line_and_the_viewer_copies_it(launch, papers, home):
    user = launch(papers, features="moments", text=True)
    user.wait_until(lambda: user.workspace.text.coverage == (3, 3))
    assert not yellow(user.results)
    user.workspace.search.narrow(mentions="invoise")
    user.settle()
    assert names(user) == ["receipt.jpg"]
    user.wait_until(lambda: yellow(user.results) > 100)
    assert user.results.highlight_of(user.results.tiles.hash(0)).excerpt == "Invoice 48213"

    user.click(user.results, 0)
    user.press("Space")
    viewer, clipboard = user.dialog(), QApplication.clipboard()
    layer, canvas = viewer.text.layer, viewer.canvas
    user.settle()
    assert [line.text for line in layer.found] == ["Invoice 48213"]

    def point(line, share):
        (left, top), _, (right, bottom), _ = layer.lines[line].corners
        return canvas.mapFromScene(QPointF(left + share * (right - left), (top + bottom) * 0.375))

    QTest.mouseClick(canvas.viewport(), LEFT, pos=point(0, 0.5))
    user.press("Ctrl+C")
    assert clipboard.text() == "Café Müller"
    QTest.mousePress(canvas.viewport(), LEFT, pos=point(1, 0.97))
    QTest.mouseMove(canvas.viewport(), point(1, 0.55))
    QTest.mouseRelease(canvas.viewport(), LEFT, pos=point(1, 0.55))
    user.push("Copy selection", viewer)
    assert clipboard.text().strip() == "48213"
    user.press("Ctrl+A", "Ctrl+C")
    assert clipboard.text() == "Café Müller\nInvoice 48213\n<b>Thanks</b>"
    viewer.reject()

    user.workspace.library.forget(str(papers))
    user.settle()
    assert not any(b"48213" in path.read_bytes() for path in home.rglob("*") if path.is_file())


def test_written_words_lead_a_search_and_stay_out_of_its_export(launch, papers, tmp_path):
    user = launch(papers, text=True)
    user.workspace.library.use_words(True)
    user.wait_until(lambda: user.workspace.text.coverage == (3, 3), 900)
    user.settle()
    user.search_for("48213")
    assert names(user)[0] == "receipt.jpg"
    user.search_for("zebrafish")
    assert (names(user)[0], user.results.label_of(0)) == ("note.png", "Text")
    user.push("With the written words “zebrafish” (1)")
    assert (names(user), user.workspace.text.sought) == (["note.png"], ("zebrafish",))
    written = user.query.scope
    user.search_for("that says zebrafish")
    assert user.query.scope == written
    user.search_for("says giraffe")
    assert names(user) == [] and not user.query.text
    user.search_for("zebrafish")
    user.click(user.results, 0, "yes")
    user.workspace.saved.export_to(user.workspace.search.id, file := tmp_path / "a.goedsearch")
    user.settle()
    assert b"zebrafish" in file.read_bytes() and b"password" not in file.read_bytes()


def test_an_open_search_says_how_much_is_read_and_grows(launch, papers):
    user = launch(papers, features="moments")
    user.workspace.search.narrow(mentions="zebrafish")
    user.settle()
    hint = user.window.page.results.hint
    assert names(user) == [] and hint.text() == "Text has been read in 0 of 3 photos"
    user.command("settings")
    user.dialog().text.click()
    user.wait_until(lambda: names(user) == ["note.png"] and "read" not in hint.text())


def test_nothing_is_read_while_another_job_runs_or_while_paused(launch, papers, monkeypatch):
    user, runs, run = launch(papers, features="moments"), [], Network.run
    monkeypatch.setattr(Network, "run", lambda *it, **x: runs.append(1) or run(*it, **x))
    text, library, done = user.workspace.text, user.workspace.library, threading.Event()
    (search := Worker(user.workspace)).submit(lambda _: done.wait(60), bool)
    text.turn_on(True)
    user.wait_until(lambda: library.status.lacks("text") and not library.indexing)
    line = user.window.status.text.text()
    assert line.startswith("Indexing ") and line.endswith("you can search all by example")
    library.set_paused(True)
    done.set()
    user.wait_until(lambda: not search.busy)
    user.qtbot.wait(300)
    assert not runs
    library.set_paused(False)
    user.wait_until(lambda: text.coverage == (3, 3))
    assert runs


def test_a_drag_down_a_column_leaves_out_the_next_one(qtbot):
    def line(text, x, y):
        corners = (x, y), (x + 0.3, y), (x + 0.3, y + 0.1), (x, y + 0.1)
        return Line(text, corners, bytes([64, 192]))

    view, layer = QGraphicsView(scene := QGraphicsScene()), TextLayer()
    qtbot.addWidget(view)
    scene.addItem(layer)
    lines = [line("a1", 0, 0), line("b1", 0.5, 0), line("a2", 0, 0.2), line("b2", 0.5, 0.2)]
    layer.show_lines(1, lines, None)
    view.scale(400, 400)
    view.show()
    for x, selected in (0.29, "a1\na2"), (0.79, "a1\nb1\na2\nb2"):
        start, end = view.mapFromScene(0.01, 0.05), view.mapFromScene(x, 0.25)
        QTest.mousePress(view.viewport(), LEFT, pos=start)
        QTest.mouseMove(view.viewport(), end)
        QTest.mouseRelease(view.viewport(), LEFT, pos=end)
        assert layer.selected == selected
