"""Small JSON files that vaultdag keeps for itself on this machine.

They are conveniences: losing one changes no finding and no note's state.
"""

import json
import os
from contextlib import suppress
from typing import Any, TypeVar

from vaultdag.sources.local_folders import make_private_folder, state_folder_of
from vaultdag.write import atomic

# A JSON array or object. Nothing has checked its items.
Container = TypeVar("Container", bound=list[Any] | dict[str, Any])


def load_local(root: str, name: str, kind: type[Container]) -> Container:
    """Return the list or dict in a vault's local file. A missing or damaged one is empty."""
    location = os.path.join(state_folder_of(root), name)
    try:
        with open(location, "rb") as file:
            value = json.load(file)
    except (OSError, ValueError, RecursionError):
        return kind()
    return value if isinstance(value, kind) else kind()


def save_local(root: str, name: str, value: list[Any] | dict[str, Any]) -> None:
    """Write a vault's local file, unless it has this value already. A failure is ignored."""
    if value == load_local(root, name, type(value)):
        return
    folder = state_folder_of(root)
    with suppress(OSError):
        make_private_folder(folder)
        atomic.replace(os.path.join(folder, name), json.dumps(value).encode(), private=True)
