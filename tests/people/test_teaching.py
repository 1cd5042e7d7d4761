"""Grouping, naming and questions, on made-up vectors that go through the real cache and store."""

from contextlib import closing

import numpy as np
import pytest

from goed_desktop import UserError
from goed_desktop.library.faces import cache
from goed_desktop.organise.people import edits
from goed_desktop.organise.people.questions import other_half, questions
from goed_desktop.organise.people.roster import Verdict, called
from goed_desktop.storage.people import Editor, erase_people, load_people
from goed_desktop.storage.roster import read_roster
from goed_desktop.storage.store import Store
from tests.faces import MadeUp


@pytest.fixture
def made():
    return MadeUp()


def opened(store, made):
    return Editor(store, load_people(store, made.photos))


def face_in(people, hash, place=0):
    return sorted((each.face for each in people.in_file(hash)), key=lambda f: f.box)[place]


def group_at(people, hash, place=0):
    return people.group_of(face_in(people, hash, place))


def name(editor, hash, text):
    return editor.apply(edits.name(editor.people, group_at(editor.people, hash), text))


def photos_of(people, who):
    group = people.group_of(called(people.roster, who)) if isinstance(who, str) else who
    return sorted(people.faces.records["hash"][people.rows_of(group)].tolist())


def stored(store):
    return {
        key: (each.name, each.hidden, each.cover, sorted(each.answers[["key", "verdict"]].tolist()))
        for key, each in read_roster(store, {}).items()
    }


def test_groups_come_largest_first_without_strangers_or_poor_faces(store, made):
    few, many = made.add(made.someone(), count=4), made.add(made.someone(), count=9)
    for _ in range(20):
        made.add(made.someone())
    made.add(made.someone(), count=8, weight=0.2)
    people = load_people(store, made.photos)
    assert [photos_of(people, group) for group in people.groups()] == [many, few]
    assert len(people.groups(least=1)) == 30


def test_siblings_stay_apart_though_some_of_their_faces_are_alike(store, made):
    anna = made.someone()
    sister = made.someone(anna, 0.55)
    hers, theirs = made.add(anna, count=40), made.add(sister, count=30)
    editor = opened(store, made)
    assert (editor.people.faces.vectors[:40] @ editor.people.faces.vectors[40:].T).max() > 0.5
    assert [photos_of(editor.people, each) for each in editor.people.groups()] == [hers, theirs]
    assert photos_of(name(editor, hers[0], "Anna"), "Anna") == hers


def test_two_faces_in_a_photo_are_two_people(store, made):
    twin = made.someone()
    made.add(twin, twin, count=6)
    people = name(editor := opened(store, made), 0, "Anna")
    shown = [photos_of(people, group) for group in people.groups()]
    assert len(shown) == 2 and all(len(each) == len(set(each)) for each in shown)
    people = editor.apply(edits.name_faces(people, [other := face_in(people, 0, 1)], "Anna"))
    assert [each.face for each in people.in_file(0) if each.person] == [other]


def test_new_faces_join_groups_that_are_not_worked_out_again(store, made):
    anna, ben = made.someone(), made.someone()
    made.add(anna, ben, count=5)
    load_people(store, made.photos)
    before = cache.rows_of("found")
    made.add(anna)
    assert [group.photos for group in load_people(store, made.photos).groups()] == [6, 5]
    assert cache.rows_of("found")[:5] == before


def test_a_sure_face_gets_the_name_unconfirmed_and_a_doubtful_one_waits(store, made):
    old = made.add(anna := made.someone(), count=10)
    name(opened(store, made), 0, "Anna")
    [sure], [doubtful] = made.add(anna), made.add(made.someone(anna, 0.4), steadiness=1)
    people = load_people(store, made.photos)
    person = called(people.roster, "anna")
    assert photos_of(people, "Anna") == [*old, sure]
    assert [people.in_file(each)[0].is_confirmed for each in (0, sure)] == [True, False]
    assert [people.faces[row].hash for row in people.suggestions(person)] == [doubtful]
    assert questions(people, person, 1)[0].shown[0].hash == doubtful


def test_a_whole_group_is_one_question_and_a_no_is_kept_for_good(store, made):
    hers = made.add(anna := made.someone(), count=20)
    older = made.add(made.someone(anna, 0.5), count=15)
    cousin = made.add(made.someone(anna, 0.45), count=10)
    people = name(editor := opened(store, made), 0, "Anna")
    person = called(people.roster, "Anna")
    asked = {len(each.rows): each for each in questions(people, person)}
    yes, no = (
        edits.answer(people, person, asked[n], v) for n, v in ((15, Verdict.YES), (10, Verdict.NO))
    )
    editor.apply(yes, no)
    cache.change(lambda db: db.execute("UPDATE found SET groups = ?", (b"\xff" * 8,)))
    people = load_people(store, made.photos)
    assert photos_of(people, "Anna") == hers + older
    assert not {face.hash for each in questions(people, person) for face in each.shown} & {*cousin}


