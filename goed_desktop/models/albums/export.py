"""Exporting albums, to a folder each."""

from collections.abc import Mapping, Sequence
from functools import partial
from pathlib import Path

from goed_desktop import actions
from goed_desktop.actions import ActionResult, Runner, Verb
from goed_desktop.base.errors import UserError, reason_for
from goed_desktop.base.progress import Cancelled
from goed_desktop.library.walk import is_within
from goed_desktop.models.search.target import Target
from goed_desktop.models.workspace import Workspace
from goed_desktop.organise.album import Album


def export_albums(
    workspace: Workspace, chosen: Sequence[Album], parent: Path, *, links: bool
) -> None:
    """Only adds files, so it can be run again to top the folders up."""
    library, every = workspace.library, sorted(workspace.albums.all, key=lambda album: album.id)
    exported = workspace.store.preference("album folders", {})
    owners = exported.setdefault(str(parent.resolve()), {})
    # Of all albums, oldest first, so that names which clash are numbered whichever are ticked.
    names = actions.album_folders({album.id: album.name for album in every}, owners)
    filled = {album.id: album.matches for album in chosen if album.matches}
    targets = {parent / names[id]: Target(each.photos, each.rows) for id, each in filled.items()}
    try:
        actions.refuse_package(parent)
        parent.mkdir(exist_ok=True)
        made = [folder for folder in targets if not folder.exists()]
        for folder in made:
            folder.mkdir()
    except OSError as error:
        raise UserError(f"Cannot use the folder {parent}: {reason_for(error)}") from error
    owners |= {names[id]: id for id in filled}
    workspace.store.prefer("album folders", exported)
    # Or each photo would be in the library, and in its album, twice.
    if inside := [str(folder) for folder in made if is_within(str(folder), library.folders)]:
        library.exclude(*inside)
    workspace.files.act(partial(_export, targets, Verb.LINK if links else Verb.COPY))


def _export(targets: Mapping[Path, Target], verb: Verb, runner: Runner) -> ActionResult:
    total, send = (
        ActionResult(0, verb),
        actions.link_photos if verb is Verb.LINK else actions.copy_photos,
    )
    report, photos = runner.progress, sum(len(target.rows) for target in targets.values())
    runner.progress = lambda stage, done, _: report(
        verb.doing, total.count + done * (stage == verb.doing), photos
    )
    for folder, target in targets.items():
        try:
            total.add(target.act(partial(send, folder=folder), runner))
        except UserError as error:
            total.failed += [(path, str(error)) for path in target.paths()]
        except Cancelled:
            total.cancelled = True
        if total.cancelled:
            break
    return total
