"""Planning the edits that fix findings."""

from collections.abc import Collection
from dataclasses import dataclass
from typing import NamedTuple

from vaultdag.errors import RefusedError
from vaultdag.findings.accepted import identify
from vaultdag.findings.context import Context
from vaultdag.findings.finding import Finding
from vaultdag.findings.rule import Fix, Rule
from vaultdag.groups import group_by_key
from vaultdag.index.refresh import preview_edit
from vaultdag.linter.linter import Linter
from vaultdag.linter.scope import Scope
from vaultdag.refactor.anchors import preserve_anchors
from vaultdag.text import format_count
from vaultdag.write.edit import Change, Edit, Moves, contents_after, plan_change
from vaultdag.write.splice import Splice


@dataclass(frozen=True)
class FixResult:
    """What fixing a vault did, or in a dry run would do.

    Attributes:
        count: How many findings were fixed.
        edits: The changes to notes and canvases.
        skipped: The files that were left alone, because a fix there would not have worked.
    """

    count: int
    edits: list[Change]
    skipped: tuple[str, ...] = ()


def plan_all_fixes(
    linter: Linter,
    scope: Scope,
    *,
    accepted_too: bool = False,
    only: Collection[Finding] | None = None,
) -> tuple[Edit, FixResult]:
    """Return the edit that applies every fix in a scope that is certainly right, and its result.

    Accepted findings are left unless `accepted_too`. With `only`, just those findings are fixed.
    The rules take turns, and each sees the vault as those before it in the table leave it.
    """
    planner = _FixPlanner(linter, scope, accepted_too=accepted_too, only=only)
    for rule_name in linter.rules:
        planner.fix_rule(rule_name)
    edit = Edit(f"fix {format_count(planner.count, 'finding')}").then(planner.edit)
    changes = [change for change in edit.changes if not change.is_shared_state]
    return edit, FixResult(planner.count, changes, tuple(sorted(planner.skipped)))


def suggest_fixes(rule: Rule, context: Context, finding: Finding) -> list[Fix]:
    """Return the ways to fix one of a rule's findings, whether certain or only likely."""
    if rule.fixes is None or not context.index.is_parsed(finding.path):
        return []
    return rule.fixes(context, finding, context.index.read_for_edit(finding.path))


def plan_chosen_fix(linter: Linter, findings: list[Finding], title: str) -> Edit:
    """Return the edit that applies the fix with this title to some findings of one rule.

    They may have been shown a while ago, so this raises `RefusedError` unless the vault still has
    every one of them, and the fix changes something.
    """
    changed = RefusedError(f"{findings[0].path} has changed since it was shown; look again")
    if not set(linter.findings(Scope())).issuperset(findings):
        raise changed
    edit = _plan_edit(linter, findings, title)
    if not edit:
        raise changed
    paths = {finding.path for finding in findings}
    place = findings[0].path if len(paths) == 1 else format_count(len(paths), "file")
    return Edit(f"{title} in {place}").then(edit)


def plan_state_changes(rule: Rule, context: Context, findings: list[Finding]) -> list[Change]:
    """Return the changes in .vaultdag/ that must go with fixing some findings of one rule."""
    if rule.plan_state_change is None:
        return []
    return [rule.plan_state_change(context, findings)]


class _Attempt(NamedTuple):
    """The outcome of trying some fixes on a preview of the vault."""

    edit: Edit
    linter: Linter  # of the vault as the edit would leave it
    remaining: list[Finding]  # the findings there that are still to be fixed


class _FixPlanner:
    """Builds one edit out of the fixes of one rule after another.

    Attributes:
        edit: All the fixes so far.
        count: How many findings they fix.
        skipped: The files in which some fix did not clear its finding, and so was not made.
    """

    def __init__(
        self, linter: Linter, scope: Scope, *, accepted_too: bool, only: Collection[Finding] | None
    ) -> None:
        self.edit = Edit("")
        self.count = 0
        self.skipped: set[str] = set()
        self._scope = scope
        self._accepted = linter.load_accepted()
        self._accepted_too = accepted_too
        self._only = None if only is None else {identify(finding) for finding in only}
        self._linter = linter
        self._remaining = self._find_fixable(linter)

    def fix_rule(self, rule_name: str) -> None:
        """Add the fixes of one rule, leaving out the files in which they would not work."""
        findings = [finding for finding in self._remaining if finding.rule == rule_name]
        if not findings:
            return
        attempt = self._try_fixing(findings)
        # A fix can fail to clear its finding, for example by landing in an unclosed code block.
        tried = {identify(finding) for finding in findings}
        failed = {finding.path for finding in attempt.remaining if identify(finding) in tried}
        if failed:
            findings = [finding for finding in findings if finding.path not in failed]
            attempt = self._try_fixing(findings)
        self.edit = self.edit.then(attempt.edit)
        self.count += len(findings)
        self.skipped |= failed
        self._linter = attempt.linter
        self._remaining = attempt.remaining

    def _try_fixing(self, findings: list[Finding]) -> _Attempt:
        """Plan the fixes of some findings, and lint the vault as they would leave it."""
        edit = _plan_edit(self._linter, findings)
        later = self._linter.for_index(
            preview_edit(self._linter.index, contents_after(edit.changes))
        )
        return _Attempt(edit, later, self._find_fixable(later))

    def _find_fixable(self, linter: Linter) -> list[Finding]:
        """Return those of a linter's findings that this planner is meant to fix."""
        findings = linter.findings(self._scope)
        if not self._accepted_too:
            findings = self._accepted.select_new(findings)
        if self._only is None:
            return [finding for finding in findings if finding.fixable]
        context = linter.make_context()
        chosen = [finding for finding in findings if identify(finding) in self._only]
        return [
            finding
            for finding in chosen
            if _can_fix_chosen(linter.rules[finding.rule], context, finding)
        ]


def _can_fix_chosen(rule: Rule, context: Context, finding: Finding) -> bool:
    """Return whether a finding that the user has picked out can be fixed without asking more."""
    if finding.fixable:
        return True
    return rule.fixes_when_chosen and bool(suggest_fixes(rule, context, finding))


def _plan_edit(linter: Linter, findings: list[Finding], title: str | None = None) -> Edit:
    """Return the edit that gives findings of one rule the fix with this title, or their first.

    If a fix rewords a heading, the edit also updates the links to that heading.
    """
    if not findings:
        return Edit("")
    rule = linter.rules[findings[0].rule]
    context = linter.make_context()
    index = linter.index
    changes = []
    findings_by_path = group_by_key((finding.path, finding) for finding in findings)
    for path, findings_in_file in findings_by_path.items():
        data = index.read_for_edit(path)
        splices = []
        for finding in findings_in_file:
            splices.extend(_choose_splices(rule, context, finding, data, title))
        changes.append(plan_change(index, path, data, splices))
    changes_by_path = preserve_anchors(index, changes, Moves()).changes
    return Edit("", (*changes_by_path.values(), *plan_state_changes(rule, context, findings)))


def _choose_splices(
    rule: Rule, context: Context, finding: Finding, data: bytes, title: str | None
) -> list[Splice]:
    """Return the splices of a finding's fix with this title, or with no title, of its first."""
    if rule.fixes is None:
        return []
    for fix in rule.fixes(context, finding, data):
        if not title or fix.title == title:
            return fix.splices
    return []
