"""The many ways to write one date or amount, brought down to one."""

import re

_COUNTS = "zero one two three four five six seven eight nine ten eleven twelve".split()  # noqa: SIM905
_DECADES = "twenties thirties forties fifties sixties seventies eighties nineties".split()  # noqa: SIM905
_NUMBERS = {name: str(number) for number, name in enumerate(_COUNTS)} | {
    name: f"{number}0s" for number, name in enumerate(_DECADES, 2)
}
_SAME = {
    r"(?<=\d)(st|nd|rd|th)\b|['’]|\b(the|of) |,": "",
    r"^([a-z]+) (\d\d?) ?[-–] ?(\d\d?)\b": r"\2 to \3 \1",
    r"^(\d\d?)-(\d\d?)(?= [a-z]+ \d{4})": r"\1 to \2",
    r"^years? (?=\d{4})| inclusive$| and including": "",
    r"(?<=.) (up (to|until|till)|til)\b": " to",
    r"^(on|in|during) or (before|after) (.+)": r"\3 or \2",
    r"^(before|after) or (on|in|during) (.+)": r"\3 or \1",
    r"\bxmas\b": "christmas",
    r"\b(easter|thanksgiving) weekend": r"\1",
    r"\bnye\b": "new years eve",
    r"\bnew years(?! (eve|day))": "new year",
    r"\bvalentines(?! day)": "valentines day",
    r"\bfourth july": "4 july",
    r"^(beginning|start) ": "early ",
    r"^end ": "late ",
    r"^middle ": "mid ",
    r"^(early|mid|late|pre|post)-": r"\1 ",
    r"\b(a )?couple ": "2 ",
    r"\b(last|past) few ": "last 3 ",
    r"^(this )?past (day|week|month|year)$": r"last 1 \2",
    r"^(this past|past(?! \d)|previous) ": "last ",
    r"^(this (morning|afternoon|evening)|tonight)$": "today",
    r"^last night$": "yesterday",
    r"^(day|week|month|year) before (last|yesterday)$": r"2 \1s ago",
    r"(?<=than )an? ": "1 ",
    r"^(?:more than|over) (\d+ \w+) (ago|old)$": r"before \1",
    r"^(?:less than|under) (\d+ \w+) (ago|old)$": r"after \1",
}
_SHORT_DATE = r"(?<![\d/.])(\d\d?/\d\d?/|\d\d\.\d\d\.)(\d\d)\b"
_COMPARISONS = {
    "since": r"(?:since |as |>= ?|≥ ?|starting (?:from |in )?"
    r"|(?:no|not) (?:earlier|older) than )(.+)"
    r"|(?:from )?(.+?)(?: onwards?| (?:or|and) (?:later|newer|after|beyond|up)"
    r"| ?(?:to|until|till|-|–) ?(?:now|today|present|date)|\+|-| at earliest)"
    r"|from (.+) (?:on|forward)",
    "until": r"(?:until |till? |by |up (?:to|until) |through |<= ?|≤ ?"
    r"|(?:no|not) (?:later|newer) than )(.+)"
    r"|(.+) (?:or|and) (?:earlier|older|before)|(.+) at latest",
    "before": r"(?:before |pre |prior to |(?:older|earlier) than |< ?)(.+)",
    "after": r"(?:after |post |(?:newer|later|younger|more recent) than |> ?)(.+)",
}
_UNRATED = (
    r"unrated|unstarred|(not|never|(have|has)n['’]?t)( yet| been)? rated( yet)?"
    r"|(no|without( a)?) ratings?"
)
_BOUNDS = {
    r"(?:less than|fewer than|lower than|worse than|under|below|<) ?N": "below",
    r"(?:more than|higher than|better than|greater than|over|above|>) ?N": "above",
    r"(?:at most|up to|no (?:more|higher|better) than|max|maximum|<=|≤) ?N": "at most",
    r"N (?:(?:or|and) (?:less|fewer|lower|below|under|worse)|at most|max|maximum)": "at most",
    r"(?:exactly|only|just|=) ?N|N (?:only|exactly)|N ?(?:-|–|to) ?N|between N and N": "between",
    r"N,? (?:or|and) N|N, N,? (?:or|and) N": "each",
    r"(?:at least |no (?:less|fewer|lower) than |min |minimum |>= ?|≥ ?)?N ?\+?": "at least",
    r"N (?:(?:or|and) (?:more|better|higher|above|up|over)|plus|at least|min|minimum)": "at least",
}


