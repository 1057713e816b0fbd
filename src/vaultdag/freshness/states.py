"""The state of every node, upstream first."""

from datetime import date
from functools import cached_property
from typing import NamedTuple

from vaultdag.freshness.ledger import Ledger, load_ledger
from vaultdag.freshness.stamp import records_from_stamp
from vaultdag.freshness.survey import Pair, Survey
from vaultdag.graph.components import components
from vaultdag.graph.dag import SOURCE
from vaultdag.notes.interval import due_date
from vaultdag.notes.properties import Name
from vaultdag.vault.vault import Vault

CHANGED, STALE, WAITING, NEW, DUE, UNREADABLE = STATES = (
    "changed",
    "stale",
    "waiting",
    "new",
    "due",
    "unreadable",
)
FRESH = "fresh"
REVIEWABLE = (STALE, NEW, DUE)

ADDED, REMOVED, MISSING, EDITED = "added", "removed", "missing", "edited"


class Drift(NamedTuple):
    """One way in which a note's inputs are not as they were reviewed."""

    input: str
    kind: str
    pair: Pair


class Status(NamedTuple):
    state: str
    waiting_on: list[str]  # paths
    drifts: list[Drift]


class Assessment:
    def __init__(self, vault: Vault, today: date, ledger: Ledger | None = None) -> None:
        self.today = today
        self.ledger = ledger or load_ledger(vault.root)
        if not self.ledger.exists and (imported := records_from_stamp(vault, today)) is not None:
            self.ledger = Ledger({}, imported, exists=True)
        self.is_baseline = not self.ledger.exists
        self.survey = Survey(vault, self.ledger.records)

    def status(self, path: str) -> Status:
        return self.statuses.get(path) or Status(FRESH, [], [])

    def reviewed(self, path: str) -> str | None:
        record = self.survey.records.get(path)
        return record and record.reviewed

    def due(self, path: str) -> date | None:
        """When `review-every` runs out. Never reviewed, or with an interval that makes no sense, it has."""
        interval = self.survey.vault.text_of(path, Name.REVIEW_EVERY)
        if not interval:
            return None
        reviewed = self.reviewed(path)
        return (reviewed and due_date(date.fromisoformat(reviewed), interval)) or date.min

    @cached_property
    def statuses(self) -> dict[str, Status]:
        """Of the nodes that are not fresh."""
        readings = self.survey.readings
        drifts = {path: found for path in readings if (found := self._drifts(path))}
        own = {path: state for path in readings if (state := self._own_state(path, drifts))}
        inputs = {path: [r.path for r in found if r.path in readings] for path, found in readings.items()}
        changed = self._changed(drifts)
        periodic = self.survey.vault.valued(Name.REVIEW_EVERY)
        unsettled: set[str] = set()
        depths: dict[str, int] = {}
        statuses: dict[str, Status] = {}
        for group in components(readings, inputs.__getitem__) if own or changed or periodic else ():
            waits = {path: [found for found in inputs[path] if found in unsettled] for path in group}
            is_blocked = any(waits[path] or path in own for path in group)
            depth = 1 + max((depths.get(found, 0) for path in group for found in inputs[path]), default=0)
            for path in group:
                depths[path] = depth
                state = own.get(path) or (WAITING if is_blocked else CHANGED if path in changed else None)
                if not state and path in periodic and (self.due(path) or date.max) <= self.today:
                    state = DUE
                if state:
                    statuses[path] = Status(state, list(dict.fromkeys(waits[path])), drifts.get(path, []))
            if is_blocked:
                unsettled.update(group)
        keys = self.survey.keys
        return {
            path: statuses[path] for path in sorted(statuses, key=lambda path: (depths[path], keys[path]))
        }

    def _own_state(self, path: str, drifts: dict[str, list[Drift]]) -> str | None:
        survey = self.survey
        if path in survey.unreadable:
            return UNREADABLE
        if not self.reviewed(path) and survey.needs_review(path):
            return NEW
        return STALE if path in drifts else None

    def _drifts(self, path: str) -> list[Drift]:
        survey = self.survey
        record = survey.records.get(path)
        if record is None or not record.reviewed or path in survey.unreadable:
            return []
        if record.inputs == {reading.name: reading.digest for reading in survey.readings[path]}:
            return []
        drifts = []
        for pair in survey.pairs(path):
            name, digest, reading = pair
            if reading is None:
                if not survey.blocker(path):  # behind a broken projection it may well still be listed
                    drifts.append(Drift(name or "", REMOVED, pair))
            elif reading.path in survey.unreadable:
                continue
            elif reading.digest is None:
                if name is None or digest is not None:
                    drifts.append(Drift(name or reading.name, MISSING if name else ADDED, pair))
            elif digest is None:
                drifts.append(Drift(reading.name, ADDED, pair))
            elif survey.has_moved(pair):
                drifts.append(Drift(reading.name, EDITED, pair))
        return drifts

    def _changed(self, drifts: dict[str, list[Drift]]) -> set[str]:
        survey = self.survey
        edited = (drift.pair.reading for found in drifts.values() for drift in found if drift.kind == EDITED)
        changed = {
            reading.path for reading in edited if reading and not survey.readings.get(reading.path, True)
        }
        read = {reading.path for found in survey.readings.values() for reading in found}
        for path, (_, kind) in survey.graph.declared.items():
            record = survey.records.get(path) if kind == SOURCE and path not in read else None
            if record and record.digest != survey.digests.of(path):
                changed.add(path)
        return changed
