#!/usr/bin/env python3
"""Run GOED Desktop from a clone, after setting up whatever is missing.

python3 run.py [ARGS]           the app, or any of its commands
python3 run.py --test [ARGS]    the tests; ARGS go to pytest
"""

from __future__ import annotations  # So that old Pythons get far enough to hear of it.

import importlib.util
import os
import platform
import shlex
import shutil
import subprocess
import sys
import sysconfig
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parent
ENVIRONMENT = ROOT / ".venv"
PROGRAMS = ENVIRONMENT / ("Scripts" if os.name == "nt" else "bin")
PYTHON = PROGRAMS / ("python.exe" if os.name == "nt" else "python")
OLDEST, NEWEST = (3, 11), (3, 14)  # ONNX Runtime comes out months after each new Python.
NEWEST_ON_INTEL_MACS = (3, 13)  # It no longer comes out for them at all, and nor does rawpy.
OLDEST_MACOS = 14


def main(arguments: list[str]) -> int:
    testing = arguments[:1] == ["--test"]
    opens_window = not arguments or os.path.isdir(arguments[0])
    set_up("test" if testing else "", window=testing or opens_window)
    if testing:
        os.chdir(ROOT)
        return become([str(PYTHON), "-m", "pytest", *arguments[1:]])
    return become([str(PROGRAMS / "goed-desktop"), *arguments])


def set_up(extra: str, *, window: bool) -> None:
    if advice := system_advice():
        sys.exit(advice)
    if not OLDEST <= sys.version_info[:2] <= newest_python():
        change_python()
    if sys.platform == "linux" and shutil.which("apt-get"):
        install_system_packages(python_packages() + (qt_packages() if window else []))
    install_project(extra)


def system_advice() -> str:
    """What to do where a dependency has no wheel. Compiling it would take an hour, and fail."""
    if sysconfig.get_platform() == "win-arm64" or sys.maxsize < 2**32:
        return (
            "Some of GOED Desktop's packages are not made for this kind of Python. Install a"
            " 64-bit one, and run this again with it. On Windows, take python.org's"
            ' "Windows installer (64-bit)": Windows on Arm runs that one too.'
        )
    macos = platform.mac_ver()[0]
    # An old Python takes every later macOS for 10.16.
    if macos not in ("", "10.16") and int(macos.split(".")[0]) < OLDEST_MACOS:
        return f"GOED Desktop needs macOS {OLDEST_MACOS} or later, and this is {macos}."
    return ""


def newest_python() -> tuple[int, int]:
    is_intel_mac = (platform.system(), platform.machine()) == ("Darwin", "x86_64")
    return NEWEST_ON_INTEL_MACS if is_intel_mac else NEWEST


def change_python() -> None:
    """Start again under a Python that suits. If there is none, a newer one may work by now."""
    for minor in range(newest_python()[1], OLDEST[1] - 1, -1):
        for python in ([f"python3.{minor}"], ["py", f"-3.{minor}"]):
            if version_of(python) == f"3 {minor}":
                sys.exit(become([*python, *sys.argv]))
    if sys.version_info[:2] < OLDEST or newest_python() < NEWEST:
        sys.exit(python_advice())


def version_of(python: list[str]) -> str:
    """Being on the path proves nothing: pyenv and Windows put stand-ins there."""
    ask = [*python, "-c", "import sys; print(*sys.version_info[:2])"]
    try:
        return subprocess.run(ask, capture_output=True, text=True).stdout.strip()
    except OSError:
        return ""


def python_advice() -> str:
    return (
        "GOED Desktop needs Python {}.{} to {}.{} (the newest that ONNX Runtime is known to run"
        " on here), and this is {}.{}. Install one of those beside it, and run this again."
    ).format(*OLDEST, *newest_python(), *sys.version_info[:2])


def python_packages() -> list[str]:
    """Debian ships Python without the part that puts pip in a virtual environment."""
    if importlib.util.find_spec("ensurepip"):
        return []
    return [f"python3.{sys.version_info.minor}-venv"]


def qt_packages() -> list[str]:
    from goed_desktop.base.qt_libraries import BY_PLATFORM, missing

    packages = {package for platform in BY_PLATFORM for package in missing(platform).values()}
    if not any(Path("/usr/share/fonts").rglob("*.[ot]t[fc]")):
        packages.add("fonts-dejavu-core")
    return sorted(packages)


def install_system_packages(packages: list[str]) -> None:
    if not packages:
        return
    install = ["apt-get", "install", "-y", "--no-install-recommends", *packages]
    sudo = [] if os.geteuid() == 0 else ["sudo"]
    say("Installing the system packages that are missing.")
    if not sudo or shutil.which("sudo"):
        succeeds([*sudo, "apt-get", "update"])  # One dead source fails this, and need not matter.
        if succeeds([*sudo, "env", "DEBIAN_FRONTEND=noninteractive", *install]):
            return
    say(f"They could not be installed. If what follows fails, run as root: {shlex.join(install)}")


def install_project(extra: str) -> None:
    """Install into .venv, unless it already holds this pyproject.toml at this place."""
    wanted = bytes(ROOT) + (ROOT / "pyproject.toml").read_bytes()
    stamp = ENVIRONMENT / f"installed-{extra or 'app'}"
    stamps = ENVIRONMENT.glob(f"installed-{extra or '*'}")  # Any extra covers the app itself.
    if PYTHON.exists() and any(path.read_bytes() == wanted for path in stamps):
        return
    say(f"Installing the Python packages into {ENVIRONMENT}. The first time takes a few minutes.")
    try:
        # An environment whose Python has gone or is another, after an upgrade say, starts afresh.
        is_stale = version_of([str(PYTHON)]) != version_of([sys.executable])
        venv.create(ENVIRONMENT, clear=is_stale, symlinks=os.name != "nt")
    except (OSError, ValueError) as error:
        sys.exit(f"Could not make {ENVIRONMENT}: {error}")
    project = f".[{extra}]" if extra else "."
    # An older wheel beats a newer source, which would need a compiler.
    install = [str(PYTHON), "-m", "pip", "install", "--prefer-binary", "--no-compile"]
    if not (succeeds([str(PYTHON), "-m", "ensurepip"]) and succeeds([*install, "-e", project])):
        advice = f"\n{python_advice()}" if sys.version_info[:2] > NEWEST else ""
        sys.exit(f"The Python packages could not be installed; the lines above say why.{advice}")
    stamp.write_bytes(wanted)


def succeeds(command: list[str]) -> bool:
    """Run a set-up step in the open, leaving standard output to the app's own results."""
    say(f"$ {shlex.join(command)}")
    return subprocess.run(command, cwd=ROOT, stdout=sys.stderr).returncode == 0


def become(command: list[str]) -> int:
    if os.name == "nt":  # There, exec would return to the prompt while the program still runs.
        return subprocess.run(command).returncode
    os.execvp(command[0], command)


def say(message: str) -> None:
    print(message, file=sys.stderr, flush=True)


if __name__ == "__main__":
    try:
        sys.exit(main(sys.argv[1:]))
    except KeyboardInterrupt:
        sys.exit(130)
