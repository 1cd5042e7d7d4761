"""Turns the built folder into one Linux file. `header.sh` says how it runs."""

import hashlib
import io
import re
import shutil
import subprocess
import tarfile
import tempfile
from pathlib import Path

_HEADER_BYTES = 4096
_C_LIBRARY = re.compile(r"lib(c|m|dl|pthread)\.so")


def unpacker() -> list[Path]:
    """unsquashfs, and the libraries that it needs beyond the C library."""
    if not (tool := shutil.which("unsquashfs")):
        raise SystemExit("The build needs the package squashfs-tools.")
    linked = re.findall(r"=> (/\S+)", subprocess.check_output(["ldd", tool], text=True))
    return [Path(path) for path in (tool, *linked) if not _C_LIBRARY.match(Path(path).name)]


def pack(folder: Path, target: Path) -> None:
    tools = io.BytesIO()
    with tarfile.open(fileobj=tools, mode="w", dereference=True) as archive:
        for path in unpacker():
            archive.add(path, path.name)
    with tempfile.TemporaryDirectory(dir=target.parent) as scratch:
        squashed = Path(scratch, "image")
        compression = ["-comp", "zstd", "-Xcompression-level", "12", "-b", "1M"]
        options = ["-all-root", "-no-xattrs", "-quiet", "-no-progress"]
        subprocess.run(["mksquashfs", folder, squashed, *compression, *options], check=True)
        image = squashed.read_bytes()
    image_at = _HEADER_BYTES + tools.tell()
    files = (path for path in folder.rglob("*") if not path.is_symlink())
    facts = {
        "BUILD": hashlib.sha256(image).hexdigest()[:16],
        "TOOLS_AT": _HEADER_BYTES,
        "IMAGE_AT": image_at,
        "SIZE": image_at + len(image),
        "UNPACKED_MB": sum(path.stat().st_size for path in files) // 10**6 + 1,
    }
    template = Path(__file__).with_name("header.sh").read_text()
    header = re.sub(r"@([A-Z_]+)@", lambda name: str(facts[name[1]]), template).encode()
    assert len(header) <= _HEADER_BYTES
    target.unlink(missing_ok=True)
    target.write_bytes(header.ljust(_HEADER_BYTES, b"\n") + tools.getvalue() + image)
    target.chmod(0o755)
