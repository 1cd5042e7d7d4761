"""One search gives the same matches, whichever way it is asked."""

import json
from contextlib import closing

import pytest
from PIL import ImageFilter

from goed_desktop import Library, Sample, Scope
from goed_desktop.cli import main
from goed_desktop.models.albums.export import export_albums
from goed_desktop.organise import sorting
from goed_desktop.search.query.query import Answer, Query
from goed_desktop.storage.store import Store
from tests.described import LISBON, photo
from tests.pictures import make_album, picture, scenery
from tests.window.compare_driver import Comparer


@pytest.fixture
def folder(tmp_path):
    made = make_album(tmp_path / "photos", each=3)
    photo(made / "tram.jpg", at=LISBON, kind="fields", seed=9, dc_subject=["Spring regatta"])
    photo(made / "boats" / "quay.jpg", at=LISBON, seed=9)
    picture("sunsets", 9).save(made / "Screenshot 1.png")
    scenery(1).point(lambda v: 255 * (v > 115)).filter(ImageFilter.GaussianBlur(6)).save(
        made / "soft.jpg"
    )
    return made


def names(paths):
    return {path.name for path in paths}


def above_the_line(outcome):
    return {outcome.corpus.photos.path(row) for row in outcome.order[: outcome.matches]}


@pytest.fixture
def agreed(launch, folder, tmp_path, capfd):
    """Saves the searches, and gives each one's matches once every interface has agreed on them."""

    def command(*words):
        capfd.readouterr()
        assert main(["search", str(folder), "--matches", "--json", *map(str, words)]) == 0
        return {folder / each["path"] for each in json.loads(capfd.readouterr().out)["results"]}

    def agreed(features, searches):
        with closing(Store()) as store:
            store.prefer("words", "words" in features)
            ids = {name: store.add(query, [], name) for name, query in searches.items()}
        user = launch(folder, features=features.split(",")[0])
        albums, found = user.workspace.albums, {}
        user.wait_until(lambda: albums.is_counted)
        counted = {a.name: set(map(a.matches.path, range(a.count))) for a in albums.all}
        export_albums(user.workspace, albums.all, tmp_path / "out", links=False)
        user.settle()
        in_sorting = sorting.compute(user.workspace.library.index.corpus(), searches, {})
        for name, query in searches.items():
            user.workspace.search.open(ids[name])
            user.settle()
            found[name] = matches = set(user.matches())
            assert matches == counted[name] == above_the_line(in_sorting[name].outcome), name
            assert len([*(tmp_path / "out" / name).iterdir()]) == len(matches), name
            assert command("--features", features, "--saved", name) == matches, name
            search = Library(folder, features).resume(query)
            assert {each.path for each in search.matches()} == matches, name
        for name in searches:
            user.workspace.search.open(ids[name])
            column = Comparer(user).column_grids[0]
            user.settle()
            assert above_the_line(column.shown.outcome) == found[name], name
        return user, found

    agreed.command = command
    return agreed


def test_without_the_model_for_words(agreed, folder):
    no, boat = (Sample.of(folder / kind / "00.jpg") for kind in ("fields", "boats"))
    searches = {
        "Screenshots": Query(text="Screenshots"),
        "Blurry": Query(text="Blurry").marked([Sample.of(folder / "soft.jpg")], Answer.YES),
        "Boats": Query((boat,)).marked([no], Answer.NO),
        "List": Query(scope=Scope(str(folder / "boats"), place="Lisbon"), takes_all=True),
    }
    _, found = agreed("moments", searches)
    assert names(found["Screenshots"]) == {"Screenshot 1.png"}
    assert names(found["Blurry"]) == {"soft.jpg"} and names(found["List"]) == {"quay.jpg"}


def test_with_words_and_keywords(agreed, folder):
    searches = {"Regatta": Query(text="Regatta"), "Shapes": Query(text="stripes", avoid="circles")}
    user, found = agreed("visual,words", searches)
    assert "tram.jpg" in names(found["Regatta"])
    user.command("show_search")
    user.search_for("Regatta")
    by_api = {each.path for each in Library(folder).search(text="Regatta").matches()}
    assert set(user.matches()) == agreed.command("--text", "Regatta") == by_api == found["Regatta"]


def test_typed_text_means_the_same_everywhere(launch, agreed, folder, capfd):
    photo(folder / "Asia Trip 2016" / "a.jpg", kind="sunsets", seed=7, ext_PersonInImage=["Anna"])
    user, library = launch(folder, features="classic"), Library(folder, "classic")
    for typed, expected in {
        "Lisbon or Anna": {"tram.jpg", "quay.jpg", "a.jpg"},
        "Lisbon, not in the boats folder": {"tram.jpg"},
        "-Lisbon before 2017": {"a.jpg"},
        "screenshots or videos": {"Screenshot 1.png"},
        "asia trip without Anna": set(),
    }.items():
        user.search_for(typed)
        shown = set(user.paths(user.results))
        assert names(shown) == expected
        assert agreed.command("--features", "classic", "--query", typed) == shown
        assert {each.path for each in library.search(query=typed).matches()} == shown
    main(["search", str(folder), "--features", "classic", "--query", typed])
    assert user.results.message.replace("\n", ". ") in capfd.readouterr().err
    assert "“not Anna”" in user.results.message
    assert len(agreed.command("--features", "classic", "--query", "-Lisbon")) > 3


def test_typed_words_rank_the_same_everywhere(launch, agreed, folder):
    user, typed = launch(folder), "stripes outside Lisbon without circles"
    user.search_for(typed)
    search = Library(folder).search(query=typed)
    assert (search.query.text, search.query.avoid) == ("stripes", "circles")
    assert user.paths(user.results) == [each.path for each in search.results()]
    assert set(user.matches()) == agreed.command("--query", typed)
