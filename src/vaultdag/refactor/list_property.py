"""Adding an entry to a list property, or removing one, in the style that the note already has.

Positions here count characters of the properties block, as those of a `YamlItem` do. They become
byte offsets in the file only when a `Splice` is made.
"""

import re

from vaultdag.syntax.document import Document
from vaultdag.syntax.positions import newline_of
from vaultdag.syntax.properties import Properties
from vaultdag.syntax.yaml12 import format_scalar
from vaultdag.syntax.yaml_item import BLOCK_SCALAR_STYLES, QUOTED_STYLES, YamlItem, YamlStyle
from vaultdag.write.splice import Splice

# The indent of new lines, in a note that has none to copy.
_DEFAULT_INDENT = "  "

# The start of a line that holds an item of a block list.
_LIST_ITEM_LINE = re.compile(r"^(?P<indent> *)-\s", re.MULTILINE)
# The start of a line that is not blank.
_TEXT_LINE = re.compile(r"\n(?P<indent> *)\S")
_LINE_BREAK = re.compile(r"\r?\n")


def plan_append(document: Document, name: str, entry: str) -> Splice:
    """Return the splice that makes `entry` the last entry of the property `name`.

    The property, and the properties block, are made if the note has none.
    """
    properties = document.properties
    newline = newline_of(document.data).decode()
    text = _quote_entry(properties.block, entry)

    if not document.has_valid_properties:
        block = f"---\n{name}:\n{_DEFAULT_INDENT}- {text}\n---\n".replace("\n", newline)
        return Splice(document.body_start, document.body_start, block.encode())
    pairs = properties.find_pairs(name)
    if not pairs:
        return _add_property(properties, name, text, newline)

    key, value = pairs[-1]
    if value.is_scalar and value.is_empty:
        return _fill_empty_value(properties, key, value, text)
    if value.style in BLOCK_SCALAR_STYLES and "[[" in value.text and entry.startswith("[["):
        return _append_line(properties, value, entry, newline)
    if value.style is YamlStyle.MAPPING and properties.block[value.start] != "{":
        return _convert_mapping_to_list(properties, value, text, newline)
    if not value.is_list or properties.is_unquoted_link(value):
        return _convert_value_to_list(properties, value, text)
    if value.style is YamlStyle.FLOW_LIST:
        return _append_to_flow_list(properties, value, text)
    return _append_to_block_list(properties, key, value, text, newline)


def plan_removal(document: Document, name: str, offset: int) -> Splice | None:
    """Return the splice that removes the list item at a byte offset from the property `name`.

    The property goes with its last item. Return None if the offset is not in that property.
    """
    properties = document.properties
    position = properties.cursor.index_of(offset)
    for key, value in properties.find_pairs(name):
        if not value.start <= position < value.end:
            continue
        items = properties.as_list(value)
        if len(items) == 1:
            return _remove_lines(properties, key.start, value)
        for number, item in enumerate(items):
            if position >= item.end:
                continue
            if value.style is YamlStyle.BLOCK_LIST:
                return _remove_lines(properties, _find_dash(properties.block, item), item)
            return _remove_from_flow_list(properties, items, number)
    return None


def _quote_entry(block: str, entry: str) -> str:
    """Return an entry as YAML. A link gets the kind of quotes that the block's other links have."""
    if not entry.startswith(("[", "!")):
        return format_scalar(entry)
    uses_single_quotes = "'[[" in block and '"[[' not in block
    return format_scalar(
        entry, YamlStyle.SINGLE_QUOTED if uses_single_quotes else YamlStyle.DOUBLE_QUOTED
    )


def _add_property(properties: Properties, name: str, text: str, newline: str) -> Splice:
    """Return the splice that adds a last property, holding a list of one item.

    The list is written as `[item]` only if all of the note's other lists are.
    """
    block = properties.block
    styles = {value.style for _, value in properties.pairs}
    if YamlStyle.FLOW_LIST in styles and YamlStyle.BLOCK_LIST not in styles:
        lines = f"{name}: [{text}]{newline}"
    else:
        lines = f"{name}:{newline}{_find_list_indent(block, 0)}- {text}{newline}"
    if block and not block.endswith("\n"):
        lines = newline + lines
    return _insert(properties, len(block), lines)


def _fill_empty_value(properties: Properties, key: YamlItem, value: YamlItem, text: str) -> Splice:
    """Return the splice that turns `key:` or `key: null` into `key: [text]`."""
    after_colon = properties.block.index(":", key.end) + 1
    end = value.end if value.text else after_colon
    return _replace(properties, after_colon, end, f" [{text}]")


