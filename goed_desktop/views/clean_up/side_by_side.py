"""A group's files beside each other, zoomed and moved as one."""

from functools import partial

from PySide6.QtCore import QObject, Signal
from PySide6.QtWidgets import QWidget

from goed_desktop.organise.clean_up.proposals import Group
from goed_desktop.views.clean_up.card import Card
from goed_desktop.views.widgets import button, label, row

CARDS = 4


class SideBySide(QWidget):
    """The best file stays in view while the others of a large group are paged through."""

    chosen = Signal(Group)

    def __init__(self, workers_parent: QObject) -> None:
        super().__init__()
        self._group: Group | None = None
        self._first_other = 1
        self.cards = [Card(number + 1, workers_parent) for number in range(CARDS)]
        self.position = label(role="hint")
        self._back = button(
            "", partial(self.turn_page, -1), "quiet", "previous", "Earlier files (Left)"
        )
        self._on = button("", partial(self.turn_page, 1), "quiet", "next", "More files (Right)")
        self.pager = row(self._back, self.position, self._on)
        """For the page to place."""
        self.setLayout(row(*self.cards))
        for card in self.cards:
            card.chosen.connect(self.chosen)
            card.canvas.moved.connect(partial(self._follow, card))

    def show_group(self, group: Group) -> None:
        paths = [{member.path for member in each.members} for each in (group, self._group or group)]
        if paths[0] != paths[1]:
            self._first_other = 1
            self.cards[0].canvas.zoom_by(0)
        self._group = group
        self.turn_page(0)

    def turn_page(self, by: int) -> None:
        if not (group := self._group):
            return
        count, first = len(group.members), self._first_other + by * (CARDS - 1)
        first = self._first_other = max(1, min(first, count - CARDS + 1))
        shown = [group.members[0], *group.members[first : first + CARDS - 1]]
        for place, card in enumerate(self.cards):
            card.setVisible(place < len(shown))
            if place < len(shown):
                card.show_member(group, shown[place])
        self.position.setText(f"Showing {len(shown)} of {count:,} files")
        self._back.setEnabled(first > 1)
        self._on.setEnabled(first + CARDS - 1 < count)
        for widget in (self._back, self.position, self._on):
            widget.setVisible(count > CARDS)

    def _follow(self, leader: Card) -> None:
        for card in self.cards:
            if card is not leader:
                card.canvas.follow(leader.canvas)
