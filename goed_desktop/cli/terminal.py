"""Progress on stderr."""

import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from goed_desktop.base.progress import Progress

_QUIET_SECONDS = 0.5


@contextmanager
def progress_bar() -> Iterator[Progress]:
    """One bar a stage; a job that ends quickly shows none."""
    started = time.monotonic()
    bars: dict[str, Any] = {}

    def close() -> None:
        while bars:
            bars.popitem()[1].close()

    def show(stage: str, done: int, total: int) -> None:
        if stage not in bars:
            if time.monotonic() - started < _QUIET_SECONDS or not sys.stderr:
                return
            from tqdm import tqdm

            close()
            live = sys.stderr.isatty()
            bars[stage] = tqdm(
                desc=stage,
                initial=done,
                total=total or None,
                # There is no rate to show yet.
                bar_format="{l_bar}{bar}| {n_fmt}/{total_fmt}" if total else "{desc}",
                unit="",
                unit_scale=total > 5_000_000,
                mininterval=0.2 if live else 5,
                leave=not live,
            )
        bar = bars[stage]
        if done > bar.n:
            bar.bar_format = None
        bar.total = total or None
        bar.update(done - bar.n)

    try:
        yield show
    finally:
        close()
