"""Renaming, setting and removing one property of one note, in the style that the note has.

Positions here count characters of the properties block, as in `refactor/property_block.py`.
"""

import re

from vaultdag.properties.values import format_value, is_text
from vaultdag.refactor.property_block import (
    find_comments,
    find_line_end,
    find_line_start,
    find_list_indent,
    find_text_end,
    format_items,
    insert_text,
    remove_between_commas,
    remove_lines,
    replace_text,
    strip_comments,
)
from vaultdag.syntax.document import Document
from vaultdag.syntax.positions import BOM, newline_of
from vaultdag.syntax.properties import Properties
from vaultdag.syntax.yaml12 import format_scalar
from vaultdag.syntax.yaml_item import BLOCK_SCALAR_STYLES, QUOTED_STYLES, YamlItem, YamlStyle
from vaultdag.write.splice import Splice, apply_splices

# The `&anchor` that may open an item, with the spaces after it.
_ANCHOR = re.compile(r"(?:&[^\s,\[\]{}]+[ \t]*)?")
# What follows a key: its colon, and then any spaces.
_COLON = re.compile(r"\s*:(?P<gap>[ \t]*)")
_TRAILING_COMMA = re.compile(r"(?:\s*,)?")
_SPACES = " \t"
_FENCE = b"---"


def plan_new_name(document: Document, key: YamlItem, name: str) -> Splice:
    """Return the splice that gives a property another name, in the quotes that it has."""
    style = key.style if key.style in QUOTED_STYLES else YamlStyle.PLAIN
    start = _skip(_ANCHOR, document.properties.block, key.start)
    return replace_text(document.properties, start, key.end, format_scalar(name, style))


def plan_new_property(document: Document, name: str, value: YamlItem) -> Splice:
    """Return the splice that adds a last property, and a block for it if the note has none."""
    properties = document.properties
    newline = newline_of(document.data).decode()
    if _is_in_braces(properties):
        return _add_in_braces(properties, name, value)
    line = f"{format_scalar(name)}: {format_value(value)}".removesuffix(" ") + newline
    if not document.has_valid_properties:
        block = f"---{newline}{line}---{newline}"
        return Splice(document.body_start, document.body_start, block.encode())
    indent = _find_indent(properties.block, properties.pairs[0][0].start) if properties.rows else ""
    return insert_text(properties, len(properties.block), indent + line)


def plan_new_value(document: Document, key: YamlItem, old: YamlItem, new: YamlItem) -> list[Splice]:
    """Return the splices that replace a property's value, and keep its comments and its anchor.

    Text keeps the quotes of the old value, and a list the one line for each item, if it had them.
    """
    properties = document.properties
    block = properties.block
    colon = _COLON.match(block, key.end)
    if colon is None:
        return []  # A key can stand alone, as in `{draft}`. Reading the note back will tell.
    is_in_braces = _is_in_braces(properties)
    text = format_value(new, is_in_brackets=is_in_braces)
    if old.style in QUOTED_STYLES and is_text(new):
        text = format_scalar(new.text, old.style)

    end = max(find_text_end(block, old), colon.end())
    is_on_one_line = "\n" not in block[colon.end() : end] and old.style not in BLOCK_SCALAR_STYLES
    if not is_on_one_line and not is_in_braces:
        return [_replace_lines(document, colon.start("gap"), old, new, text)]

    start = min(_skip(_ANCHOR, block, max(old.start, colon.end())), end)
    if not text:
        start = len(block[:start].rstrip(_SPACES))
    elif not block[start - 1].isspace() and start == end:
        text = f" {text}"
    if block.startswith("#", end):
        text += " "
    return [replace_text(properties, start, end, text)]


def plan_removal(document: Document, number: int) -> list[Splice]:
    """Return the splices that remove the property at this position, and keep its comments.

    A block with nothing left in it goes too.
    """
    properties = document.properties
    key, value = properties.pairs[number]
    if _is_in_braces(properties):
        return _remove_from_braces(properties, number)
    splice = remove_lines(properties, key.start, value)
    start = len(BOM) if document.data.startswith(BOM) else 0
    whole = apply_splices(document.data[: document.body_start], [splice])[start:]
    body = document.data[document.body_start :]
    # Without the block, a body that opens with a rule would be taken for properties.
    if whole.split() == [_FENCE, _FENCE] and not body.startswith((_FENCE, BOM)):
        return [Splice(start, document.body_start, b"")]
    return [splice]


def _replace_lines(
    document: Document, after_colon: int, old: YamlItem, new: YamlItem, text: str
) -> Splice:
    """Return the splice that replaces a value of several lines. `text` is `new` on one line."""
    block = document.properties.block
    newline = newline_of(document.data).decode()
    anchor = block[old.start : _skip(_ANCHOR, block, old.start)].strip()
    items = ""
    if old.style is YamlStyle.BLOCK_LIST and new.children:
        texts = [_format_item(child, like=old.children[0]) for child in new.children]
        items = format_items(texts, find_list_indent(block, after_colon), newline)
        text = ""
    first_line = "".join(f" {part}" for part in (anchor, text) if part)

    later_comments = ""
    for comment in find_comments(block, after_colon, old):
        before = block[after_colon : comment.start()]
        if "\n" in before:
            later_comments += newline + _find_indent(block, comment.start()) + comment[0]
        else:
            first_line += before.removeprefix(before.rstrip(_SPACES)) + comment[0]
    end = find_line_end(block, old)
    return replace_text(document.properties, after_colon, end, first_line + items + later_comments)


def _format_item(item: YamlItem, *, like: YamlItem) -> str:
    """Return an item of a block list, in the quotes of the item that it is to be `like`."""
    if like.style in QUOTED_STYLES and is_text(item):
        return format_scalar(item.text, like.style)
    return format_value(item)


def _is_in_braces(properties: Properties) -> bool:
    """Return whether a whole block is one mapping in braces, as JSON is."""
    return _find_opening_brace(properties) is not None


def _find_opening_brace(properties: Properties) -> int | None:
    """Return the position of the brace that opens a whole block, if one does."""
    first_key = properties.pairs[0][0].start if properties.rows else len(properties.block)
    position = 0
    for line in properties.block[:first_key].split("\n"):
        if "{" in strip_comments(line):
            return position + line.index("{")
        position += len(line) + 1
    return None


def _add_in_braces(properties: Properties, name: str, value: YamlItem) -> Splice:
    """Return the splice that adds a last property to a block in braces."""
    text = format_value(value, is_in_brackets=True)
    if not properties.rows:
        brace = _find_opening_brace(properties) or 0
        return insert_text(properties, brace + 1, f"{format_scalar(name)}: {text}")
    last_key, last_value = properties.pairs[-1]
    return insert_text(
        properties, last_value.end, f", {format_scalar(name, last_key.style)}: {text}"
    )


def _remove_from_braces(properties: Properties, number: int) -> list[Splice]:
    """Return the splices that remove one property from a block in braces."""
    spans = [(key.start, value.end) for key, value in properties.pairs]
    if len(spans) > 1:
        return list(remove_between_commas(properties, spans, {number}))
    start, end = spans[number]
    return [replace_text(properties, start, _skip(_TRAILING_COMMA, properties.block, end), "")]


def _find_indent(block: str, position: int) -> str:
    """Return the spaces that open the line that holds a position."""
    line = block[find_line_start(block, position) : position]
    return line.removesuffix(line.lstrip(" "))


def _skip(optional: re.Pattern[str], block: str, position: int) -> int:
    """Return the position after whatever a pattern matches at `position`."""
    match = optional.match(block, position)
    return match.end() if match else position
