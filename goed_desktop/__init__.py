"""Find every photo you mean, by saying yes or no to a few."""

from importlib import import_module
from typing import TYPE_CHECKING

from goed_desktop.base.errors import UserError

if TYPE_CHECKING:
    from goed_desktop.api import Library
    from goed_desktop.search.query.sample import Sample
    from goed_desktop.search.query.scope import Scope
    from goed_desktop.search.search import Match, Search

__all__ = ["Library", "Match", "Sample", "Scope", "Search", "UserError"]

_MODULES = {
    "Library": "api",
    "Match": "search.search",
    "Sample": "search.query.sample",
    "Scope": "search.query.scope",
    "Search": "search.search",
}


def __getattr__(name: str) -> object:
    """Import on first use, so that `goed-desktop --help` does not wait for the decoders."""
    if name not in _MODULES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"goed_desktop.{_MODULES[name]}"), name)
