import errno
import os
import random
import shutil
from concurrent.futures import ThreadPoolExecutor

import pytest

from goed_desktop.actions import copy_photos, link_photos, move_photos, undo
from goed_desktop.actions.journal import Journal
from goed_desktop.base.errors import UserError
from goed_desktop.base.progress import Cancelled
from tests.names import on_linux
from tests.videos import save_video


@pytest.mark.parametrize("action", [copy_photos, link_photos, move_photos])
def test_a_clash_renumbers_a_pair_and_its_sidecars_together(action, do, make, tree, tmp_path):
    tails = [".jpg", ".cr2", ".jpg.xmp", ".XMP", "_01.cr2.xmp"]
    photos = make(*(f"in/a{tail}" for tail in tails))[:2]
    make("out/a.cr2")
    report = do(action, photos + photos, tmp_path / "out")
    assert [target.name for _, target in report.done] == ["a (2).jpg", "a (2).cr2"]
    expected = {f"a (2){tail}": f"in/a{tail}" for tail in tails}
    assert tree(tmp_path / "out") == expected | {"a.cr2": "out/a.cr2"}
    assert len(tree(tmp_path / "in")) == (0 if action is move_photos else 5)


def test_a_shared_sidecar_stays_until_its_last_photo_leaves(do, make, tree, tmp_path):
    jpeg, raw, _ = make("in/a.jpg", "in/a.cr2", "in/a.xmp")
    do(move_photos, [jpeg], tmp_path / "out")
    assert set(tree()) == {"in/a.cr2", "in/a.xmp", "out/a.jpg", "out/a.xmp"}
    do(move_photos, [raw], tmp_path / "out")
    assert set(tree()) == {"out/a.cr2", "out/a.jpg", "out/a.xmp"}


@pytest.mark.parametrize(
    ("ours", "theirs"), [([], "a.xmp"), ([], "a.jpg.xmp"), (["in/a.xmp"], "a.cr2")]
)
def test_no_photo_gets_a_strangers_sidecar(ours, theirs, do, make, tmp_path):
    photo, *_ = make("in/a.jpg", *ours, f"out/{theirs}")
    assert do(move_photos, [photo], tmp_path / "out").done == [(photo, tmp_path / "out/a (2).jpg")]


@pytest.mark.parametrize("seed", range(60))
def test_undo_restores_every_file(seed, do, make, tree, tmp_path):
    chance = random.Random(seed)
    names = [
        f"{folder}/{stem}{tail}"
        for folder in ("x", "y", "out")
        for stem in ("a", "a (2)", "a-edited")
        for tail in (".jpg", ".cr2", ".xmp", ".jpg.xmp", ".jpg.json")
    ]
    files = make(*chance.sample(names, 20))
    photos = [file for file in files if file.suffix in (".jpg", ".cr2") and chance.random() < 0.7]
    before = tree()
    report = do(move_photos, photos, tmp_path / "out")
    assert set(tree().values()) == set(before.values())
    moved = tree()
    for redo, expected in ((False, before), (True, moved), (False, before)):
        assert not do(undo, report.action, redo=redo).failed
        assert tree() == expected


def test_undo_does_not_overwrite_a_newcomer(do, make, tree, tmp_path):
    [photo] = make("in/a.jpg")
    report = do(move_photos, [photo], tmp_path / "out")
    photo.write_text("newcomer")
    assert do(undo, report.action).summary() == "Moved back 1 photo."
    assert tree() == {"in/a.jpg": "newcomer", "in/a (2).jpg": "in/a.jpg"}


def test_a_move_to_another_disk_keeps_dates_and_can_be_undone(do, make, tree, other_disk):
    photo, _ = make("a.jpg", "a.jpg.xmp")
    os.utime(photo, (1e9, 1e9))
    before = tree()
    report = do(move_photos, [photo], other_disk)
    assert (tree(), tree(other_disk)) == ({}, before)
    do(undo, report.action)
    assert (tree(), tree(other_disk), photo.stat().st_mtime) == (before, {}, 1e9)


def test_a_disk_that_fills_leaves_no_half_of_anything(do, make, tree, other_disk, monkeypatch):
    *photos, _ = make("a.jpg", "b.jpg", "b.xmp")
    copy = shutil.copyfile

    def fill_up(source, target):
        copy(source, target)
        if source.name == "b.xmp":
            raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(shutil, "copyfile", fill_up)
    report = do(move_photos, photos, other_disk)
    assert report.summary() == "Moved 1 photo; 1 failed (the disk is full)."
    assert (set(tree()), set(tree(other_disk))) == ({"b.jpg", "b.xmp"}, {"a.jpg"})


def test_cancelling_reports_what_was_done(do, make, tree, tmp_path):
    def stop_after_two(stage, done, total):
        if done == 2:
            raise Cancelled

    report = do(
        copy_photos, make("a.jpg", "b.jpg", "c.jpg"), tmp_path / "out", progress=stop_after_two
    )
    assert report.summary() == "Copied 2 photos before you cancelled."
    assert set(tree(tmp_path / "out")) == {"a.jpg", "b.jpg"}


def test_racing_moves_lose_nothing(do, make, tree, tmp_path):
    batches = [make(*(f"{n}/{i}/a.jpg" for i in range(40))) for n in range(4)]
    before = tree()
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(lambda photos: do(move_photos, photos, tmp_path / "out"), batches))
    assert sorted(tree(tmp_path / "out").values()) == sorted(before.values())


def test_a_name_taken_after_the_check_is_not_overwritten(do, make, tree, tmp_path, monkeypatch):
    photo, _ = make("in/a.jpg", "in/a.xmp")
    begin = Journal.begin
    monkeypatch.setattr(Journal, "begin", lambda *given: make("out/a.xmp") and begin(*given))
    assert len(do(move_photos, [photo], tmp_path / "out").failed) == 1
    assert tree() == {name: name for name in ("in/a.jpg", "in/a.xmp", "out/a.xmp")}


