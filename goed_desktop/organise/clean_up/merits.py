"""What makes one file of a group better to keep than another, the weightiest first."""

import re
from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple

from goed_desktop.base.paths import is_named_as_copy
from goed_desktop.library.photos import Photos
from goed_desktop.organise.clean_up.members import CAMERA, Member

_MESSENGER = re.compile(
    r"whatsapp|-wa\d{4}|telegram|photo_\d{4}-\d\d-\d\d_|signal-\d|viber|fb_img|received_\d|mmexport",
    re.IGNORECASE,
)
_BACKUP = re.compile(r"back-?up|sicherung|sauvegarde", re.IGNORECASE)
_MORE_THAN_METADATA = 500_000
_ABOUT_AS_LARGE, _SECONDS_APART = 0.6, 60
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
    """A member that holds much more than its picture gains that as an extra."""

    def picture(member: Member) -> int:
        is_lossy = photos.format[member.row] in (b"JPEG", b"HEIC")
        return int((photos.digest if is_lossy else photos.hash)[member.row])

    def is_original_heic(member: Member) -> bool:
        return (CAMERA, None) in member.extras and photos.format[member.row] == b"HEIC"

    # Files with the same pixels are equally good, whatever their metadata weighs.
    least = {picture(m): m.size for m in sorted(members, key=lambda member: -member.size)}
    newest_first = sorted(members, key=lambda member: -photos.modified[member.row])
    oldest = {picture(m): m for m in newest_first}
    for member in members:
        if (more := member.size - least[picture(member)]) > _MORE_THAN_METADATA:
            member.extras.add(("embedded data, such as a clip,", more // _MORE_THAN_METADATA))
    origin: dict[tuple[str, str], Callable[[Member], float]] = {
        _RESOLUTION: lambda m: _pixels(photos, m),
        ("Has the camera’s metadata", "Stripped of metadata"): lambda m: (CAMERA, None) in m.extras,
        ("The original", "A messenger’s copy"): lambda m: not _MESSENGER.search(m.path),
        ("The original", "Converted from HEIC"): is_original_heic,
    }

    def is_first_saved(member: Member) -> bool:
        """Saving again can make a file larger, but not better. Copying resets times too, so a
        much smaller file is never taken for the source."""
        saved = photos.modified[oldest[picture(member)].row]
        return not any(
            saved - photos.modified[source.row] > _SECONDS_APART
            and least[key] >= _ABOUT_AS_LARGE * least[picture(member)]
            and all(score(source) == score(member) for score in origin.values())
            for key, source in oldest.items()
        )

    merits: dict[tuple[str, str], Callable[[Member], float]] = {
        **origin,
        ("The original", "Saved again later"): is_first_saved,
        ("The least compressed", "More compressed"): lambda m: least[picture(m)],
        ("Has the most metadata", "Has less metadata"): lambda m: len(m.extras),
        ("Has to stay anyway", "No better"): lambda m: bool(m.fixed),
        ("Has the original name", "Named as a copy"): lambda m: not is_named_as_copy(m.path),
        ("Not a backup", "In a backup folder"): lambda m: -len(_BACKUP.findall(m.path)),
        ("As good as any, and the oldest", "No better"): lambda m: -photos.modified[m.row] // 60,
        ("As good as any, with the shortest path", "No better"): lambda m: -len(m.path),
    }
    return [Merit(*words, score) for words, score in merits.items()]


def _pixels(photos: Photos, member: Member) -> int:
    return int(photos.width[member.row]) * int(photos.height[member.row])
