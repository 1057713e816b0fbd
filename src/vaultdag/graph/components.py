"""Strongly connected components, by Tarjan's algorithm without recursion."""

import sys
from collections.abc import Callable, Iterable

_DONE = sys.maxsize  # the low link of a node whose component is complete, so that `min` ignores it


def find_components(
    keys: Iterable[str], inputs_of: Callable[[str], Iterable[str]]
) -> list[list[str]]:
    """Return the groups of nodes that reach each other, upstream first.

    A node that is on no cycle is a group of one.
    """
    components: list[list[str]] = []
    stack: list[str] = []  # the visited nodes that are in no component yet
    low_links: dict[str, int] = {}  # the lowest position on the stack that each node reaches
    for root in keys:
        if root in low_links:
            continue
        low_links[root] = 0
        stack.append(root)
        # Each step of the search: a node, its position on the stack, and its inputs still to see.
        trail = [(root, 0, iter(inputs_of(root)))]
        while trail:
            key, position, remaining = trail[-1]
            for input_key in remaining:
                if input_key not in low_links:
                    low_links[input_key] = len(stack)
                    trail.append((input_key, len(stack), iter(inputs_of(input_key))))
                    stack.append(input_key)
                    break
                low_links[key] = min(low_links[key], low_links[input_key])
            else:  # every input has been seen, so step back
                trail.pop()
                if low_links[key] == position:
                    component = stack[position:]
                    del stack[position:]
                    low_links.update(dict.fromkeys(component, _DONE))
                    components.append(component)
                else:
                    reader, _, _ = trail[-1]
                    low_links[reader] = min(low_links[reader], low_links[key])
    return components
