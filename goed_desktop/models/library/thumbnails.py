"""Tile-sized pictures, made on a pool of threads and kept while they are in use."""

import logging
import threading
import time
from collections import OrderedDict
from dataclasses import dataclass, field, replace
from pathlib import Path
from weakref import WeakValueDictionary

from PIL import Image
from PySide6.QtCore import QObject, QRectF, QSize, Qt, QTimer, Signal
from PySide6.QtGui import QGuiApplication, QImage, QPainter, QPainterPath

from goed_desktop.base.errors import UserError
from goed_desktop.library.cache.previews import PreviewCache
from goed_desktop.library.cache.stills import Stills
from goed_desktop.library.photos import Photos
from goed_desktop.library.walk import is_placeholder
from goed_desktop.media.decode import decode
from goed_desktop.media.preview import open_preview
from goed_desktop.models.worker import step_back

_SCREENFULS_KEPT = 4
_LEAST_BYTES_KEPT = 32 << 20
_MOST_WAITING = 1500
_THREADS = 2
_UNSEEN_CROP = 1.15
_UNSEEN_STRETCH = 1.1
_Key = tuple[int, int, int, float | None]


@dataclass(frozen=True)
class _Request:
    file: int
    width: int
    height: int
    radius: float
    path: Path
    version: float
    hash: int | None
    moment: float | None
    sharp: bool = False

    @property
    def key(self) -> _Key:
        return self.file, self.width, self.height, self.moment


@dataclass(frozen=True)
class _Thumbnail:
    request: _Request
    image: QImage
    when: float = field(default_factory=time.monotonic)

    @property
    def is_worth_retrying(self) -> bool:
        """Its drive may be back."""
        return self.image.isNull() and time.monotonic() - self.when > 5


def to_qimage(image: Image.Image) -> QImage:
    data = image.tobytes()
    borrowed = QImage(data, *image.size, 3 * image.width, QImage.Format.Format_RGB888)
    return borrowed.convertToFormat(QImage.Format.Format_RGB32)


