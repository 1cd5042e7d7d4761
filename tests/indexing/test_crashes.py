"""Real crashes, in processes of their own."""

import json
import subprocess
import sys

import pytest

from tests.pictures import make_album

_PROGRAM = """
import ctypes, json, os, sys, time, joblib
from goed_desktop import Library
from goed_desktop.media import decode
from goed_desktop.media.metadata import embedded

folder, where, how = sys.argv[1:]
module = decode if where == "decode_photo" else embedded
real, joblib.cpu_count = getattr(module, where), lambda: 6

def faulty(file, *arguments, **options):
    if file.name.endswith("bad.jpg"):
        time.sleep(0.1)
        os._exit(9) if how == "kill" else how == "crash" and ctypes.string_at(0)
    time.sleep(0.2 * (module is decode))  # So that its neighbours are open too.
    return real(file, *arguments, **options)

setattr(module, where, faulty)
report = Library(folder, "moments").index()
print(json.dumps([report.photos, [(each.path.name, each.reason) for each in report.skipped]]))
"""


def start(*arguments):
    done = subprocess.run([sys.executable, "-c", _PROGRAM, *arguments], capture_output=True)
    return None if done.returncode else json.loads(done.stdout)


@pytest.fixture
def folder(tmp_path):
    folder = make_album(tmp_path / "photos", each=2)
    (folder / "boats" / "00.jpg").rename(folder / "boats" / "bad.jpg")
    return folder


@pytest.mark.skipif(sys.platform == "win32", reason="ctypes turns the crash into an exception")
@pytest.mark.parametrize("where", ["decode_photo", "read_blocks"])
def test_the_file_that_crashed_a_decoder_is_skipped_at_the_next_start(folder, where):
    assert start(folder, where, "crash") is None
    assert start(folder, where, "crash") == [5, [["bad.jpg", "reading it crashed the program"]]]


def test_no_file_is_blamed_for_a_kill(folder):
    assert start(folder, "decode_photo", "kill") is None
    assert start(folder, "decode_photo", "fine") == [6, []]
