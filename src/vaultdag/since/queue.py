"""Choosing the notes that have joined the review queue, or gained a cause, since a base."""

from dataclasses import replace
from typing import NamedTuple

from vaultdag.errors import StateError
from vaultdag.freshness.inputs import ChangeKind, CurrentInput, InputChange, InputPair
from vaultdag.freshness.loader import load_tracker
from vaultdag.freshness.states import Assessment, State
from vaultdag.freshness.tracker import Tracker
from vaultdag.index.index import Index
from vaultdag.index.refresh import preview_edit
from vaultdag.reviews.items import Queue, QueueItem
from vaultdag.since.base import Base
from vaultdag.sources.shared_state import STATE_FOLDER

# The states in which nothing is known of how a note's inputs have changed.
_UNCOMPARED_STATES = (State.NEW, State.UNREADABLE)


class _InputKey(NamedTuple):
    """What makes an input the same one at the base and now."""

    file: str  # its present path or, if it has no file, its name
    anchor: str


def select_new_items(present: Assessment, queue: Queue, bases: list[Base], ref: str) -> Queue:
    """Return a queue with only the notes and the causes that are new since the bases of `ref`."""
    items = [item for item in queue.nodes if item.state in (State.STALE, *_UNCOMPARED_STATES)]
    for base in bases:
        if items:
            comparison = _Comparison(present, base)
            items = [new for item in items if (new := comparison.narrow_to_new(item))]
    return replace(queue, nodes=tuple(items), since=ref)


def find_own_changes(
    present: Assessment, items: list[QueueItem], base: Base
) -> dict[str, list[InputChange]]:
    """Return, by each item's path, the part of its changes that was made since a base.

    A change is left out if all of it was made since then.
    """
    comparison = _Comparison(present, base)
    return {item.path: comparison.list_own_changes(item) for item in items}


class _Comparison:
    """Compares today's states with those at one base."""

    def __init__(self, present: Assessment, base: Base) -> None:
        self._present = present
        self._base = base
        self._earlier = Assessment(_load_earlier_tracker(base.index), present.today)
        self._has_same_settings = base.index is base.index_with_present_settings
        # Other settings give other digests of the same text, so texts are compared under today's.
        self._earlier_texts = self._earlier.tracker
        if not self._has_same_settings:
            self._earlier_texts = _load_earlier_tracker(base.index_with_present_settings)

    def narrow_to_new(self, item: QueueItem) -> QueueItem | None:
        """Return an item with only its new causes, or None if nothing about it is new."""
        former_path = self._base.path_then(item.path)
        if item.state is not State.STALE:
            return None if self._earlier.status_of(former_path).state is item.state else item
        digests_then = {
            self._identify_earlier(earlier): earlier.digest
            for earlier in self._earlier_texts.inputs_of(former_path)
        }
        new_inputs = {
            change.name
            for change in self._present.status_of(item.path).changes
            if _was_made_since(change, digests_then) or self._is_new_cause(change, former_path)
        }
        causes = tuple(cause for cause in item.causes if cause.input in new_inputs)
        return replace(item, causes=causes) if causes else None

    def list_own_changes(self, item: QueueItem) -> list[InputChange]:
        """Return the edits since the base to those of an item's inputs that had an older one."""
        former_path = self._base.path_then(item.path)
        if item.state is not State.STALE or not self._was_compared(former_path):
            return []
        inputs_then = {
            self._identify_earlier(earlier): earlier
            for earlier in self._earlier_texts.inputs_of(former_path)
        }
        names = {cause.input for cause in item.causes}
        own_changes = []
        for change in self._present.status_of(item.path).changes:
            current = change.pair.current
            if change.name not in names or current is None or not current.digest:
                continue
            then = inputs_then.get(_identify(current))
            if then is None or then.digest in (None, current.digest):
                continue
            if not self._is_new_cause(change, former_path):
                pair = InputPair(then.name, then.digest, current)
                own_changes.append(InputChange(change.name, ChangeKind.EDITED, pair))
        return own_changes

    def _was_compared(self, former_path: str) -> bool:
        """Return whether a note had a review at the base to compare its inputs with."""
        state = self._earlier.status_of(former_path).state
        return state not in _UNCOMPARED_STATES and not self._earlier.is_baseline

    def _is_new_cause(self, change: InputChange, former_path: str) -> bool:
        """Return whether an input did not make its reader stale at the base, by the same review.

        If the input is as it was, the reviews or the settings are what has changed.
        """
        if not self._was_compared(former_path):
            return False
        current = change.pair.current
        for earlier in self._earlier.status_of(former_path).changes:
            if current and earlier.pair.current:
                is_same_input = self._identify_earlier(earlier.pair.current) == _identify(current)
            else:
                is_same_input = earlier.name == change.name
            if not is_same_input:
                continue
            # An input that was renamed while it had an unreviewed edit seems to have been added.
            if change.kind is ChangeKind.ADDED and earlier.name != change.name:
                return False
            has_other_review = earlier.pair.recorded_digest != change.pair.recorded_digest
            return has_other_review and self._has_same_settings
        return True

    def _identify_earlier(self, earlier: CurrentInput) -> _InputKey:
        """Return the key of an input at the base, following a rename of its file."""
        key = _identify(earlier)
        return key._replace(file=self._base.path_now(key.file))


def _identify(current: CurrentInput) -> _InputKey:
    return _InputKey(current.path or current.name, current.anchor)


def _was_made_since(change: InputChange, digests_then: dict[_InputKey, str | None]) -> bool:
    """Return whether an input was listed, edited or deleted since the base, given its digests."""
    current = change.pair.current
    if current is None:
        return False
    key = _identify(current)
    return key not in digests_then or digests_then[key] != current.digest


def _load_earlier_tracker(index: Index) -> Tracker:
    """Return a base's tracker. If its ledger is damaged, the base is taken to have no reviews."""
    try:
        return load_tracker(index)
    except StateError:
        state_files = index.hidden_files_in(f"{STATE_FOLDER}/")
        return load_tracker(preview_edit(index, dict.fromkeys(state_files)))
