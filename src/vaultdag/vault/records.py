"""The files of shared state in .vaultdag/: versioned, sorted, one JSON record a line."""

import json
import os
import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from typing import Any, TypeVar

from vaultdag.errors import StateError, reason
from vaultdag.notes.positions import BOM

Record = TypeVar("Record")

FOLDER = ".vaultdag"
REVIEWS, ACCEPTED, DIAGRAMS = (f"{FOLDER}/{name}.jsonl" for name in ("reviews", "accepted", "diagrams"))
VERSION = 2


def read_state(root: str, path: str) -> bytes | None:
    """None if there is no such file."""
    folder, name = os.path.split(os.path.join(root, path))
    try:
        with open(os.path.join(folder, name), "rb") as file:
            return file.read()
    except FileNotFoundError:
        if os.path.lexists(os.path.join(folder, f".{name}.icloud")):
            raise StateError(f"{path} is not downloaded from iCloud; download it, then try again") from None
        return None
    except OSError as error:
        raise StateError(f"{path}: {reason(error)}") from None


def conflict_copies(root: str, path: str) -> list[str]:
    """What sync tools have left beside a file, such as `reviews (conflicted copy).jsonl`."""
    stem, folder = re.escape(os.path.basename(path).removesuffix(".jsonl")), os.path.join(root, FOLDER)
    pattern = rf"(?i){stem}(?:[ ._-].*conflict.*| \(?\d+\)?|-(?:desktop|laptop)-\w+)\.jsonl"
    try:
        return sorted(f"{FOLDER}/{name}" for name in os.listdir(folder) if re.fullmatch(pattern, name))
    except OSError:
        return []


def decode_records(path: str, data: bytes | None, build: Callable[[dict[str, Any]], Record]) -> list[Record]:
    """`build` raises KeyError, TypeError or ValueError for a record that is not of its shape."""
    records, decode = [], json.JSONDecoder().decode
    for number, line in record_lines(data):
        try:
            fields = decode(line.decode())
            if fields["v"] > VERSION:
                raise StateError(f"{path} was written by a newer vaultdag; upgrade to read it")
            records.append(build(fields))
        except (KeyError, TypeError, ValueError, AttributeError, OverflowError, RecursionError):
            raise StateError(
                f"{path}:{number}: this line is damaged; mend it or restore the file from git"
            ) from None
    return records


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
    value = fields[name]
    if not isinstance(value, str):
        raise TypeError(name)
    return value


_encode = json.JSONEncoder(ensure_ascii=False, separators=(",", ":")).encode
