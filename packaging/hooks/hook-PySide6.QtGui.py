"""Takes the place of PyInstaller's hook, to leave out plugins and all that they link to."""

import re
from pathlib import Path

from PyInstaller.utils.hooks.qt import add_qt6_dependencies

# The window draws without OpenGL, so no graphics driver ever meets the bundled libraries.
# Dialogs and the dark theme come through the desktop portal, which needs no GTK.
_UNUSED = re.compile(
    r"egldeviceintegrations|xcbglintegrations|wayland-graphics|generic|qeglfs|qlinuxfb|qminimal"
    r"|qvkkhr|qvnc|qgtk3|qpdf|qtvirtualkeyboard"
)

hiddenimports, _binaries, datas = add_qt6_dependencies(__file__)
binaries = [
    (source, folder)
    for source, folder in _binaries
    if not _UNUSED.search(f"{folder}/{Path(source).name}")
]
