"""The folders that albums are exported to."""

import re
import unicodedata
from collections.abc import Mapping

from goed_desktop.actions.files import numbered

_FORBIDDEN = re.compile(r'[\x00-\x1f\\/:*?"<>|]+')
_DEVICE = re.compile(r"(con|prn|aux|nul|(com|lpt)[\d¹²³]) *(\.|$)", re.IGNORECASE)
_MOST_BYTES = 200


def album_folders(names: Mapping[int, str], owners: Mapping[str, int]) -> dict[int, str]:
    """A folder's name for each album, by id. `owners` are the albums that have filled one before.

    A folder never passes to another album, whose photos would be mixed with those in it.
    """
    taken = {name.casefold(): album for name, album in owners.items()}
    folders = {}
    for album, name in names.items():
        offered = [numbered(_portable(name), number, "") for number in range(1, len(taken) + 2)]
        own = [each for each in offered if taken.get(each.casefold()) == album]
        folders[album] = (own or [each for each in offered if each.casefold() not in taken])[0]
        taken[folders[album].casefold()] = album
    return folders


def _portable(name: str) -> str:
    """A name that every system takes: drives travel between them."""
    short = unicodedata.normalize("NFC", name).encode()[:_MOST_BYTES].decode(errors="ignore")
    stem = " ".join(_FORBIDDEN.sub(" ", short).split()).strip(". ") or "Album"
    return f"_{stem}" if _DEVICE.match(stem) else stem
