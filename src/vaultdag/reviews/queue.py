"""Building the review queue, and explaining one note's place in it."""

import hashlib
import json
from collections.abc import Callable, Iterable
from dataclasses import replace
from datetime import date
from functools import cached_property

from vaultdag.diffs.causes import Cause, CauseBuilder
from vaultdag.diffs.differences import FileDifference
from vaultdag.diffs.retention import SnapshotKeeper
from vaultdag.diffs.texts import TextFinder
from vaultdag.freshness.comparison import (
    find_changes_since,
    find_pending_edits,
    list_inputs_as_added,
)
from vaultdag.freshness.inputs import ChangeKind, InputChange, InputPair
from vaultdag.freshness.loader import load_tracker
from vaultdag.freshness.states import Assessment, State
from vaultdag.freshness.tracker import KINDS_PASSED_ON_BY_REVIEW, Tracker
from vaultdag.graph.dag import reach
from vaultdag.index.index import Index
from vaultdag.index.lost_files import LostFiles
from vaultdag.index.note_lookup import PathLike, find_note
from vaultdag.index.provenance import PropertyUsage, find_provenance
from vaultdag.index.terms import Trait
from vaultdag.ledger.records import UNKNOWN, InputDigests
from vaultdag.passages.ranker import Ranker
from vaultdag.passages.records import Passage
from vaultdag.reviews.items import Explanation, Queue, QueueItem, Unwatched
from vaultdag.reviews.shown import load_shown, save_shown
from vaultdag.syntax.interval import is_interval
from vaultdag.syntax.properties import PropertyName

_TOKEN_LENGTH = 16
# The states in which a review would also record a note's pending edits.
_STATES_WITH_PENDING_EDITS = (State.FRESH, State.STALE, State.WAITING, State.DUE)


def load_freshness(index: Index, today: date) -> "Freshness":
    """Read the vault's reviews, catch up with the index's delta, and return its freshness."""
    return Freshness(load_tracker(index), today)


