"""What one note reads and what reads it, for the small drawing beside it in a report."""

from heapq import nsmallest
from typing import NamedTuple

from vaultdag.freshness.states import State
from vaultdag.masking.results import Masker
from vaultdag.reviews.queue import Freshness

_MAX_BOXES = 8  # on each side of the note


class Neighbour(NamedTuple):
    """An input or a reader of a note.

    Attributes:
        name: Its key, with the heading or block if only that is read.
        path: Its file or glob, or None if it is missing.
        state: Its state. An input that made the note stale, and is otherwise fine, is changed.
    """

    name: str
    path: str | None
    state: State


class Side(NamedTuple):
    """The neighbours that are drawn on one side of a note, and how many there are in all."""

    shown: list[Neighbour]
    total: int


class Neighbourhood(NamedTuple):
    """A note's direct inputs and readers. On each side, those that need attention come first."""

    inputs: Side
    readers: Side


def find_neighbourhood(freshness: Freshness, masker: Masker, path: str) -> Neighbourhood:
    """Return the neighbourhood of the note at `path`."""
    return Neighbourhood(_find_inputs(freshness, masker, path), _find_readers(freshness, path))


def _find_inputs(freshness: Freshness, masker: Masker, path: str) -> Side:
    """Return what a note reads."""
    status_of = freshness.assessment.status_of
    changed = {change.name for change in status_of(path).changes}
    inputs = []
    for current in freshness.tracker.inputs_of(path):
        state = status_of(current.path).state if current.path else State.FRESH
        if state in (State.FRESH, State.CHANGED):
            state = State.CHANGED if current.name in changed else State.FRESH
        inputs.append(Neighbour(current.name, current.path, state))
    inputs.sort(key=lambda neighbour: neighbour.state is State.FRESH)
    shown = [one._replace(name=masker.mask_name(one.name)) for one in inputs[:_MAX_BOXES]]
    return Side(shown, len(inputs))


def _find_readers(freshness: Freshness, path: str) -> Side:
    """Return the notes that read a note, by its name or through a glob."""
    index = freshness.tracker.index
    assessment = freshness.assessment
    readers = set(index.readers(path))
    for glob in index.globs_over(path):
        readers.update(index.readers(glob))
    readers.discard(path)
    first = nsmallest(_MAX_BOXES, readers, key=lambda one: (one not in assessment.statuses, one))
    shown = [
        Neighbour(freshness.tracker.key_of(reader), reader, assessment.status_of(reader).state)
        for reader in first
    ]
    return Side(shown, len(readers))
