"""Brings the many ways to leave something out down to one token, which stands before it."""

import re

from goed_desktop.search.box.tokens import ARTICLES, JOINTS, NOT, Token, is_filler, merged

_OF_A_CHIP = re.compile(  # Before words, they are words: "hide and seek", "never ending road".
    r"(but )?(never|unless|non|none|nothing|hide|skip|omit(ting)?|ignor(e|ing)|leav(e|ing) out"
    r"|not counting|rather than|instead of|(do|does|did)n['’]?t)"
)
_AFTER_A_CHIP = re.compile(
    r"((is|are|was|were) )?(excluded|left out|absent)"
    r"|((is|are|was|were)( not|n['’]?t)|not) (present|there|included|in( it| them)?)"
)
_EVERY = re.compile(r"all|(any|every)(where|thing|one|body)?")
_OPEN_END = re.compile(r"(?i)(before|after|since|until|up|at|no|not|under|over|\w+ than)\b")
_LONGEST = 4


def with_negations(typed: list[Token]) -> list[Token]:
    """Each is then a token that `NOT` matches, with no filler between it and its chip."""
    tokens = list(typed)
    for length in range(_LONGEST, 0, -1):
        for at in reversed(range(len(tokens) - length + 1)):
            stop = at + length
            if stop > len(tokens) or not all(token.word for token in tokens[at:stop]):
                continue
            run, chip = merged(tokens[at:stop]), _next_chip(tokens, stop)
            ends = all(token.word in JOINTS for token in tokens[stop : stop + 1])
            if at and tokens[at - 1].chip and ends and _AFTER_A_CHIP.fullmatch(run.word):
                tokens[at - 1 : stop] = [run._replace(text="without"), tokens[at - 1]]
            elif chip and (_OF_A_CHIP.fullmatch(run.word) or _is_except(tokens, at, chip)):
                tokens[at:chip] = [run._replace(text="except")]
            elif NOT.fullmatch(run.word):
                tokens[at : chip if chip and "outside" not in run.word else stop] = [run]
    return tokens


def _next_chip(tokens: list[Token], start: int) -> int | None:
    """Where it is, if only filler comes first, as in "except those from Paris"."""
    for at, token in enumerate(tokens[start:], start):
        if not is_filler(token.word):
            return at if token.chip else None
    return None


def _is_except(tokens: list[Token], at: int, chip: int) -> bool:
    """ "But" is in "all of 2019 but June", and not in "all of Anna but in Paris"."""
    return (
        tokens[at].word == "but"
        and all(token.word in ARTICLES for token in tokens[at + 1 : chip])
        and any(_EVERY.fullmatch(token.word) for token in tokens[:at])
        and not _OPEN_END.match(tokens[chip].text)
    )
