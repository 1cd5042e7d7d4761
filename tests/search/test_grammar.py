"""Sentences as people type them, and what holds for any sentence."""

import json
from datetime import date
from pathlib import Path

import numpy as np
import pytest
from hypothesis import HealthCheck, Phase, given, settings
from hypothesis import strategies as st

from goed_desktop import Library, Scope, UserError
from goed_desktop.library.faces import names
from goed_desktop.search.box.chips import with_chips
from goed_desktop.search.box.nothing import why_nothing
from goed_desktop.search.box.parser import parse
from goed_desktop.search.box.suggestions import suggest
from goed_desktop.search.box.vocabulary import Vocabulary
from goed_desktop.search.query.chip import Chip, Kind
from goed_desktop.search.query.query import Query
from goed_desktop.storage.encoding import state_from_json, state_to_json
from tests.described import ISTANBUL, LISBON, SEATTLE, tags, xmp
from tests.pictures import save

PARIS, PORTO, NICE = (48.8566, 2.3522), (41.15, -8.61), (43.7, 7.265)
LONDON, AMSTERDAM = (51.507, -0.128), (52.37, 4.895)
PHOTOS = {  # When, where, who, the stars and the camera.
    "a": ("2015:06:10", PARIS, ["Anna"], 5, "NIKON D90"),
    "b": ("2017:12:25", LISBON, ["Anna", "Ben Okafor"], 3, "iPhone 12"),
    "c": ("2019:06:20", LISBON, ["Ben Okafor"], 2, "iPhone 12 Pro"),
    "d": ("2019:12:25", PORTO, ["Carl"], 0, "Canon EOS 40D"),
    "e": ("2018:03:01", SEATTLE, [], 4, ""),
    "f": ("2020:01:01", NICE, [], 0, ""),
    "g": ("2020:02:01", ISTANBUL, [], 0, ""),
    "h": ("2020:03:01", LONDON, [], 0, ""),
    "i": ("2020:04:13", AMSTERDAM, [], 0, ""),
    "2016 Asia Trip/Day 1/j": ("2016:05:01", None, [], 0, ""),
    "Wedding 1987/k": (None, None, [], 0, ""),
    "Porto/Family/l": (None, None, [], 0, ""),
}
SOON = settings(
    derandomize=True,
    phases=[Phase.generate],
    deadline=None,
    suppress_health_check=[HealthCheck.function_scoped_fixture],
)


@pytest.fixture
def known(tmp_path):
    for seed, (name, (day, at, people, stars, camera)) in enumerate(PHOTOS.items()):
        exif = tags(day and f"{day} 10:00:00", at, {0x110: camera})
        said = xmp(ext_PersonInImage=people, xmp_Rating=stars, dc_subject=["dog"] * (name == "e"))
        save(tmp_path / "photos" / f"{name}.jpg", "boats", seed, exif=exif, xmp=said)
    (library := Library(tmp_path / "photos", "moments")).index()
    return Vocabulary(library.inventory().photos, Scope(), date(2025, 3, 5))


def scope_of(typed, known):
    return with_chips(Scope(), parse(typed, known).chips)


def found(typed, known):
    rows = np.flatnonzero(scope_of(typed, known).allows(known.photos))
    return "".join(sorted(known.photos.path(row).stem for row in rows))


def test_sentences_that_people_type(known):
    wrong = []
    for line in Path(__file__).with_name("sentences.txt").read_text("utf-8").splitlines():
        if line and not line.startswith("#"):
            typed, *parts = (part.strip() for part in line.split("|"))
            read = parse(typed, known)
            got = ["; ".join(chip.label for chip in read.chips), read.words, read.avoid]
            if got != [*(parts or ["", typed]), "", ""][:3]:
                wrong.append(f"{typed}: {got}")
            query = Query(scope=with_chips(Scope(), read.chips))
            assert state_from_json(json.loads(json.dumps(state_to_json(query)))) == query
    assert not wrong, "\n".join(wrong)


def test_chips_find_what_they_say(known):
    for typed, expected in {
        "2015 or 2019": "acd",
        "christmas 2017 or christmas 2019": "bd",
        "before 2016 or after 2019": "afghikl",
        "Portugal or Lisbon": "bcd",
        "Portugal outside Lisbon": "d",
        "Anna -Ben": "a",
        "Lisbon, Portugal or Paris, France": "abc",
        "Anna or Ben in Lisbon": "bc",
        "Paris 2015 or Lisbon 2019": "ac",
        "less than 3 stars before 2020": "cdjk",
        "photos from June": "ac",
        "every winter 2015-19": "bd",
        "usa": "e",
        "europe 2020": "fhi",
        "asia": "gj",
        "Paris, Texas": "",
        "on sundays": "hj",
        "weekends 2020": "gh",
        "Easter": "i",
        "england": "h",
        "iphone": "bc",
        "iphone 12": "b",
        "asia trip": "j",
        "1987": "k",
        "Porto": "dl",
        "no location": "jkl",
        "undated": "l",
    }.items():
        assert found(typed, known) == expected, typed


