"""What every benchmark has in common: how it is found, its options, its size and its output."""

import argparse
import importlib.util
import os
import re
import shutil
import sys
from functools import cached_property
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
DATA = ROOT.parent / "shared" / "data"
TINY = "GOED_BENCHMARK_TINY"
"""A variable, so that the processes which a benchmark starts are tiny too."""
MISSING = 77
"""The exit status when this computer lacks something that the benchmark needs."""

JOBS = {"--jobs": {"type": int, "default": -1, "help": "how many threads to use"}}
TUNING_FLAG = {"--tuning": {"action": "store_true", "help": "use the half that it was tuned on"}}

COUNT, SHARE = r"[1-9][\d,]*", r"(?:0\.\d*[1-9]\d*|1\.0+)"
NUMBER = r"[\d,.]*[1-9][\d,.]*"
"""For `PRINTS`. None of them matches zero or nan."""


def scripts():
    """By name: the modules here that have a `main`, and the scripts that fit shipped weights."""
    here = (path for path in ROOT.glob("benchmarks/*/*.py") if b"\ndef main(" in path.read_bytes())
    return {
        path.relative_to(ROOT).with_suffix("").as_posix().removeprefix("benchmarks/"): path
        for path in (*sorted(here), *sorted(ROOT.glob("packaging/fit_*.py")))
    }


def load(name):
    """By path, because `packaging` is also the name of an installed library."""
    spec = importlib.util.spec_from_file_location(Path(name).name, scripts()[name])
    spec.loader.exec_module(module := importlib.util.module_from_spec(spec))
    return module


def sized(full, tiny):
    return tiny if os.environ.get(TINY) else full


class Options(argparse.Namespace):
    source: Path
    """All of the reference photos, in a tiny run too."""
    keep: Path
    """For what is slow to make and may serve the next run."""
    scratch: Path
    """Empty at the start, and deleted at the end."""

    @cached_property
    def data(self):
        """The reference photos, or a miniature of them."""
        from benchmarks.data import miniature

        require(self.source.is_dir(), f"the reference photos in {self.source}")
        return miniature.make(self.source, self.keep / "data") if self.tiny else self.source

    def output(self, name):
        """A file of the project's to write to. A tiny run gets a copy."""
        path = (self.keep if self.tiny else ROOT) / name
        if self.tiny and not path.exists():
            path.parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(ROOT / name, path)
        return path


def require(is_here, what):
    if not is_here:
        print(f"This needs {what}.", file=sys.stderr)
        sys.exit(MISSING)


def require_programs(*names):
    for name in names:
        require(shutil.which(name), f"the program {name}")


def fail_unless(is_met):
    """A tiny run's figures mean nothing, so it misses no target."""
    if not sized(is_met, True):
        sys.exit("A target was missed.")


def print_table(rows):
    """Print rows as Markdown, and return that."""
    lines = ["| " + " | ".join(row) + " |" for row in rows]
    table = "\n".join([lines[0], "|---" * len(rows[0]) + "|", *lines[1:]])
    print(table, end="\n\n", flush=True)
    return table


def publish(page, part, rows):
    """Print a table, and put it between the page's `<!-- part -->` and `<!-- end -->`."""
    table = print_table(rows)
    between = f"(?s)(?<=<!-- {part} -->\n).*?(?=<!-- end -->)"
    text, count = re.subn(between, lambda _: table + "\n", page.read_text(encoding="utf-8"))
    if count != 1:
        raise LookupError(f"{page} has {count} places for the table {part}")
    page.write_text(text, encoding="utf-8")
