"""What each node reads now, set beside what it read at its last review."""

from functools import cached_property

from vaultdag.freshness.input_renames import InputMatcher
from vaultdag.freshness.inputs import CurrentInput, InputPair
from vaultdag.freshness.invalidation import Invalidated
from vaultdag.freshness.renames import RecordMatcher
from vaultdag.freshness.retirement import find_retired
from vaultdag.graph.dag import DECLARED_KINDS, NodeKind
from vaultdag.index.delta import Subscriber
from vaultdag.index.entry import Entry
from vaultdag.index.index import Index
from vaultdag.index.schema import TrackerTables
from vaultdag.index.terms import HasProperty, stem
from vaultdag.ledger.digests import WHOLE_FILE, Digests
from vaultdag.ledger.ledger import Ledger
from vaultdag.ledger.records import UNKNOWN, InputDigests, Record
from vaultdag.syntax.file_names import is_base, name_of, with_anchor
from vaultdag.syntax.properties import PropertyName
from vaultdag.text import nfc

# The kinds of node whose edits reach their readers only once they have been reviewed.
KINDS_PASSED_ON_BY_REVIEW = (NodeKind.DERIVED, NodeKind.LEAF)


class Tracker:
    """Gives each node's record and present inputs. `load_tracker` makes one that is ready to use.

    Nodes are named by path here, since a path is unique and survives a broken key.

    Attributes:
        unreadable: Why each unreadable node cannot be read, by path.
        rechecked_paths: The paths that `catch_up` looked at.
        paths_to_snapshot: The notes whose reviewed inputs may have no snapshots yet.
    """

    def __init__(self, index: Index, ledger: Ledger, digests: Digests) -> None:
        self.index = index
        self.ledger = ledger
        self.digests = digests
        self.unreadable: dict[str, str] = {}
        self.rechecked_paths: set[str] = set()
        tables = index.open_tables(TrackerTables)
        self.paths_to_snapshot = tables.needing_snapshots
        self._records = RecordMatcher(index, ledger, digests)
        self._paths_to_check = tables.paths_to_check
        self._retired = tables.retired
        # The paths of the unreadable nodes, by the names that entries may still call them.
        self._unreadable_by_name: dict[str, str] = {}
        self._inputs: dict[str, list[CurrentInput]] = {}

    def catch_up(self, invalidated: Invalidated) -> None:
        """Match records to notes, look again at what is invalidated, and mark the delta as seen."""
        paths = self._records.catch_up(invalidated.paths, invalidated.keys)
        self._note_unreadable_nodes()
        periodic = self.index.files_with(HasProperty(PropertyName.REVIEW_EVERY), among=paths)
        retired = find_retired(self.index, paths)
        for path in paths:
            self._retired.put(path, path in retired)
            self._paths_to_check.put(path, self._needs_checking(path, is_periodic=path in periodic))
        if paths:
            self.paths_to_snapshot.set(self.paths_to_snapshot.get() | paths)
        self.rechecked_paths = paths
        self.index.mark_caught_up(Subscriber.TRACKER)

    # Records

    @property
    def rematched_records(self) -> dict[str, Record]:
        """The records that differ from their notes, as after a rename, by the note's path."""
        return self._records.rematched

    @property
    def unmatched_records(self) -> list[Record]:
        """The records that belong to no note."""
        return self._records.unmatched

    @property
    def moves(self) -> dict[str, str | None]:
        """Where the note went from each recorded path that it has left. None if it was deleted."""
        moves: dict[str, str | None] = {record.path: None for record in self.unmatched_records}
        for path, record in self.rematched_records.items():
            if record.path != nfc(path):
                moves[record.path] = path
        return moves

    def record_of(self, path: str) -> Record | None:
        """Return the record that belongs to the file at a path, following renames."""
        return self._records.record_of(path)

    def replace_rematched_record(self, path: str, record: Record) -> None:
        """Use another record for a rematched note from now on. Nothing stored is changed."""
        self._records.rematched[path] = record
        self._inputs.pop(path, None)

    # Nodes

    @cached_property
    def paths_to_check(self) -> list[str]:
        """The sorted paths that may not be fresh. Every other node matches its record."""
        return sorted({*self._paths_to_check, *self.rematched_records, *self.unreadable})

    def key_of(self, path: str) -> str:
        """Return a node's key. An unreadable note keeps the key in its record."""
        record = self.record_of(path) if path in self.unreadable else None
        return record.node if record else self.index.key_of(path)

    def is_node(self, path: str) -> bool:
        """Return whether a file is in the graph, or must be treated as if it still were.

        A note that has lost its inputs stays a node until it is reviewed, and a declared node
        stays one while it is broken.
        """
        if self.index.is_node(path) or path in self.unreadable:
            return True
        if path in self.index.unchecked:
            return False
        record = self.record_of(path)
        if record is None:
            return False
        return bool(record.inputs) or (record.kind in DECLARED_KINDS and path in self.index.broken)

    def is_projection(self, path: str) -> bool:
        """Return whether a file is a readable projection, whose readers see through it."""
        return (
            self.index.is_declared(path)
            and self.index.kind_of(path) == NodeKind.PROJECTION
            and path not in self.unreadable
        )

    def has_state(self, path: str) -> bool:
        """Return whether a file can be fresh, stale and so on: any node but a projection can."""
        return self.is_node(path) and not self.is_projection(path)

    def is_retired(self, path: str) -> bool:
        """Return whether a note is kept out of the queue. One that is unreadable never is."""
        return path in self._retired and path not in self.unreadable

    @property
    def retired_count(self) -> int:
        """How many nodes are retired."""
        return sum(self.is_retired(path) and self.has_state(path) for path in self._retired)

    def can_be_queued(self, path: str) -> bool:
        """Return whether a file has a state, and is not retired."""
        return self.has_state(path) and not self.is_retired(path)

    def requires_first_review(self, path: str) -> bool:
        """Return whether a node is `new` until it is reviewed: it is declared, or has inputs."""
        return self.index.is_declared(path) or bool(self.inputs_of(path))

    def find_blocker(self, path: str) -> str | None:
        """Return the unreadable file that rules out a review of a note: itself, or an input."""
        if not self.unreadable:
            return None
        if path in self.unreadable:
            return path
        for current in self.inputs_of(path):
            if current.path in self.unreadable and not self.is_spared(current):
                return current.path
        return None

    def is_spared(self, current: CurrentInput) -> bool:
        """Return whether an input can be read, although some other view of its base cannot run."""
        if current.path is None or current.path not in self.unreadable:
            return False
        return is_base(current.path) and current.digest is not None

    # Inputs

    def inputs_of(self, reader: str) -> list[CurrentInput]:
        """Return a note's direct inputs as they are now, each once, seeing through projections."""
        if reader not in self._inputs:
            self._inputs[reader] = self._read_inputs(reader) if self.has_state(reader) else []
        return self._inputs[reader]

    def input_digests_of(self, reader: str) -> InputDigests:
        """Return the digests that a review of a note would record now."""
        return {current.name: current.digest for current in self.inputs_of(reader)}

    def as_input(self, path: str) -> CurrentInput:
        """Return a file as the input of a note that reads all of it."""
        return CurrentInput(self.key_of(path), path, WHOLE_FILE, self.digests.of(path))

    def list_entries(self, reader: str) -> list[Entry]:
        """Return the entries that a note's state depends on, in order.

        An entry that names a whole projection is replaced by that projection's inputs.
        """
        own_entries = self.index.inputs(reader) + self._find_missing_entries(reader)
        stack = list(reversed(own_entries))
        entries = []
        expanded = set()
        while stack:
            entry = stack.pop()
            path = entry.resolved_path
            if path is None or entry.anchor or not self.is_projection(path):
                entries.append(entry)
            elif path not in expanded:
                expanded.add(path)
                stack.extend(reversed(self.index.inputs(path)))
        return entries

    def pair_inputs(self, reader: str) -> list[InputPair]:
        """Pair a note's present inputs with its recorded ones, following renames.

        The present inputs come first, in order, and then those that are only in the record.
        """
        record = self.record_of(reader)
        unpaired = dict(record.inputs) if record else {}
        inputs = self.inputs_of(reader)
        recorded_names = self._find_recorded_names(inputs, unpaired)

        pairs = []
        for current in inputs:
            name = recorded_names.get(current.name)
            digest = None if name is None else unpaired.pop(name)
            pairs.append(InputPair(name, digest, current))
        for name, digest in unpaired.items():
            pairs.append(InputPair(name, digest, current=None))
        return pairs

    def is_stale_input(self, pair: InputPair) -> bool:
        """Return whether an input that exists on both sides has an edit that makes a reader stale.

        The edits of a whole `derived` or `leaf` note count only once that note has been reviewed,
        unless it is retired, and so never will be.
        """
        current = pair.current
        if current is None or current.path is None or pair.recorded_digest == current.digest:
            return False
        input_record = self.record_of(current.path)
        if input_record is None or current.anchor or self.is_retired(current.path):
            return True
        kinds = (input_record.kind, self.index.kind_of(current.path))
        if not all(kind in KINDS_PASSED_ON_BY_REVIEW for kind in kinds):
            return True
        return input_record.digest == UNKNOWN or input_record.digest != pair.recorded_digest

    def _read_inputs(self, reader: str) -> list[CurrentInput]:
        """Name and digest each of a note's entries."""
        inputs: dict[str, CurrentInput] = {}
        for entry in self.list_entries(reader):
            path = entry.resolved_path or self._unreadable_by_name.get(entry.target)
            if path:
                anchor = self.digests.choose_anchor(path, entry.anchor)
                name = with_anchor(self.key_of(path), anchor)
                digest = self.digests.of(path, anchor, reader=reader)
                inputs[name] = CurrentInput(name, path, anchor, digest)
            else:
                # A bare word that names no file must not hide a link with the same name.
                name = with_anchor(entry.target, entry.anchor)
                inputs.setdefault(name, CurrentInput(name, None, entry.anchor, None))
        return list(inputs.values())

    def _find_missing_entries(self, reader: str) -> list[Entry]:
        """Return a note's untracked entries that named a file when it was reviewed.

        A bare name whose file was deleted looks like a citation, but it is a missing input.
        """
        untracked = [entry for entry in self.index.entries(reader) if entry.is_untracked]
        record = self.record_of(reader) if untracked else None
        if record is None:
            return []
        recorded_stems = {stem(name) for name in record.inputs}
        return [entry for entry in untracked if stem(entry.target) in recorded_stems]

    def _find_recorded_names(
        self, inputs: list[CurrentInput], recorded: InputDigests
    ) -> dict[str, str]:
        """Return the name in `recorded` of each input that has one, by its present name."""
        names = {current.name: current.name for current in inputs if current.name in recorded}
        only_now = [current for current in inputs if current.name not in names]
        only_recorded = {name: digest for name, digest in recorded.items() if name not in names}
        if only_now and only_recorded:
            matcher = InputMatcher(self.index, self.ledger, self._records, only_recorded)
            names |= matcher.match(only_now)
        return names

    # Catching up

    def _needs_checking(self, path: str, *, is_periodic: bool) -> bool:
        """Return whether a node may not be fresh, or may stop being so without being touched.

        `is_periodic` says that it has a `review-every`, and so falls due by the date alone.
        """
        if path in self.rematched_records:
            return True
        if path in self.index.broken or is_periodic:
            return self.is_node(path)

        record = self.record_of(path)
        if record is None or not record.reviewed:
            had_inputs = record is not None and bool(record.inputs)
            return self.is_node(path) and (self.requires_first_review(path) or had_inputs)

        input_digests = self.input_digests_of(path)
        return (
            record.digest != self.digests.of(path)
            or record.inputs != input_digests
            or None in input_digests.values()
            or self.find_blocker(path) is not None
        )

    def _note_unreadable_nodes(self) -> None:
        """Fill in `unreadable`: nodes that do not parse, do not open, or lie in a closed folder."""
        for path in self.index.broken:
            if self._is_broken_node(path):
                self.unreadable[path] = self.index.fault_of(path).text
        for path, error in self.digests.read_errors.items():
            if self.is_node(path):
                self.unreadable[path] = error
        for folder, error in self.index.walk_faults.items():
            if folder.endswith("/"):
                for path in self._records.keep_in_place(folder):
                    self.unreadable[path] = f"{folder}: {error}"

        for path in sorted(self.unreadable):
            key = self.key_of(path)
            self._unreadable_by_name[key] = path
            self._unreadable_by_name[name_of(key)] = path

    def _is_broken_node(self, path: str) -> bool:
        """Return whether a broken note shows any sign of being a node, or has a node's record.

        Any other broken note is tracked like a plain file, by its text.
        """
        index = self.index
        if (
            index.is_declared(path)
            or index.inputs(path)
            or index.property_text(path, PropertyName.REVIEW_EVERY)
        ):
            return True
        return self.record_of(path) is not None and self.is_node(path)
