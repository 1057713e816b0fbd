"""The index: the only place that answers "what links to this, and what reads it"."""

from collections.abc import Iterable
from collections.abc import Set as AbstractSet
from typing import Any

from vaultdag.graph.dag import FILE, GLOB, PLAIN, Dag, Node
from vaultdag.index.catalogue import Catalogue
from vaultdag.index.delta import Delta
from vaultdag.index.inputs import Input
from vaultdag.index.store import Store, Table
from vaultdag.sources.discovery import is_outside
from vaultdag.sources.files import Files
from vaultdag.sources.patterns import fixed_folder, has_wildcard
from vaultdag.sources.settings import Settings
from vaultdag.sources.walk import walk_order
from vaultdag.sources.workers import Workers
from vaultdag.syntax.file_names import folders_over, has_properties, without_md
from vaultdag.syntax.properties import Name
from vaultdag.text import fold, nfc

Edges = tuple[tuple[str, str], ...]  # for each input: its path, and its text if it does not resolve
NodeRow = tuple[str, str, Edges, str | None, str, bool, bool]  # the fields of `Node`


class Index(Catalogue):
    """It is changed only by `index.updating`, and so is consistent while it is read."""

    def __init__(self, files: Files, settings: Settings, store: Store, workers: Workers) -> None:
        super().__init__(files, settings, store, workers)
        self.backlinks = store.relation("backlinks")
        self.packed_entries: Table[tuple[tuple[Any, ...], ...]] = store.table("entries")
        self.asked: Table[tuple[str, ...]] = store.table(
            "asked"
        )  # the stems that a note's entries looked up
        self.askers = store.relation("askers")  # the reverse
        self.listers = store.relation(
            "listers"
        )  # by file or glob: the notes that list it, checked or not
        self.globs_in = store.relation("globs")  # the globs that notes list, by their folded folder
        self.nodes: Table[NodeRow] = store.table("nodes")
        self.unseen: Table[tuple[set[str], ...]] = store.table(
            "unseen"
        )  # a delta for each follower
        self.whole_dag: tuple[Dag, list[str]] | None = None

    def unseen_by(self, follower: str) -> Delta | None:
        """All that has changed since a follower last caught up. None if it must begin again."""
        return Delta._make(self.unseen[follower]) if follower in self.unseen else None

    def mark_seen(self, follower: str) -> None:
        self.unseen[follower] = tuple(Delta.empty())

    def entries(self, path: str) -> list[Input]:
        """All that a note lists, carried entries too, even if the note is not checked."""
        return list(map(Input._make, self.packed_entries.get(path, ())))

    def inputs(self, path: str) -> list[Input]:
        """The entries that count in the graph, whether or not they resolve."""
        is_heard = path in self.declared or not (self.declared_only or path in self.unchecked)
        return [found for found in self.entries(path) if not found.is_carried] if is_heard else []

    def readers(self, path: str) -> AbstractSet[str]:
        listers = self.listers.of(path)
        if self.declared_only:
            return {lister for lister in listers if lister in self.declared}
        return listers - self.unchecked if self.unchecked and listers else listers

    def is_glob(self, path: str) -> bool:
        is_pattern = path.endswith("/") or has_wildcard(path)
        return is_pattern and path in self.globs_in.of(fold(fixed_folder(path)))

    def globs_over(self, path: str) -> list[str]:
        """The globs that match a file, and that some note reads."""
        folders = folders_over(fold(path)) if self.globs_in else ()
        near = (pattern for folder in folders for pattern in self.globs_in.of(folder))
        return sorted(
            pattern for pattern in near if path in self.members(pattern) and self.readers(pattern)
        )

    def key_of(self, path: str) -> str:
        """A file's key, which no other file has. A later holder of a declared key goes by its path."""
        if (declared := self.declared.get(path)) and self.holders[declared[0]] == path:
            return str(declared[0])
        key = nfc(path if self.is_glob(path) else without_md(path))
        if key in self.holders or (key != path and key in self.signatures):
            key = nfc(path)
        return f"./{key}" if key in self.holders else key

    def path_of(self, key: str) -> str | None:
        """The node that goes by a key."""
        files = (self.file_at(key.removeprefix("./") + end) for end in (".md", ""))
        guesses = (self.holders.get(key), key, *files)
        nodes = (path for path in guesses if path and path in self.nodes)
        return next((path for path in nodes if self.key_of(path) == key), None)

    def kind_of(self, path: str) -> str:
        if path in self.declared:
            return self.declared[path][1]
        return GLOB if self.is_glob(path) else PLAIN if has_properties(path) else FILE

    def is_note(self, path: str) -> bool:
        """Whether it can have inputs and a review. A glob such as `log/*.md` only looks like a note."""
        return has_properties(path) and not self.is_glob(path)

    def node_row(self, path: str) -> NodeRow | None:
        """None if a file is no part of the graph."""
        declared, inputs = self.declared.get(path), self.inputs(path)
        is_periodic = not (self.declared_only or is_outside(path)) and self.text_of(
            path, Name.REVIEW_EVERY
        )
        if not (declared or inputs or is_periodic or self.readers(path)):
            return None
        return (
            declared[0] if declared else self.key_of(path),
            self.kind_of(path),
            tuple([(found.path, "" if found.resolves else found.text) for found in inputs]),
            (declared and self.text_of(path, Name.LABEL)) or None,
            self.text_of(path, Name.BASIS),
            bool(declared) and self.is_true(path, Name.NOTE),
            self.is_true(path, Name.NOTE_SINK),
        )

    @property
    def node_count(self) -> int:
        return len(self.nodes)

    @property
    def dag(self) -> Dag:
        return self._whole_dag()[0]

    @property
    def dag_paths(self) -> list[str]:
        """Beside `dag.nodes`."""
        return self._whole_dag()[1]

    def _whole_dag(self) -> tuple[Dag, list[str]]:
        """Making it takes time in step with its size, so it is kept until it changes."""
        if self.whole_dag is None:
            rows = self.nodes.whole()
            paths = sorted(
                rows, key=lambda p: (p not in self.signatures or is_outside(p), walk_order(p))
            )
            keys = {
                path: self.key_of(path) if path in self.declared else rows[path][0]
                for path in paths
            }
            nodes = [
                Node(row[0], row[1], _input_keys(row[2], keys, self), *row[3:])
                for row in map(rows.__getitem__, paths)
            ]
            # A later holder of a key that is linked to needs a node under the key that the link gives.
            namesakes = [
                path for path in paths if keys[path] != rows[path][0] and self.readers(path)
            ]
            nodes += [Node(keys[path], PLAIN) for path in namesakes]
            self.whole_dag = Dag(nodes), paths + namesakes
        return self.whole_dag


def _input_keys(
    edges: Iterable[tuple[str, str]], keys: dict[str, str], index: Index
) -> tuple[str, ...]:
    """A missing section still reads its note, and is also an input that names no node."""
    names = []
    for path, unknown in edges:
        names += [keys[path]] if path else []
        if unknown:  # an invisible space keeps it apart from a key that is spelled the same
            names.append(f"{unknown}\u200b" if index.path_of(unknown) else unknown)
    return tuple(dict.fromkeys(names))
