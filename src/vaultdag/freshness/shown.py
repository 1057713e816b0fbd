"""What `why` last showed of each note on this machine, so that a review cannot bless a later change."""

from vaultdag.write.remembering import load_local, save_local

_NAME = "shown.json"

Shown = dict[str, dict[str, str | None]]  # by path, the digest of each input


def load_shown(root: str) -> Shown:
    shown = load_local(root, _NAME, dict)
    return {path: inputs for path, inputs in shown.items() if isinstance(inputs, dict)}


def save_shown(root: str, shown: Shown) -> None:
    save_local(root, _NAME, shown)
