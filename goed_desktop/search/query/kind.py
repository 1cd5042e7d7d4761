"""The kinds of chip."""

from enum import Enum


class Kind(Enum):
    """What a chip filters on, and so what its value is. The names are stored."""

    TAG = "tag"
    PERSON = "person"
    MENTIONS = "mentions"
    WRITTEN = "written"
    FOLDER = "folder"
    """Words in the name of a folder, at any depth."""
    ALBUM = "album"
    """Its name, and the hashes of the members that it had when the chip was made."""
    PLACE = "place"
    DATES = "dates"
    """A `Period`."""
    YEARLY = "yearly"
    """A `Period` whose days count in any year."""
    RECURRING = "recurring"
    """The name of days whose dates move, such as "easter" or "weekend"."""
    CAMERA = "camera"
    STARS = "stars"
    """The least and the most."""
    SECONDS = "seconds"
    """A video's least and most. The most may be None."""
    ONLY = "only"
    FORMAT = "format"
    LOOKS = "looks"
    """The title of a ready-made search, such as "Screenshots"."""
    HAS = "has"
    """A "place" or a "date"."""
    ANY = "any"
    ALL = "all"
    NOT = "not"
    """These three hold a tuple of chips."""


NAMING = set(Kind) - {
    Kind.ALBUM,
    Kind.DATES,
    Kind.YEARLY,
    Kind.STARS,
    Kind.SECONDS,
    Kind.ANY,
    Kind.ALL,
    Kind.NOT,
}
"""The kinds whose value is text."""
