"""Handing a file to the desktop's other programs. Neither function waits for them."""

import ctypes
import os
import shutil
import subprocess
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from goed_desktop.base.errors import UserError, reason_for


def open_photo(path: Path) -> None:
    """Open any file in the program that the user has chosen for its type."""
    path = _existing(path)
    if sys.platform == "win32":
        with _outside_bundle():
            os.startfile(path)
    else:
        _start([_opener(), str(path)])


def show_in_file_manager(path: Path) -> None:
    path = _existing(path)
    if sys.platform == "win32":
        with _outside_bundle():
            # Explorer parses this line itself, and a Windows name cannot hold a quote.
            subprocess.Popen(f'explorer.exe /select,"{path}"', env=_environment())
    elif sys.platform == "darwin":
        _start([_opener(), "-R", str(path)])
    else:
        select = [
            *("dbus-send", "--session", "--print-reply", "--dest=org.freedesktop.FileManager1"),
            *("/org/freedesktop/FileManager1", "org.freedesktop.FileManager1.ShowItems"),
            *(f"array:string:{path.as_uri()}", "string:"),
        ]
        _start(select, [_opener(), str(path.parent)])


def _existing(path: Path) -> Path:
    if not os.path.exists(path):
        raise UserError(f"{path} is not there. Is its drive plugged in?")
    return path.absolute()  # So that no name can pass for an option.


def _opener() -> str:
    if opener := shutil.which("open" if sys.platform == "darwin" else "xdg-open"):
        return opener
    raise UserError("Opening other programs needs xdg-open, from the package xdg-utils.")


def _start(*commands: list[str]) -> None:
    """Try the commands in the background until one succeeds."""
    environment, quiet = _environment(), subprocess.DEVNULL

    def run() -> None:
        for command in commands:
            with suppress(OSError):
                if not subprocess.call(
                    command, env=environment, stdin=quiet, stdout=quiet, start_new_session=True
                ):
                    return

    threading.Thread(target=run, daemon=True).start()


def _environment() -> dict[str, str]:
    """Ours, less all that points into the built program: its libraries crash other programs."""
    bundle = getattr(sys, "_MEIPASS", None)
    if bundle is None:
        return dict(os.environ)
    environment = {}
    for name, value in os.environ.items():
        kept = [part for part in value.split(os.pathsep) if not Path(part).is_relative_to(bundle)]
        if kept and not name.startswith("_PYI_") and name != "LD_LIBRARY_PATH_ORIG":
            environment[name] = os.pathsep.join(kept)
    return environment


if sys.platform == "win32":

    @contextmanager
    def _outside_bundle() -> Iterator[None]:
        """Children inherit the folder in which the built program looks for its DLLs."""
        ctypes.windll.kernel32.SetDllDirectoryW(None)
        try:
            yield
        except OSError as error:
            raise UserError(f"Could not open it: {reason_for(error)}") from error
        finally:
            ctypes.windll.kernel32.SetDllDirectoryW(getattr(sys, "_MEIPASS", None))
