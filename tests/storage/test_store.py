import json
import sqlite3
from contextlib import closing
from dataclasses import replace
from datetime import date
from pathlib import Path

import numpy as np
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from goed_desktop import Library, UserError
from goed_desktop.library.signature import Signature
from goed_desktop.retrieval.settings import Settings
from goed_desktop.search.query.comparison import Comparison
from goed_desktop.search.query.query import Answer, Cut, Query
from goed_desktop.search.query.sample import Sample
from goed_desktop.search.query.scope import Scope, Within
from goed_desktop.storage.exchange import export_search, import_search
from goed_desktop.storage.schema import MIGRATIONS, connect
from goed_desktop.storage.store import Store


@pytest.fixture
def store():
    with closing(Store()) as store:
        yield store


def sample(hash):
    return Sample(hash, Path(f"/café \udcff/{hash}.jpg"))


def test_every_part_of_a_search_comes_back(store):
    example = Sample(
        -(2**63),
        Path("/a.jpg"),
        b"jpeg",
        (0.1, 0.2, 0.5, 1.0),
        {"key": np.ones(3, "f4")},
        Signature(b"jpeg", -3, None, 9.5),
    )
    scope = Scope(
        "/folder",
        date(2001, 2, 3),
        date(2004, 5, 6),
        ("RAW",),
        (1.5, 2.5, 10.0),
        within=Within("Dogs", (4, -5)),
    )
    query = Query(
        (example,),
        "'; DROP",
        "写真",
        "goed",
        Settings(gamma=2.0),
        rounds=((1, 2), (3,)),
        scope=scope,
        cut=Cut((1,), (2, 3)),
        comparison=Comparison(2, {"a": ((1,), (2,))}, {"a": (3,)}, {2: 1}),
    )
    query = query.marked([sample(2**63 - 1)], Answer.NO).marked([sample(5)], Answer.UNSURE)
    loaded = store.load(store.add(query, ["/folder"], "Name"))
    assert loaded == query and loaded.examples[0].vectors["key"].tolist() == [1, 1, 1]


@settings(
    max_examples=15,
    deadline=None,
    derandomize=True,
    suppress_health_check=[HealthCheck.function_scoped_fixture],
)
@given(st.lists(st.tuples(st.integers(0, 4), st.sampled_from([None, *Answer])), max_size=12))
def test_the_store_always_equals_the_query(store, steps):
    search = store.add(query := Query(), [])
    for hash, answer in steps:
        query = query.marked([sample(hash)], answer)
        store.change(search, lambda _: query)  # noqa: B023
        with closing(Store()) as other:
            assert other.load(search) == query


def test_two_windows_on_one_search_keep_each_other_s_changes(store):
    start = Query((sample(7), sample(8)), "boat")
    search = store.add(start, [])
    first = replace(
        start.marked([sample(1)], Answer.YES), text="ship", examples=(sample(7), sample(9))
    )
    second = replace(
        start.marked([sample(2)], Answer.NO), avoid="sail", examples=(*start.examples, sample(6))
    )
    with closing(Store()) as other:
        other.change(search, lambda now: now.merged(start, first))
    both = store.change(search, lambda now: now.merged(start, second))
    assert (set(both.marks), both.text, both.avoid) == ({1, 2}, "ship", "sail")
    assert {example.hash for example in both.examples} == {6, 7, 9}


def test_searches_are_read_once_but_never_go_stale(store):
    boat, car = (store.add(Query(text=text), []) for text in ("boat", "car"))
    first = store.load(boat)
    store.change(car, lambda now: replace(now, text="van"))
    assert store.load(boat) is first

    with pytest.raises(UserError), store.writing():
        store.change(boat, lambda now: replace(now, text="ship"))
        raise UserError("The next album could not be written.")
    assert store.load(boat).text == "boat"

    with closing(Store()) as other:
        other.change(boat, lambda now: replace(now, text="yacht"))
    assert store.load(boat).text == "yacht"

    assert store.load(car).text == "van"
    store.delete(car)
    assert store.load(car) == Query()


def test_names_never_clash(store):
    for name in ("Boats", "boats ", "Boats"):
        store.add(Query(), [], name)
    assert {entry.name for entry in store.entries()} == {"Boats", "boats (2)", "Boats (3)"}


@pytest.mark.parametrize("cause", ["newer version", "not a database"])
def test_a_newer_or_damaged_store_is_refused_untouched(store, cause):
    store.close()
    if cause == "newer version":
        with closing(sqlite3.connect(store.path)) as db:
            db.execute("PRAGMA user_version = 99")
    else:
        store.path.write_bytes(b"damaged" * 999)
    before = {path: path.read_bytes() for path in store.path.parent.iterdir()}
    with pytest.raises(UserError, match=cause):
        Store()
    assert {path: path.read_bytes() for path in store.path.parent.iterdir()} == before


def test_a_migration_happens_whole_or_not_at_all(store):
    search = store.add(query := Query(text="boat"), [])
    with pytest.raises(sqlite3.OperationalError):
        connect(store.path, migrations=[*MIGRATIONS, "DELETE FROM searches; nonsense"])
    assert store.load(search) == query
    with closing(
        connect(
            store.path, migrations=[*MIGRATIONS, "ALTER TABLE searches ADD colour DEFAULT 'a;b'"]
        )
    ) as db:
        assert db.execute("SELECT id, colour FROM searches").fetchall() == [(search, "a;b")]


@pytest.fixture
def exported(album):
    search = Library(album, "moments").search(like=album / "boats" / "00.jpg")
    search.mark(album / "fields" / "00.jpg", False)
    return search, export_search("Boats", search.query, search.corpus)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_an_export_ranks_the_same_however_it_was_saved(exported, album, tmp_path, encoding):
    search, text = exported
    text = text.replace('"auto"', '" Auto"')
    (file := tmp_path / "a.goedsearch").write_text(text, encoding, newline="\r\n")
    name, query = import_search(file)
    assert (name, Library(album, "moments").resume(query).results()) == ("Boats", search.results())


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"version": 2}, "newer"),
        ({"format": "other"}, "not an exported search"),
        ({"method": "magic"}, "magic"),
        ({"text": 5}, "text"),
        ({"photos": [{"role": "yes"}]}, "content"),
        ({"settings": {"gamma": -1}}, "gamma"),
    ],
)
def test_a_bad_export_is_refused_with_its_cause(exported, tmp_path, change, cause):
    (file := tmp_path / "a.goedsearch").write_text(json.dumps(json.loads(exported[1]) | change))
    with pytest.raises(UserError, match=cause):
        import_search(file)


def test_an_export_in_other_features_is_not_ranked_at_random(
    exported, album, tmp_path, monkeypatch
):
    monkeypatch.setenv("GOED_DESKTOP_HOME", str(tmp_path / "another home"))
    (file := tmp_path / "a.goedsearch").write_text(exported[1])
    query = replace(import_search(file)[1], marks={})
    with pytest.raises(UserError, match="classic"):
        Library(album / "sunsets", "classic").resume(query).results()
