import errno
import os
import random
import shutil
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest

from goed_desktop.actions import copy_photos, link_photos, move_photos, undo_move
from goed_desktop.progress import Cancelled


@pytest.mark.parametrize("action", [copy_photos, link_photos, move_photos])
def test_a_clash_renumbers_a_pair_and_its_sidecars_together(action, make, tree, tmp_path):
    tails = [".jpg", ".cr2", ".jpg.xmp", ".XMP", "_01.cr2.xmp"]
    photos = make(*(f"in/a{tail}" for tail in tails))[:2]
    make("out/a.cr2")
    report = action(photos + photos, tmp_path / "out")
    assert [target.name for _, target in report.done] == ["a (2).jpg", "a (2).cr2"]
    expected = {f"a (2){tail}": f"in/a{tail}" for tail in tails}
    assert tree(tmp_path / "out") == expected | {"a.cr2": "out/a.cr2"}
    assert len(tree(tmp_path / "in")) == (0 if action is move_photos else 5)


def test_a_shared_sidecar_stays_until_its_last_photo_leaves(make, tree, tmp_path):
    jpeg, raw, _ = make("in/a.jpg", "in/a.cr2", "in/a.xmp")
    move_photos([jpeg], tmp_path / "out")
    assert set(tree()) == {"in/a.cr2", "in/a.xmp", "out/a.jpg", "out/a.xmp"}
    move_photos([raw], tmp_path / "out")
    assert set(tree()) == {"out/a.cr2", "out/a.jpg", "out/a.xmp"}


@pytest.mark.parametrize(
    ("ours", "theirs"), [([], "a.xmp"), ([], "a.jpg.xmp"), (["in/a.xmp"], "a.cr2")]
)
def test_no_photo_gets_a_strangers_sidecar(ours, theirs, make, tmp_path):
    photo, *_ = make("in/a.jpg", *ours, f"out/{theirs}")
    assert move_photos([photo], tmp_path / "out").done == ((photo, tmp_path / "out/a (2).jpg"),)


@pytest.mark.parametrize("seed", range(60))
def test_undo_restores_every_file(seed, make, tree, tmp_path):
    chance = random.Random(seed)
    names = [
        f"{folder}/{stem}{tail}"
        for folder in ("x", "y", "out")
        for stem in ("a", "a (2)")
        for tail in (".jpg", ".cr2", ".xmp", ".jpg.xmp")
    ]
    files = make(*chance.sample(names, 10))
    photos = [file for file in files if file.suffix != ".xmp" and chance.random() < 0.7]
    before = tree()
    report = move_photos(photos, tmp_path / "out")
    assert set(tree().values()) == set(before.values())
    assert not undo_move(report).failed
    assert tree() == before


def test_undo_does_not_overwrite_a_newcomer(make, tree, tmp_path):
    [photo] = make("in/a.jpg")
    report = move_photos([photo], tmp_path / "out")
    photo.write_text("newcomer")
    assert undo_move(report).summary() == "Moved back 1 photo."
    assert tree() == {"in/a.jpg": "newcomer", "in/a (2).jpg": "in/a.jpg"}


def test_a_move_to_another_disk_keeps_dates_and_can_be_undone(make, tree, other_disk):
    photo, _ = make("a.jpg", "a.jpg.xmp")
    os.utime(photo, (1e9, 1e9))
    before = tree()
    report = move_photos([photo], other_disk)
    assert (tree(), tree(other_disk)) == ({}, before)
    undo_move(report)
    assert (tree(), tree(other_disk), photo.stat().st_mtime) == (before, {}, 1e9)


def test_a_disk_that_fills_leaves_no_half_of_anything(make, tree, other_disk, monkeypatch):
    *photos, _ = make("a.jpg", "b.jpg", "b.xmp")
    copy = shutil.copyfile

    def fill_up(source, target):
        copy(source, target)
        if source.name == "b.xmp":
            raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(shutil, "copyfile", fill_up)
    report = move_photos(photos, other_disk)
    assert report.summary() == "Moved 1 photo; 1 failed (No space left on device)."
    assert (set(tree()), set(tree(other_disk))) == ({"b.jpg", "b.xmp"}, {"a.jpg"})


def test_cancelling_reports_what_was_done(make, tree, tmp_path):
    def stop_after_two(stage, done, total):
        if done == 2:
            raise Cancelled

    report = copy_photos(make("a.jpg", "b.jpg", "c.jpg"), tmp_path / "out", stop_after_two)
    assert report.summary() == "Copied 2 photos before you cancelled."
    assert set(tree(tmp_path / "out")) == {"a.jpg", "b.jpg"}


def test_racing_moves_lose_nothing(make, tree, tmp_path):
    batches = [make(*(f"{n}/{i}/a.jpg" for i in range(40))) for n in range(4)]
    before = tree()
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(lambda photos: move_photos(photos, tmp_path / "out"), batches))
    assert sorted(tree(tmp_path / "out").values()) == sorted(before.values())


def test_a_name_taken_after_the_check_is_not_overwritten(make, tree, tmp_path, monkeypatch):
    photo, _ = make("in/a.jpg", "out/a.jpg")
    monkeypatch.setattr(os.path, "lexists", lambda path: False)
    move_photos([photo], tmp_path / "out")
    assert tree() == {"out/a.jpg": "out/a.jpg", "out/a (2).jpg": "in/a.jpg"}


def test_bad_requests_are_reported_and_change_nothing(make, tree, tmp_path):
    photo, plain_file = make("in/a.jpg", "file")
    before = tree()
    assert move_photos([tmp_path / "gone.jpg", photo.parent], tmp_path / "out").summary() == (
        "Moved 0 photos; 2 failed (the file is not there)."
    )
    assert move_photos([photo], photo.parent).failed == ((photo, "it is already in that folder"),)
    assert len(move_photos([photo], plain_file).failed) == 1
    assert tree() == before


@pytest.mark.skipif(sys.platform != "linux", reason="other systems refuse these names")
@pytest.mark.parametrize("stem", ["line\nbreak", os.fsdecode(b"caf\xe9"), "é" * 125, "-rf"])
def test_any_name_survives_a_clash_and_an_undo(stem, make, tree, tmp_path):
    photo, _ = make(f"in/{stem}.jpg", f"out/{stem}.jpg")
    before = tree()
    report = move_photos([photo], tmp_path / "out")
    assert report.done[0][1].name.endswith(" (2).jpg")
    undo_move(report)
    assert tree() == before


@pytest.mark.skipif(os.name == "nt", reason="needs symbolic links")
def test_a_moved_relative_link_still_leads_to_its_photo(make, tmp_path):
    make("a.jpg")
    (tmp_path / "link.jpg").symlink_to("a.jpg")
    move_photos([tmp_path / "link.jpg"], tmp_path / "out")
    assert (tmp_path / "out/link.jpg").read_text() == "a.jpg"
