"""The index's copy on disk: an SQLite file in which each table is cut into shards.

A shard is about a hundred rows, chosen by a checksum of their keys and stored as one marshalled
dictionary. The *manifest* says how each table is cut, and has each shard's checksum. One SQLite row
for each key would be simpler, but every run reads some tables whole, and at 30,000 notes that made
a cached run more than a tenth slower.

The file is only a cache: a damaged one is rebuilt, and an unwritable one is done without.
"""

import marshal
import os
import sqlite3
from collections.abc import Collection, Iterable, Mapping
from contextlib import suppress
from typing import NamedTuple
from zlib import crc32

from vaultdag import log
from vaultdag.index import installation
from vaultdag.sources.local_folders import make_private_folder

ROWS_PER_SHARD = 100
FEWEST_SHARDS = 64  # so that the rows of a table with a few large ones lie apart
_GROWTH_BEFORE_RESHARDING = 4  # a table is cut again once its shards are this many times too full

_BUSY_TIMEOUT_MS = 200

# The manifest is stored as if it were shard 0 of a table with no name. Its first line has three
# checksums: of the code that wrote it, of that code's file times, and of the rest of the manifest.
_MANIFEST_TABLE = ""
_MANIFEST_SHARD = 0

# Nothing waits for the disk, since the checksums catch whatever a power cut tears.
_SET_UP = """
    PRAGMA synchronous = OFF;
    PRAGMA page_size = 16384;
    CREATE TABLE IF NOT EXISTS shards (name, shard, packed, PRIMARY KEY (name, shard));
    BEGIN
"""
_SELECT = "SELECT CAST(packed AS BLOB) FROM shards WHERE name = ? AND shard = ?"
_INSERT = "INSERT OR REPLACE INTO shards VALUES (?, ?, ?)"


class DamagedStoreError(Exception):
    """The copy on disk cannot be read, or is not what its manifest says."""


class Sharding(NamedTuple):
    """What the manifest says of one table."""

    row_count: int = 0
    shard_count: int = 0
    checksums: Mapping[int, int] = {}  # by the shard's number, for those that have been written

    def shard_of(self, key: str) -> int:
        """Return the number of the shard in which a key belongs."""
        return crc32(key.encode("utf-8", "surrogatepass")) % self.shard_count


class TableChanges(NamedTuple):
    """How one table differs from its copy on disk. A replaced row is both removed and added."""

    table: str
    removed: Collection[str]  # keys
    added: Mapping[str, object]  # values, by key


