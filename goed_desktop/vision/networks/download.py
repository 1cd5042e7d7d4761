"""The program's only use of the network: fetching a pinned file from Hugging Face."""

import hashlib
import logging
import os
from collections.abc import Callable
from contextlib import AbstractContextManager
from pathlib import Path
from typing import Any, NamedTuple

from goed_desktop.base.errors import ModelUnavailable, reason_for
from goed_desktop.base.progress import Cancelled

WEIGHTS = "model.safetensors"


class Source(NamedTuple):
    name: str
    size: int
    sha256: str

    def matches(self, path: Path) -> bool:
        with path.open("rb") as file:
            return hashlib.file_digest(file, "sha256").hexdigest() == self.sha256

    def find_in(self, folder: Path) -> Path:
        """Under any name, since a browser may have changed it."""
        try:
            for path in folder.iterdir():
                if path.is_file() and path.stat().st_size == self.size and self.matches(path):
                    return path
        except OSError as error:
            raise ModelUnavailable(f"cannot read {folder}: {reason_for(error)}") from error
        if (folder / self.name).exists():
            raise ModelUnavailable(f"{folder / self.name} is damaged, or is another version")
        raise ModelUnavailable(f"{folder} does not hold the model {self.name}")


def fetch(repository: str, revision: str, source: Source, report: Callable[[int], None]) -> Path:
    """The file in Hugging Face's cache, downloaded if it is absent or damaged there.

    `report` hears the bytes so far, and stops the download by raising.
    """
    os.environ["HF_HUB_DISABLE_TELEMETRY"] = "1"
    os.environ["HF_HUB_DISABLE_XET"] = "1"  # Plain HTTP can be paused and stopped from Python.
    import huggingface_hub as hub
    from huggingface_hub import constants

    cached = hub.try_to_load_from_cache(repository, source.name, revision=revision)
    if isinstance(cached, str) and source.matches(Path(cached)):
        return Path(cached)

    logging.getLogger("huggingface_hub").setLevel(logging.ERROR)
    for name, proxy in os.environ.items():
        if name.lower().endswith("_proxy"):  # GNOME's spelling, which the hub refuses.
            os.environ[name] = proxy.replace("socks://", "socks5://")
    try:
        hub.get_session()
    except ValueError as error:
        raise ModelUnavailable(
            f"the model {repository} cannot be downloaded through this computer’s proxy: "
            "only HTTP and SOCKS5 proxies work"
        ) from error
    try:
        # Asking once fails at once when offline, where the download would retry for a long time.
        url = hub.hf_hub_url(repository, source.name, revision=revision)
        hub.get_hf_file_metadata(url, token=False, timeout=constants.HF_HUB_ETAG_TIMEOUT)
    except Exception as error:  # Which errors depends on the hub's HTTP library.
        raise ModelUnavailable(
            f"the model {repository} is not on this computer, and {constants.ENDPOINT} "
            "cannot be reached to download it"
        ) from error
    try:
        path = hub.hf_hub_download(
            repository,
            source.name,
            revision=revision,
            token=False,
            force_download=True,
            tqdm_class=_reporter(report),
        )
    except Cancelled:
        raise
    except Exception as error:
        reason = reason_for(error) if getattr(error, "strerror", None) else "the connection failed"
        raise ModelUnavailable(f"the download of {repository} stopped: {reason}") from error
    if not source.matches(Path(path)):
        raise ModelUnavailable(f"the download of {repository} arrived damaged; try again")
    return Path(path)


def _reporter(report: Callable[[int], None]) -> Any:
    """The hub tells its progress only to a class like tqdm's."""

    class Reporter(AbstractContextManager[Any]):
        def __init__(self, initial: int = 0, **_: object) -> None:
            self._done = initial

        def update(self, count: int) -> None:
            self._done += count
            report(self._done)

        def __exit__(self, *_: object) -> None:
            return None

    return Reporter
