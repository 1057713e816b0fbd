"""The ledger as it will be after some reviews, before any of it is written."""

from collections.abc import Callable, Iterable

from vaultdag.diffs.retention import collect_diff_digests
from vaultdag.freshness.inputs import InputChange
from vaultdag.graph.dag import NodeKind
from vaultdag.ledger.records import InputDigests, Record
from vaultdag.reviews.queue import Freshness
from vaultdag.text import nfc
from vaultdag.write.edit import Change, Edit


class LedgerDraft:
    """Collects new records, and turns them into an `Edit`. It records whatever it is told to.

    A draft starts from the present ledger, with the renames that the tracker has followed made
    permanent. Each review in it is stored with `reason`, and as an agent's if `by_agent` is set.
    """

    def __init__(self, freshness: Freshness, *, reason: str = "", by_agent: bool = False) -> None:
        self._reason = reason
        self._by_agent = by_agent
        tracker = freshness.tracker
        self._tracker = tracker
        self._snapshots = freshness.snapshots
        self._today = freshness.assessment.today.isoformat()
        # The records of the present ledger that the draft replaces or drops.
        self._old_records = list(tracker.unmatched_records)
        # The records that will be written: those of notes, by path, and those of no note.
        self._records: dict[str, Record] = {}
        self._unmatched_records = list(tracker.unmatched_records)
        for path in tracker.paths_to_check:
            record = tracker.record_of(path)
            if record:
                self._old_records.append(record)
                self._records[path] = self._apply_renames(path, record)

    def record_review(
        self, path: str, inputs: InputDigests, *, date: str | None = None, commit: str = ""
    ) -> None:
        """Record that a note was reviewed against these digests, today or on an ISO `date`.

        `commit` marks it as no real review, but the note's last real edit in git.
        """
        self._records[path] = self._build_record(path, inputs)._replace(
            reviewed=date or self._today, commit=commit, reason=self._reason, agent=self._by_agent
        )
        self._track_sources_of(path)

    def approve_changes(self, path: str, changes: Iterable[InputChange]) -> None:
        """Record some of a stale note's changes as seen. Its own digest and its date are kept."""
        record = self._records[path]
        inputs = dict(record.inputs)
        for change in changes:
            recorded_name, _, current = change.pair
            if recorded_name:
                inputs.pop(recorded_name, None)
            if current:
                inputs[current.name] = current.digest
        self._records[path] = record._replace(
            inputs=inputs,
            counter=record.counter + 1,
            moves=0,
            reason=self._reason,
            agent=self._by_agent,
        )
        self._track_sources_of(path)

    def add_inputs(self, path: str, inputs: InputDigests) -> None:
        """Add inputs to a note's record, if it has one. Those that it has already stay the same."""
        record = self._get_latest(path)
        if record:
            self._records[path] = record._replace(inputs=inputs | record.inputs)
        self._track_sources_of(path)

    def drop_unmatched_records(self, has_path: Callable[[str], bool]) -> None:
        """Drop the records that belong to no note, if `has_path` accepts their recorded paths."""
        self._unmatched_records = [
            record for record in self._unmatched_records if not has_path(record.path)
        ]

    def to_edit(self, summary: str, *, write_if_empty: bool = False) -> Edit:
        """Return the edit that writes the draft, and snapshot the texts that its records name.

        A draft with no records leaves the ledger alone, unless `write_if_empty` is set.
        """
        tracker = self._tracker
        for path in tracker.paths_to_check:
            if tracker.is_projection(path):
                self._track(path)

        replaced = [tracker.record_of(path) for path in self._records]
        old_records = self._old_records + [record for record in replaced if record]
        new_records = [*self._unmatched_records, *self._records.values()]
        new_digests = collect_diff_digests(new_records)
        self._snapshots.snapshot_digests(new_digests, self._records)

        changes: list[Change] = []
        if old_records or new_records or write_if_empty:
            changes = tracker.ledger.plan_rewrite(old_records, new_records)
        needed_by_undo = collect_diff_digests(old_records) - new_digests
        return Edit(summary, tuple(changes), snapshots=tuple(needed_by_undo))

    def _get_latest(self, path: str) -> Record | None:
        """Return a note's record in the draft, or else in the present ledger."""
        return self._records.get(path) or self._tracker.record_of(path)

    def _track_sources_of(self, reader: str) -> None:
        """Give a record to each source that a note reads, so a rename or breakage is recognised."""
        for current in self._tracker.inputs_of(reader):
            if current.path and self._is_sound_source(current.path):
                record = self._get_latest(current.path)
                # A note that has lost its inputs keeps its record until it is reviewed itself.
                if record is None or not record.inputs:
                    self._track(current.path)

    def _is_sound_source(self, path: str) -> bool:
        """Return whether a file is a source or a plain note, parses, and has no inputs."""
        index = self._tracker.index
        return (
            index.kind_of(path) in (NodeKind.SOURCE, NodeKind.PLAIN)
            and not self._tracker.inputs_of(path)
            and path not in index.broken
        )

    def _track(self, path: str) -> None:
        """Make sure that a node has a record with its present digest, without reviewing it."""
        record = self._get_latest(path)
        if record is None:
            self._records[path] = self._build_record(path, inputs={})
        elif record.digest != self._tracker.digests.of(path):
            self._records[path] = self._build_record(path, inputs={})._replace(
                reviewed=record.reviewed,
                commit=record.commit,
                reason=record.reason,
                agent=record.agent,
            )

    def _build_record(self, path: str, inputs: InputDigests) -> Record:
        """Return an unreviewed record of a node as it is now, which outranks the ledger's."""
        tracker = self._tracker
        old_record = tracker.record_of(path)
        return Record(
            node=tracker.key_of(path),
            path=nfc(path),
            kind=tracker.index.kind_of(path),
            digest=tracker.digests.of(path) or "",
            reviewed=None,
            counter=old_record.counter + 1 if old_record else 1,
            inputs=inputs,
            unknown_fields=old_record.unknown_fields if old_record else {},
        )

    def _apply_renames(self, path: str, record: Record) -> Record:
        """Return a note's record with the present names of the note and its inputs.

        The record is left as it is while the note, or something that it reads, is unreadable.
        """
        tracker = self._tracker
        if not tracker.is_node(path) or tracker.find_blocker(path):
            return record
        inputs = record.inputs
        if any(current.name not in inputs for current in tracker.inputs_of(path)):
            inputs = self._rename_inputs(path)
        return record._replace(node=tracker.key_of(path), path=nfc(path), inputs=inputs)

    def _rename_inputs(self, path: str) -> InputDigests:
        """Return a note's recorded digests. Inputs that existed then and do now get new names."""
        inputs: InputDigests = {}
        for pair in self._tracker.pair_inputs(path):
            if not pair.recorded_name:
                continue
            if pair.recorded_digest and pair.current and pair.current.digest:
                inputs[pair.current.name] = pair.recorded_digest
            else:
                inputs[pair.recorded_name] = pair.recorded_digest
        return inputs
