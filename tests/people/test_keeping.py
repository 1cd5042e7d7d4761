"""What is kept of people, and what is erased, with real faces in real files."""

import json
import shutil
import sqlite3
from contextlib import closing

import numpy as np
import pytest
from PIL import Image, ImageEnhance

from goed_desktop import Library, Sample, Scope
from goed_desktop.actions.names import write_names
from goed_desktop.api import erase_faces
from goed_desktop.cli import main
from goed_desktop.indexing.forgetting import forget
from goed_desktop.indexing.housekeeping import clear_cache
from goed_desktop.library.faces.portraits import portrait
from goed_desktop.library.features import FEATURES
from goed_desktop.organise.people import edits
from goed_desktop.search.query.query import Query
from goed_desktop.storage import backups, schema
from goed_desktop.storage.people import Editor
from goed_desktop.storage.store import Store, store_path
from tests.faces import ANNA, LEFT, RIGHT, is_at, photo_of

NAME = "Annalisa Quill"


def named(store, folder):
    editor = Editor(store, Library(folder).people())
    anna, ben = editor.people.groups()
    editor.apply(edits.name(editor.people, anna, NAME), edits.name(editor.people, ben, "Ben"))
    return editor


def confirmed(folder, name=NAME):
    people = Library(folder).people()
    seen = map(people.sighting, np.flatnonzero(people.is_confirmed))
    return {each.face.path.name: each.face.box for each in seen if each.person.name == name}


def found(folder, **scope):
    search = Library(folder, ["moments"]).search(scope=Scope(**scope))
    return sorted(each.path.name for each in search.results())


def holding(home, data):
    return [path.name for path in home.rglob("*") if path.is_file() and data in path.read_bytes()]


def test_the_commands_list_people_and_find_them(family, store, capsys):
    def run(*words):
        assert main([words[0], str(family), *words[1:], "--json"]) == 0
        return json.loads(capsys.readouterr().out)

    assert run("index", "--features", "moments,faces")["computed"] == 7
    assert [(each["name"], len(each["faces"])) for each in run("people")["people"]] == [
        (None, 4),
        (None, 3),
        (None, 1),
    ]
    named(store, family)
    ben = run("people")["people"][1]
    boxes = {face["path"][-5:]: face["box"] for face in ben["faces"]}
    assert ben["name"] == "Ben" and is_at(boxes["3.jpg"], RIGHT) and is_at(boxes["5.jpg"], LEFT)
    both = run("search", "--features", "moments", "--person", NAME.upper(), "--person", "Ben")
    assert sorted(each["path"][-5:] for each in both["results"]) == ["3.jpg", "4.jpg"]


def test_nothing_looks_for_faces_unless_asked(family, home):
    Library(family, ["moments"]).index()
    assert found(family, tags="Ben") == []
    assert not list(home.rglob("faces*"))


def test_names_survive_a_cleared_cache_and_reach_new_photos(family, shared, store):
    named(store, family)
    clear_cache()
    photo_of(shared, 8, ANNA).save(family / "8.jpg")
    assert found(family, people=NAME) == ["1.jpg", "2.jpg", "3.jpg", "4.jpg", "8.jpg"]
    assert found(family, tags="ben") == ["3.jpg", "4.jpg", "5.jpg"]
    assert sorted(confirmed(family)) == ["1.jpg", "2.jpg", "3.jpg", "4.jpg"]


@pytest.mark.parametrize("is_cache_kept", [True, False])
def test_answers_follow_moves_and_edits_but_not_another_photo(family, shared, store, is_cache_kept):
    editor = named(store, family)
    drawn = edits.boxed(editor.people, family / "6.jpg", box := (0.3, 0.3, 0.7, 0.9))
    editor.apply(edits.name_faces(editor.people, drawn, "Rex"))
    (family / "1.jpg").rename(family / "moved.jpg")
    photo_of(shared, 9, ANNA).save(family / "2.jpg")
    Image.open(family / "3.jpg").transpose(Image.Transpose.FLIP_LEFT_RIGHT).save(family / "3.jpg")
    ImageEnhance.Brightness(Image.open(family / "6.jpg")).enhance(1.1).save(family / "6.jpg")
    if not is_cache_kept:
        clear_cache()
    boxes = confirmed(family)
    assert sorted(boxes) == ["3.jpg", "4.jpg", "moved.jpg"]
    assert is_at(boxes["3.jpg"], (1 - LEFT[2], LEFT[1], 1 - LEFT[0], LEFT[3]))
    assert confirmed(family, "Rex") == {"6.jpg": box}


def test_a_box_drawn_on_a_found_face_is_that_face(family, store):
    people = Library(family).people()
    drawn = edits.boxed(people, family / "6.jpg", LEFT)
    people = Editor(store, people).apply(edits.name_faces(people, drawn, "Cara"))
    [(face, person, _)] = people.in_file(drawn["hash"][0])
    assert person.name == "Cara" and portrait(face, 200).size == (200, 200)


