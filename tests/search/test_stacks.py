import os
import shutil
from dataclasses import replace

import numpy as np
import pytest
from PIL import ImageEnhance

from goed_desktop import Library
from goed_desktop.library.photos import Photos
from goed_desktop.search.corpus.stacks import find_stacks
from tests.scenes import invoice, landscape, shot_at


def stacks_in(folder, feature):
    library = Library(folder, [feature])
    library.index()
    corpus = library.corpus()
    stacks = {}
    for row, stack in enumerate(corpus.stacks):
        stacks.setdefault(stack, []).append(corpus.photos.path(row).name)
    return sorted(names for names in stacks.values() if len(names) > 1)


@pytest.mark.parametrize("feature", ["visual", "classic"])
def test_real_files(tmp_path, feature):
    landscape(0).save(tmp_path / "a.jpg", quality=95, exif=shot_at(0))
    landscape(0, shift=12).save(tmp_path / "a burst.jpg", quality=95, exif=shot_at(1))
    landscape(0, shift=4).save(tmp_path / "a later.jpg", quality=95, exif=shot_at(40))
    landscape(1).save(tmp_path / "b.jpg", quality=95, exif=shot_at(2))
    landscape(1).resize((400, 300)).save(tmp_path / "b small.jpg", quality=90)
    landscape(1).save(tmp_path / "b.webp", quality=90)
    for total in (10, 20, 30):
        invoice(total).save(tmp_path / f"invoice {total}.png")
        invoice(total + 1).save(tmp_path / f"scan {total}.jpg", exif=shot_at(50 + total // 10))
    shutil.copy(tmp_path / "invoice 10.png", tmp_path / "invoice copy.png")
    found = stacks_in(tmp_path, feature)
    assert found == [
        ["a burst.jpg", "a.jpg"],
        ["b small.jpg", "b.jpg", "b.webp"],
        ["invoice 10.png", "invoice copy.png"],
    ]


@pytest.mark.parametrize("fraction", [None, "35"])
def test_edits_that_keep_their_date_are_no_burst(tmp_path, fraction):
    for second in (0, 1):
        frame, tags = landscape(0, shift=12 * second), shot_at(second, fraction)
        frame.save(tmp_path / f"shot {second}.jpg", quality=95, exif=tags)
        os.utime(tmp_path / f"shot {second}.jpg", (1e9, 1e9))
        frame.convert("L").save(tmp_path / f"grey {second}.jpg", exif=tags)
        brighter = ImageEnhance.Brightness(frame).enhance(1.1)
        brighter.save(tmp_path / f"brighter {second}.jpg", exif=shot_at(second))
    assert stacks_in(tmp_path, "visual") == [["shot 0.jpg", "shot 1.jpg"]]


def table(count, **columns):
    """Unrelated photos and their vectors, but for the columns given."""
    chance = np.random.default_rng(0)
    plain = {"width": 400, "height": 300, "fingerprint": chance.integers(1, 2**63, count)}
    columns = {name: np.resize(value, count) for name, value in (plain | columns).items()}
    return replace(Photos.unnamed(count), **columns), chance.normal(size=(count, 64))


def test_a_raw_joins_its_jpeg_but_not_a_namesake():
    photos, vectors = table(
        6,
        folder=[0, 0, 0, 0, 0, 1],
        name=[b"a.cr2", b"a.jpg", b"a.x.jpg", b"b.cr2", b"b.jpg", b"a.jpg"],
        format=[b"RAW", b"JPEG", b"JPEG", b"RAW", b"JPEG", b"JPEG"],
        taken=[5.0, 5, 5, 100, 9000, 5],
    )
    assert find_stacks(photos, vectors).tolist() == [0, 0, 2, 3, 4, 5]


def test_a_slow_drift_does_not_chain():
    photos, _ = table(60, camera=1, taken=np.arange(60.0), fingerprint=12345)
    angles = np.arange(60) / 20
    stacks = find_stacks(photos, np.stack([np.cos(angles), np.sin(angles)], axis=1))
    assert stacks[1] == 0
    assert max(np.ptp(angles[stacks == stack]) for stack in stacks) < np.arccos(0.9) * 2


def test_two_cameras_make_no_burst():
    photos, vectors = table(2, camera=[1, 2], taken=0.0, fingerprint=[1, 0xFFF])
    assert find_stacks(photos, vectors[[0, 0]]).tolist() == [0, 1]


def test_copies_pairs_and_bursts_join_up_under_the_lowest_row():
    photos, vectors = table(
        5,
        folder=[0, 1, 1, 1, 1],
        name=[b"sent.jpg", b"a.cr2", b"a.jpg", b"b.cr2", b"b.jpg"],
        format=[b"JPEG", b"RAW", b"JPEG", b"RAW", b"JPEG"],
        taken=[np.nan, 5, 5, 6, 6],
        camera=[0, 1, 1, 1, 1],
        copy_group=[4, 1, 2, 3, 4],
        fingerprint=12345,
    )
    assert find_stacks(photos, vectors[[0] * 5]).tolist() == [0] * 5


@pytest.mark.parametrize("count", [0, 1, 5])
def test_blank_pictures_and_tiny_libraries(count):
    stacks = find_stacks(Photos.unnamed(count), np.zeros((count, 4)))
    assert stacks.tolist() == list(range(count))
