"""neuro's closure hashing: a node's hash covers every source that it reaches.

A node's *closure* is the set of sources that it depends on, directly or not. The *subject* is
whatever holds the data, and a source's *slice* is a function that picks its value out of it. A
node's *canonical* text is the JSON object of those values, for each source in its closure.
"""

import hashlib
from collections.abc import Callable, Iterable, Mapping
from typing import Generic, TypeVar

from vaultdag.graph.components import find_components
from vaultdag.graph.dag import Dag, Node, NodeKind
from vaultdag.neuro.js_json import stringify_member, utf16_order

Subject = TypeVar("Subject")
Slices = Mapping[str, Callable[[Subject], object]]  # by the source's key
_Closure = frozenset[str]


def sha256hex12(text: str) -> str:
    """Return the first twelve hexadecimal digits of a text's SHA-256."""
    return hashlib.sha256(text.encode()).hexdigest()[:12]


def is_stamped(node: Node) -> bool:
    """Return whether a stamp records this node's hash. It does for all but projections."""
    return node.kind != NodeKind.PROJECTION


def drifted_keys(now: Mapping[str, str], stamped: Mapping[str, str]) -> list[str]:
    """Return the keys of `now` that are absent from `stamped`, or have another value there."""
    return [key for key, value in now.items() if stamped.get(key) != value]


def canonical_for(dag: Dag, subject: Subject, slices: Slices[Subject], key: str) -> str:
    """Return the JSON of the slices of every source that a node reaches.

    Raise KeyError if one of those sources has no slice.
    """
    return _SliceEncoder(subject, slices).encode(dag.source_closure_of(key))


def canonical_map(
    dag: Dag, subject: Subject, slices: Slices[Subject], finish: Callable[[str], str] = str
) -> dict[str, str]:
    """Return `canonical_for` each stamped node, by its key.

    Each text is passed through `finish`, such as `sha256hex12`. By default it is left as it is.
    """
    encoder = _SliceEncoder(subject, slices)
    closures = _compute_closures(dag)
    text_by_closure: dict[_Closure, str] = {}
    text_by_key = {}
    for key in dag.keys:
        if is_stamped(dag[key]):
            closure = closures[key]
            if closure not in text_by_closure:
                text_by_closure[closure] = finish(encoder.encode(closure))
            text_by_key[key] = text_by_closure[closure]
    return text_by_key


class _SliceEncoder(Generic[Subject]):
    """Writes the slices of one subject as JSON, calling each slice at most once."""

    def __init__(self, subject: Subject, slices: Slices[Subject]) -> None:
        self._subject = subject
        self._slices = slices
        self._members: dict[str, str] = {}  # `"key":value`, by the source's key

    def encode(self, sources: Iterable[str]) -> str:
        """Return the JSON object of these sources' slices. Raise KeyError if one has none."""
        keys = sorted(sources, key=utf16_order)
        for key in keys:
            if key not in self._members:
                if key not in self._slices:
                    raise KeyError(f'source "{key}" has no matching slice function')
                self._members[key] = stringify_member(key, self._slices[key](self._subject))
        return "{" + ",".join([self._members[key] for key in keys]) + "}"


def _compute_closures(dag: Dag) -> dict[str, _Closure]:
    """Return every node's closure, by its key, in one pass from the sources downstream.

    Equal closures are one object, so that a long chain of nodes takes no more memory than one.
    """
    closures: dict[str, _Closure] = {}
    interned: dict[_Closure, _Closure] = {}
    for component in find_components(
        dag.keys, dag.inputs_of
    ):  # the nodes of a cycle share a closure
        own_sources = frozenset(key for key in component if dag[key].kind == NodeKind.SOURCE)
        inherited = {
            closures[input_key]
            for key in component
            for input_key in dag.inputs_of(key)
            if input_key in closures
        }
        if len(inherited) == 1 and not own_sources:
            closure = inherited.pop()  # which saves copying it
        else:
            closure = own_sources.union(*inherited)
        closure = interned.setdefault(closure, closure)
        for key in component:
            closures[key] = closure
    return closures
