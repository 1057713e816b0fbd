"""The index: the only place that answers "what links to this, and what reads it"."""

from collections.abc import Iterable, Mapping
from collections.abc import Set as AbstractSet
from typing import NamedTuple

from vaultdag.graph.dag import DECLARED_KINDS, Dag, Node, NodeKind
from vaultdag.index.catalogue import Catalogue
from vaultdag.index.delta import Delta, Subscriber
from vaultdag.index.entry import Entry
from vaultdag.index.state import WholeGraph
from vaultdag.index.terms import Trait
from vaultdag.similarity import find_nearest
from vaultdag.sources.discovery import is_outside
from vaultdag.sources.files import Files
from vaultdag.sources.patterns import base_folder_of, has_wildcard
from vaultdag.sources.walk import walk_order
from vaultdag.syntax.file_names import can_have_properties, folders_above, without_md
from vaultdag.text import fold, nfc

# Stands among a note's looked-up stems when any new name could change what its entries mean.
# No real stem has a slash in it.
ANY_NAME = "/"

_MOST_TYPOS_IN_KIND = 2
_KINDS_BY_VALUE = {kind.value: kind for kind in NodeKind}  # much faster than calling `NodeKind`


class NodeRow(NamedTuple):
    """A node as it is stored. The fields are those of `Node`, but inputs go by path, not by key."""

    key: str  # as the note declares it, even if another note holds that key
    kind: str  # the value of a `NodeKind`
    # For each entry, the path that it names, and its text if it does not resolve. An entry for a
    # missing heading has both.
    inputs: tuple[tuple[str | None, str | None], ...]
    label: str | None
    basis: str
    note: bool
    note_sink: bool


class UnresolvedText(str):
    """The text of an entry that names nothing, though some node's key is spelled the same.

    It prints as that text but does not equal it, so that a `Dag` does not take it for the key.
    """

    def __eq__(self, other: object) -> bool:
        return isinstance(other, UnresolvedText) and super().__eq__(other)

    def __ne__(self, other: object) -> bool:
        return not self == other

    __hash__ = str.__hash__


