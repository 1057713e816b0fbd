"""Planning fixes."""

from collections.abc import Collection
from dataclasses import dataclass

from vaultdag.edits.headings import refuse_if_links_stray, with_anchors_kept
from vaultdag.edits.plan import Change, Moves, Plan, contents_after, edited
from vaultdag.edits.splice import Splice
from vaultdag.errors import RefusedError
from vaultdag.rules.accepted import Accepted, identity
from vaultdag.rules.engine import chosen_rules, run_rule
from vaultdag.rules.finding import Finding
from vaultdag.rules.linting import Scope
from vaultdag.rules.outdated_diagram import outdated_diagram
from vaultdag.rules.rule import Remedy, Rule
from vaultdag.rules.table import RULES
from vaultdag.text import counted
from vaultdag.vault.records import FOLDER
from vaultdag.vault.vault import Vault


@dataclass(frozen=True)
class Fixes:
    count: int
    plan: Plan
    skipped: tuple[str, ...] = ()  # files in which the fix would not have cleared its finding

    @property
    def edits(self) -> list[Change]:
        """The changes to notes and canvases."""
        return [change for change in self.plan.changes if not change.path.startswith(f"{FOLDER}/")]


def plan_fixes(
    vault: Vault, scope: Scope, *, accepted_too: bool = False, only: Collection[Finding] | None = None
) -> Fixes:
    """Every fix that has one right answer. Each rule sees the vault as the rules before it leave it."""
    accepted = Accepted(vault.root)
    chosen = None if only is None else set(map(identity, only))
    changes: dict[str, Change] = {}
    count, later = 0, vault
    skipped: set[str] = set()
    for rule in chosen_rules(vault.config, scope.select, scope.ignore):
        found = (
            scope.narrowed([f for f in run_rule(later, rule, selected=bool(scope.select)) if f.fixable])
            if rule.fix
            else []
        )
        found = found if accepted_too else accepted.without(found)
        found = found if chosen is None else [finding for finding in found if identity(finding) in chosen]
        made, failed = _verified_fixes(later, rule, found)
        skipped |= failed
        if made:
            count += sum(finding.path not in failed for finding in found)
            for change in made:
                changes[change.path] = change._replace(before=changes.get(change.path, change).before)
            later = vault.after(contents_after(changes.values()))
    return Fixes(
        count, Plan(f"fix {counted(count, 'finding')}", tuple(changes.values())), tuple(sorted(skipped))
    )


def remedies(vault: Vault, finding: Finding) -> list[Remedy]:
    """The ways to mend one finding, the certain and the merely likely."""
    rule = RULES[finding.rule]
    if rule.fix is None or finding.path not in vault.notes:
        return []
    return rule.fix(vault, finding, vault.bytes_of(finding.path))


def plan_remedy(vault: Vault, finding: Finding, title: str) -> Plan:
    """The finding may come from an earlier look at the vault, so it is found again first."""
    rule = RULES[finding.rule]
    is_present = finding in run_rule(vault, rule)
    remedy = (
        next((found for found in remedies(vault, finding) if found.title == title), None)
        if is_present
        else None
    )
    if remedy is None:
        raise RefusedError(f"{finding.path} has changed since it was shown; look again")
    change = edited(vault, finding.path, vault.bytes_of(finding.path), remedy.splices)
    return Plan(
        f"{title} in {finding.path}",
        (*_checked(vault, [change]), *_side_effects(vault, rule, [finding])),
    )


def _verified_fixes(vault: Vault, rule: Rule, findings: list[Finding]) -> tuple[list[Change], set[str]]:
    """The changes, and the files that are left alone."""
    by_path: dict[str, list[Finding]] = {}
    for finding in findings:
        by_path.setdefault(finding.path, []).append(finding)
    changes = []
    for path, found in by_path.items():
        data = vault.bytes_of(path)
        offered = (rule.fix(vault, finding, data) if rule.fix else [] for finding in found)
        splices: list[Splice] = [
            splice for options in offered for remedy in options[:1] for splice in remedy.splices
        ]
        changes.append(edited(vault, path, data, splices))
    if not changes or rule is outdated_diagram:
        return changes + _side_effects(vault, rule, findings), set()
    # An edit that does not clear its finding (it landed in an unclosed code block, say) is not made.
    tried = set(map(identity, findings))
    remaining = run_rule(vault.after(contents_after(changes)), rule, selected=True)
    failed = {finding.path for finding in remaining if finding.fixable and identity(finding) in tried}
    return _checked(vault, [change for change in changes if change.path not in failed]), failed


def _checked(vault: Vault, changes: list[Change]) -> list[Change]:
    edits, later = with_anchors_kept(vault, changes, Moves())
    refuse_if_links_stray(vault, later, edits, Moves())
    return list(edits.values())


def _side_effects(vault: Vault, rule: Rule, findings: list[Finding]) -> list[Change]:
    """A redrawn diagram's checksum is recorded with it."""
    if rule is not outdated_diagram or not findings:
        return []
    from vaultdag.diagrams.blocks import Diagrams, all_pages

    places = {(finding.path, finding.offset) for finding in findings}
    written = [
        (p, [b for b in p.blocks if (p.path, b.pair.opening.start) in places]) for p in all_pages(vault)
    ]
    return [Diagrams(vault).recording((page, blocks) for page, blocks in written if blocks)]
