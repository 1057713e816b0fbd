"""The present digest of each note, part, file and glob, worked out when first needed and then stored."""

import hashlib
from collections.abc import Container, Iterable, Mapping

from vaultdag.index.delta import Delta
from vaultdag.index.index import Index
from vaultdag.index.inputs import Form
from vaultdag.index.store import Table
from vaultdag.index.terms import Trait
from vaultdag.ledger.ledger import FORMAT_1
from vaultdag.sources.discovery import is_outside
from vaultdag.sources.files import Source
from vaultdag.sources.patterns import fixed_folder
from vaultdag.syntax.content import Recipe
from vaultdag.text import fold, nfc

_MODULUS = 1 << 128
_NO_KEYS = frozenset[str]()  # each empty set would take 200 bytes


def glob_digest(members: Mapping[str, str]) -> str:
    """From each member's digest, in either format."""
    return _hex(sum(_term(path, digest.removeprefix(FORMAT_1)) for path, digest in members.items()))


def _term(path: str, digest: str) -> int:
    """A glob's digest is the sum of these, so that a reader inside the glob can leave itself out cheaply."""
    member = f"{nfc(path)}\0{digest}".encode("utf-8", "surrogatepass")
    return int.from_bytes(hashlib.sha256(member).digest()[:16])


def _hex(total: int) -> str:
    return f"{total % _MODULUS:032x}"


def recipe_for(index: Index, path: str, keys: Container[str] | None = None) -> Recipe:
    """Given just the declared `keys` that the file lists, it is small enough to send to a worker."""
    known = index.holders if path in index.signatures and not is_outside(path) else ()
    config = index.config
    return Recipe(
        config.ignore_properties, config.input_properties, known if keys is None else keys
    )


def tracked_files(index: Index) -> list[str]:
    """Those on whose bytes a state may depend."""
    paths = {*index.nodes, *index.filed.of(Trait.LISTING), *index.store.table("digests")}
    return [path for path in paths if path in index.signatures]


class Digests:
    def __init__(self, index: Index) -> None:
        self._index = index
        self._files: Table[tuple[Container[str], dict[str, str | None]]] = index.store.table(
            "digests"
        )
        self._sums: Table[int] = index.store.table("sums")
        self.faults: Table[str] = index.store.table(
            "digest faults"
        )  # why a file or glob cannot be read

    def forget(self, delta: Delta | None) -> set[str]:
        """Drop what a delta puts in doubt, and return those files and globs. A failed read is tried again."""
        index = self._index
        if delta is None:
            self._files.clear()
            self._sums.clear()
        delta = delta or Delta.empty()
        rekeyed = (
            p for p in delta.nodes if (row := self._files.get(p)) and row[0] != self._keys(p)
        )
        paths = {*delta.edited, *self.faults, *rekeyed}
        paths.update(*map(index.globs_over, list(paths)), filter(index.is_glob, delta.nodes))
        for path in paths | delta.nodes:
            self._sums.pop(path, None)
        for path in paths:
            self._files.pop(path, None)
        self.faults.clear()
        return paths

    def load(self, parts: Iterable[tuple[str, str]]) -> None:
        """Digest these files, globs and anchors, all at once."""
        index = self._index
        wanted: dict[str, set[str]] = {}
        for path, anchor in dict.fromkeys(parts):
            members = (
                [path]
                if not index.is_glob(path)
                else ()
                if path in self._sums
                else index.members(path)
            )
            for member in members:
                if anchor not in self._known(member) and member not in self.faults:
                    wanted.setdefault(member, {""}).add(anchor)
        if not wanted:
            return
        from vaultdag.ledger.digest_jobs import digests_of

        jobs = [self.job(path, anchors) for path, anchors in wanted.items()]
        outcomes = index.workers.map(digests_of, jobs)
        for (recipe, _, path, anchors), outcome in zip(jobs, outcomes, strict=True):
            if isinstance(outcome, str):
                self.faults[path] = outcome
            else:
                self._files[path] = (
                    recipe.keys,
                    self._known(path) | dict(zip(anchors, outcome, strict=True)),
                )

    def job(self, path: str, anchors: Iterable[str]) -> tuple[Recipe, Source, str, tuple[str, ...]]:
        """The arguments of `digests_of` and `texts_of`."""
        recipe = recipe_for(self._index, path, self._keys(path))
        return recipe, self._index.files.source(path), path, tuple(anchors)

    def of(self, path: str, anchor: str = "", *, reader: str = "") -> str | None:
        """A glob's digest leaves out the note that reads it, or editing that note would make it stale."""
        if self._index.is_glob(path):
            own = self.of(reader) if reader in self._index.members(path) else None
            return _hex(self._sum(path) - (_term(reader, own) if own else 0))
        if anchor not in self._known(path):
            self.load([(path, anchor)])
        return self._known(path).get(anchor)

    def members(self, pattern: str) -> Mapping[str, str]:
        """Each member's digest, by path."""
        self.load((path, "") for path in self._index.members(pattern))
        return {path: digest for path in self._index.members(pattern) if (digest := self.of(path))}

    def _known(self, path: str) -> dict[str, str | None]:
        return row[1] if (row := self._files.get(path)) else {}

    def _sum(self, pattern: str) -> int:
        if pattern not in self._sums:
            self._sums[pattern] = sum(_term(*member) for member in self.members(pattern).items())
            start = fold(fixed_folder(pattern))
            folders = (
                (fold(f), f, why) for f, why in self._index.faults.items() if f.endswith("/")
            )
            unlisted = {
                f: why for key, f, why in folders if key.startswith(start) or start.startswith(key)
            }
            unread = {
                path: why
                for path, why in self.faults.items()
                if path in self._index.members(pattern)
            }
            if problems := unlisted | unread:
                self.faults[pattern] = "{}: {}".format(*min(problems.items()))
        return self._sums[pattern]

    def _keys(self, path: str) -> Container[str]:
        entries = self._index.entries(path) if self._index.holders else ()
        return frozenset(found.text for found in entries if found.form == Form.KEY) or _NO_KEYS
