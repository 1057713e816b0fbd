"""The review queue, and the explanation of one note's place in it."""

import hashlib
import json
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from datetime import date
from functools import cached_property, partial
from typing import NamedTuple

from vaultdag.diffs.causes import Cause, Describer
from vaultdag.diffs.texts import Texts
from vaultdag.freshness.states import CHANGED, DUE, NEW, REVIEWABLE, STALE, WAITING, Assessment
from vaultdag.freshness.tracker import ADDED, EDITED, MISSING, Drift, Pair
from vaultdag.graph.dag import DERIVED, LEAF, reach
from vaultdag.index.index import Index
from vaultdag.index.note_lookup import PathLike, find_note
from vaultdag.index.provenance import Usage, find_provenance
from vaultdag.index.terms import Trait
from vaultdag.syntax.interval import is_interval
from vaultdag.syntax.properties import Name
from vaultdag.write.local_state import load_local, save_local

SHOWN = "shown.json"  # on this machine


@dataclass(frozen=True, slots=True)
class Entry:
    node: str
    path: str
    state: str
    waiting_on: tuple[str, ...] = ()
    causes: tuple[Cause, ...] = ()
    detail: str = ""  # why it is unreadable or due

    @property
    def is_ready(self) -> bool:
        """Whether it is worth reviewing now."""
        return self.state in REVIEWABLE and not self.waiting_on


Entries = list[Entry]


class Unwatched(NamedTuple):
    """What the queue is not looking at."""

    edits: int = 0  # of declared derived notes, which reach readers only once reviewed
    excluded: int = 0  # notes that have a review
    untracked: int = 0  # entries


@dataclass(frozen=True)
class Queue:
    nodes: tuple[Entry, ...]  # what is not fresh, upstream first
    node_count: int
    baseline: bool  # there is nothing to compare with
    updated: bool = False
    skipped: tuple[
        str, ...
    ] = ()  # by the update, for being unreadable or reading something that is
    unwatched: Unwatched = field(default_factory=Unwatched)
    adoptable: tuple[Usage, ...] = ()  # with no graph, the properties that `init` would take

    @property
    def drifted(self) -> list[str]:
        return [entry.node for entry in self.nodes]

    def narrowed(self, has_path: Callable[[str], bool]) -> "Queue":
        return replace(self, nodes=tuple(entry for entry in self.nodes if has_path(entry.path)))


@dataclass(frozen=True)
class Explanation:
    entry: Entry  # its causes carry diffs
    seen: str
    reviewed: str | None
    basis: str
    upstream: tuple[Entry, ...] = ()  # what it waits on, nearest first
    trimmed: tuple[str, ...] = ()
    commit: str = ""  # `reviewed` is then no review, but the note's last real edit

    @property
    def when(self) -> str:
        return (
            f"{'last edited' if self.commit else 'reviewed'} {self.reviewed}"
            if self.reviewed
            else ""
        )


