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


@pytest.fixture
def too_new(launcher):
    """The launcher, under a Python that it believes too new."""
    launcher.OLDEST, launcher.NEWEST = (3, 1), (3, 3)
    launcher.install_system_packages = lambda packages: None
    return launcher


def test_a_python_that_is_too_new_hands_over_to_another(too_new):
    too_new.version_of = lambda python: "3 2" if python == ["py", "-3.2"] else ""
    too_new.become = lambda command: command
    with pytest.raises(SystemExit) as handed:
        too_new.set_up("", window=False)
    assert (handed.value.code, too_new.installed) == (["py", "-3.2", *sys.argv], [])


def test_with_no_other_it_tries_and_then_names_the_cause(too_new):
    too_new.succeeds = lambda command: False
    with pytest.raises(SystemExit, match=r"needs Python 3\.1 to 3\.3 .*ONNX Runtime"):
        too_new.set_up("", window=False)


def test_wheels_come_before_source(launcher):
    commands = []
    launcher.succeeds = lambda command: commands.append(command) or True
    launcher.install_project("")
    assert "--prefer-binary" in commands[-1]


@pytest.mark.parametrize(
    ("system", "macos", "advice"),
    [("win-arm64", "", "Windows on Arm"), ("macosx-11.0-arm64", "13.6", "macOS 14 or later")],
)
def test_a_system_without_wheels_is_told_what_to_do(launcher, monkeypatch, system, macos, advice):
    monkeypatch.setattr("sysconfig.get_platform", lambda: system)
    monkeypatch.setattr("platform.mac_ver", lambda: (macos,))
    with pytest.raises(SystemExit, match=advice):
        launcher.set_up("", window=False)
    assert not launcher.installed


def test_an_intel_mac_does_not_try_a_python_that_has_no_wheels(launcher, monkeypatch):
    monkeypatch.setattr("platform.system", lambda: "Darwin")
    monkeypatch.setattr("platform.machine", lambda: "x86_64")
    launcher.OLDEST, launcher.NEWEST_ON_INTEL_MACS = (3, 1), (3, 3)
    with pytest.raises(SystemExit, match=r"needs Python 3\.1 to 3\.3"):
        launcher.set_up("", window=False)
    assert not launcher.installed
