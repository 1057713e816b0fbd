"""The six graph checks. Their names and messages are neuro's wire format."""

from collections.abc import Collection, Iterator, Mapping
from typing import NamedTuple

from vaultdag.graph.cycles import cycles
from vaultdag.graph.dag import SOURCE, Dag


class Violation(NamedTuple):
    rule: str
    node: str
    message: str
    position: int = -1  # in `Dag.nodes`, since keys can repeat
    input: str = ""


def duplicate_keys(dag: Dag) -> Iterator[Violation]:
    seen = set()
    for position, node in enumerate(dag.nodes):
        if node.key in seen:
            yield Violation("duplicate-key", node.key, f'duplicate node key "{node.key}"', position)
        seen.add(node.key)


def unknown_inputs(dag: Dag) -> Iterator[Violation]:
    for position, node in enumerate(dag.nodes):
        for key in node.inputs:
            if key not in dag:
                message = unknown_input_message(node.key, key)
                yield Violation("unknown-input", node.key, message, position, key)


def unknown_input_message(node: str, entry: str) -> str:
    return f'"{node}" lists unknown input "{entry}"'


def sources_with_inputs(dag: Dag) -> Iterator[Violation]:
    for position, node in enumerate(dag.nodes):
        if node.kind == SOURCE and node.inputs:
            message = f'source node "{node.key}" declares inputs — sources are raw, never derived'
            yield Violation("source-has-inputs", node.key, message, position, node.inputs[0])


def nodes_on_cycles(dag: Dag) -> Iterator[Violation]:
    paths = cycles(dag)
    for position, node in enumerate(dag.nodes):
        if path := paths.pop(node.key, None):
            yield Violation("cycle", node.key, f"cycle: {' -> '.join(path)}", position, path[1])


def orphans(dag: Dag) -> Iterator[Violation]:
    for position, node in enumerate(dag.nodes):
        if node.kind == SOURCE and not dag.readers_of(node.key):
            why = "collected but never read by anything downstream"
            message = f'"{node.key}" (source) is consumed by nothing — {why}'
            yield Violation("orphan", node.key, message, position)


def notes_feeding_non_sinks(dag: Dag) -> Iterator[Violation]:
    notes = {node.key for node in dag.nodes if node.note}
    for position, node in enumerate(dag.nodes if notes else ()):
        for key in node.inputs:
            if key in notes and not node.note_sink:
                why = "notes must never become evidence"
                message = f'"{node.key}" consumes note "{key}" but isn\'t a noteSink — {why}'
                yield Violation("note-feeds-non-sink", node.key, message, position, key)


def validate(dag: Dag, terminal_allowlist: Collection[str] = ()) -> list[Violation]:
    """All six checks, in neuro's order. Sources in `terminal_allowlist` may go unread."""
    node_by_node = [*duplicate_keys(dag), *unknown_inputs(dag), *sources_with_inputs(dag)]
    return [
        *sorted(node_by_node, key=lambda violation: violation.position),
        *nodes_on_cycles(dag),
        *(violation for violation in orphans(dag) if violation.node not in terminal_allowlist),
        *notes_feeding_non_sinks(dag),
    ]


def slice_parity(dag: Dag, slices: Mapping[str, object]) -> list[Violation]:
    """Sources that have no slice, and slices that have no source."""
    sources = dict.fromkeys(node.key for node in dag.sources)
    faults = {
        key: f'source "{key}" has no matching slice function'
        for key in sources
        if key not in slices
    }
    faults |= {
        key: f'slice "{key}" doesn\'t match any source node' for key in slices if key not in sources
    }
    return [Violation("missing-slice", key, message) for key, message in faults.items()]
