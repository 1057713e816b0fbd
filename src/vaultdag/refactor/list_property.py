"""Adding entries to a list property, or removing some, in the style that the note already has.

Positions here count characters of the properties block, as those of a `YamlItem` do. They become
byte offsets in the file only when a `Splice` is made.
"""

import re
from collections.abc import Collection, Iterator, Sequence

from vaultdag.syntax.document import Document
from vaultdag.syntax.positions import Span, newline_of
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
# In the YAML between values, a `#` always opens a comment.
_COMMENT = re.compile(r"#[^\r\n]*")
_COMMENT_OR_COMMA = re.compile(r"(?P<comment>#.*)|,")


def plan_append(document: Document, name: str, *entries: str) -> Splice:
    """Return the splice that makes `entries` the last entries of the property `name`.

    The property, and the properties block, are made if the note has none.
    """
    properties = document.properties
    newline = newline_of(document.data).decode()
    link_style = _choose_link_quotes(properties.block)
    texts = [_quote_entry(entry, link_style) for entry in entries]

    if not document.has_valid_properties:
        items = _format_items(texts, _DEFAULT_INDENT, newline)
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
            yield _remove_lines(properties, key.start, value)
        elif value.style is YamlStyle.BLOCK_LIST:
            for number in sorted(removed):
                item = items[number]
                yield _remove_lines(properties, _find_dash(properties.block, item), item)
        else:
            yield from _remove_from_flow_list(properties, items, removed)


def _choose_link_quotes(block: str) -> YamlStyle:
    """Return the kind of quotes that the links in a block have."""
    uses_single_quotes = "'[[" in block and '"[[' not in block
    return YamlStyle.SINGLE_QUOTED if uses_single_quotes else YamlStyle.DOUBLE_QUOTED


def _quote_entry(entry: str, link_style: YamlStyle) -> str:
    """Return an entry as YAML."""
    if entry.startswith(("[", "!")):
        return format_scalar(entry, link_style)
    return format_scalar(entry)


def _format_items(texts: Sequence[str], indent: str, newline: str) -> str:
    """Return a `- text` line for each text, with a line break before each."""
    return "".join(f"{newline}{indent}- {text}" for text in texts)


def _add_property(properties: Properties, name: str, texts: list[str], newline: str) -> Splice:
    """Return the splice that adds a last property, holding a list.

    The list is written as `[item]` only if all of the note's other lists are.
    """
    block = properties.block
    styles = {value.style for _, value in properties.pairs}
    if YamlStyle.FLOW_LIST in styles and YamlStyle.BLOCK_LIST not in styles:
        lines = f"{name}: [{', '.join(texts)}]{newline}"
    else:
        lines = f"{name}:{_format_items(texts, _find_list_indent(block, 0), newline)}{newline}"
    if block and not block.endswith("\n"):
        lines = newline + lines
    return _insert(properties, len(block), lines)


def _fill_empty_value(properties: Properties, key: YamlItem, value: YamlItem, text: str) -> Splice:
    """Return the splice that turns `key:` or `key: null` into `key: [text]`."""
    after_colon = properties.block.index(":", key.end) + 1
    end = value.end if value.text else after_colon
    return _replace(properties, after_colon, end, f" [{text}]")


def _append_lines(
    properties: Properties, value: YamlItem, lines: Sequence[str], newline: str
) -> Splice:
    """Return the splice that adds lines to the text under a `|` or `>`."""
    first_line = _TEXT_LINE.search(properties.block, value.start, value.end)
    indent = first_line["indent"] if first_line else _DEFAULT_INDENT
    text = "".join(newline + indent + line for line in lines)
    return _insert(properties, _find_text_end(properties.block, value), text)


def _convert_lines_to_list(
    properties: Properties, key: YamlItem, value: YamlItem, texts: list[str], newline: str
) -> Splice:
    """Return the splice that turns the text under a `|` or `>` into a list of it and `texts`."""
    block = properties.block
    after_colon = block.index(":", key.end) + 1
    end = _find_text_end(block, value)
    indented = block[value.start : end].replace("\n", f"\n{_DEFAULT_INDENT}")
    items = _format_items([indented, *texts], _DEFAULT_INDENT, newline)
    return _replace(properties, after_colon, end, block[after_colon : value.start].rstrip() + items)


