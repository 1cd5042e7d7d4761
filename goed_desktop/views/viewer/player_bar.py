"""A video's controls, and its timeline with the matching moments."""

from collections.abc import Sequence

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QKeySequence, QMouseEvent, QPainter, QPaintEvent, QShortcut
from PySide6.QtWidgets import QSizePolicy, QWidget

from goed_desktop.base.text import clock_time
from goed_desktop.models.viewer.player_model import PlayerModel
from goed_desktop.search.query.sample import Sample
from goed_desktop.views.icons import icon
from goed_desktop.views.theme import colours
from goed_desktop.views.widgets import button, label, row

_INSET = 8
_SNAP = 6
_SKIP = 5


class PlayerBar(QWidget):
    """Play, the timeline, the time and sound."""

    def __init__(self, player: PlayerModel) -> None:
        super().__init__()
        self._player = player
        self._began: float | None = None
        self._play = button("", player.toggle, "quiet", name="Play or pause (K)")
        self._sound = button("", player.toggle_sound, "quiet", name="Sound on or off (M)")
        self.timeline, self._time = _Timeline(player), label(role="hint")
        items = self._play, self.timeline, self._time, self._sound
        self.setLayout(row(*items, margins=(8, 6, 16, 0)))
        keys = {
            "K": player.toggle,
            "M": player.toggle_sound,
            "J": lambda: player.seek(player.time - _SKIP),
            "L": lambda: player.seek(player.time + _SKIP),
        }
        for key, act in keys.items():
            QShortcut(QKeySequence(key), self, act)
        player.changed.connect(self._refresh)

    @property
    def moment(self) -> float | None:
        """What a yes points at: the frame on show, but after the end, where it began."""
        player = self._player
        return round(player.time, 3) if player.time < player.duration else self._began

    def play(self, video: Sample, duration: float, matches: Sequence[tuple[float, float]]) -> None:
        self.timeline.matches, self._began = matches, video.time
        self.timeline.setToolTip("The blue stretches match your search" if matches else "")
        self._player.short_side = round(self.window().height() * self.devicePixelRatioF())
        self._player.open(video.path, duration, video.time or 0)
        self.show()

    def toggle(self) -> None:
        if self.isVisible():
            self._player.toggle()

    def stop(self) -> None:
        self._player.stop()
        self.hide()

    def _refresh(self) -> None:
        player = self._player
        self._play.setIcon(icon("pause" if player.is_playing else "play", colours().text))
        self._sound.setIcon(icon("muted" if player.is_muted else "sound", colours().text))
        self._time.setText(f"{clock_time(player.time)} / {clock_time(round(player.duration))}")
        self.timeline.update()


class _Timeline(QWidget):
    def __init__(self, player: PlayerModel) -> None:
        super().__init__()
        self._player, self._resumes = player, False
        self.matches: Sequence[tuple[float, float]] = ()
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Fixed)
        self.setFixedHeight(28)
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        self.setAccessibleName("Timeline")

    def x_of(self, time: float) -> float:
        return _INSET + (self.width() - 2 * _INSET) * time / (self._player.duration or 1)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._resumes = self._player.is_playing
        self._player.stop()
        self.mouseMoveEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        x = event.position().x()
        near = [start for start, _ in self.matches if abs(self.x_of(start) - x) < _SNAP]
        share = (x - _INSET) / (self.width() - 2 * _INSET)
        self._player.seek(near[0] if near else share * self._player.duration)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        if self._resumes and self._player.time < self._player.duration:
            self._player.toggle()

    def paintEvent(self, event: QPaintEvent) -> None:
        theme, middle, now = colours(), self.height() / 2, self._player.time
        bars: list[tuple[float, float, int, str]]
        bars = [(0, self._player.duration, 4, theme.rule), (0, now, 4, theme.faint)]
        bars += [(start, end, 10, theme.accent) for start, end in self.matches]
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(Qt.PenStyle.NoPen)
            for start, end, height, colour in bars:
                left = self.x_of(start)
                width = max(4, self.x_of(end) - left - 1)
                painter.setBrush(QColor(colour))
                painter.drawRoundedRect(QRectF(left, middle - height / 2, width, height), 2, 2)
            painter.setBrush(QColor(theme.text))
            painter.drawEllipse(QPointF(self.x_of(now), middle), 7, 7)
