"""Plots as pictures. Matplotlib is imported and run on workers alone."""

from __future__ import annotations

import gc
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cache
from threading import Lock
from typing import TYPE_CHECKING, Any

from PySide6.QtGui import QImage

if TYPE_CHECKING:
    from matplotlib.figure import Figure

    from goed_desktop.evaluation.pool_map import PoolMap

Drawing = Callable[["Figure"], object]
_DOTS_AN_INCH = 96
_matplotlib = Lock()  # Its style and its fonts are shared by all threads.


@dataclass(frozen=True)
class Canvas:
    """The size and colours that a plot is drawn in."""

    width: int
    height: int
    ratio: float
    paper: str
    ink: str
    rule: str


@cache
def _load() -> None:
    """Keep the collector off these long-lived modules: its scans would stall the window."""
    gc.disable()
    try:
        import goed_desktop.evaluation.export  # noqa: F401
    finally:
        gc.freeze()
        gc.enable()


@contextmanager
def plotting(style: Any = None) -> Iterator[None]:
    with _matplotlib:
        _load()
        gc.collect()  # The last figure is quick to clear away; a heap of them would be a stall.
        from matplotlib import rc_context

        with rc_context(style):
            yield


def render(drawing: Drawing, canvas: Canvas) -> QImage:
    inked = ("text.color", "axes.labelcolor", "xtick.labelcolor", "ytick.labelcolor")
    style = {
        **dict.fromkeys(inked, canvas.ink),
        **dict.fromkeys(
            ("axes.edgecolor", "xtick.color", "ytick.color", "grid.color"), canvas.rule
        ),
        **dict.fromkeys(("figure.facecolor", "axes.facecolor"), canvas.paper),
    }
    with plotting(style):
        from matplotlib.backends.backend_agg import FigureCanvasAgg
        from matplotlib.figure import Figure

        inches = canvas.width / _DOTS_AN_INCH, canvas.height / _DOTS_AN_INCH
        figure = Figure(inches, _DOTS_AN_INCH * canvas.ratio, layout="constrained")
        drawing(figure)
        pixels, (width, height) = FigureCanvasAgg(figure).print_to_buffer()  # type: ignore[no-untyped-call]
    image = QImage(pixels, width, height, QImage.Format.Format_RGBA8888)
    image = image.convertToFormat(QImage.Format.Format_RGB32)
    image.setDevicePixelRatio(canvas.ratio)
    return image


def pool_drawing(pool: Callable[[], PoolMap]) -> Drawing:
    def draw(figure: Figure) -> None:
        from goed_desktop.evaluation.plots import draw_pool

        draw_pool(figure, pool())

    return draw
