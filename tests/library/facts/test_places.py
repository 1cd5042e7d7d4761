import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from goed_desktop.arrays.text_search import fold
from goed_desktop.library.facts.gazetteer import gazetteer
from goed_desktop.library.facts.terms import terms_of
from goed_desktop.media.metadata.fields import Facts, Location


def places(position=None, **written):
    facts = Facts(position=position, location=Location(**written) if written else None)
    return {name for term in terms_of(facts) for name in fold_all(term.aliases.split("\t"))}


def fold_all(names):
    return set(map(fold, names))


@pytest.mark.parametrize(
    ("position", "inside", "outside"),
    [
        ((48.146, 11.46), "Pasing,Munich,München,ミュンヘン,Bavaria,Bayern,Deutschland", "Monaco"),
        ((48.26, 11.434), "Dachau,Germany", "Munich"),
        ((38.6916, -9.216), "Lisbon,Lisboa,Portugal", "Sintra"),
        ((38.7876, -9.3906), "Sintra,Lisbon District", "Lisbon,Lisboa"),
        ((40.714, -73.957), "Brooklyn,New York,NYC,USA", "Manhattan"),
        ((42.886, -78.878), "Buffalo,New York State", "New York"),
        ((47.668, -122.384), "Seattle,Washington", "Bellevue,SEA"),
        ((47.61, -122.2), "Bellevue", "Seattle"),
        ((35.017, 135.671), "Kyoto,京都,Japan,日本", "Osaka"),
        ((51.477, 0), "Greenwich,London,England,UK", "Kent"),
        ((48.805, 2.12), "Versailles,France", "Paris"),
        ((41.0086, 28.98), "Istanbul,Turkey,Türkiye", "Greece"),
        ((-25.344, 131.036), "Northern Territory,Australia", "Alice Springs"),
    ],
)
def test_a_position_is_in_its_city_and_no_other(position, inside, outside):
    found = places(position)
    assert fold_all(inside.split(",")) <= found
    assert not fold_all(outside.split(",")) & found


def test_the_open_sea_is_nowhere_but_the_sea_off_a_coast_is_its_country():
    assert "portugal" in places((38.7, -9.6))
    assert places((35, -40)) == set()


def test_written_places_join_the_gazetteer():
    assert {"munich", "bavaria", "germany"} <= places(town="München")
    assert {"paris", "usa"} <= places(town="Paris", region="Texas") - places(town="Lyon")
    assert {"venezia", "italia"} <= places(town="Venice", country="ITA")
    assert "france" not in places((33.66, -95.55), town="Paris")


def test_what_is_unclear_stays_as_it_was_written():
    assert places(spot="Oma's garden", town="Springfield") == {"oma s garden", "springfield"}


@settings(derandomize=True, max_examples=100, deadline=None)
@given(st.floats(-90, 90), st.floats(-180, 180), st.floats(45, 48.5), st.floats(0, 5))
def test_any_point_is_nowhere_or_ends_in_a_country_and_one_inland_is_somewhere(
    latitude, longitude, north, east
):
    anywhere, inland = gazetteer().at(latitude, longitude), gazetteer().at(north, east)
    assert "france" in places((north, east))
    assert {gazetteer().level(each).name for each in (*anywhere[-1:], inland[-1])} == {"COUNTRY"}
