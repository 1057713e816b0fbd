"""The files of shared state in .vaultdag/: versioned, sorted, one JSON record a line."""

import json
import os
import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import suppress
from typing import Any, TypeVar

from vaultdag.errors import StateError
from vaultdag.sources.files import DELETED, Files
from vaultdag.syntax.positions import BOM

Record = TypeVar("Record")

STATE_FOLDER = ".vaultdag"
REVIEWS, ACCEPTED, DIAGRAMS = (
    f"{STATE_FOLDER}/{name}.jsonl" for name in ("reviews", "accepted", "diagrams")
)
VERSION = 2
_LEDGERS = (
    r"(?i)\.vaultdag/reviews(?:[ ._-].*conflict.*| \(?\d+\)?|-(?:desktop|laptop)-\w+)?\.jsonl"
)


def read_state(files: Files, path: str) -> bytes | None:
    """None if there is no such file."""
    if isinstance(source := files.source(path), bytes):
        return source
    if source is DELETED:
        return None
    folder, name = os.path.split(source)
    with StateError.for_os_errors(path), suppress(FileNotFoundError), open(source, "rb") as file:
        return file.read()
    if os.path.lexists(os.path.join(folder, f".{name}.icloud")):
        raise StateError(f"{path} is not downloaded from iCloud; download it, then try again")
    return None


def is_ledger(path: str) -> bool:
    """The ledger, or what a sync tool has left beside it, such as `reviews (conflicted copy).jsonl`."""
    return bool(re.fullmatch(_LEDGERS, path))


def decode_records(
    path: str, data: bytes | None, build: Callable[[dict[str, Any]], Record]
) -> list[Record]:
    return [decode_record(f"{path}:{number}", line, build) for number, line in record_lines(data)]


def decode_record(place: str, line: bytes, build: Callable[[dict[str, Any]], Record]) -> Record:
    """`build` raises KeyError, TypeError or ValueError for a record that is not of its shape."""
    try:
        fields = json.loads(line.decode())
        if fields["v"] > VERSION:
            raise StateError(
                f"{place.partition(':')[0]} was written by a newer vaultdag; upgrade to read it"
            )
        return build(fields)
    except (KeyError, TypeError, ValueError, AttributeError, OverflowError, RecursionError):
        raise StateError(
            f"{place}: this line is damaged; mend it or restore the file from git"
        ) from None


def record_lines(data: bytes | None) -> Iterator[tuple[int, bytes]]:
    """Both sides of a merge conflict are read, and what they both replaced is not."""
    is_replaced = False
    for number, line in enumerate((data or b"").removeprefix(BOM).splitlines(), 1):
        if line.startswith((b"<<<<<<<", b"|||||||", b"=======", b">>>>>>>")):
            is_replaced = line.startswith(b"|")
        elif line.strip() and not is_replaced:
            yield number, line.removeprefix(BOM)


def encode_records(records: Iterable[Mapping[str, object]]) -> bytes:
    return joined_lines(map(record_line, records))


def record_line(record: Mapping[str, object]) -> bytes:
    return _encode({"v": VERSION, **record}).encode("utf-8", "backslashreplace")


def joined_lines(lines: Iterable[bytes]) -> bytes:
    """A blank line between records lets git merge changes to neighbours, even without the union driver."""
    return b"\n".join([line + b"\n" for line in sorted(set(lines))])


def text_field(fields: Mapping[str, Any], name: str) -> str:
    if not isinstance(value := fields[name], str):
        raise TypeError(name)
    return value


_encode = json.JSONEncoder(ensure_ascii=False, separators=(",", ":")).encode
