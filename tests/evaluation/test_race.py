import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from dataclasses import replace

import numpy as np
import pytest

from goed_desktop import Library
from goed_desktop.base.errors import UserError
from goed_desktop.base.progress import Cancelled
from goed_desktop.evaluation.arena import Contender
from goed_desktop.evaluation.protocols import PROTOCOLS
from goed_desktop.evaluation.race import evaluate, race
from goed_desktop.evaluation.truth import Truth
from goed_desktop.library.features import words
from goed_desktop.retrieval.settings import Settings
from goed_desktop.search.corpus.corpus import Corpus
from goed_desktop.search.query.query import Answer, Query
from goed_desktop.search.query.sample import Sample
from goed_desktop.storage.store import Store
from tests.described import photo, xmp
from tests.retrieval.cases import unit

EVERYDAY = replace(PROTOCOLS["everyday"], queries=8, rounds=3)


def field(corpus, *methods):
    return [Contender(method, corpus, method) for method in methods]


def test_learning_beats_not_learning_from_the_same_start(corpus, truth):
    report = evaluate(field(corpus, "rocchio", "nearest"), truth, EVERYDAY, cut_off=True)
    quality = report.mean("map")
    assert quality[0, 0] == quality[1, 0]
    assert quality[0, -1] > quality[1, -1] + 0.1
    assert report.mean("marks").tolist() == [[0, 10, 20, 30]] * 2
    assert (report.values("f1") <= report.values("best-f1") + 1e-9).all()


def test_the_figures_depend_on_the_seed_and_not_on_the_workers(corpus, truth):
    def figures(**how):
        noisy = replace(EVERYDAY, wrong_rate=0.1)
        return evaluate(field(corpus, "tsvm-sal"), truth, noisy, **how).values("map").tolist()

    assert figures(jobs=1) == figures(jobs=3) != figures(seed=1)


def test_wrong_answers_cost_quality(corpus, truth):
    right, wrong = (
        evaluate(field(corpus, "svm"), truth, replace(EVERYDAY, wrong_rate=rate)).mean("map")[0, -1]
        for rate in (0, 0.3)
    )
    assert wrong < right - 0.1


def test_a_start_from_words_searches_for_the_topics_name(corpus, truth, monkeypatch):
    vectors = corpus.space.vectors
    meanings = {name: unit(vectors[rows].mean(axis=0)) for name, rows in truth.topics.items()}
    monkeypatch.setattr(words, "embed_text", lambda text: meanings.get(text, 0 * vectors[0]))
    contenders = field(Corpus.of_vectors({"words": vectors}), "nearest")
    by_example, by_words = (
        evaluate(contenders, truth, replace(EVERYDAY, start=start)).mean("map")[0, 0]
        for start in ("example", "words")
    )
    assert by_words > by_example + 0.2


def test_contenders_may_differ_in_features_and_settings(corpus, truth):
    noise = Corpus.of_vectors({"noise": np.random.default_rng(0).normal(size=(len(corpus), 8))})
    contenders = [*field(corpus, "svm"), Contender("blind", noise, "svm", Settings(round_size=4))]
    report = evaluate(contenders, truth, EVERYDAY)
    assert report.mean("marks")[:, -1].tolist() == [30, 12]
    assert report.mean("map-unmarked")[1, -1] < 0.25 < report.mean("map-unmarked")[0, -1]


@pytest.mark.parametrize(("name", "most_no"), [("goed-large", 20), ("goed-small", 3)])
def test_goeds_user_marks_only_the_first_few(corpus, truth, name, most_no):
    report = evaluate(field(corpus, "lsrr"), truth, replace(PROTOCOLS[name], queries=10, rounds=2))
    found, marks = (np.diff(report.values(metric)) for metric in ("found", "marks"))
    assert found.max() > 3
    np.testing.assert_array_equal(marks, np.minimum(found, 3) + np.minimum(20 - found, most_no))