def test_cached_faces_go_with_their_photos_and_names_wait_for_them(family, store, home, tmp_path):
    people = named(store, family).people
    codes = {people.faces[r].path.name: people.faces.records["code"][r].tobytes() for r in range(8)}
    assert holding(home, codes["6.jpg"]) == ["faces-1.sqlite"]
    (family / "6.jpg").unlink()
    (family / "1.jpg").rename(tmp_path / "1.jpg")
    assert sorted(confirmed(family)) == ["2.jpg", "3.jpg", "4.jpg"]
    assert (holding(home, codes["6.jpg"]), holding(home, codes["1.jpg"])) == (
        [],
        ["searches.sqlite"],
    )
    (tmp_path / "1.jpg").rename(family / "1.jpg")
    assert "1.jpg" in confirmed(family)
    forget(str(family))
    assert holding(home / "cache", codes["2.jpg"]) == holding(home / "cache", NAME.encode()) == []


def test_people_on_an_unplugged_drive_stay(family, store, tmp_path):
    named(store, family)
    library = Library(family)
    family.rename(tmp_path / "away")
    people = library.people()
    assert people.faces.photos.offline.all()
    assert [(each.name, each.photos) for each in people.groups()] == [(NAME, 4), ("Ben", 3)]
    assert portrait(people.cover(people.groups()[0]), 300).size == (300, 300)


def test_erasing_leaves_no_byte_in_the_store_its_backups_or_the_cache(family, store, home, do):
    people = named(store, family).people
    search = store.add(Query(text="boats"), [str(family)], "Boats")
    do(write_names, people, [family / "1.jpg"])
    (family / "1.jpg.xmp").unlink()
    backups.back_up_daily()
    backups.restore(backups.backups()[0])
    shutil.copy(store_path(), damaged := store_path().with_name("damaged-1-searches.sqlite"))
    damaged.write_bytes(b"\0" * 100 + damaged.read_bytes()[100:])
    secrets = [NAME.encode(), people.persons[0].yeses["code"][0].tobytes()]
    assert all(len(holding(home, each)) >= 5 for each in secrets)
    Library(family, ["moments"]).index()
    order = backups.backups()

    erase_faces(store)
    assert [holding(home, each) for each in secrets] == [[], []]
    assert backups.backups() == order and not do(lambda runner: runner.journal.actions())
    backups.restore(order[-1])
    assert store.entry(search).name == "Boats"
    assert not Library(family).people().persons


def test_a_store_with_only_people_is_backed_up(family, store):
    named(store, family)
    backups.back_up_daily()
    store.write("DELETE FROM people", [()])
    backups.restore(backups.backups()[0])
    assert len(confirmed(family)) == 4


def test_a_store_from_before_people_takes_them(family):
    with closing(schema.connect(store_path(), migrations=schema.MIGRATIONS[:2])) as db:
        db.execute("INSERT INTO preferences VALUES ('theme', '\"dark\"')")
    with closing(Store()) as store:
        named(store, family)
        assert store.preference("theme") == "dark" and len(confirmed(family)) == 4
        erase_faces(store)
    with closing(sqlite3.connect(backups.backups()[0])) as db:
        assert db.execute("PRAGMA user_version").fetchone() == (2,)


def test_an_exported_search_for_a_person_holds_nothing_of_them(family, store, tmp_path):
    person = named(store, family).people.persons[0]
    query = Query((Sample.of(family / "1.jpg"),), scope=Scope(people=NAME))
    store.add(query, [str(family)], "Hers")
    Library(family, ["moments"]).index()
    store.prefer("features", "moments")
    file = tmp_path / "hers.goedsearch"
    assert main(["saved", "--export", "Hers", str(file)]) == 0
    [photo] = json.loads(file.read_text())["photos"]
    assert person.name not in file.read_text() and not photo["box"]
    assert {key.partition("-")[0] for key in photo["vectors"]} <= set(FEATURES)


def test_a_search_for_nobody_says_why(family, store, capsys):
    named(store, family)
    for name, reason in (("benn", "Did you mean “Ben”?"), ("Zoe", "2 of them have no named")):
        main(["search", str(family), "--features", "moments", "--person", name])
        assert reason in capsys.readouterr().err


@pytest.mark.parametrize("asking", [("--query", "Annalisa without Ben"), ("--saved", "Hers")])
def test_a_typed_name_reaches_new_photos_past_a_cleared_cache(
    family, shared, store, capsys, asking
):
    named(store, family)
    store.add(Library(family, ["moments"]).read("Annalisa without Ben", Query()), [], "Hers")
    clear_cache()
    photo_of(shared, 8, ANNA).save(family / "8.jpg", quality=92)
    assert main(["search", str(family), "--features", "moments", *asking]) == 0
    assert sorted(line[-5] for line in capsys.readouterr().out.split()) == ["1", "2", "8"]
