"""Adding to a list property and taking from it, in the style that the note's properties already have."""

import re

from vaultdag.syntax.document import Document
from vaultdag.syntax.positions import newline_of
from vaultdag.syntax.properties import (
    BLOCK_LIST,
    FLOW_LIST,
    LISTS,
    MAPPING,
    Item,
    is_empty,
    is_scalar,
    pairs,
    unquoted_link,
)
from vaultdag.syntax.yaml12 import scalar
from vaultdag.write.splice import Splice


def appended(document: Document, name: str, entry: str) -> Splice:
    """The splice that makes `entry` the last of the property `name`."""
    properties, newline = document.properties, newline_of(document.data).decode()
    block = properties.block
    quote = "'" if "'[[" in block and '"[[' not in block else '"'
    text = scalar(entry, quote if entry.startswith(("[", "!")) else "")
    if not document.has_sound_block:
        opening = f"---\n{name}:\n  - {text}\n---\n".replace("\n", newline)
        return Splice(document.body_start, document.body_start, opening.encode())
    if not (found := properties.named(name)):
        ending = newline * bool(block and not block.endswith("\n"))
        listed = _new_list(document, text, newline)
        return _splice(document, len(block), len(block), f"{ending}{name}:{listed}{newline}")
    key, value = found[-1]
    style, items, start, end = value
    colon, is_text = block.index(":", key[3]) + 1, is_scalar(value)
    if is_text and is_empty(value):
        return _splice(document, colon, end if items else colon, f" [{text}]")
    if style in ("|", ">") and "[[" in items and entry.startswith("[["):
        indent = re.search(r"\n( *)\S", block[start:end])
        at = start + len(block[start:end].rstrip())
        return _splice(document, at, at, f"{newline}{indent[1] if indent else '  '}{entry}")
    if style == MAPPING and block[start] != "{":
        margin = " " * (start - block.rfind("\n", 0, start) - 1)
        lines = block[start : _line_end(block, value)].replace("\n", "\n  ")
        return _splice(
            document, start, _line_end(block, value), f"- {lines}{newline}{margin}- {text}"
        )
    if style not in LISTS or unquoted_link(block, value):
        is_plain = is_text and style not in ("'", '"')
        only = scalar(items.strip(), "") if is_plain else block[start:end]
        return _splice(document, start, start + len(block[start:end].rstrip()), f"[{only}, {text}]")
    if style == FLOW_LIST:
        at = items[-1][3] if items else end - 1
        return _splice(document, at, at, f", {text}" if items else text)
    at = _line_end(block, items[-1])
    return _splice(document, at, at, f"{newline}{_dash(block, key[3])}{text}")


def removed(document: Document, name: str, offset: int) -> Splice | None:
    """The splice that takes out the entry at a byte, and the property with its last entry."""
    properties = document.properties
    block, index = properties.block, properties.cursor.index(offset)
    for key, value in properties.named(name):
        if not value[2] <= index < value[3]:
            continue
        items = properties.listed(value)
        if len(items) == 1:
            return _splice(document, _line_start(block, key[2]), _next_line(block, value), "")
        number = next(number for number, item in enumerate(items) if item[3] > index)
        if value[0] == BLOCK_LIST:
            dash = block.rindex("-", 0, items[number][2] + 1 - (block[items[number][2]] == "-"))
            return _splice(document, _line_start(block, dash), _next_line(block, items[number]), "")
        if number:
            return _splice(document, items[number - 1][3], items[number][3], "")
        return _splice(document, items[0][2], items[1][2], "")
    return None


def _new_list(document: Document, text: str, newline: str) -> str:
    styles = {value[0] for _, value in pairs(document.properties.items)}
    if FLOW_LIST in styles and BLOCK_LIST not in styles:
        return f" [{text}]"
    return f"{newline}{_dash(document.properties.block, 0)}{text}"


def _dash(block: str, start: int) -> str:
    found = re.compile(r"(?m)^( *)-\s").search(block, start)
    return f"{found[1] if found else '  '}- "


def _line_start(block: str, index: int) -> int:
    return block.rfind("\n", 0, index) + 1


def _line_end(block: str, item: Item) -> int:
    """Past any comment on an item's last line."""
    found = re.compile(r"\r?\n").search(block, item[2] + len(block[item[2] : item[3]].rstrip()))
    return found.start() if found else len(block)


def _next_line(block: str, item: Item) -> int:
    return block.find("\n", _line_end(block, item)) + 1 or len(block)


def _splice(document: Document, start: int, end: int, text: str) -> Splice:
    offset = document.properties.cursor.offset
    return Splice(offset(start), offset(end), text.encode())