class ShardFile:
    """The file at `location`, as it was when it was opened. Without a location, it holds nothing.

    Making one opens the file, and creates it if need be. All its reads share one transaction, so
    another process cannot change it halfway. If two processes save at once, one of them gives way,
    and the next run catches up.
    """

    def __init__(self, location: str | None) -> None:
        self.manifest: dict[str, Sharding] = {}  # by the table's name
        self._location = location
        self._database: sqlite3.Connection | None = None
        self._code_checksum: int | None = None  # known without reading the code, if it is untouched
        if location:
            self._connect(location)
            self.manifest = self._read_manifest()

    @property
    def is_open(self) -> bool:
        """Whether the file can still be read and saved."""
        return self._database is not None

    def read_shard(self, table: str, shard: int) -> bytes:
        """Return a shard's marshalled rows.

        Raise DamagedStoreError if they cannot be read. If they fail their checksum, delete the file
        too. That check cannot be left to marshal, which trusts its input.
        """
        packed = self._select(table, shard) or b""
        if not self.is_open:
            raise DamagedStoreError
        if crc32(packed) != self.manifest[table].checksums[shard]:
            self._delete(f'its table "{table}" is damaged')
            raise DamagedStoreError
        return packed

    def save(self, changes: Iterable[TableChanges], *, start_afresh: bool) -> None:
        """Write the tables' changes and commit them. If that fails, nothing is saved or raised.

        With `start_afresh`, whatever the file held is dropped first. After a save that wrote
        anything, the file is good only for closing.
        """
        if self._database is None:
            return
        try:
            self._write_changes(self._database, changes, start_afresh=start_afresh)
        except sqlite3.Error as error:
            log.info("the cache was not saved: %s", error)
        except DamagedStoreError:
            pass  # the file has been deleted, so the next run builds it again

    def close(self) -> None:
        """Close the file, and drop whatever has not been saved."""
        if self._database:
            self._database.close()
            self._database = None

    def _connect(self, location: str) -> None:
        """Open the database and begin its transaction. If that fails, it stays closed."""
        try:
            make_private_folder(os.path.dirname(location))
            self._database = sqlite3.connect(
                location,
                timeout=_BUSY_TIMEOUT_MS / 1000,
                isolation_level=None,
                check_same_thread=False,
            )
            self._database.executescript(_SET_UP)
        except (OSError, sqlite3.OperationalError) as error:  # busy, full or read-only
            log.info("not using the cache, which cannot be opened: %s", error)
            self.close()
        except sqlite3.DatabaseError as error:
            self._delete(f"it is damaged ({error})")

    def _read_manifest(self) -> dict[str, Sharding]:
        """Return the manifest, or an empty one if the file has none that this code wrote."""
        stored = self._select(_MANIFEST_TABLE, _MANIFEST_SHARD)
        if stored is None:
            if self.is_open:
                log.info("the cache is empty, so it will be built")
            return {}
        header, _, packed = stored.partition(b"\n")
        try:
            code, file_times, checksum = (int(number) for number in header.split())
        except ValueError:
            log.info("discarding the cache: it is damaged, or another version wrote it")
            return {}
        if checksum != crc32(packed):
            log.info("discarding the cache: it is damaged")
            return {}
        if file_times == installation.checksum_file_times():
            self._code_checksum = code
        elif code != installation.checksum_code():
            log.info("discarding the cache: vaultdag, Python or a library has changed")
            return {}
        log.info("opened the cache")
        return {table: Sharding(*fields) for table, fields in marshal.loads(packed).items()}

    def _write_changes(
        self, database: sqlite3.Connection, changes: Iterable[TableChanges], *, start_afresh: bool
    ) -> None:
        """Write each changed table and then the manifest, and commit, if anything changed."""
        # SQLite writes pages early to save memory. While another run is reading it cannot, and it
        # would wait for that run at every page. So only the commit waits.
        database.execute("PRAGMA busy_timeout = 0")
        manifest = dict(self.manifest)
        if start_afresh:
            manifest.clear()
            database.execute("DELETE FROM shards")
        for change in changes:
            if change.removed or change.added:
                old = manifest.get(change.table, Sharding())
                manifest[change.table] = self._write_table(database, old, change)
        is_same_installation = self._code_checksum is not None
        if is_same_installation and not database.total_changes:
            return
        packed = marshal.dumps({table: tuple(sharding) for table, sharding in manifest.items()})
        code = self._code_checksum or installation.checksum_code()
        header = f"{code} {installation.checksum_file_times()} {crc32(packed)}\n"
        database.execute(_INSERT, (_MANIFEST_TABLE, _MANIFEST_SHARD, header.encode() + packed))
        database.execute(f"PRAGMA busy_timeout = {_BUSY_TIMEOUT_MS}")
        database.execute("COMMIT")

    def _write_table(
        self, database: sqlite3.Connection, old: Sharding, changes: TableChanges
    ) -> Sharding:
        """Write one table's changes, and return what the manifest must now say of it.

        A table that is new, or has outgrown its shards, is cut afresh and written whole.
        """
        row_count = old.row_count - len(changes.removed) + len(changes.added)
        if row_count <= old.shard_count * ROWS_PER_SHARD * _GROWTH_BEFORE_RESHARDING:
            return self._write_shards(database, old._replace(row_count=row_count), changes)

        rows: dict[str, object] = {}
        for shard in old.checksums:
            rows.update(self._read_kept_rows(shard, changes))
        rows.update(changes.added)
        unwritten = Sharding(row_count, max(FEWEST_SHARDS, row_count // ROWS_PER_SHARD))
        return self._write_shards(database, unwritten, TableChanges(changes.table, (), rows))

    def _write_shards(
        self, database: sqlite3.Connection, sharding: Sharding, changes: TableChanges
    ) -> Sharding:
        """Write the shards that changes touch, and return the sharding with their checksums."""
        added_by_shard: dict[int, dict[str, object]] = {
            sharding.shard_of(key): {} for key in changes.removed
        }
        for key, value in changes.added.items():
            added_by_shard.setdefault(sharding.shard_of(key), {})[key] = value

        checksums = dict(sharding.checksums)
        for shard, added in added_by_shard.items():
            kept = self._read_kept_rows(shard, changes) if shard in sharding.checksums else {}
            packed = marshal.dumps(kept | added)
            checksums[shard] = crc32(packed)
            database.execute(_INSERT, (changes.table, shard, packed))
        return sharding._replace(checksums=checksums)

    def _read_kept_rows(self, shard: int, changes: TableChanges) -> dict[str, object]:
        """Return the rows of a stored shard that its table's changes do not remove."""
        rows = marshal.loads(self.read_shard(changes.table, shard))
        return {key: value for key, value in rows.items() if key not in changes.removed}

    def _select(self, table: str, shard: int) -> bytes | None:
        """Return a shard's unchecked bytes, or None if they cannot be had.

        If SQLite fails, the file is closed. Unless it was only busy, it is deleted too.
        """
        if self._database is None:
            return None
        try:
            row = self._database.execute(_SELECT, (table, shard)).fetchone()
        except sqlite3.Error as error:
            if getattr(error, "sqlite_errorcode", None) == sqlite3.SQLITE_BUSY:
                log.info("not using the cache, which another run is writing")
                self.close()
            else:
                self._delete(f"it cannot be read ({error})")
            return None
        if row is None:
            return None
        packed: bytes | None = row[0]
        return packed

    def _delete(self, cause: str) -> None:
        """Close and delete the file, and log the cause."""
        log.info("deleting the cache: %s", cause)
        self.close()
        if self._location:
            with suppress(OSError):
                os.unlink(self._location)
