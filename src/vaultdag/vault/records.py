"""The files of shared state in .vaultdag/: versioned, sorted, one JSON record a line."""

import json
import os
from collections.abc import Callable, Iterable, Mapping
from typing import Any, TypeVar

from vaultdag.errors import StateError, reason
from vaultdag.notes.positions import BOM

Record = TypeVar("Record")

FOLDER = ".vaultdag"
REVIEWS, ACCEPTED, DIAGRAMS = (f"{FOLDER}/{name}.jsonl" for name in ("reviews", "accepted", "diagrams"))
VERSION = 1


def read_state(root: str, path: str) -> bytes | None:
    """None if there is no such file."""
    try:
        with open(os.path.join(root, path), "rb") as file:
            return file.read()
    except FileNotFoundError:
        return None
    except OSError as error:
        raise StateError(f"{path}: {reason(error)}") from None


def decode_records(path: str, data: bytes | None, build: Callable[[dict[str, Any]], Record]) -> list[Record]:
    """`build` raises KeyError, TypeError or ValueError for a record that is not of its shape."""
    records, decode = [], json.JSONDecoder().decode
    for number, line in enumerate((data or b"").splitlines(), 1):
        if not line.strip():
            continue
        try:
            fields = decode(line.removeprefix(BOM).decode())
            if fields["v"] > VERSION:
                raise StateError(f"{path} was written by a newer vaultdag; upgrade to read it")
            records.append(build(fields))
        except (KeyError, TypeError, ValueError, AttributeError, OverflowError, RecursionError):
            cause = "holds a merge conflict" if line.startswith((b"<<<<", b"====")) else "is damaged"
            raise StateError(
                f"{path}:{number}: this line {cause}; mend it or restore the file from git"
            ) from None
    return records


def encode_records(records: Iterable[Mapping[str, object]]) -> bytes:
    encode = json.JSONEncoder(ensure_ascii=False, separators=(",", ":")).encode
    lines = sorted({encode({"v": VERSION, **record}) + "\n" for record in records})
    return "".join(lines).encode("utf-8", "backslashreplace")


def text_field(fields: Mapping[str, Any], name: str) -> str:
    value = fields[name]
    if not isinstance(value, str):
        raise TypeError(name)
    return value
