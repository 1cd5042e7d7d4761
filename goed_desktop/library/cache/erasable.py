"""A cache of private things, in a file of its own, from which nothing dropped can be recovered."""

import random
import sqlite3
from collections.abc import Callable, Sequence
from contextlib import closing
from dataclasses import dataclass
from typing import TypeVar

from goed_desktop.arrays import Lookup
from goed_desktop.base.locations import cache_folder
from goed_desktop.library.catalogue import Connection, changing, hashes_in, repairing, using_cache

T = TypeVar("T")
# A write-ahead log would keep old rows.
_PRAGMAS = "PRAGMA secure_delete = ON; PRAGMA temp_store = MEMORY;"


@dataclass(frozen=True)
class Erasable:
    """An SQLite file whose tables go by the hashes of pictures."""

    name: str
    schema: str

    @property
    def exists(self) -> bool:
        return (cache_folder() / self.name).exists()

    def run(self, job: Callable[[Connection], T]) -> T:
        def attempt() -> T:
            path = cache_folder() / self.name
            with (
                using_cache(path),
                closing(sqlite3.connect(path, timeout=60, isolation_level=None)) as db,
            ):
                path.chmod(0o600)
                db.executescript(_PRAGMAS + self.schema)
                return job(db)

        return repairing(attempt)

    def revision(self) -> int:
        """It is 0 until `revise` is first called."""
        if not self.exists:
            return 0
        return self.run(lambda db: int(db.execute("PRAGMA user_version").fetchone()[0]))

    def keep_only(self, kept: Lookup, every: str, contents: Sequence[str]) -> None:
        """The table `every` lists all pictures, and the others hold what was found in some."""

        def drop(db: Connection) -> None:
            with changing(db):
                listed = hashes_in(db, every)
                gone = list(zip(listed[kept.first(listed) < 0].tolist()))
                _, *counts = (
                    db.executemany(f"DELETE FROM {table} WHERE hash = ?", gone).rowcount
                    for table in (every, *contents)
                )
                if max(counts) > 0:
                    revise(db)
            if max(counts) > 0:
                db.execute("VACUUM")  # A row that once moved may have left a copy in its old page.

        if self.exists:
            self.run(drop)


def revise(db: Connection) -> None:
    db.execute(f"PRAGMA user_version = {random.SystemRandom().randrange(1, 2**31)}")
