"""The decisions behind going through a vault by hand: what to offer, and what a choice does.

A front end shows the offers, asks the user, and words the results. Paths start at the vault's root.
"""

import os
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from enum import Enum, auto
from typing import NamedTuple

from vaultdag.findings.finding import Finding, group_findings
from vaultdag.freshness.states import State
from vaultdag.index.index import Index
from vaultdag.index.links import links_in
from vaultdag.index.provenance import PropertyUsage
from vaultdag.refactor.results import MoveResult
from vaultdag.reviews.by_change import QueueChange
from vaultdag.reviews.items import QueueItem, drop_named_inputs
from vaultdag.reviews.queue import Freshness
from vaultdag.reviews.review import Review
from vaultdag.syntax.file_names import folder_of, is_note, with_anchor
from vaultdag.workspace.modes import Workspace


class Target(NamedTuple):
    """What a link or an input can point at: a file or, with an anchor, one of its headings."""

    path: str
    anchor: str = ""


# Reviews


@dataclass(frozen=True, eq=False, repr=False)
class ReviewOverview:
    """The review queue at one moment, or the reason why there is none."""

    freshness: Freshness | None  # None while the reviews cannot be used
    queue: dict[str, QueueItem]  # what is not fresh, by path, upstream first
    error: str | None = None  # why the reviews cannot be used
    # Of the stale notes, by path. Until `is_ranked`, it is what was known at an earlier moment.
    relevance: Mapping[str, float] = field(default_factory=dict)
    is_ranked: bool = True

    @property
    def retired_count(self) -> int:
        """How many notes have asked to be left out of the queue."""
        return self.freshness.queue.retired if self.freshness else 0

    @property
    def needs_baseline(self) -> bool:
        """Whether no review has been recorded yet, so that there is nothing to compare with."""
        return self.freshness is not None and self.freshness.queue.baseline

    @property
    def adoptable_properties(self) -> tuple[PropertyUsage, ...]:
        """The properties that `init` would take as inputs, in a vault that has no inputs yet."""
        return self.freshness.queue.adoptable if self.freshness else ()

    @property
    def can_init(self) -> bool:
        """Whether `init` has something to do: properties to adopt, or first reviews to record."""
        if self.freshness is None:
            return False
        if self.adoptable_properties:
            return True
        return self.needs_baseline and self.freshness.queue.node_count > 0

    def state_of(self, path: str) -> State | None:
        """Return a file's state, or None if it is not a node or the vault has no usable reviews."""
        if path in self.queue:
            return self.queue[path].state
        if self.freshness is None or self.needs_baseline:
            return None
        return State.FRESH if self.freshness.tracker.has_state(path) else None

    def can_review(self, path: str) -> bool:
        """Return whether a file can be reviewed by hand, which only a note with a state can."""
        return self.state_of(path) is not None and is_note(path)

    def review_date_of(self, path: str) -> str | None:
        """Return the ISO date of a note's last review, or None if it has had none."""
        return self.freshness.assessment.review_date_of(path) if self.freshness else None

    def list_items_to_show(self, index: Index) -> list[QueueItem]:
        """Return the queue without the changed inputs that show up as their readers' causes."""
        items = []
        for item in drop_named_inputs(self.queue.values()):
            if item.state == State.STALE:
                items.append(replace(item, relevance=self.relevance.get(item.path)))
            elif item.state != State.CHANGED or not index.readers(item.path):
                items.append(item)
        return items


class Approval(NamedTuple):
    """What a review can record for a note: the change to one input, or with None, all of them."""

    path: str
    input: str | None = None


SeenTokens = dict[Approval, str]  # for each, the token of the changes as they were shown


def review_as_seen(workspace: Workspace, tokens: SeenTokens, reason: str = "") -> list[Review]:
    """Record these approvals, unless their inputs have changed since the user saw them.

    Whole notes are reviewed together. Each change is a review of its own, and a step of `undo`.
    """
    seen_by_input: dict[str | None, dict[str, str]] = {}
    for approval, token in tokens.items():
        seen = seen_by_input.setdefault(approval.input, {})
        seen[_to_absolute(workspace, approval.path)] = token

    reviews = []
    for name, seen in seen_by_input.items():
        if name is None:
            reviews.append(workspace.review(*seen, seen=seen, reason=reason))
        else:
            [token] = set(seen.values())  # A change has one token, whichever note it is shown for.
            reviews.append(workspace.review(*seen, input=name, seen=token, reason=reason))
    return reviews


def list_seen_approvals(change: QueueChange, tokens: SeenTokens) -> SeenTokens:
    """Return the approvals of a change for those of its notes for which it was shown as it is."""
    approvals = [Approval(path, change.input) for path in change.notes]
    return {approval: change.seen for approval in approvals if tokens.get(approval) == change.seen}


# Findings


