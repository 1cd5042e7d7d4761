"""How well people are grouped and learnt, against DBSCAN at its best threshold.

The 14 faces of each of 75 people are pasted into scenes, among one face each of 75 strangers.
A face that the detector misses counts against recall.
"""

import numpy as np

from benchmarks.harness import SHARE, TUNING_FLAG, fail_unless, sized
from benchmarks.people import pasted, user
from goed_desktop import Library

OPTIONS = TUNING_FLAG
PRINTS = (rf"Ours: precision {SHARE}, recall {SHARE}", rf"One round: recall {SHARE}")
PAIRS = sized(10, 1)


def main(options):
    pasted.use_models(options.source)
    tuning, reporting = pasted.halves(options.source)
    people, strangers = (tuning, reporting) if options.tuning else (reporting, tuning)
    folder = options.keep / f"pasted-{'tuning' if options.tuning else 'reporting'}"
    labels = pasted.make(options.source, people, strangers, folder)
    faces = Library(folder).people().faces
    truth, every = pasted.who(faces, labels), len(people) * user.FACES_EACH
    print(f"Found {(truth >= 0).sum() / every:.3f} of {every:,} faces in {len(labels)} photos")

    precision, recall = user.largest_groups(faces.group, truth)
    print(f"Ours: precision {precision:.3f}, recall {recall:.3f}")
    cosine, peer = user.best_dbscan(faces, truth)
    print(
        "DBSCAN at {:.2f}: precision {:.3f}, recall {:.3f}".format(
            cosine, *user.largest_groups(peer, truth)
        )
    )

    def after(rounds, lots):
        """Each lot of people is taught afresh, with nobody else named."""
        taught = ((user.taught(faces, truth, lot, rounds), lot) for lot in lots)
        counts = [user.right_and_wrong(done, truth, each) for done, lot in taught for each in lot]
        return np.mean(counts, axis=0)[0] / user.FACES_EACH, np.sum(counts, axis=0)[1]

    one_round, wrong = after(1, [[person] for person in range(len(people))])
    print(f"One round: recall {one_round:.3f}, with {wrong} wrong names")
    pairs = user.most_alike(faces, truth, PAIRS)
    for rounds in range(3):
        reached, wrong = after(rounds, pairs)
        print(f"Look-alikes after {rounds} rounds: recall {reached:.3f}, {wrong} wrong names")
    for name, groups in (("DBSCAN's", peer), ("Our", faces.group)):
        counts = [user.corrections(groups, truth, pair, 0.95) for pair in pairs]
        print(f"{name} groups of them need {sum(counts)} corrections, each found by the user")
    fail_unless(
        precision >= 0.99 and recall >= 0.92 and one_round >= 0.97 and reached >= 0.95 and not wrong
    )
