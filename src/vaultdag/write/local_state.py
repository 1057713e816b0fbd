"""Small notes that vaultdag keeps for itself on this machine. Losing one loses no verdict."""

import json
import os
from contextlib import suppress
from typing import Any

from vaultdag.sources.local_folders import make_private, state_folder
from vaultdag.write import atomic


def load_local(root: str, name: str, kind: type) -> Any:
    """An empty `kind` if the file is missing or damaged."""
    location = os.path.join(state_folder(root), name)
    with suppress(OSError, ValueError, RecursionError), open(location, "rb") as file:
        if isinstance(found := json.load(file), kind):
            return found
    return kind()


def save_local(root: str, name: str, value: object) -> None:
    with suppress(OSError):
        if value != load_local(root, name, type(value)):
            make_private(state_folder(root))
            atomic.replace(
                os.path.join(state_folder(root), name), json.dumps(value).encode(), private=True
            )
