"""The board: everything that the TUI shows of the vault at one moment."""

from collections import Counter
from contextlib import suppress
from dataclasses import dataclass, replace

from vaultdag.errors import StateError
from vaultdag.findings.finding import Finding
from vaultdag.freshness.states import State
from vaultdag.index.delta import Subscriber
from vaultdag.index.index import Index
from vaultdag.index.terms import Trait
from vaultdag.reviews.queue import Freshness
from vaultdag.sources.config import Severity
from vaultdag.tui.checkpoints import Checkpoint
from vaultdag.workspace import LiveWorkspace, VaultView
from vaultdag.workspace.triage import ReviewOverview


# No repr, because Textual takes the repr of whatever a worker is given, and this one would be huge.
@dataclass(frozen=True, eq=False, repr=False)
class Board:
    """One moment of the vault. It is built on a background thread, and never changes afterwards."""

    workspace: LiveWorkspace  # a copy that is never updated, so any thread may read it
    reviews: ReviewOverview
    findings: list[Finding]
    state_counts: Counter[State]  # of the queue
    severity_counts: Counter[Severity]  # of the findings
    notes: set[str]  # and other nodes; the previous board's own set, unless one came or went

    @property
    def index(self) -> Index:
        """The index at this moment."""
        return self.workspace.index

    @property
    def freshness(self) -> Freshness:
        """The reviews at this moment. Only a board with rows in its queue is sure to have them."""
        assert self.reviews.freshness is not None
        return self.reviews.freshness

    @property
    def has_nodes(self) -> bool:
        """Whether the vault has a graph at all."""
        return self.index.node_count > 0


def build_board(workspace: LiveWorkspace, previous: Board | None, checkpoint: Checkpoint) -> Board:
    """Work out the findings and the queue of a workspace that has just been updated.

    `checkpoint` is called between the steps, each of which costs only what the update touched.
    The update's changes are marked as seen, so pass the result as the next `previous`.
    """
    # These run on the workspace itself, not on the copy, so that the next board can build on them.
    workspace.view.linter.check_vault()
    checkpoint()
    findings = workspace.lint().findings
    checkpoint()
    with suppress(StateError):  # `_read_reviews` meets it again, and keeps its message
        workspace.view.freshness()
    checkpoint()

    copy = workspace.live()
    reviews = _read_reviews(copy.view, previous, checkpoint)
    checkpoint()
    return Board(
        workspace=copy,
        reviews=reviews,
        findings=findings,
        state_counts=Counter(item.state for item in reviews.queue.values()),
        severity_counts=Counter(finding.severity for finding in findings),
        notes=_catch_up_with_notes(workspace.index, previous),
    )


def rank_board(workspace: LiveWorkspace, board: Board, checkpoint: Checkpoint) -> Board:
    """Return the workspace's latest board with the relevance of its stale notes.

    The scores are kept by the workspace itself, so a run that `checkpoint` ends is not wasted.
    """
    stale = [item for item in board.reviews.queue.values() if item.state == State.STALE]
    ranked = workspace.view.freshness().rank(stale, checkpoint)
    relevance = {item.path: item.relevance or 0.0 for item in ranked}
    return replace(board, reviews=replace(board.reviews, relevance=relevance, is_ranked=True))


def _read_reviews(
    view: VaultView, previous: Board | None, checkpoint: Checkpoint
) -> ReviewOverview:
    """Return the queue, or why the reviews cannot be used: the other tabs still work then."""
    try:
        freshness = view.freshness()
        checkpoint()
        if not freshness.assessment.is_baseline:
            # The queue would work these out too, but then the two would be one long step.
            _ = freshness.assessment.statuses
            checkpoint()
        queue = {item.path: item for item in freshness.queue.nodes}
    except StateError as error:
        return ReviewOverview(freshness=None, queue={}, error=str(error))

    if previous and queue.keys() <= previous.reviews.queue.keys():
        # Keep the order, so that reviewing one note does not shuffle the rest.
        queue = {path: queue[path] for path in previous.reviews.queue if path in queue}
    return ReviewOverview(
        freshness,
        queue,
        relevance=previous.reviews.relevance if previous else {},
        is_ranked=not any(item.state == State.STALE for item in queue.values()),
    )


def _catch_up_with_notes(index: Index, previous: Board | None) -> set[str]:
    """Return the paths of all notes and nodes, and mark the index's changes as seen by the TUI."""
    delta = index.pending_delta(Subscriber.TUI)
    index.mark_caught_up(Subscriber.TUI)
    if previous is None or delta is None:
        return {*index.files_with(Trait.NOTE), *index.node_paths}

    came_or_went = set()
    for path in delta.edited | delta.nodes:
        is_listed = index.has(path, Trait.NOTE) or index.is_node(path)
        if is_listed != (path in previous.notes):
            came_or_went.add(path)
    if not came_or_went:
        return previous.notes
    return previous.notes.symmetric_difference(came_or_went)
