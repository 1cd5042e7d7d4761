"""Marks follow their photos, and no others."""

import io
import os
import shutil
import time

import pytest
from PIL import Image, ImageDraw, ImageEnhance, ImageOps

from goed_desktop import Library, Sample
from goed_desktop.indexing.housekeeping import clear_cache
from tests.pictures import exif, picture, save, scenery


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
    later = 10**9 * (os.name == "nt")  # There, Python is not told when a file last changed.
    os.utime(photo, ns=(before.st_atime_ns, before.st_mtime_ns + later))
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


def test_a_shot_of_the_same_second_that_takes_the_name_inherits_nothing(album):
    scenery(1).save(photo := album / "IMG_1.jpg", exif=(tags := exif("2020:01:02 03:04:05")))
    (search := library_of(album).search()).mark(photo, False)
    brightened(scenery(1)).save(photo, exif=tags)
    assert answered_no(album, search) == [photo]
    scenery(2).save(photo, exif=tags)
    assert answered_no(album, search) == []


def brightened(image):
    return ImageEnhance.Brightness(image).enhance(1.3)


EDITS = {
    "brightened": brightened,
    "black and white": lambda image: image.convert("L"),
    "turned": lambda image: image.rotate(90, expand=True),
    "mirrored": ImageOps.mirror,
    "cropped": lambda image: image.crop((90, 20, 210, 130)),
    "straightened": lambda image: image.rotate(3, Image.Resampling.BICUBIC).crop(
        (15, 12, 225, 168)
    ),
    "all at once": lambda image: brightened(image.crop((10, 30, 190, 170))).rotate(
        270, expand=True
    ),
}


@pytest.fixture
def marked(album):
    """A search, and the undated photo that it says no to."""
    scenery(1).save(photo := album / "boats" / "marked.jpg")
    (search := library_of(album).search()).mark(photo, False)
    return search, photo


def answered_no(folder, search):
    search = library_of(folder).resume(search.query)
    photos = search.corpus.photos
    return [photos.path(row) for row in photos.by_hash.find(list(search.query.marks))[0]]


@pytest.mark.parametrize("cleared", [False, True])
@pytest.mark.parametrize("edit", EDITS)
def test_an_undated_photo_edited_in_place_keeps_its_mark(album, marked, edit, cleared):
    search, photo = marked
    if cleared:
        clear_cache()
    EDITS[edit](scenery(1)).save(photo)
    assert answered_no(album, search) == [photo]


@pytest.mark.parametrize("indexed", [False, True])
def test_marks_survive_a_renamed_library_and_then_an_edit(album, marked, indexed):
    renamed = album.rename(album.with_name("renamed"))
    if indexed:
        library_of(renamed).index()
    brightened(scenery(1)).save(photo := renamed / "boats" / "marked.jpg")
    assert answered_no(renamed, marked[0]) == [photo]


@pytest.mark.parametrize("cleared", [False, True])
@pytest.mark.parametrize("moved_out", [False, True])
def test_another_photo_that_takes_the_name_inherits_nothing(album, marked, moved_out, cleared):
    search, photo = marked
    if moved_out:
        photo.rename(album.parent / photo.name)
    if cleared:
        clear_cache()
    scenery(2).save(photo)
    assert answered_no(album, search) == []


def test_a_screenshot_with_other_words_inherits_nothing(album):
    def screenshot(last_line):
        image = Image.new("RGB", (600, 800), "white")
        lines = [f"Message number {n}, as in both pictures" for n in range(9)] + [last_line]
        ImageDraw.Draw(image).text((20, 20), "\n\n".join(lines), "black", font_size=28)
        image.save(album / "Screenshot.jpg")
        return album / "Screenshot.jpg"

    screenshot("See you at the harbour")
    (search := library_of(album).search()).mark(album / "Screenshot.jpg", False)
    assert len(answered_no(album, search)) == 1
    screenshot("No")
    assert answered_no(album, search) == []


@pytest.mark.parametrize("cleared", [False, True])
def test_a_deleted_frame_leaves_no_mark_on_the_rest_of_its_burst(album, cleared):
    tags = exif("2020:01:02 03:04:05")
    for number in (1, 2):
        scenery(1).crop((number, 0, 230 + number, 180)).save(album / f"{number}.jpg", exif=tags)
    library = library_of(album)
    library.index()
    time.sleep(1.1 * cleared)  # Without the cache, only the files' times tell which is older.
    (search := library.search()).mark(album / "1.jpg", False)
    assert len(answered_no(album, search)) == 1
    (album / "1.jpg").unlink()
    if cleared:
        clear_cache()
    assert answered_no(album, search) == []


def test_real_photos_keep_marks_through_edits_and_lose_them_to_their_neighbours(shared):
    def signature(image):
        image.save(jpeg := io.BytesIO(), "JPEG")
        return Sample.of(jpeg.getvalue()).signature

    for folder in sorted(path for path in (shared / "corel80").iterdir() if path.is_dir())[::8]:
        photo, neighbour = (Image.open(path) for path in sorted(folder.iterdir())[10:12])
        edited = brightened(photo.crop((8, 8, photo.width - 14, photo.height - 4)))
        edit, other = signature(edited.rotate(90, expand=True)), signature(neighbour)
        assert signature(photo).is_same_photo(edit, same_name=True), folder
        assert not signature(photo).is_same_photo(other, same_name=True), folder


def test_a_playing_card_passes_for_no_other_but_for_itself_retouched(shared):
    cards = sorted((shared / "corel80" / "obj_cards").iterdir())
    for one, other in ((3, 4), (22, 24), (41, 93), (44, 56), (50, 94), (58, 65), (71, 72)):
        card, look_alike = (Sample.of(cards[n]).signature for n in (one, other))
        assert not card.is_same_photo(look_alike, same_name=True), cards[one]
        ImageDraw.Draw(image := Image.open(cards[one])).ellipse((34, 34, 44, 44), "navy")
        image.save(jpeg := io.BytesIO(), "JPEG", quality=90)
        assert card.is_same_photo(Sample.of(jpeg.getvalue()).signature, same_name=True)


def test_a_photo_that_could_not_be_described_is_tried_again(album, tmp_path):
    search = library_of(album).search(like=album / "boats" / "00.jpg")
    outsider = Sample.of(save(tmp_path / "elsewhere" / "a.jpg", seed=70))
    bare = Sample(outsider.hash, outsider.path)
    assert not search.corpus.locate([bare])[2][0]
    library_of(tmp_path / "elsewhere").index()
    assert search.corpus.locate([bare])[2][0]
