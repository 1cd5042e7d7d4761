"""A query's stored list, under answers, undo and the store."""

from contextlib import closing
from pathlib import Path

from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from goed_desktop.search.query.query import Answer, Query
from goed_desktop.search.query.sample import Sample
from goed_desktop.storage.store import Store

STEPS = st.lists(st.tuples(st.integers(0, 5), st.sampled_from([*Answer, None, "keep"])), max_size=8)


def sample(number):
    return Sample(number, Path(f"{number}.jpg"))


def after(query, steps):
    for number, step in steps:
        chosen = [sample(number)]
        query = query.keeping(chosen) if step == "keep" else query.marked(chosen, step)
    return query


def held(query):
    return {each.hash for each in query.held}


@settings(max_examples=200, deadline=None, derandomize=True)
@given(STEPS, STEPS)
def test_a_step_changes_only_its_own_photos_and_undoing_it_spares_later_ones(first, later):
    start = Query().keeping(map(sample, (0, 1, 2, 10, 11)))
    stepped, later = after(start, first), [(number + 10, step) for number, step in later]
    assert held(stepped) ^ held(start) <= {number for number, _ in first}
    assert held(after(stepped, later).merged(stepped, start)) == held(after(start, later))


def test_a_no_that_is_taken_back_leaves_a_member_in():
    start = after(Query().keeping([sample(0)]), [(1, Answer.YES)])
    refused = after(start, [(0, Answer.NO), (1, Answer.NO)])
    assert not held(refused) and held(after(refused, [(0, None), (1, None)])) == {0, 1}


@settings(
    max_examples=15,
    deadline=None,
    derandomize=True,
    suppress_health_check=[HealthCheck.function_scoped_fixture],
)
@given(STEPS)
def test_the_store_gives_a_list_back(steps):
    with closing(Store()) as store:
        album = store.add(start := Query(members={}, suggests=False).keeping([sample(3)]), [], "A")
        store.change(album, lambda now: after(now, steps))
    with closing(Store()) as store:
        assert store.load(album) == after(start, steps)
