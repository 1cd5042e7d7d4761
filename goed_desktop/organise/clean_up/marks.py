"""Passes what a search or an album knows of a spare copy to the file that is kept."""

from collections.abc import Sequence

from goed_desktop.organise.clean_up.proposals import Group
from goed_desktop.search.query.query import Answer, Query
from goed_desktop.search.query.sample import Sample


def with_marks_passed(groups: Sequence[Group], query: Query) -> Query:
    """A kept file keeps its own answer. Otherwise it takes its copies', a yes before any other."""
    photos, answered = groups[0].photos, {sample.hash for sample in query.samples}
    listed = query.on_any_drive().scope.allows(photos) if query.is_list else None
    heirs: dict[Answer, list[Sample]] = {answer: [] for answer in Answer}
    members = []
    for group in groups:
        keeper, going = group.kept[0].row, [member.row for member in group.going]
        hashes = set(photos.hash[[keeper, *going]].tolist()) & answered
        own = query.answer_to(int(photos.hash[keeper]))
        answer = own or min(filter(None, map(query.answer_to, hashes)), default=None)
        # A list, such as one folder's photos, would lose the picture with the copy.
        is_lost = listed is not None and listed[going].any() and not listed[keeper]
        is_held = any(map(query.holds, photos.hash[[keeper, *going]].tolist()))
        if is_held and own is not Answer.NO:
            members.append(Sample.at(photos, keeper))
        if is_lost and answer in (None, Answer.YES):
            heirs[Answer.YES].append(Sample.at(photos, keeper))
        elif answer and not own and (answer is Answer.YES or not is_held):
            heirs[answer].append(Sample.at(photos, keeper))
    query = query.added(heirs.pop(Answer.YES))
    for answer, samples in heirs.items():
        query = query.marked(samples, answer)
    return query.keeping(members) if members else query
