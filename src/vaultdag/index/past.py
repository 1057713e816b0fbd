"""The names of a vault's files in an earlier commit, among which a note's entries are resolved."""

import os
import posixpath
from collections import Counter
from collections.abc import Collection
from contextlib import suppress
from functools import cached_property
from typing import NamedTuple

from vaultdag.graph.dag import DECLARED_KINDS, NodeKind
from vaultdag.index.changes import is_walked
from vaultdag.index.classifier import read_declaration
from vaultdag.index.entry import Entry
from vaultdag.index.index import Index
from vaultdag.index.inputs import resolve_inputs
from vaultdag.index.names import Names
from vaultdag.index.resolver import Resolver
from vaultdag.index.schema import IndexTables
from vaultdag.index.store import Store
from vaultdag.sources.discovery import is_hidden, is_outside
from vaultdag.sources.files import Files
from vaultdag.sources.git import BlobReader, MissingObjectError
from vaultdag.sources.history import Tree
from vaultdag.sources.patterns import PathIndex
from vaultdag.syntax.document import Document, parse
from vaultdag.syntax.facts import FileFacts
from vaultdag.syntax.file_names import can_have_properties, folders_above, is_note, name_of
from vaultdag.text import fold


class PastEntry(NamedTuple):
    """An entry as it was written in some commit, and the files that it named there."""

    target: str
    anchor: str
    is_glob: bool
    is_projection: bool  # whether it named a whole projection, which stands for its own inputs
    blobs: dict[str, str]  # by path from today's root. It is empty if the entry named nothing


