"""The index's tables.

Each is a dictionary in two layers: the rows that it began with, which are read from disk as keys need them
and which its forks share, and its own changes. So saving and forking cost only what has changed.
"""

import marshal
from collections.abc import Collection, Iterable, Iterator, MutableMapping
from collections.abc import Set as AbstractSet
from typing import Any, Generic, Self, TypeVar, cast

from vaultdag.index.shards import Rewrite, ShardFile, Sharding

Value = TypeVar("Value")

_FEW = 8
_MOST_COPIED = 1000  # changes, for each fork
_NOBODY: frozenset[str] = frozenset()
_ABSENT = object()
_NO_FILE = ShardFile(None)


class _Base:
    """The rows that a table began with. Two threads may read them at once."""

    def __init__(self, rows: dict[str, Any], file: ShardFile = _NO_FILE, name: str = "") -> None:
        self._file, self._name = file, name
        self._sharding = file.manifest.get(name, Sharding(len(rows)))
        self._unread = dict.fromkeys(
            self._sharding.checksums, b""
        )  # with its bytes, once they are fetched
        self.rows, self.size = rows, self._sharding.size

    def get(self, key: str, default: Any) -> Any:
        if self._unread and key not in self.rows:
            self._read(self._sharding.shard_of(key))
        return self.rows.get(key, default)

    def whole(self) -> dict[str, Any]:
        for shard in list(self._unread):
            self._read(shard)
        return self.rows

    def fetch(self) -> None:
        self._unread = {shard: self._file.packed(self._name, shard) for shard in self._unread}

    def _read(self, shard: int) -> None:
        if (packed := self._unread.get(shard)) is not None:
            self.rows.update(marshal.loads(packed or self._file.packed(self._name, shard)))
            self._unread.pop(shard, None)


class Table(MutableMapping[str, Value]):
    """Values are plain data, which marshal can write. They are replaced, never changed in place."""

    def __init__(self, base: _Base) -> None:
        self.begin_with(base)

    def begin_with(self, base: _Base) -> None:
        self._base = base
        self._hidden: set[str] = set()  # the base's keys that are deleted or replaced
        self._own: dict[str, Value] = {}

    def get(self, key: str, default: Any = None) -> Any:
        if key in self._own:
            return self._own[key]
        return (
            self._base.get(key, default) if self._base.size and key not in self._hidden else default
        )

    def __contains__(self, key: Any) -> bool:
        return key in self._own or (self._base.size > 0 and self.get(key, _ABSENT) is not _ABSENT)

    def __getitem__(self, key: str) -> Value:
        value: Value = self.get(key, _ABSENT)
        if value is _ABSENT:
            raise KeyError(key)
        return value

    def __setitem__(self, key: str, value: Value) -> None:
        if (
            self._base.size
            and key not in self._own
            and (old := self.get(key, _ABSENT)) is not _ABSENT
        ):
            if old == value:
                return
            self._hidden.add(key)
        self._own[key] = value

    def __delitem__(self, key: str) -> None:
        if self._own.pop(key, _ABSENT) is _ABSENT and key in self:
            self._hidden.add(key)

    def __iter__(self) -> Iterator[str]:
        return iter(self.whole())

    def __len__(self) -> int:
        return self._base.size - len(self._hidden) + len(self._own)

    def whole(self) -> dict[str, Value]:
        """To be read, and not changed."""
        if not self._base.size or not (self._own or self._hidden):
            return self._own or self._base.whole()
        rows = self._base.whole().copy()
        for key in self._hidden:
            del rows[key]
        rows.update(self._own)
        return rows

    def put(self, key: str, value: Value) -> None:
        """An empty value is no row."""
        if value:
            self[key] = value
        else:
            del self[key]

    def clear(self) -> None:
        self.begin_with(self._base)
        self._hidden.update(self._base.whole())

    def changes(self) -> Rewrite:
        return self._hidden, self._own

    def settle(self) -> None:
        """Let many changes become the base, so that forks need not copy them."""
        if len(self._own) + len(self._hidden) > _MOST_COPIED:
            self.begin_with(_Base(self.whole()))

    def fork(self) -> Self:
        fork = type(self)(self._base)
        fork._hidden, fork._own = self._hidden.copy(), self._own.copy()
        return fork


class Relation(Table[Collection[str]]):
    """For each key, a set of paths.

    A few are kept as a tuple, in a fifth of the memory. So are all on disk, since marshal would sort a set.
    """

    def begin_with(self, base: _Base) -> None:
        super().begin_with(base)
        self._unshared: dict[str, set[str]] = {}  # the sets that can be changed in place

    def of(self, key: str) -> AbstractSet[str]:
        paths: AbstractSet[str] = self.get(key, _NOBODY)
        if isinstance(paths, tuple) and len(paths := set(paths)) > _FEW:
            (self._own if key in self._own else self._base.rows)[key] = paths
        return paths

    def of_any(self, keys: Iterable[str]) -> set[str]:
        return set[str]().union(*map(self.of, keys))

    def add(self, key: str, path: str) -> None:
        if key in self._unshared:
            self._unshared[key].add(path)
        elif len(paths := self.get(key, ())) < _FEW:
            if path not in paths:
                self[key] = (*paths, path)
        elif path not in self.of(key):
            self._unshare(key).add(path)

    def discard(self, key: str, path: str) -> None:
        if path in self.of(key):
            (paths := self._unshared.get(key) or self._unshare(key)).discard(path)
            if not paths:
                del self[key], self._unshared[key]

    def mark(self, key: str, path: str, has: bool) -> None:
        (self.add if has else self.discard)(key, path)

    def refile(self, path: str, old: AbstractSet[str], new: AbstractSet[str]) -> None:
        for key in old - new if old else ():
            self.discard(key, path)
        for key in new - old if old else new:
            self.add(key, path)

    def changes(self) -> Rewrite:
        return self._hidden, dict(zip(self._own, map(tuple, self._own.values()), strict=True))

    def fork(self) -> Self:
        self._unshared = {}
        return super().fork()

    def _unshare(self, key: str) -> set[str]:
        paths = self._unshared[key] = set(self[key])
        del self[key]  # or the copy would be taken for no change
        self[key] = paths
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
    """The tables of the file at `location`, or with none, tables in memory."""

    def __init__(self, location: str | None = None) -> None:
        self._file = ShardFile(location)
        self._bases = {name: _Base({}, self._file, name) for name in self._file.manifest}
        self._tables: dict[str, Table[Any]] = {}

    def table(self, name: str, kind: type[Table[Any]] = Table) -> Table[Any]:
        if name not in self._tables:
            self._tables[name] = kind(self._bases.get(name) or _Base({}))
        return self._tables[name]

    def relation(self, name: str) -> Relation:
        return cast(Relation, self.table(name, Relation))

    def fork(self) -> "Store":
        """A copy in memory, whose changes are its own."""
        for table in (
            () if self._file.is_open else self._tables.values()
        ):  # or they could not be saved
            table.settle()
        fork = Store()
        fork._bases, fork._tables = (
            self._bases,
            {name: table.fork() for name, table in self._tables.items()},
        )
        return fork

    def clear(self) -> None:
        for table in self._tables.values():
            table.begin_with(_Base({}))
        self._bases = {}

    def detach(self) -> None:
        """Fetch all that is unread, so that the tables go on in memory once the file is closed."""
        for base in self._bases.values() if self._file.is_open else ():
            base.fetch()

    def save(self) -> None:
        rewrites = ((name, table.changes()) for name, table in self._tables.items())
        self._file.save(rewrites, afresh=not self._bases)

    def close(self) -> None:
        self._file.close()
