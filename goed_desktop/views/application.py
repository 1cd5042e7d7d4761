"""Starts the window, reports what nothing caught, and ends the process promptly."""

import ctypes
import gc
import logging
import os
import signal
import sys
import threading
import traceback
from collections.abc import Sequence
from contextlib import closing
from logging.handlers import RotatingFileHandler

from PySide6.QtCore import QLoggingCategory, QObject, Qt, QTimer, Signal
from PySide6.QtGui import QIcon
from PySide6.QtWidgets import QApplication, QMessageBox

from goed_desktop.base.errors import StoreDamaged, UserError, is_failed_write, reason_for
from goed_desktop.base.locations import log_file, resource
from goed_desktop.base.memory import share_heaps
from goed_desktop.models.workspace import Workspace
from goed_desktop.storage.backups import restore
from goed_desktop.storage.store import Store
from goed_desktop.views.dialogs.backups import RestoreDialog
from goed_desktop.views.dialogs.simple import message_box, present
from goed_desktop.views.main_window import MainWindow
from goed_desktop.views.theme import apply_theme


class ErrorReporter(QObject):
    """A user's mistake becomes a notice; anything else, a dialog and an entry in the log."""

    _raised = Signal(BaseException)

    def __init__(self, window: MainWindow) -> None:
        super().__init__(window)
        self._window, self._toast = window, window.toast
        self._raised.connect(self.report, Qt.ConnectionType.QueuedConnection)

    def install(self) -> None:
        log = RotatingFileHandler(
            log_file(), maxBytes=1 << 20, backupCount=1, encoding="utf-8", errors="replace"
        )
        log.setFormatter(logging.Formatter("%(asctime)s %(levelname)s %(message)s"))
        logging.getLogger("goed_desktop").addHandler(log)
        logging.getLogger("goed_desktop").setLevel(logging.INFO)
        sys.excepthook = lambda kind, error, trace: self._raised.emit(error)
        threading.excepthook = lambda raised: self._raised.emit(raised.exc_value)

    def report(self, error: BaseException) -> None:
        if isinstance(error, StoreDamaged):
            text = f"Your saved searches are damaged ({error.reason})."
            self._toast.say(text, "Restore…", self._window.commands["restore"].trigger)
            return
        if isinstance(error, UserError):
            self._toast.say(str(error))
            return
        if is_failed_write(error):
            self._toast.say(f"Could not save: {reason_for(error)}")
            return
        logging.getLogger("goed_desktop").error("Unexpected error", exc_info=error)
        if not self._window.findChild(QMessageBox):  # One at a time, should it recur at each paint.
            text = (
                f"Something went wrong: {error}\n\nYour photos and marks are safe. "
                "Help › Open the Log has the details, for a bug report."
            )
            present(message_box(self._window, text, "".join(traceback.format_exception(error))))


def open_window(folders: Sequence[str]) -> MainWindow:
    """Show the window on these folders, or on the last ones."""
    _switch_threads_promptly()
    _mend_store()
    workspace = Workspace()
    apply_theme(workspace.store.preference("theme", "system"))
    window = MainWindow(workspace)
    workspace.open(folders)
    window.show()
    workspace.back_up_daily()
    return window


def _switch_threads_promptly() -> None:
    """Each call into Python from Qt waits this long for a busy worker to hand over the lock."""
    if sys.platform == "win32":
        ctypes.windll.winmm.timeBeginPeriod(1)  # Or each wait would last up to 16 ms.
        sys.setswitchinterval(0.001)  # Less is rounded down to no wait, which spins.
    else:
        sys.setswitchinterval(0.0001)


def _mend_store() -> None:
    try:
        with closing(Store()) as store:
            store.verify(whole=False)
    except StoreDamaged:
        apply_theme("system")
        if not (dialog := RestoreDialog(None, damage=True)).exec():
            raise
        restore(dialog.chosen)


def make_application() -> QApplication:
    share_heaps()
    # Our own Qt cannot load the desktop's theme plugin; the portal gives its dialogs and colours.
    theme = ["-platformtheme", "xdgdesktopportal"] if sys.platform == "linux" else []
    # Its warning that there is no portal has no category of its own, but comes only here.
    QLoggingCategory.setFilterRules("default.warning=false")
    app = QApplication(["goed-desktop", *theme])
    QLoggingCategory.setFilterRules("")
    app.setApplicationName("GOED Desktop")
    app.setDesktopFileName("goed-desktop")
    app.setWindowIcon(QIcon(str(resource("icon.svg"))))
    gc.freeze()  # Modules live for good; scanning them at each collection would stall the window.
    return app


def launch(folders: Sequence[str]) -> None:
    app = make_application()
    try:
        window = open_window(folders)
    except UserError as error:
        # Started from an icon, there is no one to tell. Damage has had its own dialog.
        if not (isinstance(error, StoreDamaged) or (sys.stderr and sys.stderr.isatty())):
            box = message_box(None, str(error))
            QTimer.singleShot(30_000, box, box.reject)
            box.exec()
        raise
    ErrorReporter(window).install()
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, lambda *_: (window.close(), app.exit()))
    heartbeat = QTimer(app, interval=200)
    heartbeat.timeout.connect(lambda: None)  # Python handles signals only while it runs.
    heartbeat.start()
    app.exec()
    has_stopped = window.workspace.close()
    window.workspace.store.close()
    if not has_stopped:
        os._exit(0)  # All is saved, and a decoder deep in a huge photo cannot be interrupted.
