"""What each kind of chip is called."""

from typing import Any

from goed_desktop.base.text import counted
from goed_desktop.search.query.kind import Kind


def wording(kind: Kind, value: Any) -> str:
    match kind, value:
        case Kind.NOT, ((Kind.HAS | Kind.ONLY, what),):
            return f"no {what}"
        case Kind.NOT, ((Kind.LOOKS, title),):
            return f"{'no' if title.endswith('s') else 'not'} {title.lower()}"
        case Kind.NOT, ((Kind.YEARLY, period),):
            return f"not in {period.yearly_label}"
        case Kind.NOT, ((Kind.RECURRING, name),):
            return f"not {_day(name)}"
        case Kind.NOT, ((Kind.DATES, (None, _) | (_, None) as period),):
            return str(period.opened("before" if period.since else "after").label)
        case Kind.NOT, ((Kind.ANY, _) as part,) if " or " in part.words:
            return f"neither {part.words.replace(' or ', ' nor ')}"
        case Kind.NOT, (part,):
            return f"not ({part.words})" if part.kind is Kind.ALL else f"not {part.words}"
        case Kind.ANY | Kind.ALL, parts:
            if parts[0].kind is Kind.ALL and parts[-1].kind is Kind.FOLDER:
                return wording(*parts[-1])  # The folder "Lisbon 2019", and all else from then.
            # A name that is a place and a folder too is one thing to the user.
            names: dict[str, str] = {}
            for part in parts:
                name = f"({part.words})" if part.kind is Kind.ALL else part.words
                names.setdefault(name.casefold(), name)
            return (" or " if kind is Kind.ANY else " and ").join(names.values())
        case Kind.DATES, period:
            return str(period.label)
        case Kind.YEARLY, period:
            return f"every {period.yearly_label}"
        case Kind.RECURRING, name:
            return f"every {_day(name)}"
        case Kind.STARS, (least, most):
            return _stars(least, most)
        case Kind.SECONDS, (least, most):
            return f"videos under {_length(most)}" if most else f"videos over {_length(least)}"
        case Kind.ALBUM, (name, _):
            return str(name)
        case Kind.WRITTEN, phrase:
            return f"says {phrase}"
        case Kind.HAS, what:
            return f"has a {what}"
    return str(value).partition(",")[0] if kind is Kind.PLACE else str(value)


def _day(name: str) -> str:
    return name if name.startswith("week") else name.title()


def _stars(least: int, most: int) -> str:
    if most <= 0:
        return "unrated" if most == 0 else "rejected"
    if most == 5:
        return f"{least}{'+' * (least < 5)} stars"
    if least == most:
        return f"exactly {counted(most, 'star')}"
    return f"{least}–{most} stars" if least > 0 else f"up to {counted(most, 'star')}"


def _length(seconds: int) -> str:
    return counted(seconds, "second") if seconds % 60 else counted(seconds // 60, "minute")
