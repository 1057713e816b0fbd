"""What `why` last showed of each note on this machine, so that a review cannot bless a later change."""

from vaultdag.errors import RefusedError
from vaultdag.freshness.causes import Cause
from vaultdag.write.remembering import load_local, save_local

_NAME = "shown.json"

Shown = dict[str, dict[str, str | None]]  # by path, the digest of each input


class UnseenChangeError(RefusedError):
    """An input moved after `why` showed it. `causes` show how."""

    def __init__(self, path: str, causes: list[Cause]) -> None:
        super().__init__(f"the inputs of {path} moved after `why` showed them; check that, then review again")
        self.causes = causes


def load_shown(root: str) -> Shown:
    shown = load_local(root, _NAME, dict)
    return {path: inputs for path, inputs in shown.items() if isinstance(inputs, dict)}


def save_shown(root: str, shown: Shown) -> None:
    save_local(root, _NAME, shown)
