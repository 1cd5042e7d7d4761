"""The columns: which methods are compared, with what features and settings."""

import json
from collections.abc import Sequence
from dataclasses import dataclass, field

from PySide6.QtCore import QObject, Signal

from goed_desktop.library.features import FEATURES, Feature
from goed_desktop.retrieval.methods import METHODS
from goed_desktop.retrieval.settings import SETTINGS, Settings
from goed_desktop.storage.store import Store

FEWEST, MOST = 2, 4
SEARCH_FEATURES = ""
FEATURE_SETS = {
    SEARCH_FEATURES: "Whatever the Search tab uses",
    **{name: feature.title for name, feature in FEATURES.items()},
    "visual,words": "Visual + words",
}
_SUGGESTED = ("auto", "goed", "svm-active", "rocchio")


def features_in(names: str) -> list[Feature]:
    return [FEATURES[name] for name in names.split(",") if name]


@dataclass(frozen=True)
class Column:
    """One method, with its features and settings."""

    method: str
    features: str = SEARCH_FEATURES
    """A key of `FEATURE_SETS`."""
    settings: Settings = field(default_factory=Settings)

    @property
    def key(self) -> str:
        return json.dumps([self.method, self.features, self.settings.changed()])

    @property
    def tuning(self) -> str:
        """The changed settings that its method reads."""
        read, changed = METHODS[self.method].settings, self.settings.changed()
        return ", ".join(f"{SETTINGS[n].title} {v}" for n, v in changed.items() if n in read)

    @property
    def variation(self) -> str:
        """How it differs from the plain method."""
        return ", ".join(filter(None, (self.features and FEATURE_SETS[self.features], self.tuning)))

    @property
    def title(self) -> str:
        return ", ".join(filter(None, (METHODS[self.method].title, self.variation)))


def titles_of(columns: Sequence[Column]) -> list[str]:
    """Each different from the others, even where two columns are the same."""
    titles = [column.title for column in columns]
    return [f"{t} ({n})" if titles.count(t) > 1 else t for n, t in enumerate(titles, 1)]


class ColumnsModel(QObject):
    """The columns from left to right, as the store remembers them."""

    changed = Signal()

    def __init__(self, store: Store, parent: QObject) -> None:
        super().__init__(parent)
        self._store = store
        self.columns = tuple(
            Column(method, features, Settings.of(settings))
            for method, features, settings in store.preference("columns", [])
        ) or tuple(map(Column, _SUGGESTED[:FEWEST]))

    def add(self) -> None:
        used = {column.method for column in self.columns}
        self._set(*self.columns, Column(next(name for name in _SUGGESTED if name not in used)))

    def put(self, place: int, column: Column) -> None:
        self._set(*self.columns[:place], column, *self.columns[place + 1 :])

    def remove(self, place: int) -> None:
        self._set(*self.columns[:place], *self.columns[place + 1 :])

    def _set(self, *columns: Column) -> None:
        if columns != self.columns:
            stored = [[each.method, each.features, each.settings.changed()] for each in columns]
            self._store.prefer("columns", stored)
            self.columns = columns
            self.changed.emit()
