"""The vault's DAG, and where each node and input was written."""

from functools import cached_property

from vaultdag.graph import dag
from vaultdag.graph.dag import Dag, Node
from vaultdag.notes.kinds import has_properties, is_note, without_md
from vaultdag.notes.properties import Name
from vaultdag.text import nfc
from vaultdag.vault.inputs import Input, inputs_of
from vaultdag.vault.vault import Vault


class VaultGraph:
    def __init__(self, vault: Vault) -> None:
        self._vault = vault
        self.declared, self.holders = vault.declared, vault.holders
        listing = {path for name in vault.config.input_properties for path in vault.having(name)}
        if any(folder.mirrors for folder in vault.config.folders):
            listing |= {p for p in vault.notes if is_note(p) and vault.config.mirroring(p)} - vault.unchecked
        self.entries = {path: inputs_of(vault, path) for path in vault.notes if path in listing}
        self.inputs: dict[str, list[Input]] = {}  # path or pattern of each node: what it reads
        self.globs: set[str] = set()
        self._join()
        self.keys = {path: self.key_of(path) for path in self.inputs}
        self.paths: list[str] = []  # beside `dag.nodes`
        self.dag = Dag(self._nodes())

    def key_of(self, path: str) -> str:
        """A file's key, which no other file has. A later holder of a declared key goes by its path."""
        if path in self.declared and self.holders[self.declared[path][0]] == path:
            return self.declared[path][0]
        key = nfc(path if path in self.globs else without_md(path))
        if key in self.holders or (key != path and self._vault.file_at(key)):
            key = nfc(path)
        return f"./{key}" if key in self.holders else key

    def kind_of(self, path: str) -> str:
        if path in self.declared:
            return self.declared[path][1]
        if path in self.globs:
            return dag.GLOB
        return dag.PLAIN if has_properties(path) else dag.FILE

    def is_note(self, path: str) -> bool:
        """Whether it can have inputs and a review. A glob such as `log/*.md` only looks like a note."""
        return has_properties(path) and path not in self.globs

    def path_of(self, key: str) -> str | None:
        return self._paths.get(key)

    @cached_property
    def _paths(self) -> dict[str, str]:
        return {key: path for path, key in self.keys.items()}

    def _join(self) -> None:
        vault = self._vault
        read = {path: [i for i in inputs if not i.is_carried] for path, inputs in self.entries.items()}
        joined = {path: read.get(path, []) for path in self.declared}
        if not vault.declared_only:
            joined |= {path: inputs for path, inputs in read.items() if inputs}
            listed = [found for inputs in joined.values() for found in inputs if found.path]
            self.globs = {found.path for found in listed if found.is_glob}
            periodic = [
                path for path in vault.having(Name.REVIEW_EVERY) if vault.text_of(path, Name.REVIEW_EVERY)
            ]
            joined = {path: [] for path in (*periodic, *(found.path for found in listed))} | joined
        if joined:
            self.inputs = {path: joined[path] for path in vault.files.paths if path in joined} | joined

    def _nodes(self) -> list[Node]:
        vault, nodes, namesakes = self._vault, [], []
        for path, inputs in self.inputs.items():
            declared = self.declared.get(path)
            node = Node(
                declared[0] if declared else self.keys[path],
                self.kind_of(path),
                tuple(dict.fromkeys(key for found in inputs for key in self.edges(found))),
                (declared and vault.text_of(path, Name.LABEL)) or None,
                vault.text_of(path, Name.BASIS),
                bool(declared) and vault.is_true(path, Name.NOTE),
                vault.is_true(path, Name.NOTE_SINK),
            )
            nodes.append(node)
            self.paths.append(path)
            if node.key != self.keys[path]:
                namesakes.append(path)
        if namesakes:  # one that is linked to needs a node under the key that the link gives
            linked = {found.path for inputs in self.inputs.values() for found in inputs}
            namesakes = [path for path in namesakes if path in linked]
        self.paths += namesakes
        return nodes + [Node(self.keys[path], dag.PLAIN) for path in namesakes]

    def edges(self, found: Input) -> list[str]:
        """A missing section still reads its note, and is also an input that names no node."""
        edges = [self.keys[found.path]] if found.path else []
        return edges if found.resolves else [*edges, self.unknown_key(found)]

    def unknown_key(self, found: Input) -> str:
        """What stands in `Node.inputs` for an entry that does not resolve: its text, kept apart from keys."""
        return found.text + "\u200b" if self.path_of(found.text) else found.text
