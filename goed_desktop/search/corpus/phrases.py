"""Splits a text into the pieces that must each count."""

import re

from goed_desktop.arrays import Floats
from goed_desktop.library.features import words
from goed_desktop.retrieval.phrase import Phrase

# In English, German, Spanish, French, Italian, Portuguese, Dutch and Chinese. A word that is also
# a noun in one of them is left out.
_JOINING = (
    "and with on in at near by under behind beside inside next over "
    "und mit auf im am an vor neben unter hinter bei y con en sobre junto et avec sur dans sous "
    "devant e su sul sulla nel nella com em na met op"
)
_FILLING = (
    "a an the of to my our some front photo photos picture pictures der die das dem den ein eine "
    "einem einer einen el la los las un una de del le les une du des il o os um uma het een"
)
_PEOPLE = (
    "people person persons human humans anyone anybody someone somebody face faces "
    "leute menschen personen gesichter gente persona personas caras "
    "gens personne personnes visages persone pessoa pessoas mensen 人 人物"
)
_BETWEEN_CLAUSES = re.compile(
    rf"[,;，、]|\s(?:{_JOINING.replace(' ', '|')})\s|[上里下边]的|[和与在]"
)
_MOST_CLAUSES, _MOST_SHORTENED = 3, 3
"""Each piece takes a pass through the text tower, and a product with the library."""


def phrase_of(text: str) -> Phrase:
    """Raises `UserError` if the text has no words."""
    direction = words.embed_text(re.sub(r"(?i)^\s*an?\s+(?=\w)", "", text))  # It weakens the fit.
    clauses = list(filter(None, map(_words_of, _BETWEEN_CLAUSES.split(text[:200].lower()))))
    if len(clauses) == 1:
        return Phrase(
            direction, shortened=_shortened(clauses[0]), is_understated=names_people(text)
        )
    if len(clauses) > _MOST_CLAUSES:
        return Phrase(direction)
    things = tuple(Phrase(_embedded(each), shortened=_shortened(each)) for each in clauses)
    return Phrase(direction, things, is_understated=len(things) > 1)


def names_people(text: str) -> bool:
    """Whether it, or one thing that it lists, is people as such, and not some kind of them."""
    listed = re.split(r"[,;，、]|\s(?:and|or|nor)\s", text[:200].lower())
    return any(" ".join(_words_of(each)).removeprefix("any ") in _PEOPLE.split() for each in listed)


def _words_of(clause: str) -> list[str]:
    found = re.findall(r"[^\W_]\S*", clause.replace("的", " "))
    return [word for word in found if word not in _FILLING.split()]


def _shortened(clause: list[str]) -> tuple[Phrase, ...]:
    if not 1 < len(clause) <= _MOST_SHORTENED:
        return ()
    return tuple(Phrase(_embedded(clause[:n] + clause[n + 1 :])) for n in range(len(clause)))


def _embedded(clause: list[str]) -> Floats:
    return words.embed_text(" ".join(clause))
