"""Ordinary folders scan, and changes to them are understood."""

import os
import shutil
import stat
from pathlib import Path

import pytest

from goed_desktop import Library, UserError
from goed_desktop.base.progress import Cancelled
from goed_desktop.library import walk
from goed_desktop.library.features.feature import Feature
from goed_desktop.search.index import Index
from tests.names import on_linux
from tests.pictures import save
from tests.video.clips import shots, write


def library_of(*folders, **options):
    return Library(folders, ["moments"], **options)


def listed(library):
    library.index()
    return sorted(match.path for match in library.search().results())


def test_a_second_run_computes_nothing(album):
    assert library_of(album).index().computed == 24
    assert library_of(album).index().computed == 0


def test_subfolders_parents_and_copies_reuse_what_is_computed(album, tmp_path):
    assert library_of(album / "boats").index().computed == 8
    assert library_of(album).index().computed == 16
    assert library_of(album / "fields").index().computed == 0
    copy = shutil.copytree(album / "boats", tmp_path / "photos copy")
    report = library_of(album, album / "boats", copy).index()
    assert (report.photos, report.computed) == (32, 0)


def test_any_name_is_a_name(tmp_path):
    names = ["a b.JPG", "ünï 写真.jpg", "&';--[a].jpg", "-rf.jpg", "%s{0}.jpg"]
    names += on_linux('<b>".jpg', "line\nbreak.jpg", "\udcff\udcfe.jpg", "x" * 251 + ".jpg")
    names += ["no suffix", "really a jpeg.png", ".hidden.jpg"]
    paths = [
        save(tmp_path / name / name, seed=n, format="JPEG") for n, name in enumerate(names[:-1])
    ]
    paths.append(save(tmp_path / names[-1], seed=99))
    library = library_of(tmp_path)
    assert listed(library) == sorted(paths)
    assert all(library.corpus().photos.row_of(path) is not None for path in paths)


def test_clutter_is_neither_a_photo_nor_an_error(album, monkeypatch):
    monkeypatch.setenv("GOED_DESKTOP_HOME", str(album / "our own"))
    for name in (
        "._00.jpg",
        "@eaDir/a.jpg",
        "$RECYCLE.BIN/a.jpg",
        ".Trash-1000/a.jpg",
        "#recycle/a.jpg",
        ".thumbnails/a.jpg",
        "a.jpg_original",
        "b.jpg.part",
    ):
        save(album / name, seed=50, format="JPEG")
    (album / "notes.txt").write_text("hello")
    write(album / "film.MP4", shots(1))
    write(album / "clip.jpg", shots(2), format="mp4")
    library_of(album).index()
    report = library_of(album).index()
    assert (report.photos, report.videos, report.skipped) == (24, 2, [])


def test_links_are_followed_once_and_never_upwards(album, tmp_path, symlinks):
    save(tmp_path / "beside.jpg", seed=60)
    linked = save(tmp_path / "elsewhere" / "a.jpg", seed=61)
    for name, target in {
        "loop": album,
        "up": tmp_path,
        "again": album / "boats",
        "self": "self",
        "dangling.jpg": "nowhere",
        "more": linked.parent,
    }.items():
        (album / name).symlink_to(target)
    os.mkfifo(album / "pipe.jpg")
    assert listed(library_of(album)) == sorted(
        [*album.glob("[bfs]*s/*.jpg"), album / "more" / "a.jpg"]
    )


def test_excluded_folders_are_left_out(album):
    library_of(album).index()
    assert {p.parent.name for p in listed(library_of(album, exclude=album / "boats"))} == {
        "fields",
        "sunsets",
    }


def test_unreadable_files_are_listed_and_shift_nothing(album):
    clean = library_of(album).search(like=album / "boats" / "00.jpg").results()
    (album / "boats" / "00a.jpg").write_bytes(b"")
    (album / "boats" / "03a.jpg").write_bytes(b"\xff\xd8\xff nonsense")
    shutil.rmtree(os.environ["GOED_DESKTOP_HOME"])
    for _ in range(2):
        library = library_of(album)
        skipped = library.index().skipped
        assert [each.path.name for each in skipped] == ["00a.jpg", "03a.jpg"]
        assert all(each.reason for each in skipped)
    assert library.search(like=album / "boats" / "00.jpg").results() == clean
    save(album / "boats" / "00a.jpg", seed=70)  # The copy has finished.
    assert library.index().photos == 25


def test_an_unreadable_folder_is_listed_and_nothing_is_forgotten(album, monkeypatch):
    library_of(album).index()
    scandir = os.scandir

    def refusing(path):  # File modes do not stop root, who may be running this.
        if Path(path) == album / "boats":
            raise PermissionError(13, "Permission denied")
        return scandir(path)

    with monkeypatch.context() as patch:
        patch.setattr(os, "scandir", refusing)
        report = library_of(album).index()
    assert (report.photos, report.offline, report.skipped[0].path) == (16, 8, album / "boats")
    report = library_of(album).index()
    assert (report.photos, report.computed, report.skipped) == (24, 0, [])


