from types import SimpleNamespace

import pytest

from goed_desktop import Library
from goed_desktop.cli import terminal
from goed_desktop.indexing.outlook import Step
from goed_desktop.indexing.stage import Coverage
from goed_desktop.models.library import index_status
from tests.pictures import make_album


@pytest.fixture
def clock(monkeypatch):
    clock = SimpleNamespace(now=0, monotonic=lambda: clock.now)
    for module in (terminal, index_status):
        monkeypatch.setattr(module, "time", clock)
    return clock


def test_the_line_estimates_all_stages_and_says_what_can_be_searched(capsys, clock):
    step = Step("Indexing for search by words")
    step.unit, step.later, step.whole = 0.5, 500, 1200
    step.coverage = {"example": Coverage(400, 400), "words": Coverage(200, 400)}
    step.coverage["text"] = Coverage(0, 400)
    with terminal.progress_bar() as progress:
        for clock.now, *report in (0, "Quick", 0, 0), (1, "Slow", 1, 4), (2, step, 180, 400):
            progress(*report)
        clock.now = 22  # A second a photo is half the usual speed.
        progress(step, 200, 400)
    assert capsys.readouterr().err.splitlines() == [
        "Slow 1 of 4",
        "Indexing 50% - about 20 min left - you can search all by example, 200 of 400 by words",
    ]


def test_one_share_rises_through_all_stages(tmp_path):
    status, shares, lacking = index_status.IndexStatus(), [], []

    def progress(*report):
        status.update(*report)
        if status.stage.unit:
            shares.append(status.share)
            lacking.append((status.lacks("example"), status.lacks("text")))

    Library(make_album(tmp_path / "photos", each=2), "moments,text").index(progress)
    assert shares == sorted(shares) and shares[0] == 0 and 0.5 < shares[-1] < 1
    assert list(dict.fromkeys(lacking)) == [(True, True), (False, True)]
