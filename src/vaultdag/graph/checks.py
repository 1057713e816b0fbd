"""The six graph checks. Their rule names and messages are neuro's wire format."""

from collections.abc import Collection, Iterator, Mapping
from operator import attrgetter
from typing import NamedTuple

from vaultdag.graph.cycles import find_cycles
from vaultdag.graph.dag import Dag, NodeKind


class Violation(NamedTuple):
    """One fault in a graph."""

    rule: str
    node: str  # the key of the node at fault
    message: str
    position: int | None = None  # that node's place in `Dag.nodes`, since keys can repeat
    input: str | None = None  # the key of the input at fault, if one is


def check_duplicate_keys(dag: Dag) -> Iterator[Violation]:
    """Yield a violation for each node whose key an earlier node has."""
    seen = set()
    for position, node in enumerate(dag.nodes):
        if node.key in seen:
            yield Violation("duplicate-key", node.key, f'duplicate node key "{node.key}"', position)
        seen.add(node.key)


def check_unknown_inputs(dag: Dag) -> Iterator[Violation]:
    """Yield a violation for each input that is not the key of any node."""
    for position, node in enumerate(dag.nodes):
        for key in node.inputs:
            if key not in dag:
                message = describe_unknown_input(node.key, key)
                yield Violation("unknown-input", node.key, message, position, key)


def describe_unknown_input(node: str, entry: str) -> str:
    """Return the message for a node that lists an input that does not exist."""
    return f'"{node}" lists unknown input "{entry}"'


def check_source_inputs(dag: Dag) -> Iterator[Violation]:
    """Yield a violation for each source that has inputs."""
    for position, node in enumerate(dag.nodes):
        if node.inputs and node.kind == NodeKind.SOURCE:
            message = f'source node "{node.key}" declares inputs — sources are raw, never derived'
            yield Violation("source-has-inputs", node.key, message, position, node.inputs[0])


def check_cycles(dag: Dag) -> Iterator[Violation]:
    """Yield a violation for each node that is upstream of itself."""
    paths = find_cycles(dag)
    for position, node in enumerate(dag.nodes):
        if path := paths.pop(node.key, None):
            yield Violation("cycle", node.key, f"cycle: {' -> '.join(path)}", position, path[1])


def check_orphans(dag: Dag) -> Iterator[Violation]:
    """Yield a violation for each source that no node reads."""
    for position, node in enumerate(dag.nodes):
        if node.kind == NodeKind.SOURCE and not dag.readers_of(node.key):
            why = "collected but never read by anything downstream"
            message = f'"{node.key}" (source) is consumed by nothing — {why}'
            yield Violation("orphan", node.key, message, position)


def check_note_sinks(dag: Dag) -> Iterator[Violation]:
    """Yield a violation for each input marked `note` whose reader is not marked `note_sink`."""
    notes = {node.key for node in dag.nodes if node.note}
    if not notes:
        return
    for position, node in enumerate(dag.nodes):
        for key in node.inputs:
            if key in notes and not node.note_sink:
                why = "notes must never become evidence"
                message = f'"{node.key}" consumes note "{key}" but isn\'t a noteSink — {why}'
                yield Violation("note-feeds-non-sink", node.key, message, position, key)


def validate(dag: Dag, terminal_allowlist: Collection[str] = ()) -> list[Violation]:
    """Return what all six checks find, in neuro's order.

    The sources in `terminal_allowlist` may go unread.
    """
    violations = [*check_duplicate_keys(dag), *check_unknown_inputs(dag), *check_source_inputs(dag)]
    violations.sort(key=attrgetter("position"))  # neuro makes these three checks node by node
    violations += check_cycles(dag)
    violations += [orphan for orphan in check_orphans(dag) if orphan.node not in terminal_allowlist]
    violations += check_note_sinks(dag)
    return violations


def slice_parity(dag: Dag, slices: Mapping[str, object]) -> list[Violation]:
    """Return a violation for each source with no slice, and then each slice with no source."""
    sources = dict.fromkeys(node.key for node in dag.sources)
    violations = []
    for key in sources:
        if key not in slices:
            message = f'source "{key}" has no matching slice function'
            violations.append(Violation("missing-slice", key, message))
    for key in slices:
        if key not in sources:
            message = f'slice "{key}" doesn\'t match any source node'
            violations.append(Violation("missing-slice", key, message))
    return violations