def test_cloud_placeholders_are_not_opened(album, monkeypatch):
    library_of(album).index()
    (album / ".gone.heic.icloud").write_bytes(b"stub")
    (album / ".budget.xlsx.icloud").write_bytes(b"stub")
    new = [save(album / name, seed=80, format="JPEG") for name in ("never here.jpg", "notes")]
    sizes = {path.stat().st_size for path in (album / "boats" / "00.jpg", *new)}
    monkeypatch.setattr(walk, "is_placeholder", lambda status: status.st_size in sizes)
    report = library_of(album).index()
    assert (report.photos, report.computed) == (24, 0)
    assert {each.path.name for each in report.skipped} == {"gone.heic", "never here.jpg"}
    sizes.clear()
    assert library_of(album).index().photos == 26


def test_a_moved_folder_is_not_read_again_even_if_listings_lack_inodes(album, monkeypatch):
    def as_on_windows(roots, is_excluded):
        for listing in walk.walk(roots, is_excluded):
            listing.files = {name: (*stamp[:3], 0) for name, stamp in listing.files.items()}
            yield listing

    monkeypatch.setattr("goed_desktop.library.scan.walk", as_on_windows)
    (library := library_of(album)).index()
    for old, new in (("boats", "ships"), ("ships", "vessels")):
        (album / old).rename(album / new)
        library.folders.scan()
        assert library.inventory().photos.ready.sum() == 24


@pytest.mark.parametrize("mount_point_stays", [True, False])
def test_an_unplugged_drive_is_not_a_deletion(album, tmp_path, mount_point_stays):
    other = save(tmp_path / "other" / "a.jpg", seed=95).parent
    library_of(album, other).index()
    away = album.rename(tmp_path / "away")
    if mount_point_stays:
        album.mkdir()
    report = library_of(album, other).index()
    assert (report.photos, report.offline) == (1, 24)
    with pytest.raises(UserError, match="24 photos are offline"):
        library_of(album).index()
    if mount_point_stays:
        album.rmdir()
    away.rename(album)
    report = library_of(album, other).index()
    assert (report.photos, report.computed, report.offline) == (25, 0, 0)


def test_an_empty_mount_point_inside_is_offline_but_an_emptied_folder_is_not(album, tmp_path):
    library_of(album).index()
    (album / "boats").rename(tmp_path / "away")
    (album / "boats").mkdir()
    for photo in (album / "fields").iterdir():
        photo.unlink()
    for _ in range(2):
        report = library_of(album).index()
        assert (report.photos, report.offline) == (8, 8)


def test_a_cancelled_scan_forgets_nothing(album):
    library_of(album).index()

    def cancel(stage, done, total):
        raise Cancelled

    with pytest.raises(Cancelled):
        library_of(album).index(cancel)
    assert library_of(album).inventory().photos.ready.sum() == 24


def test_the_folder_in_view_goes_first_then_the_newest(album, monkeypatch):
    for age, photo in enumerate(sorted(album.rglob("*.jpg"))):
        os.utime(photo, (1e9 - age, 1e9 - age))
    library, description = library_of(album), Feature.description
    library.folders.scan()
    colours = []

    def noting(self, preview, places):
        colours.append(max(range(3), key=preview.resize((1, 1)).getpixel((0, 0)).__getitem__))
        return description(self, preview, places)

    monkeypatch.setattr(Feature, "description", noting)
    monkeypatch.setattr("joblib.cpu_count", lambda: 1)
    Index(library.folders, library.features).compute(first=str(album / "sunsets"))
    assert colours == [0] * 8 + [2] * 8 + [1] * 8


def test_photos_are_untouched_and_our_files_are_private(album, home):
    def snapshot():
        return {p: (p.stat().st_mtime_ns, p.is_file() and p.read_bytes()) for p in album.rglob("*")}

    before = snapshot()
    library_of(album).search(like=album / "boats" / "00.jpg").ask()
    assert snapshot() == before
    ours = [*home.iterdir(), *(path for path in home.rglob("*") if path.is_file())]
    if os.name != "nt":  # There, files take the permissions of the user's profile.
        assert not [path for path in ours if stat.S_IMODE(path.stat().st_mode) & 0o077]


def test_a_mount_point_with_a_note_in_it_is_still_unplugged(album, tmp_path):
    library_of(album).index()
    (album / "boats").rename(tmp_path / "away")
    (album / "boats").mkdir()
    (album / "boats" / "NOT_MOUNTED").touch()
    assert library_of(album).index().offline == 8


def test_an_exclusion_is_found_inside_the_library_or_refused(album):
    assert library_of(album, exclude="boats").index().photos == 16
    with pytest.raises(UserError, match="ships"):
        library_of(album, exclude="ships")


def test_a_folder_whose_photos_were_all_deleted_is_empty_not_offline(album):
    library_of(album / "boats").index()
    for photo in (album / "boats").iterdir():
        photo.unlink()
    with pytest.raises(UserError, match="No photos in"):
        library_of(album / "boats").index()
    assert not len(library_of(album / "boats").inventory().photos)
