"""The fields for setting or shifting the date of some photos."""

from datetime import datetime
from functools import partial
from typing import cast

from PySide6.QtCore import QDate, QDateTime, QLocale, QTime, QTimeZone
from PySide6.QtWidgets import QCheckBox, QDateTimeEdit, QWidget

from goed_desktop.actions.dates import earliest, new_dates, set_dates
from goed_desktop.base.errors import UserError
from goed_desktop.media.metadata.dates import FIRST_YEAR
from goed_desktop.models.search.target import Action, Target
from goed_desktop.views.widgets import STRETCH, label, row

NOTES = "It goes in an .xmp file beside each photo, not in the photo. You can undo this."


class DateFields(QWidget):
    """One date, and whether the other photos follow the earliest or all get the same."""

    def __init__(self, target: Target) -> None:
        if not target.photos.has_facts[target.rows].all():
            raise UserError("The dates of these photos are still being read. Try again shortly")
        super().__init__()
        self._target, first = target, earliest(target.photos, target.rows)
        self.moment = QDateTimeEdit(calendarPopup=True)
        self.moment.setAccessibleName("Date and time")
        self.moment.setLocale(QLocale.c())  # Months as the rest of the window names them.
        self.moment.setTimeZone(QTimeZone.utc())  # It has no hour that summer time skips.
        self.moment.setDisplayFormat("d MMM yyyy, HH:mm:ss")
        self.moment.setMinimumDate(QDate(FIRST_YEAR, 1, 1))
        self.moment.setMinimumWidth(200)
        self.show_moment(first or datetime.now().replace(hour=12, minute=0, second=0))
        self.shift, self._caption = QCheckBox("Shift the others by as much"), label()
        self.setLayout(row(self._caption, self.moment, self.shift, STRETCH, gap=12))
        self.setFocusProxy(self.moment)
        can_shift = first is not None and len(target.rows) > 1
        self.shift.setVisible(can_shift)
        self.shift.setChecked(can_shift)
        self.shift.toggled.connect(self._show_caption)
        self._show_caption()

    def show_moment(self, moment: datetime) -> None:
        day, time = QDate(*moment.timetuple()[:3]), QTime(*moment.timetuple()[3:6])
        self.moment.setDateTime(QDateTime(day, time, QTimeZone.utc()))

    def action(self) -> Action:
        self.moment.interpretText()
        moment = cast(datetime, self.moment.dateTime().toPython())
        photos, rows = self._target.photos, self._target.rows
        dates = new_dates(photos, rows, moment, shift=self.shift.isChecked())
        return partial(set_dates, dates=dates)

    def _show_caption(self) -> None:
        self._caption.setText("The earliest was taken on" if self.shift.isChecked() else "Taken on")
