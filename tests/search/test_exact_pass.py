"""A large library is answered from a shortlist, and then from all of its regions."""

from dataclasses import replace

import numpy as np
import pytest

from goed_desktop.base.progress import Cancelled
from goed_desktop.retrieval import linear, shortlist
from goed_desktop.search import ranking
from goed_desktop.search.corpus.corpus import Corpus
from goed_desktop.search.display.results import Arrangement
from goed_desktop.search.prepare import prepare
from goed_desktop.search.query.query import Answer, Query
from goed_desktop.search.query.sample import Sample
from goed_desktop.search.search import Search
from goed_desktop.search.session import Need, Session
from tests.retrieval.test_regions import library
from tests.search.test_session import ROUND, Driver


@pytest.fixture
def case(monkeypatch):
    """A driver with marks on a thing that whole vectors hardly show, and that thing's rows."""
    monkeypatch.setattr(linear, "SHORTLIST", 40)
    monkeypatch.setattr(shortlist, "EXACT_UP_TO", 40)
    monkeypatch.setattr(ranking, "_LEADS", 80)
    space, things, _ = library()
    corpus = replace(Corpus.of_vectors({"visual": space.vectors}), space=space)
    wanted = (things == 0).any(axis=1)
    query = Query()
    for rows, answer in ((wanted, Answer.YES), (~wanted, Answer.NO)):
        samples = [Sample.at(corpus.photos, row) for row in np.flatnonzero(rows)[:10]]
        query = query.marked(samples, answer)
    driver = Driver(corpus)
    driver.session = Session(Arrangement())
    driver.say(query.next_round(), ROUND)
    return driver, wanted


def outcome(driver):
    return driver.session.shown["a"].outcome


def held(driver, wanted):
    return wanted[driver.order[: wanted.sum()]].mean()


def test_the_pass_finds_what_the_shortlist_missed_and_agrees_with_the_api(case):
    driver, wanted = case
    quick = outcome(driver.settle())
    assert quick.provisional and not (quick.settled or quick.absent) and held(driver, wanted) < 0.9
    questions = driver.query.questions
    assert driver.receive(driver.reply()) is False  # The view stays where it is.
    assert not outcome(driver).provisional and held(driver, wanted) == 1
    assert driver.query.questions == questions and driver.reply() is None
    assert driver.order == Search(driver.corpus, driver.query).outcome().order.tolist()


def test_what_the_pass_found_stays_through_the_next_answer(case):
    driver, wanted = case
    driver.settle().settle().mark(np.flatnonzero(~wanted)[-1], Answer.NO, Need.RANKING)
    assert outcome(driver.settle()).provisional and held(driver, wanted) == 1


def test_the_pass_moves_nothing_under_the_pointer_and_is_not_run_twice(case):
    driver, _ = case
    before, reply = driver.settle().order, driver.reply()
    driver.session.hold(True)
    assert driver.receive(reply) is None and driver.order == before
    assert driver.session.outdated and driver.reply() is None
    driver.session.hold(False)
    assert outcome(driver.settle()) is reply[1]["a"].outcome and driver.reply() is None


def test_an_answer_does_not_wait_for_the_pass(case):
    driver, wanted = case
    late = driver.settle().reply()
    driver.mark(np.flatnonzero(~wanted)[-1], Answer.NO, Need.RANKING)
    assert Need.EXACT not in driver.reply()[0].need and driver.receive(late) is None

    def cancel(stage, done, total):
        if done:
            raise Cancelled

    with pytest.raises(Cancelled):
        ranking.rank(prepare(driver.corpus, driver.query), progress=cancel)
