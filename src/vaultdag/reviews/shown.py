"""What `why` last showed on this machine, so that a review cannot approve a later change."""

from vaultdag.ledger.records import InputDigests
from vaultdag.write.local_state import load_local, save_local

_FILE_NAME = "shown.json"


def load_shown(root: str) -> dict[str, InputDigests]:
    """Return the digests of each note's inputs as they were last shown, by the note's path."""
    saved = load_local(root, _FILE_NAME, dict)
    return {path: inputs for path, inputs in saved.items() if isinstance(inputs, dict)}


def save_shown(root: str, shown: dict[str, InputDigests]) -> None:
    """Replace all that `load_shown` returns."""
    save_local(root, _FILE_NAME, shown)