class Index(Catalogue):
    """Answers questions about a vault's inputs and graph, as well as those about its files.

    Only the functions of `refresh.py` change the answers, so they are consistent between calls.
    """

    def fork(self, *, keep_overlay: bool = True) -> "Index":
        """Return a copy in memory, which can be updated without affecting this index.

        Without `keep_overlay`, the copy reads the disk in place of any unsaved text.
        """
        files = Files(self.root, self.files.overlay if keep_overlay else None)
        return Index(files, self.settings, self._state.store.fork(), self.workers)

    # Deltas

    def pending_delta(self, subscriber: Subscriber) -> Delta | None:
        """Return what changed since a subscriber last caught up, or None if it must start over."""
        fields = self._tables.pending_deltas.get(subscriber.value)
        return None if fields is None else Delta(*fields)

    def mark_caught_up(self, subscriber: Subscriber) -> None:
        """Record that a subscriber has dealt with every change so far."""
        self._tables.pending_deltas[subscriber.value] = tuple(Delta.empty())

    # Inputs and readers

    def entries(self, path: str) -> list[Entry]:
        """Return all that a note lists, including untracked entries, even if it is unchecked."""
        return [Entry.from_row(row) for row in self._tables.entries.get(path, ())]

    def inputs(self, path: str) -> list[Entry]:
        """Return the entries of a note that count in the graph, whether or not they resolve."""
        if not self.is_declared(path) and (self.settings.declared_only or path in self.unchecked):
            return []
        return [entry for entry in self.entries(path) if not entry.is_untracked]

    def readers(self, path: str) -> AbstractSet[str]:
        """Return the notes that have a file or a glob as an input in the graph.

        A note that reads a file only through a glob is a reader of the glob; see `globs_over`.
        """
        notes = self._tables.by_input.of(path)
        if self.settings.declared_only:
            return {note for note in notes if self.is_declared(note)}
        if notes and self.unchecked:
            return notes - self.unchecked
        return notes

    def notes_listing(self, paths: Iterable[str]) -> set[str]:
        """Return the notes that list any of these files or globs, including unchecked notes."""
        return self._tables.by_input.of_any(paths)

    def notes_looking_up(self, stems: Iterable[str]) -> set[str]:
        """Return the notes whose entries may change meaning if a name with such a stem moves."""
        return self._tables.by_lookup.of_any((ANY_NAME, *stems))

    def can_have_inputs(self, path: str) -> bool:
        """Return whether a path can have inputs and a review. A glob such as `log/*.md` cannot."""
        return can_have_properties(path) and not self.is_glob(path)

    # Globs

    def is_glob(self, path: str) -> bool:
        """Return whether a path is a glob or a `folder/` that some note lists."""
        if not path.endswith("/") and not has_wildcard(path):
            return False
        return path in self._tables.globs_by_folder.of(fold(base_folder_of(path)))

    def listed_globs(self) -> set[str]:
        """Return every glob and `folder/` that some note lists."""
        globs_by_folder = self._tables.globs_by_folder
        return globs_by_folder.of_any(globs_by_folder)

    def globs_over(self, path: str) -> list[str]:
        """Return the globs that match a file and that have a reader, sorted."""
        globs_by_folder = self._tables.globs_by_folder
        if not globs_by_folder:
            return []
        return sorted(
            pattern
            for folder in folders_above(fold(path))
            for pattern in globs_by_folder.of(folder)
            if path in self.glob_members(pattern) and self.readers(pattern)
        )

    # Keys and kinds

    @property
    def declared_keys(self) -> Mapping[str, str]:
        """The path of the note that holds each declared key, which is the first to declare it."""
        return self._tables.key_holders

    def is_declared(self, path: str) -> bool:
        """Return whether a note makes itself a node with its `node` and `kind` properties."""
        return path in self._tables.declarations

    def key_of(self, path: str) -> str:
        """Return the key of a file or a glob, which nothing else has.

        It is the declared key that a note holds, or else the path without `.md`. If that is taken,
        `.md` is kept, and if that is taken too, `./` is put in front.
        """
        holders = self._tables.key_holders
        declared_key = self._get_declared_key(path)
        if declared_key is not None and holders[declared_key] == path:
            return declared_key
        key = nfc(path if self.is_glob(path) else without_md(path))
        if key in holders or (key != path and self.has_file(key)):
            key = nfc(path)
        return f"./{key}" if key in holders else key

    def node_name(self, path: str) -> str:
        """Return the key that a note declares, even if another note holds it, or else `key_of`."""
        return self._get_declared_key(path) or self.key_of(path)

    def _get_declared_key(self, path: str) -> str | None:
        """Return the key that a note declares, or None if it is not a declared node."""
        declaration = self._tables.declarations.get(path)
        if declaration is None:
            return None
        key, _ = declaration
        return str(key)

    def path_of(self, key: str) -> str | None:
        """Return the path of the node that has a key, or None if no node has it."""

        def has_key(path: str | None) -> bool:
            return path is not None and self.is_node(path) and self.key_of(path) == key

        bare_key = key.removeprefix("./")
        candidates = (
            self._tables.key_holders.get(key),
            key,
            self.file_at(f"{bare_key}.md"),
            self.file_at(bare_key),
        )
        return next((path for path in candidates if has_key(path)), None)

    def kind_of(self, path: str) -> NodeKind:
        """Return the kind that a note declares, or else whether it is a glob, a note or a file."""
        if declaration := self._tables.declarations.get(path):
            _, kind = declaration
            return _KINDS_BY_VALUE[kind]
        if self.is_glob(path):
            return NodeKind.GLOB
        return NodeKind.PLAIN if can_have_properties(path) else NodeKind.FILE

    def is_invalid_kind(self, kind: str) -> bool:
        """Return whether the lower-case value of a `kind` property is a mistake.

        People also use `kind` for their own purposes. So an unknown one is a mistake only if the
        vault declares nodes, or if it looks like a misspelling of a real kind.
        """
        if not kind or kind in DECLARED_KINDS:
            return False
        if self.count_files_with(Trait.DECLARES_NODE):
            return True
        return bool(find_nearest(kind, DECLARED_KINDS, _MOST_TYPOS_IN_KIND))

    # The graph

    def is_node(self, path: str) -> bool:
        """Return whether a file or a glob is part of the graph."""
        return path in self._tables.nodes

    @property
    def node_paths(self) -> AbstractSet[str]:
        """The files and globs that are part of the graph, in no order."""
        return self._tables.nodes.keys()

    @property
    def node_count(self) -> int:
        """How many files and globs are part of the graph."""
        return len(self._tables.nodes)

    @property
    def dag(self) -> Dag:
        """The whole graph, in which nodes go by key."""
        return self._graph.dag

    @property
    def dag_paths(self) -> list[str]:
        """Each node's file or glob, in the order of `dag.nodes`."""
        return self._graph.paths

    @property
    def _graph(self) -> WholeGraph:
        """The whole graph. Building it takes time in step with its size, so it is kept."""
        if self._state.graph is None:
            self._state.graph = self._build_graph()
        return self._state.graph

    def _build_graph(self) -> WholeGraph:
        """Return the graph of the stored nodes: the vault's files first, in the order of a walk."""

        def order(path: str) -> tuple[bool, list[str]]:
            return not self.has_file(path) or is_outside(path), walk_order(path)

        stored = self._tables.nodes.whole()
        rows = {path: NodeRow._make(stored[path]) for path in sorted(stored, key=order)}
        keys = {
            path: self.key_of(path) if self.is_declared(path) else row.key
            for path, row in rows.items()
        }
        nodes = [self._build_node(row, keys) for row in rows.values()]
        paths = list(rows)
        # A note that repeats another's key appears under that key, so that the clash is reported.
        # Its readers know it by its path, so it needs a second node under that name.
        for path, row in rows.items():
            if keys[path] != row.key and self.readers(path):
                nodes.append(Node(keys[path], NodeKind.PLAIN))
                paths.append(path)
        return WholeGraph(Dag(nodes), paths)

    def _build_node(self, row: NodeRow, keys: Mapping[str, str]) -> Node:
        """Return a stored node with its inputs named by key. `keys` has the key of each path."""
        inputs = []
        for path, unresolved in row.inputs:
            # An entry for a missing heading still reads its note, and is an unknown input too.
            if path:
                inputs.append(keys[path])
            if unresolved:
                looks_like_key = self.path_of(unresolved) is not None
                inputs.append(UnresolvedText(unresolved) if looks_like_key else unresolved)
        distinct_inputs = tuple(dict.fromkeys(inputs))
        kind = _KINDS_BY_VALUE[row.kind]
        return Node(row.key, kind, distinct_inputs, row.label, row.basis, row.note, row.note_sink)
