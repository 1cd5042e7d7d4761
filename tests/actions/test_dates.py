import json
from datetime import datetime

import pytest

from goed_desktop.actions import undo
from goed_desktop.actions.dates import EPOCH, set_dates
from goed_desktop.library.facts.reader import read_facts
from goed_desktop.media.metadata.embedded import embedded_facts
from goed_desktop.media.metadata.rdf import Properties
from tests.actions.test_keywords import SEA, described, items, packet
from tests.described import photo

EXIF = "http://ns.adobe.com/exif/1.0/"
OLD = "2001-02-03T04:05:06+02:00"


def taken(path):
    beside = sorted(path.parent.glob(f"{path.name}.*"))
    [date] = read_facts(path.name, embedded_facts(path), beside).dates
    return date.seconds


@pytest.mark.parametrize(
    "before",
    [
        None,
        described(f'{SEA}<e:DateTimeOriginal xmlns:e="{EXIF}">{OLD}</e:DateTimeOriginal>'),
        packet(
            f"<r:Description xmlns:e='{EXIF}' xmp:Label=\"> e:DateTimeOriginal='x'\"\n"
            f" e:DateTimeOriginal = '{OLD}'>{SEA}</r:Description>"
        ),
    ],
)
def test_a_date_replaces_the_sidecars_own_and_can_be_undone(do, tree, tmp_path, before):
    photo(path := tmp_path / "a.jpg", "2012:07:01 10:00:00")
    sidecar = tmp_path / "a.jpg.xmp"
    if before:
        sidecar.write_bytes(before)
    was, moment = tree(), datetime(1970, 1, 1, 12)  # A camera's 1970 would be taken for unset.
    first = do(set_dates, [path], {path: datetime(1999, 1, 1)})
    second = do(set_dates, [path], {path: moment})
    assert taken(path) == (moment - EPOCH).total_seconds()
    said = Properties(sidecar.read_bytes())
    assert said.all(f"{{{EXIF}}}DateTimeOriginal") == ["1970-01-01T12:00:00"]
    assert items(sidecar) == (["sea"] if before else [])
    assert sidecar.read_bytes().count(b"'x'") == (before or b"").count(b"'x'")
    assert do(set_dates, [path], {path: moment}).skipped == 1
    do(undo, second.action)
    do(undo, first.action)
    assert tree() == was


def test_a_set_date_beats_takeout_and_an_editor_that_puts_the_cameras_back(do, tmp_path):
    photo(path := tmp_path / "a.jpg", "2012:07:01 10:00:00")
    takeout = {"title": "a.jpg", "photoTakenTime": {"timestamp": "1500000000"}}
    (tmp_path / "a.jpg.json").write_text(json.dumps(takeout))
    own = datetime(2012, 7, 1, 10)
    assert taken(path) != (own - EPOCH).total_seconds()
    do(set_dates, [path], {path: own})
    assert taken(path) == (own - EPOCH).total_seconds()
    do(set_dates, [path], {path: datetime(1985, 6, 1)})
    sidecar = tmp_path / "a.jpg.xmp"
    sidecar.write_text(sidecar.read_text().replace("1985-06-01T00", "2012-07-01T10", 2))
    assert taken(path) == (datetime(1985, 6, 1) - EPOCH).total_seconds()
