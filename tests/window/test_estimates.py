"""Search by words while the second network is still at work."""

import threading

from goed_desktop import Library
from goed_desktop.indexing.photos import PhotoPass
from goed_desktop.library.cache.vectors import VectorCache
from goed_desktop.library.features.words import WORDS
from tests.search.test_quick import shrink_limits


def test_words_cover_all_photos_early_say_so_and_have_their_best_indexed_next(
    launch, album, monkeypatch
):
    shrink_limits(monkeypatch)
    Library(album).search(text="circles", quick=True)
    may_go_on, order, in_order = threading.Event(), [], PhotoPass._in_order

    def held(indexer, rows, urgent):
        assert indexer.stages[0].name != "words" or may_go_on.wait(300)
        for row in in_order(indexer, rows, urgent):
            order.append(indexer._photos.path(row))
            yield row

    monkeypatch.setattr(PhotoPass, "_in_order", held)
    user = launch(album)
    hint, photos = user.window.page.results.hint, user.workspace.library.inventory.photos
    try:
        user.workspace.library.use_words(True)
        user.workspace.search.search_for("blue triangles", "")
        user.wait_until(lambda: "still reading 11 photos" in hint.text())
        outcome = user.workspace.results.results.outcome
        ranked = [outcome.corpus.photos.path(row) for row in outcome.ranked]
        lacking = set(map(photos.path, (~VectorCache(WORDS).has(photos.hash)).nonzero()[0]))
    finally:
        may_go_on.set()
    user.wait_until(lambda: "still reading" not in hint.text())
    assert len(ranked) == 24 and order == [path for path in ranked if path in lacking]
