"""Copying, linking and moving photos, with their companions."""

import os
from collections.abc import Iterable
from functools import cache
from pathlib import Path

from goed_desktop.actions import files
from goed_desktop.actions.change import Change
from goed_desktop.actions.destination import Destination, Targets
from goed_desktop.actions.links import Links
from goed_desktop.actions.result import ActionResult, Verb
from goed_desktop.actions.runner import Runner
from goed_desktop.actions.sidecars import Companion, Sidecars, families, picasa_steps
from goed_desktop.actions.steps import Copy, Link, Merge, Move, Step, Write
from goed_desktop.base.errors import UserError, reason_for
from goed_desktop.base.paths import is_named_as_copy, refuse_package


def copy_photos(runner: Runner, paths: Iterable[Path], folder: Path) -> ActionResult:
    """A photo whose bytes are there already is skipped, so an export can be topped up."""
    return _export(runner, Verb.COPY, paths, _prepared(folder))


def link_photos(runner: Runner, paths: Iterable[Path], folder: Path) -> ActionResult:
    runner.journal.add_link_folder(folder := _prepared(folder))
    return _export(runner, Verb.LINK, paths, folder)


def move_photos(runner: Runner, paths: Iterable[Path], folder: Path) -> ActionResult:
    folder, planner = _prepared(folder), MovePlanner(runner)
    detail = f"to {folder.name or folder}"
    return runner.run(Verb.MOVE, detail, _in_turn(paths), lambda each: planner.to(folder, each))


class MovePlanner:
    """Plans moves. A companion that others share is copied, until its last photo leaves."""

    def __init__(self, runner: Runner) -> None:
        self._sidecars, self._destination = Sidecars(), cache(Destination)
        self._journal = runner.journal
        self._links = Links([*runner.folders, *runner.journal.link_folders()], runner.progress)

    def to(self, folder: Path, photos: list[Path]) -> Change:
        if folder.samefile(photos[0].parent):
            return Change([], [])
        companions = self._sidecars.of(photos)
        targets = self._destination(folder).free_targets(photos, companions, photos[0].stem)
        change = self._change(photos, companions, targets)
        change.steps += picasa_steps(photos, targets)
        return change

    def back(self, move: Change) -> Change:
        """The photos go back with the companions that they have now, under the old names."""
        origins = {target: source for source, target in move.targets.items()}
        photos = [move.targets[photo] for photo in move.photos]
        for photo, stamp in zip(photos, move.stamps, strict=True):
            if not (photo.is_symlink() or files.has_stamp(photo, stamp)):
                raise UserError("it has been changed or moved since")
        companions, stem = self._sidecars.of(photos), move.photos[0].stem
        # What the move wrote from Picasa's ini is still in that.
        written = [step for step in move.steps if type(step) is Write and step.new]
        written = [step for step in written if step.is_done()]
        for step in written:
            companions.pop(step.path, None)
        destination = self._destination(move.photos[0].parent)
        targets = destination.targets(photos, companions, stem)
        targets = {file: origins.get(file, target) for file, target in targets.items()}
        if not destination.are_free(photos, targets):
            targets = destination.free_targets(photos, companions, stem)
        change = self._change(photos, companions, targets)
        change.steps += [step.inverse() for step in written]
        if targets[photos[0]] != move.photos[0] or not written:  # Renamed, or this is a redo.
            change.steps += picasa_steps(photos, targets)
        return change

    def _change(
        self, photos: list[Path], companions: dict[Path, Companion], targets: Targets
    ) -> Change:
        steps: list[Step] = []
        moves = {}
        for file, target in targets.items():
            self._destination(target.parent).add(target)
            if file in companions and companions[file].shared:
                steps.append(Copy(target, file))
            elif file.is_symlink() and os.path.lexists(target):
                steps.append(Link(file, os.readlink(file), None))
            else:
                moves[files.entry(file)] = files.entry(target)
                if not file.is_symlink():
                    steps.append((Merge if os.path.lexists(target) else Move)(target, file))
        for link in self._links.steps(moves):
            steps.append(link)
            self._journal.add_link_folder(link.path.parent)  # The undo may not know this library.
        return Change(photos, steps, targets)


def _export(runner: Runner, verb: Verb, paths: Iterable[Path], folder: Path) -> ActionResult:
    sidecars, destination = Sidecars(), Destination(folder, links_count=verb is Verb.LINK)
    found: dict[Path, Path] = {}

    def plan(photos: list[Path]) -> Change:
        there = {photo: copy for photo in photos if (copy := destination.copy_of(photo))}
        found.update(there)
        targets: Targets = {}
        for photo, copy in there.items():  # It may have gained a companion since.
            if copy.suffix == photo.suffix:
                targets |= destination.targets([photo], sidecars.of([photo]), copy.stem)
        if new := [photo for photo in photos if photo not in there]:
            stem = next(iter(there.values()), new[0]).stem
            targets |= destination.free_targets(new, sidecars.of(new), stem)
        steps: list[Step] = []
        for file, target in targets.items():
            if file in new or not os.path.lexists(target):
                destination.add(target)
                steps.append(
                    Copy(target, file) if verb is Verb.COPY else Link(target, None, str(file))
                )
        return Change(new, [*steps, *picasa_steps(new, targets)], targets)

    result = runner.run(verb, "", _in_turn(paths), plan)
    made, failed = {target for _, target in result.done}, dict(result.failed)
    result.repeated = sum(copy in made and photo not in failed for photo, copy in found.items())
    return result


def _in_turn(paths: Iterable[Path]) -> list[list[Path]]:
    """Links and copies go last, so that they never take the place of the photo itself."""
    return families(sorted(paths, key=lambda p: (p.is_symlink(), is_named_as_copy(p.name))))


def _prepared(folder: Path) -> Path:
    refuse_package(folder)
    try:
        folder.mkdir(exist_ok=True)
        os.scandir(folder).close()
    except OSError as error:
        raise UserError(f"Cannot use the folder {folder}: {reason_for(error)}") from error
    return Path(os.path.abspath(folder))