class PastIndex(Index):
    """An index of one commit's files after another's, which can do no more than resolve entries.

    It knows every file's name, but reads a note only when that is needed. Going to the next commit
    costs only what differs. The settings are today's.
    """

    def __init__(
        self, present: Index, former_root: str, all_paths: Collection[str], read_blob: BlobReader
    ) -> None:
        """Start with no files.

        `former_root` is where the vault was, such as `../docs/`, and is empty if it has not moved.
        `all_paths` are those that any commit has.
        """
        root = present.files.locate(former_root)
        steps = os.path.relpath(present.files.locate(present.repository), root)
        repository = "" if steps == "." else steps.replace(os.sep, "/") + "/"
        settings = present.settings._replace(repository=repository)
        super().__init__(Files(root), settings, Store(), present.workers)
        self._present = present
        self._former_root = former_root
        self._all_paths = all_paths
        self._read_blob = read_blob
        self._blobs: dict[str, str] = {}
        self._files_per_folder: Counter[str] = Counter()
        self._past_matches: dict[str, list[str]] = {}  # by glob, among `all_paths`
        self._identifiers: dict[str, set[str]] = {}  # the `value_term`s under which a note is filed
        self._unidentified: set[str] = set()  # the notes for which that may be out of date

    def move_to(self, tree: Tree) -> None:
        """Take the files of a tree. It must be given every tree of a walk, in order."""
        for present_path in tree.touched:
            path = self._to_former_path(present_path)
            blob = tree.blobs.get(present_path)
            if blob == self._blobs.get(path) or not (is_hidden(path) or is_walked(self, path)):
                continue
            if blob is None or path not in self._blobs:
                self._record_presence(path, exists=blob is not None)
            if blob is None:
                del self._blobs[path]
            else:
                self._blobs[path] = blob
            if can_have_properties(path) and is_walked(self, path):
                self._unidentified.add(path)

    def read_entries(self, reader: str, blob: str) -> list[PastEntry]:
        """Return the entries in one version of a note, given its path from today's root."""
        path = self._to_former_path(reader)
        self._tables.facts[path] = self._parse_properties(blob, path).to_bytes()
        if self._present.declared_keys:
            self._identify_notes()
        entries = resolve_inputs(self, path).entries
        del self._tables.facts[path]
        return [self._to_past_entry(entry, path) for entry in entries]

    # The queries by which entries are resolved

    @cached_property
    def names(self) -> Names:
        """No names at all, since they serve only to guess at typos."""
        return Names(IndexTables(Store()), Resolver({}))

    def is_folder(self, folder: str) -> bool:
        """Return whether the commit has a file beneath a folder of the vault."""
        return self._files_per_folder[fold(folder)] > 0

    def file_at(self, path: str) -> str | None:
        """Return the real spelling of the commit's file at a path."""
        if is_hidden(path):
            return path if path in self._blobs else None
        return super().file_at(path)

    def glob_members(self, pattern: str) -> Collection[str]:
        """Return the commit's files that a glob or a `folder/` matches."""
        if pattern not in self._past_matches:
            matches = self._glob_candidates.match_visible(pattern)
            self._past_matches[pattern] = [
                path for path in matches if is_outside(path) == is_outside(pattern)
            ]
        return [path for path in self._past_matches[pattern] if path in self._blobs]

    def outline(self, path: str) -> None:
        """Return no outline, so that every anchor is kept as it was written."""

    def notes_with_value(self, name: str, value: str) -> list[str]:
        """Return the commit's notes that have a key, an id or a `match` property."""
        self._identify_notes()
        return super().notes_with_value(name, value)

    # Keeping track of the files

    def _record_presence(self, path: str, *, exists: bool) -> None:
        """Record that a file has come or gone."""
        if not is_walked(self, path):
            return
        by_name = self._tables.outside_by_name if is_outside(path) else self._tables.by_name
        by_name.mark(fold(name_of(path)), path, has=exists)
        self._state.forget_resolved_links()
        if not is_outside(path):
            for folder in folders_above(fold(path)):
                if folder:
                    self._files_per_folder[folder] += 1 if exists else -1

    def _identify_notes(self) -> None:
        """File each note that has changed under its key and its id."""
        tables = self._tables
        for path in self._unidentified:
            if declaration := tables.declarations.pop(path, None):
                key, _ = declaration
                if tables.key_holders.get(key) == path:
                    del tables.key_holders[key]
        for path in sorted(self._unidentified):
            facts = self._read_facts(path)
            values = set(self._state.classifier.classify(path, facts).values)
            tables.by_value.refile(path, self._identifiers.get(path, set()), values)
            self._identifiers[path] = values
            declared = read_declaration(facts)
            if declared and declared.kind in DECLARED_KINDS and not is_outside(path):
                tables.declarations[path] = (declared.key, declared.kind)
                tables.key_holders.setdefault(declared.key, path)
        self._unidentified.clear()

    def _read_facts(self, path: str) -> FileFacts:
        """Return what a note's properties say, which is nothing if it is gone or git lacks it."""
        with suppress(MissingObjectError):
            if path in self._blobs:
                return self._parse_properties(self._blobs[path], path)
        return FileFacts.from_bytes(b"")

    def _parse_properties(self, blob: str, path: str) -> FileFacts:
        """Return the facts of a version of a file, leaving out a note's body, which is not used."""
        data = self._read_blob(blob)
        document = Document(data, path)
        if is_note(path) and not document.has_fault:
            return parse(data[: document.body_start], path)
        return document.collect_facts()

    def _to_past_entry(self, entry: Entry, reader: str) -> PastEntry:
        """Return an entry with the files that it names, other than its own note."""
        paths: Collection[str] = ()
        if entry.resolved_path is not None:
            paths = (
                self.glob_members(entry.resolved_path) if entry.is_glob else [entry.resolved_path]
            )
        blobs = {
            self._to_present_path(path): self._blobs[path]
            for path in paths
            if path != reader and path in self._blobs
        }
        is_projection = (
            entry.resolved_path is not None
            and not entry.anchor
            and self.kind_of(entry.resolved_path) is NodeKind.PROJECTION
        )
        return PastEntry(entry.target, entry.anchor, entry.is_glob, is_projection, blobs)

    @cached_property
    def _glob_candidates(self) -> PathIndex:
        """Every path that a file has had, but those of generated reports."""
        reports = self._present.reports
        return PathIndex(
            self._to_former_path(path) for path in self._all_paths if path not in reports
        )

    def _to_former_path(self, path: str) -> str:
        """Convert a path from today's root to one from the former root."""
        if not self._former_root:
            return path
        return os.path.relpath(self._present.files.locate(path), self.root).replace(os.sep, "/")

    def _to_present_path(self, path: str) -> str:
        """Convert a path from the former root to one from today's root."""
        if not self._former_root:
            return path
        return self._present.normalize(posixpath.join(self._former_root, path))
