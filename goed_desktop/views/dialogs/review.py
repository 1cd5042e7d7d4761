"""Shows every photo that an action will change, before it does."""

from collections import Counter

from PySide6.QtCore import QEvent, QSize
from PySide6.QtGui import QHelpEvent
from PySide6.QtWidgets import QDialog, QDialogButtonBox, QToolTip, QWidget

from goed_desktop.actions import Preview
from goed_desktop.base.text import counted, file_size, printable
from goed_desktop.library.companions import is_clip
from goed_desktop.models.library.thumbnails import Thumbnails
from goed_desktop.search.display.tiles import Tiles
from goed_desktop.views.dialogs.simple import framed
from goed_desktop.views.grid.geometry import MARGIN
from goed_desktop.views.grid.tile_view import TileView
from goed_desktop.views.widgets import label, tooltip

_TILE = QSize(178, 138)


class ReviewGrid(TileView):
    """One tile a file, only to look at."""

    def __init__(self, thumbnails: Thumbnails, tiles: Tiles) -> None:
        super().__init__(thumbnails, "The photos", lambda _: None)
        self.buttons = ()
        self.set_tile_width(140)  # A single row may grow, and must still fit.
        self.show_tiles(tiles)
        is_raw = tiles.photos.format[tiles.rows] == b"RAW"  # It looks just like its JPEG.
        self.label_of = lambda tile: "RAW" if is_raw[tile] else ""
        self.setViewportMargins(-MARGIN, 0, 0, 0)  # In line with the text.

    def sizeHint(self) -> QSize:
        columns = min(max(len(self.tiles), 3), 5)
        rows = min(-(-len(self.tiles) // columns), 2.5)  # Half a row shows that there are more.
        return QSize(columns * _TILE.width() + 26, int(rows * _TILE.height()) + 14)

    def viewportEvent(self, event: QEvent) -> bool:
        if isinstance(event, QHelpEvent) and (tile := self.spot_at(event.pos())[0]) is not None:
            text = tooltip(str(self.tiles.path(tile)))
            QToolTip.showText(event.globalPos(), text, self.viewport(), self.tile_rect(tile))
            return True
        return super().viewportEvent(event)


class ReviewDialog(QDialog):
    """Enter cancels, unless there is a `field` to fill in first."""

    def __init__(
        self,
        parent: QWidget,
        grid: ReviewGrid,
        question: str,
        notes: str,
        verb: str,
        field: QWidget | None = None,
    ) -> None:
        super().__init__(parent)
        self.grid, self.question = grid, label(question, "heading", wrap=True)
        self.notes = label(notes.strip(), wrap=True)
        body = [self.question, grid, *([field] if field else []), self.notes]
        buttons = framed(self, verb, *body, verb=verb)
        cancel = buttons.button(QDialogButtonBox.StandardButton.Cancel)
        if not field:
            cancel.setDefault(True)
            for button in buttons.buttons():
                button.setProperty("role", "primary" if button is cancel else "")
                button.style().polish(button)
        (field or cancel).setFocus()
        self.resize(self.sizeHint().boundedTo(parent.size() * 0.9))


def summary_of(preview: Preview) -> str:
    """What goes along with the photos, and the size of it all."""
    kinds = Counter("Live Photo clip" if is_clip(f.name) else "sidecar" for f in preview.companions)
    along = " and ".join(counted(count, kind) for kind, count in sorted(kinds.items()))
    size = file_size(preview.size)
    return f"With {along}: {size} in all." if along else f"{size} in all."


def refusals(preview: Preview) -> str:
    reasons = {reason for _, reason in preview.refused}
    why = f": {printable(min(reasons))}" if len(reasons) == 1 else ", for several reasons"
    return f"{counted(len(preview.refused), 'photo')} will be left alone{why}." if reasons else ""
