import os
import tempfile
from pathlib import Path

import pytest


@pytest.fixture
def make(tmp_path):
    """Make files that each hold their own first name, so that a test can follow them."""

    def make(*names):
        for name in names:
            (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
            (tmp_path / name).write_bytes(os.fsencode(name))
        return [tmp_path / name for name in names]

    return make


@pytest.fixture
def tree(tmp_path):
    def tree(root=tmp_path):
        files = (path for path in root.rglob("*") if path.is_file())
        return {path.relative_to(root).as_posix(): os.fsdecode(path.read_bytes()) for path in files}

    return tree


@pytest.fixture
def other_disk(tmp_path):
    if not os.access("/dev/shm", os.W_OK) or os.stat("/dev/shm").st_dev == tmp_path.stat().st_dev:
        pytest.skip("needs a second file system")
    with tempfile.TemporaryDirectory(dir="/dev/shm") as folder:
        yield Path(folder)
