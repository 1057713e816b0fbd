"""What `stale` and `why` return: the review queue, its items, and the explanation of one."""

from collections.abc import Callable, Collection, Iterable
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from vaultdag.diffs.causes import Cause
from vaultdag.freshness.states import REVIEWABLE_STATES, State
from vaultdag.index.provenance import PropertyUsage
from vaultdag.passages.records import Passage
from vaultdag.syntax.file_names import split_input_name


@dataclass(frozen=True, slots=True)
class QueueItem:
    """One node, with its state and the reasons for it.

    Attributes:
        node: Its key.
        path: Its path.
        state: Its state.
        waiting_on: The keys of the direct inputs that should be settled first.
        causes: What has changed.
        detail: Why it is unreadable or due. It is empty in any other state.
        revised: Whether it is stale, and has been edited since its review. That usually means
            that it was brought up to date, and the review was forgotten.
        relevance: Higher where a stale note is more likely to need revising. It is None in any
            other state, and in an item that has not been ranked.
        passages: Where the changes most likely affect the note, best first, if they were asked for.
    """

    node: str
    path: str
    state: State
    waiting_on: tuple[str, ...] = ()
    causes: tuple[Cause, ...] = ()
    detail: str = ""
    revised: bool = False
    relevance: float | None = None
    passages: tuple[Passage, ...] = ()

    @property
    def is_ready(self) -> bool:
        """Whether it is worth reviewing now: it needs a review, and waits on nothing."""
        return self.state in REVIEWABLE_STATES and not self.waiting_on


def order_by_relevance(items: Iterable[QueueItem], *, ready_only: bool = True) -> list[QueueItem]:
    """Return the notes that are ready, the most relevant first, and then the rest as they came.

    Without `ready_only`, stale notes that wait on another are ordered along with the ready ones.
    Notes that tie keep their order, and a ready note with no score follows those that have one.
    """
    scored = []
    unscored = []
    rest = []
    for item in items:
        if item.relevance is not None and (item.is_ready or not ready_only):
            scored.append(item)
        elif item.is_ready:
            unscored.append(item)
        else:
            rest.append(item)
    scored.sort(key=lambda item: item.relevance or 0.0, reverse=True)
    return scored + unscored + rest


class Unwatched(NamedTuple):
    """Counts of what the queue is not looking at.

    Attributes:
        edits: Declared derived notes with edits, which reach their readers only once reviewed.
        excluded: Notes that have a review, but are excluded by the settings.
        untracked: Entries that name no file.
    """

    edits: int = 0
    excluded: int = 0
    untracked: int = 0


@dataclass(frozen=True)
class Queue:
    """The review queue.

    Attributes:
        nodes: The nodes that are not fresh, upstream first.
        node_count: How many nodes the vault has.
        baseline: Whether there are no reviews to compare with. `nodes` is then empty.
        updated: Whether the queue has just been recorded as reviewed.
        skipped: The keys that the update left out, as unreadable or reading something that is.
        unwatched: What the queue is not looking at.
        adoptable: In a vault with no graph, the properties that `init` would take as inputs.
        retired: How many notes are left out because they say `vaultdag-ignore: [stale]`.
        since: The git ref that was given, if only what is new since then is in `nodes`.
    """

    nodes: tuple[QueueItem, ...]
    node_count: int
    baseline: bool
    updated: bool = False
    skipped: tuple[str, ...] = ()
    unwatched: Unwatched = field(default_factory=Unwatched)
    adoptable: tuple[PropertyUsage, ...] = ()
    retired: int = 0
    since: str | None = None

    @property
    def drifted(self) -> list[str]:
        """The keys of the nodes that are not fresh."""
        return [item.node for item in self.nodes]

    def narrow_to(self, has_path: Callable[[str], bool]) -> "Queue":
        """Return a copy with only the nodes whose paths `has_path` accepts."""
        return replace(self, nodes=tuple(item for item in self.nodes if has_path(item.path)))


@dataclass(frozen=True)
class Explanation:
    """Why one note is in its state, and all that a review of it would record.

    Attributes:
        entry: The note. Its causes have diffs.
        seen: A token for its inputs as they are shown here, which `review` can check.
        reviewed: The date of its last review, if it has had one.
        basis: Its `basis` property.
        upstream: What it waits on, nearest first.
        trimmed: A description of each thing that was cut to fit a budget.
        commit: Set if `reviewed` is not a review, but the note's last real edit in git.
        reason: The reason that was given with its last review, if any.
        by_agent: Whether its last review was made by an agent, through MCP.
        retired: Whether it says `vaultdag-ignore: [stale]`, and so is never queued.
    """

    entry: QueueItem
    seen: str
    reviewed: str | None
    basis: str
    upstream: tuple[QueueItem, ...] = ()
    trimmed: tuple[str, ...] = ()
    commit: str = ""
    reason: str = ""
    by_agent: bool = False
    retired: bool = False

    @property
    def passages(self) -> tuple[Passage, ...]:
        """Up to three passages of the note that the changes most likely affect, best first."""
        return self.entry.passages

    @property
    def when(self) -> str:
        """The date of the last review in words, such as "reviewed 2031-04-09". Empty if none."""
        if not self.reviewed:
            return ""
        if self.commit:
            return f"last edited {self.reviewed}"
        return f"reviewed {self.reviewed}"


def drop_named_inputs(items: Collection[QueueItem]) -> list[QueueItem]:
    """Return the items without the changed inputs that some note's causes already name."""
    changed = {item.node for item in items if item.state == State.CHANGED}
    names = {cause.input for item in items for cause in item.causes}
    named = {split_input_name(name, changed.__contains__)[0] for name in names}
    return [item for item in items if item.state != State.CHANGED or item.node not in named]
