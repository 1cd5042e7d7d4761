"""The range, "done", avoided things and written words."""

from dataclasses import replace

import numpy as np
import pytest

from goed_desktop.arrays.vocabulary import vocabulary
from goed_desktop.retrieval import auto
from goed_desktop.retrieval.auto.count import guess_of
from goed_desktop.retrieval.marks import unmarked
from goed_desktop.retrieval.order import best_rows
from goed_desktop.retrieval.space import Space
from tests.retrieval.cases import clusters, evidence_of, unit
from tests.retrieval.test_auto import DEFAULTS, answered, matches, named_things, search
from tests.retrieval.test_regions import library, marked

pytestmark = pytest.mark.filterwarnings("error::RuntimeWarning")


def ranked(evidence):
    return evidence, auto.rank(evidence, DEFAULTS)


def top_ten(evidence):
    return best_rows(auto.rank(evidence, DEFAULTS).scores, unmarked(evidence), 10)


def things_and_words():
    space, things, looks = library("words", unit(np.random.default_rng(1).normal(size=(20, 96))))
    return space, [(things == n).any(axis=1) for n in range(3)], (0.2 * looks).astype("f4")


def test_the_range_mostly_holds_the_truth_and_narrows():
    held, widths = [], []
    for seed, topics in enumerate((3, 5, 10, 20, 40, 4, 8, 16)):
        space, topic = clusters(800, topics, width=64, noise=1.6, seed=seed)
        ranges = [auto.estimate(*search(space, topic == 0, n)).count_range for n in (1, 4)]
        held += [least <= np.sum(topic == 0) <= most for least, most in ranges]
        widths.append([np.log(most / least) for least, most in ranges])
    first, last = np.mean(widths, axis=0)
    assert np.mean(held) >= 0.8 and last < first / 2


def test_the_first_round_reaches_from_the_top_to_past_the_end():
    space, topic, texts = named_things()
    evidence, ranking = ranked(evidence_of(space, wanted=unit(texts[0] - texts.mean(axis=0))))
    asked = auto.select(evidence, ranking, unmarked(evidence), 10, DEFAULTS)
    ranks = np.argsort(np.argsort(-ranking.scores))[asked]
    assert ranks.min() < 15 and ranks.max() > 1.2 * np.sum(topic == 0)
    assert 3 <= np.sum(topic[asked] == 0) <= 8


def test_yeses_alone_never_finish_a_search():
    space, topic = clusters(2000, topics=20, width=64)
    assert not auto.estimate(*ranked(evidence_of(space, np.flatnonzero(topic == 0)))).settled


def test_an_avoided_thing_leaves_the_top_and_the_matches_even_of_a_finished_search():
    space, (wanted, avoided, _), words = things_and_words()
    yes, no = np.flatnonzero(wanted)[:20], np.flatnonzero(~wanted)[:20]
    assert avoided[yes].sum() >= 4
    for plain in (marked(space, wanted=words[0]), marked(space, yes, no, wanted=words[0])):
        without, free = replace(plain, avoided=words[1]), unmarked(plain)
        before, after = (matches(*ranked(each)) & free for each in (plain, without))
        assert wanted[top_ten(without)].all() and not avoided[top_ten(without)].any()
        assert avoided[before].mean() > 0.2 and avoided[after].mean() < 0.05
        assert after.sum() > 0.7 * np.sum(before & ~avoided)
    assert not len(auto.doubted(without))


def test_noes_teach_what_vague_avoided_words_mean(monkeypatch):
    space, (wanted, avoided, _), words = things_and_words()
    vague = words[1] / 4 + 0.2 * unit(np.random.default_rng(2).normal(size=96)).astype("f4")
    yes, no = np.flatnonzero(wanted & ~avoided)[:15], np.flatnonzero(wanted & avoided)[:15]
    evidence = marked(space, yes, no, wanted=words[0], avoided=vague)

    def parting():
        posterior = auto.rank(evidence, DEFAULTS)
        is_avoided = avoided[posterior.pool.rows]
        return posterior.span[~is_avoided].mean() - posterior.span[is_avoided].mean()

    taught = parting()
    monkeypatch.setattr(auto.without, "LEARNT", 0)
    assert taught > parting() + 0.03


def test_a_photo_known_to_show_the_avoided_thing_is_no_match():
    space, _, words = things_and_words()
    evidence = marked(space, wanted=words[0], avoided=words[1])
    known = np.isin(np.arange(len(space)), top_ten(evidence))
    assert not matches(*ranked(replace(evidence, shows_avoided=known)))[known].any()


@pytest.mark.parametrize("wants_signs", [False, True])
def test_written_words_count_until_answers_overrule_them(wants_signs):
    space, topic, texts = named_things()
    signs, words = topic == 1, unit(texts[0] - texts.mean(axis=0))
    evidence, ranking = ranked(evidence_of(space, wanted=words, written=signs))
    assert matches(evidence, ranking)[signs].mean() > 0.8
    asked = auto.select(evidence, ranking, unmarked(evidence), 10, DEFAULTS)
    assert 1 <= signs[asked].sum() <= 3
    found = matches(*answered(evidence, (topic == 0) | (signs & wants_signs), 2))
    assert found[signs].mean() == wants_signs and found[topic == 0].mean() > 0.8


