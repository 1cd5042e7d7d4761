from datetime import date

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from goed_desktop.search.box.calendar import Calendar
from goed_desktop.search.query.period import Period

CALENDAR = Calendar(date(2025, 3, 5))


@pytest.mark.parametrize(
    ("spellings", "label"),
    [
        ("1965", "1965"),
        ("March 2020|mar 2020|2020-03|3/2020|2020年3月|March of 2020", "March 2020"),
        ("14 July 2019|July 14th, 2019|2019-07-14|14.7.2019|7/14/2019|14/07/2019", "14 July 2019"),
        ("summer 2019|Summer of 2019|2019 summer|june to aug 2019", "Jun – Aug 2019"),
        ("winter 2020|winter 2019/20", "Dec 2019 – Feb 2020"),
        ("christmas 2018|Xmas 2018", "24 – 26 Dec 2018"),
        ("new year's eve 2019|New Year 2020", "31 Dec 2019 – 1 Jan 2020"),
        ("easter 2019", "19 – 22 Apr 2019"),
        ("last year|a year ago", "2024"),
        ("2 years ago", "2023"),
        ("last month|last february", "February 2025"),
        ("last march|march last year", "March 2024"),
        ("last summer", "Jun – Aug 2024"),
        ("yesterday", "4 March 2025"),
        ("last week", "24 Feb – 2 Mar 2025"),
        ("last 3 days", "3 – 5 Mar 2025"),
        ("1990s|90s|the 90's|1990-1999|between 1990 and 1999", "1990 – 1999"),
        ("before 2010|until 2009", "until 2009"),
        ("after june 2020|since July 2020", "since July 2020"),
    ],
)
def test_dates_as_people_type_them(spellings, label):
    for typed in spellings.split("|"):
        assert [period.label for period in CALENDAR.periods(typed)] == [label], typed


@pytest.mark.parametrize(
    "typed", ["summer", "may", "christmas", "1234", "2099", "30 feb 2020", "a day", "last supper"]
)
def test_other_words_are_no_dates(typed):
    assert CALENDAR.periods(typed) == []


def test_an_ambiguous_date_has_both_readings():
    assert [p.label for p in CALENDAR.periods("3/4/2020")] == ["3 April 2020", "4 March 2020"]


DAYS = st.dates(date(1850, 1, 1), date(2025, 1, 1))


@settings(derandomize=True, max_examples=200, deadline=None)
@given(DAYS, DAYS, st.sampled_from(["day", "month", "year"]))
def test_a_label_can_be_typed(one, other, unit):
    first, last = sorted([one, other])
    period = Period(Period.around(first, unit).since, Period.around(last, unit).until)
    assert CALENDAR.periods(period.label) == [period]
