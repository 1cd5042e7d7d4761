"""An album is a stored list: only the user changes it, and its members follow their photos."""

import shutil

import pytest
from PIL import Image

from goed_desktop.indexing.housekeeping import clear_cache
from goed_desktop.views.grid.painting import HEART
from tests.pictures import save
from tests.storage.test_first_list import WIDE, install, stored
from tests.window.test_albums import export, held, item_of, open_album
from tests.window.test_file_actions import agree
from tests.window.test_sorting import begin


@pytest.fixture
def user(launch, album):
    return launch(album, features="moments")


def save_as(user, name):
    user.press("Ctrl+S")
    user.accept(name)


def rescan(user):
    user.command("rescan")
    user.settle()


@pytest.fixture
def kept(user, album):
    """The photos of an album with one example and no marks, whose line was moved far down."""
    user.search_like(album / "boats" / "00.jpg")
    user.click(user.results, 10)
    user.press("L")
    shown = set(user.matches())
    save_as(user, "Vehicles")
    user.press("Ctrl+W")
    assert held(user, "Vehicles") == shown and len(shown) == 11
    return shown


def test_trashing_other_photos_changes_nothing_and_a_members_trashing_can_be_undone(
    user, album, kept
):
    for photo in sorted(set(album.glob("*/*.jpg")) - kept)[:7]:
        photo.unlink()
    save(album / "new.jpg", "boats", 50)
    rescan(user)
    assert held(user, "Vehicles") == kept
    user.click(user.results, gone := max(kept))
    user.press("Delete")
    agree(user)
    assert held(user, "Vehicles") == kept - {gone}
    user.press("Ctrl+Z")
    assert held(user, "Vehicles") == kept


def test_members_follow_moves_and_edits_past_a_cleared_cache(user, launch, album, kept):
    user.quit()
    clear_cache()
    moved, turned = sorted(kept - {album / "boats" / "00.jpg"})[:2]
    with Image.open(turned) as image:
        image.rotate(90, expand=True).save(turned)
    now = kept - {moved} | {moved.rename(album / "elsewhere.jpg")}
    user = launch(album, features="moments")
    user.wait_until(lambda: held(user, "Vehicles") == now, 10)
    open_album(user, "Vehicles")
    assert set(user.paths(user.results)) == now


def test_members_stay_while_their_drive_is_unplugged(user, launch, album, kept):
    user.quit()
    album.rename(album.with_name("away"))
    assert held(launch(features="moments"), "Vehicles") == kept


def test_a_search_keeps_its_folder_when_it_is_reopened_or_saved(user, album):
    shutil.copy(album / "boats" / "01.jpg", album / "fields" / "copy.jpg")
    save(album / "fields" / "boat.jpg", "boats", 50)
    rescan(user)
    user.search_like(album / "boats" / "00.jpg")
    user.workspace.search.narrow(folder=str(album / "boats"))
    user.settle()
    user.answer_round(lambda path: True)
    search, shown = user.workspace.search.id, set(user.matches())
    user.press("Ctrl+W")
    user.workspace.open_album(search)
    user.settle()
    assert set(user.matches()) == shown == set((album / "boats").iterdir())
    save_as(user, "Here")
    user.press("Ctrl+Z")
    assert user.query.members is None and not user.workspace.albums.all
    user.press("Ctrl+Shift+Z", "Ctrl+W")
    open_album(user, "Here")
    assert held(user, "Here") == set(user.paths(user.results)) == shown
    assert user.query.scope.folder == str(album / "boats") and item_of(user, "Here").text(1) == "8"


def test_a_filter_looks_into_an_album_without_changing_it(user, album, kept):
    open_album(user, "Vehicles")
    user.workspace.search.narrow(folder=str(album / "boats"))
    user.settle()
    assert set(user.paths(user.results)) == {each for each in kept if each.parent.name == "boats"}
    assert not stored("Vehicles").scope.has_filters and held(user, "Vehicles") == kept


def test_one_favourite_stays_one_and_suggests_only_when_asked(user, album):
    user.click(user.results, first := album / "boats" / "00.jpg")
    user.press(".")
    user.click(user.results, album / "fields" / "00.jpg")
    user.press(".", ".")
    hearts = [user.results.is_favourite(user.results.tiles.hash(tile)) for tile in range(24)]
    assert [
        path for path, heart in zip(user.paths(user.results), hearts, strict=True) if heart
    ] == [first]
    open_album(user, "Favourites")
    assert held(user, "Favourites") == {first} and len(user.query.marks) == 1
    assert not user.window.page.results.review.isVisible()
    user.push("Suggest more")
    user.answer_round(lambda path: path.parent.name == "boats")
    save(album / "new.jpg", "boats", 50)
    user.press("Ctrl+W")
    before = held(user, "Favourites")
    rescan(user)
    assert user.workspace.albums.named("Favourites").waiting and held(user, "Favourites") == before


