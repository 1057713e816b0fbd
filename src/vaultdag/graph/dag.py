"""Nodes and the inputs between them."""

from collections.abc import Callable, Iterable, Sequence
from enum import StrEnum
from functools import cached_property
from typing import NamedTuple, TypeVar

from vaultdag.groups import group_by_key

Key = TypeVar("Key")


class NodeKind(StrEnum):
    """What part a node plays in the graph."""

    SOURCE = "source"  # raw material, which has no inputs
    DERIVED = "derived"  # written from its inputs
    LEAF = "leaf"  # written from its inputs, as an end product
    PROJECTION = "projection"  # a view of its inputs, which is never stamped or reviewed
    PLAIN = "plain"  # a note that declares no kind
    FILE = "file"  # an input that is not a note
    GLOB = "glob"  # an input that is a folder or a pattern


# The kinds that a `kind` property may name.
DECLARED_KINDS = (NodeKind.SOURCE, NodeKind.DERIVED, NodeKind.LEAF, NodeKind.PROJECTION)


class Node(NamedTuple):
    """One node of a graph. Its kind may be given as a plain string, so compare it with `==`."""

    key: str
    kind: NodeKind | str
    inputs: Sequence[str] = ()  # the keys of the nodes that it reads
    label: str | None = None  # what a diagram shows in place of the key
    basis: str = ""  # in words, how it follows from its inputs
    note: bool = False  # it is commentary, which must not become evidence
    note_sink: bool = False  # it may read such commentary


class Dag:
    """Nodes in their given order. It holds faulty graphs too, so that `validate` can report them.

    Where nodes share a key, the first answers to it.
    """

    def __init__(self, nodes: Iterable[Node]) -> None:
        self.nodes = tuple(nodes)
        self._by_key: dict[str, Node] = {}
        for node in self.nodes:
            self._by_key.setdefault(node.key, node)

    def __contains__(self, key: object) -> bool:
        return key in self._by_key

    def __getitem__(self, key: str) -> Node:
        return self._by_key[key]

    def __len__(self) -> int:
        return len(self.nodes)

    @property
    def keys(self) -> Iterable[str]:
        """Each key, once, in order."""
        return self._by_key.keys()

    @property
    def sources(self) -> list[Node]:
        """The nodes whose kind is `source`, in order."""
        return [node for node in self._by_key.values() if node.kind == NodeKind.SOURCE]

    def inputs_of(self, key: str) -> list[str]:
        """Return the keys of a node's direct inputs that exist, each once."""
        inputs = dict.fromkeys(self._by_key[key].inputs)
        return [input_key for input_key in inputs if input_key in self._by_key]

    def readers_of(self, key: str) -> list[str]:
        """Return the keys of the nodes that list this one as an input, each once."""
        return list(dict.fromkeys(self._readers.get(key, ())))

    def upstream_of(self, key: str) -> set[str]:
        """Return the keys of the nodes that this one reads, directly or not."""
        return set(reach([key], self.inputs_of))

    def downstream_of(self, key: str) -> set[str]:
        """Return the keys of the nodes that read this one, directly or not."""
        return set(reach([key], self.readers_of))

    def source_closure_of(self, key: str) -> list[str]:
        """Return the sorted keys of the sources upstream of a node, and its own if it is one."""
        closure = {key, *self.upstream_of(key)}
        return sorted(member for member in closure if self[member].kind == NodeKind.SOURCE)

    @cached_property
    def _readers(self) -> dict[str, list[str]]:
        """The keys of each input's readers."""
        return group_by_key((key, node.key) for node in self.nodes for key in node.inputs)


def reach(
    starts: Iterable[Key], neighbours: Callable[[Key], Iterable[Key]], depth: int | None = None
) -> dict[Key, int]:
    """Return what lies one to `depth` steps from `starts`, nearest first, with its distance."""
    distances: dict[Key, int] = {}
    frontier = list(starts)
    distance = 0
    while frontier and distance != depth:
        distance += 1
        found = {
            other: distance
            for key in frontier
            for other in neighbours(key)
            if other not in distances
        }
        distances |= found
        frontier = list(found)
    return distances
