"""Cutting a result into pages that are small enough for no client to cut them off."""

import json
from collections.abc import Callable, Mapping, Sequence
from typing import Any, NamedTuple, TypedDict, TypeVar
from zlib import crc32

from vaultdag.errors import UsageError
from vaultdag.reports.payloads.queries import QueryPayload, QueryRowPayload
from vaultdag.reports.payloads.queue import CausePayload, ChangePayload, ExplanationPayload

Row = TypeVar("Row")

# A payload on its way to an agent. Clipping adds keys to it, so it is no longer a `TypedDict`.
JsonObject = dict[str, Any]

# In characters of escaped JSON. A result is sent twice, as text and as a structure, and both
# together must stay under 20,000 tokens.
PAGE_SIZE = 26_000
_MAX_TEXT_LENGTH = 1000
_MAX_LIST_LENGTH = 25
_DIFF_PIECE_LENGTH = 2000
_MAX_QUERY_ERRORS = 3
_LONGEST_ESCAPE = len(json.dumps("😀"))


class Paging(TypedDict):
    """How many rows there are on all pages, and the cursor of the next page, if there is one."""

    total: int
    cursor: str | None


class Page(NamedTuple):
    """The rows that fit in one result, as JSON, and the keys that lead to the rest."""

    rows: list[JsonObject]
    paging: Paging


class _DiffPiece(NamedTuple):
    """One row of `why`: a cause with one piece of its diff, or None for a node with no cause."""

    node_number: int  # 0 is the note that was asked about, and the rest are upstream of it
    cause: CausePayload | None


def take_page(
    rows: Sequence[Row],
    serialize: Callable[[Row], Mapping[str, object]],
    cursor: str | None,
    size: int = PAGE_SIZE,
    *,
    is_clipped: bool = False,
) -> Page:
    """Return as many rows from the cursor on as fit in `size` characters, and at least one.

    A cursor holds an offset and a checksum of all the rows, so one that is out of date is refused.
    Each row is clipped, unless `is_clipped` says that `serialize` has seen to that.
    """
    checksum = f"{crc32(ascii(rows).encode()):x}"
    start = _parse_cursor(cursor, checksum) if cursor else 0
    taken: list[JsonObject] = []
    used = 0
    for row in rows[start:]:
        payload = dict(serialize(row)) if is_clipped else clip(serialize(row))
        used += measure(payload)
        if used > size and taken:
            break
        taken.append(payload)
    end = start + len(taken)
    next_cursor = f"{end}-{checksum}" if end < len(rows) else None
    return Page(taken, {"total": len(rows), "cursor": next_cursor})


def measure(payload: Mapping[str, object]) -> int:
    """Return a payload's size in characters of escaped JSON."""
    return len(json.dumps(payload))


def clip(payload: Mapping[str, object]) -> JsonObject:
    """Return a payload with its long texts and lists cut short, so that any one row fits a page.

    A list that was cut gets a second key, such as `causesTotal`, with its full length.
    """
    clipped = {key: _clip_value(value, is_diff=key == "diff") for key, value in payload.items()}
    for key, value in payload.items():
        if isinstance(value, list) and len(value) > _MAX_LIST_LENGTH:
            clipped[f"{key}Total"] = len(value)
    return clipped


def take_explanation_page(explanation: ExplanationPayload, cursor: str | None) -> JsonObject:
    """Return one page of `why`. Its rows are pieces of diffs, the note's own and then upstream.

    Every page has the note's own fields, and the upstream nodes whose pieces are on that page.
    Only the first has the passages.
    """
    note = {key: value for key, value in explanation.items() if key not in ("upstream", "passages")}
    upstream = explanation["upstream"]
    nodes_without_causes = [{**node, "causes": []} for node in (note, *upstream)]
    pieces = []
    for number, node in enumerate([explanation, *upstream]):
        pieces += _split_diffs(number, node["causes"])

    def serialize(piece: _DiffPiece) -> JsonObject:
        number = piece.node_number
        return {"number": number, "cause": piece.cause, "entry": nodes_without_causes[number]}

    passages = clip({"passages": [] if cursor else explanation["passages"]})
    page = take_page(pieces, serialize, cursor, PAGE_SIZE - measure(passages))
    shown_nodes = {0: clip(nodes_without_causes[0])}
    for row in page.rows:
        shown_node = shown_nodes.setdefault(row["number"], row["entry"])
        if row["cause"]:
            _append_piece(shown_node["causes"], row["cause"])
    shown_note, *shown_upstream = shown_nodes.values()
    return {**shown_note, **passages, "upstream": shown_upstream, **page.paging}


