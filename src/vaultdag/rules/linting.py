"""A lint run: the findings, remembered for as long as nothing that they depend on has changed."""

from collections.abc import Collection
from typing import Any

from vaultdag.notes.kinds import is_note
from vaultdag.rules.accepted import Accepted
from vaultdag.rules.finding import Finding, LintResult
from vaultdag.text import fold
from vaultdag.vault.records import DIAGRAMS, read_state
from vaultdag.vault.vault import Vault


class Scope:
    """Which findings a run is about. Paths narrow what is reported, never what is resolved."""

    def __init__(
        self, paths: Collection[str] = (), select: Collection[str] = (), ignore: Collection[str] = ()
    ) -> None:
        self.select, self.ignore = sorted(select), sorted(ignore)
        self._prefixes = () if "" in paths else tuple(f"{fold(path)}/" for path in paths)

    def has_path(self, path: str) -> bool:
        return not self._prefixes or f"{fold(path)}/".startswith(self._prefixes)

    def has_rule(self, name: str) -> bool:
        return name not in self.ignore and (not self.select or name in self.select)

    def narrowed(self, findings: list[Finding]) -> list[Finding]:
        return (
            [finding for finding in findings if self.has_path(finding.path)] if self._prefixes else findings
        )


def lint(vault: Vault, scope: Scope, *, show_accepted: bool = False) -> LintResult:
    rows, *counts = _remembered(vault, scope)
    findings = scope.narrowed([tuple.__new__(Finding, row) for row in rows])
    new = Accepted(vault.root).without(findings)
    notes, nodes, excluded = counts
    shown = findings if show_accepted else new
    return LintResult(shown, notes, nodes, excluded, len(findings) - len(new), vault.config.fail_on)


def _remembered(vault: Vault, scope: Scope) -> Any:
    listing = vault.files.fingerprint()
    key = (
        listing,
        repr(vault.config),
        repr(vault.obsidian),
        read_state(vault.root, DIAGRAMS),
        scope.select,
        scope.ignore,
    )
    if listing and (known := vault.cache.load("findings", key)):
        return known
    from vaultdag.rules.engine import depends_only_on_the_walk, run_rules

    rows = list(map(tuple, run_rules(vault, scope.select, scope.ignore)))
    notes = sum(map(is_note, vault.notes)) - len(vault.reports)
    result = rows, notes, len(vault.dag), sum(map(is_note, vault.excluded))
    if listing and depends_only_on_the_walk(vault):
        vault.cache.save("findings", key, result)
    return result