def test_bad_requests_are_reported_and_change_nothing(do, make, tree, tmp_path):
    photo, plain_file = make("in/a.jpg", "file")
    before = tree()
    assert do(move_photos, [tmp_path / "gone.jpg", photo.parent], tmp_path / "out").summary() == (
        "Moved 0 photos; 2 failed (the file is not there)."
    )
    assert do(move_photos, [photo], photo.parent).summary() == "Moved 0 photos; 1 already there."
    with pytest.raises(UserError, match="Cannot use the folder"):
        do(move_photos, [photo], plain_file)
    assert tree() == before


@pytest.mark.parametrize(
    "stem", ["写真 & 100%", "-rf", *on_linux("line\nbreak", "caf\udce9", "é" * 125)]
)
def test_any_name_survives_a_clash_and_an_undo(stem, do, make, tree, tmp_path):
    photo, _ = make(f"in/{stem}.jpg", f"out/{stem}.jpg")
    before = tree()
    report = do(move_photos, [photo], tmp_path / "out")
    assert report.done[0][1].name.endswith(" (2).jpg")
    do(undo, report.action)
    assert tree() == before


def test_a_phones_files_go_along_and_come_back_under_their_own_names(do, make, tree, tmp_path):
    names = ["IMG_0001.HEIC", "t(1).jpg", "IMG_O0001.AAE", "IMG_0001.MOV.xmp", "t.jpg.supp(1).json"]
    photos = make(*(f"in/{name}" for name in names), "out/IMG_0001.HEIC", "out/t(1).jpg")[:2]
    save_video(tmp_path / "in/IMG_0001.MOV", seconds=3)
    before = tree()
    moved = do(move_photos, photos, tmp_path / "out")
    assert set(tree(tmp_path / "out")) == {
        *("IMG_0001.HEIC", "IMG_0001 (2).HEIC", "IMG_O0001 (2).AAE"),
        *("IMG_0001 (2).MOV", "IMG_0001 (2).MOV.xmp"),
        *("t(1).jpg", "t(1) (2).jpg", "t(1) (2).jpg.supplemental-metadata.json"),
    }
    assert not tree(tmp_path / "in")
    do(undo, moved.action)
    assert tree() == before


def test_a_long_name_finds_a_number_beside_a_cut_takeout_name(do, make, tmp_path):
    stem = "x" * 50
    photo, *_ = make(f"in/{stem}.jpg", f"out/{stem}.jpg", f"out/{stem[:46]}.json")
    assert do(move_photos, [photo], tmp_path / "out").done[0][1].stem == f"{stem} (2)"


def test_undo_brings_a_later_sidecar_but_leaves_a_replaced_photo(do, make, tree, tmp_path):
    moved = do(move_photos, make("in/a.jpg", "in/b.jpg"), tmp_path / "out")
    make("out/a.jpg.xmp", "out/b.jpg")
    (tmp_path / "in").rmdir()
    assert do(undo, moved.action).summary() == (
        "Moved back 1 photo; 1 failed (it has been changed or moved since)."
    )
    assert set(tree()) == {"in/a.jpg", "in/a.jpg.xmp", "out/b.jpg"}


@pytest.mark.parametrize("action", [copy_photos, link_photos])
def test_a_first_export_does_not_say_that_a_twin_was_there_already(action, do, make, tmp_path):
    photo, twin = make("x/a.jpg", "y/b.jpg")
    twin.write_bytes(photo.read_bytes())
    summary = do(action, [photo, twin], tmp_path / "out").summary()
    assert summary.endswith(" 1 photo, leaving out 1 identical copy.")
    assert do(action, [photo, twin], tmp_path / "out").summary().endswith("; 2 already there.")


@pytest.mark.parametrize("action", [copy_photos, link_photos])
def test_a_second_export_only_tops_up(action, do, make, tree, tmp_path):
    *photos, _, _ = make("x/a.jpg", "y/a.jpg", "z/a.jpg", "y/a.jpg.xmp", "out/a.jpg")
    do(action, photos, out := tmp_path / "out")
    exported = tree(out)
    assert do(action, photos[::-1], out).summary().endswith(" 0 photos; 3 already there.")
    assert tree(out) == exported
    (out / "a (2).jpg").unlink()
    raw, _, same_name = make("z/a.cr2", "z/a.jpg.xmp", "w/a.jpg")
    result = do(action, [*photos, raw, same_name], out)
    assert result.summary().endswith(" 3 photos; 2 already there.")
    gained = {"a (4).cr2": "z/a.cr2", "a (4).jpg.xmp": "z/a.jpg.xmp", "a (5).jpg": "w/a.jpg"}
    assert tree(out) == exported | gained


def test_a_disk_without_hard_links(do, make, tree, tmp_path, monkeypatch):
    def refuse(*_, **__):
        raise PermissionError(errno.EPERM, "Operation not permitted")

    monkeypatch.setattr(os, "link", refuse)
    do(move_photos, make("in/a.jpg", "in/a.xmp", "out/a.jpg")[:1], tmp_path / "out")
    assert set(tree()) == {"out/a.jpg", "out/a (2).jpg", "out/a (2).xmp"}


def test_of_equal_files_the_one_with_the_original_name_is_exported(do, make, tmp_path):
    [photo] = make("x/a.jpg")
    (copy := photo.with_name("a (copy).jpg")).write_bytes(photo.read_bytes())
    do(copy_photos, [copy, photo], tmp_path / "out")
    assert [path.name for path in (tmp_path / "out").iterdir()] == ["a.jpg"]
