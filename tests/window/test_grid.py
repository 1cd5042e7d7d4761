import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st
from PySide6.QtCore import QSize

from goed_desktop.search.corpus.corpus import Corpus
from goed_desktop.search.display.tiles import Tiles
from goed_desktop.views.grid.geometry import Geometry

quick = settings(max_examples=150, deadline=None, derandomize=True)


@quick
@given(
    st.integers(1, 60),
    st.integers(150, 2000),
    st.integers(90, 480),
    st.none() | st.floats(0, 1),
    st.sets(st.integers(0, 59)),
)
def test_every_tile_is_found_where_it_is_drawn(count, room, wanted, share, starts):
    line = None if share is None else round(share * count)
    headings = tuple(sorted(start for start in starts if start < (count if line is None else line)))
    page = Geometry.flowing(count, room, wanted, line, headings)
    for tile in range(count):
        rect = page.rect(tile)
        assert page.at(rect.center()) == tile
        assert tile in page.between(rect.top(), rect.top()) and tile in page.between(
            0, rect.bottom()
        )
        assert rect.right() < room and rect.bottom() < page.page_height
        strips = [page.line_rect(), *map(page.heading_rect, range(len(headings)))]
        assert not any(map(rect.intersects, strips))
        assert 0 <= page.step(tile, -1) <= tile <= page.step(tile, 1) < count


@quick
@given(st.integers(1, 20), st.integers(900, 3000), st.integers(220, 900))
def test_a_round_of_questions_fits_in_view(count, width, height):
    assert Geometry.fitted(count, QSize(width, height)).page_height <= height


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
