"""What was last shown on this machine, so that a review cannot approve a later change."""

from enum import StrEnum

from vaultdag.ledger.records import InputDigests
from vaultdag.write.local_state import load_local, save_local


class ShownBy(StrEnum):
    """What has shown an input, as the name of the file in which that is remembered.

    They are kept apart because a list of changes does not stand in for a note's diffs.
    """

    WHY = "shown.json"
    LIST_OF_CHANGES = "shown-changes.json"


def load_shown(root: str, shown_by: ShownBy = ShownBy.WHY) -> dict[str, InputDigests]:
    """Return the digests of each note's inputs as they were last shown, by the note's path."""
    saved = load_local(root, shown_by, dict)
    return {path: inputs for path, inputs in saved.items() if isinstance(inputs, dict)}


def save_shown(root: str, shown: dict[str, InputDigests], shown_by: ShownBy = ShownBy.WHY) -> None:
    """Replace all that `load_shown` returns."""
    save_local(root, shown_by, shown)
