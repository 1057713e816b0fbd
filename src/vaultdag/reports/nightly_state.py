"""Which of a vault's problems `nightly` has already reported."""

import json
import os
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass

from vaultdag.errors import StateError
from vaultdag.reports.news import ProblemKey
from vaultdag.sources.local_folders import make_state_folder, state_folder_of
from vaultdag.write import atomic
from vaultdag.write.local_state import load_local
from vaultdag.write.lock import locked

_FILE_NAME = "told.json"

# Stored with the keys once a vault has reviews. If its ledger then vanished, every note would
# seem fine, so `nightly` looks for this key and reports an error.
HAD_LEDGER: ProblemKey = ("ledger",)


@dataclass(frozen=True)
class Reported:
    """The keys of the problems that earlier runs reported, and the file that stores them."""

    location: str
    keys: set[ProblemKey]
    is_first_run: bool

    def save(self, keys: set[ProblemKey]) -> None:
        """Store these keys in place of the old ones.

        A problem that has cleared is thus forgotten, and is reported again if it returns.
        """
        if keys == self.keys and not self.is_first_run:
            return
        with StateError.for_os_errors(f"cannot write {self.location}"):
            atomic.replace(self.location, json.dumps(sorted(keys)).encode(), private=True)


@contextmanager
def lock_reported(root: str) -> Iterator[Reported]:
    """Lock and read what has been reported about a vault.

    Overlapping runs take turns, so that only one of them reports a problem. A damaged file
    counts as empty, since it is better to report a problem twice than never.
    """
    folder = state_folder_of(root)
    make_state_folder(folder)
    with locked(folder):
        rows = load_local(root, _FILE_NAME, list)
        keys = {tuple(str(part) for part in row) for row in rows if isinstance(row, list)}
        location = os.path.join(folder, _FILE_NAME)
        yield Reported(location, keys, is_first_run=not os.path.exists(location))
