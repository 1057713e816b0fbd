"""The lower half of the index: which files there are, what each says, and the names that they answer to."""

import os
import posixpath
from bisect import bisect_left
from collections.abc import Iterable, Mapping
from collections.abc import Set as AbstractSet
from functools import cached_property, lru_cache, partial
from itertools import chain, islice, takewhile

from vaultdag.errors import RefusedError
from vaultdag.graph.dag import DECLARED_KINDS, PLAIN
from vaultdag.index.near_miss import TYPO, NearMisses, typo_of
from vaultdag.index.probes import Probes
from vaultdag.index.resolver import Resolver
from vaultdag.index.store import Cell, Store, Table
from vaultdag.index.terms import Filing, Trait, declaration, value_term
from vaultdag.similarity import within
from vaultdag.sources.discovery import is_hidden, is_outside, is_within
from vaultdag.sources.files import Files, Signature
from vaultdag.sources.patterns import PathIndex, fixed_folder
from vaultdag.sources.settings import Settings
from vaultdag.sources.sorted_names import SortedNames
from vaultdag.sources.walk import walk_order
from vaultdag.sources.workers import Workers
from vaultdag.syntax.anchors import Outline, unpack_outline
from vaultdag.syntax.facts import FileFacts, Marker, Role, checksum, unpack_facts
from vaultdag.syntax.file_names import PARSED, folder_of, name_of, without_md
from vaultdag.syntax.properties import Name
from vaultdag.text import fold

Layout = tuple[list[str], dict[str, str], list[str]]  # a listing's folders, faults and symlinks

_ALIAS = value_term(Name.ALIASES, "")


class Names:
    """Views of all the names, made when first needed and dropped whenever one comes or goes."""

    def __init__(self, catalogue: "Catalogue") -> None:
        self._catalogue = catalogue

    @cached_property
    def paths(self) -> list[str]:
        return sorted(
            (path for path in self._catalogue.signatures if not is_outside(path)), key=walk_order
        )

    @cached_property
    def folders(self) -> set[str]:
        """Folded, each with its final slash."""
        return {f"{fold(folder)}/" for folder in self._catalogue.folders}

    @cached_property
    def globbed(self) -> PathIndex:
        return PathIndex(
            self._catalogue.signatures.whole().keys() - self._catalogue.filed.of(Trait.REPORT)
        )

    @cached_property
    def near_misses(self) -> NearMisses:
        return NearMisses(
            self._catalogue.resolver, partial(self._catalogue.notes_where, Name.ALIASES)
        )

    def search(self, text: str, most: int) -> list[tuple[str, str, bool]]:
        """The file names and aliases that hold some text: each with its path, and whether it is an alias."""
        wanted, rows = fold(text).strip(), self._searched
        first = bisect_left(rows, (wanted,))
        beginning = takewhile(lambda row: row[0].startswith(wanted), rows[first : first + most])
        holding = (row for row in rows if wanted in row[1] and not row[0].startswith(wanted))
        return [row[2:] for row in islice(chain(beginning, holding), most)]

    @cached_property
    def _searched(self) -> list[tuple[str, str, str, str, bool]]:
        catalogue = self._catalogue
        names = {path: without_md(name_of(path)) for path in self.paths}
        rows = [(fold(name), fold(path), name, path, False) for path, name in names.items()]
        for path in catalogue.filed.of_any(
            term for term in catalogue.filed if term.startswith(_ALIAS)
        ):
            rows += [
                (fold(alias), fold(alias), alias, path, True)
                for alias in catalogue.facts(path).aliases
            ]
        return sorted(rows)

    @cached_property
    def keys(self) -> tuple[dict[str, str], SortedNames]:
        keys = {fold(key): key for key in sorted(self._catalogue.holders)}
        return keys, SortedNames(keys)


