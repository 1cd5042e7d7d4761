"""What is known of the photo in the viewer: when, by whose word, where, and what is written."""

from datetime import datetime, timedelta
from textwrap import fill

from PySide6.QtWidgets import QSizePolicy, QWidget

from goed_desktop.base.text import printable
from goed_desktop.library.facts.terms import Field, Term
from goed_desktop.library.photos import Photos
from goed_desktop.media.metadata.fields import DateSource
from goed_desktop.models.viewer.picture_model import PictureModel
from goed_desktop.views.widgets import ElidedLabel, column, tooltip

_SOURCES = {
    DateSource.SIDECAR: "from its XMP sidecar",
    DateSource.TAKEOUT: "from Google Takeout",
    DateSource.CAMERA: "from the camera",
    DateSource.DESCRIPTION: "from its XMP or IPTC",
    DateSource.DIGITISED: "when it was digitised",
    DateSource.GPS: "from the GPS clock",
    DateSource.NAME: "from its name",
    DateSource.UPLOADED: "when it was uploaded to Google",
    DateSource.SAVED: "when it was last saved",
    DateSource.FILE: "when the file last changed",
}
_BETWEEN = "  ·  "


class FactsPanel(QWidget):
    """Always two lines, so that the picture above keeps its size."""

    def __init__(self, pictures: PictureModel) -> None:
        super().__init__()
        self._pictures, self.when, self.what = pictures, ElidedLabel(), ElidedLabel()
        self.setLayout(column(self.when, self.what, gap=2))
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Fixed)

    def show_file(self, photos: Photos, row: int) -> None:
        moment = datetime(1970, 1, 1) + timedelta(seconds=float(photos.date[row]))
        clock = f", {moment:%H:%M}" if photos.date[row] % 86400 else ""
        date = f"{moment.day} {moment:%B %Y}{clock} ({_SOURCES[DateSource(photos.dated_by[row])]})"
        stars = "Rejected" if photos.rating[row] < 0 else "★" * int(photos.rating[row])

        def show(terms: list[Term]) -> None:
            texts = {field: [t.text for t in terms if t.field is field] for field in Field}
            prose = [*texts[Field.TITLE], *texts[Field.CAPTION]]
            tags = [", ".join(texts[field]) for field in (Field.PERSON, Field.KEYWORD)]
            places = texts[Field.PLACE]
            written = [name for name in places[:3] if "," not in name and name != places[-1]]
            place = ", ".join([*written, *places[len(written) : len(written) + 1]])
            for line, parts in ((self.when, [date, place, stars]), (self.what, prose + tags)):
                parts = list(filter(None, parts))
                line.setText(printable(_BETWEEN.join(parts).replace("\n", " ")) or " ")
                line.setToolTip(tooltip("\n".join(map(fill, parts))) if parts else "")

        show([])
        self._pictures.load_terms(int(photos.terms[row]), show)
