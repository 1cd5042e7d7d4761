"""The filters that the search box cannot show, each as a button that removes it."""

import os
from collections.abc import Iterator
from functools import partial
from typing import Any

from PySide6.QtWidgets import QHBoxLayout

from goed_desktop.base.text import shortened
from goed_desktop.models.search.search_model import SearchModel
from goed_desktop.search.query.scope import Scope
from goed_desktop.views.dialogs.filters import DISTANCES
from goed_desktop.views.widgets import button, empty


class FilterChips(QHBoxLayout):
    """It takes no room while there are none."""

    def __init__(self, search: SearchModel) -> None:
        super().__init__()
        self._search, self._scope = search, Scope()
        self.setSpacing(6)

    def show_scope(self) -> None:
        if (scope := self._search.query.scope) == self._scope:
            return
        self._scope = scope
        empty(self)
        for title, cleared in _filters(scope):
            remove = partial(self._search.narrow, **cleared)
            self.addWidget(button(f"{title}  ✕", remove, "chip", name=f"Remove the filter {title}"))


def _filters(scope: Scope) -> Iterator[tuple[str, dict[str, Any]]]:
    if scope.folder:
        yield f"In {os.path.basename(scope.folder)[:40]}", {"folder": None}
    if scope.formats:
        yield ", ".join(scope.formats), {"formats": ()}
    if scope.within:
        yield f"Within “{shortened(scope.within.title, 40)}”", {"within": None}
    if scope.near:
        yield f"Within {DISTANCES[scope.near[2]]} of a photo", {"near": None}
