"""Seconds from starting the single Linux file to its window, with and without unpacking.

xvfb-run python benchmarks/program_start.py dist/goed-desktop-linux-x86_64.run
"""

import os
import statistics
import subprocess
import sys
import tempfile
import time

FIND_WINDOW = ["xdotool", "search", "--onlyvisible", "--name", "GOED Desktop$"]


def seconds_to_window(program: str, home: str) -> float:
    variables = {"HOME": home, "XDG_CACHE_HOME": home, "GOED_DESKTOP_HOME": home}
    start = time.monotonic()
    with subprocess.Popen([program], env=os.environ | variables) as app:
        while subprocess.run(FIND_WINDOW, capture_output=True).returncode:
            if app.poll() is not None:
                sys.exit("The program ended without a window.")
            time.sleep(0.05)
        seconds = time.monotonic() - start
        app.terminate()
    return seconds


def main(program: str) -> None:
    pairs = []
    for _ in range(3):
        with tempfile.TemporaryDirectory() as home:
            pairs.append([seconds_to_window(program, home) for _ in range(2)])
    first, later = map(statistics.median, zip(*pairs, strict=True))
    print(f"first start {first:.2f} s, later starts {later:.2f} s; target 2 s")


if __name__ == "__main__":
    main(*sys.argv[1:])
