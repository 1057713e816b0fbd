"""What a `NoteRule` is given to look at: the vault, with a record of all that it was asked."""

from collections.abc import Callable, Hashable, Sequence
from datetime import date
from typing import TypeVar, cast

from vaultdag.findings.finding import ANY_NOTE
from vaultdag.index.index import Index
from vaultdag.index.store import Relation
from vaultdag.queries import reads
from vaultdag.queries.vault import IndexedVault

Result = TypeVar("Result")

CLAIM_PREFIX = "claim:"  # begins the key of each read that `RecordingVault.claim` makes
_MOST_SHARED_READS = 200  # more, copied to every note, would cost the square of the vault's size


class RecordingVault(IndexedVault):
    """The vault during one pass over some notes. It must not outlive a change to the index.

    `readers` has the notes that read each key when they were last checked.
    """

    def __init__(self, index: Index, readers: Relation, *, today: date | None = None) -> None:
        super().__init__(index, today=today, known_values={})
        self._readers = readers
        self._claimants: dict[str, list[str]] = {}
        self._remembered: dict[Hashable, tuple[object, set[str]]] = {}

    def remember(self, key: Hashable, compute: Callable[[], Result]) -> Result:
        """Return `compute()`, calling it only once for each key.

        Whatever it read counts as read by every note that asks for it.
        """
        if key not in self._remembered:
            earlier_reads = self.take_reads()
            try:
                self._remembered[key] = (compute(), _condense(self._keys))
                self._keys = earlier_reads
            except Exception:  # The rule may catch it, and then what was read still counts.
                self._keys.update(earlier_reads)
                raise
        result, keys = self._remembered[key]
        self._keys.update(keys)
        return cast(Result, result)

    def list_files_read(self) -> set[str]:
        """Return the files read since the reads were last taken, or `ANY_NOTE` if they are many."""
        keys = _condense(self._keys)
        if reads.ANY_CHANGE_KEY in keys:
            return {ANY_NOTE}
        prefix = reads.FILE_PREFIX
        return {key.removeprefix(prefix) for key in keys if key.startswith(prefix)}

    def claim(self, term: str) -> Sequence[str]:
        """Say that the note being checked holds a term, and return the notes that do, sorted.

        The answer may be out of date, and may lack this note. But whenever another note is
        concerned, all that hold the term are checked a second time, with the true answer. So what
        a note claims must not depend on the answer.
        """
        key = CLAIM_PREFIX + term
        self.note_read(key)
        if key not in self._claimants:
            self._claimants[key] = sorted(self._readers.of(key))
        return self._claimants[key]


def _condense(keys: set[str]) -> set[str]:
    """Return some keys, or if they are many, a few that change whenever any of them does."""
    if len(keys) <= _MOST_SHARED_READS:
        return keys
    return {reads.ANY_CHANGE_KEY, *filter(reads.is_clock_key, keys)}
