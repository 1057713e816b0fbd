"""The JSON of `lint --neuro` and `stale --neuro`, which is neuro's own format."""

from __future__ import annotations

from collections.abc import Iterable
from typing import TYPE_CHECKING, TypedDict

if TYPE_CHECKING:
    from vaultdag.graph.checks import Violation
    from vaultdag.neuro.stamp import Comparison


class ViolationPayload(TypedDict):
    """One fault in the graph."""

    rule: str
    node: str
    message: str


class NeuroLintPayload(TypedDict):
    """The output of `lint --neuro`."""

    findings: list[ViolationPayload]
    nodeCount: int


class NeuroStalePayload(TypedDict):
    """The output of `stale --neuro`."""

    baseline: bool
    drifted: list[str]
    nodeCount: int
    updated: bool


def serialize_violations(violations: Iterable[Violation], node_count: int) -> NeuroLintPayload:
    """Return the JSON of `lint --neuro`."""
    return {
        "findings": [
            {"rule": violation.rule, "node": violation.node, "message": violation.message}
            for violation in violations
        ],
        "nodeCount": node_count,
    }


def serialize_comparison(comparison: Comparison, *, updated: bool) -> NeuroStalePayload:
    """Return the JSON of `stale --neuro`."""
    return {
        "baseline": comparison.baseline,
        "drifted": comparison.drifted,
        "nodeCount": comparison.node_count,
        "updated": updated,
    }