def test_a_name_that_is_only_written_is_found_in_a_large_library():
    space, _, texts = named_things(3000)
    written = np.arange(3000) % 1000 == 7
    evidence, ranking = ranked(evidence_of(space, wanted=0.1 * texts[0], written=written))
    assert np.array_equal(matches(evidence, ranking), written)
    assert not auto.estimate(evidence, ranking).absent


def test_a_whole_round_of_yeses_says_more_of_the_count_than_the_same_yeses_picked_by_hand():
    space, topic = clusters(900, topics=3, width=64, noise=2)
    picked = evidence_of(space, np.flatnonzero(topic == 0)[:11])
    polled = replace(picked, polled=picked.rounds > 0)
    least = [auto.estimate(*ranked(each)).count_range[0] for each in (picked, polled)]
    assert least[1] > 2 * least[0]


def test_with_only_something_to_avoid_all_the_rest_matches():
    space, (_, avoided, _), words = things_and_words()
    assert np.mean(matches(*ranked(marked(space, avoided=words[1]))) == ~avoided) > 0.9


def test_a_first_round_from_an_example_asks_about_a_sure_match_too():
    space, topic = clusters(24, topics=3, width=64, noise=0.2)
    evidence, ranking = search(space, topic == 0, 1)
    assert evidence.relevant[1:].any() and np.array_equal(matches(evidence, ranking), topic == 0)


@pytest.mark.parametrize("picks", [1, 10])
def test_picked_yeses_leave_the_matches_of_a_search_that_only_avoids(picks):
    space, (_, avoided, _), words = things_and_words()
    yes = np.flatnonzero(~avoided)[:picks]
    evidence = replace(marked(space, yes, avoided=words[1]), rounds=np.ones(picks, int))
    assert np.mean(matches(*ranked(evidence)) == ~avoided) > 0.9
    assert auto.outline(ranked(evidence)[1], yes[0]) is None and not len(auto.doubted(evidence))
    known = np.isin(np.arange(len(space)), top_ten(evidence))
    assert not matches(*ranked(replace(evidence, shows_avoided=known)))[known].any()


def test_a_search_that_only_avoids_is_counted_and_finished():
    space, topic, texts = named_things(300, 5)
    start = evidence_of(space, avoided=unit(texts[0] - texts.mean(axis=0)))
    least, most = auto.estimate(*answered(start, topic != 0, 1)).count_range
    assert 150 < least <= 240 <= most
    finished = answered(start, topic != 0, 3)
    assert np.mean(matches(*finished) == (topic != 0)) > 0.97 and auto.estimate(*finished).settled


def test_all_that_is_left_of_a_small_library_may_match():
    space, topic = clusters(24, topics=3, width=64, noise=0.2)
    evidence = evidence_of(space, np.flatnonzero(topic == 0)[:5], np.flatnonzero(topic != 0))
    assert np.array_equal(matches(*ranked(evidence)), topic == 0)
    assert auto.estimate(*ranked(evidence)).count_range[1] == 8


def test_a_handful_of_clear_matches_is_mostly_done_in_three_rounds():
    space, topic, texts = named_things(300, 60)
    starts = [evidence_of(space, wanted=unit(text - texts.mean(axis=0))) for text in texts[:8]]
    ends = [answered(start, topic == n, 3) for n, start in enumerate(starts)]
    assert all(np.array_equal(matches(*end), topic == n) for n, end in enumerate(ends))
    assert sum(auto.estimate(*end).settled for end in ends) >= 5


def noun(name):
    nouns, vectors, mean = vocabulary()
    return unit(vectors.at(np.flatnonzero(nouns == name)).decoded()[0] + mean)


@pytest.mark.parametrize("count", [1, 20])
def test_a_dog_comes_before_signs_that_say_dog(count):
    vectors = unit(np.random.default_rng(0).normal(size=(500, 768)))
    vectors -= np.outer(vectors @ noun("dog"), 0.8 * noun("dog"))
    vectors[:count] += (0.08 if count > 1 else 0.045) * noun("dog")
    space, signs = Space(vectors.astype("f4"), {"words": slice(0, 768)}), np.arange(500) >= 490
    evidence, ranking = ranked(evidence_of(space, wanted=noun("dog"), written=signs))
    found = matches(evidence, ranking)
    assert found[signs].all() and found[:count].mean() > 0.7
    assert ranking.scores[found & ~signs].min() > ranking.scores[signs].max()


def test_an_understated_subject_needs_less_of_a_fit_to_be_taken_as_there():
    faint, absent = (np.linspace(best**0.25, 0, 500) ** 4 for best in (0.11, 0.06))
    shown = [
        guess_of(fits, np.ones(500), is_understated=is_understated).shown
        for fits, is_understated in ((faint, False), (faint, True), (absent, True))
    ]
    assert shown[0] <= 2 and shown[1] > 20 and shown[2] <= 2


def test_a_handful_from_an_example_brings_no_crowd_in_a_large_library():
    space, topic = clusters(50_000, topics=12_500, width=64, noise=0.5)
    assert matches(*search(space, topic == 0, 0)).sum() < 100
    evidence, ranking = search(space, topic == 0, 3)
    least, most = auto.estimate(evidence, ranking).count_range
    assert np.array_equal(matches(evidence, ranking), topic == 0) and least == 4 and most < 100
