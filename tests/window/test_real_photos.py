"""Whole jobs on real photos: a seeded part of the everyday scenes, searched by words."""

import csv
import random
import shutil
from collections import defaultdict

import pytest
from PySide6.QtWidgets import QLabel

from goed_desktop.library.features import FEATURES
from goed_desktop.library.features.feature import Feature

KITCHEN = {"stove", "oven", "kitchen island"}


@pytest.fixture(scope="module")
def labels(shared):
    found = defaultdict(set)
    with open(shared / "scenes" / "labels.csv", encoding="utf-8") as file:
        for row in csv.DictReader(file):
            found[shared / "scenes" / row["file"]].add(row["label"])
    return found


def copy_some(labels, folder, wanted, matches, others):
    """Fill a folder, and return the names of the matches in it."""
    folder.mkdir(parents=True)
    hits = sorted(path for path in labels if labels[path] & wanted)[matches]
    misses = sorted(path for path in labels if not labels[path] & wanted)
    random.Random(0).shuffle(misses)
    for path in hits + misses[others]:
        shutil.copyfile(path, folder / path.name)
    return {path.name for path in hits}


def search_by_words(user, words):
    FEATURES["words"].prepare()
    user.search_for(words)
    user.wait_until(lambda: len(user.results.tiles) and not user.workspace.results.outdated)
    user.settle()


def test_collect_every_photo_with_a_boat_and_copy_them_out(launch, labels, tmp_path):
    boats = copy_some(labels, tmp_path / "photos", {"boat"}, slice(12), slice(140))
    user = launch(tmp_path / "photos")
    search_by_words(user, "boat")
    for _ in range(3):
        user.answer_round(lambda path: path.name in boats)
    (out := tmp_path / "boats").mkdir()
    user.command("copy_to")
    user.accept(out)
    copied = {path.name for path in out.iterdir()}
    assert len(copied & boats) >= 11 and len(copied - boats) <= 1
    assert user.notice == f"Copied {len(copied)} photos."


def test_two_things_at_once_find_their_photos_before_any_answer(launch, labels, tmp_path):
    boats = copy_some(labels, tmp_path / "photos", {"boat"}, slice(20), slice(100))
    user = launch(tmp_path / "photos")
    search_by_words(user, "boat on water")
    found = {path.name for path in user.matches()}
    assert len(found & boats) >= 8 and len(found - boats) <= 3
    search_by_words(user, "dog on a boat")
    assert len(user.matches()) <= 2


def test_a_saved_search_for_kitchens_finds_the_ones_added_later(launch, labels, tmp_path):
    kitchens = copy_some(labels, tmp_path / "photos", KITCHEN, slice(25), slice(100))
    user = launch(tmp_path / "photos")
    search_by_words(user, "kitchen")
    for _ in range(2):
        user.answer_round(lambda path: path.name in kitchens)
    user.press("Ctrl+S")
    user.accept()
    user.press("Ctrl+W")
    user.quit()
    later = copy_some(
        labels, tmp_path / "photos" / "later", KITCHEN, slice(25, 31), slice(100, 120)
    )
    user = launch()
    searches = user.window.sidebar.searches
    user.wait_until(lambda: searches.topLevelItem(0).text(1).endswith("•"))
    assert searches.topLevelItem(0).text(0) == "Kitchen"
    searches.setFocus()
    user.press("Home", "Return")
    user.pick(user.window.page.results.view, "New matches")
    new = {path.name for path in user.paths(user.results)}
    assert len(new & later) >= 4 and len(new - later) <= 2


def test_words_ask_for_the_download_and_nothing_starts_unasked(user, monkeypatch):
    monkeypatch.setattr(Feature, "is_ready", lambda feature: feature.name != "words")
    user.press("Ctrl+F")
    user.type("b")
    user.press("Return")
    assert any("1.5 GB" in label.text() for label in user.dialog().findChildren(QLabel))
    user.push("Cancel", user.dialog())
    assert not user.workspace.library.has_words and user.query.is_empty
