"""Strongly connected components, by Tarjan's algorithm without recursion."""

import sys
from collections.abc import Callable, Iterable

_DONE = sys.maxsize


def components(keys: Iterable[str], inputs_of: Callable[[str], Iterable[str]]) -> list[list[str]]:
    """Groups of nodes that reach each other, upstream first. A node on no cycle is a group of one."""
    groups: list[list[str]] = []
    lowest: dict[str, int] = {}
    unplaced: list[str] = []
    for root in keys:
        if root in lowest:
            continue
        lowest[root] = 0
        unplaced.append(root)
        trail = [(root, 0, iter(inputs_of(root)))]
        while trail:
            key, position, remaining = trail[-1]
            for found in remaining:
                if found not in lowest:
                    lowest[found] = len(unplaced)
                    trail.append((found, len(unplaced), iter(inputs_of(found))))
                    unplaced.append(found)
                    break
                lowest[key] = min(lowest[key], lowest[found])
            else:
                trail.pop()
                if lowest[key] == position:
                    groups.append(unplaced[position:])
                    del unplaced[position:]
                    lowest.update(dict.fromkeys(groups[-1], _DONE))
                else:
                    reader = trail[-1][0]
                    lowest[reader] = min(lowest[reader], lowest[key])
    return groups