class FixMethod(Enum):
    """How to go about fixing some findings."""

    APPLY_CERTAIN = auto()  # They are unrelated, so fix those that have one right answer.
    APPLY_FIRST = auto()  # There is one finding, and its first fix is the right one.
    CHOOSE_FIX_OR_TARGET = auto()  # Ask for one of the fixes, or for any target to link to.
    CHOOSE_FIX = auto()  # Ask for one of the fixes.
    BY_HAND = auto()  # There is nothing to offer.


class FixOffer(NamedTuple):
    """What can be done about some findings."""

    method: FixMethod
    titles: list[str]  # of the fixes that apply to all of them, best first


def offer_fixes(workspace: Workspace, findings: Sequence[Finding]) -> FixOffer:
    """Decide how to fix one or more findings, and list the fixes to choose from."""
    first = findings[0]
    is_single = len(findings) == 1
    is_one_group = first.group is not None and len(group_findings(findings)) == 1
    if not is_single and not is_one_group:
        return FixOffer(FixMethod.APPLY_CERTAIN, [])
    titles = workspace.list_fixes(first)
    if is_single and first.fixable and titles:
        return FixOffer(FixMethod.APPLY_FIRST, titles)
    if first.can_be_relinked:
        return FixOffer(FixMethod.CHOOSE_FIX_OR_TARGET, titles)
    return FixOffer(FixMethod.CHOOSE_FIX if titles else FixMethod.BY_HAND, titles)


def relink_findings(workspace: Workspace, findings: Sequence[Finding], target: Target) -> None:
    """Point the broken links of one group of findings at `target`, and leave all other links."""
    broken_target = findings[0].group
    assert broken_target is not None, "only the findings of a group can be relinked"
    workspace.relink(broken_target, with_anchor(target.path, target.anchor), within=findings)


def are_about_whole_files(findings: Iterable[Finding]) -> bool:
    """Return whether no finding is about one place in its file.

    Only then may the files be moved or trashed for them: a broken link is no reason to do either.
    """
    return not any(finding.start or finding.end for finding in findings)


# Inputs


class InputOffer(NamedTuple):
    """Which files to suggest as a new input of some notes, and which to leave out."""

    linked: list[str]  # the files that the first note links to, which are the likeliest
    excluded: set[str]  # the notes themselves and, for a single note, the files that it reads whole


def offer_inputs(index: Index, notes: Sequence[str]) -> InputOffer | None:
    """Return what to suggest as an input of these notes, or None unless all can have inputs."""
    if not notes or not all(index.can_have_inputs(note) for note in notes):
        return None
    excluded = set(notes)
    if len(notes) == 1:
        for entry in index.entries(notes[0]):
            if entry.resolved_path and not entry.anchor:
                excluded.add(entry.resolved_path)
    linked = [path for path in list_linked_files(index, notes[0]) if path not in excluded]
    return InputOffer(linked, excluded)


def list_linked_files(index: Index, note: str) -> list[str]:
    """Return the other files that a note links to, each once, in the order of its links."""
    paths = (edge.path for edge in links_in(index, note))
    return list(dict.fromkeys(path for path in paths if path and path != note))


def list_possible_targets(index: Index, excluded: Collection[str]) -> list[str]:
    """Return the files that a link or input could point at, notes first.

    vaultdag's own reports are left out, as well as the `excluded` files.
    """
    left_out = {*excluded, *index.reports}
    paths = [path for path in index.paths if path not in left_out]
    return sorted(paths, key=lambda path: not is_note(path))


def add_input(workspace: Workspace, notes: Iterable[str], target: Target) -> None:
    """Make `target` an input of each of these notes."""
    readers = [_to_absolute(workspace, note) for note in notes]
    workspace.add_input(readers, _to_absolute(workspace, target.path), target.anchor)


# Moves


class NewDestination(NamedTuple):
    """A place to move to that is not an existing folder."""

    path: str
    is_rename: bool  # `path` is one file's new name, not a folder to create


def propose_destination(index: Index, paths: Sequence[str], typed: str) -> NewDestination | None:
    """Read typed text as a new name for one file, or else as a new folder for these files.

    A name without a slash keeps the file in its folder. Return None for no text, or for a folder
    that exists.
    """
    if not typed:
        return None
    is_rename = len(paths) == 1 and not typed.endswith("/")
    if not is_rename:
        path = typed.rstrip("/") + "/"
    elif "/" in typed:
        path = typed
    else:
        path = folder_of(paths[0]) + typed
    return None if index.is_folder(path) else NewDestination(path, is_rename)


def move_files(workspace: Workspace, paths: Sequence[str], destination: str) -> MoveResult:
    """Move files to a folder or a new name. A leading slash stands for the vault's root."""
    inside = destination.lstrip("/")
    return workspace.move(paths, inside if inside else f"{workspace.root}/")


def _to_absolute(workspace: Workspace, path: str) -> str:
    """Return a file's absolute path, which cannot be mistaken for another note's name or key."""
    return os.path.normpath(os.path.join(workspace.root, path))
