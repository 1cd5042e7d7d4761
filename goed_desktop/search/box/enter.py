"""What Enter means: the box's contents as a query, and what that does to the open search."""

from dataclasses import replace
from typing import NamedTuple

from goed_desktop.search.box.chips import chips_of, holding, with_chips
from goed_desktop.search.box.parser import Parsed, parse
from goed_desktop.search.box.tokens import NOT
from goed_desktop.search.box.vocabulary import Vocabulary
from goed_desktop.search.query.chip import Chip
from goed_desktop.search.query.query import Answer, Query
from goed_desktop.search.query.scope import Scope


class Draft(NamedTuple):
    """What the box holds."""

    text: str
    chips: tuple[Chip, ...] = ()
    picked: tuple[Chip, ...] = ()
    """From the suggestions. They overrule the chips that the text gives."""
    plain: str = ""
    """Words that the user has turned back from a chip."""
    albums: tuple[Chip, ...] = ()
    """Those that the text may name."""

    def scope(self, now: Scope) -> Scope:
        """The open search's, with these chips in place of its own."""
        return holding(now, self.chips)


def as_typed(query: Query) -> str:
    """The box's text for a search."""
    return f"{query.text} without {query.avoid}".strip() if query.avoid else query.text


def only_avoids(text: str, now: Query) -> bool:
    """Whether this is, so far, the open search's words and then something to leave out."""
    added = text.removeprefix(now.text).lower().split()
    is_begun = added and (
        NOT.fullmatch(added[0]) or added[0][0] == "-" or "without".startswith(added[0])
    )
    return bool(is_begun) and text.startswith(f"{now.text} ".lstrip())


def read(draft: Draft, now: Query, known: Vocabulary, *, has_network: bool = True) -> Query:
    """As a search of its own, with the method of the open one and in its folder."""
    if draft.text.strip() == as_typed(now):
        found = Parsed((), now.text, now.avoid)
    else:  # Words that were words stay so while more is typed around them.
        kept = now.text if f" {now.text} " in f" {draft.text} " else ""
        plain = f"{kept} \n{draft.plain}"
        found = parse(draft.text, known, plain, has_network=has_network, albums=draft.albums)
    scope = with_chips(with_chips(draft.scope(now.scope), found.chips), draft.picked)
    typed = now.blank(text=found.words, avoid=found.avoid, scope=scope)
    return typed.marked(found.seeds, Answer.YES)


def added(draft: Draft, start: Query, known: Vocabulary, *, has_network: bool) -> Query:
    """For commands and programs: what the box makes of the text, on top of their other options."""
    typed = read(draft, Query(), known, has_network=has_network)
    return replace(
        start,
        text=f"{start.text} {typed.text}".strip(),
        avoid=", ".join(filter(None, [start.avoid, typed.avoid])),
        scope=holding(start.scope, [*start.scope.chips, *typed.scope.chips]),
        marks={**typed.marks, **start.marks},
        members=None if typed.text or typed.avoid else start.members,  # Another search.
    )


def entered(typed: Query, now: Query, *, is_saved: bool) -> tuple[Query, bool]:
    """The query to show, and whether it is a new search rather than a change to the open one.

    Other words, or chips alone, start anew. Words to avoid, or chips after the same words, refine
    the open search, or a copy if that is saved.
    """
    is_other = typed.scope != now.scope or (now.text and not now.examples)
    is_list = not typed.text and is_other and chips_of(typed.scope)
    if typed.marks or typed.text not in ("", now.text) or is_list:
        return replace(typed, scope=replace(typed.scope, within=None)), True
    if typed.text != now.text and (is_saved or not now.examples):
        return now.blank(avoid=typed.avoid), True
    refined = replace(now, text=typed.text, avoid=typed.avoid, scope=typed.scope)
    if is_saved and refined != now:
        return replace(refined, rounds=now.rounds[:-1]), True
    return refined, False


def reworded(typed: Query, earlier: Query) -> Query:
    """The earlier search with these words and chips, and its own marks."""
    scope = replace(typed.scope, within=earlier.scope.within)
    return replace(earlier, text=typed.text, avoid=typed.avoid, scope=scope)
