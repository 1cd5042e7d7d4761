"""The state machine, with replies that arrive late, twice and out of order."""

import random
from dataclasses import replace

import numpy as np
import pytest

from goed_desktop.evaluation.protocols import PROTOCOLS
from goed_desktop.evaluation.user import User
from goed_desktop.search.corpus.corpus import Corpus
from goed_desktop.search.display.results import Arrangement, arranged
from goed_desktop.search.query.query import Answer, Query
from goed_desktop.search.query.sample import Sample
from goed_desktop.search.search import Search
from goed_desktop.search.session import Need, Session, compute
from tests.retrieval.cases import clusters

ROUND = Need.RANKING | Need.QUESTIONS


@pytest.fixture(scope="module")
def corpus():
    return Corpus.of_vectors({"points": clusters()[0].vectors})


class Driver:
    def __init__(self, corpus):
        self.corpus, self.session = corpus, Session(Arrangement())
        self.say(Query((corpus.example(0),), method="rocchio").next_round(), ROUND)

    @property
    def order(self):
        return self.session.shown["a"].tiles.rows.tolist()

    def say(self, query, need, **how):
        self.query = query
        self.session.say(need, **how)

    def mark(self, row, answer, need, **how):
        self.say(self.query.marked([Sample.at(self.corpus.photos, row)], answer), need, **how)

    def reply(self):
        if request := self.session.request():
            results = compute(self.corpus, self.query, request.last.get("a"), request.need)
            return request, {"a": arranged(results, request.arrangement)}

    def receive(self, reply):
        if (from_top := self.session.receive(*reply)) is not None:
            self.query = replace(self.query, rounds=self.session.shown["a"].rounds)
        return from_top

    def settle(self):
        if reply := self.reply():
            self.receive(reply)
        return self


def test_only_the_latest_reply_is_shown_and_only_once(corpus):
    driver = Driver(corpus)
    early = driver.reply()
    assert driver.reply() is None  # It is under way.
    driver.mark(5, Answer.NO, Need.RANKING)
    late = driver.reply()
    assert driver.receive(early) is None and driver.session.asking
    assert driver.receive(late) is True
    assert [driver.receive(each) for each in (late, early)] == [None, None]
    assert driver.order[-1] == 5 and len(driver.query.rounds) == 1 and not driver.session.asking


def test_a_mark_among_the_results_moves_nothing_until_an_update(corpus):
    driver = Driver(corpus).settle()
    before = driver.order
    driver.mark(before[1], Answer.NO, Need.NOTHING)
    driver.say(driver.query, Need.CORPUS | Need.RANKING, may_wait=True)
    driver.say(driver.query, Need.LAYOUT)
    assert driver.settle().order == before and driver.session.outdated
    driver.session.update()
    assert driver.settle().order[-1] == before[1] and not driver.session.outdated


def test_news_waits_while_the_user_is_among_the_results(corpus):
    driver = Driver(corpus).settle()
    driver.session.hold(True)
    driver.mark(last := driver.order[3], Answer.NO, Need.RANKING, may_wait=True)
    assert driver.reply() is None and driver.session.outdated
    driver.session.hold(False)
    assert driver.settle().order[-1] == last


@pytest.mark.parametrize("seed", range(8))
def test_any_order_of_replies_ends_in_what_was_said(corpus, seed):
    rng, driver, replies, seen = random.Random(seed), Driver(corpus), [], set()
    for _ in range(60):
        step, session = rng.randrange(6), driver.session
        if step == 0:
            need, wait = rng.choice([Need.NOTHING, Need.RANKING]), rng.random() < 0.5
            driver.mark(
                rng.randrange(1, len(corpus)), rng.choice(list(Answer)), need, may_wait=wait
            )
        elif step == 1 and not session.asking:
            driver.say(driver.query.next_round(), ROUND)
        elif step == 2:
            session.hold(rng.random() < 0.5)
        elif step == 3 and (reply := driver.reply()):
            replies.append(reply)
        elif replies and driver.receive(reply := rng.choice(replies[-3:])) is not None:
            assert reply is replies[-1] and reply[0] not in seen
            seen.add(reply[0])
    driver.session.update()
    assert driver.settle().order == Search(corpus, driver.query).outcome().order.tolist()
    asked = [hash for each in driver.query.rounds for hash in each]
    assert len(asked) == len(set(asked)) == 10 * len(driver.query.rounds)


def test_the_simulated_user_answers_for_a_whole_burst_as_a_click_does(corpus):
    bursts = replace(corpus, stacks=np.arange(len(corpus)) // 2 * 2)
    wanted = np.arange(len(corpus)) < 40
    protocol = replace(PROTOCOLS["everyday"], rounds=1)
    seen = []

    class Watched(User):
        def _judge(self, outcome, asked):
            seen.append((np.flatnonzero(outcome.answers), asked))
            return super()._judge(outcome, asked)

    *_, last = Watched(protocol, wanted, wanted).play(bursts, Query((corpus.example(0),)))
    answered, asked = seen[-1]
    assert last["marks"] == 10 and set(answered) == {0, *asked, *(asked ^ 1)}
