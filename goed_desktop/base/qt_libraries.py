"""What Qt needs from a Linux system, checked first because Qt itself would just abort.

The launcher reads this before anything is installed, so it uses only the standard library.
"""

import ctypes
import os
import sys
from pathlib import Path

from goed_desktop.base.errors import UserError

# Each library that Qt links to, and the Debian or Ubuntu package that holds it.
ALWAYS = {
    "libEGL.so.1": "libegl1",
    "libGL.so.1": "libgl1",
    "libX11.so.6": "libx11-6",
    "libdbus-1.so.3": "libdbus-1-3",
    "libfontconfig.so.1": "libfontconfig1",
    "libfreetype.so.6": "libfreetype6",
    "libglib-2.0.so.0": "libglib2.0-0",
    "libxkbcommon.so.0": "libxkbcommon0",
}
BY_PLATFORM = {
    "xcb": {
        "libX11-xcb.so.1": "libx11-xcb1",
        "libxcb.so.1": "libxcb1",
        "libxcb-cursor.so.0": "libxcb-cursor0",
        "libxcb-icccm.so.4": "libxcb-icccm4",
        "libxcb-image.so.0": "libxcb-image0",
        "libxcb-keysyms.so.1": "libxcb-keysyms1",
        "libxcb-randr.so.0": "libxcb-randr0",
        "libxcb-render.so.0": "libxcb-render0",
        "libxcb-render-util.so.0": "libxcb-render-util0",
        "libxcb-shape.so.0": "libxcb-shape0",
        "libxcb-shm.so.0": "libxcb-shm0",
        "libxcb-sync.so.1": "libxcb-sync1",
        "libxcb-util.so.1": "libxcb-util1",
        "libxcb-xfixes.so.0": "libxcb-xfixes0",
        "libxcb-xkb.so.1": "libxcb-xkb1",
        "libxkbcommon-x11.so.0": "libxkbcommon-x11-0",
    },
    "wayland": {
        "libwayland-client.so.0": "libwayland-client0",
        "libwayland-cursor.so.0": "libwayland-cursor0",
    },
}

_NO_DISPLAY = "There is no display to open the window on. The commands in --help need none."


def check() -> None:
    """Raise `UserError` unless Qt can start on one of the platforms that it will try."""
    if sys.platform != "linux":
        return
    problems = []
    for platform in _platforms():
        if lacking := missing(platform):
            problems.append(
                f"The window needs {', '.join(lacking)}. "
                f"On Debian or Ubuntu, run: sudo apt-get install {' '.join(lacking.values())}"
            )
        elif _has_display(platform):
            return
    raise UserError(problems[0] if problems else _NO_DISPLAY)


def missing(platform: str) -> dict[str, str]:
    """The libraries that this Qt platform needs and the system lacks, with their packages."""
    needed = ALWAYS | BY_PLATFORM.get(platform, {})
    return {library: package for library, package in needed.items() if not _loads(library)}


def _platforms() -> list[str]:
    if chosen := os.environ.get("QT_QPA_PLATFORM"):  # Such as "wayland;xcb" or "vnc:port=5900".
        return [entry.partition(":")[0].lower().removesuffix("-egl") for entry in chosen.split(";")]
    displays = {"wayland": "WAYLAND_DISPLAY", "xcb": "DISPLAY"}
    return [platform for platform, variable in displays.items() if os.environ.get(variable)]


def _loads(library: str) -> bool:
    try:
        ctypes.CDLL(library)
    except OSError:
        return False
    return True


def _has_display(platform: str) -> bool:
    if platform == "wayland":
        socket = os.environ.get("WAYLAND_DISPLAY", "wayland-0")
        return Path(os.environ.get("XDG_RUNTIME_DIR", ""), socket).is_socket()
    if platform == "xcb":
        xcb = ctypes.CDLL("libxcb.so.1")
        xcb.xcb_connect.restype = ctypes.c_void_p
        # Left open: an X server may restart when its last client leaves, just as Qt connects.
        return not xcb.xcb_connection_has_error(ctypes.c_void_p(xcb.xcb_connect(None, None)))
    return True