def test_f2_renames_and_typing_never_empties_an_album(user, kept):
    open_album(user, "Vehicles")
    user.press("F2")
    user.accept("Transport")
    user.results.setFocus()
    user.press("Ctrl+A", "Backspace", *"nuny")
    assert held(user, "Transport") == kept and user.window.query_bar.words.text().lower() == "nuny"
    user.click(user.results, gone := max(kept))
    user.press("Ctrl+Delete")
    assert held(user, "Transport") == kept - {gone} and user.window.toast.isVisible()
    user.press("Ctrl+Z")
    assert held(user, "Transport") == kept and not user.window.toast.isVisible()


def test_a_photo_can_be_taken_out_straight_after_saving(user, album):
    user.search_like(album / "boats" / "00.jpg")
    user.click(user.results, 10)
    user.press("L")
    shown, paths = set(user.matches()), user.paths(user.results)
    save_as(user, "Vehicles")
    for photo in paths[12], paths[3]:
        user.click(user.results, photo)
        user.press("Ctrl+Delete")
    assert held(user, "Vehicles") == shown - {paths[3]} and len(user.query.marks) == 1


def test_a_tiles_heart_makes_a_favourite(user, album):
    user.click(user.results, photo := album / "boats" / "03.jpg", HEART)
    assert held(user, "Favourites") == {photo}


def test_names_that_give_one_folder_do_not_mix_after_a_rename(user, album, tmp_path):
    for name, kind in ("a/b", "boats"), ("a:b", "fields"):
        user.workspace.additions.add(name, [photo := album / kind / f"0{len(kind)}.jpg"])
        user.settle()
    export(user, out := tmp_path / "out")
    user.workspace.saved.rename(user.workspace.albums.named("a/b").id, "c")
    user.settle()
    export(user, out)
    files = {path.relative_to(out).as_posix() for path in out.glob("*/*")}
    assert files == {"a b/05.jpg", f"a b (2)/{photo.name}", "c/05.jpg"}


def test_the_window_gives_older_albums_their_lists(launch, tmp_path):
    photos = install(2, tmp_path / "old")
    user = launch(photos, features="moments")
    user.wait_until(lambda: stored("Wide").members, 10)
    user.settle()
    assert held(user, "Wide") == {photos / name for name in WIDE}
    assert stored("Boats").members and stored("Fields").members is None


@pytest.mark.parametrize("place", ["folder", "selection", "search"])
def test_sorting_stays_where_the_user_is(user, album, place):
    inside = set((album / "boats").iterdir())
    if place == "folder":
        user.workspace.search.narrow(folder=str(album / "boats"))
    elif place == "selection":
        user.results.select([user.paths(user.results).index(path) for path in inside])
    else:
        user.search_like(album / "boats" / "00.jpg")
        user.click(user.results, 7)
        user.press("L", "Esc")
        inside = set(user.matches())
    user.settle()
    panel, asked = begin(user, "A", "B"), set()
    while len(panel.photo.tiles):
        asked.add(panel.photo.tiles.path(0))
        user.press("1", "Return")
    assert asked == inside == held(user, "A") and panel.heading.text() == "You can stop here"


def test_sorting_keeps_a_guess_only_after_its_review(launch, album):
    user = launch(album)
    panel = begin(
        user, "Boats", "Fields", examples=[album / k / "00.jpg" for k in ("boats", "fields")]
    )
    keys = {"boats": ["1", "Return"], "fields": ["2", "Return"], "sunsets": ["0"]}
    for _ in range(3):
        user.press(*keys[panel.photo.tiles.path(0).parent.name])
    answered = {name: held(user, name) for name in ("Boats", "Fields")}
    user.press("Esc")
    review = user.window.albums.review
    shown = set(user.paths(review.grid))
    assert review.heading.text() == "Boats" and shown > held(user, "Boats") == answered["Boats"]
    user.click(review.grid, wrong := max(shown - answered["Boats"]), "no")
    user.push(f"Keep {len(shown) - 1} photos")
    user.push("Not now")
    assert held(user, "Boats") == shown - {wrong} and held(user, "Fields") == answered["Fields"]
    assert user.window.albums.overview.isVisible() and user.workspace.albums.named("Fields").waiting


def test_the_viewer_gives_a_heart(user, album):
    user.click(user.results, photo := album / "boats" / "03.jpg")
    user.press("Space")
    user.dialog()
    user.press(".")
    assert held(user, "Favourites") == {photo}
