"""Linked notes that have vanished since `nightly` last ran.

Under `allow-unwritten`, a link to a deleted note looks like a link to one that is still to be
written. Without git, only the last run's list of linked notes can tell the two apart.
"""

from collections.abc import Iterable
from typing import NamedTuple

from vaultdag.findings.finding import Finding
from vaultdag.index.terms import Trait, stem
from vaultdag.workspace.modes import InMemoryWorkspace

_LINKED_NOTE = "linked note"  # the first part of a key, whose second is the note's path


class VanishedNotes(NamedTuple):
    """What a comparison with the last run found, and what the next run must be given."""

    findings: list[Finding]  # the links to vanished notes that `lint` does not report itself
    keys_to_save: set[tuple[str, ...]]


def find_vanished_notes(
    workspace: InMemoryWorkspace, saved_keys: Iterable[tuple[str, ...]]
) -> VanishedNotes:
    """Return the links to the notes that the last run saved, and that are no longer there.

    A vanished note is remembered for as long as a link to it is reported.
    """
    index = workspace.index
    if not index.config.allow_unwritten:
        return VanishedNotes([], set())
    linked_before = [key[-1] for key in saved_keys if key[:1] == (_LINKED_NOTE,)]
    vanished = [path for path in linked_before if not index.has_file(path)]
    findings = []
    if vanished and not index.has_unopened_notes:
        findings = workspace.view.linter.find_links_to_deleted(vanished)
        missed = {stem(finding.subject) for finding in findings}
        vanished = [path for path in vanished if stem(path) in missed]
        known = {(finding.path, finding.start) for finding in workspace.lint().findings}
        findings = [finding for finding in findings if (finding.path, finding.start) not in known]
    linked = [path for path in index.files_with(Trait.NOTE) if index.files_linking_to(path)]
    return VanishedNotes(findings, {(_LINKED_NOTE, path) for path in linked + vanished})
