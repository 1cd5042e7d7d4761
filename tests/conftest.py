import os
import sys
from pathlib import Path

import pytest

from tests import trash
from tests.pictures import make_album

os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport(item):
    """Where CI has the reference photos, a test that needs them may not be skipped."""
    report = yield
    is_required = os.environ.get("REQUIRE_REFERENCE_PHOTOS") and "shared" in item.fixturenames
    if report.skipped and is_required:
        report.outcome, report.longrepr = "failed", f"Skipped beside ../shared: {report.longrepr}"
    return report


@pytest.fixture(autouse=True)
def home(tmp_path_factory):
    """A cache and a store of the test's own.

    It is never unset, so that a window that closes late cannot reach the user's own.
    """
    os.environ["GOED_DESKTOP_HOME"] = str(folder := tmp_path_factory.mktemp("home"))
    return folder


@pytest.fixture(autouse=True)
def bin_folder(tmp_path_factory):
    """Where trashed files go: Linux's layout, in a folder of the test's."""
    with pytest.MonkeyPatch.context() as patch:  # Apart from what a test may undo.
        patch.setenv("XDG_DATA_HOME", str(folder := tmp_path_factory.mktemp("share")))
        if sys.platform != "linux":
            trash.stand_in(patch)
        yield folder / "Trash"


@pytest.fixture(scope="session")
def common_folder(tmp_path_factory, worker_id):
    """One for all workers, and new for each run of the tests."""
    base = tmp_path_factory.getbasetemp()
    return base if worker_id == "master" else base.parent


@pytest.fixture
def symlinks():
    if os.name == "nt":
        pytest.skip("on Windows, only administrators may make symbolic links")


@pytest.fixture(scope="session")
def shared():
    folder = Path(__file__).parents[2] / "shared" / "data"
    if not folder.is_dir():
        pytest.skip("the reference photos in ../shared/data are not here")
    return folder


@pytest.fixture
def album(tmp_path):
    """24 photos: a subfolder of eight for each of three kinds."""
    return make_album(tmp_path / "photos")


@pytest.fixture
def face_models(monkeypatch):
    """From the reference data if they are there, and otherwise from the hub."""
    from goed_desktop.base.errors import ModelUnavailable
    from goed_desktop.vision.faces import networks

    if (folder := Path(__file__).parents[2] / "shared" / "data" / "face-models").is_dir():
        monkeypatch.setenv(networks.FOLDER_VARIABLE, str(folder))
    try:
        networks.prepare()
    except ModelUnavailable as error:
        pytest.skip(str(error))
