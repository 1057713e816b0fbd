"""What was last written into each block, by which a hand edit is told from an outdated diagram."""

import hashlib
from collections.abc import Callable, Mapping

from vaultdag.sources.files import Files
from vaultdag.sources.shared_state import (
    DIAGRAMS,
    decode_records,
    encode_records,
    read_state,
    text_field,
)
from vaultdag.text import nfc
from vaultdag.write.edit import Change


def block_checksum(inside: str) -> str:
    return hashlib.sha256(nfc(inside).strip().encode("utf-8", "surrogatepass")).hexdigest()[:16]


class Checksums:
    def __init__(self, files: Files) -> None:
        self._data = read_state(files, DIAGRAMS)
        self.by_path: dict[str, set[str]] = {}
        for path, found in decode_records(DIAGRAMS, self._data, _record):
            self.by_path.setdefault(path, set()).add(found)
        self.every: set[str] = set().union(*self.by_path.values())

    def replaced(
        self, by_path: Mapping[str, set[str]], moved: Callable[[str], str] = str
    ) -> Change:
        merged = self.by_path | {nfc(path): found for path, found in by_path.items()}
        records = [
            {"path": nfc(moved(path)), "checksum": one} for path in merged for one in merged[path]
        ]
        return Change(
            DIAGRAMS, self._data, encode_records(records) if records or self._data else self._data
        )


def _record(fields: Mapping[str, object]) -> tuple[str, str]:
    return text_field(fields, "path"), text_field(fields, "checksum")
