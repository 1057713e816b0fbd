"""The index's tables.

A table is a dictionary in two layers. Its *base* is the rows that it began with, which are read
from disk only as keys need them, and which its forks share. Over that lie its own changes. So
saving a table, or forking it, costs only as much as has changed.
"""

import marshal
from collections.abc import Collection, Iterable, Iterator, MutableMapping
from collections.abc import Set as AbstractSet
from typing import Any, Generic, Self, TypeVar, cast

from vaultdag.index.shards import ShardFile, Sharding, TableChanges

Value = TypeVar("Value")

MOST_PATHS_IN_A_TUPLE = 8  # under one key of a relation; more are kept in a set
MOST_CHANGES_COPIED = 1000  # into a fork; more are first merged into a new base

_NO_PATHS: frozenset[str] = frozenset()
_ABSENT = object()  # a default that no row can equal
_CELL_KEY = ""


class _Base:
    """The rows that a table began with, all in memory. Forks share them.

    Their values are `Any` because only the table knows their type.
    """

    def __init__(self, rows: dict[str, Any]) -> None:
        self.rows = rows
        self.size = len(rows)

    def get(self, key: str, default: object) -> Any:
        """Return a key's value, or the default."""
        return self.rows.get(key, default)

    def read_all(self) -> dict[str, Any]:
        """Return every row."""
        return self.rows


class _StoredBase(_Base):
    """The rows of a table on disk. `rows` holds those of the shards that have been needed so far.

    Two threads may read them at once.
    """

    def __init__(self, file: ShardFile, table: str, sharding: Sharding) -> None:
        super().__init__({})
        self.size = sharding.row_count
        self._file = file
        self._table = table
        self._sharding = sharding
        self._unloaded = set(sharding.checksums)  # the shards whose rows are not in `rows` yet
        self._prefetched: dict[int, bytes] = {}

    def get(self, key: str, default: object) -> Any:
        """Return a key's value or the default, loading the key's shard if need be."""
        if self._unloaded and key not in self.rows:
            shard = self._sharding.shard_of(key)
            if shard in self._unloaded:
                self._load(shard)
        return self.rows.get(key, default)

    def read_all(self) -> dict[str, Any]:
        """Load every shard, and return every row."""
        for shard in sorted(self._unloaded):
            self._load(shard)
        return self.rows

    def prefetch(self) -> None:
        """Read the bytes of each shard that is not loaded, so that the file is no longer needed."""
        self._prefetched = {
            shard: self._file.read_shard(self._table, shard) for shard in self._unloaded
        }

    def _load(self, shard: int) -> None:
        """Add a shard's rows to `rows`, unless another thread has just done so."""
        packed = self._prefetched.get(shard)
        if shard not in self._unloaded:
            return
        self.rows.update(marshal.loads(packed or self._file.read_shard(self._table, shard)))
        # In this order, another thread never finds a shard that is unloaded and has no bytes.
        self._unloaded.discard(shard)
        self._prefetched.pop(shard, None)


