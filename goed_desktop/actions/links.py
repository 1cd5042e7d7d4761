"""Finding the links that lead to a file, and keeping them true when either end moves."""

import os
from collections import defaultdict
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from goed_desktop.actions.files import entry
from goed_desktop.actions.steps import Link
from goed_desktop.base.errors import UserError
from goed_desktop.base.paths import refuse_package
from goed_desktop.base.progress import Progress


class Links:
    """The symbolic links in some folders, by what they lead to. All paths here are entries."""

    def __init__(self, folders: Iterable[str], progress: Progress) -> None:
        self._known: dict[Path, set[Path]] = defaultdict(set)
        for folder in folders:
            progress("Looking for links", 0, 0)
            with suppress(OSError, UserError), os.scandir(folder) as found:
                refuse_package(Path(folder))
                for link in (entry(Path(each.path)) for each in found if each.is_symlink()):
                    self._known[_leads_to(link)].add(link)

    def to(self, file: Path) -> list[Path]:
        known = sorted(self._known.get(file, ()))
        return [link for link in known if link.is_symlink() and _leads_to(link) == file]

    def steps(self, moves: dict[Path, Path]) -> list[Link]:
        """Move the links among these files, and point those that stay at the new places."""
        steps = []
        followers = [link for file in moves for link in self.to(file) if link not in moves]
        for link in [*filter(Path.is_symlink, moves), *followers]:
            old, path = os.readlink(link), moves.get(link, link)
            target = moves.get(_leads_to(link), _leads_to(link))
            is_relative = not os.path.isabs(old) and target.drive == path.drive
            new = os.path.relpath(target, path.parent) if is_relative else str(target)
            self._known[target].add(path)
            if path == link:
                steps.append(Link(link, old, new))
            else:
                steps += [Link(path, None, new), Link(link, old, None)]
        return steps


def _leads_to(link: Path) -> Path:
    return entry(link.parent / os.readlink(link).removeprefix("\\\\?\\"))
