"""The steps that several plans share before their edit can be written."""

from collections.abc import Sequence
from typing import NamedTuple

from vaultdag.errors import RefusedError
from vaultdag.freshness.loader import load_tracker
from vaultdag.graph.components import find_components
from vaultdag.index.index import Index
from vaultdag.refactor.anchors import LinkPositions, preserve_anchors
from vaultdag.reviews.preservation import IsRealChange, preserve_reviews
from vaultdag.write.edit import Change, Edit, Moves


class CompletedEdit(NamedTuple):
    """An edit that is ready to be written."""

    edit: Edit  # all of it, with its change to the ledger
    note_changes: tuple[Change, ...]  # only its changes to notes and canvases


def complete_edit(
    index: Index,
    summary: str,
    changes: list[Change],
    *,
    redirected: LinkPositions = (),
    is_real_change: IsRealChange | None = None,
) -> CompletedEdit:
    """Add to `changes` whatever keeps links on their headings and preserves reviews.

    Only the links in `redirected` may lead elsewhere afterwards. Only the inputs for which
    `is_real_change` is true may make their readers stale; without it, none does.
    """
    tracker = load_tracker(index)
    anchored = preserve_anchors(index, changes, Moves(), redirected=redirected)
    edit = Edit(summary, tuple(anchored.changes.values()))
    reviews = preserve_reviews(tracker, anchored.later, Moves(), is_real_change)
    return CompletedEdit(edit.then(reviews), edit.changes)


class NewInput(NamedTuple):
    """An input that an edit gives to a note."""

    reader: str  # the note's path
    path: str  # the file that it now lists


def refuse_cycles(later: Index, new_inputs: Sequence[NewInput]) -> None:
    """Raise RefusedError if one of `new_inputs` would make a note an input of itself.

    `later` is the index as it would be once they are added.
    """

    def list_inputs(note: str) -> list[str]:
        return [entry.resolved_path for entry in later.inputs(note) if entry.resolved_path]

    # A new input closes a cycle just if it and its reader end up reaching each other.
    components = find_components([path for _, path in new_inputs], list_inputs)
    numbers = {note: number for number, notes in enumerate(components) for note in notes}
    for reader, path in new_inputs:
        if numbers.get(reader) == numbers[path]:
            raise RefusedError(
                f"{later.key_of(path)} is written from {later.key_of(reader)}, "
                "so that would make a cycle"
            )
