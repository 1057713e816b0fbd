"""The lower half of the index: which files there are, what each says, and how to find them."""

import os
import posixpath
from collections.abc import Callable, Collection, Container, Iterable, Mapping
from collections.abc import Set as AbstractSet
from functools import lru_cache
from typing import TYPE_CHECKING, TypeVar

from vaultdag.errors import RefusedError
from vaultdag.index.probes import Probe, ProbeKind
from vaultdag.index.resolver import Resolver
from vaultdag.index.state import IndexState
from vaultdag.index.store import Store
from vaultdag.index.terms import (
    HasProperty,
    HasPropertyWhere,
    Selector,
    Trait,
    split_names,
    value_term,
)
from vaultdag.sources.discovery import is_hidden, is_outside, is_within
from vaultdag.sources.dot_globs import is_dot_glob
from vaultdag.sources.files import Files
from vaultdag.sources.patterns import PathIndex, base_folder_of
from vaultdag.sources.settings import Settings
from vaultdag.sources.walk import walk_order
from vaultdag.sources.workers import Workers
from vaultdag.syntax.anchors import Outline
from vaultdag.syntax.facts import FileFacts, Marker, MarkerRole, checksum
from vaultdag.syntax.file_names import folder_of
from vaultdag.text import fold

if TYPE_CHECKING:
    from vaultdag.index.names import Names
    from vaultdag.syntax.content import Recipe

TableGroup = TypeVar("TableGroup")

# Up to this many files are quicker to test one by one than to find by their properties.
_FEW_FILES = 100

# The stored keys of the traits that are asked about most. Looking up an enum's value is slow.
_UNCHECKED = Trait.UNCHECKED.value
_REPORT = Trait.REPORT.value
_BROKEN = Trait.BROKEN.value


