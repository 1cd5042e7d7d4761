"""The groups of copies and of near-identical shots, and what the user wants to keep of each."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial
from pathlib import Path

import numpy as np
from PySide6.QtCore import QObject, Signal

from goed_desktop.actions.spares import trash_spares
from goed_desktop.base.errors import UnreadablePhoto
from goed_desktop.base.progress import Progress
from goed_desktop.library.walk import is_placeholder
from goed_desktop.media.decode import decode
from goed_desktop.models.search.target import Action, Target
from goed_desktop.models.worker import Worker
from goed_desktop.models.workspace import Workspace
from goed_desktop.organise.clean_up.marks import with_marks_passed
from goed_desktop.organise.clean_up.members import Member
from goed_desktop.organise.clean_up.pictures import look_inside
from goed_desktop.organise.clean_up.proposals import (
    Group,
    groups_of_copies,
    groups_of_shots,
    ranked_shots,
)
from goed_desktop.organise.shots import SHARPNESS_SIDE, near_identical, sharpness
from goed_desktop.search.index import Index

_KEPT = "kept in clean-up"


class CleanUpModel(QObject):
    """It looks for groups only while it is `active`."""

    listed = Signal()
    """There are other groups."""
    changed = Signal()
    """Another group is current, or the current one has changed."""

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self._workspace, self._store = workspace, workspace.store
        self.of_copies, self.current = True, 0
        self.groups: list[Group] = []
        self._is_active, self._version = False, object()
        self._released: set[str] = set()
        self._sharpness: dict[int, float] = {}
        self.finder, self._ranker = Worker(self), Worker(self)
        self.finder.failed.connect(workspace.noticed)
        workspace.library.opened.connect(self._start_over)
        workspace.library.changed.connect(self._find_if_stale)
        workspace.library.status_changed.connect(self._find_if_stale)
        workspace.files.moved.connect(self._find)

    @property
    def group(self) -> Group | None:
        return self.groups[self.current] if self.groups else None

    def set_active(self, is_active: bool) -> None:
        self._is_active = is_active
        self._find_if_stale()

    def show_kind(self, *, copies: bool) -> None:
        if copies != self.of_copies:
            self.of_copies = copies
            self._start_over()

    def go_to(self, place: int) -> None:
        self.current = max(0, min(place, len(self.groups) - 1))
        self._ranker.cancel()
        if (group := self.group) and not group.reason:
            self._ranker.submit(partial(_measured, group, dict(self._sharpness)), self._rank)
        self.changed.emit()

    def choose(self, group: Group) -> None:
        """Put the user's choice in the current group's place. What they keep stays kept."""
        going = {member.path for member in group.going}
        kept = {member.path for member in group.kept}
        self._released = (self._released | going) - kept
        self._store.prefer(_KEPT, sorted(set(self._store.preference(_KEPT, [])) - going | kept))
        self.groups[self.current] = group
        self.changed.emit()

    def spares_of(self, groups: Sequence[Group]) -> Target:
        rows = [row for group in groups for row in group.rows_going()]
        return Target(groups[0].photos, np.array(rows, int))

    def removal(self, groups: Sequence[Group]) -> Action:
        """Call this once the user has agreed. Marks pass first, so that a crash loses none."""
        for entry in self._store.entries() if groups[0].are_copies else ():
            self._store.change(entry.id, partial(with_marks_passed, groups), quietly=True)
        self._workspace.search.refresh()
        return partial(trash_spares, groups=groups)

    def _start_over(self) -> None:
        self.finder.cancel()
        self.groups, self._version = [], object()
        self._find_if_stale()
        self._show([])

    def _find_if_stale(self) -> None:
        library = self._workspace.library
        is_due = not (library.indexing and (self.groups or self.finder.busy))
        if is_due and self._version != library.snapshot.version:
            self._find()

    def _find(self) -> None:
        library = self._workspace.library
        if self._is_active and library.index:
            self._version = library.snapshot.version
            self.finder.submit(partial(_groups, library.index, self.of_copies), self._show)

    def _show(self, groups: list[Group]) -> None:
        paths = {member.path for member in self.group.members} if self.group else set()
        kept = set(self._store.preference(_KEPT, []))
        self.groups = [self._as_chosen(group, kept) for group in groups]
        same = (n for n, each in enumerate(groups) if any(m.path in paths for m in each.members))
        self.current = min(next(same, self.current if paths else 0), max(0, len(groups) - 1))
        self.listed.emit()
        self.go_to(self.current)

    def _rank(self, measured: dict[int, float]) -> None:
        self._sharpness, group = measured, self.groups[self.current]
        group = ranked_shots(group, {m: measured[group.photos.hash[m.row]] for m in group.members})
        self.groups[self.current] = self._as_chosen(group, set(self._store.preference(_KEPT, [])))
        self.changed.emit()

    def _as_chosen(self, group: Group, kept: set[str]) -> Group:
        def is_going(member: Member) -> bool:
            wanted = member in group.going or (member.path in self._released and not member.fixed)
            return wanted and member.path not in kept

        going = frozenset(filter(is_going, group.members))
        return replace(group, going=going) if len(going) < len(group.members) else group


def _groups(index: Index, of_copies: bool, progress: Progress) -> list[Group]:
    if of_copies:
        return groups_of_copies(index.folders.inventory().photos, progress)
    corpus = index.corpus()
    return groups_of_shots(corpus.photos, near_identical(corpus), progress)


def _measured(group: Group, known: dict[int, float], progress: Progress) -> dict[int, float]:
    """Sharpness by hash. A shot that cannot be read has none."""
    look_inside(group.photos, group.members)
    for member in group.members:
        progress("Measuring sharpness", 0, 0)
        if (hash := int(group.photos.hash[member.row])) not in known:
            known[hash] = 0
            with suppress(OSError, UnreadablePhoto):
                if not is_placeholder((path := Path(member.path)).stat()):
                    known[hash] = sharpness(decode(path, SHARPNESS_SIDE).image)
    return known
