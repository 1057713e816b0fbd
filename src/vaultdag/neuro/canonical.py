"""neuro's closure hashing: a node's hash covers every source that it reaches."""

import hashlib
from collections.abc import Callable, Iterable, Mapping
from functools import cache
from typing import TypeVar

from vaultdag.graph.components import components
from vaultdag.graph.dag import PROJECTION, SOURCE, Dag, Node
from vaultdag.neuro.js_json import member, utf16_order

Subject = TypeVar("Subject")
Slices = Mapping[str, Callable[[Subject], object]]


def sha256hex12(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()[:12]


def is_stamped(node: Node) -> bool:
    return node.kind != PROJECTION


def drifted_keys(now: Mapping[str, str], stamped: Mapping[str, str]) -> list[str]:
    """The keys of `now` that are absent from `stamped` or differ from it."""
    return [key for key, value in now.items() if stamped.get(key) != value]


def canonical_for(dag: Dag, subject: Subject, slices: Slices[Subject], key: str) -> str:
    """The JSON of the slices of a node's sources. A source with no slice is a KeyError."""
    return _canonicaliser(subject, slices)(dag.source_closure_of(key))


def canonical_map(
    dag: Dag, subject: Subject, slices: Slices[Subject], finish: Callable[[str], str] = str
) -> dict[str, str]:
    """`canonical_for` each stamped node, passed through `finish` (`sha256hex12`, say)."""
    canonical = _canonicaliser(subject, slices)
    finished = cache(lambda closure: finish(canonical(closure)))
    closures = _closures(dag)
    return {key: finished(closures[key]) for key in dag.keys if is_stamped(dag[key])}


def _canonicaliser(subject: Subject, slices: Slices[Subject]) -> Callable[[Iterable[str]], str]:
    @cache
    def sliced(key: str) -> str:
        if key not in slices:
            raise KeyError(f'source "{key}" has no matching slice function')
        return member(key, slices[key](subject))

    return lambda closure: "{" + ",".join(map(sliced, sorted(closure, key=utf16_order))) + "}"


def _closures(dag: Dag) -> dict[str, frozenset[str]]:
    closures: dict[str, frozenset[str]] = {}
    shared: dict[frozenset[str], frozenset[str]] = {}
    for group in components(dag.keys, dag.inputs_of):
        inherited = {
            closures[found] for key in group for found in dag.inputs_of(key) if found in closures
        }
        own = frozenset(key for key in group if dag[key].kind == SOURCE)
        closure = inherited.pop() if len(inherited) == 1 and not own else own.union(*inherited)
        closures.update(dict.fromkeys(group, shared.setdefault(closure, closure)))
    return closures
