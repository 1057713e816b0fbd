"""Planning changes to the file of accepted findings."""

import re
from collections import Counter

from vaultdag.findings.accepted import ANY_NUMBER, Accepted, decode_accepted, identify
from vaultdag.findings.finding import Finding
from vaultdag.findings.web_check import WebCheck, make_undecided_test
from vaultdag.index.index import Index
from vaultdag.linter.linter import Linter, find_moves
from vaultdag.linter.renames import follow_renames
from vaultdag.linter.scope import Scope
from vaultdag.sources.shared_state import ACCEPTED, read_state
from vaultdag.text import format_count
from vaultdag.write.edit import Change, Edit, Moves

_RULES_ABOUT_A_PROPERTY = ("missing-property", "property-type")


def plan_accept_all(linter: Linter, scope: Scope, web: WebCheck | None = None) -> tuple[Edit, int]:
    """Return the edit that accepts every finding in a scope, and how many those are.

    Whatever was accepted in that scope before, and has since been fixed, drops out.
    """
    findings = linter.findings(scope, web)
    index = linter.index
    accepted = linter.load_accepted()
    is_undecided = make_undecided_test(web)
    counts = {}
    for identity, count in accepted.counts.items():
        is_in_scope = scope.has_path(identity.path) and scope.has_rule(identity.rule)
        # The findings of a broken note, or of a plugin that is not loaded, are unknown, which is
        # not the same as fixed.
        is_unknown = identity.path in index.broken or identity.rule not in linter.rules
        if not is_in_scope or is_unknown or is_undecided(identity):
            counts[identity] = count
    counts.update(Counter(identify(finding) for finding in findings))
    return _plan_accepting(index, accepted._replace(counts=counts), findings), len(findings)


def plan_accept_findings(index: Index, findings: list[Finding]) -> tuple[Edit, int]:
    """Return the edit that adds these findings to those accepted, and how many they are."""
    accepted = _load_accepted(index)
    counts = dict(accepted.counts)
    for finding in findings:
        identity = identify(finding)
        counts[identity] = min(counts.get(identity, 0) + 1, ANY_NUMBER)
    return _plan_accepting(index, accepted._replace(counts=counts), findings), len(findings)


def plan_accepted_after_move(index: Index, moves: Moves) -> Edit:
    """Return the edit that keeps findings accepted when the files they are in or about move."""
    accepted = _load_accepted(index)
    return _plan_update(accepted, accepted.move(moves.path_after))


def plan_accepted_after_relink(index: Index, moves: Moves) -> Edit:
    """Return the edit that keeps findings accepted when their links are pointed at other files.

    No file moves, so each finding stays in the file that it is in.
    """
    accepted = _load_accepted(index)
    counts = {
        identity.move_subject(moves.path_after): count
        for identity, count in accepted.counts.items()
    }
    return _plan_update(accepted, accepted._replace(counts=counts))


def plan_accepted_after_property_rename(index: Index, old: str, new: str) -> Edit:
    """Return the edit that keeps findings accepted when the property they are about is renamed."""
    rules = {*_RULES_ABOUT_A_PROPERTY, *(check.name for check in index.config.checks)}
    # The subject is the name. A check may add a requirement, as in `status values: odd`.
    old_name = re.compile(rf"\A{re.escape(old.lower())}(?=\Z| [a-z-]+: )")
    accepted = _load_accepted(index)
    counts = {}
    for identity, count in accepted.counts.items():
        match = old_name.match(identity.subject) if identity.rule in rules else None
        subject = new.lower() + identity.subject[match.end() :] if match else identity.subject
        counts[identity._replace(subject=subject)] = count
    return _plan_update(accepted, accepted._replace(counts=counts))


def _load_accepted(index: Index) -> Accepted:
    """Return the accepted findings under their files' present paths, without linting the vault."""
    accepted = decode_accepted(read_state(index.files, ACCEPTED))
    return follow_renames(index, accepted, lambda: find_moves(index))


def _plan_update(old: Accepted, new: Accepted) -> Edit:
    """Return the edit that stores `new`, which is empty if that accepts just what `old` does."""
    if new.counts == old.counts:
        return Edit("")
    return Edit("", (Change(ACCEPTED, old.data, new.encode()),))


def _plan_accepting(index: Index, accepted: Accepted, findings: list[Finding]) -> Edit:
    """Return the edit that stores `accepted`, with the present fingerprints of its notes.

    `findings` are those that the user asked to accept.
    """
    fingerprints = dict(accepted.fingerprints)
    for path in accepted.paths:
        if file := index.resolver.file_at(path):
            fingerprints[path] = index.facts(file).fingerprint
    data = accepted._replace(fingerprints=fingerprints).encode()
    summary = f"accept {format_count(len(findings), 'finding')}"
    return Edit(summary, (Change(ACCEPTED, accepted.data, data),))
