"""What users are given, tried as they meet it: the built program, the wheel and a git URL.

These take minutes and need `packaging/build.py` to have run, so pytest collects them only by name.
"""

import json
import os
import platform
import re
import shutil
import subprocess
import sys
import time
from pathlib import Path

import numpy as np
import pillow_heif
import pytest
from PIL import Image, ImageGrab, TiffImagePlugin

from goed_desktop.retrieval.methods import METHODS
from tests.pictures import NO_POOL, make_album
from tests.video.clips import RATE, write
from tests.writing import written

ROOT = Path(__file__).parents[2]
LINUX = sys.platform == "linux"
BUILT = {
    "linux": ROOT / f"dist/goed-desktop-linux-{platform.machine()}.run",
    "darwin": ROOT / "build/bundle/GOED Desktop.app/Contents/MacOS/goed-desktop",
    "win32": ROOT / "build/bundle/goed-desktop/goed-desktop.exe",
}[sys.platform]
TOOLS = "cat cp find grep mkdir mktemp mv readlink rm sed tail tar touch wc"

only_built = pytest.mark.parametrize("user", ["built"], indirect=True)
only_linux = pytest.mark.skipif(not LINUX, reason="drives an X server")


class User:
    """Someone with an empty home, no Python on the path and, on Linux, no network."""

    def __init__(self, program, home):
        self.program, self.home = program, home
        (home / "bin").mkdir()
        self.variables = {"HOME": str(home), "PATH": str(home / "bin"), "LANG": "C.UTF-8"}
        if LINUX:
            for tool in TOOLS.split():
                (home / "bin" / tool).symlink_to(shutil.which(tool))
            as_user = ["--map-current-user"] if os.geteuid() else []
            self.offline = [shutil.which("unshare"), "--net", *as_user]
        else:
            self.variables = os.environ | self.variables | {"GOED_DESKTOP_HOME": str(home)}
            self.offline = []

    def start(self, *arguments, online=False, **variables):
        return subprocess.Popen(
            [*([] if online else self.offline), self.program, *arguments],
            cwd=self.home,
            env=self.variables | variables,
            stdout=subprocess.PIPE,
            encoding="utf-8",
        )

    def run(self, *arguments, **options):
        with self.start(*arguments, **options) as process:
            output = process.stdout.read()
        assert process.returncode == 0
        return json.loads(output) if "--json" in arguments else output


@pytest.fixture(scope="module", params=["built", "wheel", "git"])
def user(request, tmp_path_factory):
    home = tmp_path_factory.mktemp("a home é")
    request.addfinalizer(lambda: shutil.rmtree(home))  # It grows to gigabytes.
    if request.param == "built":
        return User(BUILT, home)
    environment = home / "environment"
    source = f"git+{ROOT.as_uri()}"
    pip = [sys.executable, "-m", "pip", "--quiet"]
    if request.param == "wheel":
        subprocess.run([*pip, "wheel", "--no-deps", "--wheel-dir", home, ROOT], check=True)
        [source] = home.glob("*.whl")
    subprocess.run([sys.executable, "-m", "venv", "--without-pip", environment], check=True)
    subprocess.run([*pip, "--python", environment, "install", "--no-compile", source], check=True)
    # A package holds no model: this stands for its one download.
    shutil.copytree(ROOT / "build/staged/models", home / ".cache/goed-desktop/models")
    return User(environment / "bin/goed-desktop", home)


@pytest.fixture(scope="module")
def photos(tmp_path_factory):
    """Four red pictures with stripes and four blue ones with blots, in three formats."""
    folder, chance = tmp_path_factory.mktemp("photos"), np.random.default_rng(0)
    for number, suffix in enumerate(["jpg", "jpg", "heic", "dng"]):
        stripes = np.sin(np.arange(320) / (4 + number))[None] * np.ones((240, 1)) > 0
        blots = np.kron(chance.random((12, 16)), np.ones((20, 20))) > 0.5
        for name, mask, colour in (("red", stripes, (220, 0, 0)), ("blue", blots, (0, 0, 220))):
            pixels = np.where(mask[..., None], colour, 235).astype(np.uint8)
            save(Image.fromarray(pixels), folder / f"{name}{number}.{suffix}")
    return folder


