"""Looking at one photo, and changing the dates of several."""

from datetime import datetime

import pytest
from PIL.TiffImagePlugin import IFDRational
from PySide6.QtWidgets import QDialog

from goed_desktop.views.dialogs.date import DateFields
from tests.described import LISBON, photo, tags, xmp
from tests.pictures import save

EXPOSURE = {0x829A: IFDRational(1, 125), 0x829D: IFDRational(28, 10), 0x8827: 200}


@pytest.fixture
def user(launch, tmp_path):
    zero = {0x920A: IFDRational(0, 0)}
    save(tmp_path / "a.jpg", exif=tags("2019:07:04 10:30:00", LISBON, photo=EXPOSURE | zero))
    (tmp_path / "a.jpg.xmp").write_bytes(xmp(ext_PersonInImage=["<b>Anna"]))
    photo(tmp_path / "b.jpg", "2019:07:02 09:00:00", seed=1)
    save(tmp_path / "c.jpg", seed=2)
    return launch(tmp_path, features="classic")


def view(user, tile):
    user.click(user.results, tile)
    user.press("Space")
    viewer = user.dialog()
    user.settle()
    return viewer


def test_the_details_say_when_where_who_and_how_and_stay_open(user):
    viewer = view(user, 0)
    assert viewer.details.isHidden() and "Lisbon" in viewer.bar.summary.text()
    user.press("I")
    details = viewer.details
    assert details.when.text.text() == "4 July 2019, 10:30"
    assert details.people.text.text() == "<b>Anna"
    assert details.camera.note.text() == "ƒ/2.8  ·  1/125 s  ·  ISO 200"
    user.press("Right", "Right")
    assert details.when.text.text() == "No date" and details.place.isHidden()
    user.accept()
    assert view(user, 0).details.isVisible()


def test_a_slideshow_fills_the_screen_and_ends_at_the_last_photo(user):
    viewer = view(user, 0)
    viewer.slideshow.timer.setInterval(1)
    user.press("Shift+Space")
    user.wait_until(lambda: not viewer.slideshow.is_on)
    assert viewer.bar.name.text() == "c.jpg" and viewer.isFullScreen() and viewer.bar.isHidden()
    user.activate(viewer)
    user.press("Esc")
    assert viewer.isVisible() and viewer.bar.isVisible() and not viewer.isFullScreen()


def test_the_viewers_menu_is_for_its_photo_and_not_for_the_selection(user):
    view(user, 0)
    user.press("Right", ".", "Delete")
    [dialog] = [each for each in user.window.findChildren(QDialog) if each.isVisible()]
    assert [path.name for path in user.paths(dialog.grid)] == ["b.jpg"]
    holds, tiles = user.workspace.favourites.holds, user.results.tiles
    assert [holds(tiles.hash(tile)) for tile in range(3)] == [False, True, False]


@pytest.mark.parametrize(
    ("shift", "days"), [(True, {"a": 3, "b": 1, "c": 1}), (False, {"a": 1, "b": 1, "c": 1})]
)
def test_dates_are_shifted_or_set_and_put_back(user, shift, days):
    user.workspace.library._watcher.blockSignals(True)  # As on a share that sends no events.

    def dates():
        photos = user.results.tiles.photos
        moments = photos.date.astype("M8[s]").tolist()
        return {photos.path(row).stem: moment for row, moment in enumerate(moments)}

    before = dates()
    user.click(user.results, 0)
    user.press("Ctrl+A")
    user.command("set_date")
    fields = user.dialog().findChild(DateFields)
    assert fields.moment.text() == "2 Jul 2019, 09:00:00"
    fields.show_moment(datetime(1965, 3, 1, 12))
    fields.shift.setChecked(shift)
    user.accept()
    wanted = {name: (1965, 3, day) for name, day in days.items()}
    user.wait_until(lambda: {n: d.timetuple()[:3] for n, d in dates().items()} == wanted)
    assert dates()["a"].strftime("%H:%M") == ("13:30" if shift else "12:00")
    user.command("undo")
    user.wait_until(lambda: dates() == before)
