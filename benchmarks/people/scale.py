"""Grouping and answering among 200,000 made-up faces.

Half are of 20 people, 15% of 500 others, and the rest of strangers, two to a photo over 20 years.
The vectors scatter as SFace's do: a cosine of about 0.52 within a person and 0.09 between two.
"""

import resource
from contextlib import closing
from dataclasses import replace

import numpy as np

from benchmarks.harness import COUNT, NUMBER, SHARE, fail_unless, sized
from benchmarks.meters import cpu_timed
from goed_desktop.library.faces import cache
from goed_desktop.library.photos import Photos
from goed_desktop.organise.people import edits
from goed_desktop.organise.people.questions import questions
from goed_desktop.organise.people.roster import Verdict, called
from goed_desktop.storage.people import Editor, load_people
from goed_desktop.storage.store import Store
from goed_desktop.vision.faces.description import FOUND

FACES, NAMED = sized(200_000, 1000), sized(100, 3)
PRINTS = (rf"precision {SHARE}", rf"moved {COUNT} faces", rf"An answer: {NUMBER} ms")


def made_up(chance):
    """Stores the faces of each photo, and returns who they are."""
    family, friends, photos = FACES // 2, FACES * 15 // 100, FACES // 2
    others = np.r_[
        20 + chance.integers(FACES // 400, size=friends), FACES + np.arange(photos - friends)
    ]
    truth = np.c_[chance.integers(20, size=family), chance.permutation(others)]
    spread = np.geomspace(1, 0.3, 128)

    def directions(count):
        vectors = chance.standard_normal((count, 128), np.float32) * spread.astype(np.float32)
        return vectors / np.linalg.norm(vectors, axis=1, keepdims=True)

    common, known = directions(1), directions(20 + FACES // 400)
    for start in range(0, photos, 5000):
        who = truth[start : start + 5000].ravel()
        own = np.where((who < FACES)[:, None], known[who % len(known)], directions(len(who)))
        found = np.zeros(len(who), FOUND)
        found["weight"] = (1.2 - chance.exponential(0.2, len(who))).clip(0.2, 1)
        noise = directions(len(who)) * (1.15 - 0.5 * found["weight"][:, None])
        vectors = 0.3 * common + 0.66 * own + noise
        found["code"] = np.rint(vectors * 127 / np.abs(vectors).max(axis=1, keepdims=True))
        found["box"] = [(0.1, 0.1, 0.4, 0.4), (0.6, 0.1, 0.9, 0.4)] * (len(who) // 2)
        cache.store(dict(enumerate(found.reshape(-1, 2), start)))
    return truth


def main(options):
    truth = made_up(np.random.default_rng(0))
    photos = replace(Photos.unnamed(len(truth)), date=np.linspace(1e9, 1.63e9, len(truth)))
    with closing(Store(options.scratch / "searches.sqlite")) as store:
        people, seconds = cpu_timed(load_people, store, photos.take(np.arange(len(photos) - 1)))
        megabytes = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024
        print(f"Grouping {len(people.faces):,} faces: {seconds:.1f} s and {megabytes:.0f} MB")
        people, again = cpu_timed(load_people, store, photos)
        print(f"Loading them, with one new photo: {again:.1f} s")
        records = people.faces.records
        who = truth[records["hash"], (records["box"][:, 0] > 0.5).astype(int)]
        groups = people.groups()
        shares = [
            counts.max() / np.array([counts.sum(), (who == counts.argmax()).sum()])
            for counts in (np.bincount(who[people.rows_of(each)]) for each in groups[:NAMED])
        ]
        precision, recall = np.mean(shares, axis=0)
        print(f"{len(groups):,} groups, at the top precision {precision:.3f}, recall {recall:.3f}")

        editor, naming, answering, moved = Editor(store, people), [], [], 0

        def shown(edit, name):
            people = editor.apply(edit)
            return people.groups(), questions(people, called(people.roster, name))

        for number, group in enumerate(groups[:NAMED]):
            name = f"Person {number}"
            naming.append(cpu_timed(shown, edits.name(editor.people, group, name), name)[1])
        for person in editor.people.persons[:: max(1, NAMED // 20)]:
            asker, truly = (
                editor.people,
                np.bincount(who[editor.people.rows_of(editor.people.group_of(person))]).argmax(),
            )
            for question in questions(asker, person, 3):
                verdict = Verdict.YES if who[question.rows[0]] == truly else Verdict.NO
                edit, moved = (
                    edits.answer(asker, person, question, verdict),
                    moved + len(question.rows),
                )
                answering.append(cpu_timed(shown, edit, person.name)[1])
        _, loading = cpu_timed(load_people, store, photos)
    print(f"Naming a group: {1000 * np.median(naming):.0f} ms, at most {1000 * max(naming):.0f}")
    usual, slow = 1000 * np.percentile(answering, [50, 95])
    print(f"An answer: {usual:.0f} ms, and {slow:.0f} at the 95th percentile; moved {moved} faces")
    print(f"Loading them, with {NAMED} people named: {loading:.1f} s")
    fail_unless(seconds < 60 and megabytes < 1000 and slow < 100)
