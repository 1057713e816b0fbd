"""Turning the violations that the graph checks return into findings."""

from vaultdag.findings.finding import Finding, Place
from vaultdag.graph.checks import Violation
from vaultdag.index.index import Index
from vaultdag.syntax.properties import PropertyName


def report_violation(
    index: Index, violation: Violation, *, help: str | None = None, subject: str = ""
) -> Finding:
    """Return the finding for a violation in `index.dag`, in the file of the node at fault."""
    assert violation.position is not None, "every check of a graph names the node at fault"
    path = index.dag_paths[violation.position]
    place = _locate(index, path, violation)
    return Finding.at(path, place, violation.message, help=help, subject=subject)


def _locate(index: Index, path: str, violation: Violation) -> Place | None:
    """Return the entry of the input at fault, or else the first entry.

    A violation that is about no input stands at the node's key, if it declares one.
    """
    entries = index.inputs(path) if violation.input else []
    for entry in entries:
        if entry.resolved_path and index.key_of(entry.resolved_path) == violation.input:
            return entry
    if entries:
        return entries[0]
    return index.facts(path).properties.first(PropertyName.NODE)