def in_digits(typed: str) -> str:
    return re.sub(r"[a-z]+", lambda word: _NUMBERS.get(word[0], word[0]), typed.lower())


def plain_date(typed: str, this_year: int) -> str:
    def in_full(year: str) -> int:
        return this_year - (this_year - int(year)) % 100

    short_year = r"(?:['’‘]|(?:(?<=summer)|(?<=winter)|(?<=spring)|(?<=autumn)|(?<=mas)) (?:of )?)"
    text = in_digits(typed)
    text = re.sub(rf"{short_year}(\d\d)\b(?!['’]s)", lambda m: f" {in_full(m[1])}", text)
    text = re.sub(_SHORT_DATE, lambda m: f"{m[1]}{in_full(m[2])}", text)
    for spelling, same in _SAME.items():
        text = " ".join(re.sub(spelling, same, text).split()).strip(".?!")
    return text


def comparison(text: str) -> tuple[str, str] | None:
    """Whether it says "since", "until", "before" or "after", and of what."""
    for word, pattern in _COMPARISONS.items():
        if match := re.fullmatch(pattern, text):
            return word, next(filter(None, match.groups()))
    return None


def stars_in(typed: str) -> list[tuple[int, int]]:
    """Each range that is asked for, from least to most. A bare number is a least."""
    text = re.sub("[★⭐]{2,5}|^[★⭐]", lambda run: f"{len(run[0])} stars", in_digits(typed))
    if re.fullmatch(_UNRATED, text):
        return [(0, 0)]
    if re.fullmatch(r"(top|best|highest)[ -]rated", text):
        return [(5, 5)]
    if re.fullmatch(r"(with|has|have) (a|any) rating", text):
        return [(1, 5)]
    bare, units = re.subn(r"^(?:rated|rating|stars):? ?(?:of )?|[ -]?(?:stars?\b|[★⭐*])", "", text)
    bare = re.sub(r"^a (?=m)|(?<=mum) of|(?<=\d)( out of |/)5$", "", bare) if units else ""
    if ranges := _bounded(bare):
        return ranges
    match [_bounded(part) for part in re.split(",? (?:and|but) ", bare)]:
        case [[(least, 5)], [(0, most)]] | [[(0, most)], [(least, 5)]] if least <= most:
            return [(least, most)]  # "More than 2 but less than 5".
    return []


def _bounded(text: str) -> list[tuple[int, int]]:
    for pattern, meaning in _BOUNDS.items():
        if match := re.fullmatch(pattern.replace("N", "([0-5])"), text):
            numbers = sorted(map(int, filter(None, match.groups())))
            low, high = numbers[0], numbers[-1]
            if len(set(numbers)) < len(numbers):
                return []
            if meaning == "each" and high - low >= len(numbers):
                return [(number, number) for number in numbers]
            ranges = {"below": (0, low - 1), "above": (low + 1, 5), "at most": (0, low)}
            ranges["at least"] = low, 5 if low else 0
            return [each for each in [ranges.get(meaning, (low, high))] if each[0] <= each[1]]
    return []


def seconds_in(typed: str) -> tuple[int, int | None] | None:
    """How long a video is to be, at least and at most."""
    match = re.fullmatch(
        r"(?:(longer than|more than|over)|shorter than|less than|under) (an?|[1-9]\d{0,3}) ?"
        r"(s|secs?|seconds?|mins?|minutes?|hours?)(?: long)?",
        in_digits(typed),
    )
    if not match:
        return None
    seconds = int(match[2] if match[2].isdecimal() else 1) * 60 ** "smh".index(match[3][0])
    return (seconds, None) if match[1] else (0, seconds)
