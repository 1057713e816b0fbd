"""Results that may leave the machine: secrets are masked, and files outside the vault are not quoted."""

import os
from dataclasses import replace
from functools import cache

from vaultdag.freshness.causes import Cause, FileDiff
from vaultdag.freshness.queue import Entry, Explanation, Queue
from vaultdag.reports.secrets import masked
from vaultdag.rules.finding import Finding, LintResult
from vaultdag.vault.discovery import is_within
from vaultdag.vault.vault import Vault

_WITHHELD = "its text lies outside the vault, and is not quoted"


class Discreet:
    def __init__(self, vault: Vault) -> None:
        self._files = vault.files
        self._allowed = [os.path.realpath(folder) for folder in (vault.root, *vault.roots)]
        self.may_quote = cache(self._may_quote)
        self._masked = cache(masked)
        self._real_folder = cache(os.path.realpath)

    def lint(self, result: LintResult) -> LintResult:
        return result._replace(findings=list(map(self.finding, result.findings)))

    def finding(self, finding: Finding) -> Finding:
        if not self.may_quote(finding.path):
            return finding._replace(message=_WITHHELD, help=None)
        is_about_outside = finding.rule == "broken-anchor" and not self.may_quote(
            finding.subject.partition("#")[0]
        )
        help = None if is_about_outside or not finding.help else self._masked(finding.help)
        return finding._replace(message=self._masked(finding.message), help=help)

    def queue(self, queue: Queue) -> Queue:
        return replace(queue, nodes=tuple(map(self.entry, queue.nodes)))

    def explanation(self, explanation: Explanation) -> Explanation:
        return replace(
            explanation,
            entry=self.entry(explanation.entry),
            basis=self.text(explanation.entry.path, explanation.basis),
            upstream=tuple(map(self.entry, explanation.upstream)),
        )

    def entry(self, entry: Entry) -> Entry:
        if not entry.causes and not entry.detail:
            return entry
        return replace(
            entry, causes=tuple(map(self._cause, entry.causes)), detail=self.text(entry.path, entry.detail)
        )

    def text(self, path: str, text: str) -> str:
        return text and (self._masked(text) if self.may_quote(path) else _WITHHELD)

    def _cause(self, cause: Cause) -> Cause:
        diffs = tuple(
            FileDiff(path, self._masked(text) if self._may_diff(path) else f"{path}: {_WITHHELD}.\n")
            for path, text in cause.diffs
        )
        return replace(cause, input=self._masked(cause.input), diffs=diffs)

    def _may_diff(self, path: str) -> bool:
        return not path or self.may_quote(path)

    def _may_quote(self, path: str) -> bool:
        folder, name = os.path.split(self._files.locate(path))
        real = os.path.join(self._real_folder(folder), name)
        real = os.path.realpath(real) if os.path.islink(real) else real
        return any(is_within(real, allowed) for allowed in self._allowed)
