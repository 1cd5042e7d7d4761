"""Running an action over many photos, and saying how it went."""

import os
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

from goed_desktop.errors import UserError, reason_for
from goed_desktop.progress import Cancelled, Progress
from goed_desktop.text import counted


@dataclass(frozen=True)
class Report:
    verb: str
    done: tuple[tuple[Path, Path], ...] = ()
    """Each photo and its new file: its sidecar for a keyword, and itself again for the trash."""
    failed: tuple[tuple[Path, str], ...] = ()
    """Each photo that was left as it was, and why."""
    cancelled: bool = False

    def summary(self) -> str:
        sentence = f"{self.verb} {counted(len(self.done), 'photo')}"
        if self.cancelled:
            sentence += " before you cancelled"
        if self.failed:
            reasons = {reason for _, reason in self.failed}
            why = f" ({reasons.pop()})" if len(reasons) == 1 else ""
            sentence += f"; {len(self.failed):,} failed{why}"
        return sentence + "."


def distinct(paths: Iterable[Path]) -> list[Path]:
    return list(dict.fromkeys(Path(os.path.abspath(path)) for path in paths))


def act_on(
    groups: Sequence[list[Path]],
    act: Callable[[list[Path]], list[Path]],
    progress: Progress,
    *,
    stage: str,
    verb: str,
) -> Report:
    """`act` returns a path for each photo of a group, or raises and leaves the group as it was."""
    done: list[tuple[Path, Path]] = []
    failed: list[tuple[Path, str]] = []
    total = sum(map(len, groups))
    for group in groups:
        try:
            progress(stage, len(done) + len(failed), total)
        except Cancelled:
            return Report(verb, tuple(done), tuple(failed), cancelled=True)
        present = [photo for photo in group if os.path.isfile(photo)]
        failed += [(photo, "the file is not there") for photo in group if photo not in present]
        try:
            done += zip(present, act(present) if present else [], strict=True)
        except (OSError, UserError) as error:
            failed += [(photo, reason_for(error)) for photo in present]
    return Report(verb, tuple(done), tuple(failed))
