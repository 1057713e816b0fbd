"""The vault's DAG, and where each node and input was written."""

from functools import cached_property
from typing import TYPE_CHECKING

from vaultdag.graph import dag
from vaultdag.graph.dag import Dag, Node
from vaultdag.notes.facts import Role
from vaultdag.notes.kinds import has_properties, without_md
from vaultdag.similarity import within
from vaultdag.text import nfc
from vaultdag.vault.inputs import GLOB, WORD, Input, InputResolver

if TYPE_CHECKING:
    from vaultdag.vault.vault import Vault


class VaultGraph:
    def __init__(self, vault: "Vault") -> None:
        self._vault = vault
        self.declared: dict[str, tuple[str, str]] = {}  # path: key and kind
        self.holders: dict[str, str] = {}  # declared key: the path that answers to it
        self.misdeclared: list[str] = []  # paths whose kind is unknown
        self._declare()
        self.resolver = InputResolver(vault, self.holders)
        self.entries = {path: self._resolve(path) for path in vault.marked(Role.INPUT)}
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
        key = nfc(without_md(path))
        if key in self.holders or ("." in key and key != path and key in self._vault.known):
            key = nfc(path)
        return f"./{key}" if key in self.holders else key

    def kind_of(self, path: str) -> str:
        if path in self.declared:
            return self.declared[path][1]
        if path in self.globs:
            return dag.GLOB
        return dag.PLAIN if has_properties(path) else dag.FILE

    def path_of(self, key: str) -> str | None:
        return self._paths.get(key)

    @cached_property
    def _paths(self) -> dict[str, str]:
        return {key: path for path, key in self.keys.items()}

    def _declare(self) -> None:
        vault = self._vault
        typed = {path: vault.text_of(path, Role.KIND).lower() for path in vault.marked(Role.NODE)}
        any_valid = any(kind in dag.DECLARED_KINDS for kind in typed.values())
        # A broken note keeps its key, but never takes it from a sound one.
        for path in sorted(typed, key=lambda path: path in vault.broken):
            key, kind = vault.text_of(path, Role.NODE), typed[path]
            if path in vault.broken and key in self.holders:
                continue
            if kind not in dag.DECLARED_KINDS:
                if kind and (any_valid or within(kind, dag.DECLARED_KINDS, 2)):
                    self.misdeclared.append(path)
                elif not (kind and vault.declared_only) and not (any_valid and path in vault.broken):
                    continue
                kind = dag.PLAIN
            self.declared[path] = key, kind
            self.holders.setdefault(key, path)

    def _resolve(self, path: str) -> list[Input]:
        resolved = (self.resolver.resolve(mark, path) for mark in self._vault.marked(Role.INPUT)[path])
        return [found for found in resolved if found]

    def _join(self) -> None:
        vault = self._vault
        joined: dict[str, list[Input]] = {path: self.entries.get(path, []) for path in self.declared}
        if not vault.declared_only:
            joined |= {p: found for p, found in self.entries.items() if any(i.form != WORD for i in found)}
            listed = [found for inputs in joined.values() for found in inputs if found.path]
            self.globs = {found.path for found in listed if found.form == GLOB}
            for path in (*vault.marked(Role.REVIEW_EVERY), *(found.path for found in listed)):
                if path not in joined:
                    # Its entries are ordinary words, a recipe's perhaps, unless one is a note's name.
                    words = self.entries.get(path, ())
                    joined[path] = [word for word in words if vault.resolver.resolve(word.target, path)]
        if joined:
            self.inputs = {path: joined[path] for path in vault.files.paths if path in joined} | joined

    def _nodes(self) -> list[Node]:
        vault, nodes, namesakes = self._vault, [], []
        labels, bases, notes, sinks = map(vault.marked, (Role.LABEL, Role.BASIS, Role.NOTE, Role.NOTE_SINK))
        for path, inputs in self.inputs.items():
            keys = [self.keys[found.path] for found in inputs if found.path]
            if len(keys) < len(inputs) or not all(found.has_part for found in inputs):
                keys = [key for found in inputs for key in self.edges(found)]
            declared = self.declared.get(path)
            node = Node(
                declared[0] if declared else self.keys[path],
                self.kind_of(path),
                tuple(dict.fromkeys(keys)),
                labels[path][0].text if declared and path in labels else None,
                bases[path][0].text if path in bases else "",
                bool(declared) and path in notes and vault.is_true(path, Role.NOTE),
                path in sinks and vault.is_true(path, Role.NOTE_SINK),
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
        text = found.mark.text
        return text + "\u200b" if self.path_of(text) else text
