"""What `nightly` has already told about a vault."""

import json
import os
from collections.abc import Iterator
from contextlib import contextmanager

from vaultdag.errors import StateError, reason
from vaultdag.reports.news import Key
from vaultdag.sources.local import make_private, state_folder
from vaultdag.write import atomic
from vaultdag.write.lock import locked

HAD_LEDGER: Key = ("ledger",)  # with none, every note would seem fine


class Told:
    def __init__(self, folder: str) -> None:
        self._location = os.path.join(folder, "told.json")
        try:
            with open(self._location, "rb") as file:
                self.keys: set[Key] = set(map(tuple, json.load(file)))
        except (OSError, ValueError, TypeError, RecursionError):  # better told twice than never
            self.keys = set()

    def replace(self, keys: set[Key]) -> None:
        """What has cleared is forgotten, so that its return is news."""
        try:
            if keys != self.keys:
                atomic.replace(self._location, json.dumps(sorted(keys)).encode(), private=True)
        except OSError as error:
            raise StateError(f"cannot write {self._location}: {reason(error)}") from None


@contextmanager
def telling(root: str) -> Iterator[Told]:
    """Overlapping runs take turns, so that only one of them tells an item."""
    folder = state_folder(root)
    try:
        make_private(folder)
    except OSError as error:
        raise StateError(f"cannot keep state in {folder}: {reason(error)}; set VAULTDAG_HOME") from None
    with locked(folder):
        yield Told(folder)