class Freshness:
    """Answers about one vault at one moment."""

    def __init__(self, index: Index, today: date) -> None:
        self.assessment = Assessment(index, today)
        self.tracker = self.assessment.tracker
        self.texts = Texts(self.tracker)
        self._describer = Describer(self.tracker, self.texts)

    @cached_property
    def queue(self) -> Queue:
        assessment = self.assessment
        paths = [] if assessment.is_baseline else list(assessment.statuses)
        index, count = self.tracker.index, self.tracker.index.node_count
        usages = [] if count else find_provenance(index, [], with_offers=False).properties
        adoptable = tuple(usage for usage in usages if usage.tracked)
        entries = tuple(self.entries(paths))
        return Queue(
            entries, count, assessment.is_baseline, unwatched=self._unwatched(), adoptable=adoptable
        )

    def _unwatched(self) -> Unwatched:
        tracker, index = self.tracker, self.tracker.index
        derived = (
            p for p in tracker.suspects if index.kind_of(p) in (DERIVED, LEAF) and index.readers(p)
        )
        edited = [
            p for p in derived if (old := tracker.record(p)) and old.digest != tracker.digests.of(p)
        ]
        excluded = map(
            tracker.record, index.filed.of(Trait.EXCLUDED) & index.filed.of(Trait.LISTING)
        )
        carrying = filter(tracker.has_state, index.having(Trait.CARRYING))
        return Unwatched(
            sum(path not in self.assessment.statuses for path in edited),
            sum(bool(record and record.inputs) for record in excluded),
            sum(found.is_carried for path in carrying for found in index.entries(path)),
        )

    def queue_for_update(self, has_path: Callable[[str], bool]) -> Queue:
        """Reviewing a derived note and its reader together passes its edits on unseen, so they are named."""
        queue = self.queue.narrowed(has_path)
        listed = {entry.path for entry in queue.nodes}
        entries = []
        for entry in queue.nodes:
            pending = self._pending(entry.path) if entry.state in (STALE, WAITING, DUE) else []
            drifts = [
                drift
                for drift in pending
                if drift.pair.reading and drift.pair.reading.path in listed
            ]
            self._describer.prepare(((entry.path, drift) for drift in drifts), with_diffs=False)
            extra = (
                self._describer.describe(entry.path, d, with_diffs=False, pending=True)
                for d in drifts
            )
            entries.append(replace(entry, causes=(*entry.causes, *extra)) if drifts else entry)
        return replace(queue, nodes=tuple(entries))

    def entries(
        self, paths: list[str], *, with_diffs: bool = False, with_pending: bool = False
    ) -> Entries:
        """`with_pending` adds all else that a review would record."""
        drifts = {
            path: [(drift, False) for drift in self.assessment.status(path).drifts]
            for path in paths
        }
        for path in paths if with_pending else ():
            drifts[path] += self._also_recorded(path)
        self._describer.prepare(
            ((p, drift) for p in paths for drift, _ in drifts[p]), with_diffs=with_diffs
        )
        describe = partial(self._describer.describe, with_diffs=with_diffs)
        causes = {
            p: [describe(p, drift, pending=pending) for drift, pending in drifts[p]] for p in paths
        }
        return [self._entry(path, causes[path]) for path in paths]

    def find(self, note: PathLike) -> str:
        """An unreadable note still answers to the key in its record."""
        held = (path for path in self.tracker.unreadable if self.tracker.key(path) == note)
        return next(held, None) or find_note(self.tracker.index, note)

    def keep_present_texts(self) -> None:
        """So that diffs stay those of this moment, whatever is written later."""
        paths = [] if self.queue.baseline else self.tracker.suspects
        digests = {r.digest for path in paths for r in self.tracker.readings(path) if r.digest}
        self.texts.keep_digests(digests, paths)

    def shown(self) -> dict[str, dict[str, str | None]]:
        """By note, the digests that `why` last showed, so that a review cannot bless a later change."""
        saved = load_local(self.tracker.index.root, SHOWN, dict)
        return {path: inputs for path, inputs in saved.items() if isinstance(inputs, dict)}

    def note_as_shown(self, path: str) -> None:
        if inputs := self.tracker.present(path):
            save_local(self.tracker.index.root, SHOWN, self.shown() | {path: inputs})
            self.texts.keep_digests(set(filter(None, inputs.values())), [path])

    def changes_since(self, path: str, shown: Mapping[str, str | None]) -> list[Cause]:
        """How a note's inputs differ from those digests."""
        drifts = []
        for now in (
            r for r in self.tracker.readings(path) if r.name in shown and shown[r.name] != r.digest
        ):
            kind = MISSING if not now.digest else EDITED if shown[now.name] else ADDED
            drifts.append(Drift(now.name, kind, Pair(now.name, shown[now.name], now)))
        self._describer.prepare(((path, drift) for drift in drifts), with_diffs=True)
        return [self._describer.describe(path, drift, with_diffs=True) for drift in drifts]

    def explain(self, path: str, most_upstream: int | None = None) -> Explanation:
        record = self.tracker.record(path)
        upstream = [
            found for found in reach([path], self._unsettled_inputs, most_upstream) if found != path
        ]
        return Explanation(
            self.entries([path], with_diffs=True, with_pending=True)[0],
            self.seen(path),
            self.assessment.reviewed(path),
            self.tracker.index.text_of(path, Name.BASIS),
            tuple(self.entries(upstream[:most_upstream], with_diffs=True)),
            commit=record.commit if record else "",
        )

    def seen(self, path: str) -> str:
        """Stands for all that a review would record: the inputs, or for a source its own content."""
        readings = sorted(
            (reading.name, reading.digest or "") for reading in self.tracker.readings(path)
        )
        state = json.dumps(readings or self.tracker.digests.of(path))
        return hashlib.sha256(state.encode()).hexdigest()[:16]

    def _unsettled_inputs(self, path: str) -> list[str]:
        """Unlike `waiting_on`, this goes round a cycle too."""
        statuses = self.assessment.statuses
        inputs = (
            reading.path for reading in self.tracker.readings(path) if reading.path in statuses
        )
        return [found for found in inputs if statuses[found].state not in (CHANGED, DUE)]

    def _also_recorded(self, path: str) -> list[tuple[Drift, bool]]:
        """What a review would record besides the note's drifts, and whether each is merely pending."""
        tracker, status = self.tracker, self.assessment.status(path)
        if not tracker.has_state(path) or path in tracker.unreadable:
            return []
        if status.state == CHANGED:
            return [
                (drift, False)
                for drift in self._own_changes.get(path) or [self._since_record(path)]
            ]
        if status.state == NEW:
            readings = (
                found for found in tracker.readings(path) if found.path not in tracker.unreadable
            )
            return [
                (Drift(reading.name, ADDED, Pair(None, None, reading)), False)
                for reading in readings
            ]
        return [(drift, True) for drift in self._pending(path)]

    def _pending(self, path: str) -> list[Drift]:
        """The unreviewed edits of a note's derived inputs."""
        tracker = self.tracker
        return [
            Drift(pair.reading.name, EDITED, pair)
            for pair in tracker.pairs(path)
            if pair.reading and pair.digest and pair.reading.digest not in (pair.digest, None)
            if not tracker.has_moved(pair)
        ]

    @cached_property
    def _own_changes(self) -> dict[str, list[Drift]]:
        """For each changed input, its changes as its stale readers see them: one for each part."""
        changes: dict[str, dict[str, Drift]] = {}
        for status in self.assessment.statuses.values():
            for drift in status.drifts if status.state == STALE else ():
                if drift.kind == EDITED and drift.pair.reading:
                    changes.setdefault(drift.pair.reading.path, {}).setdefault(drift.input, drift)
        return {path: list(drifts.values()) for path, drifts in changes.items()}

    def _since_record(self, path: str) -> Drift:
        record, reading = self.tracker.record(path), self.tracker.whole(path)
        assert record
        return Drift(reading.name, EDITED, Pair(record.node, record.digest, reading))

    def _entry(self, path: str, causes: list[Cause]) -> Entry:
        tracker, status = self.tracker, self.assessment.status(path)
        waiting_on = tuple(tracker.key(found) for found in status.waiting_on)
        detail = self._overdue(path) if status.state == DUE else tracker.unreadable.get(path, "")
        return Entry(tracker.key(path), path, status.state, waiting_on, tuple(causes), detail)

    def _overdue(self, path: str) -> str:
        interval = self.tracker.index.text_of(path, Name.REVIEW_EVERY)
        if not is_interval(interval):
            return f'review-every "{interval}" is not a time such as 90d, 2w, 6m or 1y'
        reviewed = self.assessment.reviewed(path)
        return f"every {interval}, " + (
            f"last reviewed {reviewed}" if reviewed else "never reviewed"
        )
