from collections import Counter

import numpy as np

from goed_desktop.evaluation import tasks

TOPICS = {f"topic {n}": np.arange(n, 4800, 40) for n in range(40)}


def draw(how, queries, topics=TOPICS, size=4800):
    return how(topics, size, queries, np.random.default_rng(0))


def test_everyday_topics_take_turns_and_only_the_examples_leave_the_library():
    (batch,) = draw(tasks.held_out, 80)
    assert set(Counter(task.topic for task in batch.tasks).values()) == {2}
    assert all(task.example in TOPICS[task.topic] for task in batch.tasks)
    assert sorted(task.example for task in batch.tasks) == list(np.flatnonzero(~batch.database))


def test_a_small_topic_is_never_emptied_by_its_own_queries():
    batches = draw(tasks.held_out, 50, {"boat": np.arange(3)}, size=5)
    assert [batch.database[:3].sum() for batch in batches] == [2, 2, 2]


def test_five_folds_hold_a_fifth_of_each_topic_and_never_the_query():
    batches = draw(tasks.five_folds, 500)
    assert len({task.example for batch in batches for task in batch.tasks}) == 500
    assert (sum(batch.database for batch in batches) == 4).all()
    for batch in batches:
        assert {batch.database[rows].sum() for rows in TOPICS.values()} == {96}
        assert not batch.database[[task.example for task in batch.tasks]].any()


def test_the_small_set_has_thirty_classes_whose_every_photo_is_a_query():
    (batch,) = draw(tasks.thirty_classes, 10_000)
    assert list(Counter(task.topic for task in batch.tasks).values()) == [105] * 30
    assert sorted(task.example for task in batch.tasks) == list(np.flatnonzero(batch.database))


def test_random_starts_have_both_kinds_and_k0_marks():
    (batch,) = draw(tasks.random_marks, 280)
    assert batch.database.sum() == 700
    assert Counter(len(set(task.first_marks)) for task in batch.tasks) == {
        2: 70,
        4: 70,
        8: 70,
        16: 70,
    }
    for task in batch.tasks:
        assert batch.database[list(task.first_marks)].all()
        assert set(np.isin(task.first_marks, TOPICS[task.topic])) == {True, False}
