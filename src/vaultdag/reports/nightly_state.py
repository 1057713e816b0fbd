"""What `nightly` has already told about a vault."""

import json
import os
from collections.abc import Iterator
from contextlib import contextmanager

from vaultdag.errors import StateError
from vaultdag.reports.news import Key
from vaultdag.sources.local_folders import make_state_folder, state_folder
from vaultdag.write import atomic
from vaultdag.write.local_state import load_local
from vaultdag.write.lock import locked

_NAME = "told.json"
HAD_LEDGER: Key = ("ledger",)  # with none, every note would seem fine


class Reported:
    def __init__(self, root: str) -> None:
        self._location = os.path.join(state_folder(root), _NAME)
        rows = load_local(
            root, _NAME, list
        )  # if it is damaged, things are better told twice than never
        self.keys: set[Key] = {tuple(map(str, row)) for row in rows if isinstance(row, list)}

    def replace(self, keys: set[Key]) -> None:
        """What has cleared is forgotten, so that its return is news."""
        if keys != self.keys:
            with StateError.for_os_errors(f"cannot write {self._location}"):
                atomic.replace(self._location, json.dumps(sorted(keys)).encode(), private=True)


@contextmanager
def reporting(root: str) -> Iterator[Reported]:
    """Overlapping runs take turns, so that only one of them tells an item."""
    make_state_folder(folder := state_folder(root))
    with locked(folder):
        yield Reported(root)
