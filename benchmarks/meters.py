"""Measuring time and memory. It imports nothing heavy, since launches are timed with it."""

import json
import os
import re
import subprocess
import sys
import time
from pathlib import Path
from tempfile import TemporaryFile
from typing import NamedTuple

PROGRAM = [sys.executable, "-m", "goed_desktop"]


class Usage(NamedTuple):
    seconds: float
    processor_seconds: float
    megabytes: float
    """At the peak."""

    def then(self, other):
        return Usage(self[0] + other[0], self[1] + other[1], max(self[2], other[2]))


def cpu_timed(function, *arguments):
    """The result, and the processor seconds that it took."""
    start = time.process_time()
    return function(*arguments), time.process_time() - start


def cpu_seconds(function, *arguments):
    return cpu_timed(function, *arguments)[1]


def resident(kind):
    """Megabytes of `RssAnon` or `RssFile`. Linux only."""
    return int(re.search(rf"{kind}:\s+(\d+)", Path("/proc/self/status").read_text())[1]) / 1024


def run_command(*words, home=None):
    """What a command of ours prints as JSON, and its `Usage`. Needs Linux or macOS."""
    command = [*PROGRAM, *map(str, words), "--json"]
    variables = os.environ | ({"GOED_DESKTOP_HOME": str(home)} if home else {})
    with TemporaryFile("w+") as errors:
        start = time.perf_counter()
        with subprocess.Popen(
            command, env=variables, stdout=subprocess.PIPE, stderr=errors
        ) as ours:
            output = ours.stdout.read()
            _, status, usage = os.wait4(ours.pid, 0)
        seconds = time.perf_counter() - start
        if status:
            errors.seek(0)
            raise RuntimeError(f"{words} failed: {errors.read()}")
    megabytes = usage.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)
    return json.loads(output), Usage(seconds, usage.ru_utime + usage.ru_stime, megabytes)
