"""Filters that narrow questions and results alike."""

from dataclasses import dataclass
from datetime import date

import numpy as np

from goed_desktop.arrays import Mask
from goed_desktop.library.photos import Photos

_EARTH_RADIUS_KM = 6371
_DAY = 86400


@dataclass(frozen=True)
class Scope:
    folder: str | None = None
    since: date | None = None
    until: date | None = None
    """Inclusive."""
    formats: tuple[str, ...] = ()
    near: tuple[float, float, float] | None = None
    """Latitude, longitude and a distance in kilometres."""
    offline: bool = False
    """Whether photos on unplugged drives count."""

    def allows(self, photos: Photos) -> Mask:
        allowed = np.ones(len(photos), bool) if self.offline else ~photos.offline
        if self.folder:
            allowed &= photos.within(self.folder)
        if self.since:
            allowed &= photos.date >= _start_of(self.since)
        if self.until:
            allowed &= photos.date < _start_of(self.until) + _DAY
        if self.formats:
            known = np.unique(photos.format.view("u4")).view("S4")
            wanted = {name.upper().encode() for name in self.formats}
            allowed &= np.isin(photos.format, [name for name in known if name.upper() in wanted])
        if self.near:
            allowed &= _is_near(photos, *self.near)
        return allowed


def _start_of(day: date) -> int:
    return (day - date(1970, 1, 1)).days * _DAY


def _is_near(photos: Photos, latitude: float, longitude: float, kilometres: float) -> Mask:
    north, east = np.radians(photos.latitude - latitude), np.radians(photos.longitude - longitude)
    narrowing = np.cos(np.radians(photos.latitude)) * np.cos(np.radians(latitude))
    haversine = np.sin(north / 2) ** 2 + narrowing * np.sin(east / 2) ** 2
    near: Mask = haversine <= np.sin(kilometres / _EARTH_RADIUS_KM / 2) ** 2
    return near
