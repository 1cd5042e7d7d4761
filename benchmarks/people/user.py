"""A simulated user who knows who every face is, and DBSCAN as the peer."""

import numpy as np
from sklearn.cluster import DBSCAN

from goed_desktop.organise.people import edits
from goed_desktop.organise.people.people import People
from goed_desktop.organise.people.questions import questions
from goed_desktop.organise.people.roster import Verdict, called

FACES_EACH = 14


def largest_groups(groups, truth):
    """The mean precision and recall of each person's largest group. Missed faces count."""
    shares = []
    for person in np.unique(truth[truth >= 0]):
        counts = np.bincount(groups[truth == person])
        shares.append(counts.max() / np.array([(groups == counts.argmax()).sum(), FACES_EACH]))
    return np.mean(shares, axis=0)


def taught(faces, truth, persons, rounds):
    """Names each person's largest group, and answers rounds of questions about each."""
    people = People(faces, {})

    def say(edit):
        nonlocal people
        people = People(faces, edit(people.roster), people)

    for person in persons:
        free = np.flatnonzero((truth == person) & ~people.is_confirmed)
        if not len(free):  # All in someone else's group: the user clicks one and names it.
            say(edits.name_faces(people, [faces[np.argmax(truth == person)]], str(person)))
            continue
        largest = free[faces.group[free] == np.bincount(faces.group[free]).argmax()]
        if (group := people.group_of(faces[largest[0]])).person:
            say(edits.split(people, group, [faces[row] for row in largest], str(person)))
        else:
            say(edits.name(people, group, str(person)))
    for person in [*persons] * rounds:
        who, asker = called(people.roster, str(person)), people
        for question in questions(asker, who):
            are_right = truth[faces.by_key.first([face.key for face in question.shown])] == person
            if are_right.all() or not are_right.any():
                verdict = Verdict.YES if are_right[0] else Verdict.NO
                say(edits.answer(asker, who, question, verdict))
            else:  # A mixed tile is answered face by face.
                for face, is_right in zip(question.shown, are_right, strict=True):
                    edit = edits.confirm if is_right else edits.take_out
                    say(edit(people, people.group_of(who), [face]))
    return people


def right_and_wrong(people, truth, person):
    named = truth[people.rows_of(people.group_of(called(people.roster, str(person))))]
    return (named == person).sum(), (named != person).sum()


def most_alike(faces, truth, count):
    persons = np.unique(truth[truth >= 0])
    means = np.array([faces.vectors[truth == person].mean(axis=0) for person in persons])
    means /= np.linalg.norm(means, axis=1, keepdims=True)
    ones, others = np.triu_indices(len(persons), 1)
    best = np.argsort(-(means @ means.T)[ones, others])[:count]
    return list(zip(persons[ones[best]], persons[others[best]], strict=True))


def best_dbscan(faces, truth):
    """Its groups at the threshold and the core size that give the best F1 on these very faces."""
    found = {}
    for cosine in np.arange(0.3, 0.7, 0.01):
        for core in (1, 3):
            groups = DBSCAN(1 - cosine, min_samples=core, metric="cosine").fit_predict(
                faces.vectors
            )
            found[cosine, core] = np.where(groups < 0, len(groups) + np.arange(len(groups)), groups)
    best = min(found, key=lambda key: (1 / largest_groups(found[key], truth)).sum())
    return best[0], found[best]


def corrections(groups, truth, persons, recall):
    """What it takes, after naming each one's largest group, to reach this with no wrong name.

    One correction takes out a face or a whole other person, or brings in a part of another group.
    """
    count, right, parts = 0, 0, []
    for person in persons:
        sizes = np.bincount(groups[truth == person])
        others = truth[(groups == sizes.argmax()) & (truth != person)]
        count += (others < 0).sum() + len(np.unique(others[others >= 0]))
        largest, *rest = sorted(sizes[sizes > 0], reverse=True)
        right, parts = right + largest, parts + rest
    reached = right + np.cumsum([0, *sorted(parts, reverse=True)])
    return int(
        count + min(np.searchsorted(reached, recall * FACES_EACH * len(persons)), len(parts))
    )
