"""What makes one file of a group better to keep than another, the weightiest first."""

from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple

from goed_desktop.base.paths import is_named_as_copy
from goed_desktop.library.photos import Photos
from goed_desktop.media.contents.tags import CAMERA
from goed_desktop.organise.clean_up.members import Member
from goed_desktop.organise.clean_up.names import BACKUP, IN_TRANSIT, MESSENGER

_SAME = "The same as the kept one"
_RESOLUTION = "The highest resolution", "Lower resolution"


class Merit(NamedTuple):
    """A reason to keep one file rather than another, in words for the winner and the loser."""

    praise: str
    flaw: str
    score: Callable[[Member], float]


def merits_of_shots(
    photos: Photos, members: Sequence[Member], sharpness: Mapping[Member, float]
) -> list[Merit]:
    most = max(_pixels(photos, member) for member in members)
    size = Merit(*_RESOLUTION, lambda member: _pixels(photos, member) > 0.7 * most)
    return [size, Merit("The sharpest", "Less sharp", sharpness.__getitem__)]


def merits_of_copies(photos: Photos, members: Sequence[Member]) -> list[Merit]:
    """They only order the files. Whether one can go is for `Group.objection` to say."""
    common = set.intersection(*(member.says for member in members))
    made = Counter(source for member in members for source in member.sources)

    def is_full_size(member: Member) -> bool:
        return all(_pixels(photos, member) >= _pixels(photos, each) for each in member.sources)

    merits: dict[tuple[str, str], Callable[[Member], float]] = {
        ("The original, in the highest resolution", "A smaller copy"): is_full_size,
        ("The original", "Made from the kept one, and shows nothing more"): lambda m: not m.sources,
        ("The original", "A copy"): made.__getitem__,
        ("Has the camera’s details", "Lacks the camera’s details"): (
            lambda m: (CAMERA, None) in m.extras
        ),
        ("Not from a messenger", "A messenger’s copy"): lambda m: not MESSENGER.search(m.path),
        _RESOLUTION: lambda m: _pixels(photos, m),
        ("Has the most details", "Has fewer details"): lambda m: len(m.extras) + bool(m.stills),
        ("Has to stay anyway", _SAME): lambda m: bool(m.fixed),
        ("Not a backup", "In a backup folder"): lambda m: -len(BACKUP.findall(m.path)),
        ("Has the most descriptive name or folder", "Has a less descriptive name and folder"): (
            lambda m: len((m.name_says | m.folder_says) - common)
        ),
        ("In its proper place", "In a folder such as Downloads"): (
            lambda m: -len(IN_TRANSIT.findall(m.path))
        ),
        ("Has the original name", "Named as a copy"): lambda m: not is_named_as_copy(m.path),
        ("The original", "Converted from the kept one"): (
            lambda m: photos.format[m.row] in (b"JPEG", b"HEIC", b"AVIF")
        ),
        ("As good as any, and the oldest", _SAME): lambda m: -photos.modified[m.row] // 60,
        ("As good as any, with the shortest path", _SAME): lambda m: -len(m.path),
    }
    return [Merit(*words, score) for words, score in merits.items()]


def _pixels(photos: Photos, member: Member) -> int:
    return int(photos.width[member.row]) * int(photos.height[member.row])
