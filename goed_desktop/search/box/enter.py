"""What Enter means: the box's contents as a query, and what that does to the open search."""

from dataclasses import replace
from typing import NamedTuple

from goed_desktop.search.box.chips import Chip, chips_of, with_chips, without_chips
from goed_desktop.search.box.parser import parse
from goed_desktop.search.box.vocabulary import Vocabulary
from goed_desktop.search.query.query import Answer, Query
from goed_desktop.search.query.scope import Scope


class Draft(NamedTuple):
    """What the box holds."""

    text: str
    avoid: str = ""
    chips: tuple[Chip, ...] = ()
    picked: tuple[Chip, ...] = ()
    """From the suggestions. They overrule the chips that the text gives."""
    plain: str = ""
    """Words that the user has turned back from a chip."""

    def scope(self, now: Scope) -> Scope:
        """The open search's, with these chips in place of its own."""
        return with_chips(without_chips(now, chips_of(now)), self.chips)


def read(draft: Draft, now: Query, known: Vocabulary, *, has_network: bool = True) -> Query:
    """As a search of its own, with the method of the open one and in its folder."""
    found = parse(draft.text, known, f"{now.text} \n{draft.plain}", has_network=has_network)
    scope = with_chips(draft.scope(now.scope), [*found.chips, *draft.picked])
    avoid = "" if found.seeds else draft.avoid.strip()
    return now.blank(text=found.words, avoid=avoid, scope=scope).marked(found.seeds, Answer.YES)


def entered(typed: Query, now: Query, *, is_saved: bool) -> tuple[Query, bool]:
    """The query to show, and whether it is a new search rather than a change to the open one.

    Other words, or chips alone, start anew. Words to avoid, or chips after the same words, refine
    the open search, or a copy if that is saved.
    """
    is_other = typed.scope != now.scope or (now.text and not now.examples)
    is_list = not typed.text and is_other and chips_of(typed.scope)
    if typed.marks or typed.text not in ("", now.text) or is_list:
        avoid = "" if typed.avoid == now.avoid else typed.avoid
        return replace(typed, avoid=avoid, scope=replace(typed.scope, within=None)), True
    if typed.text != now.text and (is_saved or not now.examples):
        return now.blank(), True
    refined = replace(now, text=typed.text, avoid=typed.avoid, scope=typed.scope)
    if is_saved and refined != now:
        return replace(refined, rounds=now.rounds[:-1]), True
    return refined, False


def reworded(typed: Query, earlier: Query) -> Query:
    """The earlier search with these words and chips, and its own marks."""
    # New words have emptied the box of words to avoid.
    avoid = typed.avoid or ("" if typed.text == earlier.text else earlier.avoid)
    scope = replace(typed.scope, within=earlier.scope.within)
    return replace(earlier, text=typed.text, avoid=avoid, scope=scope)
