import os
import shutil
import sys
from contextlib import suppress
from urllib.parse import unquote

import pytest

from goed_desktop.actions import exclusive_runner, preview, recover, trash_photos, undo
from goed_desktop.base.progress import silent
from tests.videos import save_video

OURS, THEIRS = b"0A1B2C3D-0000-4000-8000-00000000000A", b"0A1B2C3D-0000-4000-8000-00000000000B"


def test_photos_go_with_the_companions_that_only_they_use(do, make, tree, bin_folder, tmp_path):
    photos = make("a.jpg", "b.jpg", "b.cr2", "c.jpg", "d.jpg", "d-edited.jpg")
    own = make("a.jpg.xmp", "b.xmp", "b.acr", "d.jpg.supplemental-metadata.json")
    kept = make("a.cr2", "a.xmp", "c-edited.jpg", "c.jpg.json")
    before, seen = tree(), preview(photos, [], silent)
    assert sorted(seen.companions) == sorted(own)
    assert seen.size == sum(file.stat().st_size for file in photos + own)
    result = do(trash_photos, [*photos, tmp_path])
    assert result.summary() == "Trashed 6 photos; 1 failed (the file is not there)."
    assert set(tree()) == {file.name for file in kept}
    assert set(tree(bin_folder / "files")) == {file.name for file in photos + own}
    assert f"Path={photos[0]}" in unquote(tree(bin_folder)["info/a.jpg.trashinfo"]).splitlines()
    for redo in (False, True, False):
        assert len(do(undo, result.action, redo=redo).done) == 6
    assert (tree(), tree(bin_folder)) == (before, {})


@pytest.mark.parametrize(
    ("video", "goes"),
    [
        ({"seconds": 3, "identifier": OURS}, True),
        ({"seconds": 3}, True),
        ({"seconds": 3, "identifier": THEIRS}, False),
        ({"seconds": 3, "apple": True}, False),
        ({"seconds": 40}, False),
        ({"seconds": 0}, False),
        (None, False),
    ],
)
def test_a_live_photos_clip_goes_but_no_other_video(video, goes, do, make, tree):
    photo, clip, _ = make("a.heic", "a.MOV", "a.MOV.xmp")
    photo.write_bytes(bytes(100_000) + b"Apple iOS\0" + OURS)
    if video:
        save_video(clip, **video)
    do(trash_photos, [photo])
    assert set(tree()) == (set() if goes else {"a.MOV", "a.MOV.xmp"})


def test_a_clip_stays_for_the_photos_other_format(do, make, tree, tmp_path):
    heic, jpeg = make("a.heic", "a.jpg")
    save_video(tmp_path / "a.mov", seconds=3)
    do(trash_photos, [jpeg])
    assert set(tree()) == {"a.heic", "a.mov"}
    do(trash_photos, [heic])
    assert not tree()


def test_where_the_system_has_no_trash_nothing_goes(do, make, tree, bin_folder):
    bin_folder.write_text("not a folder")
    photo, _ = make("a.jpg", "a.xmp")
    assert "trash did not take it" in do(trash_photos, [photo]).summary()
    assert set(tree()) == {"a.jpg", "a.xmp"}


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux allows such a name")
def test_a_name_that_qt_would_misread_costs_no_other_photo(do, make, tree):
    photo, _ = make(os.fsdecode(b"caf\xe9.jpg"), "caf.jpg")
    assert len(do(trash_photos, [photo]).failed) == 1
    assert len(tree()) == 2


def test_undo_takes_no_stranger_from_the_trash_and_overwrites_none(do, make, tree, bin_folder):
    emptied = do(trash_photos, make("x/a.jpg"))
    shutil.rmtree(bin_folder)
    [photo] = make("later/a.jpg")
    later = do(trash_photos, [photo])
    assert do(undo, emptied.action).failed[0][1] == "it is no longer in the trash"
    photo.write_text("newcomer")
    assert do(undo, later.action).failed == [(photo, "another file has taken its name")]
    assert tree() == {"later/a.jpg": "newcomer"}
    assert tree(bin_folder / "files") == {"a.jpg": "later/a.jpg"}


def test_undo_after_the_user_has_been_in_the_trash(do, make, tree, bin_folder):
    *photos, _, _ = make("a.jpg", "b.jpg", "a.xmp", "b.xmp")
    result = do(trash_photos, photos)
    (bin_folder / "files/a.jpg").rename(photos[0])
    (bin_folder / "files/b.xmp").unlink()
    assert not do(undo, result.action).failed
    assert set(tree()) == {"a.jpg", "a.xmp", "b.jpg"}


@pytest.mark.parametrize("is_killed", [False, True])
def test_a_photo_comes_back_from_a_recycle_bin(is_killed, do, make, tree, tmp_path, monkeypatch):
    def recycle(path):
        _, place = make("$Recycle.Bin/S-1-5/$IAB12CD.jpg", "$Recycle.Bin/S-1-5/$RAB12CD.jpg")
        path.replace(place)
        if is_killed:
            raise KeyboardInterrupt
        return place

    monkeypatch.setattr(os.path, "ismount", lambda path: str(path) == str(tmp_path.resolve()))
    with suppress(KeyboardInterrupt), exclusive_runner(recycle, [], silent) as runner:
        undo(runner, trash_photos(runner, make("trip/a.jpg")).action)
    do(recover)
    assert tree() == {"trip/a.jpg": "trip/a.jpg"}
