"""Choosing the findings that a base did not have."""

from collections import Counter

from vaultdag.errors import ConfigError, PluginError, StateError
from vaultdag.findings.accepted import Accepted, identify
from vaultdag.findings.finding import Finding, LintResult
from vaultdag.index.index import Index
from vaultdag.index.refresh import preview_settings
from vaultdag.linter.linter import Linter
from vaultdag.linter.scope import Scope
from vaultdag.since.base import Base


def select_new_findings(
    present: Linter, result: LintResult, bases: list[Base], scope: Scope, *, show_accepted: bool
) -> list[Finding]:
    """Return those of a run's findings that none of the bases had, following renames."""
    new = result.findings
    for base in bases:
        if not new:
            break
        try:
            earlier = _lint_base(present.for_index(base.index), scope, show_accepted=show_accepted)
        except PluginError as error:
            raise PluginError(f"in the commit that --since compares with, {error}") from error
        counts = Counter(identify(finding) for finding in earlier)
        backlog = Accepted(None, counts, fingerprints={})
        if base.renames:
            backlog = backlog.move(base.path_now)
        candidates = _put_old_lines_first(present.index, base, result.findings)
        unmatched = set(backlog.select_new(candidates))
        new = [finding for finding in new if finding in unmatched]
    return new


def _lint_base(linter: Linter, scope: Scope, *, show_accepted: bool) -> list[Finding]:
    """Return the base's findings of the scope's rules, in every file, since one may have moved."""
    try:
        findings = _run_rules(linter, scope)
    except ConfigError:  # one of the base's checks is faulty, but its other findings still count
        settings = linter.index.settings
        without_checks = settings._replace(config=settings.config._replace(checks=()))
        linter = linter.for_index(preview_settings(linter.index, without_checks))
        findings = _run_rules(linter, scope)
    try:
        return findings if show_accepted else linter.load_accepted().select_new(findings)
    except StateError:  # the base's file of accepted findings is damaged
        return findings


def _run_rules(linter: Linter, scope: Scope) -> list[Finding]:
    """Return every finding of those of the scope's rules that a base has."""
    known = [name for name in scope.select if name in linter.rules]
    return linter.findings(Scope(select=known))


def _put_old_lines_first(present: Index, base: Base, findings: list[Finding]) -> list[Finding]:
    """Return the findings with those on lines that were edited since the base at the end.

    Where a file now has one more finding of a kind, it is then the edited line that is reported.
    """
    edited_lines = {
        path: _find_edited_lines(present, base, path)
        for path in {finding.path for finding in findings}
    }
    return sorted(findings, key=lambda finding: finding.line in edited_lines[finding.path])


def _find_edited_lines(present: Index, base: Base, path: str) -> set[int]:
    """Return the numbers of the lines that a file has now, and did not have at the base."""
    earlier = base.versions.get(base.path_then(path))
    if earlier is None:
        return set()
    try:
        lines = present.files.read(path).splitlines()
    except OSError:
        return set()
    old_lines = set(earlier.splitlines())
    return {number for number, line in enumerate(lines, start=1) if line not in old_lines}
