"""The state of every node, upstream first."""

from collections.abc import Iterable
from datetime import date
from functools import cached_property
from typing import NamedTuple

from vaultdag.freshness.stamp_import import tracker_of
from vaultdag.freshness.tracker import ADDED, EDITED, MISSING, REMOVED, Drift
from vaultdag.graph.components import components
from vaultdag.graph.dag import SOURCE, reach
from vaultdag.index.index import Index
from vaultdag.syntax.interval import due_date
from vaultdag.syntax.properties import Name

STATES = ("changed", "stale", "waiting", "new", "due", "unreadable")
CHANGED, STALE, WAITING, NEW, DUE, UNREADABLE = STATES
MOST_PRESSING = (UNREADABLE, STALE, NEW, DUE, WAITING, CHANGED)
FRESH = "fresh"
REVIEWABLE = (STALE, NEW, DUE)


class Status(NamedTuple):
    state: str
    waiting_on: list[str]  # paths
    drifts: list[Drift]


class Assessment:
    def __init__(self, index: Index, today: date) -> None:
        self.today = today
        self.tracker = tracker_of(index)
        self.is_baseline = not self.tracker.ledger.exists

    def status(self, path: str) -> Status:
        return self.statuses.get(path) or Status(FRESH, [], [])

    def reviewed(self, path: str) -> str | None:
        record = self.tracker.record(path)
        return record and record.reviewed

    def due(self, path: str) -> date | None:
        """When `review-every` runs out. Never reviewed, or with an interval that makes no sense, it has."""
        if not (interval := self.tracker.index.text_of(path, Name.REVIEW_EVERY)):
            return None
        reviewed = self.reviewed(path)
        return (reviewed and due_date(date.fromisoformat(reviewed), interval)) or date.min

    @cached_property
    def statuses(self) -> dict[str, Status]:
        """Of the nodes that are not fresh."""
        tracker = self.tracker
        suspects = list(filter(tracker.has_state, tracker.suspects))
        drifts = {path: found for path in suspects if (found := self._drifts(path))}
        own = {path: state for path in suspects if (state := self._own_state(path, drifts))}
        changed = self._changed(drifts, suspects)
        due = {path for path in suspects if (self.due(path) or date.max) <= self.today}
        blocking = {*own, *filter(tracker.blocker, suspects)}
        downstream = filter(tracker.has_state, reach(blocking, tracker.index.readers))
        concerned = blocking.union(changed, due, downstream)
        inputs = {
            path: [r.path for r in tracker.readings(path) if r.path in concerned]
            for path in concerned
        }
        unsettled: set[str] = set()
        depths: dict[str, int] = {}
        statuses: dict[str, Status] = {}
        for group in components(concerned, inputs.__getitem__):
            waits = {
                path: [found for found in inputs[path] if found in unsettled] for path in group
            }
            is_blocked = any(waits[path] or path in own for path in group)
            depth = 1 + max(
                (depths.get(found, 0) for path in group for found in inputs[path]), default=0
            )
            for path in group:
                depths[path] = depth if tracker.readings(path) else 0
                unblocked = CHANGED if path in changed else DUE * (path in due)
                if state := own.get(path) or (WAITING if is_blocked else unblocked):
                    statuses[path] = Status(
                        state, list(dict.fromkeys(waits[path])), drifts.get(path, [])
                    )
            if is_blocked:
                unsettled.update(group)
        return dict(
            sorted(statuses.items(), key=lambda item: (depths[item[0]], tracker.key(item[0])))
        )

    def _own_state(self, path: str, drifts: dict[str, list[Drift]]) -> str | None:
        tracker = self.tracker
        if path in tracker.unreadable:
            return UNREADABLE
        if not self.reviewed(path) and tracker.needs_review(path):
            return NEW
        return STALE if path in drifts else None

    def _drifts(self, path: str) -> list[Drift]:
        tracker = self.tracker
        record = tracker.record(path)
        if record is None or not record.reviewed or path in tracker.unreadable:
            return []
        if record.inputs == tracker.present(path):
            return []
        drifts = []
        for pair in tracker.pairs(path):
            name, digest, reading = pair
            if reading is None:
                if not tracker.blocker(
                    path
                ):  # behind a broken projection it may well still be listed
                    drifts.append(Drift(name or "", REMOVED, pair))
            elif reading.path in tracker.unreadable:
                continue
            elif reading.digest is None:
                if name is None or digest is not None:
                    drifts.append(Drift(name or reading.name, MISSING if name else ADDED, pair))
            elif digest is None:
                drifts.append(Drift(reading.name, ADDED, pair))
            elif tracker.has_moved(pair):
                drifts.append(Drift(reading.name, EDITED, pair))
        return drifts

    def _changed(self, drifts: dict[str, list[Drift]], suspects: list[str]) -> set[str]:
        tracker = self.tracker
        edited = (
            drift.pair.reading
            for found in drifts.values()
            for drift in found
            if drift.kind == EDITED
        )
        changed = {
            r.path
            for r in edited
            if r and tracker.has_state(r.path) and not tracker.readings(r.path)
        }
        for path in suspects:
            record = tracker.record(path) if tracker.index.kind_of(path) == SOURCE else None
            if record and record.digest != tracker.digests.of(path) and not self._is_read(path):
                changed.add(path)
        return changed

    def _is_read(self, path: str) -> bool:
        def readers(found: str) -> Iterable[str]:
            is_seen_through = found == path or self.tracker.is_projection(found)
            return self.tracker.index.readers(found) if is_seen_through else ()

        return any(map(self.tracker.has_state, reach([path], readers)))
