import shutil
from pathlib import Path

import numpy as np

from goed_desktop.base.locations import resource
from goed_desktop.organise import subject_names
from goed_desktop.organise.subjects import find_subjects
from goed_desktop.search.library import Library


def test_the_shipped_names_are_those_of_the_list():
    lines = (Path(__file__).parents[2] / "packaging/subjects.txt").read_text("utf-8").splitlines()
    with np.load(resource(subject_names.FILE)) as file:
        assert file["names"].tolist() == [line.split(": ")[0] for line in lines]
        assert len(file["codes"]) == sum(len(line.split(", ")) for line in lines)


def test_subjects_have_everyday_names_and_none_is_offered_without_one(shared, tmp_path):
    for kind in ("sp_ski", "sc_firewrk", "wl_horse", "obj_moleculr"):
        for photo in sorted((shared / "corel80" / kind).iterdir())[:12]:
            (tmp_path / "photos" / kind).mkdir(parents=True, exist_ok=True)
            shutil.copy(photo, tmp_path / "photos" / kind)

    def subjects(features):
        library = Library(tmp_path / "photos", features)
        library.index()
        corpus = library.corpus()
        return {
            each.name: {corpus.photos.path(row).parent.name for row in each.rows}
            for each in find_subjects(corpus, np.zeros(len(corpus), bool))
        }

    named = {"Skiing": {"sp_ski"}, "Fireworks": {"sc_firewrk"}, "Horses": {"wl_horse"}}
    assert subjects(["visual", "words"]) == named
    assert subjects(["visual"]) == {}
