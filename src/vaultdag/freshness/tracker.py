"""What each node reads now, set beside what it read at its last review."""

from collections.abc import Iterable
from functools import cached_property
from typing import TYPE_CHECKING, NamedTuple

from vaultdag.freshness.renames import Placement
from vaultdag.graph.dag import DECLARED_KINDS, DERIVED, LEAF, PROJECTION, reach
from vaultdag.index.index import Index
from vaultdag.index.inputs import Input
from vaultdag.index.store import Cell, Table
from vaultdag.index.terms import stem
from vaultdag.ledger.digests import Digests
from vaultdag.ledger.ledger import UNKNOWN, Ledger, Record
from vaultdag.syntax.anchors import heading_key
from vaultdag.syntax.file_names import name_of, with_anchor
from vaultdag.syntax.properties import Name
from vaultdag.text import fold, nfc

if TYPE_CHECKING:
    from vaultdag.ledger.format1 import Upgrade

_REWORDABLE = {DERIVED, LEAF}
_FOLLOWER = "freshness"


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


ADDED, REMOVED, MISSING, EDITED = "added", "removed", "missing", "edited"


class Drift(NamedTuple):
    """One way in which a note's inputs are not as they were reviewed."""

    input: str
    kind: str
    pair: Pair


class Tracker:
    """Nodes go by path here, which is unique and survives a broken key.

    Making one catches up with the index's delta. Nodes that match their records are then left alone,
    and the rest are `suspects`.
    """

    def __init__(self, index: Index, ledger: Ledger) -> None:
        self.index, self.ledger, self.digests = index, ledger, Digests(index)
        self._placement = placement = Placement(index, ledger, self.digests)
        self.record, self.followed, self.lost = placement.record, placement.followed, placement.lost
        self._suspects: Table[bool] = index.store.table("suspects")
        self.unkept: Cell[set[str]] = Cell(
            index.store, "unkept", set()
        )  # whose inputs may lack snapshots
        self.unreadable: dict[str, str] = {}  # path: why
        self._readings: dict[str, list[Reading]] = {}
        self.examined = self._catch_up()

    @property
    def fates(self) -> dict[str, str]:
        """For each recorded path that a note has left: where it went, or nothing if it was deleted."""
        renamed = {
            record.path: path for path, record in self.followed.items() if record.path != nfc(path)
        }
        return {record.path: "" for record in self.lost} | renamed

    @cached_property
    def suspects(self) -> list[str]:
        return sorted({*self._suspects, *self.followed, *self.unreadable})

    def is_node(self, path: str) -> bool:
        """A note whose record has inputs stays a node until it is reviewed."""
        if path in self.index.nodes or path in self.unreadable:
            return True
        record = None if path in self.index.unchecked else self.record(path)
        was_declared = record and record.kind in DECLARED_KINDS and path in self.index.broken
        return bool(was_declared or (record and record.inputs))

    def is_projection(self, path: str) -> bool:
        return (
            self.index.declared.get(path, ("", ""))[1] == PROJECTION and path not in self.unreadable
        )

    def has_state(self, path: str) -> bool:
        return self.is_node(path) and not self.is_projection(path)

    def needs_review(self, path: str) -> bool:
        """A plain note with no inputs has nothing to be checked against."""
        return path in self.index.declared or bool(self.readings(path))

    def key(self, path: str) -> str:
        """An unreadable note keeps the key in its record."""
        record = self.record(path) if path in self.unreadable else None
        return record.node if record else self.index.key_of(path)

    def readings(self, reader: str) -> list[Reading]:
        if reader not in self._readings:
            readings: dict[str, Reading] = {}
            for found in self._read_by(reader) if self.has_state(reader) else ():
                path = found.path or self._held.get(found.target, "")
                key = self.key(path) if path else found.target
                name = with_anchor(key, found.anchor)
                digest = self.digests.of(path, found.anchor, reader=reader) if path else None
                if (
                    path or name not in readings
                ):  # a bare word must not hide the link of the same name
                    readings[name] = Reading(name, path, found.anchor, digest)
            self._readings[reader] = list(readings.values())
        return self._readings[reader]

    def whole(self, path: str) -> Reading:
        """A file as a reader of all of it would see it."""
        return Reading(self.key(path), path, "", self.digests.of(path))

    def present(self, reader: str) -> dict[str, str | None]:
        """The digests that a review would record now."""
        return {reading.name: reading.digest for reading in self.readings(reader)}

    def blocker(self, path: str) -> str | None:
        """The unreadable file that rules out a review of this note: itself, or an input."""
        suspects = (
            (path, *(reading.path for reading in self.readings(path))) if self.unreadable else ()
        )
        return next((suspect for suspect in suspects if suspect in self.unreadable), None)

    def pairs(self, path: str) -> list[Pair]:
        """Match a note's readings to its recorded inputs, through renames."""
        recorded = dict(record.inputs) if (record := self.record(path)) else {}
        readings = self.readings(path)
        names = {reading.name: reading.name for reading in readings if reading.name in recorded}
        if len(names) < min(len(readings), len(recorded)):
            olds = {name: digest for name, digest in recorded.items() if name not in names}
            names |= self._renamed(
                olds, [reading for reading in readings if reading.name not in names]
            )
        pairs = [
            Pair(names[r.name], recorded.pop(names[r.name]), r)
            if r.name in names
            else Pair(None, None, r)
            for r in readings
        ]
        return pairs + [Pair(name, digest, None) for name, digest in recorded.items()]

    def has_moved(self, pair: Pair) -> bool:
        """Whether a change to an input that is there on both sides makes its reader stale."""
        reading = pair.reading
        if reading is None or pair.digest == reading.digest:
            return False
        own = self.record(reading.path)
        if (
            own
            and not reading.anchor
            and {own.kind, self.index.kind_of(reading.path)} <= _REWORDABLE
        ):
            return (
                pair.digest != own.digest or own.digest == UNKNOWN
            )  # its edits count once reviewed
        return True

    def _catch_up(self) -> set[str]:
        """Returns the paths that it looked at."""
        index, delta = self.index, self.index.unseen_by(_FOLLOWER)
        edited = self.digests.forget(delta)
        nodes, paths = self.ledger.take_changes(everything=delta is None)
        paths |= edited | ({*index.nodes, *self._suspects} if delta is None else delta.nodes)
        spreading = edited | {path for path in paths if index.kind_of(path) == PROJECTION}
        paths.update(*map(index.readers, spreading | self._projections_over(spreading)))
        parts = [
            (found.path, found.anchor)
            for path in paths
            for found in index.inputs(path)
            if found.path
        ]
        self.digests.load([*((path, "") for path in paths if path in index.nodes), *parts])
        for pattern in filter(index.is_glob, paths):
            self.digests.of(pattern)  # so that its faults are known
        self._placement.update(paths, nodes, self._upgraded)
        self._find_unreadable()
        for path, record in list(self.followed.items()):
            if record.is_of_format_1 and self.has_state(path) and not self.blocker(path):
                listed = self._read_by(path) + [
                    found for found in index.entries(path) if found.is_carried
                ]
                self.followed[path] = self._upgrade.inputs(path, record, listed, self.key)
                self._readings.pop(path, None)
        for path in paths:
            self._suspects.put(path, self._is_suspect(path))
        if paths:
            self.unkept.set(self.unkept.get() | paths)
        index.mark_seen(_FOLLOWER)
        return paths

    def _projections_over(self, paths: Iterable[str]) -> set[str]:
        def projections(path: str) -> list[str]:
            return [
                reader
                for reader in self.index.readers(path)
                if self.index.kind_of(reader) == PROJECTION
            ]

        return set(reach(paths, projections)) if self.index.declared else set()

    def _is_suspect(self, path: str) -> bool:
        """Whether its state may be other than fresh, or may become so though it is not touched."""
        is_periodic = path in self.index.filed.of(Name.REVIEW_EVERY)
        if path in self.followed or path in self.index.broken or is_periodic:
            return path in self.followed or self.is_node(path)
        record, readings = self.record(path), self.present(path)
        if record is None or not record.reviewed:
            return self.is_node(path) and (
                self.needs_review(path) or bool(record and record.inputs)
            )
        is_edited = record.digest != self.digests.of(path)
        return (
            is_edited
            or record.inputs != readings
            or None in readings.values()
            or bool(self.blocker(path))
        )

    def _find_unreadable(self) -> None:
        index = self.index
        for path in index.broken:
            # With no record and no sign of being a node, it is tracked as a file, by its text.
            is_node = (
                path in index.declared
                or index.inputs(path)
                or index.text_of(path, Name.REVIEW_EVERY)
            )
            if is_node or (self.record(path) and self.is_node(path)):
                self.unreadable[path] = index.fault(path).text
        self.unreadable |= {
            path: why for path, why in self.digests.faults.items() if self.is_node(path)
        }
        for folder, why in index.faults.items():
            for record in [
                r for r in self.lost if folder.endswith("/") and r.path.startswith(folder)
            ]:
                self.lost.remove(record)
                self.followed[record.path], self.unreadable[record.path] = (
                    record,
                    f"{folder}: {why}",
                )
        keys = {path: self.key(path) for path in sorted(self.unreadable)}
        self._held = {name: path for path, key in keys.items() for name in (key, name_of(key))}

    def _read_by(self, reader: str) -> list[Input]:
        """A projection is seen through. A bare name whose file is gone is missing, and no citation."""
        index, record = self.index, self.record(reader)
        recorded = set(map(stem, record.inputs)) if record else set()
        gone = [i for i in index.entries(reader) if i.is_carried and stem(i.target) in recorded]
        pending, read, opened = (index.inputs(reader) + gone)[::-1], [], set()
        while pending:
            found = pending.pop()
            if found.anchor or not self.is_projection(found.path):
                read.append(found)
            elif found.path not in opened:
                opened.add(found.path)
                pending += index.inputs(found.path)[::-1]
        return read

    def _upgraded(self, records: list[Record]) -> list[Record]:
        return (
            self._upgrade.own_digests(records)
            if any(r.is_of_format_1 for r in records)
            else records
        )

    @cached_property
    def _upgrade(self) -> "Upgrade":
        from vaultdag.ledger.format1 import Upgrade

        return Upgrade(self.index, self.digests)

    def _renamed(self, olds: dict[str, str | None], readings: list[Reading]) -> dict[str, str]:
        """The recorded name of each reading that has one, by the strongest clue that they share."""
        by_clue: dict[tuple[object, ...], list[str]] = {}
        for name, digest in olds.items():
            key, anchor = (name, "") if self.ledger.get(name) else name.partition("#")[::2]
            part = heading_key(anchor)
            clues: list[tuple[object, ...]] = [("key", fold(self._new_keys.get(key, key)), part)]
            if not (
                self.index.path_of(key)
                or self.index.file_at(key)
                or self.index.file_at(f"{key}.md")
            ):
                clues += [
                    ("content", digest, part),
                    ("name", fold(name_of(key)), part, digest is None),
                ]
            elif digest is None:
                clues.append(("name", fold(name_of(key)), part, True))
            for clue in clues:
                by_clue.setdefault(clue, []).append(name)
        names: dict[str, str] = {}
        for reading in readings:
            key = self.key(reading.path) if reading.path else reading.name.partition("#")[0]
            part = heading_key(reading.anchor)
            clues = [
                ("key", fold(key), part),
                ("name", fold(name_of(key)), part, reading.digest is not None),
            ]
            if reading.digest and not self.record(reading.path):
                clues.insert(1, ("content", reading.digest, part))
            found = next(
                (by_clue[clue][0] for clue in clues if len(by_clue.get(clue, ())) == 1), None
            )
            if found in olds:
                names[reading.name] = found
                del olds[found]
        return names

    @cached_property
    def _new_keys(self) -> dict[str, str]:
        return {record.node: self.index.key_of(path) for path, record in self.followed.items()}
