"""The JSON forms of a search's parts, shared by the store and by exported files."""

import base64
from collections.abc import Mapping
from datetime import date
from typing import Any

import numpy as np
from numpy.typing import NDArray

from goed_desktop.retrieval.methods import method_named
from goed_desktop.retrieval.settings import Settings
from goed_desktop.search.query.chip import NAMING, Chip, Kind
from goed_desktop.search.query.comparison import Comparison
from goed_desktop.search.query.period import Period
from goed_desktop.search.query.query import Cut, Query
from goed_desktop.search.query.sample import REGIONS
from goed_desktop.search.query.scope import Scope, Within

Json = dict[str, Any]
_FACTS = ("place", "mentions", "rating", "tags", "camera", "only", "people")


def state_to_json(query: Query) -> Json:
    """All of a query but its examples and marks."""
    scope = query.scope
    return {
        "text": query.text,
        "avoid": query.avoid,
        "method": query.method,
        "settings": query.settings.changed(),
        "rounds": query.rounds,
        "cut": query.cut and [query.cut.above, query.cut.below],
        "scope": {
            "folder": scope.folder,
            "since": scope.since and scope.since.isoformat(),
            "until": scope.until and scope.until.isoformat(),
            "formats": scope.formats,
            "near": scope.near,
            "within": scope.within,
            "conditions": list(map(_chip_to_json, scope.conditions)),
            **{name: getattr(scope, name) for name in _FACTS},
        },
        "takes_all": query.takes_all,
        "comparison": vars(query.comparison) | {"marked": list(query.comparison.marked.items())},
    }


def state_from_json(state: Json) -> Query:
    scope, cut = state.get("scope", {}), state.get("cut")
    since, until = (scope.get(end) and date.fromisoformat(scope[end]) for end in ("since", "until"))
    near, within = tuple(scope.get("near") or ()) or None, scope.get("within")
    compared = state.get("comparison") or vars(Comparison())
    if not all(isinstance(state[key], str) for key in ("text", "avoid", "method")):
        raise ValueError("a search's words are not text")
    return Query(
        text=state["text"],
        avoid=state["avoid"],
        method=method_named(state["method"]).name,
        settings=Settings.of(state["settings"]),
        rounds=tuple(map(_hashes, state.get("rounds", ()))),
        cut=Cut(*map(_hashes, cut)) if cut else None,
        scope=Scope(
            *(scope.get("folder"), since, until, tuple(scope.get("formats", ())), near),
            within=within and Within(within[0], _hashes(within[1])),
            conditions=tuple(map(_chip_from_json, scope.get("conditions", ()))),
            **{name: scope[name] for name in _FACTS if name in scope},
        ),
        takes_all=bool(state.get("takes_all")),
        comparison=Comparison(
            int(compared["round"]),
            {column: tuple(map(_hashes, past)) for column, past in compared["past"].items()},
            {column: _hashes(asked) for column, asked in compared["open"].items()},
            dict(compared["marked"]),
        ),
    )


def _chip_to_json(chip: Chip) -> list[Any]:
    if chip.kind in (Kind.DATES, Kind.YEARLY):
        return [chip.kind.value, *(day and day.isoformat() for day in chip.value)]
    if chip.kind in (Kind.STARS, Kind.SECONDS, Kind.ALBUM):
        return [chip.kind.value, *chip.value]
    return [chip.kind.value, *(map(_chip_to_json, chip.parts) if chip.parts else [chip.value])]


def _chip_from_json(encoded: list[Any]) -> Chip:
    kind, values = Kind(encoded[0]), encoded[1:]
    match kind, values:
        case (Kind.ANY | Kind.ALL, [_, *_]) | (Kind.NOT, [_]):
            return Chip(kind, tuple(map(_chip_from_json, values)))
        case (Kind.DATES, [_, _]) | (Kind.YEARLY, [str(), str()]):
            return Chip(kind, Period(*(day and date.fromisoformat(day) for day in values)))
        case (Kind.STARS | Kind.SECONDS, [int(), int()]) | (Kind.SECONDS, [int(), None]):
            return Chip(kind, tuple(values))
        case Kind.ALBUM, [str(name), list(hashes)]:
            return Chip(kind, (name, _hashes(hashes)))
        case _, [str(text)] if kind in NAMING:
            return Chip(kind, text)
    raise ValueError(f"{encoded} is no filter")


def _hashes(listed: list[int]) -> tuple[int, ...]:
    return tuple(map(int, listed))


def vectors_to_json(vectors: Mapping[str, NDArray[Any]]) -> dict[str, str]:
    return {k: base64.b64encode(v.astype(_kind(k)).tobytes()).decode() for k, v in vectors.items()}


def vectors_from_json(encoded: Mapping[str, str]) -> dict[str, NDArray[Any]]:
    return {key: np.frombuffer(base64.b64decode(text), _kind(key)) for key, text in encoded.items()}


def _kind(key: str) -> str:
    return "u1" if key.endswith(REGIONS) else "<f4"
