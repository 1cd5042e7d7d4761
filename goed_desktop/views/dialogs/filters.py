"""Narrowing by date, file type and distance."""

from datetime import date

from PySide6.QtCore import QDate
from PySide6.QtWidgets import QCheckBox, QDateEdit, QDialog, QGridLayout, QWidget

from goed_desktop.models.search.search_model import SearchModel
from goed_desktop.search.query.scope import FORMATS
from goed_desktop.views.dialogs.simple import framed
from goed_desktop.views.widgets import STRETCH, choice, label, row, select

DISTANCES = {0.1: "100 m", 1.0: "1 km", 10.0: "10 km", 100.0: "100 km"}
_MEDIA = {None: "Photos and videos", "photos": "Only photos", "videos": "Only videos"}


class FilterDialog(QDialog):
    """Edits the open search's filters."""

    def __init__(self, parent: QWidget, search: SearchModel) -> None:
        super().__init__(parent)
        self._search, scope, today = search, search.query.scope, date.today()
        self.since = _Day("From", scope.since, today.replace(year=today.year - 1, month=1, day=1))
        self.until = _Day("Until", scope.until, today)
        self.formats = {name: QCheckBox(name) for name in FORMATS}
        types = QGridLayout()
        for place, (name, box) in enumerate(self.formats.items()):
            box.setChecked(name in scope.formats)
            types.addWidget(box, *divmod(place, 5))
        self.only = choice("Photos or videos", _MEDIA)
        select(self.only, scope.only)
        self.distance = choice("Distance", DISTANCES)
        select(self.distance, scope.near[2] if scope.near else 1.0)
        how = "Pick one under Places in the sidebar, or type it in the search box."
        where = (label("Within"), self.distance) if scope.near else (label(how, "hint"),)
        framed(
            self,
            "Filter",
            label("Date taken", "heading"),
            row(self.since, self.until, STRETCH, gap=20),
            label("File type", "heading"),
            row(self.only, STRETCH),
            types,
            label("Place", "heading"),
            row(*where, STRETCH),
            verb="Apply",
        )

    def accept(self) -> None:
        since, until, near = self.since.day(), self.until.day(), self._search.query.scope.near
        if since and until:
            since, until = sorted((since, until))
        formats = tuple(name for name, box in self.formats.items() if box.isChecked())
        near = near and (near[0], near[1], self.distance.currentData())
        super().accept()
        only = self.only.currentData()
        self._search.narrow(since=since, until=until, formats=formats, near=near, only=only)


class _Day(QWidget):
    def __init__(self, title: str, day: date | None, otherwise: date) -> None:
        super().__init__()
        shown = day or otherwise
        self.used = QCheckBox(title)
        self.used.setChecked(day is not None)
        self.edit = QDateEdit(QDate(shown.year, shown.month, shown.day))
        self.edit.setCalendarPopup(True)
        self.edit.setDisplayFormat("d MMM yyyy")
        self.edit.setMinimumWidth(135)
        self.edit.setAccessibleName(f"{title} date")
        self.edit.dateChanged.connect(lambda: self.used.setChecked(True))
        self.setLayout(row(self.used, self.edit))

    def day(self) -> date | None:
        day = self.edit.date()
        return date(day.year(), day.month(), day.day()) if self.used.isChecked() else None
