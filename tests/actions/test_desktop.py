import json
import os
import subprocess
import sys

import pytest

from goed_desktop.actions import open_photo, show_in_file_manager
from goed_desktop.base.errors import UserError

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="stands in for a Linux desktop")


@pytest.fixture
def opened(tmp_path, monkeypatch):
    """Put a lone xdg-open on the path, and return a wait for its arguments and environment."""
    os.mkfifo(pipe := tmp_path / "pipe")
    (opener := tmp_path / "xdg-open").write_text(
        f"#!{sys.executable}\nimport json, os, sys\n"
        f"json.dump([sys.argv[1:], dict(os.environ)], open({str(pipe)!r}, 'w'))"
    )
    opener.chmod(0o755)
    monkeypatch.setenv("PATH", str(tmp_path))
    read = ["/bin/cat", pipe]
    return lambda: json.loads(subprocess.check_output(read, timeout=60))


def test_a_name_stays_one_argument(opened, make):
    [photo] = make("-x $(y); z.jpg")
    open_photo(photo)
    assert opened()[0] == [str(photo)]


def test_with_no_file_manager_service_the_folder_opens(opened, make):
    [photo] = make("trip/a.jpg")
    show_in_file_manager(photo)
    assert opened()[0] == [str(photo.parent)]


def test_a_built_program_keeps_its_libraries_to_itself(opened, make, monkeypatch):
    monkeypatch.setattr(sys, "_MEIPASS", "/bundle", raising=False)
    monkeypatch.setenv("LD_LIBRARY_PATH", "/bundle:/users/own")
    monkeypatch.setenv("QT_PLUGIN_PATH", "/bundle/PySide6/Qt/plugins")
    open_photo(*make("a.jpg"))
    _, environment = opened()
    assert environment["LD_LIBRARY_PATH"] == "/users/own"
    assert "QT_PLUGIN_PATH" not in environment


def test_a_missing_photo_or_opener_is_one_message(make, tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", str(tmp_path))
    with pytest.raises(UserError, match="is not there"):
        open_photo(tmp_path / "gone.jpg")
    with pytest.raises(UserError, match="xdg-utils"):
        open_photo(*make("a.jpg"))
