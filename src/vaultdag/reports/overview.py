"""What a report says about one vault, whatever its format."""

import os
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date
from pathlib import PurePath
from typing import NamedTuple
from urllib.parse import quote

from vaultdag.findings.finding import Finding, Group, LintResult, group_findings
from vaultdag.findings.web_check import WebCheck
from vaultdag.freshness.states import STATES_BY_URGENCY, State
from vaultdag.groups import group_by_key
from vaultdag.index.index import Index
from vaultdag.masking.results import Masker
from vaultdag.reviews.items import Queue, QueueItem
from vaultdag.reviews.queue import Freshness
from vaultdag.sources.discovery import is_hidden, is_outside
from vaultdag.syntax.flowchart import Arrow
from vaultdag.syntax.properties import PropertyName
from vaultdag.workspace import PinnedWorkspace

MAX_ITEMS = 10_000  # a browser struggles with a longer queue
MAX_ITEMS_WITH_DIFFS = 1000
MAX_FINDINGS_PER_RULE = 2000
_MAX_FINDINGS_PER_SUBJECT = MAX_FINDINGS_PER_RULE // 10


class TrimmedGroup(NamedTuple):
    """A group with only the findings that a report shows, and how many it had in all."""

    group: Group
    full_size: int


@dataclass(frozen=True)
class Overview:
    """One vault's part of a report.

    `lint` and `queue` are whole and unmasked, and are for counting. The text that a report quotes
    comes from `groups`, `queue_items` and `bases`, which are trimmed and have their secrets masked.
    """

    name: str
    root: str
    today: date
    lint: LintResult
    queue: Queue
    groups: list[TrimmedGroup]
    queue_items: list[QueueItem]  # upstream first; only the first of them have diffs
    bases: dict[str, str]  # by path, the `basis` property of each note that has diffs
    urls: dict[str, str | None]  # by path, the URL that opens the file in Obsidian
    arrows: list[Arrow]  # from an input's key to its reader's, among the queue items

    @property
    def state_counts(self) -> dict[State, int]:
        """How many nodes of the queue are in each state, the most pressing state first."""
        counts = Counter(item.state for item in self.queue.nodes)
        return {state: counts[state] for state in STATES_BY_URGENCY if counts[state]}

    @property
    def counts(self) -> Counter[str]:
        """How many nodes there are in each state, and how many findings of each severity."""
        counts: Counter[str] = Counter(item.state for item in self.queue.nodes)
        counts.update(finding.severity for finding in self.lint.findings)
        return counts

    @property
    def shown_findings(self) -> list[Finding]:
        """The findings of all the trimmed groups."""
        return [finding for trimmed in self.groups for finding in trimmed.group.findings]

    @property
    def readers(self) -> dict[str, list[str]]:
        """By key, the queue items that read each queue item."""
        return group_by_key((arrow.start, arrow.end) for arrow in self.arrows)

    @property
    def next_item(self) -> QueueItem | None:
        """The first queue item that is ready to review."""
        return next((item for item in self.queue_items if item.is_ready), None)


def build_overview(
    workspace: PinnedWorkspace, *, for_note: bool = False, web: WebCheck | None = None
) -> Overview:
    """Gather what a report says about a vault. `for_note` is for one that is saved as a note."""
    index = workspace.index
    freshness = workspace.view.freshness()
    masker = Masker(index, for_note=for_note)
    queue = freshness.queue

    paths_to_diff = [item.path for item in queue.nodes if item.causes][:MAX_ITEMS_WITH_DIFFS]
    described = freshness.describe(paths_to_diff, with_diffs=True, with_passages=for_note)
    with_diffs = {item.path: item for item in described}
    items = [
        masker.mask_queue_item(with_diffs.get(item.path, item)) for item in queue.nodes[:MAX_ITEMS]
    ]

    lint = workspace.lint(web=web or False)
    groups = _trim_groups(_merge_small_groups(lint.groups), masker)
    shown_paths = {item.path for item in items}
    shown_paths.update(finding.path for trimmed in groups for finding in trimmed.group.findings)

    return Overview(
        name=workspace.name,
        root=workspace.root,
        today=freshness.assessment.today,
        lint=lint,
        queue=queue,
        groups=groups,
        queue_items=items,
        bases={
            path: masker.mask_text(path, index.property_text(path, PropertyName.BASIS))
            for path in paths_to_diff
        },
        urls={path: build_obsidian_url(index, path) for path in shown_paths},
        arrows=_find_arrows(freshness, items),
    )


def choose_titles(overviews: Sequence[Overview]) -> list[str]:
    """Return each vault's name, with as many parent folders as tell it apart from the others."""
    roots = [PurePath(overview.root).parts for overview in overviews]
    titles = []
    for root in roots:
        others = [other for other in roots if other != root]
        length = 1
        while any(other[-length:] == root[-length:] for other in others):
            length += 1
        titles.append("/".join(root[-length:]))
    return titles


def build_obsidian_url(index: Index, path: str) -> str | None:
    """Return the URL that opens a file in Obsidian, or None if Obsidian cannot open it.

    The URL gives the vault's name and not its location, so that it works on any machine.
    """
    if not index.has_file(path) or is_outside(path) or is_hidden(path):
        return None
    vault = quote(os.path.basename(index.root), safe="", errors="surrogateescape")
    file = quote(path, safe="", errors="surrogateescape")
    return f"obsidian://open?vault={vault}&file={file}"


def _find_arrows(freshness: Freshness, items: list[QueueItem]) -> list[Arrow]:
    """Return an arrow for each pair of these items of which the second reads the first."""
    keys = {item.path: item.node for item in items}
    arrows = []
    for path, key in keys.items():
        for current in freshness.tracker.inputs_of(path):
            if current.path in keys:
                arrows.append(Arrow(keys[current.path], key))
    return list(dict.fromkeys(arrows))


def _merge_small_groups(groups: list[Group]) -> list[Group]:
    """Keep each group whose subject comes up more than once, and merge the rest by rule."""
    kept = []
    ungrouped = []
    for group in groups:
        if group.subject and len(group.findings) > 1:
            kept.append(group)
        else:
            ungrouped += [finding._replace(group=None) for finding in group.findings]
    return kept + group_findings(sorted(ungrouped))


def _trim_groups(groups: list[Group], masker: Masker) -> list[TrimmedGroup]:
    """Cut the groups down to what a report shows, mask them, and put the most serious first.

    Each rule has a limit of its own, so that no rule crowds out another.
    """
    trimmed = []
    shown_by_rule: Counter[str] = Counter()
    for group in groups:
        room = MAX_FINDINGS_PER_RULE - shown_by_rule[group.rule]
        if group.subject:
            room = min(room, _MAX_FINDINGS_PER_SUBJECT)
        findings = [masker.mask_finding(finding) for finding in group.findings[:room]]
        if not findings:
            continue
        shown_by_rule[group.rule] += len(findings)
        first = findings[0]
        suggestion = first.suggestion if group.subject else None
        masked = Group(group.rule, first.group or "", suggestion, findings)
        trimmed.append(TrimmedGroup(masked, len(group.findings)))
    return sorted(trimmed, key=_rank_group)


def _rank_group(trimmed: TrimmedGroup) -> tuple[int, bool, int]:
    """Return a sort key: by severity, then groups with a subject first, then the largest first."""
    group = trimmed.group
    return group.severity.rank, not group.subject, -trimmed.full_size
