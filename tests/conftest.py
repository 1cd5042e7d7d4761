import os
from pathlib import Path

import pytest

from tests.pictures import make_album

os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")


@pytest.fixture(autouse=True)
def home(tmp_path_factory, monkeypatch):
    """A cache and a store of the test's own."""
    folder = tmp_path_factory.mktemp("home")
    monkeypatch.setenv("GOED_DESKTOP_HOME", str(folder))
    return folder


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
