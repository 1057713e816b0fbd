"""A cycle through each node that is on one, in linear time."""

from collections.abc import Iterator

from vaultdag.graph.components import components
from vaultdag.graph.dag import Dag
from vaultdag.groups import by_key

LONGEST = 20
GAP = "..."  # ASCII, or every long message would take twice the memory

Edges = dict[str, list[str]]


def cycles(dag: Dag) -> dict[str, list[str]]:
    """For each node on a cycle, a path from it back to itself, with GAP in the middle of a long one."""
    paths: dict[str, list[str]] = {}
    for group in components(dag.keys, dag.inputs_of):
        if len(group) == 1 and group[0] not in dag[group[0]].inputs:
            continue
        members = set(group)
        edges = {key: [found for found in dag.inputs_of(key) if found in members] for key in group}
        if len(group) <= LONGEST:
            paths.update((key, _first_way_back(key, edges)) for key in group)
        else:
            paths.update(_ways_through_hub(group[0], edges))
    return paths


def _first_way_back(start: str, edges: Edges) -> list[str]:
    """Depth first in input order, which gives the path that neuro prints."""
    path, remaining, seen = [start], [iter(edges[start])], set()
    while True:
        step = next((key for key in remaining[-1] if key not in seen), None)
        if step is None:
            path.pop()
            remaining.pop()
        elif step == start:
            return [*path, start]
        else:
            seen.add(step)
            path.append(step)
            remaining.append(iter(edges[step]))


def _ways_through_hub(hub: str, edges: Edges) -> Iterator[tuple[str, list[str]]]:
    """A search for each node would be quadratic, so all share two trees: to one hub, and from it."""
    readers = by_key((found, key) for key, inputs in edges.items() for found in inputs)
    towards, back = _tree(hub, readers), _tree(hub, edges)
    for key in edges:
        out = _climb(key, towards, hub)
        home = _climb(key, back, hub)
        on_way_home = {step: index for index, step in enumerate(home)}
        meeting = next((i for i in range(1, len(out)) if out[i] in on_way_home), None)
        path = (
            out + home[::-1]
            if meeting is None
            else out[:meeting] + home[on_way_home[out[meeting]] :: -1]
        )
        if meeting is None or len(path) > LONGEST + 1:
            half = LONGEST // 2
            head, tail = (out, home[::-1]) if meeting is None else (path, path)
            path = [*head[:half], GAP, *tail[-half:]]
        yield key, path


def _tree(root: str, edges: Edges) -> dict[str, str]:
    """Each node's parent in a breadth-first search. The root's parent closes its shortest cycle."""
    parents: dict[str, str] = {}
    queue = [root]
    for key in queue:
        for found in edges[key]:
            if found not in parents:
                parents[found] = key
                queue.append(found)
    return parents


def _climb(start: str, parents: dict[str, str], root: str) -> list[str]:
    path = [start, parents[start]]
    while path[-1] != root and len(path) <= LONGEST:
        path.append(parents[path[-1]])
    return path
