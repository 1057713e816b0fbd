"""The review queue, and the explanation of one note's place in it."""

import hashlib
import json
from collections.abc import Callable
from dataclasses import dataclass, replace
from datetime import date
from functools import cached_property

from vaultdag.freshness.causes import Cause, Describer
from vaultdag.freshness.states import (
    ADDED,
    CHANGED,
    DUE,
    EDITED,
    NEW,
    REVIEWABLE,
    STALE,
    WAITING,
    Assessment,
    Drift,
)
from vaultdag.freshness.survey import Pair, Reading
from vaultdag.freshness.texts import Texts
from vaultdag.graph.dag import reach
from vaultdag.notes.facts import Role
from vaultdag.notes.interval import is_interval
from vaultdag.vault.vault import Vault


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


@dataclass(frozen=True)
class Queue:
    nodes: tuple[Entry, ...]  # what is not fresh, upstream first
    node_count: int
    baseline: bool  # there is nothing to compare with
    updated: bool = False
    skipped: tuple[str, ...] = ()  # by the update, for being unreadable or reading something that is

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


class Freshness:
    """Answers about one vault at one moment."""

    def __init__(self, vault: Vault, today: date) -> None:
        self.assessment = Assessment(vault, today)
        self.survey = self.assessment.survey
        self.texts = Texts(self.survey)
        self._describer = Describer(self.survey, self.texts)

    @cached_property
    def queue(self) -> Queue:
        assessment = self.assessment
        paths = [] if assessment.is_baseline else list(assessment.statuses)
        return Queue(tuple(self.entries(paths)), len(self.survey.vault.dag), assessment.is_baseline)

    def queue_for_update(self, has_path: Callable[[str], bool]) -> Queue:
        """Reviewing a derived note and its reader together passes its edits on unseen, so they are named."""
        queue = self.queue.narrowed(has_path)
        listed = {entry.path for entry in queue.nodes}
        entries = []
        for entry in queue.nodes:
            pending = self._pending(entry.path) if entry.state in (STALE, WAITING, DUE) else []
            drifts = [drift for drift in pending if drift.pair.reading and drift.pair.reading.path in listed]
            self._describer.prepare(((entry.path, drift) for drift in drifts), with_diffs=False)
            extra = (self._describer.describe(entry.path, d, with_diffs=False, pending=True) for d in drifts)
            entries.append(replace(entry, causes=(*entry.causes, *extra)) if drifts else entry)
        return replace(queue, nodes=tuple(entries))

    def entries(self, paths: list[str], *, with_diffs: bool = False) -> list[Entry]:
        drifts = {path: self.assessment.status(path).drifts for path in paths}
        self._describer.prepare(((p, drift) for p in paths for drift in drifts[p]), with_diffs=with_diffs)
        describe = self._describer.describe
        return [
            self._entry(path, [describe(path, drift, with_diffs=with_diffs) for drift in drifts[path]])
            for path in paths
        ]

    def explain(self, path: str, most_upstream: int | None = None) -> Explanation:
        status = self.assessment.status(path)
        shown = [(drift, False) for drift in status.drifts] + self._also_recorded(path)
        self._describer.prepare(((path, drift) for drift, _ in shown), with_diffs=True)
        causes = [self._describer.describe(path, d, with_diffs=True, pending=pending) for d, pending in shown]
        upstream = [found for found in reach([path], self._unsettled_inputs, most_upstream) if found != path]
        return Explanation(
            self._entry(path, causes),
            self.seen(path),
            self.assessment.reviewed(path),
            self.survey.vault.text_of(path, Role.BASIS),
            tuple(self.entries(upstream[:most_upstream], with_diffs=True)),
        )

    def seen(self, path: str) -> str:
        """Stands for all that a review would record: the inputs, or for a source its own content."""
        readings = sorted(
            (reading.name, reading.digest or "") for reading in self.survey.readings.get(path, ())
        )
        state = json.dumps(readings or self.survey.digests.of(path))
        return hashlib.sha256(state.encode()).hexdigest()[:16]

    def _unsettled_inputs(self, path: str) -> list[str]:
        """Unlike `waiting_on`, this goes round a cycle too."""
        inputs = (reading.path for reading in self.survey.readings.get(path, ()))
        statuses = self.assessment.statuses
        return [
            found for found in inputs if found in statuses and statuses[found].state not in (CHANGED, DUE)
        ]

    def _also_recorded(self, path: str) -> list[tuple[Drift, bool]]:
        """What a review would record besides the note's drifts, and whether each is merely pending."""
        survey, status = self.survey, self.assessment.status(path)
        if path not in survey.readings or path in survey.unreadable:
            return []
        if status.state == CHANGED:
            return [(drift, False) for drift in self._own_changes.get(path) or [self._since_record(path)]]
        if status.state == NEW:
            readings = (reading for reading in survey.readings[path] if reading.path not in survey.unreadable)
            return [(Drift(reading.name, ADDED, Pair(None, None, reading)), False) for reading in readings]
        return [(drift, True) for drift in self._pending(path)]

    def _pending(self, path: str) -> list[Drift]:
        """The unreviewed edits of a note's derived inputs."""
        survey = self.survey
        return [
            Drift(pair.reading.name, EDITED, pair)
            for pair in survey.pairs(path)
            if pair.reading and pair.digest and pair.reading.digest not in (pair.digest, None)
            if not survey.has_moved(pair)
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
        record, key = self.survey.records[path], self.survey.keys[path]
        reading = Reading(key, path, "", self.survey.digests.of(path))
        return Drift(key, EDITED, Pair(record.node, record.digest, reading))

    def _entry(self, path: str, causes: list[Cause]) -> Entry:
        survey, status = self.survey, self.assessment.status(path)
        waiting_on = tuple(survey.keys[found] for found in status.waiting_on)
        detail = self._overdue(path) if status.state == DUE else survey.unreadable.get(path, "")
        key = survey.keys.get(path) or survey.graph.key_of(path)
        return Entry(key, path, status.state, waiting_on, tuple(causes), detail)

    def _overdue(self, path: str) -> str:
        interval = self.survey.vault.text_of(path, Role.REVIEW_EVERY)
        if not is_interval(interval):
            return f'review-every "{interval}" is not a time such as 90d, 2w, 6m or 1y'
        reviewed = self.assessment.reviewed(path)
        return f"every {interval}, " + (f"last reviewed {reviewed}" if reviewed else "never reviewed")
