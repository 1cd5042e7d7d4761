"""What the viewer says of a photo that is not in the library's table."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field

from goed_desktop.library.catalogue import catalogue, repairing
from goed_desktop.library.facts.index import stored_terms
from goed_desktop.library.facts.terms import Field, Term
from goed_desktop.library.photos import Photos
from goed_desktop.library.walk import is_placeholder
from goed_desktop.media.metadata.exposure import Exposure, exposure_of


@dataclass(frozen=True)
class Details:
    """Read on a worker."""

    terms: Sequence[Term] = ()
    place: str = ""
    is_inferred: bool = False
    """The place is that of the photos around it in time."""
    exposure: Exposure = field(default_factory=Exposure)

    def texts(self, *fields: Field) -> list[str]:
        return [term.text for term in self.terms if term.field in fields]


def read_details(photos: Photos, row: int) -> Details:
    def read() -> list[Term]:
        with catalogue() as db:
            return stored_terms(db, int(photos.terms[row]))

    terms, path, exposure = repairing(read), photos.path(row), Exposure()
    with suppress(OSError):  # It is offline, as the picture says.
        if not (photos.video[row] or is_placeholder(path.stat())):
            exposure = exposure_of(path)
    own = [term.text for term in terms if term.field is Field.PLACE]
    places = own or photos.finder.places.inferred(row)
    return Details(terms, _place_name(places), places != own, exposure)


def _place_name(places: list[str]) -> str:
    """The names that only the user's tools know, and then the smallest of the gazetteer's."""
    written = [name for name in places[:3] if "," not in name and name != places[-1]]
    return ", ".join([*written, *places[len(written) : len(written) + 1]])
