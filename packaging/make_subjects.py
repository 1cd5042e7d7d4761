"""make_subjects.py: write resources/subjects.npz from subjects.txt. It takes about a minute.

Each line there is a name that a suggested subject may have, and the phrases that stand for it.
Things come before their settings, since the earlier of two close names wins.
Run this after any change to that list, and after make_vocabulary.py.
"""

from pathlib import Path

import numpy as np

from goed_desktop.arrays.quantised import Quantised
from goed_desktop.arrays.vocabulary import vocabulary
from goed_desktop.base import locations
from goed_desktop.library.features import words
from goed_desktop.organise import subject_names


def main():
    words.WORDS.prepare()
    lines = Path(__file__).with_name("subjects.txt").read_text("utf-8").splitlines()
    table = {name: rest.split(", ") for name, rest in (line.split(": ") for line in lines)}
    vectors = np.array([words.prompted(phrase) for each in table.values() for phrase in each])
    starts = np.cumsum([0, *map(len, table.values())])[:-1]
    coded = Quantised.of(vectors - vocabulary().mean)._asdict()
    file = locations.resource(subject_names.FILE)
    np.savez_compressed(file, names=list(table), starts=starts, **coded)


if __name__ == "__main__":
    main()
