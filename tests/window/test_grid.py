from itertools import combinations

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from PySide6.QtCore import QPoint, QRect, QSize

from goed_desktop.search.corpus.corpus import Corpus
from goed_desktop.search.display.tiles import Tiles
from goed_desktop.views.grid.geometry import Geometry

quick = settings(max_examples=150, deadline=None, derandomize=True)


shapes = st.lists(st.sampled_from([0.5, 2 / 3, 0.75, 1, 4 / 3, 1.5, 3]), min_size=1, max_size=60)


def edges(shapes):
    return np.cumsum([0.0, *shapes])


@quick
@given(
    shapes,
    st.integers(150, 2000),
    st.integers(68, 360),
    st.none() | st.floats(0, 1),
    st.sets(st.integers(0, 59)),
)
def test_every_tile_has_its_shape_and_is_found_where_it_is_drawn(
    shapes, room, height, share, starts
):
    count = len(shapes)
    line = None if share is None else round(share * count)
    headings = np.array(sorted(n for n in starts if n < (count if line is None else line)), int)
    page = Geometry.flowing(edges(shapes), room, height, line, headings)
    strips = [page.line_rect(), *map(page.heading_rect, range(len(headings)))]
    rects = [page.rect(tile) for tile in range(count)]
    for tile, rect in enumerate(rects):
        assert abs(rect.width() - shapes[tile] * rect.height()) <= 1 + shapes[tile] / 2
        assert page.at(rect.center()) == tile
        assert tile in page.between(rect.top(), rect.top())
        assert tile in page.between(0, rect.bottom())
        assert rect.right() < room and rect.bottom() < page.page_height
        assert not any(map(rect.intersects, strips + rects[:tile]))
        assert line is None or (rect.top() > strips[0].top()) == (tile >= line)
        up, down = (rects[page.step(tile, rows)].top() for rows in (-1, 1))
        assert (up < rect.top() or up == rects[0].top()) and (
            down > rect.top() or down == rects[-1].top()
        )
    assert not any(a.intersects(b) for a, b in combinations(strips, 2))


@quick
@given(shapes, st.sets(st.integers(0, 59)))
def test_days_of_any_length_fill_every_row_but_the_last(shapes, starts):
    headings = np.array(sorted(n for n in starts | {0} if n < len(shapes)))
    page = Geometry.flowing(edges(np.minimum(shapes, 1.5)), 1600, 130, None, headings)
    assert all(page.rect(stop - 1).right() >= 1585 for stop in page.starts[1:-1])


@pytest.mark.parametrize("count", range(10, 25))
def test_a_few_photos_fill_three_quarters_of_the_view(count):
    shapes, view = np.random.default_rng(count).choice([0.75, 4 / 3, 1.5], count), QSize(1035, 550)
    page = Geometry.filling(edges(shapes), view, 162, None, np.arange(0, count, 3))
    seen = [page.rect(tile) & QRect(QPoint(), view) for tile in range(count)]
    assert sum(each.width() * each.height() for each in seen) >= 0.75 * 1035 * 550


def test_many_photos_keep_the_size_that_was_asked_for():
    page = Geometry.filling(edges([1.5] * 99), QSize(1035, 550), 80, None, np.arange(99))
    assert page.height == 80


def test_a_tile_that_joins_far_down_moves_nothing_above():
    shapes = np.random.default_rng(0).choice([0.75, 1.5], 200).tolist()
    before, after = (
        Geometry.flowing(edges(each), 1000, 160, None, np.arange(0))
        for each in (shapes, [*shapes[:100], 1.5, *shapes[100:]])
    )
    assert all(before.rect(tile) == after.rect(tile) for tile in range(92))


@quick
@given(shapes, st.integers(900, 3000), st.integers(220, 900))
def test_a_round_of_questions_fits_in_view(shapes, width, height):
    page = Geometry.fitted(edges(shapes[:20]), QSize(width, height))
    assert page.page_height <= height
    assert all(0 < page.rect(n).left() < page.rect(n).right() < width for n in range(page.count))


@quick
@given(st.lists(st.integers(0, 5), min_size=1, max_size=20), st.randoms())
def test_stacking_loses_no_file_and_keeps_each_on_its_side_of_the_line(groups, rng):
    count = len(groups)
    corpus = Corpus.of_vectors({"points": np.zeros((count, 2))})
    corpus.stacks[:] = [groups.index(group) for group in groups]
    order, line = np.array(rng.sample(range(count), count)), rng.randint(0, count)
    is_above = np.isin(np.arange(count), order[:line]).astype(int)
    opened = frozenset(rng.sample(range(count), rng.randint(0, 1)))
    tiles = Tiles(corpus.photos, order, line).stacked(corpus, is_above, opened)
    assert sorted(tiles.rows_in(np.arange(tiles.line))) == sorted(order[:line])
    assert sorted(tiles.rows_in(np.arange(tiles.line, len(tiles)))) == sorted(order[line:])
    assert sum(map(tiles.files_in, range(len(tiles)))) == count
    if not opened:
        assert len(tiles) == len(set(zip(groups, is_above, strict=True)))