def take_changes_page(changes: list[ChangePayload], cursor: str | None) -> JsonObject:
    """Return one page of the queue by change. A long list of notes goes on in the next page."""
    pieces = []
    for change in changes:
        for start in range(0, len(change["notes"]), _MAX_LIST_LENGTH):
            piece = change.copy()
            piece["notes"] = change["notes"][start : start + _MAX_LIST_LENGTH]
            pieces.append(piece)

    page = take_page(pieces, dict, cursor)
    shown: list[JsonObject] = []
    for row in page.rows:
        if shown and shown[-1]["seen"] == row["seen"]:
            shown[-1]["notes"] += row["notes"]
        else:
            shown.append(row)
    return {"changes": shown, "total": len(changes), "cursor": page.paging["cursor"]}


def take_query_page(result: QueryPayload, cursor: str | None) -> JsonObject:
    """Return one page of `query`. Every row has all its values, and they share the room in it."""
    errors = result["errors"][:_MAX_QUERY_ERRORS]
    head = clip({"columns": result["columns"], "errors": errors})
    size = PAGE_SIZE - measure(head)
    room = size // max(1, len(result["columns"]))

    def serialize(row: QueryRowPayload) -> JsonObject:
        return {**row, "values": [_clip_cell(value, room) for value in row["values"]]}

    page = take_page(result["rows"], serialize, cursor, size, is_clipped=True)
    return {**head, "rows": page.rows, **page.paging}


def _clip_cell(value: object, room: int) -> object:
    """Return a value whole if it fits in `room` characters of JSON, or else its start as text."""
    if len(json.dumps(value)) <= room:
        return value
    text = value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)
    return f"{text[: max(0, room) // _LONGEST_ESCAPE]}…"


def _parse_cursor(cursor: str, checksum: str) -> int:
    """Return a cursor's offset. Raise `UsageError` if it was made for other rows."""
    offset, _, cursor_checksum = cursor.partition("-")
    if cursor_checksum != checksum or not offset.isdecimal():
        raise UsageError(
            "the vault or the request has changed since that cursor; begin again without one"
        )
    return int(offset)


def _clip_value(value: object, *, is_diff: bool = False) -> object:
    """Return any JSON value cut short. A diff is left whole, because it is paged in pieces."""
    if isinstance(value, dict):
        return clip(value)
    if isinstance(value, list):
        return [_clip_value(member) for member in value[:_MAX_LIST_LENGTH]]
    if isinstance(value, str) and len(value) > _MAX_TEXT_LENGTH and not is_diff:
        return f"{value[:_MAX_TEXT_LENGTH]}…"
    return value


def _split_diffs(node_number: int, causes: list[CausePayload]) -> list[_DiffPiece]:
    """Return a node's rows: at least one for each cause, or a single one if it has no cause."""
    if not causes:
        return [_DiffPiece(node_number, None)]
    pieces = []
    for cause in causes:
        if "diff" not in cause:
            pieces.append(_DiffPiece(node_number, cause))
            continue
        diff = cause["diff"]
        for start in range(0, max(len(diff), 1), _DIFF_PIECE_LENGTH):
            piece = cause.copy()
            piece["diff"] = diff[start : start + _DIFF_PIECE_LENGTH]
            pieces.append(_DiffPiece(node_number, piece))
    return pieces


def _append_piece(causes: list[CausePayload], piece: CausePayload) -> None:
    """Add a piece to a node's causes, joining its diff to the last one's if it continues that."""
    if "diff" in piece and causes and causes[-1]["input"] == piece["input"]:
        causes[-1]["diff"] += piece["diff"]
    else:
        causes.append(piece)
