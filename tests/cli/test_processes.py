"""Real processes, on bad days."""

import json
import os
import shutil
import subprocess
import sys
import time

import pytest

from benchmarks.kills import actions as kills_actions
from benchmarks.kills import marks as kills
from goed_desktop import Library
from goed_desktop.library.features import FEATURES
from tests.pictures import make_album

PROGRAM = [sys.executable, "-m", "goed_desktop"]


def start(*words, program=PROGRAM, **environment):
    return subprocess.Popen(
        [*program, *map(str, words)],
        env=os.environ | environment,
        encoding="utf-8",
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
    )


def start_window(album, **environment):
    """The window, and how to ask it to end. Windows has no signal that another process can send."""
    if os.name != "nt":
        return (window := start(album, **environment)), window.terminate
    asked = album.with_name("asked to end")
    code = f"""
import os, signal, sys, threading, time
from goed_desktop.cli import main
def wait():
    while not (os.path.exists({str(asked)!r}) and callable(signal.getsignal(signal.SIGTERM))):
        time.sleep(0.05)
    signal.raise_signal(signal.SIGTERM)
threading.Thread(target=wait, daemon=True).start()
sys.exit(main())
"""
    return start(album, program=[sys.executable, "-c", code], **environment), asked.touch


def models_in(folder):
    return dict.fromkeys(("XDG_CACHE_HOME", "WIN_PD_OVERRIDE_LOCAL_APPDATA"), str(folder))


def finish(process):
    out, err = process.communicate(timeout=300)
    assert "Traceback" not in err
    return process.returncode, out, err


def wait_for_vectors(home, process):
    while not any(home.glob("cache/vectors/*/*.joblib")):
        assert process.poll() is None
        time.sleep(0.05)


def test_kills_lose_no_mark_and_spoil_no_vector(tmp_path):
    figures = kills.measure(5, tmp_path, seed=2)
    assert figures["marks shown"] > 0
    assert figures["marks lost"] == figures["photos missing at the end"] == 0
    assert figures["wrong vectors among 100"] == 0


def test_kills_during_actions_lose_and_strand_no_file(tmp_path):
    figures = kills_actions.measure(3, tmp_path, photos=30)
    assert figures["files lost"] == figures["files stranded"] == 0
    assert figures["actions left half done"] == 0


def test_the_window_and_two_commands_index_one_folder_at_once(tmp_path):
    FEATURES["visual"].prepare()
    album = make_album(tmp_path / "photos", each=30)
    window, end = start_window(album)
    runs = [start("index", album, "--json") for _ in range(2)]
    assert [json.loads(finish(run)[1])["photos"] for run in runs] == [90, 90]
    end()
    assert finish(window)[0] == 0
    assert Library(album).index().computed == 0


def test_closing_in_mid_work_exits_cleanly_and_keeps_the_work(tmp_path, home):
    album = make_album(tmp_path / "photos", each=300)
    window, end = start_window(album, DBUS_SESSION_BUS_ADDRESS="disabled:")
    wait_for_vectors(home, window)
    end()
    status, _, err = finish(window)
    assert status == 0 and "portal" not in err
    assert 0 < Library(album).inventory().photos.ready.sum() < 900
    assert not (home / "data" / "log.txt").read_text()


@pytest.mark.skipif(os.name == "nt", reason="Windows cannot limit a process's files")
@pytest.mark.parametrize("room", [0, 20_000, 60_000])
def test_a_full_disk_is_a_clear_message_and_does_no_harm(album, room):
    limited = (
        f"import resource, sys; resource.setrlimit(resource.RLIMIT_FSIZE, ({room}, {room}));"
        "from goed_desktop.cli import main; sys.exit(main())"
    )
    status, _, err = finish(
        start("index", album, "--features", "classic", program=[sys.executable, "-Bc", limited])
    )
    assert status == 2 and "the cache in" in err.splitlines()[-1]
    assert room or "the disk is full" in err.splitlines()[-1]
    report = Library(album, "classic").index()
    assert (report.photos, report.skipped) == (24, [])


def test_a_home_that_cannot_be_written_is_a_clear_message(album):
    status, _, err = finish(start("index", album, GOED_DESKTOP_HOME=f"{__file__}/home"))
    assert status == 2 and "Cannot create" in err


def test_with_no_network_and_no_model_it_says_so_and_uses_classic(album, tmp_path):
    offline = models_in(tmp_path) | {"HF_HUB_CACHE": str(tmp_path), "HF_HUB_OFFLINE": "1"}
    status, out, err = finish(
        start("search", album, "--like", album / "boats" / "00.jpg", **offline)
    )
    assert (status, len(out.splitlines())) == (0, 24) and "classic" in err
    status, _, err = finish(start("index", album, "--features", "visual", **offline))
    assert status == 2 and "download" in err


def test_with_the_model_on_disk_no_socket_is_opened(album):
    FEATURES["visual"].prepare()
    watched = (
        "import os, sys; sys.addaudithook(lambda event, _: event in"
        " ('socket.connect', 'socket.getaddrinfo', 'socket.sendto') and os._exit(9));"
        "from goed_desktop.cli import main; sys.exit(main())"
    )
    photo = album / "boats" / "00.jpg"
    assert (
        finish(start("search", album, "--like", photo, program=[sys.executable, "-c", watched]))[0]
        == 0
    )


def test_removing_the_models_spares_other_programs_downloads(tmp_path):
    ours = FEATURES["visual"].model
    for repository, revision in ((ours.repository, ours.revision), ("other/model", "a" * 40)):
        folder = tmp_path / "hub" / f"models--{repository.replace('/', '--')}"
        for part in ("blobs", f"snapshots/{revision}"):
            (folder / part).mkdir(parents=True)
        weights = folder / "snapshots" / revision / "weights"
        if os.name != "nt":  # There, the hub keeps the file itself.
            weights.symlink_to(folder / "blobs" / "weights")
        weights.write_bytes(bytes(1000))
    code = (
        "from goed_desktop.indexing.housekeeping import *;"
        "print(model_bytes(), clear_models(), model_bytes())"
    )
    places = models_in(tmp_path) | {"HF_HUB_CACHE": str(tmp_path / "hub")}
    assert finish(start(code, program=[sys.executable, "-c"], **places))[1] == "1000 None 0\n"
    assert [each.name for each in (tmp_path / "hub").glob("models*")] == ["models--other--model"]


def test_any_alphabet_reaches_a_pipe(album):
    shutil.copy(album / "boats" / "00.jpg", album / "写真.jpg")
    status, out, _ = finish(start("duplicates", album))
    assert status == 0 and "写真.jpg" in out


@pytest.mark.skipif(os.name == "nt", reason="Windows has no ASCII locale")
@pytest.mark.parametrize(
    "locale",
    [{"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}, {"PYTHONIOENCODING": "ascii"}],
)
def test_commands_work_in_an_ascii_locale(tmp_path, locale):
    album = make_album(tmp_path / "фото", each=4)
    named = (album / "boats" / "01.jpg").rename(album / "boats" / "Café.jpg")
    like = ["search", album, "--features", "classic", "--like", album / "boats" / "00.jpg"]
    status, out, _ = finish(start(*like, "--mentions", "Café", **locale))
    assert (status, out) == (0, f"{named}\n")
    brief = ["--features", "classic", "--methods", "nearest", "--queries", 2, "--rounds", 1]
    status, out, _ = finish(start("evaluate", album, *brief, **locale))
    assert status == 0 and ("±" in out or r"\xb1" in out)
