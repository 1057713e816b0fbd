"""The second half of an update: declared keys, entries and nodes."""

from collections.abc import Iterable

from vaultdag.graph.dag import DECLARED_KINDS, NodeKind
from vaultdag.index.catalogue import get_internals
from vaultdag.index.classifier import read_declaration
from vaultdag.index.delta import Delta, Topic
from vaultdag.index.entry import Entry
from vaultdag.index.file_update import Touched
from vaultdag.index.index import Index, NodeRow
from vaultdag.index.inputs import ResolvedEntries, resolve_inputs
from vaultdag.index.terms import HasProperty, Trait, property_in, stem, value_in, value_term
from vaultdag.sources.discovery import is_outside
from vaultdag.sources.patterns import base_folder_of
from vaultdag.sources.walk import walk_order
from vaultdag.syntax.file_names import folders_above
from vaultdag.syntax.properties import PropertyName
from vaultdag.text import fold


class GraphUpdate:
    """Updates the tables about the graph after a `FileUpdate`, and adds the effects to a delta."""

    def __init__(self, index: Index, delta: Delta, touched: Touched) -> None:
        self._index = index
        self._state = get_internals(index)
        self._tables = self._state.tables
        self._delta = delta
        self._touched = touched
        self._declares_nodes = index.count_files_with(Trait.DECLARES_NODE) > 0
        # The keys, ids and aliases that came or went.
        self._identifiers = {value_in(term) for term in touched.changed_values} - {""}
        # The globs that got their first reader, or lost their last.
        self._toggled_globs: set[str] = set()

    def run(self, *, was_empty: bool, declared_nodes_before: bool) -> None:
        """Update keys, then entries, then nodes, since each depends on the one before.

        The arguments say whether, before the files changed, the index held nothing at all, and
        whether any note validly declared a node.
        """
        touched = self._touched
        # Whether a doubtful declaration counts depends on whether the vault has any valid one.
        self._update_keys(redo_all=declared_nodes_before != self._declares_nodes)

        if self._identifiers or touched.names:
            self._forget_names()
            if not was_empty:  # otherwise nothing has been looked up yet
                self._invalidate_lookups()
                self._update_glob_members()

        for path in touched.readers:
            self._update_entries(path)

        edited_nodes = {path for path in touched.files if self._index.is_node(path)}
        for path in self._delta.nodes | edited_nodes:
            self._update_node(path)
        self._delta.files.update(self._delta.nodes, touched.readers)

    # Keys

    def _update_keys(self, *, redo_all: bool) -> None:
        """Settle again who holds each key that an edited note has or had, or else every key."""
        tables = self._tables
        terms = self._find_key_terms(redo_all=redo_all)
        if not terms:
            return
        claimants = tables.by_value.of_any(terms)
        # An edited note may have given up its key, and so no longer be among the claimants.
        former = (claimants | self._touched.files) if tables.declarations else set()
        old_declarations = {
            path: tables.declarations.pop(path) for path in former if path in tables.declarations
        }
        old_holders = {
            key: tables.key_holders.pop(key)
            for key, _ in old_declarations.values()
            if key in tables.key_holders
        }

        self._assign_keys(claimants)

        for path in claimants | old_declarations.keys():
            old = old_declarations.get(path)
            new = tables.declarations.get(path)
            declarations = [declaration for declaration in (old, new) if declaration]
            keys = {key for key, _ in declarations}
            has_new_holder = any(
                old_holders.get(key) != tables.key_holders.get(key) for key in keys
            )
            if redo_all or old != new or has_new_holder:
                self._identifiers |= keys
                self._delta.nodes.add(path)
                self._touched.readers.add(path)
                self._touched.readers |= tables.by_input.of(path)

    def _find_key_terms(self, *, redo_all: bool) -> set[str]:
        """Return the `value_term` of each key that an edited note has or had, or of every key."""
        terms = {term for term in self._touched.values if property_in(term) == PropertyName.NODE}
        if redo_all:
            for path in self._index.files_with(HasProperty(PropertyName.NODE)):
                key = self._index.facts(path).properties.text(PropertyName.NODE)
                terms.add(value_term(PropertyName.NODE, key))
        return terms

    def _assign_keys(self, claimants: set[str]) -> None:
        """Store the declarations of these notes, giving each key to the first that claims it.

        A broken note keeps its key, but never takes it from a sound note.
        """
        index = self._index
        tables = self._tables
        broken = index.broken
        eligible = [path for path in claimants - index.unchecked if not is_outside(path)]
        for path in sorted(eligible, key=lambda path: (path in broken, walk_order(path))):
            declaration = read_declaration(index.facts(path))
            assert declaration, "only a note with a key can claim one"
            if path in broken and declaration.key in tables.key_holders:
                continue
            if kind := self._choose_kind(declaration.kind, is_broken=path in broken):
                tables.declarations[path] = (declaration.key, kind.value)
                tables.key_holders.setdefault(declaration.key, path)

    def _choose_kind(self, written: str | None, *, is_broken: bool) -> NodeKind | None:
        """Return the kind of a note that has a key, or None if it is not meant as a node.

        A note that seems to be meant as one, but has no valid kind, is a plain node.
        """
        if written in DECLARED_KINDS:
            return NodeKind(written)
        if written and (self._index.settings.declared_only or self._index.is_invalid_kind(written)):
            return NodeKind.PLAIN
        if is_broken and self._declares_nodes:  # its kind may be in the part that cannot be read
            return NodeKind.PLAIN
        return None

    # Names that came or went

    def _forget_names(self) -> None:
        """Drop what is cached about names, and mark each file that names something missing.

        Even if it is still missing, the best suggestion for it may have changed.
        """
        self._state.forget_names()
        self._delta.add_subjects(Topic.NAMES)
        self._delta.files.update(
            self._index.files_with(Trait.HAS_BROKEN_LINK, Trait.HAS_UNKNOWN_INPUT)
        )

    def _invalidate_lookups(self) -> None:
        """Mark the entries and the keys that may depend on a name that came or went."""
        index = self._index
        segments = {segment for path in self._touched.names for segment in path.split("/")}
        stems = {stem(name) for name in segments | self._identifiers}
        self._touched.readers |= index.notes_looking_up(stems)
        # A file's key changes when a namesake or a declared key takes it, or gives it up.
        self._delta.nodes.update(index.namesakes(stems), index.namesakes(stems, outside=True))

    def _update_glob_members(self) -> None:
        """Match again each glob that begins in a folder above a name that came or went."""
        tables = self._tables
        folders = {folder for path in self._touched.names for folder in folders_above(fold(path))}
        patterns = [
            pattern for pattern in tables.glob_members if fold(base_folder_of(pattern)) in folders
        ]
        for pattern in patterns:
            old_members = tables.glob_members.pop(pattern)
            changed_members = old_members.keys() ^ self._index.glob_members(pattern)
            if changed_members:
                self._touched.readers |= tables.by_input.of(pattern)
                self._touched.readers |= tables.by_lookup.of(stem(pattern))
                self._record_glob_change(pattern, changed_members)

    def _record_glob_change(self, pattern: str, members: Iterable[str]) -> None:
        """Add a glob to the delta, with the files that it has begun or ceased to read."""
        self._delta.nodes.add(pattern)
        self._delta.files.update(members)
        self._delta.add_subjects(Topic.GRAPH)

    # Entries

    def _update_entries(self, path: str) -> None:
        """Resolve a note's entries again, and update every table that follows from them."""
        index = self._index
        tables = self._tables
        old_entries = index.entries(path)
        if index.has(path, Trait.LISTS_INPUTS):
            resolved = resolve_inputs(index, path)
        else:
            resolved = ResolvedEntries(entries=[], lookups=set())
        entries = resolved.entries

        tables.entries.put(path, tuple(entry.to_row() for entry in entries))
        tables.by_lookup.refile(path, set(tables.lookups.get(path, ())), resolved.lookups)
        tables.lookups.put(path, tuple(sorted(resolved.lookups)))

        old_inputs = _collect_paths(old_entries)
        new_inputs = _collect_paths(entries)
        tables.by_input.refile(path, old_inputs, new_inputs)
        for pattern in _collect_paths(entry for entry in old_entries + entries if entry.is_glob):
            self._update_listed_glob(pattern)

        has_unknown = any(not entry.resolves and not entry.is_untracked for entry in entries)
        has_untracked = any(entry.is_untracked or entry.ignored_part for entry in entries)
        tables.by_trait.mark(Trait.HAS_UNKNOWN_INPUT.value, path, has=has_unknown)
        tables.by_trait.mark(Trait.HAS_UNTRACKED_ENTRY.value, path, has=has_untracked)

        self._delta.nodes.add(path)
        if path in self._touched.names:  # it may have begun or ceased to count as a reader at all
            self._delta.nodes.update(old_inputs | new_inputs)
        else:
            self._delta.nodes.update(old_inputs ^ new_inputs)

    def _update_listed_glob(self, pattern: str) -> None:
        """Record whether any note still lists a glob, and whether it joins or leaves the graph."""
        index = self._index
        is_listed = bool(self._tables.by_input.of(pattern))
        self._tables.globs_by_folder.mark(fold(base_folder_of(pattern)), pattern, has=is_listed)
        joins_or_leaves = bool(index.readers(pattern)) != index.is_node(pattern)
        if joins_or_leaves and pattern not in self._toggled_globs:
            self._toggled_globs.add(pattern)
            self._record_glob_change(pattern, index.glob_members(pattern))

    # Nodes

    def _update_node(self, path: str) -> None:
        """Store, replace or remove the node of a file or a glob, if it has changed."""
        nodes = self._tables.nodes
        stored = nodes.get(path)
        old = NodeRow._make(stored) if stored else None
        new = self._build_node_row(path)
        if new == old:
            return
        if new is None:
            del nodes[path]
        else:
            nodes[path] = tuple(new)
        if old and new and (old.key, old.kind) != (new.key, new.kind):
            self._delta.nodes.update(self._tables.by_input.of(path))
        self._delta.nodes.add(path)
        self._state.graph = None
        self._delta.add_subjects(Topic.GRAPH)

    def _build_node_row(self, path: str) -> NodeRow | None:
        """Return the node of a file or a glob, or None if it is no part of the graph."""
        index = self._index
        is_declared = index.is_declared(path)
        inputs = index.inputs(path)
        if not (is_declared or inputs or index.readers(path) or self._has_review_interval(path)):
            return None
        label = index.property_text(path, PropertyName.LABEL) if is_declared else ""
        return NodeRow(
            key=index.node_name(path),
            kind=index.kind_of(path).value,
            inputs=tuple(
                (entry.resolved_path, None if entry.resolves else entry.text) for entry in inputs
            ),
            label=label or None,
            basis=index.property_text(path, PropertyName.BASIS),
            note=is_declared and self._is_true(path, PropertyName.NOTE),
            note_sink=self._is_true(path, PropertyName.NOTE_SINK),
        )

    def _has_review_interval(self, path: str) -> bool:
        """Return whether a note in the vault asks to be reviewed every so often."""
        if self._index.settings.declared_only or is_outside(path):
            return False
        return bool(self._index.property_text(path, PropertyName.REVIEW_EVERY))

    def _is_true(self, path: str, name: str) -> bool:
        """Return whether a checked note's property is `true`."""
        return self._index.property_text(path, name).lower() == "true"


def _collect_paths(entries: Iterable[Entry]) -> set[str]:
    """Return the files and globs that some entries name."""
    return {entry.resolved_path for entry in entries if entry.resolved_path}
