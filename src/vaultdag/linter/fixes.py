"""Planning fixes."""

from collections.abc import Collection
from dataclasses import dataclass

from vaultdag.errors import RefusedError
from vaultdag.findings.accepted import Accepted, identity
from vaultdag.findings.finding import Finding
from vaultdag.findings.rule import Context, Remedy, Rule
from vaultdag.groups import by_key
from vaultdag.index.refresh import after
from vaultdag.linter.linter import Linter, Scope
from vaultdag.refactor.anchors import with_anchors_kept
from vaultdag.rules.table import RULES
from vaultdag.text import counted
from vaultdag.write.edit import Change, Edit, Moves, contents_after, edited


@dataclass(frozen=True)
class Fixes:
    count: int
    edits: list[Change]  # of notes and canvases
    skipped: tuple[str, ...] = ()  # files in which the fix would not have cleared its finding


def plan_fixes(
    linter: Linter, scope: Scope, accepted_too: bool, only: Collection[Finding] | None
) -> tuple[Edit, Fixes]:
    """Every fix that has one right answer. Each rule sees the vault as the rules before it leave it."""
    accepted = Accepted(linter.index.files)
    chosen = None if only is None else set(map(identity, only))
    edit, count, skipped = Edit(""), 0, set[str]()

    def fixable(linter: Linter) -> list[Finding]:
        findings = (
            linter.findings(scope) if accepted_too else accepted.without(linter.findings(scope))
        )
        return [f for f in findings if f.fixable and (chosen is None or identity(f) in chosen)]

    def attempt(rule: Rule, found: list[Finding]) -> tuple[Edit, Linter, list[Finding]]:
        made = _fixed(linter.context(), rule, found)
        later = Linter(after(linter.index, contents_after(made.changes)))
        return made, later, fixable(later)

    left = fixable(linter)
    for rule in RULES.values():
        if not (found := [finding for finding in left if finding.rule == rule.name]):
            continue
        made, later, left = attempt(rule, found)
        # An edit that does not clear its finding (it landed in an unclosed code block, say) is not made.
        tried = set(map(identity, found))
        if failed := {finding.path for finding in left if identity(finding) in tried}:
            found = [finding for finding in found if finding.path not in failed]
            made, later, left = attempt(rule, found)
        linter, edit, count, skipped = later, edit.then(made), count + len(found), skipped | failed
    notes = [change for change in edit.changes if not change.is_shared_state]
    return Edit(f"fix {counted(count, 'finding')}").then(edit), Fixes(
        count, notes, tuple(sorted(skipped))
    )


def remedies(context: Context, finding: Finding) -> list[Remedy]:
    """The ways to mend one finding, the certain and the merely likely."""
    rule = RULES[finding.rule]
    if rule.fix is None or finding.path not in context.index.packed_facts:
        return []
    return rule.fix(context, finding, context.index.bytes_of(finding.path))


def plan_remedy(linter: Linter, findings: list[Finding], title: str) -> tuple[Edit, None]:
    """The findings share a rule. They may have been shown a while ago, so they are found again first."""
    present = set(linter.findings(Scope()))
    is_current = present.issuperset(findings)
    edit = (
        _fixed(linter.context(), RULES[findings[0].rule], findings, title) if is_current else None
    )
    if not edit:
        raise RefusedError(f"{findings[0].path} has changed since it was shown; look again")
    paths = {finding.path for finding in findings}
    place = paths.pop() if len(paths) == 1 else counted(len(paths), "file")
    return Edit(f"{title} in {place}").then(edit), None


def _fixed(context: Context, rule: Rule, findings: list[Finding], title: str = "") -> Edit:
    """By the remedy of that title, or else the first."""
    index, changes = context.index, []
    for path, found in by_key((finding.path, finding) for finding in findings).items():
        data = index.bytes_of(path)
        offered = (rule.fix(context, finding, data) if rule.fix else [] for finding in found)
        picked = (
            next((r.splices for r in options if title in ("", r.title)), []) for options in offered
        )
        changes.append(
            edited(index, path, data, [splice for splices in picked for splice in splices])
        )
    edits, _ = with_anchors_kept(index, changes, Moves())
    recorded = [rule.records(context, findings)] if rule.records and findings else []
    return Edit("", (*edits.values(), *recorded))
