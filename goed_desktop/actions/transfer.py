"""Copying, linking and moving photos, with their sidecars."""

import os
from collections.abc import Callable, Iterable
from contextlib import ExitStack, suppress
from itertools import count
from pathlib import Path

from goed_desktop.actions.files import copy_new, link_new, move_new, numbered
from goed_desktop.actions.report import Report, act_on, distinct
from goed_desktop.actions.sidecars import Sidecars, families, is_sidecar
from goed_desktop.errors import UserError
from goed_desktop.progress import Progress, silent

_Put = Callable[[Path, Path], None]


def copy_photos(paths: Iterable[Path], folder: Path, progress: Progress = silent) -> Report:
    return _send(paths, folder, copy_new, progress, "Copying", "Copied")


def link_photos(paths: Iterable[Path], folder: Path, progress: Progress = silent) -> Report:
    return _send(paths, folder, link_new, progress, "Linking", "Linked")


def move_photos(paths: Iterable[Path], folder: Path, progress: Progress = silent) -> Report:
    return _send(paths, folder, move_new, progress, "Moving", "Moved")


def undo_move(report: Report, progress: Progress = silent) -> Report:
    """Move photos back. Undoing the returned report makes the move again."""
    origins = {target: source for source, target in report.done}
    courier = _Courier(move_new)

    def move_back(photos: list[Path]) -> list[Path]:
        origin = origins[photos[0]]
        return courier.deliver(photos, origin.parent, origin.stem)

    groups = [
        [target for target in family if origins[target] in came_together]
        for family in families(origins)
        for came_together in families(origins[target] for target in family)
    ]
    return act_on(groups[::-1], move_back, progress, stage="Moving back", verb="Moved back")


def _send(
    paths: Iterable[Path], folder: Path, put: _Put, progress: Progress, stage: str, verb: str
) -> Report:
    folder = Path(os.path.abspath(folder))
    courier = _Courier(put)

    def send(photos: list[Path]) -> list[Path]:
        return courier.deliver(photos, folder, photos[0].stem)

    return act_on(families(distinct(paths)), send, progress, stage=stage, verb=verb)


class _Courier:
    """Delivers a family and its sidecars under one stem: all of them, or none."""

    def __init__(self, put: _Put) -> None:
        self._put = put
        self._sidecars = Sidecars()
        self._last_numbers: dict[Path, int] = {}  # Or many files of one name take quadratic time.

    def deliver(self, photos: list[Path], folder: Path, stem: str) -> list[Path]:
        moving = self._put is move_new
        if not folder.exists():
            folder.mkdir(parents=True, exist_ok=True)
        if moving and folder.samefile(photos[0].parent):
            raise UserError("it is already in that folder")
        own, shared = self._sidecars.of(photos)
        tails = {file: file.name[len(photos[0].stem) :] for file in photos + own + shared}
        longest_tail = max(tails.values(), key=len)
        wanted = folder / (stem + photos[0].suffix)
        for number in count(self._last_numbers.get(wanted, 1)):
            new_stem = numbered(stem, number, longest_tail)
            targets = {file: folder / (new_stem + tail) for file, tail in tails.items()}
            # A move of a pair's other half has left the shared sidecar there already.
            there = [file for file in own + shared if _is_twin(file, targets[file])]
            needed = {file: target for file, target in targets.items() if file not in there}
            if self._are_free(needed, photos, targets) and self._put_all(needed, shared):
                break
        self._last_numbers[wanted] = number
        for file in there:
            if moving and file in own:
                with suppress(OSError):
                    file.unlink()
        return [targets[photo] for photo in photos]

    def _are_free(
        self, needed: dict[Path, Path], photos: list[Path], targets: dict[Path, Path]
    ) -> bool:
        """No name is taken, and no photo would end up with a stranger's sidecar."""
        if any(map(os.path.lexists, needed.values())):
            return False
        arrivals = [targets[photo] for photo in photos]
        own, shared = self._sidecars.of(arrivals)
        if not set(own + shared) <= set(targets.values()):
            return False
        brings_common = any(is_sidecar(file) and file.stem == photos[0].stem for file in needed)
        return not (brings_common and self._sidecars.namesakes(arrivals[0]))

    def _put_all(self, targets: dict[Path, Path], shared: list[Path]) -> bool:
        """False if another program took one of the names just now."""
        try:
            with ExitStack() as undo:
                for source, target in targets.items():
                    put = copy_new if self._put is move_new and source in shared else self._put
                    put(source, target)
                    self._sidecars.add(target)
                    if put is move_new:
                        undo.callback(_put_back, target, source)
                    else:
                        undo.callback(target.unlink)
                undo.pop_all()
        except FileExistsError:
            return False
        return True


def _put_back(target: Path, source: Path) -> None:
    try:
        move_new(target, source)
    except OSError as error:
        raise UserError(f"the move stopped half-way, and the file is now {target}") from error


def _is_twin(sidecar: Path, other: Path) -> bool:
    """A separate file with the same bytes: not this one again, nor a link to it."""
    return (
        os.path.isfile(other)
        and not other.samefile(sidecar)
        and other.read_bytes() == sidecar.read_bytes()
    )
