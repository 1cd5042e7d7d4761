"""The grid and the sidebar, while nothing is being sought."""

from dataclasses import replace

import numpy as np
import pytest
from PySide6.QtCore import QEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QLabel

from goed_desktop.search.display.results import browse
from goed_desktop.search.display.tiles import Sort
from goed_desktop.search.query.scope import Scope
from tests.described import LISBON, MUNICH, photo
from tests.pictures import save
from tests.window.driver import LEFT

PORTO = 41.1496, -8.611


@pytest.fixture
def user(launch, tmp_path):
    for n, at in enumerate([LISBON, LISBON, PORTO, MUNICH]):
        photo(tmp_path / f"{n}.jpg", f"2019:07:0{n + 1} 10:00:00", at, seed=n)
    save(tmp_path / "scan.jpg", seed=9)
    return launch(tmp_path, features="classic")


def names(user):
    return [path.stem for path in user.paths(user.results)]


def titles(user):
    timeline = user.results.tiles.timeline
    return [timeline.title(heading) for heading in range(len(timeline.starts))]


def test_photos_with_no_date_come_last_in_either_order(user):
    assert (names(user), titles(user)) == (["3", "2", "1", "0", "scan"], ["July 2019", "No date"])
    user.pick(user.window.page.results.sort, "Oldest first")
    assert names(user) == ["0", "1", "2", "3", "scan"]


def test_a_folders_year_is_not_shown_as_a_day(launch, tmp_path):
    for n, folder in enumerate(["1987 Scans", "1990-06-14 Wedding"]):
        save(tmp_path / folder / "scan.jpg", seed=n)
    assert titles(launch(tmp_path, features="classic")) == ["Thursday 14 June 1990", "1987"]


def test_places_are_listed_by_country_and_town_and_narrow_the_grid(user):
    tree = user.window.sidebar.folders

    def click(item):
        QTest.mouseClick(tree.viewport(), LEFT, pos=tree.visualItemRect(item).center())
        user.settle()

    def listed(item):
        return [(item.child(n).text(0), item.child(n).text(1)) for n in range(item.childCount())]

    click(tree.topLevelItem(1))
    assert listed(tree.topLevelItem(1)) == [("Portugal", "3"), ("Germany", "1")]
    (portugal := tree.topLevelItem(1).child(0)).setExpanded(True)
    assert listed(portugal) == [("Lisbon", "2"), ("Porto", "1")]
    click(portugal.child(0))
    assert names(user) == ["1", "0"] and tree.currentItem() is portugal.child(0)
    click(tree.topLevelItem(0))
    assert len(names(user)) == 5


def test_indexing_moves_nothing_under_the_pointer(user):
    grid, read = user.results, user.results.tiles.photos
    blank = {name: np.zeros_like(getattr(read, name)) for name in ("ready", "width", "height")}
    unread = replace(read, **blank, date=-read.date)
    grid.show_tiles(browse(unread, Scope(), Sort.USUAL).tiles)
    before = names(user), [grid.tile_rect(tile) for tile in range(5)]
    QTest.mouseMove(grid.viewport(), grid.tile_rect(1).center())
    grid.show_tiles(browse(read, Scope(), Sort.USUAL).tiles)
    assert (names(user), [grid.tile_rect(tile) for tile in range(5)]) == before
    assert grid.tiles.photos.ready.all()
    QApplication.sendEvent(grid.viewport(), QEvent(QEvent.Type.Leave))
    assert before[0] != names(user) == ["3", "2", "1", "0", "scan"]


def test_photos_that_join_above_leave_those_in_view_where_they_are(launch, album):
    grid = launch(album, features="classic").results
    grid.set_tile_width(400)
    every = grid.tiles
    grid.show_tiles(replace(every, rows=every.rows[6:]).headed(Sort.NEWEST))
    grid.verticalScrollBar().setValue(grid.page.rect(6).top() - 50)
    grid.show_tiles(every)
    assert grid.tile_rect(12).top() == 50


def test_the_narrowest_sidebar_shows_its_headings_whole(user):
    sidebar = user.window.sidebar
    sidebar.parentWidget().setSizes([1, 2000])
    headings = [each for each in sidebar.findChildren(QLabel) if each.property("role") == "section"]
    assert [each.width() >= each.sizeHint().width() for each in headings] == [True, True]
