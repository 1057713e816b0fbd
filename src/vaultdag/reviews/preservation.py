"""Preserving reviews across vaultdag's own edits, so that a new name or link changes no state."""

from collections.abc import Callable

from vaultdag.diffs.retention import SnapshotKeeper, collect_diff_digests
from vaultdag.freshness.inputs import CurrentInput
from vaultdag.freshness.loader import load_tracker
from vaultdag.freshness.tracker import Tracker
from vaultdag.index.index import Index
from vaultdag.ledger.digests import WHOLE_FILE, is_view
from vaultdag.ledger.records import InputDigests, Record
from vaultdag.text import nfc
from vaultdag.write.edit import Edit, Moves

# Given the path and anchor of a file, part or glob before an edit, this says whether the edit
# really changes what it says, so that its readers should go stale.
IsRealChange = Callable[[str, str], bool]


def preserve_reviews(
    before: Tracker, later: Index, moves: Moves, is_real_change: IsRealChange | None = None
) -> Edit:
    """Return the change to the ledger that keeps every note in its state across an edit.

    A digest is replaced only where it matched the text that the edit rewrites, so what was stale
    stays stale. The texts that the old and the new records name are snapshotted.

    Args:
        before: The tracker of the vault as it is.
        later: The index as the edit would leave it, forked after `before` was loaded.
        moves: The files and folders that the edit moves.
        is_real_change: Picks the inputs whose readers should go stale. By default none should.
    """
    if not before.ledger.exists:
        return Edit("")
    after = load_tracker(later)
    moves_back = moves.reversed()
    paths = {moves_back.path_after(path) for path in after.rechecked_paths}
    paths.update(before.rematched_records)

    rewriter = _RecordRewriter(before, after, moves, is_real_change)
    recorded_paths = []
    old_records = []
    new_records = []
    for path in paths:
        record = before.record_of(path)
        if record:
            recorded_paths.append(path)
            old_records.append(record)
            new_records.append(rewriter.rewrite(path, record))
    for record in before.unmatched_records:
        old_records.append(record)
        # A note that moves to where a deleted one was must not inherit its review.
        if moves_back.path_after(record.path) == record.path:
            new_records.append(record)

    new_digests = collect_diff_digests(new_records)
    SnapshotKeeper(before).snapshot_records(recorded_paths)
    SnapshotKeeper(after).snapshot_digests(new_digests, after.rechecked_paths)
    changes = before.ledger.plan_rewrite(old_records, new_records)
    needed_by_undo = collect_diff_digests(old_records) - new_digests
    return Edit("", tuple(changes), snapshots=tuple(needed_by_undo))


class _RecordRewriter:
    """Gives records the names and digests of after an edit. It takes paths from before the edit."""

    def __init__(
        self, before: Tracker, after: Tracker, moves: Moves, is_real_change: IsRealChange | None
    ) -> None:
        self._before = before
        self._after = after
        self._moves = moves
        self._is_real_change = is_real_change

    def rewrite(self, path: str, record: Record) -> Record:
        """Return a note's record as it should be after the edit."""
        before = self._before
        new_path = self._moves.path_after(path)

        # While a note is unreadable, its record may be the only place that still has its key.
        keeps_key = path in before.unreadable and record.node != before.index.key_of(path)
        key = record.node if keeps_key else self._after.index.key_of(new_path)

        digest = record.digest
        if digest == before.digests.of(path) and not self._really_changes(path, WHOLE_FILE):
            digest = self._after.digests.of(new_path) or digest

        inputs = self._rewrite_inputs(path, new_path) if before.has_state(path) else record.inputs
        return record._replace(node=key, path=nfc(new_path), digest=digest, inputs=inputs)

    def _rewrite_inputs(self, path: str, new_path: str) -> InputDigests:
        """Return a note's recorded inputs, with the names and digests of after the edit."""
        inputs: InputDigests = {}
        for pair in self._before.pair_inputs(path):
            if not pair.recorded_name:
                continue
            old = pair.current
            new = self._find_input_after(old, self._after.inputs_of(new_path)) if old else None
            if old is None or new is None:
                inputs[pair.recorded_name] = pair.recorded_digest
            elif pair.recorded_digest == old.digest and self._says_the_same(path, old, new):
                inputs[new.name] = new.digest
            else:
                inputs[new.name] = pair.recorded_digest
        return inputs

    def _find_input_after(
        self, old: CurrentInput, later_inputs: list[CurrentInput]
    ) -> CurrentInput | None:
        """Return the one of a note's inputs after the edit that `old` has become, if any."""
        if old.path is None:
            return None
        if self._before.index.is_glob(old.path):
            pattern = self._moves.pattern_after(old.path).lower()
            matches = [new for new in later_inputs if new.path and new.path.lower() == pattern]
        else:
            new_path = self._moves.path_after(old.path)
            parts = [new for new in later_inputs if new.path == new_path]
            matches = self._select_same_part(parts, old.anchor, old.path, new_path)
        return matches[0] if matches else None

    def _select_same_part(
        self, parts: list[CurrentInput], anchor: str, old_path: str, new_path: str
    ) -> list[CurrentInput]:
        """Return those `parts` of a file that are what `anchor` named before the edit, best first.

        A heading may have been reworded, so where possible it is known by its place in the note.
        """
        old_outline = self._before.index.outline(old_path) if anchor else None
        new_outline = self._after.index.outline(new_path) if old_outline else None
        place = old_outline.resolve(anchor, is_input=True) if old_outline else None
        if new_outline is None or place is None:
            return [part for part in parts if part.anchor == anchor]
        matches = [
            part
            for part in parts
            if part.anchor and new_outline.resolve(part.anchor, is_input=True) == place
        ]
        return sorted(matches, key=lambda part: part.anchor != anchor)

    def _says_the_same(self, reader: str, old: CurrentInput, new: CurrentInput) -> bool:
        """Return whether the edit leaves an input the same but for names and links.

        A file that leaves or enters a glob or a view is a real change, and stays one.
        """
        assert old.path and new.path, "only inputs that have files are followed across an edit"
        if self._really_changes(old.path, old.anchor):
            return False
        if is_view(old.path, old.anchor) and old.digest != new.digest:
            return self._has_same_rows(reader, old, new)
        if not self._before.index.is_glob(old.path) or old.digest == new.digest:
            return True
        old_members = self._before.index.glob_members(old.path)
        moved_members = {self._moves.path_after(member) for member in old_members}
        return moved_members == set(self._after.index.glob_members(new.path))

    def _has_same_rows(self, reader: str, old: CurrentInput, new: CurrentInput) -> bool:
        """Return whether a view has the same files as rows after the edit, none really changed."""
        if not (old.path and new.path and old.digest and new.digest):
            return False
        new_reader = self._moves.path_after(reader)
        old_rows = self._before.digests.views.list_rows(old.path, old.anchor, reader)
        new_rows = self._after.digests.views.list_rows(new.path, new.anchor, new_reader)
        if any(self._really_changes(row, WHOLE_FILE) for row in old_rows):
            return False
        return {self._moves.path_after(row) for row in old_rows} == new_rows.keys()

    def _really_changes(self, path: str, anchor: str) -> bool:
        """Return whether the caller counts the edit to a file, part or glob as a real change."""
        return self._is_real_change is not None and self._is_real_change(path, anchor)
