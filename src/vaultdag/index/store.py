"""The index's tables, and their copy on disk.

A table is a dictionary, cut into shards that are read from SQLite when a key first needs them and written
back when they change. It is a cache: damaged or unwritable, it is rebuilt or done without.
"""

import marshal
import os
import sqlite3
import sys
from collections.abc import Collection, Iterable, Iterator, Mapping, MutableMapping
from collections.abc import Set as AbstractSet
from contextlib import suppress
from functools import cache
from typing import Any, Generic, TypeVar
from zlib import crc32

from vaultdag.sources.local import make_private

Value = TypeVar("Value")
Manifest = dict[str, dict[int, tuple[int, int]]]  # by table and shard: its checksum, and how many rows it has

_SHARDS = 128
_FEW = 8
_PATIENCE_SECONDS = 0.2
_MANIFEST = ("", 0)
_NOBODY: frozenset[str] = frozenset()
_ABSENT = object()


class DamagedStoreError(Exception):
    """The copy on disk is not what its manifest says. It has been deleted."""


class Table(MutableMapping[str, Value]):
    """Values are plain data, which marshal can write. They are replaced, never changed in place."""

    def __init__(self, store: "Store", name: str) -> None:
        self._store, self._name = store, name
        self._rows: dict[str, Value] = {}
        self._unread = {shard: size for shard, (_, size) in store.manifest.get(name, {}).items()}
        self._keys: dict[int, Iterable[str]] = {}  # of each shard, as it was read
        self._changed: set[str] = set()

    def get(self, key: str, default: Any = None) -> Any:
        if self._unread and key not in self._rows:
            self._read(_shard_of(key))
        return self._rows.get(key, default)

    def __contains__(self, key: object) -> bool:
        return key in self._rows or (bool(self._unread) and self.get(str(key), _ABSENT) is not _ABSENT)

    def __getitem__(self, key: str) -> Value:
        self.get(key)
        return self._rows[key]

    def __setitem__(self, key: str, value: Value) -> None:
        if self.get(key, _ABSENT) != value:
            self._rows[key] = value
            self._changed.add(key)

    def __delitem__(self, key: str) -> None:
        self.get(key)
        del self._rows[key]
        self._changed.add(key)

    def __iter__(self) -> Iterator[str]:
        return iter(self.whole())

    def __len__(self) -> int:
        return len(self._rows) + sum(self._unread.values())

    def whole(self) -> Mapping[str, Value]:
        for shard in list(self._unread):
            self._read(shard)
        return self._rows

    def put(self, key: str, value: Value) -> None:
        """An empty value is no row."""
        if value:
            self[key] = value
        elif key in self:
            del self[key]

    def clear(self) -> None:
        self._changed.update(self.whole())
        self._rows.clear()

    def share_with(self, other: "Table[Value]") -> None:
        other._rows, other._unread = self._rows.copy(), self._unread.copy()

    def changed_shards(self) -> Iterator[tuple[int, dict[str, Value]]]:
        changed: dict[int, list[str]] = {}
        for key in self._changed:
            changed.setdefault(_shard_of(key), []).append(key)
        self._changed = set()
        for shard, keys in changed.items():
            rows = {key: self._rows[key] for key in (*self._keys.get(shard, ()), *keys) if key in self._rows}
            self._keys[shard] = list(rows)
            yield shard, rows

    def _read(self, shard: int) -> None:
        if shard in self._unread:
            rows = self._keys[shard] = self._store.shard(self._name, shard)
            self._rows.update(rows)
            self._unread.pop(shard, None)


class Relation(Table[Collection[str]]):
    """For each key, a set of paths.

    A few are kept as a tuple, in a fifth of the memory. So are all on disk, since marshal would sort a set.
    """

    def __init__(self, store: "Store", name: str) -> None:
        super().__init__(store, name)
        self._own: dict[str, set[str]] = {}  # the sets that no fork shares

    def of(self, key: str) -> AbstractSet[str]:
        paths = self.get(key, _NOBODY)
        if type(paths) is tuple and len(paths := set(paths)) > _FEW:
            self._rows[key] = paths
        return paths  # type: ignore[no-any-return]

    def add(self, key: str, path: str) -> None:
        if key in self._own:
            self._own[key].add(path)
        elif type(paths := self.get(key, ())) is not tuple or len(paths) >= _FEW:
            if path not in self.of(key):
                self._owned(key).add(path)
        elif path not in paths:
            self._rows[key] = (*paths, path)
            self._changed.add(key)

    def discard(self, key: str, path: str) -> None:
        if path in self.of(key):
            (paths := self._own.get(key) or self._owned(key)).discard(path)
            if not paths:
                del self[key], self._own[key]

    def refile(self, path: str, old: AbstractSet[str], new: AbstractSet[str]) -> None:
        for key in old - new if old else ():
            self.discard(key, path)
        for key in new - old if old else new:
            self.add(key, path)

    def clear(self) -> None:
        super().clear()
        self._own = {}

    def share_with(self, other: Table[Collection[str]]) -> None:
        super().share_with(other)
        self._own = {}

    def changed_shards(self) -> Iterator[tuple[int, dict[str, Collection[str]]]]:
        self._own = {}
        for shard, rows in super().changed_shards():
            yield shard, dict(zip(rows, map(tuple, rows.values()), strict=True))

    def _owned(self, key: str) -> set[str]:
        paths = self._own[key] = self._rows[key] = set(self[key])
        self._changed.add(key)
        return paths


class Cell(Generic[Value]):
    """One stored value."""

    def __init__(self, store: "Store", name: str, default: Value) -> None:
        self._table: Table[Value] = store.table(name)
        self._default = default

    def get(self) -> Value:
        value: Value = self._table.get("", self._default)
        return value

    def set(self, value: Value) -> None:
        self._table[""] = value


