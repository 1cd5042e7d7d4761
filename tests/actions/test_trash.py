import os
import subprocess
import sys

import pytest


@pytest.mark.skipif(sys.platform != "linux", reason="would fill the real trash")
def test_photos_go_with_the_sidecars_that_only_they_use(make, tree, tmp_path):
    photos = make("in/a.jpg", "in/b.jpg", "in/b.cr2")
    make("in/a.jpg.xmp", "in/a.cr2", "in/a.xmp", "in/b.xmp")
    code = (
        "import sys; from goed_desktop.actions import trash_photos;"
        "print(trash_photos(sys.argv[1:]).summary())"
    )
    # A process of its own, because send2trash finds the trash when it is imported.
    said = subprocess.check_output(
        [sys.executable, "-c", code, *photos, tmp_path / "in"],
        env=os.environ | {"HOME": str(tmp_path), "XDG_DATA_HOME": str(tmp_path / "share")},
        text=True,
    )
    assert said == "Trashed 3 photos; 1 failed (the file is not there).\n"
    assert set(tree(tmp_path / "in")) == {"a.cr2", "a.xmp"}
    trashed = {"a.jpg", "a.jpg.xmp", "b.jpg", "b.cr2", "b.xmp"}
    assert set(tree(tmp_path / "share/Trash/files")) == trashed