@pytest.fixture(scope="module")
def video(tmp_path_factory):
    """Three red seconds and three blue ones, in HEVC and with sound."""
    frames = [Image.new("RGB", (128, 96), colour) for colour in ("red", "blue")]
    frames = [frame for frame in frames for _ in range(3 * RATE)]
    return write(tmp_path_factory.mktemp("videos") / "a.mov", frames, "libx265", tone=440)


def save(image, path):
    if path.suffix == ".heic":
        pillow_heif.from_pillow(image).save(path, enc_params=NO_POOL)
    elif path.suffix == ".dng":
        pixels = np.asarray(image, np.uint16) * 257
        y, x = np.indices(pixels.shape[:2])
        tags = TiffImagePlugin.ImageFileDirectory_v2()
        # An RGGB mosaic: its kind, the pattern's size and colours, and the DNG version.
        for tag, kind, value in (
            (262, 3, 32803),
            (33421, 3, (2, 2)),
            (33422, 1, b"\0\1\1\2"),
            (50706, 1, b"\1\4\0\0"),
        ):
            tags[tag], tags.tagtype[tag] = value, kind
        Image.fromarray(pixels[y, x, y % 2 + x % 2]).save(path, "TIFF", tiffinfo=tags)
    else:
        image.save(path)


@pytest.fixture(scope="module")
def display():
    command = ["Xvfb", "-displayfd", "1", "-noreset", "-screen", "0", "1280x720x24"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        yield ":" + server.stdout.readline().strip()
        server.terminate()


def on(display, *command):
    variables = os.environ | {"DISPLAY": display}
    return subprocess.check_output(command, env=variables, text=True, timeout=60).strip()


def colours(found):
    return [Path(result["path"]).stem[:-1] for result in found["results"]]


def test_it_indexes_jpeg_heic_and_dng(user, photos):
    report = user.run("index", photos, "--features", "visual,classic,moments", "--json")
    assert (report["photos"], report["skipped"]) == (8, [])


@only_built
def test_it_indexes_every_sample_format(user, shared):
    report = user.run("index", shared / "formats", "--features", "visual", "--json")
    assert (report["photos"], report["skipped"]) == (22, [])


def test_it_finds_a_moment_in_a_video(user, video, tmp_path):
    Image.new("RGB", (128, 96), "blue").save(still := tmp_path / "blue.png")
    found = user.run("search", video.parent, "--like", still, "--features", "moments", "--json")
    assert found["results"][0]["time"] >= 3


def test_it_reads_text(user, tmp_path):
    written("Café Müller").save(tmp_path / "sign.png")
    written("Bakery").save(tmp_path / "other.png")
    found = user.run("search", tmp_path, "--features", "text", "--mentions", "muller", "--json")
    assert [Path(result["path"]).name for result in found["results"]] == ["sign.png"]


def test_it_converts_the_face_models_and_groups_faces(user, shared):
    models = {"GOED_DESKTOP_FACE_MODELS": str(shared / "face-models")}
    found = user.run("people", shared / "faces" / "201", "--json", **models)
    assert len(found["people"][0]["faces"]) >= 10


def test_every_method_does_a_feedback_round(user, photos):
    marks = ["--like", photos / "red0.jpg", "--yes", photos / "red1.jpg"]
    marks += ["--no", photos / "blue0.jpg", "--features", "visual"]
    for method in METHODS if user.program == BUILT else ["auto"]:
        found = user.run("search", photos, *marks, "--method", method, "--json")
        assert colours(found) == ["red"] * 4 + ["blue"] * 4, method
        assert found["ask"], method


@only_built
def test_words_is_downloaded_converted_and_used(user, photos):
    network = re.compile(r"HF_(HUB_(?!CACHE)|ENDPOINT)|SSL_|\w+_proxy", re.IGNORECASE)
    settings = {name: value for name, value in os.environ.items() if network.match(name)}
    found = user.run("search", photos, "--text", "red stripes", "--json", online=True, **settings)
    assert colours(found)[:4] == ["red"] * 4
    offline = user.run("search", photos, "--text", "blue squares", "--json")
    assert colours(offline)[:4] == ["blue"] * 4


@only_built
def test_it_finds_copies_and_plots_a_comparison(user, tmp_path):
    album = make_album(tmp_path / "photos")
    shutil.copy(album / "boats/00.jpg", album / "boats/写真.jpg")
    assert "写真.jpg" in user.run("duplicates", album, "--features", "moments")
    quick = ["--features", "moments", "--queries", "2", "--rounds", "1"]
    user.run("evaluate", album, *quick, "--plots", tmp_path / "plots")
    assert {plot.suffix for plot in (tmp_path / "plots").iterdir()} == {".csv", ".png", ".svg"}


@only_built
@pytest.mark.skipif(LINUX, reason="there, one program does both")
def test_the_program_without_a_console_opens_a_folder(user, photos, tmp_path):
    variables = user.variables | {"GOED_DESKTOP_HOME": str(tmp_path)}
    with subprocess.Popen([BUILT.with_stem("GOED Desktop"), photos], env=variables) as app:
        for _ in range(240):
            if is_indexed := any(tmp_path.glob("cache/vectors/*/*.joblib")):
                break
            time.sleep(0.5)
        app.kill()
    assert is_indexed and "ERROR" not in (tmp_path / "data/log.txt").read_text("utf-8")


@only_linux
def test_the_window_opens_hands_a_photo_to_another_app_and_closes(user, photos, display):
    opener, opened = user.home / "bin/xdg-open", user.home / "opened"
    opener.write_text('#!/bin/sh\n{ echo "$1"; export -p; } >"$HOME/$$"; mv "$HOME/$$" ~/opened')
    opener.chmod(0o755)
    with user.start(photos, DISPLAY=display) as app:
        try:
            search = ["search", "--sync", "--onlyvisible", "--name", "GOED Desktop$"]
            window = on(display, "xdotool", *search)
            assert "Icon (" in on(display, "xprop", "-id", window, "_NET_WM_ICON")
            assert "xdgdesktopportal" in Path(f"/proc/{app.pid}/maps").read_text("utf-8")
            for _ in range(120):  # Until the grid has a photo to open.
                on(display, "xdotool", "windowfocus", window, "key", "o", "sleep", "0.5")
                if opened.exists():
                    break
        finally:
            app.terminate()
    assert app.returncode == 0
    photo, variables = opened.read_text().split("\n", 1)
    assert Path(photo).parent == photos
    assert "DISPLAY" in variables
    assert not re.search("LD_LIBRARY_PATH|QT_PLUGIN_PATH|goed-desktop/program", variables)


@only_linux
@only_built
def test_the_window_plays_a_video(user, video, display):
    def shows_blue():
        red, _, blue = ImageGrab.grab(xdisplay=display).getpixel((640, 300))
        return blue > 200 and red < 50

    with user.start(video.parent, DISPLAY=display) as app:
        try:
            search = ["search", "--sync", "--onlyvisible", "--name", "GOED Desktop$"]
            window = on(display, "xdotool", *search)
            for _ in range(30):  # Until the grid has a video to open.
                on(display, "xdotool", "windowfocus", window, "key", "space", "sleep", "4")
                if has_played := shows_blue():
                    break
        finally:
            app.terminate()
    assert has_played and app.returncode == 0


@only_linux
@only_built
def test_the_single_file(user):
    assert BUILT.stat().st_size <= 330e6
    licences = user.run("--licences")
    assert all(name in licences for name in ("x264", "x265", "DINOv2", "libxcb-cursor0"))
    user.run("--add-to-menu")
    share = user.home / ".local/share"
    assert f'Exec="{BUILT}" %f' in (share / "applications/goed-desktop.desktop").read_text()
    assert (share / "icons/hicolor/scalable/apps/goed-desktop.svg").exists()
