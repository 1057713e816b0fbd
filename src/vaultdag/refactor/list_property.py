"""Adding entries to a list property, or removing some, in the style that the note already has."""

import re
from collections.abc import Collection, Iterator, Sequence

from vaultdag.refactor.property_block import (
    DEFAULT_INDENT,
    find_line_end,
    find_line_start,
    find_list_indent,
    find_text_end,
    format_items,
    insert_text,
    remove_between_commas,
    remove_lines,
    replace_text,
)
from vaultdag.syntax.document import Document
from vaultdag.syntax.positions import newline_of
from vaultdag.syntax.properties import Properties
from vaultdag.syntax.yaml12 import format_scalar
from vaultdag.syntax.yaml_item import BLOCK_SCALAR_STYLES, QUOTED_STYLES, YamlItem, YamlStyle
from vaultdag.write.splice import Splice

# The start of a line that is not blank.
_TEXT_LINE = re.compile(r"\n(?P<indent> *)\S")


def plan_append(document: Document, name: str, *entries: str) -> Splice:
    """Return the splice that makes `entries` the last entries of the property `name`.

    The property, and the properties block, are made if the note has none.
    """
    properties = document.properties
    newline = newline_of(document.data).decode()
    link_style = _choose_link_quotes(properties.block)
    texts = [_quote_entry(entry, link_style) for entry in entries]

    if not document.has_valid_properties:
        items = format_items(texts, DEFAULT_INDENT, newline)
        block = f"---{newline}{name}:{items}{newline}---{newline}"
        return Splice(document.body_start, document.body_start, block.encode())
    pairs = properties.find_pairs(name)
    if not pairs:
        return _add_property(properties, name, texts, newline)

    key, value = pairs[-1]
    if value.is_scalar and value.is_empty:
        return _fill_empty_value(properties, key, value, ", ".join(texts))
    are_links = all(entry.startswith("[[") for entry in entries)
    if value.style in BLOCK_SCALAR_STYLES and "[[" in value.text and are_links:
        return _append_lines(properties, value, entries, newline)
    if value.style in BLOCK_SCALAR_STYLES:
        return _convert_lines_to_list(properties, key, value, texts, newline)
    if value.style is YamlStyle.MAPPING and properties.block[value.start] != "{":
        return _convert_mapping_to_list(properties, value, texts, newline)
    if not value.is_list or properties.is_unquoted_link(value):
        return _convert_value_to_list(properties, value, ", ".join(texts))
    if value.style is YamlStyle.FLOW_LIST:
        return _append_to_flow_list(properties, value, ", ".join(texts))
    return _append_to_block_list(properties, key, value, texts, newline)


def plan_removals(document: Document, name: str, starts: Collection[int]) -> Iterator[Splice]:
    """Yield the splices that remove some items of the property `name`, and keep its comments.

    `starts` has the `Value.start` of each. The property goes with its last item.
    """
    properties = document.properties
    for key, value in properties.find_pairs(name):
        items = properties.as_list(value)
        removed = {
            number
            for number, item in enumerate(items)
            # An alias leads to an item that stands elsewhere, and is not this property's to remove.
            if value.start <= item.start < value.end and properties.locate(item).start in starts
        }
        if not removed:
            continue
        if len(removed) == len(items):
            yield remove_lines(properties, key.start, value)
        elif value.style is YamlStyle.BLOCK_LIST:
            for number in sorted(removed):
                item = items[number]
                yield remove_lines(properties, _find_dash(properties.block, item), item)
        else:
            spans = [(item.start, item.end) for item in items]
            yield from remove_between_commas(properties, spans, removed)


def _choose_link_quotes(block: str) -> YamlStyle:
    """Return the kind of quotes that the links in a block have."""
    uses_single_quotes = "'[[" in block and '"[[' not in block
    return YamlStyle.SINGLE_QUOTED if uses_single_quotes else YamlStyle.DOUBLE_QUOTED


def _quote_entry(entry: str, link_style: YamlStyle) -> str:
    """Return an entry as YAML."""
    if entry.startswith(("[", "!")):
        return format_scalar(entry, link_style)
    return format_scalar(entry)


