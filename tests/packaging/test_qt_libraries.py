import os
import re
import shutil
import subprocess
import sys
from importlib.util import find_spec
from pathlib import Path

import pytest

from goed_desktop.base import qt_libraries
from goed_desktop.base.errors import UserError

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="only Linux is checked")


@pytest.fixture(autouse=True)
def no_display(monkeypatch):
    for name in ("QT_QPA_PLATFORM", "DISPLAY", "WAYLAND_DISPLAY"):
        monkeypatch.delenv(name, raising=False)


@pytest.mark.parametrize(
    "variables",
    [{}, {"DISPLAY": "nonsense"}, {"WAYLAND_DISPLAY": "gone"}, {"QT_QPA_PLATFORM": "xcb"}],
)
def test_a_missing_display_is_named(monkeypatch, variables):
    for name, value in variables.items():
        monkeypatch.setenv(name, value)
    with pytest.raises(UserError, match="no display"):
        qt_libraries.check()


def test_a_missing_library_is_named_only_if_no_platform_is_left(monkeypatch):
    monkeypatch.setitem(qt_libraries.BY_PLATFORM["xcb"], "libabsent.so.9", "libabsent9")
    monkeypatch.setenv("QT_QPA_PLATFORM", "xcb;offscreen")
    qt_libraries.check()
    monkeypatch.setenv("QT_QPA_PLATFORM", "xcb")
    with pytest.raises(UserError, match=r"libabsent\.so\.9.*apt-get install libabsent9$"):
        qt_libraries.check()


@pytest.mark.skipif(not shutil.which("readelf"), reason="needs readelf")
def test_the_list_covers_what_the_installed_qt_links_to():
    qt = Path(find_spec("PySide6").origin).parent / "Qt"
    modules = ("Core", "Gui", "Widgets", "DBus", "Svg", "XcbQpa", "WaylandClient")
    files = [qt / f"lib/libQt6{module}.so.6" for module in modules]
    dump = subprocess.check_output(["readelf", "-d", *files], text=True, env={"PATH": os.defpath})
    needed = set(re.findall(r"NEEDED.*\[(.*)\]", dump)) - set(os.listdir(qt / "lib"))
    everywhere = re.compile(r"ld-|lib(c|m|dl|rt|pthread|gcc_s|stdc\+\+|z|zstd|gthread-2.0)\.so")
    listed = set(qt_libraries.ALWAYS).union(*qt_libraries.BY_PLATFORM.values())
    assert {name for name in needed if not everywhere.match(name)} == listed
