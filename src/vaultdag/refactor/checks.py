"""What every repair shares: its result, and the checks that come before it is written."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache

from vaultdag.errors import RefusedError
from vaultdag.freshness.stamp_import import tracker_of
from vaultdag.graph.dag import reach
from vaultdag.index.index import Index
from vaultdag.refactor.anchors import Places, with_anchors_kept
from vaultdag.refactor.mentions import Mention
from vaultdag.reviews.preservation import IsMeant, carried
from vaultdag.write.edit import Change, Edit, Move, Moves


@dataclass(frozen=True)
class Moved:
    """What `mv` or `relink` did."""

    old: str
    new: str
    links: int  # how many links, inputs, options or tags were rewritten
    edits: tuple[Change, ...]  # of notes and canvases, by their old paths
    mentions: tuple[Mention, ...] = ()
    moves: tuple[Move, ...] = ()  # of files and folders


def checked(
    index: Index,
    summary: str,
    changes: list[Change],
    but: Places = (),
    is_meant: IsMeant = lambda _: False,
) -> tuple[Edit, tuple[Change, ...]]:
    """The whole edit, with anchors and reviews following, and its changes to notes.

    Only the links that begin at the places in `but` may lead elsewhere afterwards, and only the
    readings that `is_meant` picks may go stale.
    """
    tracker = tracker_of(index)
    edits, later = with_anchors_kept(index, changes, Moves(), but=but)
    edit = Edit(summary, tuple(edits.values()))
    return edit.then(carried(tracker, later, Moves(), is_meant)), edit.changes


def refuse_cycles(later: Index, added: Iterable[tuple[str, str]]) -> None:
    """`added` are notes, each with a file that it now reads."""
    upstream = cache(
        lambda path: reach([path], lambda note: [i.path for i in later.inputs(note) if i.path])
    )
    for note, path in added:
        if note == path or note in upstream(path):
            source, reader = later.key_of(path), later.key_of(note)
            raise RefusedError(f"{source} is written from {reader}, so that would make a cycle")
