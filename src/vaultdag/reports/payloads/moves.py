"""The JSON of `mv`, `relink`, `rm` and `undo`."""

from __future__ import annotations

from typing import TYPE_CHECKING, NotRequired, TypedDict

from vaultdag.write.edit import Move, Moves

if TYPE_CHECKING:
    from vaultdag.refactor.results import Mention, MentionPlace, MoveResult, RemoveResult


class MovePayload(TypedDict):
    """The old and the new path of a file or folder."""

    old: str
    new: str


class MentionPayload(TypedDict):
    """A line that still names a moved or deleted file. `place` says what kind of text it is."""

    path: str
    line: int
    place: MentionPlace


class MovedPayload(TypedDict):
    """The output of `mv` and `relink`."""

    old: str
    new: str
    links: int
    edited: list[str]  # by the paths that they have after the move
    mentions: list[MentionPayload]
    moves: list[MovePayload]
    diff: NotRequired[str]  # with --dry-run


class RemovedPayload(TypedDict):
    """The output of `rm`."""

    moves: list[MovePayload]
    dependents: list[MentionPayload]


class UndoPayload(TypedDict):
    """The output of `undo`: a summary of the write that was taken back."""

    undone: str


def serialize_moved(moved: MoveResult, *, diff: str | None = None) -> MovedPayload:
    """Return the JSON of `mv` or `relink`. `diff` shows the edits that a dry run would make."""
    moves = Moves(moved.moves)
    payload: MovedPayload = {
        "old": moved.old,
        "new": moved.new,
        "links": moved.links,
        "edited": [moves.path_after(change.path) for change in moved.edits],
        "mentions": [serialize_mention(mention) for mention in moved.mentions],
        "moves": [_serialize_move(move) for move in moved.moves],
    }
    if diff is not None:
        payload["diff"] = diff
    return payload


def serialize_removed(removed: RemoveResult) -> RemovedPayload:
    """Return the JSON of `rm`."""
    return {
        "moves": [_serialize_move(move) for move in removed.moves],
        "dependents": [serialize_mention(mention) for mention in removed.dependents],
    }


def _serialize_move(move: Move) -> MovePayload:
    return {"old": move.old, "new": move.new}


def serialize_mention(mention: Mention) -> MentionPayload:
    """Return the JSON of a line that was left for the user to check."""
    return {"path": mention.path, "line": mention.line, "place": mention.place}