def _append_line(properties: Properties, value: YamlItem, line: str, newline: str) -> Splice:
    """Return the splice that adds a line to the text under a `|` or `>`."""
    first_line = _TEXT_LINE.search(properties.block, value.start, value.end)
    indent = first_line["indent"] if first_line else _DEFAULT_INDENT
    return _insert(properties, _find_text_end(properties.block, value), newline + indent + line)


def _convert_mapping_to_list(
    properties: Properties, mapping: YamlItem, text: str, newline: str
) -> Splice:
    """Return the splice that turns a mapping of several lines into a list of it and `text`."""
    block = properties.block
    indent = " " * (mapping.start - _find_line_start(block, mapping.start))
    end = _find_line_end(block, mapping)
    indented = block[mapping.start : end].replace("\n", "\n  ")
    return _replace(properties, mapping.start, end, f"- {indented}{newline}{indent}- {text}")


def _convert_value_to_list(properties: Properties, value: YamlItem, text: str) -> Splice:
    """Return the splice that turns `key: value` into `key: [value, text]`."""
    block = properties.block
    if value.is_scalar and value.style not in QUOTED_STYLES:
        first = format_scalar(value.text.strip())  # Inside brackets, it may need quotes.
    else:
        first = block[value.start : value.end]
    return _replace(properties, value.start, _find_text_end(block, value), f"[{first}, {text}]")


def _append_to_flow_list(properties: Properties, flow_list: YamlItem, text: str) -> Splice:
    """Return the splice that adds an item to a list in brackets."""
    items = flow_list.children
    if items:
        return _insert(properties, items[-1].end, f", {text}")
    closing_bracket = flow_list.end - 1
    return _insert(properties, closing_bracket, text)


def _append_to_block_list(
    properties: Properties, key: YamlItem, block_list: YamlItem, text: str, newline: str
) -> Splice:
    """Return the splice that adds a `- text` line to a list, indented like its other lines."""
    indent = _find_list_indent(properties.block, key.end)
    end = _find_line_end(properties.block, block_list.children[-1])
    return _insert(properties, end, f"{newline}{indent}- {text}")


def _remove_from_flow_list(properties: Properties, items: list[YamlItem], number: int) -> Splice:
    """Return the splice that removes one of several items in brackets, and a comma beside it."""
    item = items[number]
    if number == 0:
        following = items[1]
        return _replace(properties, item.start, following.start, "")
    previous = items[number - 1]
    return _replace(properties, previous.end, item.end, "")


def _remove_lines(properties: Properties, start: int, last: YamlItem) -> Splice:
    """Return the splice that removes whole lines, from the one at `start` to the end of `last`."""
    block = properties.block
    line_break = block.find("\n", _find_line_end(block, last))
    end = len(block) if line_break < 0 else line_break + 1
    return _replace(properties, _find_line_start(block, start), end, "")


def _find_dash(block: str, item: YamlItem) -> int:
    """Return the position of the dash that opens an item of a block list."""
    # A dash at the item's own start is part of the item, as in `- -1`.
    return block.rindex("-", 0, item.start)


def _find_list_indent(block: str, start: int) -> str:
    """Return the indent of the first block list after `start`, or the default if there is none."""
    line = _LIST_ITEM_LINE.search(block, start)
    return line["indent"] if line else _DEFAULT_INDENT


def _find_line_start(block: str, position: int) -> int:
    """Return the start of the line that holds a position."""
    return block.rfind("\n", 0, position) + 1


def _find_text_end(block: str, item: YamlItem) -> int:
    """Return where an item ends, without any white space that trails it."""
    return item.start + len(block[item.start : item.end].rstrip())


def _find_line_end(block: str, item: YamlItem) -> int:
    """Return where an item's last line ends: after any comment, and before the line break."""
    line_break = _LINE_BREAK.search(block, _find_text_end(block, item))
    return line_break.start() if line_break else len(block)


def _insert(properties: Properties, position: int, text: str) -> Splice:
    """Return the splice that inserts text at a position in the block."""
    return _replace(properties, position, position, text)


def _replace(properties: Properties, start: int, end: int, text: str) -> Splice:
    """Return the splice that replaces the block's characters from `start` to `end`."""
    cursor = properties.cursor
    return Splice(cursor.offset_of(start), cursor.offset_of(end), text.encode())
