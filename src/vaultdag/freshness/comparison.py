"""Finding how a note's inputs have changed."""

from vaultdag.freshness.inputs import ChangeKind, CurrentInput, InputChange, InputPair
from vaultdag.freshness.tracker import Tracker
from vaultdag.ledger.records import UNKNOWN, InputDigests, split_disputed


def find_changes(tracker: Tracker, path: str) -> list[InputChange]:
    """Return the changes since a note's review that make it stale.

    A note that is unreadable, or was never reviewed, has none.
    """
    record = tracker.record_of(path)
    if record is None or not record.reviewed or path in tracker.unreadable:
        return []
    if record.inputs == tracker.input_digests_of(path):
        return []
    changes = [_find_change(tracker, path, pair) for pair in tracker.pair_inputs(path)]
    return [change for change in changes if change]


def find_pending_edits(tracker: Tracker, path: str) -> list[InputChange]:
    """Return the unreviewed edits of a note's derived inputs, which do not make it stale yet."""
    edits = []
    for pair in tracker.pair_inputs(path):
        current = pair.current
        if current is None or current.digest is None or not pair.recorded_digest:
            continue
        if current.digest != pair.recorded_digest and not tracker.is_stale_input(pair):
            edits.append(InputChange(current.name, ChangeKind.EDITED, pair))
    return edits


def find_changes_since(tracker: Tracker, path: str, earlier: InputDigests) -> list[InputChange]:
    """Return how those of a note's inputs that `earlier` names differ from the digests there."""
    changes = []
    for current in tracker.inputs_of(path):
        if current.name not in earlier or earlier[current.name] == current.digest:
            continue
        if not current.digest:
            kind = ChangeKind.MISSING
        elif earlier[current.name]:
            kind = ChangeKind.EDITED
        else:
            kind = ChangeKind.ADDED
        pair = InputPair(current.name, earlier[current.name], current)
        changes.append(InputChange(current.name, kind, pair))
    return changes


def list_inputs_as_added(tracker: Tracker, path: str) -> list[InputChange]:
    """Return each readable input of a note as newly added, which is how a first review sees it."""
    return [
        InputChange(current.name, ChangeKind.ADDED, InputPair(None, None, current))
        for current in tracker.inputs_of(path)
        if current.path not in tracker.unreadable
    ]


def _find_change(tracker: Tracker, reader: str, pair: InputPair) -> InputChange | None:
    """Return the change to one of a note's inputs, or None if none makes the note stale."""
    current = pair.current
    if current is None:
        if tracker.find_blocker(reader):  # a broken projection may well still list it
            return None
        return InputChange(pair.recorded_name or "", ChangeKind.REMOVED, pair)
    if current.path in tracker.unreadable:
        return None
    if current.digest is None:
        return _find_change_to_missing_input(current, _settle_dispute(pair, current))
    if pair.recorded_digest is not None and not tracker.is_stale_input(pair):
        return None
    pair = _settle_dispute(pair, current)
    kind = ChangeKind.ADDED if pair.recorded_digest is None else ChangeKind.EDITED
    return InputChange(current.name, kind, pair)


def _settle_dispute(pair: InputPair, current: CurrentInput) -> InputPair:
    """Return a pair with one recorded digest to compare with, where merged reviews saw several.

    It is that of a review which did not see the input as it is now, so that there is a diff.
    """
    if pair.recorded_digest is None:
        return pair
    unseen = [seen for seen in split_disputed(pair.recorded_digest) if seen != current.digest]
    return pair._replace(recorded_digest=unseen[0] if unseen else UNKNOWN)


def _find_change_to_missing_input(current: CurrentInput, pair: InputPair) -> InputChange | None:
    """Return the change to an input that is missing now, or None if it was at the review too."""
    if pair.recorded_name is None:
        return InputChange(current.name, ChangeKind.ADDED, pair)
    if pair.recorded_digest is None:
        return None
    return InputChange(pair.recorded_name, ChangeKind.MISSING, pair)
