"""What keeps the columns in line from the headers down."""

from collections.abc import Sequence

from PySide6.QtWidgets import QFrame, QSizePolicy, QWidget

from goed_desktop.views.widgets import row

MARGIN = 14


def side_by_side(cells: Sequence[QWidget]) -> QFrame:
    """Equally wide, whatever they hold."""
    for cell in cells:
        cell.setSizePolicy(QSizePolicy.Policy.Ignored, cell.sizePolicy().verticalPolicy())
    frame = QFrame()
    frame.setLayout(row(*cells, gap=0))
    return frame


def duration(seconds: float) -> str:
    return f"{seconds:.1f} s" if seconds >= 1 else f"{max(1, round(1000 * seconds))} ms"
