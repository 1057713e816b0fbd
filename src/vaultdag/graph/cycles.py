"""A cycle through each node that is on one, found in linear time."""

from collections.abc import Iterator

from vaultdag.graph.components import find_components
from vaultdag.graph.dag import Dag
from vaultdag.groups import group_by_key

MOST_STEPS = 20  # a longer cycle is shown with a gap in its middle
GAP = "..."  # ASCII, or every long message would take twice the memory

Edges = dict[str, list[str]]  # each node's neighbours within one component


def find_cycles(dag: Dag) -> dict[str, list[str]]:
    """Return a path back to itself for each node on a cycle. A long one has GAP in its middle."""
    paths: dict[str, list[str]] = {}
    for component in find_components(dag.keys, dag.inputs_of):
        first = component[0]
        if len(component) == 1 and first not in dag[first].inputs:
            continue
        members = set(component)
        edges = {
            key: [input_key for input_key in dag.inputs_of(key) if input_key in members]
            for key in component
        }
        if len(component) <= MOST_STEPS:
            paths.update((key, _find_first_cycle(key, edges)) for key in component)
        else:
            paths.update(_find_cycles_through_hub(first, edges))
    return paths


def _find_first_cycle(start: str, edges: Edges) -> list[str]:
    """Return the first way back to `start`, depth first in input order, as neuro prints it."""
    path = [start]
    remaining = [iter(edges[start])]  # for each node on the path, its inputs still to try
    seen = set()
    while True:
        for step in remaining[-1]:
            if step == start:
                return [*path, start]
            if step not in seen:
                seen.add(step)
                path.append(step)
                remaining.append(iter(edges[step]))
                break
        else:  # a dead end
            path.pop()
            remaining.pop()


def _find_cycles_through_hub(hub: str, edges: Edges) -> Iterator[tuple[str, list[str]]]:
    """Yield each node of a large component with a cycle through it.

    A search for each node would be quadratic, so all share two: one to `hub`, and one from it.
    """
    readers = group_by_key((input_key, key) for key in edges for input_key in edges[key])
    next_towards_hub = _find_parents(hub, readers)
    previous_from_hub = _find_parents(hub, edges)
    for key in edges:
        outward = _climb(key, next_towards_hub, hub)
        homeward = _climb(key, previous_from_hub, hub)[::-1]
        yield key, _join(outward, homeward)


def _join(outward: list[str], homeward: list[str]) -> list[str]:
    """Return the cycle made of a way out from a node and a way back, where they first meet."""
    homeward_positions = {key: position for position, key in enumerate(homeward)}
    if homeward[0] == homeward[-1]:  # the hub's own way back is already a whole cycle
        homeward_positions[homeward[0]] = 0
    for position in range(1, len(outward)):
        if outward[position] in homeward_positions:
            cycle = outward[:position] + homeward[homeward_positions[outward[position]] :]
            return cycle if len(cycle) <= MOST_STEPS + 1 else _abbreviate(cycle, cycle)
    return _abbreviate(outward, homeward)


def _abbreviate(outward: list[str], homeward: list[str]) -> list[str]:
    """Return the first steps out and the last steps back, with GAP between them."""
    half = MOST_STEPS // 2
    return [*outward[:half], GAP, *homeward[-half:]]


def _find_parents(root: str, edges: Edges) -> dict[str, str]:
    """Return each node's parent in a breadth-first search from `root`.

    The root has a parent too, which closes its shortest cycle.
    """
    parents: dict[str, str] = {}
    queue = [root]
    for key in queue:
        for neighbour in edges[key]:
            if neighbour not in parents:
                parents[neighbour] = key
                queue.append(neighbour)
    return parents


def _climb(start: str, parents: dict[str, str], root: str) -> list[str]:
    """Return the path from `start` up to `root`, cut short after MOST_STEPS."""
    path = [start, parents[start]]
    while path[-1] != root and len(path) <= MOST_STEPS:
        path.append(parents[path[-1]])
    return path