class Thumbnails(QObject):
    """A cache of the tiles last painted, which makes the missing ones in the background."""

    loaded = Signal(object)
    """The set of files whose pictures have just arrived."""
    _made = Signal(object)

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self._cache: OrderedDict[_Key, _Thumbnail] = OrderedDict()
        self._latest: WeakValueDictionary[int, _Thumbnail] = WeakValueDictionary()
        """Each file's picture at whatever size, for as long as the cache holds it."""
        self._bytes = 0
        self._asked: set[_Key] = set()
        self._waiting: OrderedDict[_Key, _Request] = OrderedDict()
        self._arrived: set[int] = set()
        self._lock, self._closed = threading.Condition(), False
        self._threads = [threading.Thread(target=self._work, daemon=True) for _ in range(_THREADS)]
        for thread in self._threads:
            thread.start()
        self._announce = QTimer(self, singleShot=True, interval=25)  # One repaint for several.
        self._announce.timeout.connect(self._announced)
        self._made.connect(self._keep, Qt.ConnectionType.QueuedConnection)

    @property
    def busy(self) -> bool:
        return bool(self._asked or self._waiting or self._arrived)

    def image(
        self, photos: Photos, row: int, size: QSize, radius: float, moment: float | None = None
    ) -> QImage | None:
        """The best picture at hand, asking for the right one. A null image means unreadable."""
        file, version = int(photos.file[row]), float(photos.modified[row])
        hash = int(photos.hash[row]) if photos.ready[row] else None
        key = file, size.width(), size.height(), moment
        made = self._cache.get(key)
        made = None if made and made.is_worth_retrying else made
        if made and made.request.version == version and hash in (None, made.request.hash):
            self._cache.move_to_end(key)
            return made.image
        with self._lock:
            if key in self._waiting:
                self._waiting.move_to_end(key)
        if key not in self._asked:
            self._asked.add(key)
            path = photos.path(row)
            self._enqueue(
                _Request(file, size.width(), size.height(), radius, path, version, hash, moment)
            )
        made = self._latest.get(file)
        return made.image if made else None

    def close(self) -> None:
        with self._lock:
            self._closed = True
            self._lock.notify_all()

    def wait(self, seconds: float) -> bool:
        """After `close`: whether the threads ended in time."""
        for thread in self._threads:
            thread.join(seconds / _THREADS)
        return not any(thread.is_alive() for thread in self._threads)

    def _enqueue(self, request: _Request) -> None:
        """The last asked for is made first, so what has scrolled past waits, then lapses."""
        with self._lock:
            self._waiting[request.key] = request
            self._waiting.move_to_end(request.key, last=not request.sharp)
            if len(self._waiting) > _MOST_WAITING:
                self._asked.discard(self._waiting.popitem(last=False)[0])
            self._lock.notify()

    def _work(self) -> None:
        step_back(5)
        while True:
            with self._lock:
                self._lock.wait_for(lambda: self._waiting or self._closed)
                if self._closed:
                    return
                request = self._waiting.popitem()[1]
            made = _Thumbnail(request, QImage())
            try:
                made = self._make(request)
            except (OSError, UserError):
                pass  # The indexer says why; the tile only shows that it is unreadable.
            except Exception:
                logging.getLogger(__name__).exception("No thumbnail")  # The log outlives photos.
            if not self._closed and not (request.sharp and made.image.isNull()):
                self._made.emit(made)

    def _make(self, request: _Request) -> _Thumbnail:
        previews = PreviewCache()
        preview = None if request.hash is None else previews.get(request.hash)
        if (request.sharp or not preview) and is_placeholder(request.path.stat()):
            raise OSError("Reading it would download it")
        preview = preview or previews.of_file(request.path)
        moment, stills = request.moment, Stills(preview.hash)
        image = open_preview(
            (moment is not None and stills.get(moment, request.path)) or preview.jpeg
        )
        stretch = tile_scale(image.size, request.width, request.height)
        if request.sharp:
            image = decode(request.path, int(min(image.size) * stretch) + 1, request.moment).image
        elif stretch > _UNSEEN_STRETCH and preview.info.width > image.width:
            self._enqueue(replace(request, sharp=True))
        return _Thumbnail(request, _tile(image, request))

    def _keep(self, made: _Thumbnail) -> None:
        key = made.request.key
        self._asked.discard(key)
        if old := self._cache.pop(key, None):
            self._bytes -= old.image.sizeInBytes()
        self._cache[key] = self._latest[made.request.file] = made
        self._bytes += made.image.sizeInBytes()
        while self._bytes > _budget():
            self._bytes -= self._cache.popitem(last=False)[1].image.sizeInBytes()
        self._arrived.add(made.request.file)
        if not self._announce.isActive():
            self._announce.start()

    def _announced(self) -> None:
        arrived, self._arrived = self._arrived, set()
        self.loaded.emit(arrived)


def _budget() -> float:
    sizes = (screen.size() * screen.devicePixelRatio() for screen in QGuiApplication.screens())
    screenful = max((4 * size.width() * size.height() for size in sizes), default=0)
    return max(_LEAST_BYTES_KEPT, _SCREENFULS_KEPT * screenful)


def tile_scale(size: tuple[int, int], width: int, height: int) -> float:
    """Show the whole photo, since what is sought may be at its edge; crop only a sliver."""
    fit, fill = sorted((width / size[0], height / size[1]))
    return fill if fill < fit * _UNSEEN_CROP else fit


def _tile(image: Image.Image, request: _Request) -> QImage:
    scale = tile_scale(image.size, request.width, request.height)
    if request.hash is None:  # Its tile cannot have its shape until it has been read.
        scale = max(request.width / image.width, request.height / image.height)
    width, height = (max(1, round(side * scale)) for side in image.size)
    picture = to_qimage(image.resize((width, height), Image.Resampling.BICUBIC))
    tile = QImage(request.width, request.height, QImage.Format.Format_ARGB32_Premultiplied)
    tile.fill(0)
    painter = QPainter(tile)
    painter.drawImage((request.width - width) // 2, (request.height - height) // 2, picture)
    corners = QPainterPath()
    corners.addRect(QRectF(tile.rect()))
    corners.addRoundedRect(QRectF(tile.rect()), request.radius, request.radius)
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    painter.setCompositionMode(QPainter.CompositionMode.CompositionMode_Clear)
    painter.fillPath(corners, Qt.GlobalColor.black)
    painter.end()
    return tile
