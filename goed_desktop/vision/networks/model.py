"""A network's converted files on disk: made once, checked at each load, made again if damaged."""

import hashlib
import json
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path

import xxhash

from goed_desktop.base import locations
from goed_desktop.base.errors import ModelUnavailable, reason_for
from goed_desktop.base.progress import Progress, locked, silent
from goed_desktop.vision.networks.download import Source, fetch

DOWNLOADING = "Downloading the model"
CONVERTING = "Preparing the model"

_CHECKSUMS = "checksums.json"  # Written last, so it also says that the folder is complete.


@dataclass(frozen=True)
class Model:
    name: str
    repository: str
    revision: str
    sources: tuple[Source, ...]
    convert: Callable[[Mapping[str, Path]], Iterator[tuple[str, bytes]]]
    """From the downloaded files, by name, to the name and content of each converted one."""

    @property
    def download_bytes(self) -> int:
        return sum(source.size for source in self.sources)

    @property
    def folder(self) -> Path:
        return locations.models_folder() / self.name

    def is_ready(self) -> bool:
        return any((folder / _CHECKSUMS).is_file() for folder in self._folders())

    def prepare(self, progress: Progress = silent, local: Path | None = None) -> None:
        """From the files in the folder `local`, or else from the hub."""
        if not self.is_ready():
            self._install(self.is_ready, progress, local)

    def path(self, name: str, local: Path | None = None) -> Path:
        """A converted file, known to be intact. The first download is left to `prepare`."""
        if path := self._intact(name):
            return path
        if not self.is_ready():
            raise ModelUnavailable(f"the model {self.repository} has not been downloaded yet")
        self._install(lambda: self._intact(name) is not None, silent, local)
        return self.folder / name

    def _folders(self) -> tuple[Path, Path]:
        """The standalone program may bring the model with it."""
        return locations.resource("models") / self.name, self.folder

    def _intact(self, name: str) -> Path | None:
        for folder in self._folders():
            try:
                if json.loads((folder / _CHECKSUMS).read_bytes())[name] == _checksum(folder / name):
                    return folder / name
            except (OSError, ValueError, LookupError, TypeError):
                continue
        return None

    def _install(self, is_done: Callable[[], bool], progress: Progress, local: Path | None) -> None:
        found = local and {source.name: source.find_in(local) for source in self.sources}
        try:
            self.folder.mkdir(mode=0o700, parents=True, exist_ok=True)
            with locked(self.folder.parent / f"{self.name}.lock", progress, DOWNLOADING):
                if not is_done():  # Another process may have done it while this one waited.
                    self._write(found or self._download(progress), progress)
        except OSError as error:
            reason = reason_for(error)
            raise ModelUnavailable(f"cannot save the model in {self.folder}: {reason}") from error

    def _download(self, progress: Progress) -> dict[str, Path]:
        paths, before = {}, 0

        def report(done: int) -> None:
            progress(DOWNLOADING, before + done, self.download_bytes)

        for source in self.sources:
            report(0)
            paths[source.name] = fetch(self.repository, self.revision, source, report)
            before += source.size
        return paths

    def _write(self, sources: Mapping[str, Path], progress: Progress) -> None:
        for leftover in self.folder.glob("*.tmp"):  # Of a process that was killed.
            leftover.unlink()
        checksums = {}
        progress(CONVERTING, 0, 0)
        for name, content in self.convert(sources):
            with locations.written_whole(self.folder / name) as scratch:
                scratch.write_bytes(content)
            checksums[name] = _checksum(self.folder / name)
            progress(CONVERTING, 0, 0)
        with locations.written_whole(self.folder / _CHECKSUMS) as scratch:
            scratch.write_text(json.dumps(checksums))


def _checksum(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, xxhash.xxh3_64).hexdigest()
