"""Results that may leave the machine: secrets are masked, and files outside the vault are not quoted."""

from dataclasses import replace
from functools import cache, partial

from vaultdag.diffs.causes import Cause, FileDiff
from vaultdag.diffs.diff import unified
from vaultdag.findings.finding import Finding
from vaultdag.index.index import Index
from vaultdag.masking.secrets import masked
from vaultdag.reviews.queue import Entry, Explanation

_WITHHELD = "its text lies outside the vault, and is not quoted"


class Masker:
    def __init__(self, index: Index) -> None:
        self._is_foreign = cache(index.is_foreign)
        self._masked = cache(masked)
        self._unified = cache(partial(unified, hide=self._masked))

    def finding(self, finding: Finding) -> Finding:
        if self._is_foreign(finding.path):
            return finding._replace(message=_WITHHELD, help=None, cause="", suggestion=None)
        if finding.rule == "broken-anchor" and self._is_foreign(finding.subject.partition("#")[0]):
            finding = finding._replace(help=None, suggestion=None)
        help, suggestion = (
            text and self._masked(text) for text in (finding.help, finding.suggestion)
        )
        message, cause = self._masked(finding.message), self._masked(finding.cause)
        return finding._replace(message=message, help=help, cause=cause, suggestion=suggestion)

    def explanation(self, explanation: Explanation) -> Explanation:
        basis = self.text(explanation.entry.path, explanation.basis)
        upstream = tuple(map(self.entry, explanation.upstream))
        return replace(
            explanation, entry=self.entry(explanation.entry), basis=basis, upstream=upstream
        )

    def entry(self, entry: Entry) -> Entry:
        if not entry.causes and not entry.detail:
            return entry
        causes = tuple(map(self._cause, entry.causes))
        return replace(entry, causes=causes, detail=self.text(entry.path, entry.detail))

    def text(self, path: str, text: str) -> str:
        return text and (_WITHHELD if self._is_foreign(path) else self._masked(text))

    def _cause(self, cause: Cause) -> Cause:
        return replace(
            cause, input=self._masked(cause.input), diffs=tuple(map(self._diff, cause.diffs))
        )

    def _diff(self, diff: FileDiff) -> FileDiff:
        if diff.is_foreign:
            return FileDiff(diff.path, f"{diff.path}: {_WITHHELD}.\n")
        if not diff.text.startswith("--- "):
            return FileDiff(diff.path, self._masked(diff.text))
        names = (self._masked(line[4:]) for line in diff.text.split("\n", 2)[:2])
        return FileDiff(diff.path, self._unified(*diff.versions, *names))
