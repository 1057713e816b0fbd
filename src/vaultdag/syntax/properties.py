"""A note's properties: every value as it was typed, and where."""

import re
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from vaultdag.syntax.positions import Cursor
from vaultdag.text import nfc

# One piece of YAML: its style, its value, and its first and last character in the block.
# A scalar's style is "" or the `"`, `'`, `|` or `>` that opens it, and its value is its text.
# A list's value is its items, a mapping's its keys and values by turns, an alias's its name and target.
Item = tuple[str, Any, int, int]
FLOW_LIST, BLOCK_LIST, MAPPING, ALIAS = "[", "-", "{", "*"
LISTS = (FLOW_LIST, BLOCK_LIST)
QUOTES = ('"', "'")

_UNQUOTED_LINK = r"""\[\[(?![\s"']|[-+.\d\s]*+,[-+.,\d\s]*+\])[^\[\]\n]++\]\]"""


class Name:
    """The properties that mean something to vaultdag, in lower case."""

    NODE = "node"
    KIND = "kind"
    LABEL = "label"
    BASIS = "basis"
    NOTE = "note"
    NOTE_SINK = "notesink"
    ID = "id"
    INPUTS = "inputs"
    ALIASES = "aliases"
    TAGS = "tags"
    REVIEW_EVERY = "review-every"
    INDEX_OF = "index-of"
    IGNORE = "vaultdag-ignore"
    REPORT = "vaultdag-report"
    CHECKLIST = "vaultdag-checklist"
    DRAWING = "excalidraw-plugin"


class Value(NamedTuple):
    """Its span leaves out quotes, tags and block headers."""

    start: int
    end: int
    text: str  # for a list or mapping, its source
    line: int
    column: int
    style: str
    field: str = ""  # its key, in lower case, if it stands in a mapping
    parts: tuple["Value", ...] = ()  # the scalars of a list or mapping

    @property
    def is_text(self) -> bool:
        return self.style not in (BLOCK_LIST, MAPPING, ALIAS) and not self.parts


def pairs(items: Sequence[Item]) -> Iterator[tuple[Item, Item]]:
    return zip(items[::2], items[1::2], strict=True)


def is_scalar(item: Item) -> bool:
    return type(item[1]) is str


def is_empty(item: Item) -> bool:
    return not item[1] or (not item[0] and item[1] in ("~", "null"))


def unquoted_link(block: str, item: Item) -> str:
    """The source of a list in a list that was meant as `[[Note]]`."""
    found = re.compile(_UNQUOTED_LINK).match(block, item[2]) if item[0] == FLOW_LIST else None
    return found[0] if found and found.end() == item[3] else ""


class Properties:
    """`items` are the keys and values of `block`, which begins at byte `base` and `line` of its file.

    Names are asked for in lower case.
    """

    def __init__(
        self, block: str = "", base: int = 0, line: int = 1, items: Sequence[Item] = ()
    ) -> None:
        self.block = block
        self.base = base
        self.line = line
        self.items = items
        self.names = [name.lower() if type(name) is str else "" for _, name, _, _ in items[::2]]
        self.cursor = Cursor(block, base, line)

    def named(self, name: str) -> list[tuple[Item, Item]]:
        """Two keys can differ in letter case alone."""
        found, at = [], -1
        for _ in range(self.names.count(name)):
            at = self.names.index(name, at + 1)
            found.append((self.items[2 * at], self.items[2 * at + 1]))
        return found

    def entries(self, name: str) -> list[Value]:
        """A list's items, without its gaps. Anything else is a list of one."""
        items = [item for _, value in self.named(name) for item in self.listed(value)]
        return [value for item in items if not is_empty(item) and (value := self.value(item)).text]

    def texts(self, name: str) -> list[str]:
        """The entries that are text. This is quicker, since it does not say where they stand."""
        items = [
            item for _, value in self.named(name) for item in self.listed(value) if is_scalar(item)
        ]
        return [text for item in items if not is_empty(item) and (text := nfc(item[1]).strip())]

    def first(self, name: str) -> Value | None:
        """The value of a property that should be one piece of text."""
        values = (
            self.value(_followed(value)) for _, value in self.named(name) if not is_empty(value)
        )
        return next((value for value in values if value.is_text and value.text), None)

    def text(self, name: str) -> str:
        return value.text if (value := self.first(name)) else ""

    def is_true(self, name: str) -> bool:
        return self.text(name).lower() == "true"

    def listed(self, value: Item) -> list[Item]:
        """An alias is followed for one step."""
        value = _followed(value)
        is_list = value[0] in LISTS and not unquoted_link(self.block, value)
        return list(map(_followed, value[1])) if is_list else [value]

    def value(self, item: Item, field: str = "") -> Value:
        style, text, start, end = item
        parts: tuple[Value, ...] = ()
        if not is_scalar(item):
            text = self.block[start:end]
            parts = () if unquoted_link(self.block, item) else tuple(self.scalars(item))
        elif style in QUOTES:
            start, end = self.block.index(style, start) + 1, end - 1
        elif (inner := self.block.rfind(text.strip(), start, end)) >= 0:
            start, end = inner, inner + len(text.strip())
        elif style:  # a block of several lines
            start = self.block.find("\n", start, end) + 1 or start
        first, line, column = self.cursor.place(start)
        return Value(
            first, self.cursor.offset(end), nfc(text).strip(), line, column, style, field, parts
        )

    def scalars(self, item: Item, holding: str = "", field: str = "") -> Iterator[Value]:
        """Every piece of text in an item, at any depth, that holds `holding`. An unquoted link is one."""
        style, inner, _, _ = item
        if type(inner) is str:
            if holding in inner and not is_empty(item):
                yield self.value(item, field)
        elif unquoted_link(self.block, item):
            yield self.value(item, field)
        elif style == MAPPING:
            for key, value in pairs(inner):
                yield from self.scalars(value, holding, key[1].lower() if is_scalar(key) else "")
        elif style != ALIAS:
            for value in inner:
                yield from self.scalars(value, holding, field)

    def source(self, value: Value) -> str:
        """A value as it stands in the file, escapes and line breaks included."""
        return self.block[self.cursor.index(value.start) : self.cursor.index(value.end)]


def _followed(item: Item) -> Item:
    return (item[0] == ALIAS and item[1][1]) or item
