"""The command line: one module a command, each with `add_arguments` and `run`."""

import argparse
import io
import os
import sys
from collections.abc import Sequence
from importlib import import_module
from typing import NoReturn

from goed_desktop.base.errors import UserError, is_failed_write, reason_for
from goed_desktop.base.text import printable

COMMANDS = {
    "index": "read a folder's photos, so that searches start at once",
    "search": "print a folder's photos, best match first",
    "duplicates": "list copies, and which of each to keep",
    "people": "find faces, and list the people that they belong to",
    "saved": "list, export and import saved searches",
    "evaluate": "compare methods with a simulated user",
}


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise UserError(f"{message} (see {self.prog} --help)")


def main(arguments: Sequence[str] | None = None) -> int:
    # Before NumPy loads, to spare it starting threads that retrieval/threads.py would only stop.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    if arguments is None and sys.getfilesystemencoding() == "ascii":
        # Most names and words would be lost there, and Python takes UTF-8 mode only at its start.
        os.execv(sys.executable, [sys.executable, "-X", "utf8", *sys.orig_argv[1:]])
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            # On Windows, a pipe would take one alphabet only.
            encoding = "utf-8" if os.name == "nt" else None
            stream.reconfigure(encoding=encoding, errors="backslashreplace")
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
    if "--query" in words[:-1]:  # Its text may start with a minus sign, as an option does.
        at = words.index("--query")
        words = [*words[:at], f"--query={words[at + 1]}", *words[at + 2 :]]
    try:
        command.run(parser.parse_args(words))
        if sys.stdout:
            sys.stdout.flush()
    except BrokenPipeError:  # The reader, such as `head`, has all that it wants.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    except (UserError, OSError) as error:
        reason = reason_for(error) if is_failed_write(error) else str(error)
        print(f"goed-desktop: {printable(reason)}", file=sys.stderr)
        return 2
    except KeyboardInterrupt:
        return 130
    return 0
