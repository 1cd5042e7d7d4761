"""Who won a race. All contenders ran the same searches, so they are compared search by search."""

from dataclasses import dataclass
from math import comb

import numpy as np

from goed_desktop.arrays import Floats
from goed_desktop.base.text import counted
from goed_desktop.evaluation.report import Report, margin_of

FEWEST_SEARCHES = 5
SLIGHT = 0.005
"""A smaller difference in quality is a tie, however sure it is."""
NEARLY = 0.98
"""The share of a quality that counts as reaching it: a curve's flat end is mostly noise."""


@dataclass(frozen=True)
class Lead:
    """The leader's advantage over one rival: means of paired differences, with their margins."""

    rival: str
    quality: float
    """In the headline metric, on average over the answers that both got."""
    quality_margin: float
    answers: float
    """How many fewer it needed for the best quality that both reached."""
    answers_margin: float

    @property
    def is_clear(self) -> bool:
        return self.quality > max(self.quality_margin, SLIGHT)


@dataclass(frozen=True)
class Verdict:
    """The leader has the best mean. It has won only if every lead is clear."""

    leader: str
    leads: tuple[Lead, ...]
    """Empty if there were too few searches to tell."""
    searches: int

    @property
    def winner(self) -> str | None:
        return self.leader if self.leads and all(each.is_clear for each in self.leads) else None

    @property
    def headline(self) -> str:
        tied = [each.rival for each in self.leads if not each.is_clear]
        if self.winner:
            return f"{self.winner} won"
        if not self.leads:
            return "Too few searches to tell"
        if len(tied) == len(self.leads):
            return "A tie"
        return f"A tie between {', '.join([self.leader, *tied[:-1]])} and {tied[-1]}"

    @property
    def sentences(self) -> list[str]:
        if not self.leads:
            return [f"A verdict needs at least {FEWEST_SEARCHES} searches."]
        return [self._told(each) for each in sorted(self.leads, key=lambda each: each.is_clear)]

    def _told(self, lead: Lead) -> str:
        leader, rival = self.leader, lead.rival
        if lead.quality <= SLIGHT:
            return f"{leader} and {rival} did equally well on average."
        if not lead.is_clear:
            return f"{leader} led {rival}, but in {self.searches:,} searches that could be luck."
        if lead.answers > max(lead.answers_margin, 1):
            fewer = counted(round(lead.answers), "fewer answer")
            return f"{leader} needed {fewer} than {rival} for equally good results."
        points = counted(round(100 * lead.quality), "point")
        return f"{leader} scored {points} in 100 more than {rival}, on average."


def verdict_of(report: Report) -> Verdict | None:
    """By the protocol's headline metric. None if there is only one contender."""
    if (count := len(report.labels)) < 2:
        return None
    quality, asked = report.values(report.protocol.metric), report.values("questions")
    is_defined = np.count_nonzero(~np.isnan(quality), axis=2).min(axis=1) > 0
    curves = list(map(_by_answer, quality[is_defined], asked[is_defined]))
    if len(curves) < FEWEST_SEARCHES:
        return Verdict(report.labels[0], (), len(curves))
    means = np.array([each.mean(axis=1) for each in curves])
    leader, leads = int(means.mean(axis=0).argmax()), []
    for rival in np.delete(np.arange(count), leader):
        saved = [_answers_saved(each[leader], each[rival]) for each in curves]
        differences = np.c_[means[:, leader] - means[:, rival], saved]
        # Any of them might have come out as the leader, so all pairs share the 5% (Bonferroni).
        margins = margin_of(differences, 0.05 / comb(count, 2))
        figures = np.c_[differences.mean(axis=0), margins].ravel().tolist()
        leads.append(Lead(report.labels[rival], *figures))
    return Verdict(report.labels[leader], tuple(leads), len(curves))


def _by_answer(quality: Floats, asked: Floats) -> Floats:
    """Each contender's quality after 0, 1, 2… answers, since their rounds may differ in size."""
    answers = np.arange(asked[:, -1].min() + 1)
    rows = zip(asked, quality, ~np.isnan(quality), strict=True)
    return np.array([np.interp(answers, x[known], y[known]) for x, y, known in rows])


def _answers_saved(own: Floats, other: Floats) -> int:
    goal = NEARLY * min(own.max(), other.max())
    return int(np.argmax(other >= goal) - np.argmax(own >= goal))
