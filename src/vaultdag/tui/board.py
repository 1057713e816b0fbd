"""One moment of the vault, as the TUI shows it. It is made off the UI's thread, and never changes."""

from collections import Counter
from contextlib import suppress
from dataclasses import dataclass

from vaultdag.errors import StateError
from vaultdag.findings.finding import Finding
from vaultdag.freshness.states import FRESH
from vaultdag.index.index import Index
from vaultdag.index.terms import Trait
from vaultdag.reviews.queue import Entry, Freshness
from vaultdag.workspace import Workspace

_FOLLOWER = "board"


@dataclass(frozen=True, eq=False, repr=False)  # Textual takes the repr of what a worker is given
class Board:
    view: Workspace
    freshness: Freshness | None  # None while the ledger cannot be used
    trouble: str
    entries: dict[str, Entry]  # by path, upstream first
    findings: list[Finding]
    counts: Counter[str]  # by state and by severity
    notes: set[str]  # and nodes. It is the last board's own set, unless one has come or gone

    @property
    def needs_baseline(self) -> bool:
        return self.freshness is not None and self.freshness.queue.baseline

    @property
    def has_nodes(self) -> bool:
        return bool(self.view.index.node_count)

    @property
    def can_adopt(self) -> bool:
        """Whether `init` has something to do."""
        queue = self.freshness.queue if self.freshness else None
        return bool(queue and (queue.adoptable or (queue.baseline and queue.node_count)))

    def state_of(self, path: str) -> str:
        """Nothing for a note that is no node, or while there are no reviews."""
        if path in self.entries:
            return self.entries[path].state
        is_tracked = (
            self.freshness and not self.needs_baseline and self.freshness.tracker.has_state(path)
        )
        return FRESH if is_tracked else ""


def board_of(workspace: Workspace, previous: Board | None) -> Board:
    """`workspace` is live. It does the work, so that the next board need not do it again."""
    findings = workspace.lint().findings
    with suppress(StateError):
        workspace.freshness()
    view = workspace.live()
    try:
        queue, freshness, trouble = view.stale().nodes, view.freshness(), ""
    except StateError as error:  # the other two tabs are still of use
        queue, freshness, trouble = (), None, str(error)
    entries = {entry.path: entry for entry in queue}
    if (
        previous and entries.keys() <= previous.entries.keys()
    ):  # reviewing one note must not shuffle the rest
        entries = {path: entries[path] for path in previous.entries if path in entries}
    counts = Counter(
        [*(entry.state for entry in queue), *(finding.severity for finding in findings)]
    )
    return Board(
        view, freshness, trouble, entries, findings, counts, _notes(workspace.index, previous)
    )


def _notes(index: Index, previous: Board | None) -> set[str]:
    delta = index.unseen_by(_FOLLOWER)
    index.mark_seen(_FOLLOWER)
    if previous is None or delta is None:
        return {*index.filed.of(Trait.NOTE), *index.nodes}
    notes = index.filed.of(Trait.NOTE)
    touched = delta.edited | delta.nodes
    changed = {
        path
        for path in touched
        if (path in notes or path in index.nodes) != (path in previous.notes)
    }
    return previous.notes ^ changed if changed else previous.notes
