"""Cutting a result into pages that no client will cut off."""

import json
from collections.abc import Callable, Sequence
from typing import Any, TypeVar
from zlib import crc32

from vaultdag.errors import UsageError
from vaultdag.reports.payloads import Payload

Row = TypeVar("Row")

# In characters of escaped JSON. A result is sent twice, as text and as a structure, in under 20,000 tokens.
PAGE = 26_000
_LONGEST_TEXT, _LONGEST_LIST, _DIFF_PIECE = 1000, 25, 2000


def page_of(
    rows: Sequence[Row], payload: Callable[[Row], Payload], cursor: str | None, room: int = PAGE
) -> tuple[list[Payload], Payload]:
    """Some rows, and the `total` and the `cursor` of the next page, which is null after the last."""
    version = f"{crc32(ascii(rows).encode()):x}"
    offset, _, given = (cursor or f"0-{version}").partition("-")
    if given != version or not offset.isdecimal():
        raise UsageError(
            "the vault or the request has changed since that cursor; begin again without one"
        )
    page: list[Payload] = []
    for row in rows[int(offset) :]:
        found = clipped(payload(row))
        if (room := room - size_of(found)) < 0 and page:
            break
        page.append(found)
    end = int(offset) + len(page)
    return page, {"total": len(rows), "cursor": f"{end}-{version}" if end < len(rows) else None}


def size_of(value: object) -> int:
    return len(json.dumps(value))


def clipped(value: Any, name: str = "") -> Any:
    """One row must fit too. A name that is not UTF-8 is made so, since the protocol cannot carry it."""
    if isinstance(value, dict):
        lists = {key: len(found) for key, found in value.items() if isinstance(found, list)}
        cut = {f"{key}Total": size for key, size in lists.items() if size > _LONGEST_LIST}
        return {key: clipped(found, key) for key, found in value.items()} | cut
    if isinstance(value, list):
        return [clipped(found) for found in value[:_LONGEST_LIST]]
    if isinstance(value, str):
        text = (
            value if name == "diff" or len(value) <= _LONGEST_TEXT else f"{value[:_LONGEST_TEXT]}…"
        )
        return text.encode("utf-8", "replace").decode()
    return value


def why_page(whole: Payload, cursor: str | None) -> Payload:
    """The rows are pieces of diffs: those of the note's own causes, and then those upstream."""
    entries = [{name: whole[name] for name in whole if name != "upstream"}, *whole["upstream"]]
    rows = [
        (number, piece)
        for number, entry in enumerate(entries)
        for piece in _pieces(entry) or [None]
    ]

    def payload(row: tuple[int, Payload | None]) -> Payload:
        number, piece = row
        return {"number": number, "cause": piece, "entry": entries[number] | {"causes": []}}

    page, paging = page_of(rows, payload, cursor)
    shown = {0: clipped(entries[0] | {"causes": []})}
    for row in page:
        causes = shown.setdefault(row["number"], row["entry"])["causes"]
        if row["cause"] and causes and causes[-1]["input"] == row["cause"]["input"]:
            causes[-1]["diff"] += row["cause"]["diff"]
        elif row["cause"]:
            causes.append(row["cause"])
    first, *upstream = shown.values()
    return dict(first | {"upstream": upstream} | paging)


def _pieces(entry: Payload) -> list[Payload | None]:
    return [
        cause | {"diff": cause["diff"][start : start + _DIFF_PIECE]}
        for cause in entry["causes"]
        for start in range(0, len(cause["diff"]) or 1, _DIFF_PIECE)
    ]
