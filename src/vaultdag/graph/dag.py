"""Nodes and the inputs between them."""

from collections.abc import Callable, Iterable, Sequence
from functools import cached_property
from typing import NamedTuple, TypeVar

from vaultdag.groups import by_key

Key = TypeVar("Key")

SOURCE, DERIVED, LEAF, PROJECTION = "source", "derived", "leaf", "projection"
DECLARED_KINDS = (SOURCE, DERIVED, LEAF, PROJECTION)
PLAIN, FILE, GLOB = "plain", "file", "glob"


class Node(NamedTuple):
    key: str
    kind: str
    inputs: Sequence[str] = ()
    label: str | None = None
    basis: str = ""
    note: bool = False
    note_sink: bool = False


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
        return self._by_key.keys()

    @property
    def sources(self) -> list[Node]:
        return [node for node in self._by_key.values() if node.kind == SOURCE]

    def inputs_of(self, key: str) -> list[str]:
        """The direct inputs that exist, each once."""
        return [found for found in dict.fromkeys(self._by_key[key].inputs) if found in self._by_key]

    def readers_of(self, key: str) -> list[str]:
        """The nodes that list this one."""
        return list(dict.fromkeys(self._readers.get(key, ())))

    def upstream_of(self, key: str) -> set[str]:
        return set(reach([key], self.inputs_of))

    def downstream_of(self, key: str) -> set[str]:
        return set(reach([key], self.readers_of))

    def source_closure_of(self, key: str) -> list[str]:
        """The sources that a node reaches, itself included, sorted."""
        return sorted(
            found for found in {key, *self.upstream_of(key)} if self[found].kind == SOURCE
        )

    @cached_property
    def _readers(self) -> dict[str, list[str]]:
        return by_key((key, node.key) for node in self.nodes for key in node.inputs)


def reach(
    starts: Iterable[Key], neighbours: Callable[[Key], Iterable[Key]], depth: int | None = None
) -> dict[Key, int]:
    """What lies one or more steps from `starts`, nearest first, with its distance."""
    distances: dict[Key, int] = {}
    frontier, distance = list(starts), 0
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
