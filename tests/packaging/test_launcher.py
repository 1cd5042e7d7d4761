import importlib.util
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]


@pytest.fixture
def launcher(tmp_path):
    """run.py in a clone of its own, with the slow installs recorded rather than run."""
    (tmp_path / "run.py").write_bytes((ROOT / "run.py").read_bytes())
    (tmp_path / "pyproject.toml").write_text("first")
    spec = importlib.util.spec_from_file_location("launcher", tmp_path / "run.py")
    module = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    module.installed = []

    def record(command):
        if "install" in command:
            module.installed.append(command[-1])
        return True

    module.succeeds = record
    return module


def test_it_installs_again_only_when_more_is_needed(launcher, tmp_path):
    for extra in ("", "", "test", "test", ""):
        launcher.install_project(extra)
    assert launcher.installed == [".", ".[test]"]
    (tmp_path / "pyproject.toml").write_text("second")
    for extra in ("test", ""):
        launcher.install_project(extra)
    assert launcher.installed == [".", ".[test]", ".[test]"]


def test_a_failed_install_is_tried_again(launcher):
    record, launcher.succeeds = launcher.succeeds, lambda command: False
    with pytest.raises(SystemExit, match="could not be installed"):
        launcher.install_project("")
    launcher.succeeds = record
    launcher.install_project("")
    assert launcher.installed == ["."]


def test_it_needs_only_the_standard_library():
    code = "import run; print(type(run.qt_packages()).__name__)"
    assert subprocess.check_output([sys.executable, "-S", "-c", code], cwd=ROOT).strip() == b"list"
