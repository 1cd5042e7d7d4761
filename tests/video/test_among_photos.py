"""Copies, marks, albums and actions, where some of the files are videos."""

import json
import shutil
import subprocess

import pytest

from goed_desktop import Library, Sample, Scope
from goed_desktop.actions import copy_photos, exclusive_runner, move_photos, write_keyword
from goed_desktop.base.progress import silent
from goed_desktop.cli import main
from goed_desktop.media import hashing
from goed_desktop.models.file_jobs import send_to_trash
from goed_desktop.organise.album import BY_HAND
from goed_desktop.organise.shots import near_identical
from goed_desktop.search.members import members
from goed_desktop.search.query.follow import moves_of
from tests.pictures import exif, save
from tests.video.clips import shots, write


def act(action, *arguments):
    with exclusive_runner(send_to_trash, [], silent) as runner:
        return action(runner, *arguments)


@pytest.fixture
def damaged(tmp_path, monkeypatch):
    """A video, its copy, and a copy that differs in a byte which the hash does not cover."""
    monkeypatch.setattr(hashing, "_BLOCK", 16)
    video = write(tmp_path / "all" / "a.mp4", shots(2, 2))
    shutil.copy(video, video.with_name("a copy.mp4"))
    data = bytearray(video.read_bytes())
    data[len(data) // 2] ^= 1
    video.with_name("damaged.mp4").write_bytes(data)
    assert hashing.hash_of(video.with_name("damaged.mp4")) == hashing.hash_of(video)
    return video.with_name("damaged.mp4")


def test_videos_are_copies_only_if_every_byte_agrees(damaged, capsys):
    folder = damaged.parent
    write(folder / "same start.mp4", shots(2, 2, seeds=[0, 2]))
    next(shots(1)).save(folder / "first frame.png")
    assert not main(["duplicates", str(folder), "--features", "moments", "--json"])
    [group] = json.loads(capsys.readouterr().out)["groups"]
    assert group == {"keep": str(folder / "a.mp4"), "others": [str(folder / "a copy.mp4")]}
    corpus = Library(folder, "moments").search(damaged).corpus
    assert len(set(corpus.stacks)) == 4 and not near_identical(corpus)


def test_looking_for_copies_leaves_the_moments_for_a_search(tmp_path):
    video = write(tmp_path / "all" / "a.mp4", shots(3, 3))
    assert not main(["duplicates", str(video.parent), "--features", "moments"])
    library = Library(video.parent, "moments")
    library.index(moments=False)
    assert len(library.corpus().space) == 1
    assert library.search(Sample.of(video, 4)).results()[0].time >= 3


def test_a_damaged_copy_does_not_pass_for_the_video_in_an_export(damaged, tmp_path):
    (tmp_path / "out").mkdir()
    shutil.copy(damaged, tmp_path / "out" / "a.mp4")
    act(copy_photos, [video := damaged.with_name("a.mp4")], tmp_path / "out")
    assert video.read_bytes() in [path.read_bytes() for path in (tmp_path / "out").iterdir()]


def test_a_video_moves_with_its_companions_and_takes_keywords(tmp_path):
    video = write(tmp_path / "all" / "MVI_1.avi", shots(1), "mpeg4")
    save(video.with_suffix(".THM"), format="JPEG", exif=exif("2004:05:06 07:08:09"))
    before = video.read_bytes()
    act(write_keyword, [video], "regatta")
    assert act(move_photos, [video], tmp_path / "out").summary() == "Moved 1 video."
    assert not list(video.parent.iterdir())
    [found] = Library(tmp_path / "out", "moments").search(scope=Scope(tags=("regatta",))).results()
    assert found.path.read_bytes() == before


@pytest.mark.skipif(not shutil.which("exiftool"), reason="needs exiftool")
@pytest.mark.parametrize("name", ["a.mp4", "a.mov"])
def test_keywords_and_stars_that_an_editor_wrote_into_a_video_are_found(tmp_path, name):
    video = write(tmp_path / "all" / name, shots(1))
    tags = ["-XMP:Subject=regatta", "-XMP:Rating=4"]
    subprocess.run(["exiftool", "-q", "-overwrite_original", *tags, video], check=True)
    scope = Scope(tags=("regatta",), rating=4)
    assert Library(video.parent, "moments").search(scope=scope).results()


def test_a_mark_does_not_pass_to_another_video_with_the_same_opening(tmp_path):
    marked = write(tmp_path / "all" / "a.mp4", shots(2, 2, seeds=[0, 1]))
    library = Library(marked.parent, "moments")
    query = library.search(Sample.of(marked, 3)).query
    marked.unlink()
    write(marked.with_name("b.mp4"), shots(2, 2, seeds=[0, 2]))
    library.index()
    assert not moves_of(query).samples


def test_an_album_shows_each_video_at_the_moment_that_put_it_there(tmp_path):
    video = write(tmp_path / "all" / "a.mp4", shots(3, 3))
    search = Library(video.parent, "moments").search(Sample.of(video, 4))
    album = BY_HAND.keeping([search.outcome().sample(0)])
    assert members(search.corpus.photos, album).sample(0).time == 4
