"""The state of every node, upstream first."""

from collections.abc import Container, Iterable
from datetime import date
from enum import StrEnum
from functools import cached_property
from typing import NamedTuple

from vaultdag.freshness.comparison import find_changes
from vaultdag.freshness.inputs import ChangeKind, InputChange
from vaultdag.freshness.tracker import Tracker
from vaultdag.graph.components import find_components
from vaultdag.graph.dag import NodeKind, reach
from vaultdag.syntax.interval import add_interval
from vaultdag.syntax.properties import PropertyName


class State(StrEnum):
    """Where a node stands in the review queue. docs/freshness.md explains each state."""

    FRESH = "fresh"  # there is nothing to do
    CHANGED = "changed"  # it has no inputs, and has been edited
    STALE = "stale"  # a direct input has changed since its review
    WAITING = "waiting"  # something upstream is stale, new or unreadable
    NEW = "new"  # it was never reviewed
    DUE = "due"  # its `review-every` has run out
    UNREADABLE = "unreadable"


# The states that put a node in the queue, in the order in which summaries list them.
QUEUE_STATES = (State.CHANGED, State.STALE, State.WAITING, State.NEW, State.DUE, State.UNREADABLE)
# The same states, the most urgent first.
STATES_BY_URGENCY = (
    State.UNREADABLE,
    State.STALE,
    State.NEW,
    State.DUE,
    State.WAITING,
    State.CHANGED,
)
# The states that a review of the node itself clears.
REVIEWABLE_STATES = (State.STALE, State.NEW, State.DUE)


class Status(NamedTuple):
    """A node's state, and the reasons for it.

    Attributes:
        state: The state.
        waiting_on: The paths of the direct inputs that should be settled first.
        changes: The changes to its inputs that make it stale.
    """

    state: State
    waiting_on: list[str]
    changes: list[InputChange]


