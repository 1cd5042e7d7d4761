"""What each token does in its sentence, as a letter for the grammar.

    c  a chip       o  or        n  not, without, a minus sign
    w  a word       a  and       p  a preposition, which ends the words to avoid

Brackets and commas stand for themselves.
"""

import re
from itertools import pairwise

from goed_desktop.search.box.filler import WHERE, without_filler
from goed_desktop.search.box.negation import with_negations
from goed_desktop.search.box.tokens import (
    AND,
    ARTICLES,
    NOT,
    OR,
    Token,
    is_english,
    is_glue,
    merged,
)
from goed_desktop.search.query.chip import Kind

_PREPOSITIONS = {"in", "on", "at", "near", "by", "with", "under", "during", "from", "beside", "but"}
_SAYINGS = re.compile(  # In which "no" and "not" leave nothing out.
    r"\bno[ -](parking|entry|smoking|trespassing|swimming|fishing|exit|vacancy|man'?s land|\d)"
    r"|\b(no|not)( \S+){1,3} (sign|notice|symbol|poster|sticker)\b"
    r"|\b(do|forget me|touch me|say|says|saying|yes or|yes and|why) (no|not)\b"
)
_KINDS = {"sports", "kids", "news", "arts", "games", "clothes", "drinks", "goods", "sales", "mens"}
"""Plurals that say what kind of thing the next word is."""
_DESCRIBES = re.compile(
    r"(?!building|wedding|evening|morning)\w{3,}(ing|ed)|visible|present|inside|outside|nearby|there"
    r"|behind|indoors|outdoors|anywhere"
)
_WHERE_OR_WHEN = (*WHERE, Kind.DATES, Kind.YEARLY)
_ONE_AT_A_TIME = (*_WHERE_OR_WHEN, Kind.CAMERA, Kind.FORMAT)


def cast(typed: list[Token]) -> tuple[list[Token], str]:
    """The tokens that matter, and their roles."""
    typed = with_negations(typed)
    tokens, outdoors = without_filler(typed), _outdoors(typed)
    roles = ["p" if token in outdoors else _role(tokens, at) for at, token in enumerate(tokens)]
    _read_lists(tokens, roles)
    for at in reversed(range(len(tokens) - 2)):  # A minus sign takes one word only.
        if roles[at : at + 3] == ["n", "w", "w"] and len(tokens[at].text) == 1:
            roles[at + 2] = "p"
    if first := re.match("(?:[c,ao]|n[cw]+(?=[,aon]))*n(?=ww)", "".join(roles)):  # No word so far.
        at = first.end()
        roles[at + 1] = "p" if _ends_a_phrase(tokens[at].word, tokens[at + 1].word) else "w"
    aside = re.search(",(n)w+,(w+)$", "".join(roles))  # "Beach, no people, sunset".
    if aside and tokens[aside.start(1)].word == "no":
        roles[aside.start(2)] = "p"
    return _with_brackets(tokens, "".join(roles))


def _ends_a_phrase(word: str, following: str) -> bool:
    """A plural does in "no cars street", but not in "no sports car" or "no dogs allowed"."""
    is_plural = re.fullmatch(r"\w+[^sui']s", word) and is_english(word[:-1])
    is_head = word in ("people", "children", "men", "women") or (is_plural and word not in _KINDS)
    return bool(is_head) and not (is_glue(following) or _DESCRIBES.fullmatch(following))


def _outdoors(tokens: list[Token]) -> list[Token]:
    """Each "outside" that leaves nothing out, as in "cat outside in Lisbon"."""
    found = []
    for at, token in enumerate(tokens):
        chip = next((each.chip for each in tokens[at + 1 :] if each.word not in ARTICLES), None)
        follows_word = token.word == "outside" and at and not is_glue(tokens[at - 1].word)
        kinds = WHERE if follows_word else _WHERE_OR_WHEN
        if token.word.startswith(("outside", "away")) and not (chip and chip.subject in kinds):
            found.append(token)
    return found


def _role(tokens: list[Token], at: int) -> str:
    token, following = tokens[at], tokens[at + 1].chip if at + 1 < len(tokens) else None
    if token.chip or token.text in "(),;":
        return "c" if token.chip else token.text.replace(";", ",")
    if NOT.fullmatch(token.word) and at + 1 < len(tokens):
        line = merged(tokens).word
        place = len(merged(tokens[: at + 1]).word) - 1
        is_saying = any(m.start() <= place < m.end() for m in _SAYINGS.finditer(line))
        return "w" if is_saying and not following else "n"
    if token.word in _PREPOSITIONS and not (token.word == "but" and following):
        return "p"
    return "o" if token.word in OR else "a" if token.word in AND else "w"


def _read_lists(tokens: list[Token], roles: list[str]) -> None:
    """Commas and "and" mean "or" in "Anna, Ben or Carl" and in "without Anna and Ben"."""
    chips = [(at, token.chip.subject) for at, token in enumerate(tokens) if token.chip]
    people = {Kind.MENTIONS: Kind.TAG, Kind.YEARLY: Kind.DATES}
    joints = [
        (a, b)
        for (a, one), (b, other) in pairwise(chips)
        if (people.get(one, one) is people.get(other, other) or _is_excepted_too(tokens, a, b))
        and re.fullmatch(",?[oa,]", "".join(roles[a + 1 : b]))
        and not re.match("(?i)but |(and )?(with|including) ", merged(tokens[b - 1 : b + 1]).text)
    ]
    for a, b in reversed(joints):
        if roles[b - 1] == "o" or (roles[b - 1] == "," and roles[b + 1 : b + 2] == ["o"]):
            roles[a + 1 : b] = "o" * (b - a - 1)
    kinds = dict(chips)
    for a, b in joints:
        if opening := re.search("n(co+)*c$", "".join(roles[: a + 1])):
            word = tokens[opening.start()].word
            if len(word) > 1 and (word != "not" or kinds[a] in _ONE_AT_A_TIME):
                roles[a + 1 : b] = "o" * (b - a - 1)
    for at in reversed(range(1, len(roles))):
        if roles[at] == "o" and roles[at - 1] in "oa,":
            del roles[at - 1], tokens[at - 1]


def _is_excepted_too(tokens: list[Token], one: int, other: int) -> bool:
    """As the year is in "except Paris and 2019", but not in "except Paris and from 2019"."""
    joint = tokens[other - 1]
    is_next = joint.word == "and" and joint.stop + 1 == tokens[other].start
    return is_next and one > 0 and bool(re.search("except|exclud| but$", tokens[one - 1].word))


def _with_brackets(tokens: list[Token], roles: str) -> tuple[list[Token], str]:
    """ "Paris 2015 or Rome 2019" is two trips: read tightly, it could find nothing."""
    for match in reversed([*re.finditer("cc+(occ+)+", roles)]):
        sides, at = [], match.start()
        for run in match[0].split("o"):
            sides.append(tokens[at : at + len(run)])
            at += len(run) + 1
        kinds = [tuple(token.chip and token.chip.subject for token in side) for side in sides]
        if len(set(kinds)) == 1 and kinds[0][0] is not kinds[0][-1]:
            mark = Token("", match.start(), match.start())
            tokens[slice(*match.span())] = [t for side in sides for t in (mark, mark, *side, mark)][
                1:
            ]
            roles = (
                f"{roles[: match.start()]}({match[0].replace('o', ')o(')}){roles[match.end() :]}"
            )
    return tokens, roles
