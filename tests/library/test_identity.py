"""Marks follow their photos, and no others."""

import os
import shutil

from goed_desktop import Library
from tests.pictures import exif, picture, save


def library_of(folder):
    return Library(folder, ["moments"])


def last(search):
    return search.results()[-1].path


def test_moves_recompute_nothing_and_keep_marks(album):
    library = library_of(album)
    search = library.search(like=album / "boats" / "00.jpg")
    search.mark(album / "boats" / "01.jpg", False)
    (album / "boats").rename(album / "ships")
    assert (library.index().computed, last(search)) == (0, album / "ships" / "01.jpg")
    moved = (album / "ships" / "01.jpg").rename(album / "renamed.jpg")
    assert (library.index().computed, last(search)) == (0, moved)


def test_an_edit_recomputes_and_keeps_marks_even_with_its_time_put_back(album):
    library, photo = library_of(album), album / "boats" / "01.jpg"
    search = library.search(like=album / "boats" / "00.jpg")
    search.mark(photo, False)
    before, data = photo.stat(), bytearray(photo.read_bytes())
    data[14] ^= 1  # The stated resolution.
    photo.write_bytes(data)
    os.utime(photo, ns=(before.st_atime_ns, before.st_mtime_ns))
    assert (library.index().computed, last(search)) == (1, photo)


def test_marks_follow_edits_and_moves_that_the_search_never_saw(album):
    search = library_of(album).search(like=album / "boats" / "00.jpg")
    photo = save(album / "boats" / "01.jpg", seed=1, exif=exif("2020:01:02 03:04:05"))
    search.mark(photo, False)
    library_of(album).index()
    photo.unlink()
    tags = exif("2020:01:02 03:04:05")
    tags[0x4746] = 5  # Rated and renamed in one go.
    photo = save(album / "rated.jpg", seed=1, exif=tags)
    library_of(album).index()
    save(photo, seed=1, quality=30)
    library_of(album).index()
    photo = photo.rename(album / "fields" / "last.jpg")
    assert last(library_of(album).resume(search.query)) == photo


def test_swapped_and_reused_names_do_not_steal_marks(album):
    library, (one, two) = library_of(album), (album / "boats" / f"0{n}.jpg" for n in (1, 2))
    search = library.search(like=album / "boats" / "00.jpg")
    search.mark(one, False)
    one.rename(album / "t")
    two.rename(one)
    (album / "t").rename(two)
    library.index()
    assert [mark.sample.path for mark in search.query.marks.values()] == [two]
    moved = two.rename(album / "moved.jpg")
    save(two, seed=90)
    library.index()
    assert [mark.sample.path for mark in search.query.marks.values()] == [moved]


def test_a_deleted_photo_goes_but_its_mark_still_teaches(album):
    library = Library(album)
    search = library.search()
    search.mark(photo := album / "sunsets" / "00.jpg", True)
    photo.unlink()
    report = library.index()
    assert (report.photos, report.offline) == (23, 0)
    assert {match.path.parent.name for match in search.results(7)} == {"sunsets"}


def marked_paths(library, search):
    library.index()
    return [mark.sample.path for mark in search.query.marks.values()]


def test_a_crop_in_a_renamed_folder_keeps_its_mark(album):
    photo = save(album / "boats" / "01.jpg", seed=1, exif=(tags := exif("2020:01:02 03:04:05")))
    library = library_of(album)
    (search := library.search()).mark(photo, False)
    photo = (album / "boats").rename(album / "ships") / "01.jpg"
    picture("boats", 1).crop((40, 30, 150, 110)).save(photo, exif=tags)
    assert marked_paths(library, search) == [photo]


def test_an_edit_keeps_its_mark_when_copied_at_once_and_when_taken_back(album):
    library, photo = library_of(album), album / "boats" / "01.jpg"
    (search := library.search()).mark(photo, False)
    original = photo.read_bytes()
    copy = shutil.copy(save(photo, seed=1, quality=30), album / "copy.jpg")
    assert marked_paths(library, search) == [photo]
    copy.unlink()
    photo.write_bytes(original)
    library.index()
    assert last(search) == photo


def test_renumbering_by_rewriting_marks_no_other_photo(album):
    library, (six, seven, eight) = library_of(album), (album / f"boats/0{n}.jpg" for n in (6, 7, 8))
    (search := library.search()).mark(seven, False)
    eight.write_bytes(seven.read_bytes())
    seven.write_bytes(six.read_bytes())
    six.unlink()
    assert marked_paths(library, search) == [eight]


def test_a_camera_using_a_name_again_passes_on_no_mark(album):
    photo = save(album / "IMG_1.jpg", "boats", 50, exif=exif("2020:01:02 03:04:05"))
    library = library_of(album)
    (search := library.search()).mark(photo, True)
    save(photo, "sunsets", 50, exif=exif("2021:01:02 03:04:05"))
    library.index()
    assert photo in search.ask(30)