class Freshness:
    """Answers questions about the reviews of one vault at one moment.

    Attributes:
        tracker: Each node's record and present inputs.
        assessment: Each node's state.
        texts: Finds the earlier texts that diffs need.
        snapshots: Keeps such texts for later.
    """

    def __init__(self, tracker: Tracker, today: date) -> None:
        self.tracker = tracker
        self.assessment = Assessment(tracker, today)
        self.texts = TextFinder(tracker)
        self.snapshots = SnapshotKeeper(tracker)
        self._index = tracker.index
        self._causes = CauseBuilder(tracker, self.texts)

    @cached_property
    def queue(self) -> Queue:
        """The review queue of the whole vault, without diffs, and without waiting for scores."""
        is_baseline = self.assessment.is_baseline
        paths = [] if is_baseline else list(self.assessment.statuses)
        return Queue(
            nodes=tuple(self.describe(paths)),
            node_count=self._index.node_count,
            baseline=is_baseline,
            unwatched=self._count_unwatched(),
            adoptable=self._find_adoptable_properties(),
            retired=self.tracker.retired_count,
        )

    def rank(
        self, items: Iterable[QueueItem], checkpoint: Callable[[], None] | None = None
    ) -> list[QueueItem]:
        """Return the same items in the same order, each stale one with its relevance.

        `checkpoint` is called before each note is searched, and may raise to abandon the work.
        """
        items = list(items)
        stale = [item.path for item in items if item.state is State.STALE]
        if not stale:
            return items
        relevance = self._ranker.rank(stale, checkpoint)
        return [replace(item, relevance=relevance.get(item.path)) for item in items]

    def rank_queue(self, queue: Queue) -> Queue:
        """Return a queue whose stale notes have their relevance. It is still upstream first."""
        return replace(queue, nodes=tuple(self.rank(queue.nodes)))

    def passages_of(self, path: str) -> tuple[Passage, ...]:
        """Return up to three passages of a note that its inputs' changes affect, best first."""
        if self.assessment.status_of(path).state is not State.STALE:
            return ()
        return self._ranker.passages_of(path)

    def find_passages_for(
        self, item: QueueItem, latest: Iterable[InputChange] = ()
    ) -> tuple[Passage, ...]:
        """Return the passages for just the causes that an item has, which may not be all.

        For an input that has a change in `latest`, only that part of its change is looked at.
        """
        changes = self.assessment.status_of(item.path).changes
        by_input = {change.name: change for change in (*changes, *latest)}
        names = {cause.input for cause in item.causes}
        wanted = [change for name, change in by_input.items() if name in names]
        if wanted == changes:
            return self.passages_of(item.path)
        return self._ranker.find_passages_for(item.path, wanted)

    def build_update_queue(self, has_path: Callable[[str], bool]) -> Queue:
        """Return the queue that `stale --update` reports, for the paths that `has_path` accepts.

        Reviewing a derived note together with its reader passes the note's edits on. So that they
        do not go unseen, they are added to the reader's causes.
        """
        queue = self.queue.narrow_to(has_path)
        queued_paths = {item.path for item in queue.nodes}
        items = []
        for item in queue.nodes:
            edits = [
                edit
                for edit in self._find_pending_edits(item.path)
                if edit.pair.current and edit.pair.current.path in queued_paths
            ]
            if edits:
                self._causes.load_texts({item.path: edits}, with_diffs=False)
                pending = self._build_causes(item.path, edits, with_diffs=False, pending=True)
                items.append(replace(item, causes=(*item.causes, *pending)))
            else:
                items.append(item)
        return replace(queue, nodes=tuple(self.rank(items)))

    def describe(
        self,
        paths: list[str],
        *,
        with_diffs: bool = False,
        with_pending: bool = False,
        with_passages: bool = False,
    ) -> list[QueueItem]:
        """Return an item for each path, whether or not it is in the queue.

        The causes are what makes each note stale. `with_pending` adds everything else that a
        review of it would record. `with_passages` adds each stale note's passages and relevance.
        """
        changes = {}
        pending_edits = {}
        for path in paths:
            changes[path] = self.assessment.status_of(path).changes
            if with_pending:
                changes[path] = changes[path] + self._find_other_changes(path)
                pending_edits[path] = self._find_pending_edits(path)
        self._causes.load_texts(changes, with_diffs=with_diffs)
        self._causes.load_texts(pending_edits, with_diffs=with_diffs)

        items = []
        for path in paths:
            causes = self._build_causes(path, changes[path], with_diffs=with_diffs)
            if with_pending:
                edits = pending_edits[path]
                causes += self._build_causes(path, edits, with_diffs=with_diffs, pending=True)
            items.append(self._build_item(path, causes))
        if with_passages:
            return [
                replace(item, passages=self.passages_of(item.path)) for item in self.rank(items)
            ]
        return items

    def describe_changes_since(self, path: str, earlier: InputDigests) -> list[Cause]:
        """Return how a note's inputs differ from some earlier digests of them, with diffs."""
        return self.describe_changes(path, find_changes_since(self.tracker, path, earlier))

    def describe_changes(self, path: str, changes: list[InputChange]) -> list[Cause]:
        """Return a cause, with its diffs, for each of these changes to a note's inputs."""
        self._causes.load_texts({path: changes}, with_diffs=True)
        return self._build_causes(path, changes, with_diffs=True)

    def list_edits(self, reader: str, change: InputChange) -> list[FileDifference] | None:
        """Return the edits that make up a change, or None if a glob's old members are unknown."""
        return self._causes.differences.list_edits(reader, change)

    def explain(self, path: str, most_upstream: int | None = None) -> Explanation:
        """Return why a note is in its state, with up to `most_upstream` notes that it waits on."""
        [item] = self.describe([path], with_diffs=True, with_pending=True, with_passages=True)
        reached = reach([path], self._list_unsettled_inputs, most_upstream)
        upstream = [found for found in reached if found != path][:most_upstream]
        record = self.tracker.record_of(path)
        return Explanation(
            entry=item,
            seen=self.seen_token_of(path),
            reviewed=self.assessment.review_date_of(path),
            basis=self._index.property_text(path, PropertyName.BASIS),
            upstream=tuple(self.describe(upstream, with_diffs=True)),
            commit=record.commit if record else "",
            reason=record.reason if record else "",
            by_agent=record is not None and record.agent,
            retired=self.tracker.is_retired(path),
        )

    def find_note(self, note: PathLike) -> str:
        """Return the path of the note with this key, name or path.

        An unreadable note still answers to the key in its record.
        """
        for path in self.tracker.unreadable:
            if self.tracker.key_of(path) == note:
                return path
        return find_note(self._index, note)

    def seen_token_of(self, path: str) -> str:
        """Return a token for all that a review would record: the inputs, or a source's own text."""
        inputs = self.tracker.inputs_of(path)
        if inputs:
            text = json.dumps(sorted((current.name, current.digest or "") for current in inputs))
        else:
            text = json.dumps(self.tracker.digests.of(path))
        return hashlib.sha256(text.encode()).hexdigest()[:_TOKEN_LENGTH]

    def remember_shown(self, path: str) -> None:
        """Save on this machine that a note's inputs have been shown as they are now."""
        inputs = self.tracker.input_digests_of(path)
        if not inputs:
            return
        shown = load_shown(self._index.root)
        shown[path] = inputs
        save_shown(self._index.root, shown)
        self.snapshots.snapshot_digests({digest for digest in inputs.values() if digest}, [path])

    def snapshot_reviewed_inputs(self) -> None:
        """Snapshot the inputs that are still as they were reviewed, for the diffs of later runs."""
        self.snapshots.snapshot_rechecked_notes()

    def snapshot_current_inputs(self) -> None:
        """Snapshot the inputs of the notes in the queue, so that later writes change no diff."""
        paths = [] if self.queue.baseline else self.tracker.paths_to_check
        inputs = [current for path in paths for current in self.tracker.inputs_of(path)]
        digests = {current.digest for current in inputs if current.digest}
        self.snapshots.snapshot_digests(digests, paths)

    @cached_property
    def _ranker(self) -> Ranker:
        return Ranker(self.assessment, self._causes)

    def _build_causes(
        self, path: str, changes: list[InputChange], *, with_diffs: bool, pending: bool = False
    ) -> list[Cause]:
        """Return a cause for each of a note's changes, whose texts must have been loaded."""
        return [
            self._causes.build(path, change, with_diffs=with_diffs, pending=pending)
            for change in changes
        ]

    def _build_item(self, path: str, causes: list[Cause]) -> QueueItem:
        """Return a node's item, with these causes."""
        status = self.assessment.status_of(path)
        if status.state is State.DUE:
            detail = self._explain_due(path)
        else:
            detail = self.tracker.unreadable.get(path, "")
        return QueueItem(
            node=self.tracker.key_of(path),
            path=path,
            state=status.state,
            waiting_on=tuple(self.tracker.key_of(upstream) for upstream in status.waiting_on),
            causes=tuple(causes),
            detail=detail,
            revised=status.state is State.STALE and self._is_revised(path),
        )

    def _is_revised(self, path: str) -> bool:
        """Return whether a note is known to have been edited since its review."""
        record = self.tracker.record_of(path)
        return record is not None and record.digest not in (UNKNOWN, self.tracker.digests.of(path))

    def _explain_due(self, path: str) -> str:
        """Return in words why a note is due."""
        interval = self._index.property_text(path, PropertyName.REVIEW_EVERY)
        if not is_interval(interval):
            return f'review-every "{interval}" is not a time such as 90d, 2w, 6m or 1y'
        reviewed = self.assessment.review_date_of(path)
        if reviewed:
            return f"every {interval}, last reviewed {reviewed}"
        return f"every {interval}, never reviewed"

    def _list_unsettled_inputs(self, path: str) -> list[str]:
        """Return the inputs that make a note wait. Unlike `waiting_on`, this goes round a cycle."""
        statuses = self.assessment.statuses
        paths = []
        for current in self.tracker.inputs_of(path):
            if not current.path or current.path not in statuses:
                continue
            if statuses[current.path].state not in (State.CHANGED, State.DUE):
                paths.append(current.path)
        return paths

    def _find_pending_edits(self, path: str) -> list[InputChange]:
        """Return the edits to a reviewed note's inputs that do not make it stale yet."""
        if self.assessment.status_of(path).state not in _STATES_WITH_PENDING_EDITS:
            return []
        return find_pending_edits(self.tracker, path)

    def _find_other_changes(self, path: str) -> list[InputChange]:
        """Return what a review records of a new node (its inputs) or a changed one (its edits)."""
        state = self.assessment.status_of(path).state
        if state is State.NEW:
            return list_inputs_as_added(self.tracker, path)
        if state is State.CHANGED:
            return self._edits_seen_by_readers.get(path) or [self._compare_with_own_record(path)]
        return []

    @cached_property
    def _edits_seen_by_readers(self) -> dict[str, list[InputChange]]:
        """The edits to each input as its stale readers see them, one for each part, by its path."""
        edits_by_path: dict[str, dict[str, InputChange]] = {}
        for status in self.assessment.statuses.values():
            for change in status.changes:
                current = change.pair.current
                if change.kind is ChangeKind.EDITED and current and current.path:
                    edits = edits_by_path.setdefault(current.path, {})
                    edits.setdefault(change.name, change)
        return {path: list(edits.values()) for path, edits in edits_by_path.items()}

    def _compare_with_own_record(self, path: str) -> InputChange:
        """Return the edit to a source that nothing reads, since its own record was written."""
        record = self.tracker.record_of(path)
        assert record, "such a source is only called changed if it has a record"
        current = self.tracker.as_input(path)
        pair = InputPair(record.node, record.digest, current)
        return InputChange(current.name, ChangeKind.EDITED, pair)

    def _find_adoptable_properties(self) -> tuple[PropertyUsage, ...]:
        """Return the properties that `init` would take as inputs, if the vault has no graph."""
        if self._index.node_count:
            return ()
        find_lost_files = LostFiles(self._index).find_named_by
        provenance = find_provenance(
            self._index, [], with_offers=False, find_lost_files=find_lost_files
        )
        configured = self._index.config.input_properties
        return tuple(
            usage
            for usage in provenance.properties
            if usage.tracked or usage.name not in configured
        )

    def _count_unwatched(self) -> Unwatched:
        """Count the edits, notes and entries that the queue is not looking at."""
        index = self._index
        tracker = self.tracker
        edited = [path for path in tracker.paths_to_check if self._has_unwatched_edit(path)]

        excluded = index.files_with(Trait.EXCLUDED) & index.files_with(Trait.LISTS_INPUTS)
        records = [tracker.record_of(path) for path in excluded]
        reviewed_but_excluded = [record for record in records if record and record.inputs]

        untracked_count = 0
        for path in index.checked_files_with(Trait.HAS_UNTRACKED_ENTRY):
            if tracker.has_state(path):
                untracked_count += sum(1 for entry in index.entries(path) if entry.is_untracked)
        return Unwatched(len(edited), len(reviewed_but_excluded), untracked_count)

    def _has_unwatched_edit(self, path: str) -> bool:
        """Return whether a fresh derived note has an edit that its readers will not hear of yet."""
        index = self._index
        if index.kind_of(path) not in KINDS_PASSED_ON_BY_REVIEW or not index.readers(path):
            return False
        record = self.tracker.record_of(path)
        if record is None or record.digest == self.tracker.digests.of(path):
            return False
        return path not in self.assessment.statuses