def test_the_papers_judge_the_rankers_own_order_and_everyday_the_users(corpus, truth):
    pinned, own = (
        evaluate(field(corpus, "nearest"), truth, replace(EVERYDAY, pinned=pinned)).mean("map")[0]
        for pinned in (True, False)
    )
    assert np.ptp(own) == 0 < pinned[-1] - pinned[0]


def test_tsvm_sal_starts_from_marks_and_measures_the_classifier(corpus, truth):
    protocol = replace(PROTOCOLS["tsvm-sal"], queries=8)
    report = evaluate(field(corpus, "tsvm-sal", "svm-active"), truth, protocol)
    assert report.values("marks")[:4, 0, 0].tolist() == [2, 4, 8, 16]
    accuracy, efficiency = report.mean("accuracy"), report.mean("efficiency")
    assert accuracy[0, 0] != accuracy[1, 0]
    assert (accuracy[:, -1] > np.maximum(accuracy[:, 0], 0.9)).all()
    assert np.isnan(efficiency[:, 0]).all() and (efficiency[:, 1:] > 0.1).all()


def test_the_report_grows_by_one_query_at_a_time_on_a_worker_thread(corpus, truth):
    with ThreadPoolExecutor() as pool:
        reports = pool.submit(list, race(field(corpus, "svm"), truth, EVERYDAY)).result()
    assert [(len(each.trials), each.planned) for each in reports] == [(n, 8) for n in range(1, 9)]


@pytest.mark.parametrize("how", ["close", "raise"])
def test_cancelling_stops_the_workers(corpus, truth, how):
    calls, before = [], set(threading.enumerate())

    def progress(*state):
        calls.append(state)
        if how == "raise" and len(calls) > 6:
            raise Cancelled

    long = replace(EVERYDAY, queries=400)
    reports = race(field(corpus, "goed"), truth, long, jobs=2, progress=progress)
    if how == "close":
        next(reports)
        reports.close()
    else:
        with pytest.raises(Cancelled):
            list(reports)
    for thread in set(threading.enumerate()) - before:
        thread.join(20)
    assert set(threading.enumerate()) <= before
    assert len(calls) < 60


def test_what_cannot_be_compared_is_refused(corpus, truth):
    with pytest.raises(UserError, match="other photos"):
        evaluate(field(corpus, "svm") + field(corpus.subset(np.arange(9)), "svm"), truth)
    with pytest.raises(UserError, match="No topic"):
        evaluate(field(corpus, "svm"), Truth.of({"one": [1], "all": range(len(corpus))}))


def test_evaluation_sees_no_folder_name_keyword_or_album(tmp_path):
    """The topics are dealt at random over like pictures, so only a label could give them away."""
    topics = np.array(["regatta", "screenshots"])[np.random.default_rng(0).permutation(12) % 2]
    for number, topic in enumerate(topics):
        path = photo(tmp_path / "told" / topic / f"{topic} {number}.jpg", seed=number)
        path.with_suffix(".jpg.xmp").write_bytes(xmp(dc_subject=[topic]))
        photo(tmp_path / "untold" / f"{sorted(set(topics)).index(topic)} {number}.jpg", seed=number)
    told, untold = (Library(tmp_path / name, "words") for name in ("told", "untold"))
    regatta = sorted((tmp_path / "told" / "regatta").glob("*.jpg"))
    assert sorted(each.path for each in told.search(text="regatta").results(6)) == regatta
    untold.index()
    truth = Truth.from_folders(told.corpus().photos)

    def figures(library):
        protocol = replace(EVERYDAY, start="words", rounds=0)
        return evaluate(field(library.corpus(), "auto"), truth, protocol).values("map")

    blind = figures(untold)
    with closing(Store()) as store:
        store.add(Query().marked(map(Sample.of, regatta), Answer.YES), [], "regatta")
    assert figures(told).tolist() == blind.tolist() and blind.max() < 1
    photos = told.corpus().unlabelled().photos
    assert not any(topic in str(photos.path(row)) for row in range(12) for topic in topics)
