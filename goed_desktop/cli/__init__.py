"""The command line: one module a command, each with `add_arguments` and `run`."""

import argparse
import io
import os
import sys
from collections.abc import Sequence
from importlib import import_module
from typing import NoReturn

from goed_desktop.base.errors import UserError
from goed_desktop.base.text import printable

COMMANDS = {
    "index": "read a folder's photos, so that searches start at once",
    "search": "print a folder's photos, best match first",
    "duplicates": "list copies, and which of each to keep",
    "saved": "list, export and import saved searches",
    "evaluate": "compare methods with a simulated user",
}


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise UserError(f"{message} (see {self.prog} --help)")


def main(arguments: Sequence[str] | None = None) -> int:
    # Before NumPy loads, to spare it starting threads that search/threads.py would only stop.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    for stream in (sys.stdout, sys.stderr):  # On Windows, a pipe would take one alphabet only.
        if os.name == "nt" and isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors=stream.errors)
    words = list(sys.argv[1:] if arguments is None else arguments)
    if words and words[0] in COMMANDS:
        name = words.pop(0)
        description, epilog, program = f"{COMMANDS[name].capitalize()}.", None, f" {name}"
    else:
        name, program = "window", ""
        description = "Find every photo you mean. Without a command, this opens the window."
        epilog = "commands (each has its own --help):\n" + "\n".join(
            f"  {command:<12}{summary}" for command, summary in COMMANDS.items()
        )
    parser = _Parser(
        prog=f"goed-desktop{program}",
        description=description,
        epilog=epilog,
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    command = import_module(f"{__name__}.{name}")
    command.add_arguments(parser)
    try:
        command.run(parser.parse_args(words))
        if sys.stdout:
            sys.stdout.flush()
    except BrokenPipeError:  # The reader, such as `head`, has all that it wants.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    except (UserError, OSError) as error:
        print(f"goed-desktop: {printable(str(error))}", file=sys.stderr)
        return 2
    except KeyboardInterrupt:
        return 130
    return 0
