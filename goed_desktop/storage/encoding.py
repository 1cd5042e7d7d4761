"""The JSON forms of a search's parts, shared by the store and by exported files."""

import base64
from collections.abc import Mapping
from datetime import date
from typing import Any

import numpy as np

from goed_desktop.arrays import Floats
from goed_desktop.retrieval.settings import Settings
from goed_desktop.search.query import Cut, Query
from goed_desktop.search.scope import Scope

Json = dict[str, Any]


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
        },
    }


def state_from_json(state: Json) -> Query:
    scope, cut = state.get("scope", {}), state.get("cut")
    since, until = (scope.get(end) and date.fromisoformat(scope[end]) for end in ("since", "until"))
    near = tuple(scope.get("near") or ()) or None
    return Query(
        text=state["text"],
        avoid=state["avoid"],
        method=state["method"],
        settings=Settings.of(state["settings"]),
        rounds=tuple(map(tuple, state.get("rounds", ()))),
        cut=Cut(tuple(cut[0]), tuple(cut[1])) if cut else None,
        scope=Scope(scope.get("folder"), since, until, tuple(scope.get("formats", ())), near),
    )


def vectors_to_json(vectors: Mapping[str, Floats]) -> dict[str, str]:
    return {key: base64.b64encode(v.astype("<f4").tobytes()).decode() for key, v in vectors.items()}


def vectors_from_json(encoded: Mapping[str, str]) -> dict[str, Floats]:
    return {key: np.frombuffer(base64.b64decode(text), "<f4") for key, text in encoded.items()}