class Catalogue:
    """Paths start at the vault's root. Those under `roots` begin with `../`, and are no link targets."""

    def __init__(self, files: Files, settings: Settings, store: Store, workers: Workers) -> None:
        self.root, self.files, self.store, self.workers = files.root, files, store, workers
        self.signatures: Table[Signature] = store.table("signatures")
        self.packed_facts: Table[bytes] = store.table("facts")
        self.layout: Cell[Layout] = Cell(store, "layout", ([], {}, []))
        self.filed = store.relation("filed")  # by term
        self.named = store.relation("named")  # by folded file name
        self.named_outside = store.relation("named outside")
        self.tagged = store.relation("tagged")  # by tag, as it is spelled
        self.twins = store.relation("twins")  # the notes that are checked, by fingerprint
        self.declared: Table[tuple[str, str]] = store.table("declared")  # key and kind, by path
        self.holders: Table[str] = store.table(
            "holders"
        )  # the path that answers to each declared key
        self.matches: Table[dict[str, None]] = store.table("matches")  # by glob
        self.probes = Probes(files, store.table("probes"))
        self.configure(settings)

    def configure(self, settings: Settings) -> None:
        self.names = Names(self)
        self.resolver, self.outside = Resolver(self.named), Resolver(self.named_outside)
        self.settings, self.filing = settings, Filing(settings)
        self.config, self.obsidian = settings.config, settings.obsidian
        self.declared_only = settings.declared_only
        self.repository = settings.repository or ""
        self.roots = [self.files.locate(os.path.expanduser(root)) for root in self.config.roots]

    # Files

    @property
    def paths(self) -> list[str]:
        """The vault's own files, in the order of a walk."""
        return self.names.paths

    @property
    def parsed(self) -> list[str]:
        """Its notes, canvases, bases and manifests."""
        return [path for path in self.paths if path.lower().endswith(PARSED)]

    @property
    def folders(self) -> list[str]:
        return self.layout.get()[0]

    @property
    def faults(self) -> Mapping[str, str]:
        return self.layout.get()[1]

    @property
    def symlinks(self) -> list[str]:
        return self.layout.get()[2]

    def namesakes(self, stems: Iterable[str], *, outside: bool = False) -> set[str]:
        """The vault's files, or those under `roots`, that a name with one of these stems could reach."""
        named = self.named_outside if outside else self.named
        return named.of_any(name + ending for name in stems for ending in ("", ".md"))

    def is_folder(self, folder: str) -> bool:
        return fold(folder) in self.names.folders

    def normal(self, path: str) -> str:
        """A path without `.` and `..`, even where it leaves the vault and comes back."""
        path = posixpath.normpath(path)
        top = "/" + self.root.replace(os.sep, "/").strip("/")
        return posixpath.relpath(posixpath.join(top, path), top) if is_outside(path) else path

    def file_at(self, path: str) -> str | None:
        """The file at this path, in any letter case. It may be in a dot folder, or under `roots`."""
        if path in self.signatures:
            return path
        if found := (self.outside if is_outside(path) else self.resolver).at(path):
            return found
        is_in_reach = is_hidden(path) and (not is_outside(path) or self.may_read(path))
        return path if is_in_reach and self.probes.has_file(path) else None

    def is_in_repository(self, source: str, target: str) -> bool:
        """Whether GitHub would find a Markdown link's path: a folder and a dot file will do."""
        if self.settings.repository is None:
            return False
        start = self.repository if target.startswith("/") else folder_of(source)
        path = self.normal(posixpath.join(start, target.partition("?")[0].lstrip("/") or "."))
        top = self.files.locate(self.repository)
        return is_within(self.files.locate(path), top) and self.probes.exists(path)

    def members(self, pattern: str) -> Mapping[str, None]:
        """The files that a glob or `folder/` matches, sorted."""
        if pattern not in self.matches:
            folder = fixed_folder(pattern)
            if is_hidden(folder):
                may_look = not is_outside(folder) or self.may_read(folder)
                found = PathIndex(self.probes.files_in(folder) if may_look else ()).matching(
                    pattern
                )
            else:
                matching = self.names.globbed.matching(pattern)
                found = [path for path in matching if is_outside(path) == is_outside(pattern)]
            self.matches[pattern] = dict.fromkeys(found)
        return self.matches[pattern]

    def may_read(self, path: str) -> bool:
        """Whether a file really lies under one of `roots`."""
        return self._really_lies_in(path, self.roots)

    def is_foreign(self, path: str) -> bool:
        """Whether a file really lies outside the vault and its roots."""
        may_lead_out = self.symlinks or is_outside(path) or is_hidden(path)
        return bool(may_lead_out) and not self._really_lies_in(path, [self.root, *self.roots])

    def _really_lies_in(self, path: str, folders: list[str]) -> bool:
        try:
            real = os.path.realpath(self.files.locate(path)) if folders else ""
        except (OSError, ValueError):  # a link that cannot be read, or a NUL
            return False
        return any(is_within(real, os.path.realpath(folder)) for folder in folders)

    # Facts

    def facts(self, path: str) -> FileFacts:
        """Empty for a file that is not parsed."""
        return unpack_facts(self.packed_facts.get(path, b""))

    def bytes_of(self, path: str) -> bytes:
        """A file's bytes, for an edit that is planned from its facts."""
        with RefusedError.for_os_errors(path):
            data = self.files.read(path)
        if path in self.packed_facts and checksum(data) != self.facts(path).checksum:
            raise RefusedError(f"{path} changed while vaultdag was reading it; try again")
        return data

    def outline(self, path: str) -> Outline | None:
        """A note's headings and blocks, or a base's views. None if they cannot be known."""
        facts = self.facts(path) if path in self.signatures else self._hidden_facts(path)
        return unpack_outline(facts.packed_outline) if facts.packed_outline else None

    def _hidden_facts(self, path: str) -> FileFacts:
        try:
            return _parsed(self.files.read(path), path)
        except OSError:
            return FileFacts()

    def text_of(self, path: str, name: str) -> str:
        """A property of a note that is checked."""
        is_there = name in (facts := self.facts(path)).packed_names and path not in self.unchecked
        return facts.properties.text(name) if is_there else ""

    def is_true(self, path: str, name: str) -> bool:
        return self.text_of(path, name).lower() == "true"

    def having(self, *traits: str) -> list[str]:
        """The files that are checked and have one of these traits."""
        return sorted(self.filed.of_any(traits) - self.unchecked, key=walk_order)

    def notes_where(self, name: str, value: str) -> list[str]:
        """By an alias, a key, an id or a `match` property."""
        return sorted(self.filed.of(value_term(name, value)))

    @property
    def unchecked(self) -> AbstractSet[str]:
        return self.filed.of(Trait.UNCHECKED)

    @property
    def reports(self) -> AbstractSet[str]:
        return self.filed.of(Trait.REPORT)

    @property
    def broken(self) -> AbstractSet[str]:
        return self.filed.of(Trait.BROKEN)

    def fault(self, path: str) -> Marker:
        """What is wrong with a broken file."""
        fault = self.facts(path).fault
        assert fault
        return fault

    @property
    def has_unopened(self) -> bool:
        """Whether some note is wholly unknown, so that nothing can be said to be absent from the vault."""
        denied = (path for path in self.faults if path.endswith("/") and not is_outside(path))
        unopened = self.filed.of(Role.UNOPENED) - self.unchecked - self.faults.keys()
        return bool(unopened) or not all(map(self.filing.is_excluded, denied))

    # Names

    def is_near_miss(self, text: str, reader: str) -> bool:
        near, (keys, sorted_keys) = self.names.near_misses.of(text), self.names.keys
        is_name = near is not None and near.kind == TYPO and near.paths != [reader]
        return is_name or fold(text) in keys or bool(typo_of(fold(text), sorted_keys))

    def is_misdeclared(self, kind: str) -> bool:
        """`kind` may be the writer's own property, unless it is a near miss or the vault declares nodes."""
        is_unknown = bool(kind) and kind not in DECLARED_KINDS
        return is_unknown and (
            Trait.DECLARING in self.filed or bool(within(kind, DECLARED_KINDS, 2))
        )

    def declare(self, terms: Iterable[str]) -> set[str]:
        """Settle who holds the keys of these terms. Returns the notes that give themselves one."""
        claimants = {path for path in self.filed.of_any(terms) if not is_outside(path)}
        # A broken note keeps its key, but never takes it from a sound one.
        checked = claimants - self.unchecked
        for path in sorted(checked, key=lambda path: (path in self.broken, walk_order(path))):
            key, kind = declaration(self.facts(path)) or ("", "")
            is_broken = path in self.broken
            may_be_one = (kind and self.declared_only) or (
                is_broken and Trait.DECLARING in self.filed
            )
            is_node = kind in DECLARED_KINDS or may_be_one or self.is_misdeclared(kind)
            if is_node and not (is_broken and key in self.holders):
                self.declared[path] = key, kind if kind in DECLARED_KINDS else PLAIN
                self.holders.setdefault(key, path)
        return claimants


@lru_cache(maxsize=8)
def _parsed(data: bytes, path: str) -> FileFacts:
    from vaultdag.syntax.document import parse

    return parse(data, path)
