"""python -m benchmarks NAME [--tiny] [OPTIONS] runs a benchmark; without NAME, it lists them."""

import argparse
import ast
import os
import sys
import tempfile
from pathlib import Path

from benchmarks import harness


def parser_for(name, module):
    parser = argparse.ArgumentParser(
        f"python -m benchmarks {name}",
        description=module.__doc__,
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    parser.add_argument("--tiny", action="store_true", help="only show that it runs")
    parser.add_argument(
        "--data", dest="source", type=Path, default=harness.DATA, help="the reference photos"
    )
    parser.add_argument("--keep", type=Path, help="keep what it makes here, for the next run")
    if parts := list(getattr(module, "PARTS", ())):
        parser.add_argument("--parts", nargs="+", choices=parts, default=parts)
    for flag, settings in getattr(module, "OPTIONS", {}).items():
        parser.add_argument(flag, **settings)
    return parser


def main(name=None, *words):
    scripts = harness.scripts()
    if name not in scripts:
        print(__doc__, end="\n\n")
        for each, path in scripts.items():
            summary = ast.get_docstring(ast.parse(path.read_bytes())).splitlines()[0]
            print(f"{each:31}{summary}")
        return None if name in (None, "-h", "--help") else f"There is no benchmark named {name}."
    if "--tiny" in words:  # Before loading it, since its constants depend on this.
        os.environ[harness.TINY] = "1"
    module = harness.load(name)
    options = parser_for(name, module).parse_args(words, harness.Options())
    with tempfile.TemporaryDirectory() as scratch:
        options.scratch, options.source = Path(scratch), options.source.absolute()
        # What a tiny run leaves must never be taken up by a full one.
        options.keep = (options.keep or options.scratch).absolute() / harness.sized("", "tiny")
        options.keep.mkdir(parents=True, exist_ok=True)
        os.environ.setdefault("GOED_DESKTOP_HOME", str(options.keep / "home"))
        return module.main(options)


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
