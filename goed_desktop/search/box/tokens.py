"""Typed text in pieces, and the small words that hold a sentence together."""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from goed_desktop.arrays.text_search import UNSPACED, english_words, fold
from goed_desktop.search.query.chip import Chip

QUOTES = '"“”„«»'
TOKEN = re.compile(
    rf"[{QUOTES}][^{QUOTES}]+[{QUOTES}]|\d+[年月日년월일]|[{UNSPACED}]|[(),;]"
    rf"|(?<![^\s(,])[-−!](?=[^\W\d]|\d{{4}}|\d+s|\d[ -]?star|[({QUOTES}])|[^\s(),;、。{UNSPACED}]+"
)
PARTICLES = set("のでにと的在")
ARTICLES = {"the", "my", "our", "a", "an", "any"}
LEADS = {
    *("in", "at", "near", "around", "from", "during", "on", "of", "with", "by", "using", "over"),
    *("taken", "shot", "tagged", "keyword", "showing", "featuring", "including", "plus", "back"),
    *("either", "both", "only", "just", "that", "which", "are", "were", "was", "is", "i", "took"),
    *("captured", "photographed", "dated", "containing", "have", "has", "those", "ones", "ever"),
    *("somewhere", "sometime", "anywhere", "within"),
}
PHOTOS = {"photo", "photos", "picture", "pictures", "pics", "images", "shots", "files"}
TRIPS = {"trip", "trips", "holiday", "holidays", "vacation", "vacations", "visit"}
_ASKING = {  # Unlike the leads, they are dropped only where no other word is left.
    *("show", "find", "search", "for", "all", "every", "everything", "anything", "please"),
    *("together", "where", "when", "there", "it", "them", "made", "do", "does", "year", "years"),
}
_FILLER = LEADS | PARTICLES | ARTICLES | PHOTOS | _ASKING
OR, AND = {"or", "nor", "|", "||", "/"}, {"and", "&", "&&", "+", "but"}
JOINTS = OR | AND | {","}
MOST_TOKENS, _LONGEST_SPAN = 48, 10
_ANY = (
    r"(?:every|any)(?:where|thing|one|body|time)|all|(?:every|any|all) (?:(?:photo|picture|time"
    r"|year|month|day|place|camera|folder|rating)s?|(?:countr|cit)(?:y|ies))"
)
NOT = re.compile(
    rf"(?:(?:{_ANY}) )?(?:but (?:not|no|without)|except(?: for)?|other than"
    r"|(?:apart|aside) from|besides)"
    rf"|(?:{_ANY}) but|(?:with )?(?:no|neither)|not|without|w/o|exclud(?:e|ing)|minus"
    r"|(?:is|are|was|were)n['’]?t|outside(?: of)?|away from|[-−!]"
)


class Token(NamedTuple):
    """Some of the text, from `start` to `stop`, and any chip that it stands for."""

    text: str
    start: int
    stop: int
    chip: Chip | None = None

    @property
    def word(self) -> str:
        return "" if self.chip else self.text.lower().rstrip(".?")


def tokens_in(text: str) -> list[Token]:
    return [Token(match[0], *match.span()) for match in TOKEN.finditer(text)]


def merged(tokens: Sequence[Token], chip: Chip | None = None) -> Token:
    """As one, with a space wherever there was a gap."""
    gaps = ["", *(" " * (a.stop != b.start) for a, b in pairwise(tokens))]
    text = "".join(gap + token.text for gap, token in zip(gaps, tokens, strict=False))
    return Token(text, tokens[0].start, tokens[-1].stop, chip) if tokens else Token("", 0, 0)


def runs(tokens: list[Token]) -> Iterator[tuple[int, int]]:
    """The longest first, while the list shrinks. None holds a bracket or a minus sign."""
    for length in range(_LONGEST_SPAN, 0, -1):
        for start in range(MOST_TOKENS):
            run = tokens[start : start + length]
            if len(run) < length:
                break
            has_minus = any(a.text == "-" and a.stop == b.start for a, b in pairwise(run))
            has_mark = any(token.text in "();!−" for token in run)
            if not (has_minus or has_mark or {run[0].text, run[-1].text} & {*",-/|&", "||", "&&"}):
                yield start, start + length


def is_filler(*words: str) -> bool:
    """Whether they say nothing of what is sought, as in "show me all my photos from"."""
    return all(word.lower().rstrip(".?") in _FILLER for word in words)


def is_glue(*words: str) -> bool:
    """Whether each is filler, punctuation, or a way to say "and", "or" or "not"."""
    text = re.sub(rf"(?<!\S)(?:{NOT.pattern})(?!\S)", "", " ".join(words).lower())
    return all(is_filler(word) or word in OR | AND or not fold(word) for word in text.split())


def is_english(text: str) -> bool:
    return english_words().issuperset(fold(text).split())
