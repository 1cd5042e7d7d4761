"""make_vocabulary.py WORDNET: write resources/vocabulary.npz. It takes about five minutes.

WORDNET is the folder of WordNet 3.0's files, such as /usr/share/wordnet from Debian's wordnet-base.
Run this after any change to the text tower or the prompts. The nouns are chosen by rule,
from WordNet and SigLIP 2's tokenizer alone.
"""

import sys
from pathlib import Path

import numpy as np

from goed_desktop.arrays import vocabulary
from goed_desktop.arrays.quantised import Quantised
from goed_desktop.base import locations
from goed_desktop.library.features import words

# WordNet's lexicographer files.
THINGS = {5, 6, 13, 17, 20}  # Animals, artefacts, food, natural objects and plants.
OTHERS = {8, 15, 18, 27}  # Parts of the body, places, people and substances.


def entries(path):
    return (line.split() for line in path.read_text("utf-8").splitlines() if line[0] != " ")


def nouns(folder):
    """Common nouns whose first sense can be seen. Their words are each one token.

    A pair of words, or a noun that is no thing, must also occur in WordNet's tagged texts.
    """
    senses = {entry[0]: entry for entry in entries(folder / "data.noun")}
    for entry in entries(folder / "index.noun"):
        lemma, count = entry[0], int(entry[2])
        noun, is_tagged = lemma.replace("_", " "), int(entry[-count - 1]) > 0
        own = (senses[number] for number in entry[-count:])
        kinds = [int(s[1]) for s in own if lemma in s[4 : 4 + 2 * int(s[3], 16) : 2]]
        length = len(noun.split())
        if not (kinds and len(noun) > 2 and noun.replace(" ", "").isalpha()):
            continue
        if length == 1:
            is_wanted = kinds[0] in THINGS or (kinds[0] in OTHERS and is_tagged)
        else:
            is_wanted = length == 2 and kinds[0] in THINGS and is_tagged
        if is_wanted and np.count_nonzero(words.tokens_of(f" {noun}")) == length + 1:
            yield noun


def main(folder):
    words.WORDS.prepare()
    chosen = list(nouns(Path(folder)))
    vectors = np.array([words.prompted(noun) for noun in chosen])
    mean = vectors.mean(axis=0)
    coded = Quantised.of(vectors - mean)._asdict()
    file = locations.resource(vocabulary.FILE)
    np.savez_compressed(file, nouns=chosen, mean=mean, **coded)


if __name__ == "__main__":
    main(*sys.argv[1:])
