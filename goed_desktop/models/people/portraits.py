"""Faces cut out in the background. They are kept in memory alone, so that erasing is whole."""

from collections import OrderedDict
from functools import partial

from PySide6.QtCore import QObject, QTimer, Signal
from PySide6.QtGui import QImage

from goed_desktop.base.errors import UserError
from goed_desktop.base.progress import Progress
from goed_desktop.library.faces.portraits import portrait
from goed_desktop.library.faces.table import Face
from goed_desktop.models.library.thumbnails import to_qimage
from goed_desktop.models.worker import Worker

_SIDES = (128, 192, 256, 384, 512)
"""Few, so that resizing the window decodes nothing again."""
_BATCH, _MOST_WAITING, _BYTES_KEPT = 4, 400, 96 << 20
_Key = tuple[Face, int]


class Portraits(QObject):
    """The last asked for is made first, so what has scrolled past waits, then lapses."""

    loaded = Signal()

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self._made: OrderedDict[_Key, QImage] = OrderedDict()
        self._waiting: OrderedDict[_Key, None] = OrderedDict()
        self._bytes, self._worker = 0, Worker(self)
        self._soon = QTimer(self, singleShot=True, interval=0)
        self._soon.timeout.connect(self._make_next)

    def image(self, face: Face, side: int) -> QImage | None:
        """The best square at hand, asking for the right one. A null image means unreadable."""
        key = face, next((each for each in _SIDES if each >= side), _SIDES[-1])
        if key in self._made:
            self._made.move_to_end(key)
            return self._made[key]
        self._waiting[key] = None
        self._waiting.move_to_end(key)
        if len(self._waiting) > _MOST_WAITING:
            self._waiting.popitem(last=False)
        self._soon.start()
        others = ((face, each) for each in reversed(_SIDES))
        return next((self._made[each] for each in others if each in self._made), None)

    def clear(self) -> None:
        self._worker.cancel()
        self._made, self._waiting, self._bytes = OrderedDict(), OrderedDict(), 0

    def retry(self) -> None:
        """Those that were unreadable, since their drive may be back."""
        self._made = OrderedDict(each for each in self._made.items() if not each[1].isNull())

    def _make_next(self) -> None:
        if self._waiting and not self._worker.busy:
            self._worker.submit(partial(_cut_out, list(self._waiting)[-_BATCH:]), self._keep)

    def _keep(self, made: dict[_Key, QImage]) -> None:
        for key, image in made.items():
            self._waiting.pop(key, None)
            self._made[key] = image
            self._bytes += image.sizeInBytes()
        while self._bytes > _BYTES_KEPT:
            self._bytes -= self._made.popitem(last=False)[1].sizeInBytes()
        self._make_next()
        self.loaded.emit()


def _cut_out(keys: list[_Key], _: Progress) -> dict[_Key, QImage]:
    made = {}
    for key in keys:
        try:
            made[key] = to_qimage(portrait(*key))
        except (OSError, UserError):
            made[key] = QImage()
    return made