class Store:
    """One moment of the file at `location`, or with none, tables in memory.

    Its reads share one transaction, so another process cannot change it halfway. Of two that
    would save at once, one gives way, and the next run catches up.
    """

    def __init__(self, location: str | None = None) -> None:
        self.manifest: Manifest = {}
        self._tables: dict[str, Table[Any]] = {}
        self._packed: dict[tuple[str, int], bytes] = {}
        self._unpacked: dict[tuple[str, int], dict[str, Any]] = {}
        self._location = location
        self._database: sqlite3.Connection | None = None
        if location:
            self._open(location)

    def table(self, name: str) -> Table[Any]:
        if name not in self._tables:
            self._tables[name] = Table(self, name)
        return self._tables[name]

    def relation(self, name: str) -> Relation:
        table = self._tables.setdefault(name, Relation(self, name))
        assert isinstance(table, Relation)
        return table

    def fork(self) -> "Store":
        """A copy in memory, whose changes are its own. It reads through this one while that is open."""
        fork = Store()
        fork.manifest, fork.shard = self.manifest, self.shard  # type: ignore[method-assign]
        for name, table in self._tables.items():
            table.share_with(fork.relation(name) if isinstance(table, Relation) else fork.table(name))
        return fork

    def clear(self) -> None:
        for table in self._tables.values():
            table.clear()
        self.manifest = {name: shards for name, shards in self.manifest.items() if name in self._tables}

    def shard(self, name: str, shard: int) -> dict[str, Any]:
        """As it was stored. It is unpacked once, for this store and all its forks."""
        packed = self._packed.get(key := (name, shard))
        if key not in self._unpacked:
            self._unpacked[key] = marshal.loads(packed or self._checked(name, shard))
            self._packed.pop(key, None)
        return self._unpacked[key]

    def _checked(self, name: str, shard: int) -> bytes:
        packed = self._select(name, shard)
        if crc32(packed) != self.manifest[name][shard][0]:  # marshal trusts its input
            self._discard()
            raise DamagedStoreError
        return packed

    def detach(self) -> None:
        """Read all that is left, so that the tables go on in memory once it is closed. Shards stay packed."""
        keys = {(name, shard) for name, shards in self.manifest.items() for shard in shards}
        if self._database:
            self._packed = {key: self._checked(*key) for key in keys - self._unpacked.keys()}

    def save(self) -> None:
        if self._database:
            with suppress(sqlite3.Error):
                self._save(self._database)

    def close(self) -> None:
        self._discard(delete=False)

    def _open(self, location: str) -> None:
        try:
            make_private(os.path.dirname(location))
            self._database = sqlite3.connect(
                location, timeout=_PATIENCE_SECONDS, isolation_level=None, check_same_thread=False
            )
            self._database.executescript(  # the checksums catch what a power cut tears
                "PRAGMA synchronous = OFF; PRAGMA page_size = 16384;"
                "CREATE TABLE IF NOT EXISTS shards (name, shard, packed, PRIMARY KEY (name, shard)); BEGIN"
            )
        except (OSError, sqlite3.OperationalError):  # busy, full or read-only
            self._database = None
        except sqlite3.DatabaseError:
            self._discard()
        packed = self._select(*_MANIFEST)
        if packed[:4] == crc32(packed[4:], _installation()).to_bytes(4):
            self.manifest = marshal.loads(packed[4:])

    def _select(self, name: str, shard: int) -> bytes:
        query = "SELECT CAST(packed AS BLOB) FROM shards WHERE name = ? AND shard = ?"
        try:
            row = self._database and self._database.execute(query, (name, shard)).fetchone()
        except sqlite3.Error as error:
            is_busy = getattr(error, "sqlite_errorcode", 0) == sqlite3.SQLITE_BUSY
            self._discard(delete=not is_busy)
            return b""
        return bytes(row[0] or b"") if row else b""

    def _save(self, database: sqlite3.Connection) -> None:
        manifest = {name: dict(shards) for name, shards in self.manifest.items()}
        insert = "INSERT OR REPLACE INTO shards VALUES (?, ?, ?)"
        for name, table in self._tables.items():
            for shard, rows in table.changed_shards():
                packed = marshal.dumps(rows)
                manifest.setdefault(name, {})[shard] = crc32(packed), len(rows)
                database.execute(insert, (name, shard, packed))
        if database.total_changes:
            packed = marshal.dumps(manifest)
            database.execute(insert, (*_MANIFEST, crc32(packed, _installation()).to_bytes(4) + packed))
            database.execute("COMMIT")

    def _discard(self, *, delete: bool = True) -> None:
        if self._database and self._location:
            self._database.close()
            self._database = None
        if delete and self._location:
            with suppress(OSError):
                os.unlink(self._location)


def _shard_of(key: str) -> int:
    return crc32(key.encode("utf-8", "surrogatepass")) % _SHARDS


@cache
def _installation() -> int:
    """Changes when Python, a library or vaultdag's own code does, whatever the version number says."""
    package = os.path.dirname(os.path.dirname(__file__))
    times = [
        os.stat(path).st_mtime_ns for path in sys.path if path.endswith("-packages") and os.path.isdir(path)
    ]
    for folder, folders, names in os.walk(package):
        folders[:] = [name for name in folders if name not in ("__pycache__", "cli", "lsp", "reports", "tui")]
        times += [os.stat(os.path.join(folder, name)).st_mtime_ns for name in names]
    return crc32(repr((sys.version, package, sorted(times))).encode("utf-8", "replace"))