class Catalogue:
    """Answers questions about a vault's files. `Index` adds those about inputs and the graph.

    Paths start at the vault's root. The files under the `roots` setting lie outside the vault, so
    their paths begin with `../`. They can be inputs, but links do not reach them.

    The sets, lists and mappings that queries return belong to the index. Do not change them, or
    keep them across an update.
    """

    def __init__(self, files: Files, settings: Settings, store: Store, workers: Workers) -> None:
        self.root = files.root
        self.files = files
        self.workers = workers
        self._set_up(settings, store)

    def _set_up(self, settings: Settings, store: Store) -> None:
        """Take these settings and open the tables of a store."""
        self.settings = settings
        self.config = settings.config
        self.obsidian = settings.obsidian
        # The way up to the repository's root, such as `../`. Empty if there is no way to go.
        self.repository = settings.repository or ""
        # Where each of `roots` is on disk.
        self.roots = [self.files.locate(os.path.expanduser(root)) for root in self.config.roots]
        self._state = IndexState(self.files, settings, store)
        self._tables = self._state.tables

    # Storage

    def open_tables(self, group: Callable[[Store], TableGroup]) -> TableGroup:
        """Return a group of tables from `schema.py`, which is saved and forked with the index."""
        return group(self._state.store)

    def reset(self, settings: Settings) -> None:
        """Empty every table and take new settings. The caller must then fill the index again."""
        self._state.store.clear()
        self._set_up(settings, self._state.store)

    def detach(self) -> None:
        """Fetch all that is still on disk, so that the index outlives its store's file."""
        self._state.store.detach()

    def preload(self) -> None:
        """Decode the largest stored rows now, so that no later query stalls on them."""
        self._tables.by_trait.whole()
        self._tables.by_property_names.whole()

    # Which files there are

    @property
    def paths(self) -> list[str]:
        """The vault's own files, in the order of a walk."""
        return self._state.names.paths

    @property
    def all_paths(self) -> AbstractSet[str]:
        """The vault's files and those under `roots`, in no order."""
        return self._tables.signatures.keys()

    @property
    def folders(self) -> list[str]:
        """The vault's folders, with no final slash."""
        return self._tables.folders.get()

    @property
    def symlinks(self) -> list[str]:
        """The files and folders that are symbolic links."""
        return self._tables.symlinks.get()

    @property
    def walk_faults(self) -> Mapping[str, str]:
        """Why a file cannot be opened, or why a `folder/` cannot be listed, by its path."""
        return self._tables.walk_faults.get()

    @property
    def names(self) -> "Names":
        """Searches over all file names, aliases and keys."""
        return self._state.names

    @property
    def resolver(self) -> Resolver:
        """Finds the file that a link names."""
        return self._state.resolver

    def has_file(self, path: str) -> bool:
        """Return whether the vault or `roots` has a file at this path, spelled exactly so."""
        return path in self._tables.signatures

    def is_folder(self, folder: str) -> bool:
        """Return whether a path that ends in a slash is a folder of the vault, in any case."""
        return fold(folder) in self._state.names.folders

    def file_at(self, path: str) -> str | None:
        """Return the real spelling of the file at a path, which may be in another letter case.

        The file may be under `roots` or, if the spelling is exact, in a dot folder.
        """
        if path in self._tables.signatures:
            return path
        resolver = self._state.outside_resolver if is_outside(path) else self._state.resolver
        if found := resolver.file_at(path):
            return found
        if is_hidden(path) and self._may_look_at(path):
            return path if self._state.probes.watch(Probe(ProbeKind.FILE, path)) else None
        return None

    def namesakes(self, stems: Iterable[str], *, outside: bool = False) -> set[str]:
        """Return the files that a name with one of these stems could reach.

        They are the vault's own files or, with `outside`, those under `roots`.
        """
        by_name = self._tables.outside_by_name if outside else self._tables.by_name
        return by_name.of_any(name + ending for name in stems for ending in ("", ".md"))

    def files_by_name(self) -> Mapping[str, Collection[str]]:
        """Return the vault's own files, by their folded names."""
        return self._tables.by_name.whole()

    def glob_members(self, pattern: str) -> Collection[str]:
        """Return the files that a glob or a `folder/` matches, sorted."""
        members = self._tables.glob_members
        if pattern not in members:
            members[pattern] = dict.fromkeys(self._match_glob(pattern))
        return members[pattern].keys()

    def all_glob_members(self) -> set[str]:
        """Return every file that is matched by a glob that the index has been asked about."""
        return {path for members in self._tables.glob_members.values() for path in members}

    def _match_glob(self, pattern: str) -> list[str]:
        """Search for the files that a glob matches, and return them sorted."""
        folder = base_folder_of(pattern)
        if is_dot_glob(pattern):
            if not self._may_look_at(folder):
                return []
            return sorted(self._state.probes.watch(Probe(ProbeKind.GLOB, pattern)))
        if is_hidden(folder):
            candidates = self.hidden_files_in(folder) if self._may_look_at(folder) else []
            return PathIndex(candidates).match(pattern)
        matching = self._state.names.glob_candidates.match(pattern)
        return [path for path in matching if is_outside(path) == is_outside(pattern)]

    # What lies beyond the walk

    def watch(self, kind: ProbeKind, path: str = "") -> Probe:
        """Start watching something that the walk does not see, and return its probe.

        From now on, a delta affects the probe whenever that thing changes.
        """
        probe = Probe(kind, path)
        self._state.probes.watch(probe)
        return probe

    def hidden_files_in(self, folder: str) -> list[str]:
        """Return the files beneath a dot folder, whose path must end in a slash."""
        return list(self._state.probes.watch(Probe(ProbeKind.FOLDER, folder)))

    def normalize(self, path: str) -> str:
        """Return a path without needless `.` and `..`, even if it leaves the vault and returns."""
        path = posixpath.normpath(path)
        if not is_outside(path):
            return path
        root = "/" + self.root.replace(os.sep, "/").strip("/")
        return posixpath.relpath(posixpath.join(root, path), root)

    def is_in_repository(self, source: str, target: str) -> bool:
        """Return whether GitHub would find the target of a Markdown link in the note `source`.

        Unlike Obsidian, it finds folders, dot files, and files in the rest of the repository.
        """
        if self.settings.repository is None:
            return False
        start = self.repository if target.startswith("/") else folder_of(source)
        without_query, _, _ = target.partition("?")
        path = self.normalize(posixpath.join(start, without_query.lstrip("/") or "."))
        if not is_within(self.files.locate(path), self.files.locate(self.repository)):
            return False
        return bool(self._state.probes.watch(Probe(ProbeKind.EXISTS, path)))

    def is_under_roots(self, path: str) -> bool:
        """Return whether a path lies under one of `roots`, once symbolic links are followed."""
        return self._really_lies_in(path, self.roots)

    def is_foreign(self, path: str) -> bool:
        """Return whether a path leads outside the vault and `roots`, perhaps by a symbolic link."""
        may_lead_out = bool(self.symlinks) or is_outside(path) or is_hidden(path)
        return may_lead_out and not self._really_lies_in(path, [self.root, *self.roots])

    def _may_look_at(self, path: str) -> bool:
        """Return whether a path is in the vault, or the `roots` setting allows reading it."""
        return not is_outside(path) or self.is_under_roots(path)

    def _really_lies_in(self, path: str, folders: list[str]) -> bool:
        """Return whether a path lies in one of these folders, once symbolic links are followed."""
        if not folders:
            return False
        try:
            real_location = os.path.realpath(self.files.locate(path))
        except (OSError, ValueError):  # a link that cannot be read, or a NUL in the path
            return False
        return any(is_within(real_location, os.path.realpath(folder)) for folder in folders)

    # What a file says

    def is_parsed(self, path: str) -> bool:
        """Return whether a file has facts, as notes, canvases, bases and manifests do."""
        return path in self._tables.facts

    @property
    def parsed_count(self) -> int:
        """How many files have facts."""
        return len(self._tables.facts)

    def facts(self, path: str) -> FileFacts:
        """Return what a file says. The facts are empty for a file that is not parsed."""
        return FileFacts.from_bytes(self._tables.facts.get(path, b""))

    def make_recipe(self, declared_keys: Container[str]) -> "Recipe":
        """Return what the settings leave out of a note's content, along with these keys."""
        from vaultdag.syntax.content import Recipe  # it imports hashlib, which is slow

        config = self.config
        return Recipe(
            config.ignore_properties, config.input_properties, declared_keys, config.ignore_sections
        )

    def early_digest(self, path: str) -> str | None:
        """Return a whole note's digest, if it was made while the note was last parsed.

        No key had been declared by then, so it does not hold for a note that lists one.
        """
        digest: str | None = self._tables.early_digests.get(path)
        return digest

    def outline(self, path: str) -> Outline | None:
        """Return a note's headings and blocks, or a base's views, or None if they are unknown."""
        if path in self._tables.signatures:
            return self.facts(path).outline
        try:
            return _parse_hidden_file(self.files.read(path), path).outline
        except OSError:
            return None

    def property_text(self, path: str, name: str) -> str:
        """Return a property's text, which is empty if it is missing or the note is unchecked."""
        facts = self.facts(path)
        if name not in facts.property_names or path in self.unchecked:
            return ""
        return facts.properties.text(name)

    def fault_of(self, path: str) -> Marker:
        """Return the marker that says what is wrong with a file, which must be in `broken`."""
        fault = self.facts(path).fault
        assert fault, f"{path} is not broken"
        return fault

    def read_for_edit(self, path: str) -> bytes:
        """Return a file's bytes, for an edit that is planned from the offsets in its facts.

        Raise RefusedError if the file cannot be read, or has changed since it was indexed.
        """
        with RefusedError.for_os_errors(path):
            data = self.files.read(path)
        if self.is_parsed(path) and checksum(data) != self.facts(path).checksum:
            raise RefusedError(f"{path} changed while vaultdag was reading it; try again")
        return data

    # Selecting files

    def has(self, path: str, selector: Selector) -> bool:
        """Return whether a file has a trait, a marker or a property."""
        if isinstance(selector, HasProperty | HasPropertyWhere):
            return not is_outside(path) and selector.matches(self.facts(path).property_names)
        return path in self._select(selector)

    def files_with(
        self, *selectors: Selector, among: AbstractSet[str] | None = None
    ) -> AbstractSet[str]:
        """Return the files that have any of these traits, markers or properties.

        Only files in `among` are returned, if it is given. Without it, selecting by a property
        scans each combination of properties in the vault, so avoid doing that in a loop.
        """
        if among is None:
            selections = [self._select(selector) for selector in selectors]
        else:
            selections = [self._select_among(selector, among) for selector in selectors]
        if len(selections) == 1:
            return selections[0]
        return set[str]().union(*selections)

    def checked_files_with(self, *selectors: Selector) -> list[str]:
        """Return what `files_with` does, without unchecked files, and in the order of a walk."""
        return sorted(self.files_with(*selectors) - self.unchecked, key=walk_order)

    def count_files_with(self, trait: Trait) -> int:
        """Return how many files have a trait."""
        return len(self._tables.by_trait.get(trait.value, ()))

    def _select(self, selector: Selector) -> AbstractSet[str]:
        """Return all the files that one selector chooses."""
        if isinstance(selector, Trait):
            return self._tables.by_trait.of(selector.value)
        if isinstance(selector, MarkerRole):
            return self._tables.by_marker.of(selector.value)
        selected: set[str] = set()
        for joined_names, paths in self._tables.by_property_names.whole().items():
            if selector.matches(split_names(joined_names)):
                selected.update(paths)
        return selected

    def _select_among(self, selector: Selector, paths: AbstractSet[str]) -> AbstractSet[str]:
        """Return those of some files that one selector chooses."""
        if isinstance(selector, HasProperty | HasPropertyWhere) and len(paths) <= _FEW_FILES:
            return {path for path in paths if self.has(path, selector)}
        return self._select(selector) & paths

    @property
    def unchecked(self) -> AbstractSet[str]:
        """The files that get no findings: excluded files, conflict copies and reports."""
        return self._tables.by_trait.of(_UNCHECKED)

    @property
    def reports(self) -> AbstractSet[str]:
        """The reports and checklists that vaultdag wrote."""
        return self._tables.by_trait.of(_REPORT)

    @property
    def broken(self) -> AbstractSet[str]:
        """The files that cannot be read, or whose properties cannot."""
        return self._tables.by_trait.of(_BROKEN)

    @property
    def has_unopened_notes(self) -> bool:
        """Whether some note is wholly unknown, so that it may hold any link, key or alias."""
        # A file that the walk could not open, such as a dead symbolic link, hides nothing.
        if self.files_with(MarkerRole.UNOPENED) - self.unchecked - self.walk_faults.keys():
            return True
        return any(
            path.endswith("/") and not is_outside(path) and not self.is_excluded(path)
            for path in self.walk_faults
        )

    def is_excluded(self, path: str) -> bool:
        """Return whether vaultdag's `exclude` or Obsidian's "Excluded files" covers a path."""
        return self._state.classifier.is_excluded(path)

    def notes_with_value(self, name: str, value: str) -> list[str]:
        """Return the notes whose property `name` has a value, in any letter case, sorted.

        Only aliases, keys, ids and the `match` properties of mirrored folders are indexed.
        """
        return sorted(self._tables.by_value.of(value_term(name, value)))

    def notes_by_tag(self) -> Mapping[str, Collection[str]]:
        """Return the notes that use each tag. Each spelling of a tag is a separate key."""
        return self._tables.by_tag.whole()

    def list_property_names(self) -> set[str]:
        """Return the lower-case name of every property that some file has."""
        return {name for joined in self._tables.by_property_names for name in split_names(joined)}

    def notes_with_fingerprint(self, fingerprint: str) -> AbstractSet[str]:
        """Return the checked notes that have a fingerprint."""
        return self._tables.by_fingerprint.of(fingerprint)

    def files_linking_to(self, path: str) -> AbstractSet[str]:
        """Return the other files that link to a file."""
        return self._tables.backlinks.of(path)

    def files_linking_to_any(self, paths: Iterable[str]) -> set[str]:
        """Return the files that link to any of these files, other than to themselves."""
        return self._tables.backlinks.of_any(paths)


def get_internals(index: Catalogue) -> IndexState:
    """Return the inside of an index. Only the modules of this package may call this."""
    return index._state


@lru_cache(maxsize=8)
def _parse_hidden_file(data: bytes, path: str) -> FileFacts:
    """Return the facts of a file in a dot folder, which the index does not store."""
    from vaultdag.syntax.document import parse  # the parsers are slow to import

    return parse(data, path)
