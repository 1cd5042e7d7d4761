"""Works the window as a person does: with clicks and keys."""

from PySide6.QtCore import QEvent, QMimeData, QPointF, Qt, QUrl
from PySide6.QtGui import QDragEnterEvent, QDropEvent, QKeySequence
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QDialog, QFileDialog, QLineEdit, QPushButton

from goed_desktop.models.worker import Worker
from goed_desktop.views.grid.painting import hot_spots

LEFT, NO_KEYS = Qt.MouseButton.LeftButton, Qt.KeyboardModifier.NoModifier


class User:
    def __init__(self, qtbot, window):
        self.qtbot, self.window, self.workspace = qtbot, window, window.workspace
        self.questions, self.results = window.page.questions.grid, window.page.results.grid

    @property
    def query(self):
        return self.workspace.search.query

    @property
    def heading(self):
        return self.window.page.results.heading.text()

    @property
    def notice(self):
        return self.window.toast.text.text() if self.window.toast.isVisible() else ""

    def wait_until(self, condition, seconds=60):
        self.qtbot.waitUntil(lambda: bool(condition()), timeout=seconds * 1000)

    def settle(self):
        """Wait until no worker has anything to do."""
        workers = self.workspace.findChildren(Worker)
        self.wait_until(lambda: not any(worker.busy for worker in workers), 900)

    def activate(self, window):
        window.activateWindow()
        self.wait_until(window.isActiveWindow)

    def quit(self):
        if self.window is not None:
            for dialog in self.window.findChildren(QDialog):
                dialog.reject()
            self.window.close()
            assert self.workspace.close(seconds=60)
            self.workspace.store.close()
            self.window.deleteLater()
            self.workspace.deleteLater()
            QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
            self.window = None

    def paths(self, grid):
        return [grid.tiles.path(tile) for tile in range(len(grid.tiles))]

    def click(self, grid, tile, button=None, keys=NO_KEYS):
        """Click a tile, given by number or path, or one of the buttons on it."""
        tile = tile if isinstance(tile, int) else self.paths(grid).index(tile)
        grid.reveal(grid.page.rect(tile))
        rect = grid.tile_rect(tile)
        spot = hot_spots(rect, grid.buttons, stack=True)[button] if button else rect
        grid.setFocus()
        QTest.mouseClick(grid.viewport(), LEFT, keys, spot.center())
        self.settle()

    def press(self, *shortcuts):
        for shortcut in shortcuts:
            [keys] = QKeySequence(shortcut)
            target = QApplication.focusWidget() or QApplication.activeWindow()
            QTest.keyClick(target, keys.key(), keys.keyboardModifiers())
            self.settle()

    def type(self, text):
        QTest.keyClicks(QApplication.focusWidget(), text)

    def push(self, text, within=None):
        """Click the one visible button with this text or accessible name."""
        buttons = (within or self.window).findChildren(QPushButton)
        [button] = [b for b in buttons if b.isVisible() and text in (b.text(), b.accessibleName())]
        QTest.mouseClick(button, LEFT)
        self.settle()

    def pick(self, box, text):
        box.setCurrentIndex(box.findText(text))
        assert box.currentText() == text
        box.activated.emit(box.currentIndex())
        self.settle()

    def command(self, name):
        assert self.window.commands[name].isEnabled()
        self.window.commands[name].trigger()
        self.settle()

    def dialog(self):
        dialog = [each for each in self.window.findChildren(QDialog) if each.isVisible()][-1]
        self.activate(dialog)
        return dialog

    def accept(self, text=None):
        """Accept the open dialog, after typing a name or a path into it."""
        dialog = self.dialog()
        if text is not None:
            name = "fileNameEdit" if isinstance(dialog, QFileDialog) else None
            field = dialog.findChild(QLineEdit, name) if name else dialog.findChild(QLineEdit)
            field.setText(str(text))
        dialog.accept()
        self.settle()
        following = [each for each in self.window.findChildren(QDialog) if each.isVisible()]
        self.activate(following[-1] if following else self.window)
        self.settle()

    def drop(self, *paths):
        data = QMimeData()
        data.setUrls([QUrl.fromLocalFile(str(path)) for path in paths])
        point, copy = self.window.rect().center(), Qt.DropAction.CopyAction
        QApplication.sendEvent(self.window, QDragEnterEvent(point, copy, data, LEFT, NO_KEYS))
        QApplication.sendEvent(self.window, QDropEvent(QPointF(point), copy, data, LEFT, NO_KEYS))
        self.settle()

    def search_like(self, path):
        self.click(self.results, path, "search")

    def search_for(self, words):
        self.press("Ctrl+F")
        self.type(words)
        self.press("Return")

    def answer_round(self, is_match):
        self.window.page.questions.set_open(True)
        for tile, path in enumerate(self.paths(self.questions)):
            if is_match(path):
                self.click(self.questions, tile)
        self.push_main()

    def push_main(self):
        self.push(self.window.page.questions.main.text())

    def matches(self):
        panel = self.window.page.results
        return [self.results.tiles.photos.path(row) for row in panel.matches]
