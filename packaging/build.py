#!/usr/bin/env python3
"""Build the standalone program for this system into dist/: `python3 packaging/build.py`."""

import platform
import shutil
import subprocess
import sys
from pathlib import Path

import single_file

HERE = Path(__file__).resolve().parent
ROOT = HERE.parent
BUILD, DIST = ROOT / "build", ROOT / "dist"
STAGED, BUNDLE = BUILD / "staged", BUILD / "bundle"


def main() -> None:
    if sys.platform == "linux":
        single_file.unpacker()  # Fails now rather than after the slow part.
    stage_model()
    stage_icon()
    options = [
        "--noconfirm",
        "--clean",
        "--log-level=WARN",
        "--workpath",
        BUILD,
        "--distpath",
        BUNDLE,
    ]
    spec = HERE / "goed-desktop.spec"
    if subprocess.run([sys.executable, "-m", "PyInstaller", *options, spec]).returncode:
        sys.exit("The build failed; the lines above say why.")
    product = pack()
    print(f"{product}: {product.stat().st_size / 1e6:.0f} MB")


def stage_model() -> None:
    from goed_desktop.library.features.visual import MODEL

    MODEL.prepare()
    shutil.rmtree(STAGED, ignore_errors=True)
    shutil.copytree(MODEL.path("image.onnx").parent, STAGED / "models" / MODEL.name)


def stage_icon() -> None:
    """PyInstaller makes the Windows and macOS icons from a PNG."""
    from PySide6.QtCore import QSize
    from PySide6.QtGui import QImageReader

    reader = QImageReader(str(ROOT / "resources" / "icon.svg"))
    reader.setScaledSize(QSize(1024, 1024))
    if not reader.read().save(str(STAGED / "icon.png")):
        sys.exit(f"Could not draw the icon: {reader.errorString()}")


def pack() -> Path:
    DIST.mkdir(exist_ok=True)
    name = DIST / f"goed-desktop-{platform.system()}-{platform.machine()}".lower()
    if sys.platform == "darwin":
        create = ["hdiutil", "create", "-ov", "-volname", "GOED Desktop", "-format", "ULFO"]
        subprocess.run([*create, "-srcfolder", BUNDLE / "GOED Desktop.app", name], check=True)
        return name.with_suffix(".dmg")
    folder = BUNDLE / "goed-desktop"
    shutil.move(folder / "_internal" / "LICENCES.txt", folder)
    if sys.platform == "win32":
        return Path(shutil.make_archive(str(name), "zip", BUNDLE, folder.name))
    shutil.copy(HERE / "goed-desktop.desktop", folder)
    shutil.copy(ROOT / "resources" / "icon.svg", folder / "goed-desktop.svg")
    single_file.pack(folder, name.with_suffix(".run"))
    return name.with_suffix(".run")


if __name__ == "__main__":
    sys.path.insert(0, str(ROOT))
    import run

    run.set_up("build", window=True)
    if not run.ENVIRONMENT.samefile(sys.prefix):
        sys.exit(run.become([str(run.PYTHON), __file__]))
    main()
