import sys
from contextlib import closing

import joblib
import pytest

from goed_desktop.base.errors import UserError
from goed_desktop.library.features import visual, words
from goed_desktop.storage.store import Store
from goed_desktop.views.application import ErrorReporter, open_window
from tests.window.driver import User


@pytest.fixture(autouse=True)
def each_picture_once(common_folder):
    """The real networks' outputs are remembered, because most tests index the same pictures."""
    with pytest.MonkeyPatch.context() as patch:
        for feature in (visual, words):
            memory = joblib.Memory(common_folder / feature.__name__, verbose=0)
            tower = feature._IMAGE_TOWER
            patch.setattr(tower, "run", memory.cache(tower.run, ignore=["self"]))
        yield


@pytest.fixture
def launch(qtbot, monkeypatch):
    """Opens real windows, none of which may leak a thread."""
    users = []

    def launch(*folders, features="visual", wait=True, text=False, questions=True):
        if features:
            with closing(Store()) as store:
                store.prefer("features", features)
                if not text:  # Reading is the default, but it would slow every test.
                    store.prefer("text", False)
        if questions and features:  # They start folded, but most tests answer some.
            with closing(Store()) as store:
                store.prefer("questions", True)
        window = open_window([str(folder) for folder in folders])
        window.showNormal()
        window.resize(1280, 800)
        reporter, fail_the_test = ErrorReporter(window), sys.excepthook

        def report(kind, error, trace):
            if isinstance(error, UserError):
                reporter.report(error)
            else:
                fail_the_test(kind, error, trace)

        monkeypatch.setattr(sys, "excepthook", report)
        users.append(user := User(qtbot, window))
        user.activate(window)
        if wait:
            user.settle()
        return user

    yield launch
    monkeypatch.undo()
    for user in users:
        user.quit()


@pytest.fixture
def user(launch, album):
    """A user in front of the window, with the album open and indexed."""
    return launch(album)


@pytest.fixture
def window(user):
    return user.window
