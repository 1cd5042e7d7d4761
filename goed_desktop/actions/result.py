"""The kinds of action, and how one went."""

from dataclasses import dataclass, field
from enum import Enum
from pathlib import Path

from goed_desktop.base.text import counted, photos_and_videos
from goed_desktop.media.formats import Kind, kind_of_name


class Verb(Enum):
    """An action's words. Those with no words for an undo only add files, and have none."""

    COPY = "Copying", "Copied", "already there"
    LINK = "Linking", "Linked", "already there"
    MOVE = "Moving", "Moved", "already there", "Moved back"
    TRASH = "Trashing", "Trashed", "already back", "Restored"
    KEYWORD = "Tagging", "Tagged", "needed no change", "Untagged"
    DATE = "Dating", "Changed the date of", "needed no change", "Put back the date of"
    NAMES = "Writing names for", "Wrote names for", "needed no change", "Removed names from"

    def __init__(self, doing: str, done: str, skipped: str, undone: str = "") -> None:
        self.doing, self.done, self.skipped, self.undone = doing, done, skipped, undone


@dataclass
class ActionResult:
    """What an action, or its undo, did to each photo."""

    action: int
    """Its number in the journal."""
    verb: Verb
    is_undo: bool = False
    done: list[tuple[Path, Path]] = field(default_factory=list)
    """Each photo, and where it was copied, linked or moved to; else the photo again."""
    skipped: int = 0
    repeated: int = 0
    """Of the skipped, those that are the same as another photo of this action."""
    failed: list[tuple[Path, str]] = field(default_factory=list)
    """Each photo that was left as it was, and why."""
    cancelled: bool = False
    unplugged: bool = False
    """Some failed only for want of their drive."""

    @property
    def count(self) -> int:
        return len(self.done) + self.skipped + len(self.failed)

    def add(self, other: "ActionResult") -> None:
        self.done += other.done
        self.failed += other.failed
        self.skipped += other.skipped
        self.repeated += other.repeated
        self.cancelled |= other.cancelled
        self.unplugged |= other.unplugged

    def summary(self) -> str:
        verb = self.verb.undone if self.is_undo else self.verb.done
        videos = sum(kind_of_name(path.name) is Kind.VIDEO for path, _ in self.done)
        sentence = f"{verb} {photos_and_videos(len(self.done) - videos, videos)}"
        if self.cancelled:
            sentence += " before you cancelled"
        if self.repeated:
            copies = counted(self.repeated, "identical copy", "identical copies")
            sentence += f", leaving out {copies}"
        if skipped := self.skipped - self.repeated:
            sentence += f"; {skipped:,} {self.verb.skipped}"
        if self.failed:
            reasons = {reason for _, reason in self.failed}
            why = f" ({reasons.pop()})" if len(reasons) == 1 else ""
            why = " (a drive is not plugged in)" if self.unplugged else why
            sentence += f"; {len(self.failed):,} failed{why}"
        return sentence + "."
