"""The text behind the ledger's digests, kept on this machine. Losing it loses diffs, never a verdict."""

import os
import sqlite3
import zlib
from collections.abc import Callable, Iterable, Mapping
from contextlib import closing, suppress
from typing import TypeVar

from vaultdag.sources.local_folders import make_private, state_folder

Result = TypeVar("Result")

TEXT = 0
LISTING = 1  # names other snapshots
FOREIGN = 2  # came through a symlink, from outside the vault and its roots


class Snapshots:
    def __init__(self, root: str) -> None:
        self._folder = state_folder(root)
        self._location = os.path.join(self._folder, "snapshots.sqlite")

    @property
    def exist(self) -> bool:
        return os.path.exists(self._location)

    def digests(self, kind: int | None = None) -> set[str]:
        query = "SELECT digest FROM texts WHERE kind = coalesce(?, kind)"
        return (
            self._use(lambda store: {digest for (digest,) in store.execute(query, (kind,))})
            or set()
        )

    def lacking(self, digests: Iterable[str]) -> set[str]:
        """Nothing is lacking from a store that cannot be used."""
        query = "SELECT 1 FROM texts WHERE digest = ?"
        lacking = self._use(
            lambda store: {d for d in digests if not store.execute(query, (d,)).fetchone()}
        )
        return lacking or set()

    def get(self, digests: Iterable[str]) -> dict[str, bytes]:
        def select(store: sqlite3.Connection) -> dict[str, bytes]:
            query = "SELECT digest, packed FROM texts WHERE digest = ?"
            rows = (row for digest in digests for row in store.execute(query, (digest,)))
            return {digest: zlib.decompress(packed) for digest, packed in rows}

        return self._use(select) or {}

    def put(self, texts: Mapping[str, bytes], kind: int = TEXT) -> None:
        rows = ((digest, kind, zlib.compress(texts[digest], 1)) for digest in sorted(texts))
        if texts:
            self._use(
                lambda store: store.executemany(
                    "INSERT OR IGNORE INTO texts VALUES (?, ?, ?)", rows
                )
            )

    def drop(self, digests: Iterable[str]) -> None:
        rows = ((digest,) for digest in digests)
        self._use(lambda store: store.executemany("DELETE FROM texts WHERE digest = ?", rows))

    def _use(self, work: Callable[[sqlite3.Connection], Result]) -> Result | None:
        try:
            make_private(self._folder)
            if not os.path.exists(self._location):
                os.close(os.open(self._location, os.O_CREAT | os.O_WRONLY, 0o600))
            with closing(sqlite3.connect(self._location, timeout=10)) as store, store:
                store.execute("PRAGMA secure_delete = ON")
                store.execute(
                    "CREATE TABLE IF NOT EXISTS texts (digest TEXT PRIMARY KEY, kind, packed)"
                )
                return work(store)
        except (OSError, sqlite3.OperationalError):  # busy, full or read-only
            return None
        except (sqlite3.DatabaseError, zlib.error):  # damaged, so begin again
            with suppress(OSError):
                os.unlink(self._location)
            return None
