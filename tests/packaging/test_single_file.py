import importlib
import shutil
import subprocess
from pathlib import Path

import pytest

pytestmark = pytest.mark.skipif(not shutil.which("mksquashfs"), reason="needs squashfs-tools")


@pytest.fixture
def packed(tmp_path, monkeypatch):
    """A single file whose program repeats its arguments."""
    monkeypatch.syspath_prepend(Path(__file__).parents[2] / "packaging")
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "a: cache"))
    (folder := tmp_path / "folder").mkdir()
    (folder / "goed-desktop").write_text('#!/bin/sh\nprintf "%s|" "$@"\n')
    (folder / "goed-desktop").chmod(0o755)
    importlib.import_module("single_file").pack(folder, tmp_path / "my $app.run")
    return tmp_path / "my $app.run"


def test_first_starts_at_the_same_moment_leave_one_copy(packed, tmp_path):
    starts = [subprocess.Popen([packed, "a b", "*"], stdout=subprocess.PIPE) for _ in range(6)]
    assert [start.communicate()[0] for start in starts] == [b"a b|*|"] * 6
    assert len(list((tmp_path / "a: cache/goed-desktop/program").iterdir())) == 1


def test_half_a_download_is_named(packed, tmp_path):
    packed.write_bytes(packed.read_bytes()[:-100])
    result = subprocess.run(
        [packed], capture_output=True, text=True, env={"HOME": tmp_path, "PATH": "/usr/bin:/bin"}
    )
    assert (result.returncode, "incomplete" in result.stderr) == (2, True)
    assert not list((tmp_path / ".cache/goed-desktop/program").iterdir())
