"""What each node reads now, set beside what it read at its last review."""

from functools import cached_property
from typing import NamedTuple

from vaultdag.freshness.digests import Digests
from vaultdag.freshness.following import follow
from vaultdag.freshness.ledger import FORMAT_1, UNKNOWN, Record
from vaultdag.graph.components import components
from vaultdag.graph.dag import DECLARED_KINDS, DERIVED, LEAF, PROJECTION
from vaultdag.notes.anchors import heading_key
from vaultdag.notes.kinds import name_of
from vaultdag.notes.properties import Name
from vaultdag.text import fold
from vaultdag.vault.inputs import Input
from vaultdag.vault.vault import Vault

_REWORDABLE = {DERIVED, LEAF}


class Reading(NamedTuple):
    """One direct input, as it stands."""

    name: str  # as the ledger spells it: key, or key#anchor
    path: str  # empty if there is no such file
    anchor: str
    digest: str | None  # None if it is missing


class Pair(NamedTuple):
    """A recorded input and the reading that it has become. Either can be absent."""

    name: str | None
    digest: str | None
    reading: Reading | None


class Survey:
    """Nodes go by path here, which is unique and survives a broken key."""

    def __init__(self, vault: Vault, records: list[Record]) -> None:
        self.vault = vault
        self.graph = graph = vault.graph
        self.digests = Digests(vault)
        upgrade = None
        if any(
            str(digest).startswith(FORMAT_1) for r in records for digest in (r.digest, *r.inputs.values())
        ):
            from vaultdag.freshness.format1 import Upgrade

            upgrade = Upgrade(vault, self.digests)
            records = upgrade.own_digests(records)
        self.records = follow(records, vault, self.digests)
        placed = {record.node for record in self.records.values()}
        self.lost = [record for record in records if record.node not in placed]
        self._inputs = dict(graph.inputs)
        self.unreadable: dict[str, str] = {}  # path: why
        self._add_remembered()
        self._find_unreadable()
        self.keys = {path: graph.keys.get(path) or graph.key_of(path) for path in self._inputs}
        self.keys |= {path: self.records[path].node for path in self.unreadable if path in self.records}
        self._held = {
            name: path for path in self.unreadable for name in (self.keys[path], name_of(self.keys[path]))
        }
        self.projections = {
            path
            for path, (_, kind) in graph.declared.items()
            if kind == PROJECTION and path not in self.unreadable
        }
        self._seen_through = self._see_through_projections()
        self.readings = {path: self._readings(path) for path in self._inputs if path not in self.projections}
        for path, record in self.records.items() if upgrade else ():
            if upgrade and path in self.readings and not self.blocker(path):
                carried = [found for found in graph.entries.get(path, ()) if found.is_carried]
                self.records[path] = upgrade.inputs(path, record, [*self._read_by(path), *carried], self.keys)
                self._inputs[path] = [
                    i for i in self._inputs[path] if not i.is_carried or i.target in self.records[path].inputs
                ]
                self.readings[path] = self._readings(path)

    def needs_review(self, path: str) -> bool:
        """A plain note with no inputs has nothing to be checked against."""
        return path in self.graph.declared or bool(self.readings[path])

    def _add_remembered(self) -> None:
        """A note whose record has inputs stays a node until it is reviewed."""
        held = {record.node for path, record in self.records.items() if path in self.vault.broken}
        for path, record in self.records.items():
            if path in self._inputs or path in self.vault.unchecked:
                continue
            if record.inputs or (record.kind in DECLARED_KINDS and path in self.vault.broken):
                self._inputs[path] = []
        for (
            path,
            record,
        ) in self.records.items():  # a bare name whose file is gone is missing, and no citation
            carried = [found for found in self.graph.entries.get(path, ()) if found.is_carried]
            if carried and path in self._inputs:
                names = {fold(name_of(name)) for name in (*record.inputs, *held)}
                lost = [found for found in carried if fold(name_of(found.target)) in names]
                self._inputs[path] = [*self._inputs[path], *lost]

    def _find_unreadable(self) -> None:
        vault = self.vault
        for path, mark in vault.broken.items():
            # With no record and no sign of being a node, it is tracked as a file, by its text.
            is_node = path in self.graph.declared or bool(self.graph.inputs.get(path))
            is_node = is_node or bool(vault.text_of(path, Name.REVIEW_EVERY))
            if is_node or (path in self.records and path in self._inputs):
                self.unreadable[path] = mark.text
        self.unreadable |= {path: why for path, why in self.digests.faults.items() if path in self._inputs}
        for folder, why in vault.files.faults.items():
            if folder.endswith("/"):
                for record in self.lost:
                    if record.path.startswith(folder):
                        self.records[record.path], self._inputs[record.path] = record, []
                        self.unreadable[record.path] = f"{folder}: {why}"
                self.lost = [record for record in self.lost if not record.path.startswith(folder)]

    def _see_through_projections(self) -> dict[str, tuple[Input, ...]]:
        """For each projection, the inputs that a reader of it has in its place."""
        seen_through: dict[str, tuple[Input, ...]] = {}

        def beneath(path: str) -> list[str]:
            return [found.path for found in self._inputs[path] if self._is_projection(found)]

        for group in components(sorted(self.projections), beneath):
            merged: dict[tuple[str, str], Input] = {}
            for path in group:
                for found in self._inputs[path]:
                    for inner in seen_through.get(found.path, ()) if self._is_projection(found) else [found]:
                        merged.setdefault((inner.path or inner.target, inner.anchor), inner)
            seen_through |= dict.fromkeys(group, tuple(merged.values()))
        return seen_through

    def _is_projection(self, found: Input) -> bool:
        return found.path in self.projections and not found.anchor

    def _read_by(self, reader: str) -> list[Input]:
        return [
            i
            for f in self._inputs[reader]
            for i in (self._seen_through[f.path] if self._is_projection(f) else [f])
        ]

    def _readings(self, reader: str) -> list[Reading]:
        readings: dict[str, Reading] = {}
        for found in self._read_by(reader):
            path = found.path or self._held.get(found.target, "")
            key = self.keys[path] if path else found.target
            name = f"{key}#{found.anchor}" if found.anchor else key
            digest = self.digests.of(path, found.anchor, reader=reader) if path else None
            if path or name not in readings:  # a bare word must not hide the link of the same name
                readings[name] = Reading(name, path, found.anchor, digest)
        return list(readings.values())

    def blocker(self, path: str) -> str | None:
        """The unreadable file that rules out a review of this note: itself, or an input."""
        if not self.unreadable:
            return None
        suspects = (path, *(reading.path for reading in self.readings.get(path, ())))
        return next((suspect for suspect in suspects if suspect in self.unreadable), None)

    def pairs(self, path: str) -> list[Pair]:
        """Match a note's readings to its recorded inputs, through renames."""
        recorded = dict(self.records[path].inputs) if path in self.records else {}
        readings = self.readings[path]
        names = {reading.name: reading.name for reading in readings if reading.name in recorded}
        if len(names) < min(len(readings), len(recorded)):
            olds = {name: digest for name, digest in recorded.items() if name not in names}
            names |= self._renamed(olds, [reading for reading in readings if reading.name not in names])
        pairs = [
            Pair(names[r.name], recorded.pop(names[r.name]), r) if r.name in names else Pair(None, None, r)
            for r in readings
        ]
        return pairs + [Pair(name, digest, None) for name, digest in recorded.items()]

    def _renamed(self, olds: dict[str, str | None], readings: list[Reading]) -> dict[str, str]:
        """The recorded name of each reading that has one, by the strongest clue that they share."""
        by_clue: dict[tuple[object, ...], list[str]] = {}
        for name, digest in olds.items():
            key, anchor = (name, "") if name in self._new_keys else name.partition("#")[::2]
            part = heading_key(anchor)
            clues: list[tuple[object, ...]] = [("key", fold(self._new_keys.get(key, key)), part)]
            if not self._exists(key):
                clues += [("content", digest, part), ("name", fold(name_of(key)), part, digest is None)]
            elif digest is None:
                clues.append(("name", fold(name_of(key)), part, True))
            for clue in clues:
                by_clue.setdefault(clue, []).append(name)
        names: dict[str, str] = {}
        for reading in readings:
            key, part = (
                self.keys.get(reading.path) or reading.name.partition("#")[0],
                heading_key(reading.anchor),
            )
            clues = [("key", fold(key), part), ("name", fold(name_of(key)), part, reading.digest is not None)]
            if reading.digest and reading.path not in self.records:
                clues.insert(1, ("content", reading.digest, part))
            found = next((by_clue[clue][0] for clue in clues if len(by_clue.get(clue, ())) == 1), None)
            if found in olds:
                names[reading.name] = found
                del olds[found]
        return names

    @cached_property
    def _new_keys(self) -> dict[str, str]:
        return {record.node: self.graph.key_of(path) for path, record in self.records.items()}

    def _exists(self, key: str) -> bool:
        resolver = self.vault.resolver
        return bool(self.graph.path_of(key) or resolver.at(key) or resolver.at(f"{key}.md"))

    def has_moved(self, pair: Pair) -> bool:
        """Whether a change to an input that is there on both sides makes its reader stale."""
        reading = pair.reading
        if reading is None or pair.digest == reading.digest:
            return False
        own = self.records.get(reading.path)
        if own and not reading.anchor and {own.kind, self.graph.kind_of(reading.path)} <= _REWORDABLE:
            return pair.digest != own.digest or own.digest == UNKNOWN  # its edits count once reviewed
        return True
