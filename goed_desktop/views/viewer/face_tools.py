"""The viewer's button for the people in a photo, and what a click on a face offers."""

from collections.abc import Callable, Sequence
from functools import partial

from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QKeySequence, QShortcut
from PySide6.QtWidgets import QDialog, QGraphicsView, QMenu, QPushButton

from goed_desktop.base.text import shortened
from goed_desktop.library.faces.table import Face
from goed_desktop.library.photos import Photos
from goed_desktop.models.workspace import Workspace
from goed_desktop.organise.people import edits
from goed_desktop.organise.people.people import Sighting
from goed_desktop.search.query.scope import Scope
from goed_desktop.views.grid.tile_view import TileView
from goed_desktop.views.people.face_grid import FaceGrid
from goed_desktop.views.people.name_field import ask_name
from goed_desktop.views.viewer.face_layer import FaceLayer, title_of
from goed_desktop.views.widgets import announce, label, literal, popup

_BOXING = "Drag a box around the face, or place this one with the arrows, +, − and Enter"


class FaceTools(QPushButton):
    """Its menu lists the faces from left to right, for the keyboard. It shows once faces are on."""

    def __init__(self, viewer: QDialog, canvas: QGraphicsView, workspace: Workspace) -> None:
        super().__init__("People", viewer, autoDefault=False)
        self._viewer, self._search, self._people = viewer, workspace.search, workspace.people
        self._file: tuple[Photos, int] | None = None
        self.layer, self._menu = FaceLayer(canvas), QMenu(self)
        self._tip = label(_BOXING, "overlay")
        self._tip.setParent(canvas)
        self._tip.move(10, 46)  # Under the view's own tip.
        self._tip.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
        self._tip.hide()
        self.setMenu(self._menu)
        self.setProperty("menu", True)
        self.setToolTip("The people in this photo (P)")
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        QShortcut(QKeySequence("P"), self, self._show_menu)
        self._menu.aboutToShow.connect(self._fill_menu)
        self._menu.aboutToHide.connect(self._light)
        self.layer.clicked.connect(self._offer)
        self.layer.boxed.connect(self._name_box)
        self._people.edited.connect(self._show_faces)
        self._people.loaded.connect(self._show_faces)

    def show_file(self, photos: Photos, row: int, grid: TileView, tile: int) -> None:
        """From a grid of faces, the tile's own face is pointed out."""
        sheet = grid.sheet if isinstance(grid, FaceGrid) else None
        self.layer.end_box()
        self._file = (photos, row) if photos.ready[row] and not photos.video[row] else None
        self.layer.lit = int(sheet.keys[tile]) if sheet and tile < len(sheet) else None
        self._show_faces()

    def _show_faces(self) -> None:
        people, faces, tall = self._people.now, [], 1.0
        if people and self._file:
            photos, row = self._file
            faces = sorted(people.in_file(int(photos.hash[row])), key=lambda each: each.face.box)
            tall = int(photos.height[row]) / max(1, int(photos.width[row]))
        self.layer.show_faces(tall, faces)
        self.setVisible(bool(people and self._file))

    def _show_menu(self) -> None:
        self._menu.popup(self.mapToGlobal(QPoint()))

    def _light(self, key: int | None = None) -> None:
        self.layer.lit = key
        self.layer.update()

    def _fill_menu(self) -> None:
        for old in self._menu.findChildren(QMenu):
            old.deleteLater()
        self._menu.clear()
        for seen in self.layer.faces:
            if choices := self._choices(seen):
                listed = self._menu.addMenu(literal(title_of(seen)))
                for title, act in choices.items():
                    listed.addAction(title, act)
                item = listed.menuAction()
            else:
                item = self._menu.addAction("Add a Name…", partial(self._ask_name, seen.face))
            item.hovered.connect(partial(self._light, seen.face.key))
        self._menu.addSeparator()
        self._menu.addAction("Add a Face That Was Missed", self._start_box)

    def _choices(self, seen: Sighting) -> dict[str, Callable[[], object]]:
        """For a face that has a name."""
        face, people = seen.face, self._people.now
        if not (people and seen.person and seen.person.name):
            return {}
        group, name = people.group_of(seen.person), literal(shortened(seen.person.name, 30))
        yes, no = edits.confirm(people, group, [face]), edits.take_out(people, group, [face])
        confirm = {f"Yes, This Is {name}": partial(self._people.apply, "Answer", yes)}
        return {
            f"All Photos of {name}": partial(self._find, seen.person.name),
            **({} if seen.is_confirmed else confirm),
            f"Not {name}": partial(self._people.apply, "Take Out", no),
            "Someone Else…": partial(self._ask_name, face),
        }

    def _offer(self, seen: Sighting, point: QPoint) -> None:
        if choices := self._choices(seen):
            popup(self, point, choices)
        else:
            self._ask_name(seen.face)

    def _find(self, name: str) -> None:
        self._search.start(self._search.query.blank(scope=Scope(people=(name,))), name)
        self._viewer.accept()

    def _ask_name(self, face: Face) -> None:
        def name_it(name: str) -> None:
            if people := self._people.now:
                self._people.apply("Name", edits.name_faces(people, [face], name))

        self._light(face.key)
        detail = "Faces that are surely the same person get the name too."
        ask_name(self._viewer, self._people, "Who is this?", detail, name_it)

    def _start_box(self) -> None:
        self._tip.adjustSize()
        self._tip.show()
        announce(self, _BOXING)
        self.layer.start_box()

    def _name_box(self, box: Sequence[float] | None) -> None:
        self._tip.hide()
        if box and self._file:
            then = partial(self._people.name_box, self._file[0].path(self._file[1]), box)
            ask_name(self._viewer, self._people, "Who is this?", "The box gets this name.", then)
