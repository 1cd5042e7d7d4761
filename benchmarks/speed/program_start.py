"""Seconds from starting the single Linux file to its window, with and without unpacking.

It opens on a display of its own. A tiny run starts this clone, so it needs no build.
"""

import os
import statistics
import subprocess
import sys
import tempfile
import time
from contextlib import contextmanager
from pathlib import Path

from benchmarks.harness import (
    NUMBER,
    ROOT,
    require,
    require_programs,
    sized,
)
from benchmarks.meters import PROGRAM

FIND_WINDOW = ["xdotool", "search", "--onlyvisible", "--name", "GOED Desktop$"]

OPTIONS = {"--program": {"type": Path, "default": ROOT / "dist/goed-desktop-linux-x86_64.run"}}
PRINTS = (rf"first start {NUMBER} s, later starts {NUMBER} s",)


def seconds_to_window(command: list, home: str) -> float:
    variables = {"HOME": home, "XDG_CACHE_HOME": home, "GOED_DESKTOP_HOME": home}
    start = time.monotonic()
    with subprocess.Popen(command, env=os.environ | variables) as app:
        while subprocess.run(FIND_WINDOW, capture_output=True).returncode:
            if app.poll() is not None:
                sys.exit("The program ended without a window.")
            time.sleep(0.05)
        seconds = time.monotonic() - start
        app.terminate()
    return seconds


@contextmanager
def own_display():
    command = ["Xvfb", "-displayfd", "1", "-screen", "0", "1280x1024x24", "-nolisten", "tcp"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        try:
            os.environ.update(DISPLAY=f":{int(server.stdout.readline())}", QT_QPA_PLATFORM="xcb")
            yield
        finally:
            server.terminate()


def main(options) -> None:
    require_programs("Xvfb", "xdotool")
    require(options.tiny or options.program.exists(), f"{options.program}: see docs/building.md")
    command, pairs = sized([options.program], PROGRAM), []
    with own_display():
        for _ in range(sized(3, 1)):
            with tempfile.TemporaryDirectory() as home:
                pairs.append([seconds_to_window(command, home) for _ in range(2)])
    first, later = map(statistics.median, zip(*pairs, strict=True))
    print(f"first start {first:.2f} s, later starts {later:.2f} s; target 2 s")
