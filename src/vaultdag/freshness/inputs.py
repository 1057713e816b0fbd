"""A note's inputs as they are now, and how they differ from those that were reviewed."""

from enum import StrEnum
from typing import NamedTuple


class CurrentInput(NamedTuple):
    """One direct input of a note, as it is now.

    Attributes:
        name: The input as the ledger spells it: `key`, or `key#anchor`.
        path: Its file or glob, or None if there is no such file.
        anchor: The heading or block that is read. It is empty if the whole file is.
        digest: Its digest, or None if the file or the part is missing.
    """

    name: str
    path: str | None
    anchor: str
    digest: str | None


class InputPair(NamedTuple):
    """An input as it was recorded at a review, beside the input that it is now.

    Attributes:
        recorded_name: Its name in the record, or None if it has been added since.
        recorded_digest: Its digest in the record, or None if it was missing or has been added.
        current: The input as it is now, or None if the note no longer lists it.
    """

    recorded_name: str | None
    recorded_digest: str | None
    current: CurrentInput | None


class ChangeKind(StrEnum):
    """What has happened to an input since a review."""

    ADDED = "added"  # it is newly listed, or it was missing and has come back
    REMOVED = "removed"  # it is no longer listed
    MISSING = "missing"  # it is still listed, but its file or part no longer exists
    EDITED = "edited"


class InputChange(NamedTuple):
    """One way in which a note's inputs are not as they were reviewed.

    Attributes:
        name: The name by which to report the input.
        kind: What has happened to it.
        pair: The input then and now.
    """

    name: str
    kind: ChangeKind
    pair: InputPair