def _convert_mapping_to_list(
    properties: Properties, mapping: YamlItem, texts: list[str], newline: str
) -> Splice:
    """Return the splice that turns a mapping of several lines into a list of it and `texts`."""
    block = properties.block
    indent = " " * (mapping.start - _find_line_start(block, mapping.start))
    end = _find_line_end(block, mapping)
    indented = block[mapping.start : end].replace("\n", "\n  ")
    items = _format_items(texts, indent, newline)
    return _replace(properties, mapping.start, end, f"- {indented}{items}")


def _convert_value_to_list(properties: Properties, value: YamlItem, text: str) -> Splice:
    """Return the splice that turns `key: value` into `key: [value, text]`."""
    block = properties.block
    if value.is_scalar and value.style not in QUOTED_STYLES:
        first = format_scalar(value.text.strip())  # Inside brackets, it may need quotes.
    else:
        first = block[value.start : value.end]
    return _replace(properties, value.start, _find_text_end(block, value), f"[{first}, {text}]")


def _append_to_flow_list(properties: Properties, flow_list: YamlItem, text: str) -> Splice:
    """Return the splice that adds `text` to a list in brackets."""
    items = flow_list.children
    if items:
        return _insert(properties, items[-1].end, f", {text}")
    closing_bracket = flow_list.end - 1
    return _insert(properties, closing_bracket, text)


def _append_to_block_list(
    properties: Properties, key: YamlItem, block_list: YamlItem, texts: list[str], newline: str
) -> Splice:
    """Return the splice that adds `- text` lines to a list, indented like its other lines."""
    indent = _find_list_indent(properties.block, key.end)
    end = _find_line_end(properties.block, block_list.children[-1])
    return _insert(properties, end, _format_items(texts, indent, newline))


def _remove_from_flow_list(
    properties: Properties, items: list[YamlItem], removed: set[int]
) -> Iterator[Splice]:
    """Yield the splices that remove some of the items in brackets, each with a comma beside it."""
    last_kept = max(set(range(len(items))) - removed)
    for number in sorted(removed):
        item = items[number]
        if number < last_kept:
            start = item.start
            end = items[number + 1].start
            gap = properties.block[item.end : end]
        else:
            start = items[number - 1].end
            end = item.end
            gap = properties.block[start : item.start]
        kept = _COMMENT_OR_COMMA.sub(r"\g<comment>", gap) if "#" in gap else ""
        yield _replace(properties, start, end, kept)


def _remove_lines(properties: Properties, start: int, last: YamlItem) -> Splice:
    """Return the splice that removes whole lines, from the one at `start` to the end of `last`.

    Each comment among them stays, on a line of its own.
    """
    block = properties.block
    line_start = _find_line_start(block, start)
    text_end = _find_line_end(block, last)
    line_break = _LINE_BREAK.match(block, text_end)
    newline = line_break.group() if line_break else "\n"

    comments = []
    position = start
    for scalar_start, scalar_end in _locate_scalars(block, last):
        comments += _COMMENT.findall(block, position, scalar_start)
        position = scalar_end
    comments += _COMMENT.findall(block, position, text_end)

    indent = " " * (start - line_start)
    kept = "".join(f"{indent}{comment}{newline}" for comment in comments)
    return _replace(properties, line_start, line_break.end() if line_break else text_end, kept)


def _locate_scalars(block: str, item: YamlItem) -> Iterator[Span]:
    """Yield the start and end of each piece of text in an item, where a `#` opens no comment."""
    if item.style in BLOCK_SCALAR_STYLES:
        yield block.find("\n", item.start), item.end  # A comment may follow the `|` or `>`.
    elif item.is_scalar:
        yield item.start, item.end
    for child in item.children:
        yield from _locate_scalars(block, child)
    for key, value in item.pairs:
        yield from _locate_scalars(block, key)
        yield from _locate_scalars(block, value)


def _find_dash(block: str, item: YamlItem) -> int:
    """Return the position of the dash that opens an item of a block list."""
    # A dash at the item's own start is part of the item, as in `- -1`.
    dash = block.rindex("-", 0, item.start)
    while "#" in block[_find_line_start(block, dash) : dash]:  # That dash is in a comment.
        dash = block.rindex("-", 0, dash)
    return dash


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