def test_a_child_is_followed_through_the_years_and_told_from_a_younger_sibling(store, made):
    looks = [made.someone()]
    for _ in range(7):
        looks.append(made.someone(looks[-1], 0.72))
    elder = [made.add(look, count=6, year=2 * age) for age, look in enumerate(looks)]
    assert looks[0] @ looks[-1] < 0.3
    editor = opened(store, made)
    for years in elder:
        faces = [face_in(editor.people, hash) for hash in years]
        editor.apply(edits.name_faces(editor.people, faces, "Anna"))
    # The sibling as a baby looks just as she did, twelve years before.
    baby = made.add(looks[0], count=6, year=12)
    editor.use(load_people(store, made.photos))
    faces = [face_in(editor.people, hash) for hash in baby]
    editor.apply(edits.name_faces(editor.people, faces, "Ben"))
    new = [made.add(looks[0], year=0), made.add(looks[0], year=12)]
    new += [made.add(made.someone(looks[-1], 0.8), year=15)]
    people = load_people(store, made.photos)
    named = [people.in_file(hash)[0].person for [hash] in new]
    assert [each and each.name for each in named] == ["Anna", "Ben", "Anna"]


def test_twins_in_one_group_are_asked_about_as_two_and_then_told_apart(store, made):
    anna = made.someone()
    twin = made.someone(anna, 0.75)
    hers, theirs = made.add(anna, count=20), made.add(twin, count=14)
    cache.store_groups(np.arange(34), np.zeros(34, int))
    people = name(editor := opened(store, made), 0, "Anna")
    half, _ = other_half(people, people.rows_of(group := group_at(people, 0)), np.array([25]))
    assert half.tolist() == theirs
    assert theirs in [each.rows.tolist() for each in questions(people, group.person)]
    editor.apply(edits.split(people, group, [people.faces[row] for row in half], "Bea"))
    hers, theirs = hers + made.add(anna, count=20), theirs + made.add(twin, count=20)
    people = load_people(store, made.photos)
    assert (photos_of(people, "Anna"), photos_of(people, "Bea")) == (hers, theirs)


def test_one_face_is_taken_out_of_a_group_without_moving_the_rest(store, made):
    hashes = made.add(made.someone(), count=6)
    people = (editor := opened(store, made)).people
    editor.apply(edits.take_out(people, group_at(people, 0), [face_in(people, 2)]))
    people = load_people(store, made.photos)
    assert [photos_of(people, each) for each in people.groups()] == [sorted({*hashes} - {2})]


def test_a_name_in_use_merges_and_a_hidden_person_stays_hidden(store, made):
    first, second = (made.add(made.someone(), count=4) for _ in range(2))
    made.add(neighbour := made.someone(), count=5)
    name(editor := opened(store, made), first[0], "Anna")
    people = name(editor, second[0], "  ANNA ")
    editor.apply(edits.hide(people, group_at(people, 8)))
    made.add(neighbour, count=3)
    people = load_people(store, made.photos)
    assert [(each.name, each.photos) for each in people.groups()] == [("Anna", 8)]
    assert [each.photos for each in people.groups(hidden=True)] == [8]
    with pytest.raises(UserError, match="empty"):
        name(editor, 0, " \n")


@pytest.mark.parametrize("seed", range(3))
def test_any_edits_keep_the_rules_and_are_undone_and_redone_exactly(store, seed):
    made, chance = MadeUp(seed), np.random.default_rng(seed)
    looks = [made.someone() for _ in range(4)]
    for _ in range(25):
        made.add(*(looks[each] for each in chance.permutation(4)[:2]))
    editor, states, steps = opened(store, made), [stored(store)], []
    for _ in range(20):
        people = editor.people
        one, other = (people.faces[row] for row in chance.integers(50, size=2))
        group, text = people.group_of(one), str(chance.choice(["A", "B", "C"]))
        choices = [
            edits.name(people, group, text),
            edits.name_faces(people, [one], text),
            edits.take_out(people, group, [one]),
            edits.split(people, group, [one]),
            edits.merge(people, group, people.group_of(other)),
            edits.hide(people, group),
            edits.choose_cover(people, group, one),
        ]
        people = editor.apply(choices[chance.integers(len(choices))])
        states.append(stored(store))
        steps.append(editor.undo)
        keys = [key for each in people.persons for key in each.yeses["key"].tolist()]
        assert len(keys) == len(set(keys))
        assert not (people.owner[::2] == people.owner[1::2])[people.owner[::2] >= 0].any()
    afresh = load_people(store, made.photos)
    for person in afresh.persons:
        assert len({tuple(each.rows_of(each.group_of(person))) for each in (afresh, people)}) == 1
    for expected in (states[-2::-1], states[1:]):
        for place, state in enumerate(expected, 1):
            editor.apply(steps[-place])
            steps[-place] = editor.undo
            assert stored(store) == state
        steps.reverse()


def test_two_windows_keep_each_others_answers(store, made):
    for _ in range(2):
        made.add(made.someone(), count=4)
    with closing(Store()) as second:
        one, other = opened(store, made), opened(second, made)
        name(one, 0, "Anna")
        name(other, 4, "Ben")
    assert [each.name for each in one.apply(one.undo).persons] == ["Ben"]
    erase_people(store)
    assert not name(one, 4, "Benedict").persons and not stored(store)
