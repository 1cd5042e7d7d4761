"""What the Search tab says about its results and its round."""

import os
from collections.abc import Iterator, Sequence

from goed_desktop.base.text import counted
from goed_desktop.models.library.index_status import text_read
from goed_desktop.models.workspace import Workspace
from goed_desktop.search.box.chips import chips_of
from goed_desktop.search.box.nothing import why_nothing
from goed_desktop.search.display.results import Show
from goed_desktop.search.outcome import Outcome
from goed_desktop.search.query.query import Answer


def round_titles(answers: Sequence[Answer | None]) -> tuple[str, str]:
    """For the buttons that say no, and yes, to the questions that have no answer."""
    yeses, rest = answers.count(Answer.YES), answers.count(None)
    yes = "All of these" if yeses + rest == len(answers) else "Yes to the rest"
    if not rest:
        return "Next questions", yes
    if yeses:
        return f"Yes to {yeses}, no to the rest", yes
    return "None of these" if rest == len(answers) else "No to the rest", yes


def heading_and_hint(workspace: Workspace) -> tuple[str, str]:
    model, query, text = workspace.results, workspace.search.query, workspace.text
    results, show, matches = model.results, model.arrangement.show, len(model.matches)
    wants_text = text.sought and (text.is_on or query.scope.mentions)
    is_unread = wants_text and text.coverage.read < text.coverage.photos
    unread = text_read(text.coverage) if is_unread else ""
    if query.is_empty and not model.is_gallery:
        hint, photos = (
            "Pick one to find more like it, or describe what you want.",
            results.tiles.photos,
        )
        if chips_of(query.scope):
            is_whole = (photos.has_facts | photos.offline).all()
            is_guessed = query.scope.goes_by_faces
            known = "Some faces may be wrong." if is_guessed else "These are all that fit."
            hint = known if is_whole else "More may come as photos are read."
        return photos.counted(results.tiles.rows), unread or hint
    if not (outcome := results.outcome):
        return "Results", ""
    notes = list(_notes(workspace, outcome))
    hint, count = _joined(*notes, unread), counted(matches, "match", "matches")
    if not show.has_line:
        return f"{show.value}: {results.files:,}", hint
    if query.members is not None:
        return f"{matches:,} in the album", hint
    if outcome.absent and results.files and not matches:
        heading = (
            "No more found" if Answer.YES in query.answers.values() else "Nothing like that found"
        )
        hint = _joined(*(notes or ["These are the closest."]), unread)
        return heading + " yet" * bool(outcome.estimated), hint
    if query.cut or query.is_list or not results.files:
        return count, hint
    if (likely := outcome.count_range) is None:
        return "Best photos first", hint or "Drag the line to where the good ones end." * (
            not matches
        )
    least, most = map(_rounded, likely)
    if likely[0] == likely[1] == matches:
        return count, _joined(hint, still_hidden(outcome))
    if outcome.settled or least == most:
        return f"About {count}", _joined(hint, still_hidden(outcome))
    # Beside a wide range, a small number of hidden matches would read as a contradiction.
    return f"Probably {least:,} to {counted(most, 'match', 'matches')}", hint


def still_hidden(outcome: Outcome | None) -> str:
    if not outcome or outcome.hidden is None:
        return ""
    count = _rounded(outcome.hidden)
    return f"About {count:,} more may be hiding" if count else "Probably no more are hiding"


def why_empty(workspace: Workspace) -> str:
    library, query, results = workspace.library, workspace.search.query, workspace.results.results
    if results.waiting_for_words and not library.has_words:
        return "This search uses words\nPress Enter in the search box to turn on search by words."
    if results.waiting_for_words:
        return "Getting ready to search by words\nResults follow once all photos are read."
    if not len(library.inventory.photos):
        if library.indexing and not library.complete:
            return "Looking for photos…"
        if not any(map(os.path.isdir, library.folders)):
            return "The folder is missing\nConnect its drive, or choose File › Open Folder."
        return "No photos in this folder\nDrop another here, or choose File › Add Folder."
    if workspace.results.busy:
        return ""
    if not (results.outcome or query.is_empty or query.is_exact):
        return "No results yet\nThey will appear here as your photos are read."
    if workspace.results.is_gallery:
        return "Nothing here yet\nDrag photos onto this album in the sidebar."
    if workspace.results.arrangement.show is not Show.ALL:
        return "None of those\nChoose All results to go back."
    return why_nothing(query.on_any_drive().scope, library.inventory.photos)


def _notes(workspace: Workspace, outcome: Outcome) -> Iterator[str]:
    """Why the results may not be all that they will be."""
    library, model = workspace.library, workspace.results
    results = model.results
    if outcome.provisional and model.busy:
        yield "Still looking…"
    if results.new and not model.is_gallery:
        yield f"{len(results.new):,} suggested"
    if model.is_gallery and not workspace.search.query.is_exact:
        yield "It may change until all its photos have been read, or you save it"
    if unused := len(outcome.cannot_teach):
        yield f"Not using {counted(unused, 'photo')} that you chose: missing from this library"
    searched, known = len(results.tiles.photos), len(library.inventory.photos)
    if results.waiting_for_words and not library.has_words:
        yield "Search by words is off, so your words do not count"
    elif results.waiting_for_words:
        yield "Your words will count once your photos have been read"
    elif searched < known:
        yield f"Among the {searched:,} of {known:,} photos indexed so far"
    if outcome.estimated:
        yield f"Results will improve: still reading {counted(outcome.estimated, 'photo')}"


def _joined(*parts: str) -> str:
    return "  ·  ".join(filter(None, parts))


def _rounded(count: float) -> int:
    return round(float(f"{count:.2g}"))