class Table(MutableMapping[str, Value]):
    """A dictionary that is cheap to save and to fork. Get one from a `Store`.

    Values must be plain data that marshal can write, and must be replaced, never changed in place.
    Unlike with a dictionary, deleting a key that is not there is no error.
    """

    def __init__(self, base: _Base) -> None:
        self.reset(base)

    def reset(self, base: _Base) -> None:
        """Make the table hold exactly the rows of a base, with no changes of its own."""
        self._base = base
        self._hidden: set[str] = set()  # the base's keys that have been deleted or replaced
        self._own: dict[str, Value] = {}  # the rows that have been added or replaced

    def get(self, key: str, default: Any = None) -> Any:
        """Return a key's value, or the default."""
        if key in self._own:
            return self._own[key]
        if not self._base.size or key in self._hidden:
            return default
        return self._base.get(key, default)

    def __contains__(self, key: Any) -> bool:
        if key in self._own:
            return True
        return self._base.size > 0 and self.get(key, _ABSENT) is not _ABSENT

    def __getitem__(self, key: str) -> Value:
        value: Value = self.get(key, _ABSENT)
        if value is _ABSENT:
            raise KeyError(key)
        return value

    def __setitem__(self, key: str, value: Value) -> None:
        if self._base.size and key not in self._own:
            old = self.get(key, _ABSENT)
            if old == value:
                return  # so that a run which changes nothing saves nothing
            if old is not _ABSENT:
                self._hidden.add(key)
        self._own[key] = value

    def __delitem__(self, key: str) -> None:
        if key in self._own:
            del self._own[key]  # if it had replaced a row of the base, that stays hidden
        elif key in self:
            self._hidden.add(key)

    def __iter__(self) -> Iterator[str]:
        return iter(self.whole())

    def __len__(self) -> int:
        return self._base.size - len(self._hidden) + len(self._own)

    def whole(self) -> dict[str, Value]:
        """Return every row, in a dictionary that the caller must not change."""
        if not self._base.size:
            return self._own
        if not self._own and not self._hidden:
            return self._base.read_all()
        rows = self._base.read_all().copy()
        for key in self._hidden:
            del rows[key]
        rows.update(self._own)
        return rows

    def put(self, key: str, value: Value) -> None:
        """Set a key's value, or delete the key if the value is empty or false."""
        if value:
            self[key] = value
        else:
            del self[key]

    def clear(self) -> None:
        """Delete every row."""
        self.reset(self._base)
        self._hidden.update(self._base.read_all())

    def list_changes(self, name: str) -> TableChanges:
        """Return how the table differs from its base, to be saved under this name."""
        return TableChanges(name, removed=self._hidden, added=self._own)

    def merge_many_changes(self) -> None:
        """If the table has many changes, make them part of a new base, which forks can share."""
        if len(self._own) + len(self._hidden) > MOST_CHANGES_COPIED:
            self.reset(_Base(self.whole()))

    def fork(self) -> Self:
        """Return a copy. Later changes to either table do not show in the other."""
        fork = type(self)(self._base)
        fork._hidden = self._hidden.copy()
        fork._own = self._own.copy()
        return fork


class Relation(Table[Collection[str]]):
    """A table that holds a set of paths for each key. A key with no paths has no row.

    A few paths are kept as a tuple, which takes a fifth of a set's memory. On disk all are tuples,
    since marshal would spend time sorting a set.
    """

    def reset(self, base: _Base) -> None:
        """Make the relation hold exactly the rows of a base, with no changes of its own."""
        super().reset(base)
        # The sets that no base or fork shares, and that can therefore be changed in place.
        self._unshared: dict[str, set[str]] = {}

    def of(self, key: str) -> AbstractSet[str]:
        """Return a key's paths, in a set that the caller must not change."""
        stored: AbstractSet[str] | tuple[str, ...] = self.get(key, _NO_PATHS)
        if not isinstance(stored, tuple):
            return stored
        paths = set(stored)
        if len(paths) > MOST_PATHS_IN_A_TUPLE:
            # Keep the set in the tuple's place, so that it is made only once. It is no change.
            layer = self._own if key in self._own else self._base.rows
            layer[key] = paths
        return paths

    def of_any(self, keys: Iterable[str]) -> set[str]:
        """Return the paths that any of these keys has."""
        paths: set[str] = set()
        for key in keys:
            paths.update(self.of(key))
        return paths

    def add(self, key: str, path: str) -> None:
        """Add a path to a key's set."""
        if key in self._unshared:
            self._unshared[key].add(path)
            return
        paths = self.get(key, ())
        if len(paths) < MOST_PATHS_IN_A_TUPLE:
            if path not in paths:
                self[key] = (*paths, path)
        elif path not in self.of(key):
            self._unshare(key).add(path)

    def discard(self, key: str, path: str) -> None:
        """Remove a path from a key's set, if it is there."""
        if path not in self.of(key):
            return
        paths = self._unshare(key)
        paths.discard(path)
        if not paths:
            del self[key]
            del self._unshared[key]

    def mark(self, key: str, path: str, *, has: bool) -> None:
        """Add a path to a key's set if `has` is true, and otherwise remove it."""
        if has:
            self.add(key, path)
        else:
            self.discard(key, path)

    def refile(self, path: str, old: AbstractSet[str], new: AbstractSet[str]) -> None:
        """Move a path from the sets of the `old` keys to those of the `new` keys."""
        added = new
        if old:  # on a first run it never is, and the two differences would be wasted
            added = new - old
            for key in old - new:
                self.discard(key, path)
        for key in added:
            self.add(key, path)

    def list_changes(self, name: str) -> TableChanges:
        """Return how the relation differs from its base, with every set made a tuple."""
        added = {key: tuple(paths) for key, paths in self._own.items()}
        return TableChanges(name, removed=self._hidden, added=added)

    def fork(self) -> Self:
        """Return a copy. Later changes to either relation do not show in the other."""
        self._unshared = {}  # from now on the fork shares every set
        return super().fork()

    def _unshare(self, key: str) -> set[str]:
        """Return a key's paths as a set that may be changed in place, copying them if need be."""
        if key not in self._unshared:
            paths = set(self[key])
            del self[key]  # or else the equal copy would be taken for no change, and not be kept
            self[key] = paths
            self._unshared[key] = paths
        return self._unshared[key]


