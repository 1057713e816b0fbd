"""Planning changes to the file of accepted findings."""

from collections import Counter
from collections.abc import Callable, Mapping

from vaultdag.findings.accepted import ANY_NUMBER, Accepted, Identity, identify, load_accepted
from vaultdag.findings.finding import Finding
from vaultdag.index.index import Index
from vaultdag.linter.linter import Linter
from vaultdag.linter.scope import Scope
from vaultdag.sources.shared_state import ACCEPTED
from vaultdag.text import format_count, nfc
from vaultdag.write.edit import Change, Edit, Moves


def plan_accept_all(linter: Linter, scope: Scope) -> tuple[Edit, int]:
    """Return the edit that accepts every finding in a scope, and how many those are.

    Whatever was accepted in that scope before, and has since been fixed, drops out.
    """
    findings = linter.findings(scope)
    index = linter.index
    accepted = load_accepted(index.files)
    counts = {}
    for identity, count in accepted.counts.items():
        is_in_scope = scope.has_path(identity.path) and scope.has_rule(identity.rule)
        # The findings of a broken note are unknown, which is not the same as fixed.
        if not is_in_scope or identity.path in index.broken:
            counts[identity] = count
    counts.update(Counter(identify(finding) for finding in findings))
    return _plan_counts(accepted, counts, _summarize(findings)), len(findings)


def plan_accept_findings(index: Index, findings: list[Finding]) -> tuple[Edit, int]:
    """Return the edit that adds these findings to those accepted, and how many they are."""
    accepted = load_accepted(index.files)
    counts = dict(accepted.counts)
    for finding in findings:
        identity = identify(finding)
        counts[identity] = min(counts.get(identity, 0) + 1, ANY_NUMBER)
    return _plan_counts(accepted, counts, _summarize(findings)), len(findings)


def plan_accepted_after_move(index: Index, moves: Moves) -> Edit:
    """Return the edit that keeps findings accepted when the files they are in or about move."""

    def follow(identity: Identity) -> Identity:
        path = nfc(moves.path_after(identity.path))
        return Identity(path, identity.rule, _move_subject(identity, moves))

    return _plan_new_identities(index, follow)


def plan_accepted_after_relink(index: Index, moves: Moves) -> Edit:
    """Return the edit that keeps findings accepted when their links are pointed at other files.

    No file moves, so each finding stays in the file that it is in.
    """

    def follow(identity: Identity) -> Identity:
        return identity._replace(subject=_move_subject(identity, moves))

    return _plan_new_identities(index, follow)


def _move_subject(identity: Identity, moves: Moves) -> str:
    """Return an identity's subject after some moves, which changes it only if it holds a path."""
    # The rules are slow to import, and most vaults have accepted nothing.
    from vaultdag.findings.rule import SubjectKind
    from vaultdag.rules.table import RULES

    rule = RULES.get(identity.rule)
    if rule is None or rule.subject_kind is SubjectKind.TEXT:
        return identity.subject
    path, hash_sign, anchor = identity.subject.partition("#")
    if rule.subject_kind is SubjectKind.PATH_IF_ANCHORED and not hash_sign:
        return identity.subject
    return nfc(moves.path_after(path)) + hash_sign + anchor


def _plan_new_identities(index: Index, follow: Callable[[Identity], Identity]) -> Edit:
    """Return the edit that replaces each accepted identity with what `follow` makes of it."""
    accepted = load_accepted(index.files)
    counts = {follow(identity): count for identity, count in accepted.counts.items()}
    if counts == accepted.counts:
        return Edit("")
    return _plan_counts(accepted, counts, summary="")


def _plan_counts(accepted: Accepted, counts: Mapping[Identity, int], summary: str) -> Edit:
    """Return the edit that makes the file accept exactly `counts`."""
    return Edit(summary, (Change(ACCEPTED, accepted.data, accepted.encode(counts)),))


def _summarize(findings: list[Finding]) -> str:
    """Return the words by which `undo` describes accepting these findings."""
    return f"accept {format_count(len(findings), 'finding')}"