ATOMS = ["Anna", "Carl", "Lisbon", "Paris", "2019", "4 stars", "asia trip", "before 2018", "nikon"]
EXPRESSIONS = st.recursive(
    st.sampled_from(ATOMS),
    lambda inner: (
        st.tuples(st.just("not"), inner) | st.tuples(st.sampled_from(["and", "or"]), inner, inner)
    ),
    max_leaves=5,
)


@settings(SOON, max_examples=60)
@given(EXPRESSIONS)
def test_and_or_and_not_mean_what_they_do_in_logic(known, expression):
    def spelt(part):
        if isinstance(part, str):
            return part, set(found(part, known))
        (one, these), (other, those) = spelt(part[1]), spelt(part[-1])
        if part[0] == "not":
            return f"(not {one})", set(found("", known)) - these
        return f"({one} {part[0]} {other})", these & those if part[0] == "and" else these | those

    text, expected = spelt(expression)
    assert set(found(text, known)) == expected, text


MEANINGFUL = ["Anna", "Carl", "Lisbon", "Paris", "2015", "videos", "nikon", "cake", "red", "猫"]
SMALL = ["and", "or", "not", "no", "without", "but", "outside", "in", "the", "with", ",", "(", ")"]


@settings(SOON, max_examples=250)
@given(st.lists(st.sampled_from([*MEANINGFUL, *SMALL, "-sea", "-Porto", "&"]), max_size=7))
def test_each_word_ends_up_in_a_chip_in_the_words_or_in_a_message(known, words):
    try:
        read = parse(" ".join(words), known)
        said = " ".join([*(chip.label for chip in read.chips), read.words, read.avoid])
    except UserError as error:
        said = str(error)
    else:
        if {"not", "no", "without"} & {*words}:  # Nor does a negation vanish.
            assert read.avoid or "no" in said or "without" in said
    for word in set(words) - {*SMALL, "&"}:
        assert word.lstrip("-") in said


@settings(SOON, max_examples=150)
@given(st.text("ab2019 -–()\",'/<>=★:.!", max_size=14))
def test_no_text_is_more_than_a_mistake(known, text):
    suggest(text, known)
    try:
        scope_of(text, known).allows(known.photos)
    except UserError as error:
        assert "“Or”" in str(error)


def test_people_who_are_known_by_their_faces_are_chips_too(known):
    hashes, nobody = known.photos.hash, known.photos.hash[:0]
    zoe, other = (
        names.Appearances(name, hashes[rows], nobody, nobody)
        for name, rows in (("Zoë Lee", [0, 1, 4]), ("Carl", [4]))
    )
    names.publish({1: zoe, 2: other}, [1, 2], known.photos.by_hash)
    for typed, expected in {"zoe and Anna": "ab", "Zoe without Carl": "ab", "Carl": "de"}.items():
        assert found(typed, known) == expected
    assert [suggest(typed, known)[0][1:4] for typed in ("zo", "car")] == [
        ("Zoë Lee", "Person", 3),
        ("Carl", "Person", 2),
    ]


def test_an_album_is_a_chip_only_when_it_is_called_one(known):
    dogs = Chip(Kind.ALBUM, ("Dogs", tuple(known.photos.hash[:2].tolist())))
    assert parse("dogs", known, albums=(dogs,))[:2] == ((), "dogs")
    for typed in ("cake in the dogs album", 'cake album "Dogs"'):
        assert parse(typed, known, albums=(dogs,))[:2] == ((dogs,), "cake")
    query = Query(scope=with_chips(Scope(), [dogs.negated]))
    assert query.scope.allows(known.photos).sum() == len(PHOTOS) - 2
    assert state_from_json(json.loads(json.dumps(state_to_json(query)))) == query


def test_what_cannot_be_done_is_said(known):
    with pytest.raises(UserError, match="in “Anna or cake” it has one of each"):
        parse("Anna or cake", known)
    with pytest.raises(UserError, match="up to 48 words"):
        parse("dog " * 49, known)
    assert parse('"Lisbon 2019"', known)[:2] == ((), "Lisbon 2019")


def test_a_suggestion_after_not_or_or_keeps_the_meaning(known):
    for typed, completed in {
        "dogs without Ann": "dogs without Anna",
        "Anna -Oka": "Anna -Ben Okafor",
        "Paris or Lisb": "Paris or Lisbon",
        "Anna without Be": "Anna without Ben Okafor",
        "not in Lisb": "not in Lisbon",
        "before 198": "before 1987",
    }.items():
        assert suggest(typed, known)[0][::4] == (None, completed)


def test_the_filter_that_left_nothing_is_named(known):
    for typed, expected in {
        "Anna 1999": "“1999”\nIt rules out all 12 photos. 1 of them has no date taken.",
        "2016 Paris": "“2016”\nIt rules out the 1 photo that the other filters leave.",
        "Carl 5 stars": "the 1 photo that the other filters leave. It has no rating.",
        "asia trip 4 stars": "“asia trip”\nIt rules out the 2 photos that the other filters leave.",
    }.items():
        assert why_nothing(scope_of(typed, known), known.photos).endswith(expected)
    assert "3 of them have no place" in why_nothing(Scope(place="Rome"), known.photos)
