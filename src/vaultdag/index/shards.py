"""The index's copy on disk: each table cut into shards, in SQLite.

It is a cache: damaged or unwritable, it is rebuilt or done without.
"""

import marshal
import os
import sqlite3
import sys
from collections.abc import Collection, Iterable, Mapping
from contextlib import suppress
from functools import cache
from typing import Any, NamedTuple
from zlib import crc32

from vaultdag.sources.local_folders import make_private

_FEWEST_SHARDS = 64  # so that a table's few large rows lie apart
_ROWS_A_SHARD = 100
_PATIENCE_SECONDS = 0.2
_MANIFEST = ("", 0)
_INSERT = "INSERT OR REPLACE INTO shards VALUES (?, ?, ?)"


class DamagedStoreError(Exception):
    """The copy on disk is not what its manifest says. It has been deleted."""


class Sharding(NamedTuple):
    """What the manifest says of one table."""

    size: int = 0
    shards: int = 0
    checksums: Mapping[int, int] = {}  # of the shards that have been written

    def shard_of(self, key: str) -> int:
        return crc32(key.encode("utf-8", "surrogatepass")) % self.shards


Rewrite = tuple[
    Collection[str], Mapping[str, Any]
]  # of a table: the keys that go, and the rows that come


class ShardFile:
    """One moment of the file at `location`.

    Its reads share one transaction, so another process cannot change it halfway. Of two that
    would save at once, one gives way, and the next run catches up.
    """

    def __init__(self, location: str | None) -> None:
        self.manifest: dict[str, Sharding] = {}
        self._location = location or ""
        self._database: sqlite3.Connection | None = None
        if location:
            self._open()

    @property
    def is_open(self) -> bool:
        return self._database is not None

    def packed(self, name: str, shard: int) -> bytes:
        packed = self._select(name, shard)
        if crc32(packed) != self.manifest[name].checksums[shard]:  # marshal trusts its input
            self._delete()
            raise DamagedStoreError
        return packed

    def save(self, rewrites: Iterable[tuple[str, Rewrite]], *, afresh: bool) -> None:
        if not (database := self._database):
            return
        manifest = {} if afresh else dict(self.manifest)
        with suppress(sqlite3.Error, DamagedStoreError):
            if afresh:
                database.execute("DELETE FROM shards")
            for name, rewrite in rewrites:
                if any(rewrite):
                    manifest[name] = self._rewrite(
                        database, name, manifest.get(name, Sharding()), rewrite
                    )
            if database.total_changes:
                packed = marshal.dumps(
                    {name: tuple(sharding) for name, sharding in manifest.items()}
                )
                database.execute(
                    _INSERT, (*_MANIFEST, crc32(packed, _installation()).to_bytes(4) + packed)
                )
                database.execute("COMMIT")

    def close(self) -> None:
        if self._database:
            self._database.close()
            self._database = None

    def _rewrite(
        self, database: sqlite3.Connection, name: str, old: Sharding, rewrite: Rewrite
    ) -> Sharding:
        """Only the shards that change. A table that is new, or has outgrown them, is written whole."""
        gone, rows = rewrite
        new = old._replace(size=old.size - len(gone) + len(rows))
        if new.size > 4 * _ROWS_A_SHARD * old.shards:
            gone, rows = (), {**self._rows(name, old.checksums, gone), **rows}
            new = Sharding(new.size, max(_FEWEST_SHARDS, new.size // _ROWS_A_SHARD))
        changed: dict[int, dict[str, Any]] = {new.shard_of(key): {} for key in gone}
        for key, value in rows.items():
            changed.setdefault(new.shard_of(key), {})[key] = value
        checksums = dict(new.checksums)
        for shard, added in changed.items():
            packed = marshal.dumps(self._rows(name, new.checksums.keys() & [shard], gone) | added)
            checksums[shard] = crc32(packed)
            database.execute(_INSERT, (name, shard, packed))
        return new._replace(checksums=checksums)

    def _rows(self, name: str, shards: Iterable[int], gone: Collection[str]) -> dict[str, Any]:
        rows = (row for shard in shards for row in marshal.loads(self.packed(name, shard)).items())
        return {key: value for key, value in rows if key not in gone}

    def _open(self) -> None:
        try:
            make_private(os.path.dirname(self._location))
            self._database = sqlite3.connect(
                self._location,
                timeout=_PATIENCE_SECONDS,
                isolation_level=None,
                check_same_thread=False,
            )
            self._database.executescript(  # the checksums catch what a power cut tears
                "PRAGMA synchronous = OFF; PRAGMA page_size = 16384;"
                "CREATE TABLE IF NOT EXISTS shards (name, shard, packed, PRIMARY KEY (name, shard)); BEGIN"
            )
        except (OSError, sqlite3.OperationalError):  # busy, full or read-only
            self.close()
        except sqlite3.DatabaseError:
            self._delete()
        packed = self._select(*_MANIFEST)
        if packed[:4] == crc32(packed[4:], _installation()).to_bytes(4):
            self.manifest = {
                name: Sharding(*row) for name, row in marshal.loads(packed[4:]).items()
            }

    def _select(self, name: str, shard: int) -> bytes:
        query = "SELECT CAST(packed AS BLOB) FROM shards WHERE name = ? AND shard = ?"
        try:
            row = self._database and self._database.execute(query, (name, shard)).fetchone()
        except sqlite3.Error as error:
            is_busy = getattr(error, "sqlite_errorcode", 0) == sqlite3.SQLITE_BUSY
            (self.close if is_busy else self._delete)()
            return b""
        return bytes(row[0] or b"") if row else b""

    def _delete(self) -> None:
        self.close()
        with suppress(OSError):
            os.unlink(self._location)


@cache
def _installation() -> int:
    """Changes when Python, a library or vaultdag's own code does, whatever the version number says."""
    package = os.path.dirname(os.path.dirname(__file__))
    sites = (path for path in sys.path if path.endswith("-packages") and os.path.isdir(path))
    times = [os.stat(path).st_mtime_ns for path in sites]
    for folder, folders, names in os.walk(package):
        folders[:] = [
            name for name in folders if name not in ("__pycache__", "cli", "lsp", "reports", "tui")
        ]
        times += [os.stat(os.path.join(folder, name)).st_mtime_ns for name in names]
    return crc32(repr((sys.version, package, sorted(times))).encode("utf-8", "replace"))
