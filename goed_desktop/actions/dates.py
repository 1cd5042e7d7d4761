"""Setting when photos were taken, in their XMP sidecars. The photo itself is only read."""

from collections.abc import Iterable
from datetime import datetime, timedelta
from functools import partial
from pathlib import Path

import numpy as np

from goed_desktop.actions.keywords import Tags, run_tagging
from goed_desktop.actions.packet import with_property, without_property
from goed_desktop.actions.result import ActionResult, Verb
from goed_desktop.actions.runner import Runner
from goed_desktop.arrays import Ints
from goed_desktop.base.errors import UserError
from goed_desktop.library.photos import Photos
from goed_desktop.media.metadata.dates import FIRST_YEAR
from goed_desktop.media.metadata.fields import DateSource
from goed_desktop.media.metadata.sidecar import NAMESPACE, SET_DATE

EPOCH = datetime(1970, 1, 1)
_RANGE = [(each - EPOCH).total_seconds() for each in (datetime(FIRST_YEAR, 1, 1), datetime.max)]
# Other programs read the first two, and may overwrite them with the camera's date.
_PROPERTIES = {
    "exif": ("http://ns.adobe.com/exif/1.0/", "DateTimeOriginal"),
    "photoshop": ("http://ns.adobe.com/photoshop/1.0/", "DateCreated"),
    "goed": (NAMESPACE, SET_DATE),
}


def set_dates(runner: Runner, paths: Iterable[Path], dates: dict[Path, datetime]) -> ActionResult:
    """Give each photo its date, as a clock at the scene would have shown it."""

    def tags(photo: Path) -> Tags:
        return Tags((), partial(_dated, moment=dates[photo]))

    return run_tagging(runner, Verb.DATE, "", paths, tags)


def earliest(photos: Photos, rows: Ints) -> datetime | None:
    """Of those that have a date."""
    dates = photos.date[rows][photos.dated_by[rows] != DateSource.FILE]
    return EPOCH + timedelta(seconds=int(dates.min() // 1)) if len(dates) else None


def new_dates(photos: Photos, rows: Ints, moment: datetime, *, shift: bool) -> dict[Path, datetime]:
    """All get `moment`. With `shift` the earliest does, and the later ones keep their distance."""
    seconds = np.full(len(rows), (moment - EPOCH).total_seconds())
    if shift and (first := earliest(photos, rows)):
        is_dated = photos.dated_by[rows] != DateSource.FILE
        seconds += is_dated * (photos.date[rows] - (first - EPOCH).total_seconds())
    if not _RANGE[0] <= seconds.min() <= seconds.max() < _RANGE[1]:
        raise UserError(f"A date must lie between the years {FIRST_YEAR} and 9999")
    return {
        photos.path(row): EPOCH + timedelta(seconds=round(each, 3))
        for row, each in zip(rows.tolist(), seconds.tolist(), strict=True)
    }


def _dated(packet: bytes, moment: datetime) -> bytes:
    xml = ""
    for prefix, name in _PROPERTIES.items():
        tag = f"{prefix}:{name[1]}"
        xml += f'<{tag} xmlns:{prefix}="{name[0]}">{moment.isoformat()}</{tag}>'
    if xml.encode() in packet:
        return packet
    for name in _PROPERTIES.values():
        packet = without_property(packet, name)
    return with_property(packet, xml)
