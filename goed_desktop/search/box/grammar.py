"""How chips and words combine. "Or" binds tightest, then "not", then "and", which may go unsaid.

Each token is given a role, one letter long, and the grammar reads the string of these.
"""

from typing import NamedTuple

import pyparsing as pp

from goed_desktop.base.errors import UserError
from goed_desktop.search.box.roles import cast
from goed_desktop.search.box.tokens import AND, Token, is_filler, merged
from goed_desktop.search.query.chip import Chip, Kind, joined


class Sentence(NamedTuple):
    """What typed text asks for."""

    chips: list[Chip]
    words: str
    avoid: str


def sentence(typed: list[Token]) -> Sentence:
    tokens, roles = cast(typed)
    avoided: list[str] = []

    def chip_at(at: int, _: pp.ParseResults) -> list[Chip | None]:
        return [tokens[at].chip]

    def combined(kind: Kind) -> pp.ParseAction:
        return lambda found: [joined(kind, list(found))]

    def left_out(found: pp.ParseResults) -> list[Chip | slice]:
        """Not any of them: chips are negated, and words go to be avoided."""
        chips = [each for each in found if isinstance(each, Chip)]
        words = [each for each in found if isinstance(each, slice)]
        return [*words, *([joined(Kind.ANY, chips).negated] if chips else [])]

    either, clause = pp.Forward(), pp.Forward()
    or_, not_, and_ = (pp.Suppress(role) for role in "ona")
    bracket = pp.Suppress("(") + pp.DelimitedList(clause, pp.Opt(and_)) + pp.Suppress(")")
    atom = pp.Char("c").set_parse_action(chip_at) | bracket.set_parse_action(combined(Kind.ALL))
    negated = (not_ + either).set_parse_action(left_out)
    either <<= (atom + (or_ + (atom | negated))[...]).set_parse_action(combined(Kind.ANY))
    clause <<= negated | either
    phrase = pp.Regex("p*w([oa,]*w)*").set_parse_action(lambda at, run: slice(at, at + len(run[0])))
    without = (not_ + pp.DelimitedList(atom | phrase, or_)).set_parse_action(left_out)

    chips, kept, end = [], [], 0
    for found, start, stop in (without | clause).scan_string(roles):
        chips += [each for each in found if isinstance(each, Chip)]
        avoided += [merged(tokens[each]).text for each in found if isinstance(each, slice)]
        kept.append(slice(end, start))
        end = stop
    if not kept:
        return Sentence([], merged(typed).text, "")
    runs, as_typed = [*kept, slice(end, len(roles))], merged(typed).text
    words = [token for run in runs for token in _trimmed(tokens, roles, run, as_typed)]
    says_nothing = all(is_filler(t.text) or t.word in AND or t.text in "(),;" for t in words)
    text = "" if says_nothing else merged(words).text
    return Sentence(chips, text, ", ".join(avoided))


def _trimmed(tokens: list[Token], roles: str, run: slice, typed: str) -> list[Token]:
    """The words between two clauses, without the "and" or comma that joined them on."""
    start, stop = run.start, run.stop
    while start < stop and roles[start] in "a,)":
        start += 1
    while start < stop and roles[stop - 1] in "a,(":
        stop -= 1
    if start < stop and "o" in roles[start] * (start > 0) + roles[stop - 1] * (stop < len(roles)):
        raise UserError(
            f"“Or” joins two filters or two words, but in “{typed}” it has one of each. "
            "Search for its two sides one at a time"
        )
    return tokens[start:stop]
