from datetime import date

import pytest

from goed_desktop import Library, Scope, UserError
from goed_desktop.search.box.chips import with_chips
from goed_desktop.search.box.parser import parse
from goed_desktop.search.box.suggestions import suggest
from goed_desktop.search.box.vocabulary import Vocabulary
from tests.described import ISTANBUL, KYOTO, LISBON, MUNICH, SYDNEY, photo

TODAY = date(2025, 3, 5)


@pytest.fixture
def photos(tmp_path):
    folder = tmp_path / "photos"
    people = {"ext_PersonInImage": ["José Silva", "Rose"]}
    photo(folder / "Trips/IMG_1234.jpg", "2019:07:14 10:00:00", LISBON, dc_subject=["Anna", "dog"])
    photo(folder / "Trips/Summer House/a.jpg", "2018:12:25 10:00:00", LISBON, **people)
    photo(folder / "old-print.jpg", "1965:03:01 10:00:00", MUNICH, dc_description="Tea at Oma's")
    for number, place in enumerate([ISTANBUL, KYOTO, SYDNEY, (43.7, 7.265), (41.15, -8.61)]):
        photo(folder / f"{number}.jpg", "2020:03:01 10:00:00", place, dc_subject=["ANNA"])
    library = Library(folder, "classic")
    library.index()
    return library.inventory().photos


def test_text_is_split_into_chips_and_words(photos):
    known = Vocabulary(photos, Scope(), TODAY)
    for typed, chips, words in [
        ("dogs in Lisbon summer 2019", ["Lisbon", "Jun – Aug 2019"], "dogs"),
        ("photos of anna at the beach", ["ANNA"], "at the beach"),
        ("videos of a dog", ["Only videos"], "a dog"),
        ("jose", ["José Silva"], ""),
        ("IMG_1234", ["IMG_1234"], ""),
        ("DSC_9999.jpg", ["DSC_9999.jpg"], ""),
        ("old-print", ["old-print"], ""),
        ("munchen 1965", ["Munich", "1965"], ""),
        ("Lisbon and Porto", ["Lisbon or Porto"], ""),
        ("Lisbon, Portugal", ["Lisbon, Portugal"], ""),
        ("Sydney summer 2020", ["Sydney", "Dec 2019 – Feb 2020"], ""),
        ("2020年3月の京都の桜", ["March 2020", "Kyoto"], "桜"),
        ("cake last year 4 stars", ["2024", "4+ stars"], "cake"),
        ("turkey", ["Turkey"], ""),
        ("Rose in Nice", ["Rose", "Nice"], ""),
        ("3/4/2020", ["3 April 2020 or 4 March 2020"], ""),
        *((plain, [], plain) for plain in ("dog", "a nice rose", "roast turkey", "Paris")),
    ]:
        found = parse(typed, known)
        assert ([c.label.upper() for c in found.chips], found.words) == (
            list(map(str.upper, chips)),
            words,
        )
    assert parse("turkey 2020", known, plain="Turkey").words == "turkey"
    assert [c.label for c in parse("tea", known, has_network=False).chips] == ["tea"]
    with pytest.raises(UserError, match="tagged Nobody"):
        parse("more like my photos tagged Nobody", known)


def test_a_name_is_found_in_captions_as_well_as_keywords(tmp_path):
    photo(tmp_path / "a.jpg", dc_subject=["Frühstück"])
    photo(tmp_path / "b.jpg", dc_description="Frühstück im Garten")
    (library := Library(tmp_path, "classic")).index()
    photos = library.inventory().photos
    chips = parse("fruhstuck", Vocabulary(photos, Scope(), TODAY)).chips
    assert with_chips(Scope(), chips).allows(photos).tolist() == [True, True] and chips


def test_chips_never_hide_the_photo_that_holds_the_whole_phrase(tmp_path):
    photo(tmp_path / "a.jpg", "2012:06:01 10:00:00", LISBON, dc_description="Tram in Lisbon")
    photo(tmp_path / "b.jpg", "2020:06:01 10:00:00", KYOTO, dc_subject=["Class of 2012", "2012"])
    photo(tmp_path / "c.jpg", dc_description="Letter from Lisbon. 京都タワー. Not in Lisbon")
    (library := Library(tmp_path, "classic")).index()
    known = Vocabulary(library.inventory().photos, Scope(), TODAY)
    for phrase in ("class of 2012", "letter from Lisbon", "京都タワー"):
        assert parse(phrase, known)[:2] == ((), phrase)
    for typed, chip, words in [("tram in Lisbon", "Lisbon", "tram"), ("2012", "2012", "")]:
        found = parse(typed, known)
        assert ([each.label for each in found.chips], found.words) == ([chip], words)


def test_a_number_or_code_that_photos_mention_is_looked_up(tmp_path):
    said = "Invoice No. 4711 for 2 dogs, 12.99, booking XK7P2Q, by anna@example.org"
    photo(tmp_path / "a.jpg", dc_description=said, dc_subject=["100", "5"])
    photo(tmp_path / "b.jpg", dc_subject=["100", "100%"])
    (library := Library(tmp_path, "classic")).index()
    known = Vocabulary(library.inventory().photos, Scope(), TODAY)
    for typed in ("invoice 4711", "4711", "12.99", "xk7p2q", "anna@example.org", "100%"):
        found = parse(typed, known)
        assert ([chip.label for chip in found.chips], found.words) == ([typed], "")
    for typed in ("invoice", "2 dogs", "invoice 4712"):
        assert parse(typed, known)[:2] == ((), typed)
    assert parse("invoice 4711", known, plain="invoice 4711")[:2] == ((), "invoice 4711")


def test_a_country_is_found_by_its_code(photos):
    assert [Scope(place=code).allows(photos).sum() for code in ("PT", "deu", "US")] == [3, 1, 0]


def test_what_is_suggested(photos):
    known = Vocabulary(photos, Scope(), TODAY)
    for typed, expected in {
        "dogs in Lisb": ("Place", "Lisbon, Portugal", 2, "dogs"),
        "Münc": ("Place", "Munich, Bavaria, Germany", 1, ""),
        "dogs in Lisbin": ("Place", "Lisbon, Portugal", 2, "dogs"),
        "jose sliva": ("Person", "José Silva", 1, ""),
        "sil": ("Person", "José Silva", 1, ""),
        "196": ("Date", "1965", 1, ""),
        "christ": ("Date", "Christmas 2018 (24 – 26 Dec 2018)", 1, ""),
        "trip": ("Folder", "Trips", 2, ""),
        "img_12": ("File", "IMG_1234.jpg", 1, ""),
        "oma": ("Mentions", "oma", 1, ""),
    }.items():
        assert expected in [(s.kind, s.label, s.number, s.rest) for s in suggest(typed, known)]
    assert suggest("robe", known) == []  # A word of its own, and no slip for Rose.
    assert suggest("Seattle", known) == suggest("", known) == suggest("%", known) == []


@pytest.mark.parametrize(
    "scope", [Scope(), Scope(place="Portugal"), Scope(tags="anna", since=date(2020, 1, 1))]
)
def test_each_count_is_what_its_chip_then_finds(photos, scope):
    known, checked = Vocabulary(photos, scope, TODAY), 0
    for typed in ("a", "an", "anna", "l", "por", "t", "20", "mar", "summer", "img", "ro", "ky"):
        for offer in suggest(typed, known):
            if offer.chip:
                assert with_chips(scope, [offer.chip]).allows(photos).sum() == offer.number > 0
                checked += 1
    assert checked > 10
