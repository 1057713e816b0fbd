"""What a report says about one vault, whatever its format."""

import os
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import date
from pathlib import PurePath
from urllib.parse import quote

from vaultdag.checklist.quotes import shorten
from vaultdag.findings.finding import RuleCount
from vaultdag.findings.web_check import WebCheck
from vaultdag.freshness.states import REVIEWABLE_STATES, STATES_BY_URGENCY, State
from vaultdag.index.index import Index
from vaultdag.masking.results import Masker
from vaultdag.reports.neighbourhood import Neighbourhood, find_neighbourhood
from vaultdag.reports.report_findings import ShownPart, arrange_findings
from vaultdag.reports.report_history import RunCounts, record_run
from vaultdag.reports.report_limits import NOTE_LIMITS, PAGE_LIMITS
from vaultdag.reports.report_queue import ShownQueue, arrange_queue
from vaultdag.sources.config import Severity
from vaultdag.sources.discovery import is_hidden, is_outside
from vaultdag.syntax.properties import PropertyName
from vaultdag.text import format_count
from vaultdag.workspace import PinnedWorkspace

# The columns of the table that compares vaults, by the state or the severity that each counts.
STATE_COLUMNS = {
    State.STALE: "Stale",
    State.DUE: "Due",
    State.NEW: "New",
    State.WAITING: "Waiting",
}
SEVERITY_COLUMNS = {Severity.ERROR: "Errors", Severity.WARNING: "Warnings"}


@dataclass(frozen=True)
class Overview:
    """One vault's part of a report. All the text in it has had its secrets masked.

    Attributes:
        name: The vault's name.
        root: Its folder.
        today: The day of the report.
        size: A sentence that says how much was checked.
        note_count: How many notes it has.
        is_tracked: Whether it has any reviews.
        counts: How many nodes are in each state, and how many findings have each severity.
        queue: Its review queue.
        parts: Its findings.
        rule_counts: How many findings each rule has.
        bases: The `basis` property of each listed note, by its path.
        neighbourhoods: What each listed note reads and is read by, by its path.
        urls: The URL that opens each file in Obsidian, by its path.
        history: The counts of past runs and of this one, if `nightly` makes the report.
    """

    name: str
    root: str
    today: date
    size: str
    note_count: int
    is_tracked: bool
    counts: Counter[str]
    queue: ShownQueue
    parts: list[ShownPart]
    rule_counts: list[RuleCount]
    bases: dict[str, str]
    neighbourhoods: dict[str, Neighbourhood]
    urls: dict[str, str | None]
    history: Sequence[RunCounts] = ()

    @property
    def state_counts(self) -> dict[State, int]:
        """How many notes need attention in each state, the most pressing state first."""
        states = [state for state in STATES_BY_URGENCY if state is not State.CHANGED]
        return {state: self.counts[state] for state in states if self.counts[state]}

    @property
    def severity_counts(self) -> dict[Severity, int]:
        """How many findings there are of each severity, the most serious first."""
        severities = sorted(Severity, key=lambda severity: severity.rank)
        return {severity: self.counts[severity] for severity in severities if self.counts[severity]}

    @property
    def to_review(self) -> int:
        """How many notes are stale, new or due."""
        return sum(self.counts[state] for state in REVIEWABLE_STATES)


def build_overview(
    workspace: PinnedWorkspace, *, for_note: bool = False, web: WebCheck | None = None
) -> Overview:
    """Gather what a report says about a vault. `for_note` is for one that is saved as a note."""
    index = workspace.index
    freshness = workspace.view.freshness()
    masker = Masker(index, for_note=for_note)
    limits = NOTE_LIMITS if for_note else PAGE_LIMITS

    queue = arrange_queue(freshness, masker, limits)
    notes = {item.path for item in queue.items}
    neighbourhoods = {path: find_neighbourhood(freshness, masker, path) for path in notes}
    lint = workspace.lint(web=web or False)
    parts = arrange_findings(lint, masker, limits)

    counts: Counter[str] = Counter(item.state for item in freshness.queue.nodes)
    counts.update(finding.severity for finding in lint.findings)
    size = [format_count(lint.note_count, "note")]
    if lint.excluded:
        size.append(f"{lint.excluded:,} excluded")
    if freshness.queue.retired:
        size.append(f"{freshness.queue.retired:,} retired")
    if lint.accepted:
        size.append(format_count(lint.accepted, "accepted finding"))

    paths = notes | _list_mentioned_paths(parts, neighbourhoods)
    paths.update(change.path for change in queue.changes if change.path)
    return Overview(
        name=workspace.name,
        root=workspace.root,
        today=freshness.assessment.today,
        size=", ".join(size),
        note_count=lint.note_count,
        is_tracked=not freshness.queue.baseline,
        counts=counts,
        queue=queue,
        parts=parts,
        rule_counts=lint.by_rule,
        bases={
            path: shorten(masker.mask_text(path, index.property_text(path, PropertyName.BASIS)))
            for path in notes
        },
        neighbourhoods=neighbourhoods,
        urls={path: build_obsidian_url(index, path) for path in paths},
    )


def _list_mentioned_paths(
    parts: list[ShownPart], neighbourhoods: dict[str, Neighbourhood]
) -> set[str]:
    """Return the files that the listed findings are in, and those that the drawings name."""
    groups = [group for part in parts for rule in part.rules for group in rule.groups]
    paths = {finding.path for group in groups for finding in group.findings}
    for inputs, readers in neighbourhoods.values():
        paths.update(one.path for one in inputs.shown + readers.shown if one.path)
    return paths


def add_to_history(overview: Overview) -> Overview:
    """Save a vault's counts for later reports, and return its overview with those of past runs."""
    counts = RunCounts(
        date=overview.today.isoformat(),
        to_review=overview.to_review if overview.is_tracked else None,
        errors=overview.counts[Severity.ERROR],
        warnings=overview.counts[Severity.WARNING],
    )
    return replace(overview, history=record_run(overview.root, counts))


def order_worst_first(overviews: Sequence[Overview]) -> list[Overview]:
    """Return the vaults by their errors and notes to review together, and then by warnings."""

    def weigh(overview: Overview) -> tuple[int, int]:
        counts = overview.counts
        return counts[Severity.ERROR] + overview.to_review, counts[Severity.WARNING]

    return sorted(overviews, key=weigh, reverse=True)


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
