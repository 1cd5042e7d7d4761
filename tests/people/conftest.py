from contextlib import closing

import pytest

from goed_desktop.storage.store import Store
from tests import faces
from tests.actions.conftest import do  # noqa: F401


@pytest.fixture
def store():
    with closing(Store()) as opened:
        yield opened


@pytest.fixture
def family(shared, face_models, tmp_path):
    return faces.family(shared, tmp_path / "photos")
