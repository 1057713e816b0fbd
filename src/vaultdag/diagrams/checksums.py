"""Checksums of what vaultdag last wrote in each block, to tell hand edits from old diagrams."""

import hashlib
from collections.abc import Collection, Mapping
from typing import NamedTuple

from vaultdag.sources.files import Files
from vaultdag.sources.shared_state import (
    DIAGRAMS,
    decode_records,
    encode_records,
    get_text_field,
    read_state,
)
from vaultdag.text import nfc
from vaultdag.write.edit import Change, Moves


class _Record(NamedTuple):
    """One line of the checksums file."""

    path: str  # the file that holds the block
    checksum: str


def hash_block(inside: str) -> str:
    """Return the checksum of the text between two markers, ignoring white space at its ends."""
    data = nfc(inside).strip().encode("utf-8", "surrogatepass")
    return hashlib.sha256(data).hexdigest()[:16]


class Checksums:
    """The checksums in `.vaultdag/diagrams.jsonl`, as they were when this object was made."""

    def __init__(self, files: Files) -> None:
        self._data = read_state(files, DIAGRAMS)
        records = list(decode_records(DIAGRAMS, self._data, _parse_record))
        self._all = {record.checksum for record in records}
        self._by_path: dict[str, set[str]] = {}
        for record in records:
            self._by_path.setdefault(record.path, set()).add(record.checksum)

    @property
    def paths(self) -> Collection[str]:
        """The files for which checksums are recorded."""
        return self._by_path.keys()

    def get(self, path: str) -> set[str]:
        """Return the checksums that are recorded for a file's blocks."""
        return self._by_path.get(nfc(path), set())

    def was_written(self, inside: str) -> bool:
        """Return whether this text is on record as written by vaultdag, in any file."""
        return hash_block(inside) in self._all

    def plan_update(self, by_path: Mapping[str, set[str]], moves: Moves | None = None) -> Change:
        """Return the change that replaces the checksums of some files, and then follows `moves`."""
        merged = self._by_path | {nfc(path): checksums for path, checksums in by_path.items()}
        records = []
        for path, checksums in merged.items():
            new_path = nfc(moves.path_after(path) if moves else path)
            records += [{"path": new_path, "checksum": checksum} for checksum in checksums]
        if not records and not self._data:
            return Change(DIAGRAMS, self._data, self._data)  # so that no empty file is made
        return Change(DIAGRAMS, self._data, encode_records(records))


def _parse_record(fields: Mapping[str, object]) -> _Record:
    """Return the record that one line's JSON object holds."""
    return _Record(get_text_field(fields, "path"), get_text_field(fields, "checksum"))
