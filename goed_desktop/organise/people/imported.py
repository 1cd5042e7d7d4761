"""Takes the names that other programs wrote as the first answers. The user's own overrule them."""

from collections import defaultdict

import numpy as np

from goed_desktop.library.faces.regions import Named
from goed_desktop.library.faces.table import pictures_of
from goed_desktop.organise.people.roster import (
    LONGEST_NAME,
    Person,
    Roster,
    Verdict,
    answered,
    answers_of,
)


def imported(roster: Roster, named: Named) -> Roster:
    """A face that another program has since renamed follows, unless the user has confirmed it."""
    known = {alias.casefold(): each for each in roster.values() for alias in each.aliases}
    known |= {each.name.casefold(): each for each in roster.values() if each.name}
    yeses = (each.yeses for each in roster.values())
    confirmed = [each["key"][each["verdict"] != Verdict.IMPORTED] for each in yeses]
    is_open = np.zeros(len(named.faces), bool)
    is_open[np.unique(named.faces["key"], return_index=True)[1]] = True
    is_open &= ~np.isin(named.faces["key"], np.concatenate([np.zeros(0, np.int64), *confirmed]))
    rows: defaultdict[Person, list[int]] = defaultdict(list)
    for row in np.flatnonzero(is_open).tolist():
        if (key := (name := named.names[row][:LONGEST_NAME]).casefold()) not in known:
            known[key] = Person(name=name)
        rows[known[key]].append(row)
    for person, theirs in rows.items():
        faces, person = named.faces[theirs], roster.get(person.id, person)
        pictures, first = np.unique(pictures_of(faces), return_index=True)
        faces = faces[first][~np.isin(pictures, pictures_of(person.yeses))]
        is_new = np.isin(person.verdicts(faces["key"]), (-1, Verdict.UNSURE))
        if is_new.any():
            roster = answered(roster, person, answers_of(faces[is_new], Verdict.IMPORTED))
    return roster
