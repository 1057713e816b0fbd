"""The pieces from which edits to a block of properties are made.

Positions here count characters of the block, as those of a `YamlItem` do. They become byte offsets
in the file only when a `Splice` is made.
"""

import re
from collections.abc import Iterator, Sequence

from vaultdag.syntax.positions import Span
from vaultdag.syntax.properties import Properties
from vaultdag.syntax.yaml_item import BLOCK_SCALAR_STYLES, YamlItem
from vaultdag.write.splice import Splice

# The indent of new lines, in a note that has none to copy.
DEFAULT_INDENT = "  "

# The start of a line that holds an item of a block list.
_LIST_ITEM_LINE = re.compile(r"^(?P<indent> *)-\s", re.MULTILINE)
_LINE_BREAK = re.compile(r"\r?\n")
# In the YAML between values, a `#` always opens a comment.
_COMMENT = re.compile(r"#[^\r\n]*")
_COMMENT_OR_COMMA = re.compile(r"(?P<comment>#.*)|,")


def format_items(texts: Sequence[str], indent: str, newline: str) -> str:
    """Return a `- text` line for each text, with a line break before each."""
    return "".join(f"{newline}{indent}- {text}" for text in texts)


def remove_between_commas(
    properties: Properties, items: Sequence[Span], removed: set[int]
) -> Iterator[Splice]:
    """Yield the splices that remove some items in brackets or braces, each with a comma beside it.

    At least one item must stay.
    """
    last_kept = max(set(range(len(items))) - removed)
    for number in sorted(removed):
        item_start, item_end = items[number]
        if number < last_kept:
            start = item_start
            end, _ = items[number + 1]
            gap = properties.block[item_end:end]
        else:
            _, start = items[number - 1]
            end = item_end
            gap = properties.block[start:item_start]
        kept = _COMMENT_OR_COMMA.sub(r"\g<comment>", gap) if "#" in gap else ""
        yield replace_text(properties, start, end, kept)


def remove_lines(properties: Properties, start: int, last: YamlItem) -> Splice:
    """Return the splice that removes whole lines, from the one at `start` to the end of `last`.

    Each comment among them stays, on a line of its own.
    """
    block = properties.block
    line_start = find_line_start(block, start)
    text_end = find_line_end(block, last)
    line_break = _LINE_BREAK.match(block, text_end)
    newline = line_break.group() if line_break else "\n"

    comments = find_comments(block, start, last)
    indent = " " * (start - line_start)
    kept = "".join(f"{indent}{comment[0]}{newline}" for comment in comments)
    return replace_text(properties, line_start, line_break.end() if line_break else text_end, kept)


def find_comments(block: str, start: int, last: YamlItem) -> list[re.Match[str]]:
    """Return the comments from `start`, which lies before `last`, to the end of its last line."""
    comments: list[re.Match[str]] = []
    position = start
    for scalar_start, scalar_end in _locate_scalars(block, last):
        comments += _COMMENT.finditer(block, position, scalar_start)
        position = scalar_end
    comments += _COMMENT.finditer(block, position, find_line_end(block, last))
    return comments


def strip_comments(gap: str) -> str:
    """Return some YAML that holds no value without its comments."""
    return _COMMENT.sub("", gap)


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


def find_list_indent(block: str, start: int) -> str:
    """Return the indent of the first block list after `start`, or the default if there is none."""
    line = _LIST_ITEM_LINE.search(block, start)
    return line["indent"] if line else DEFAULT_INDENT


def find_line_start(block: str, position: int) -> int:
    """Return the start of the line that holds a position."""
    return block.rfind("\n", 0, position) + 1


def find_text_end(block: str, item: YamlItem) -> int:
    """Return where an item ends, without any white space that trails it."""
    return item.start + len(block[item.start : item.end].rstrip())


def find_line_end(block: str, item: YamlItem) -> int:
    """Return where an item's last line ends: after any comment, and before the line break."""
    line_break = _LINE_BREAK.search(block, find_text_end(block, item))
    return line_break.start() if line_break else len(block)


def insert_text(properties: Properties, position: int, text: str) -> Splice:
    """Return the splice that inserts text at a position in the block."""
    return replace_text(properties, position, position, text)


def replace_text(properties: Properties, start: int, end: int, text: str) -> Splice:
    """Return the splice that replaces the block's characters from `start` to `end`."""
    cursor = properties.cursor
    return Splice(cursor.offset_of(start), cursor.offset_of(end), text.encode())
