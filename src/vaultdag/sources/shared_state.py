"""The files of shared state in .vaultdag/: versioned, sorted, with one JSON record on each line."""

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

# Makes a record from a line's JSON fields, which nothing has checked yet. It raises KeyError,
# TypeError or ValueError if they do not have the record's shape.
RecordBuilder = Callable[[dict[str, Any]], Record]

STATE_FOLDER = ".vaultdag"
REVIEWS = f"{STATE_FOLDER}/reviews.jsonl"
ACCEPTED = f"{STATE_FOLDER}/accepted.jsonl"
DIAGRAMS = f"{STATE_FOLDER}/diagrams.jsonl"
VERSION = 2  # of the format; each record gives its own, as "v"

# The ledger's path, or that of a conflict copy which a sync tool has left beside it.
_LEDGER_PATH = r"""(?ix)
    \.vaultdag/reviews
    (?: [ ._-].*conflict.*          # reviews (conflicted copy).jsonl
      | [ ]\(?\d+\)?                # reviews 2.jsonl, reviews (1).jsonl
      | -(?:desktop|laptop)-\w+     # reviews-DESKTOP-1A2B.jsonl
    )?
    \.jsonl
"""

# The lines with which git divides a merge conflict. One of them begins the common ancestor's side.
_ANCESTOR_MARKER = b"|||||||"
_CONFLICT_MARKERS = (b"<<<<<<<", _ANCESTOR_MARKER, b"=======", b">>>>>>>")

_ENCODER = json.JSONEncoder(ensure_ascii=False, separators=(",", ":"))


def read_state(files: Files, path: str) -> bytes | None:
    """Return a state file's bytes, however many there are, or None if there is no such file.

    Raise StateError if it cannot be read, or if iCloud has not downloaded it.
    """
    source = files.source(path)
    if source is DELETED:
        return None
    if isinstance(source, bytes):
        return source
    with StateError.for_os_errors(path), suppress(FileNotFoundError), open(source, "rb") as file:
        return file.read()
    folder, name = os.path.split(source)
    if os.path.lexists(os.path.join(folder, f".{name}.icloud")):
        raise StateError(f"{path} is not downloaded from iCloud; download it, then try again")
    return None


def is_ledger(path: str) -> bool:
    """Return whether a path is that of the ledger, or of a sync tool's conflict copy of it."""
    return re.fullmatch(_LEDGER_PATH, path) is not None


def decode_records(path: str, data: bytes | None, build: RecordBuilder[Record]) -> list[Record]:
    """Return every record in a state file. Raise StateError if one cannot be read."""
    return [
        decode_record(f"{path}:{number}", line, build) for number, line in split_record_lines(data)
    ]


def decode_record(place: str, line: bytes, build: RecordBuilder[Record]) -> Record:
    """Return the record on one line. `place` is its `path:number`, for error messages.

    Raise StateError if the line is damaged, or was written by a newer vaultdag.
    """
    try:
        fields = json.loads(line.decode())
        if fields["v"] > VERSION:
            path, _, _ = place.partition(":")
            raise StateError(f"{path} was written by a newer vaultdag; upgrade to read it")
        return build(fields)
    except (KeyError, TypeError, ValueError, AttributeError, OverflowError, RecursionError):
        raise StateError(
            f"{place}: this line is damaged; fix it or restore the file from git"
        ) from None


def split_record_lines(data: bytes | None) -> Iterator[tuple[int, bytes]]:
    """Yield the number and the bytes of each line that holds a record.

    In a merge conflict both sides are read, and the common ancestor that they replaced is not.
    """
    if data is None:
        return
    is_in_ancestor = False
    for number, line in enumerate(data.removeprefix(BOM).splitlines(), start=1):
        if line.startswith(_CONFLICT_MARKERS):
            is_in_ancestor = line.startswith(_ANCESTOR_MARKER)
        elif line.strip() and not is_in_ancestor:
            yield number, line.removeprefix(BOM)


def encode_records(records: Iterable[Mapping[str, object]]) -> bytes:
    """Return the content of a state file that holds these records."""
    return join_record_lines(encode_record(record) for record in records)


def encode_record(record: Mapping[str, object]) -> bytes:
    """Return a record as one line of JSON, with the format's version and no line break."""
    return _ENCODER.encode({"v": VERSION, **record}).encode("utf-8", "backslashreplace")


def join_record_lines(lines: Iterable[bytes]) -> bytes:
    """Return the content of a state file that holds these lines, sorted and without repeats.

    A blank line between records lets git merge changes to neighbouring ones, even without the
    union merge driver.
    """
    return b"\n".join([line + b"\n" for line in sorted(set(lines))])


def get_text_field(fields: Mapping[str, object], name: str) -> str:
    """Return a record's field. Raise KeyError if it is missing, or TypeError if it is not text."""
    value = fields[name]
    if not isinstance(value, str):
        raise TypeError(name)
    return value
