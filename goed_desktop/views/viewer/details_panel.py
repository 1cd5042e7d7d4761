"""All that is known of the photo in the viewer: when, where, who, and how it was taken."""

from datetime import datetime, timedelta

from PySide6.QtCore import QLocale, Qt, Signal
from PySide6.QtWidgets import QFrame, QLabel, QScrollArea, QWidget

from goed_desktop.base.text import printable
from goed_desktop.library.facts.terms import Field
from goed_desktop.library.photos import Photos
from goed_desktop.media.metadata.fields import DateSource
from goed_desktop.models.viewer.details import Details
from goed_desktop.models.viewer.picture_model import LoadedPhoto
from goed_desktop.models.workspace import Workspace
from goed_desktop.search.display.timeline import NO_DATE, titles_of, unit_of_folder_date
from goed_desktop.views.icons import icon
from goed_desktop.views.widgets import STRETCH, ElidedLabel, column, label, row

BETWEEN = "  ·  "
_SOURCES = {
    DateSource.SIDECAR: "from the .xmp file beside it",
    DateSource.TAKEOUT: "from Google Takeout",
    DateSource.CAMERA: "from the camera",
    DateSource.DESCRIPTION: "from details saved in the photo",
    DateSource.DIGITISED: "when it was digitised",
    DateSource.GPS: "from the GPS clock",
    DateSource.NAME: "from its name",
    DateSource.FOLDER: "guessed from its folder’s name",
    DateSource.UPLOADED: "when it was uploaded to Google",
    DateSource.SAVED: "when it was last saved",
}


class _Fact(QWidget):
    """A symbol, the fact, and a note under it. It hides while there is nothing to say."""

    def __init__(self, symbol: str, name: str) -> None:
        super().__init__()
        self.text, self.note, picture = label(wrap=True), label(role="hint", wrap=True), QLabel()
        picture.setPixmap(icon(symbol).pixmap(18))
        picture.setToolTip(name)
        picture.setAccessibleName(name)
        for each in (self.text, self.note):
            each.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
            each.setFocusPolicy(Qt.FocusPolicy.NoFocus)
            each.setFixedWidth(226)
        self.setLayout(row(column(picture, STRETCH), column(self.text, self.note, gap=2), gap=12))
        self.say()

    def say(self, text: str = "", note: str = "") -> None:
        for each, words in ((self.text, text), (self.note, note)):
            each.setText("\n".join(map(printable, words.splitlines())))
            each.setVisible(bool(words))
        self.setVisible(bool(text or note))


class DetailsPanel(QScrollArea):
    """Beside the picture."""

    summarised = Signal(str)
    """When and where, in one line."""

    def __init__(self, workspace: Workspace, parent: QWidget) -> None:
        super().__init__(parent, widgetResizable=True)
        self._workspace, self._hash, self._details = workspace, 0, Details()
        self.when, self.place = _Fact("date", "Date"), _Fact("place", "Place")
        self.people, self.albums = _Fact("person", "People"), _Fact("saved", "Albums")
        self.words, self.tags = _Fact("quote", "Caption"), _Fact("tag", "Keywords")
        self.stars, self.camera = _Fact("star", "Rating"), _Fact("camera", "Camera")
        self.file, self.path = (
            _Fact("photo", "File"),
            ElidedLabel("hint", Qt.TextElideMode.ElideLeft),
        )
        said = self.words, self.when, self.place, self.people, self.albums, self.tags, self.stars
        content = QWidget()
        items = label("Details", "heading"), *said, self.camera, self.file, self.path, STRETCH
        content.setLayout(column(*items, margins=(16, 16, 14, 16), gap=16))
        self.setWidget(content)
        self.setAccessibleName("Details")
        self.setFixedWidth(300)
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        workspace.albums.changed.connect(self._show_own)
        workspace.people.edited.connect(self._show_own)
        workspace.people.loaded.connect(self._show_own)

    def show_file(self, photos: Photos, row: int) -> None:
        self._hash = int(photos.hash[row])
        day, note = _when(photos, row)
        self.when.say(day, note)
        self.stars.say("Rejected" if photos.rating[row] < 0 else "★" * int(photos.rating[row]))
        self.file.say()
        self.path.setText(printable(str(photos.path(row))))

        def show(details: Details) -> None:
            self._details, texts, exposure = details, details.texts, details.exposure
            guess = "Guessed from photos taken just before or after"
            self.place.say(details.place, guess * details.is_inferred)
            self.words.say("\n".join(texts(Field.TITLE, Field.CAPTION)))
            self.tags.say(", ".join(texts(Field.KEYWORD)))
            self.camera.say(", ".join(texts(Field.CAMERA)), "\n".join(filter(None, exposure)))
            self._show_own()
            place = details.place and details.place + " (inferred)" * details.is_inferred
            self.summarised.emit(printable(BETWEEN.join(filter(None, (day, place)))))

        show(Details())
        self._workspace.pictures.load_details(photos, row, show)

    def show_picture(self, picture: LoadedPhoto) -> None:
        info, size = picture.info, picture.file_bytes
        units = QLocale.DataSizeFormat.DataSizeSIFormat
        parts = (
            info and f"{info.width:,} × {info.height:,}",
            info and info.duration is None and info.format,
            size and QLocale().formattedDataSize(size, 1, units),
        )
        self.file.say(BETWEEN.join(str(part) for part in parts if part))

    def _show_own(self) -> None:
        """What the user can change while the photo is open."""
        albums, people = self._workspace.albums.all, self._workspace.people.now
        self.albums.say(", ".join(album.name for album in albums if album.holds([self._hash])))
        names = {name.casefold(): name for name in self._details.texts(Field.PERSON)}
        for seen in people.in_file(self._hash) if people else ():
            if seen.person and (name := seen.person.name):
                names.setdefault(name.casefold(), name + "?" * (not seen.is_confirmed))
        self.people.say(", ".join(names.values()))


def _when(photos: Photos, row: int) -> tuple[str, str]:
    """The day, and a note with the time and its source."""
    moment = datetime(1970, 1, 1) + timedelta(seconds=float(photos.date[row]))
    day, source = f"{moment.day} {moment:%B %Y}", DateSource(photos.dated_by[row])
    if source is DateSource.FILE:
        return NO_DATE, f"The file last changed on {day}"
    if source is DateSource.FOLDER and not photos.date[row] % 86400:
        day = titles_of(moment.date(), unit_of_folder_date(moment.date()))[0]
    clock = f", {moment:%H:%M}" if photos.date[row] % 86400 else ""
    return day + clock, _SOURCES[source][0].upper() + _SOURCES[source][1:]