def _add_property(properties: Properties, name: str, texts: list[str], newline: str) -> Splice:
    """Return the splice that adds a last property, holding a list.

    The list is written as `[item]` only if all of the note's other lists are.
    """
    block = properties.block
    styles = {value.style for _, value in properties.pairs}
    if YamlStyle.FLOW_LIST in styles and YamlStyle.BLOCK_LIST not in styles:
        lines = f"{name}: [{', '.join(texts)}]{newline}"
    else:
        lines = f"{name}:{format_items(texts, find_list_indent(block, 0), newline)}{newline}"
    if block and not block.endswith("\n"):
        lines = newline + lines
    return insert_text(properties, len(block), lines)


def _fill_empty_value(properties: Properties, key: YamlItem, value: YamlItem, text: str) -> Splice:
    """Return the splice that turns `key:` or `key: null` into `key: [text]`."""
    after_colon = properties.block.index(":", key.end) + 1
    end = value.end if value.text else after_colon
    return replace_text(properties, after_colon, end, f" [{text}]")


def _append_lines(
    properties: Properties, value: YamlItem, lines: Sequence[str], newline: str
) -> Splice:
    """Return the splice that adds lines to the text under a `|` or `>`."""
    first_line = _TEXT_LINE.search(properties.block, value.start, value.end)
    indent = first_line["indent"] if first_line else DEFAULT_INDENT
    text = "".join(newline + indent + line for line in lines)
    return insert_text(properties, find_text_end(properties.block, value), text)


def _convert_lines_to_list(
    properties: Properties, key: YamlItem, value: YamlItem, texts: list[str], newline: str
) -> Splice:
    """Return the splice that turns the text under a `|` or `>` into a list of it and `texts`."""
    block = properties.block
    after_colon = block.index(":", key.end) + 1
    end = find_text_end(block, value)
    indented = block[value.start : end].replace("\n", f"\n{DEFAULT_INDENT}")
    items = format_items([indented, *texts], DEFAULT_INDENT, newline)
    return replace_text(
        properties, after_colon, end, block[after_colon : value.start].rstrip() + items
    )


def _convert_mapping_to_list(
    properties: Properties, mapping: YamlItem, texts: list[str], newline: str
) -> Splice:
    """Return the splice that turns a mapping of several lines into a list of it and `texts`."""
    block = properties.block
    indent = " " * (mapping.start - find_line_start(block, mapping.start))
    end = find_line_end(block, mapping)
    indented = block[mapping.start : end].replace("\n", "\n  ")
    items = format_items(texts, indent, newline)
    return replace_text(properties, mapping.start, end, f"- {indented}{items}")


def _convert_value_to_list(properties: Properties, value: YamlItem, text: str) -> Splice:
    """Return the splice that turns `key: value` into `key: [value, text]`."""
    block = properties.block
    if value.is_scalar and value.style not in QUOTED_STYLES:
        first = format_scalar(value.text.strip())  # Inside brackets, it may need quotes.
    else:
        first = block[value.start : value.end]
    return replace_text(properties, value.start, find_text_end(block, value), f"[{first}, {text}]")


def _append_to_flow_list(properties: Properties, flow_list: YamlItem, text: str) -> Splice:
    """Return the splice that adds `text` to a list in brackets."""
    items = flow_list.children
    if items:
        return insert_text(properties, items[-1].end, f", {text}")
    closing_bracket = flow_list.end - 1
    return insert_text(properties, closing_bracket, text)


def _append_to_block_list(
    properties: Properties, key: YamlItem, block_list: YamlItem, texts: list[str], newline: str
) -> Splice:
    """Return the splice that adds `- text` lines to a list, indented like its other lines."""
    indent = find_list_indent(properties.block, key.end)
    end = find_line_end(properties.block, block_list.children[-1])
    return insert_text(properties, end, format_items(texts, indent, newline))


def _find_dash(block: str, item: YamlItem) -> int:
    """Return the position of the dash that opens an item of a block list."""
    # A dash at the item's own start is part of the item, as in `- -1`.
    dash = block.rindex("-", 0, item.start)
    while "#" in block[find_line_start(block, dash) : dash]:  # That dash is in a comment.
        dash = block.rindex("-", 0, dash)
    return dash
