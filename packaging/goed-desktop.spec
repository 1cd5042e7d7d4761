# The one PyInstaller spec, for every system. build.py prepares build/staged/ and runs it.
import platform
import re
import sys
from importlib.metadata import packages_distributions, requires, version
from pathlib import Path

from packaging.requirements import Requirement
from packaging.utils import canonicalize_name
from PyInstaller.depend.bindepend import resolve_library_path
from PyInstaller.utils.hooks import copy_metadata

HERE = Path(SPECPATH)
ROOT, STAGED = HERE.parent, HERE.parent / "build" / "staged"
sys.path[:0] = [SPECPATH, str(ROOT)]
import licences
import offline_exiv2
import single_file
from goed_desktop.base import qt_libraries
from goed_desktop.vision.ocr import networks as ocr


def dependencies(name, found):
    found.add(canonicalize_name(name))
    for need in map(Requirement, requires(name) or ()):
        applies = not need.marker or need.marker.evaluate({"extra": ""})
        if applies and canonicalize_name(need.name) not in found:
            dependencies(need.name, found)
    return found


# Libraries import much that is optional, so what else is installed must be kept out.
# Of RapidOCR only the models are used, so what its code needs stays out too.
NEEDED = dependencies("goed-desktop", {"pyinstaller", "rapidocr"})
STRANGERS = [
    module
    for module, owners in packages_distributions().items()
    if not NEEDED.intersection(map(canonicalize_name, owners))
]
UNUSED_MODULES = [
    *("tkinter", "readline", "curses", "dbm", "pydoc_data", "hf_xet"),
    *("PySide6.QtNetwork", "PySide6.QtOpenGL", "PySide6.QtQml", "PySide6.QtQuick"),
]
UNUSED_FILES = re.compile(
    r"libonnxruntime\.so|opengl32sw|opencv_videoio_ffmpeg|sample_data|\.qm$|direct_url\.json"
    r"|libmvec"  # Part of the C library, so it must be the system's own.
)

binaries = []
if sys.platform == "linux":
    # PyInstaller leaves these to the system, and Qt will not load where one is missing.
    names = [*qt_libraries.ALWAYS, "libGLX.so.0", "libGLdispatch.so.0"]
    names += [name for more in qt_libraries.BY_PLATFORM.values() for name in more]
    binaries = [(resolve_library_path(name), ".") for name in names]

modules = (path.relative_to(ROOT).with_suffix("") for path in ROOT.glob("goed_desktop/**/*.py"))
analysis = Analysis(
    [str(HERE / "entry.py")],
    pathex=[str(ROOT)],
    binaries=binaries,
    datas=[
        (str(ROOT / "resources"), "goed_desktop/resources"),
        (str(STAGED / "models"), "goed_desktop/resources/models"),
        *((str(ocr.model_path(name)), "rapidocr/models") for name in (ocr.DETECTOR, ocr.RECOGNISER)),
        *copy_metadata("goed-desktop"),
    ],
    hiddenimports=[".".join(path.parts).removesuffix(".__init__") for path in modules],
    hookspath=[str(HERE / "hooks")],
    excludes=STRANGERS + UNUSED_MODULES,
    hooksconfig={"matplotlib": {"backends": ["Agg", "QtAgg", "SVG", "PDF"]}},
)
for files in (analysis.binaries, analysis.datas):
    files[:] = [entry for entry in files if not UNUSED_FILES.search(entry[0])]
    if sys.platform == "linux":
        files[:] = offline_exiv2.without_curl(files, STAGED)

everything = analysis.scripts + analysis.pure + analysis.binaries + analysis.datas
sources = [Path(source) for _, source, kind in everything if kind != "SYMLINK" and source != "-"]
if sys.platform == "linux":
    sources += single_file.unpacker()
(STAGED / "LICENCES.txt").write_text(licences.notices(sources), "utf-8")
analysis.datas.append(("LICENCES.txt", str(STAGED / "LICENCES.txt"), "DATA"))

archive = PYZ(analysis.pure)
icon = None if sys.platform == "linux" else str(STAGED / "icon.png")


def program(name, console):
    # UTF-8 mode: on Windows, a piped list of paths would otherwise lose most alphabets.
    options = [("X utf8", None, "OPTION")]
    return EXE(
        archive, analysis.scripts, options, exclude_binaries=True, name=name, console=console, icon=icon
    )


programs = [program("goed-desktop", console=True)]
if sys.platform != "linux":  # There, a program opens either with a console or without.
    programs.insert(0, program("GOED Desktop", console=False))
folder = COLLECT(*programs, analysis.binaries, analysis.datas, name="goed-desktop")

if sys.platform == "darwin":
    BUNDLE(
        folder,
        name="GOED Desktop.app",
        icon=icon,
        version=version("goed-desktop"),
        bundle_identifier="goed-desktop",
        info_plist={
            "CFBundleExecutable": "GOED Desktop",
            "LSBackgroundOnly": False,
            # pip took the newest wheels that run on the builder's system.
            "LSMinimumSystemVersion": platform.mac_ver()[0].partition(".")[0] + ".0",
            "NSHighResolutionCapable": True,
        },
    )