class Assessment:
    """The states of a vault's nodes on one day, worked out when they are first asked for."""

    def __init__(self, tracker: Tracker, today: date) -> None:
        self.tracker = tracker
        self.today = today

    @property
    def is_baseline(self) -> bool:
        """Whether the vault has no reviews to compare with."""
        return not self.tracker.ledger.exists

    @cached_property
    def statuses(self) -> dict[str, Status]:
        """The status of each node that is not fresh, by path, upstream first and then by key."""
        own_states = self._find_own_states()
        passive_states = self._find_passive_states()
        graph = self._build_affected_graph(own_states, passive_states)
        groups = find_components(graph, lambda path: graph[path])

        statuses = {}
        unsettled: set[str] = set()
        # A group is one node, or the nodes of a cycle, which all wait if any of them must.
        for group in groups:
            waiting_on = {
                path: [upstream for upstream in graph[path] if upstream in unsettled]
                for path in group
            }
            is_unsettled = any(path in own_states or waiting_on[path] for path in group)
            if is_unsettled:
                unsettled.update(group)
            for path in group:
                if is_unsettled:
                    state = own_states.get(path, State.WAITING)
                    statuses[path] = Status(state, waiting_on[path], self._changes.get(path, []))
                elif path in passive_states:
                    statuses[path] = Status(passive_states[path], [], [])

        depths = self._measure_depths(groups, graph)
        order = sorted(statuses, key=lambda path: (depths[path], self.tracker.key_of(path)))
        return {path: statuses[path] for path in order}

    def status_of(self, path: str) -> Status:
        """Return the status of any path. One that is not in the queue is fresh."""
        return self.statuses.get(path) or Status(State.FRESH, [], [])

    def find_unsettled_after(self, reviewed: Container[str]) -> set[str]:
        """Return the nodes that would still make their readers wait, once some are reviewed."""
        origins = [path for path in self._find_own_states() if path not in reviewed]
        return {*origins, *reach(origins, self._list_active_readers)}

    def review_date_of(self, path: str) -> str | None:
        """Return the ISO date of a note's last review, or None if it has had none."""
        record = self.tracker.record_of(path)
        return record.reviewed if record else None

    @cached_property
    def _candidates(self) -> list[str]:
        """The nodes that can be queued, and may not be fresh for a reason of their own."""
        return [path for path in self.tracker.paths_to_check if self.tracker.can_be_queued(path)]

    @cached_property
    def _changes(self) -> dict[str, list[InputChange]]:
        """The changes to the inputs of each note that has any, by its path."""
        changes = {path: find_changes(self.tracker, path) for path in self._candidates}
        return {path: found for path, found in changes.items() if found}

    def _find_own_states(self) -> dict[str, State]:
        """Return the nodes that are unreadable, new or stale. These make their readers wait."""
        states = {}
        for path in self._candidates:
            if path in self.tracker.unreadable:
                states[path] = State.UNREADABLE
            elif not self.review_date_of(path) and self.tracker.requires_first_review(path):
                states[path] = State.NEW
            elif path in self._changes:
                states[path] = State.STALE
        return states

    def _find_passive_states(self) -> dict[str, State]:
        """Return the nodes that are changed or due, which makes no reader wait.

        These states show only where a node has no other. One that is both is changed.
        """
        states = {path: State.DUE for path in self._candidates if self._is_due(path)}
        for path in self._candidates:
            if self._is_edited_unread_source(path):
                states[path] = State.CHANGED
        for path in self._find_edited_inputs():
            if self.tracker.can_be_queued(path) and not self.tracker.inputs_of(path):
                states[path] = State.CHANGED
        return states

    def _find_edited_inputs(self) -> set[str]:
        """Return the paths of the inputs whose edits are making some reader stale."""
        paths = set()
        for changes in self._changes.values():
            for change in changes:
                current = change.pair.current
                if change.kind is ChangeKind.EDITED and current and current.path:
                    paths.add(current.path)
        return paths

    def _build_affected_graph(
        self, own_states: Iterable[str], passive_states: Iterable[str]
    ) -> dict[str, list[str]]:
        """Return every node that may be in the queue, each with its inputs among those nodes."""
        tracker = self.tracker
        blocked = [path for path in self._candidates if tracker.find_blocker(path)]
        origins = {*own_states, *blocked}
        downstream = reach(origins, self._list_active_readers)
        affected = {*origins, *passive_states}
        affected.update(path for path in downstream if tracker.has_state(path))

        graph = {}
        for path in affected:
            inputs = [one for one in tracker.inputs_of(path) if not tracker.is_spared(one)]
            input_paths = dict.fromkeys(current.path for current in inputs)
            graph[path] = [found for found in input_paths if found and found in affected]
        return graph

    def _list_active_readers(self, path: str) -> list[str]:
        """Return a node's readers but for the retired ones, through which no waiting spreads."""
        readers = self.tracker.index.readers(path)
        return [reader for reader in readers if not self.tracker.is_retired(reader)]

    def _measure_depths(
        self, groups: list[list[str]], graph: dict[str, list[str]]
    ) -> dict[str, int]:
        """Return how far downstream each node lies in `graph`, given its groups upstream first.

        A node with no inputs at all has depth 0. The nodes of a cycle share one depth.
        """
        depths: dict[str, int] = {}
        for group in groups:
            input_depths = [depths.get(upstream, 0) for path in group for upstream in graph[path]]
            depth = 1 + max(input_depths, default=0)
            for path in group:
                depths[path] = depth if self.tracker.inputs_of(path) else 0
        return depths

    def _is_due(self, path: str) -> bool:
        """Return whether a note's `review-every` has run out.

        It has if the note was never reviewed, or if the interval makes no sense.
        """
        interval = self.tracker.index.property_text(path, PropertyName.REVIEW_EVERY)
        if not interval:
            return False
        reviewed = self.review_date_of(path)
        if not reviewed:
            return True
        due = add_interval(date.fromisoformat(reviewed), interval)
        return due is None or due <= self.today

    def _is_edited_unread_source(self, path: str) -> bool:
        """Return whether a node is a declared source that differs from its record and is unread."""
        if self.tracker.index.kind_of(path) != NodeKind.SOURCE:
            return False
        record = self.tracker.record_of(path)
        if record is None or record.digest == self.tracker.digests.of(path):
            return False
        return not self._has_reader(path)

    def _has_reader(self, path: str) -> bool:
        """Return whether a node with a state reads this one, directly or through projections."""
        tracker = self.tracker

        def list_readers(node: str) -> Iterable[str]:
            if node == path or tracker.is_projection(node):
                return tracker.index.readers(node)
            return ()

        return any(tracker.has_state(reader) for reader in reach([path], list_readers))
