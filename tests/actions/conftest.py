import os
import tempfile
from pathlib import Path

import pytest

from goed_desktop.actions import exclusive_runner
from goed_desktop.base.progress import silent
from goed_desktop.models.file_jobs import send_to_trash


@pytest.fixture
def do(tmp_path):
    """Run an action as a newly started window would, whose library is all of `tmp_path`."""

    def do(action, *arguments, progress=silent, **options):
        folders = [folder for folder, _, _ in os.walk(tmp_path)]
        with exclusive_runner(send_to_trash, folders, progress) as runner:
            return action(runner, *arguments, **options)

    return do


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
        return {
            path.relative_to(root).as_posix(): path.read_bytes().decode(errors="surrogateescape")
            for path in files
        }

    return tree


@pytest.fixture
def other_disk(tmp_path):
    disk = os.environ.get("OTHER_DISK", "/dev/shm")
    if not os.access(disk, os.W_OK) or os.stat(disk).st_dev == tmp_path.stat().st_dev:
        pytest.skip("needs a folder on a second file system, in OTHER_DISK")
    with tempfile.TemporaryDirectory(dir=disk) as folder:
        yield Path(folder)
