"""What `why` last showed of each note on this machine, so that a review cannot bless a later change."""

import json
import os
from contextlib import suppress

from vaultdag.errors import RefusedError
from vaultdag.freshness.causes import Cause
from vaultdag.sources.local import make_private, state_folder
from vaultdag.write import atomic

Shown = dict[str, dict[str, str | None]]  # by path, the digest of each input


class UnseenChangeError(RefusedError):
    """An input moved after `why` showed it. `causes` show how."""

    def __init__(self, path: str, causes: list[Cause]) -> None:
        super().__init__(f"the inputs of {path} moved after `why` showed them; check that, then review again")
        self.causes = causes


def load_shown(root: str) -> Shown:
    with suppress(OSError, ValueError, AttributeError, TypeError), open(_location(root), "rb") as file:
        return {path: dict(inputs) for path, inputs in json.load(file).items()}
    return {}


def save_shown(root: str, shown: Shown) -> None:
    with suppress(OSError):
        if shown != load_shown(root):
            make_private(state_folder(root))
            atomic.replace(_location(root), json.dumps(shown).encode(), private=True)


def _location(root: str) -> str:
    return os.path.join(state_folder(root), "shown.json")
