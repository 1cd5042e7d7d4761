"""What a race says before, while and after it runs."""

import math

from goed_desktop.base.text import counted, printable
from goed_desktop.evaluation.metrics import TITLES
from goed_desktop.models.compare.right_answers import RightAnswers
from goed_desktop.models.compare.simulation import Simulation
from goed_desktop.views.compare.header import duration

_NO_ANSWERS = (
    "A race needs to know the right answers. Keep a search as an album or name a person, or else "
    "choose a CSV file with the columns file and label."
)


def heading_of(race: Simulation, answers: RightAnswers | None) -> tuple[str, str]:
    """With the lines under it. Without `answers`, a labels file is to give them."""
    if verdict := race.verdict:
        return verdict.headline, "\n".join(verdict.sentences)
    if race.problem:
        return "The race could not run", printable(race.problem)
    if not (race.busy or race.ready):
        return "Waiting for photos", "The race can start once each method's photos are indexed."
    if not (answers or race.busy):
        return "Which method needs fewer answers?", _NO_ANSWERS
    sought, caveat = (answers.sought, answers.caveat) if answers else ("each label", "")
    return "Racing…" if race.busy else "Which method needs fewer answers?", printable(
        f"A simulated user looks for {sought} with each method, starting from one example and "
        f"answering its questions. {caveat}"
    )


def score_of(race: Simulation, place: int) -> str:
    if not (results := race.results):
        return ""
    quality, took = results.quality[race.metric][place], duration(results.seconds[place])
    return (
        "" if math.isnan(quality) else f"Reached {quality:.0%} quality  ·  "
    ) + f"{took} a round"


def footnote_of(race: Simulation) -> str:
    if not (results := race.results):
        return ""
    report, unknown = results.report, results.truth.unknown
    done, subjects = len(report.trials), {each.task.topic for each in report.trials}
    searches = counted(report.planned, "search", "searches")
    sentences = [
        searches if done == report.planned else f"{done:,} of {searches}",
        f"for {counted(len(subjects), 'subject')} among {counted(results.photos, 'photo')}.",
        "Quality is 100% when the right photos come before all others."
        if race.metric == "map"
        else f"Quality is measured as “{TITLES[race.metric]}”.",
        "" if race.busy else results.request.answers.caveat,  # Until then, the heading has it.
        f"Left out {counted(len(unknown), 'row')} of unknown files." if unknown else "",
    ]
    return " ".join(filter(None, sentences))
