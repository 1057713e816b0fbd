"""Shared by the six graph rules: a violation, placed in the note that it is about."""

from vaultdag.graph.checks import Violation
from vaultdag.notes.properties import Name
from vaultdag.rules.finding import Finding
from vaultdag.vault.inputs import Input
from vaultdag.vault.vault import Vault, per_vault


@per_vault
def _entries_by_key(_: Vault) -> dict[str, dict[str, Input]]:
    return {}


def entry_of(vault: Vault, violation: Violation) -> Input:
    """The entry of `inputs` that a violation names."""
    graph, known = vault.graph, _entries_by_key(vault)
    path = graph.paths[violation.position]
    if path not in known:
        known[path] = {key: found for found in reversed(graph.inputs[path]) for key in graph.edges(found)}
    return known[path][violation.input]


def placed(vault: Vault, violation: Violation, help: str | None = None) -> Finding:
    path = vault.graph.paths[violation.position]
    place = entry_of(vault, violation) if violation.input else vault.valued(Name.NODE)[path][0]
    return Finding.at(path, place, violation.message, help)
