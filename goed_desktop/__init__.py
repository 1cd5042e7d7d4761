"""Find every photo you mean, by saying yes or no to a few."""

from importlib import import_module
from typing import TYPE_CHECKING

from goed_desktop.errors import UserError

if TYPE_CHECKING:
    from goed_desktop.search.library import Library
    from goed_desktop.search.sample import Sample
    from goed_desktop.search.scope import Scope
    from goed_desktop.search.search import Match, Search

__all__ = ["Library", "Match", "Sample", "Scope", "Search", "UserError"]


def __getattr__(name: str) -> object:
    """Import on first use, so that `goed-desktop --help` does not wait for the decoders."""
    if name not in __all__:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    module = "search" if name == "Match" else name.lower()
    return getattr(import_module(f"goed_desktop.search.{module}"), name)
