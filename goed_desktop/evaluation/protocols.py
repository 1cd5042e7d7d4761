"""The protocol table: who searches for what, how they answer, and what is reported."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field

import numpy as np

from goed_desktop.base.errors import UserError
from goed_desktop.evaluation import tasks
from goed_desktop.retrieval.settings import Settings, Value

STARTS = ("example", "words", "both", "part")
MOST_ROUNDS = 100
PAPERS_SETTINGS = {"round_size": 20, "pool_size": 500}


@dataclass(frozen=True)
class Protocol:
    """Vary one with `dataclasses.replace`."""

    name: str
    summary: str
    draw: Callable[[tasks.Topics, int, int, np.random.Generator], list[tasks.Batch]]
    rounds: int
    queries: int
    methods: tuple[str, ...]
    """The methods compared unless others are named."""
    metric: str
    """The headline metric."""
    features: tuple[str, ...] | None = None
    settings: Mapping[str, Value] = field(default_factory=dict)
    method_settings: Mapping[str, Mapping[str, Value]] = field(default_factory=dict)
    most_yes: int | None = None
    """The user marks only so many of a round's relevant photos, and passes over the rest."""
    most_no: int | None = None
    pinned: bool = False
    """Judge the order that a user sees, yes first and no last, and not the ranker's own."""
    classifies: bool = False
    """Also measure classification accuracy and selection efficiency."""
    wrong_rate: float = 0
    """The chance that the user gives the wrong answer."""
    start: str = "example"
    """What a search starts from: an example, the topic's name as words, or both; or an example
    with a click on its part that best fits that name."""

    def __post_init__(self) -> None:
        if not 0 <= self.rounds <= MOST_ROUNDS:
            raise UserError(f"The number of rounds must be from 0 to {MOST_ROUNDS}.")
        if not 1 <= self.queries <= 1_000_000:
            raise UserError("The number of queries must be from 1 to 1,000,000.")
        if not 0 <= self.wrong_rate <= 1:
            raise UserError("The rate of wrong marks must be from 0 to 1.")
        if self.start not in STARTS:
            raise UserError(f"Unknown start {self.start!r}. Choose from {', '.join(STARTS)}.")

    def settings_for(self, method: str) -> Settings:
        return Settings.of({**self.settings, **self.method_settings.get(method, {})})


PROTOCOLS: dict[str, Protocol] = {
    protocol.name: protocol
    for protocol in (
        Protocol(
            "everyday",
            "One example from outside the library, then 6 rounds of 10 questions, all answered.",
            tasks.held_out,
            rounds=6,
            queries=50,
            methods=("auto", "goed", "svm-active", "rocchio", "linear-svm", "nearest"),
            metric="map",
            pinned=True,
        ),
        Protocol(
            "goed-large",
            "Five folds, 9 rounds of 20; the first 3 relevant photos and all others are marked.",
            tasks.five_folds,
            rounds=9,
            queries=500,
            methods=("goed", "ted", "lsrr", "svm-active", "svm", "gbda", "bda"),
            metric="precision@20",
            features=("classic",),
            settings=PAPERS_SETTINGS,
            most_yes=3,
        ),
        Protocol(
            "goed-small",
            "Thirty topics, 2 rounds of 20; the first 3 photos of each kind are marked.",
            tasks.thirty_classes,
            rounds=2,
            queries=30 * 105,
            methods=("goed", "ted", "lsrr", "nearest"),
            metric="precision@20",
            features=("classic",),
            settings=PAPERS_SETTINGS,
            most_yes=3,
            most_no=3,
        ),
        Protocol(
            "tsvm-sal",
            "A start from 2, 4, 8 or 16 random marks, then 3 rounds of 20, all answered.",
            tasks.random_marks,
            rounds=3,
            queries=50 * 7 * len(tasks.FIRST_MARKS),
            methods=("tsvm-sal", "svm-active"),
            metric="r-precision",
            features=("moments",),
            settings=PAPERS_SETTINGS,
            method_settings={"svm-active": {"width": 2}},  # That paper's kernel, for both.
            classifies=True,
        ),
    )
}


def protocol_named(name: str) -> Protocol:
    if name not in PROTOCOLS:
        raise UserError(f"Unknown protocol {name!r}. Choose from {', '.join(PROTOCOLS)}.")
    return PROTOCOLS[name]