class Cell(Generic[Value]):
    """One stored value, kept in a table of its own."""

    def __init__(self, store: "Store", name: str, default: Value) -> None:
        self._table: Table[Value] = store.table(name)
        self._default = default

    def get(self) -> Value:
        """Return the value, or the default if none has been set."""
        value: Value = self._table.get(_CELL_KEY, self._default)
        return value

    def set(self, value: Value) -> None:
        """Replace the value."""
        self._table[_CELL_KEY] = value


class Store:
    """Named tables, cached in the file at `location`. Without one, they are only in memory.

    Making a store opens its file, so it must be closed. Until then, reading from a table may raise
    DamagedStoreError.
    """

    def __init__(self, location: str | None = None) -> None:
        self._file = ShardFile(location)
        self._stored_bases = {
            name: _StoredBase(self._file, name, sharding)
            for name, sharding in self._file.manifest.items()
        }
        self._tables: dict[str, Table[Any]] = {}  # those that have been asked for

    def table(self, name: str) -> Table[Any]:
        """Return the table of this name, which is empty if it is new."""
        if name not in self._tables:
            self._tables[name] = Table(self._find_base(name))
        return self._tables[name]

    def relation(self, name: str) -> Relation:
        """Return the relation of this name, which is empty if it is new."""
        if name not in self._tables:
            self._tables[name] = Relation(self._find_base(name))
        return cast(Relation, self._tables[name])

    def fork(self) -> "Store":
        """Return a copy in memory. Later changes to either store do not show in the other."""
        if not self._file.is_open:  # changes that are merged into a base can no longer be saved
            for table in self._tables.values():
                table.merge_many_changes()
        fork = Store()
        fork._stored_bases = self._stored_bases
        fork._tables = {name: table.fork() for name, table in self._tables.items()}
        return fork

    def clear(self) -> None:
        """Empty every table."""
        for table in self._tables.values():
            table.reset(_Base({}))
        self._stored_bases = {}

    def detach(self) -> None:
        """Read the rest of the file into memory, so that the tables work after it is closed."""
        if self._file.is_open:
            for base in self._stored_bases.values():
                base.prefetch()

    def save(self) -> None:
        """Write the tables' changes to the file, if there is one. Call it once, before `close`."""
        changes = (table.list_changes(name) for name, table in self._tables.items())
        self._file.save(changes, start_afresh=not self._stored_bases)

    def close(self) -> None:
        """Close the file, without saving."""
        self._file.close()

    def _find_base(self, name: str) -> _Base:
        """Return the rows that the file holds for a table, or an empty base."""
        return self._stored_bases.get(name) or _Base({})
