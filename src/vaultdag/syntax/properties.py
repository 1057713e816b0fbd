"""A note's properties: every value as it was typed, and where it stands."""

import re
from collections.abc import Iterator, Sequence
from enum import StrEnum
from typing import NamedTuple

from vaultdag.syntax.positions import Cursor
from vaultdag.syntax.yaml_item import QUOTED_STYLES, ItemRow, YamlItem, YamlStyle, pair_rows
from vaultdag.text import nfc

# `[[Note]]` without quotes, which YAML reads as a list in a list. A real list of lists, such as
# `[["a"]]` or `[[1, 2]]`, does not match.
_UNQUOTED_LINK = r"""\[\[(?![\s"']|[-+.\d\s]*+,[-+.,\d\s]*+\])[^\[\]\n]++\]\]"""
_NEVER_TEXT = (YamlStyle.BLOCK_LIST, YamlStyle.MAPPING, YamlStyle.ALIAS)


class PropertyName(StrEnum):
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
    CSS_CLASSES = "cssclasses"
    REVIEW_EVERY = "review-every"
    INDEX_OF = "index-of"
    IGNORE = "vaultdag-ignore"
    REPORT = "vaultdag-report"
    CHECKLIST = "vaultdag-checklist"
    DRAWING = "excalidraw-plugin"


# The properties that Obsidian requires to be lists.
LIST_PROPERTIES = frozenset({PropertyName.TAGS, PropertyName.ALIASES, PropertyName.CSS_CLASSES})


class Value(NamedTuple):
    """A property's value, or one entry of it, with its place in the file.

    `start` and `end` are byte offsets, and leave out quotes, YAML tags and block headers.
    """

    start: int
    end: int
    text: str  # for a list or mapping, its source
    line: int
    column: int
    style: YamlStyle
    field: str = ""  # its key, in lower case, if it stands in a mapping
    parts: tuple["Value", ...] = ()  # the scalars inside a list or mapping

    @property
    def is_text(self) -> bool:
        """Whether this is one piece of text. An unquoted link counts as one."""
        return self.style not in _NEVER_TEXT and not self.parts


class Properties:
    """The properties of one file. Ask for a property by its name in lower case.

    `block` is the YAML source, which begins at byte `base` and on `line` of the file. `names` has
    each property's name in lower case, in order; a key that is not a scalar has an empty name.
    `cursor` converts between characters of the block and places in the file.
    """

    def __init__(
        self, block: str = "", base: int = 0, line: int = 1, rows: Sequence[ItemRow] = ()
    ) -> None:
        self.block = block
        self.base = base
        self.line = line
        self.rows = rows  # keys and values by turns, as they are stored; see `pairs`
        self.names = [key.lower() if isinstance(key, str) else "" for _, key, _, _ in rows[::2]]
        self.cursor = Cursor(block, base, line)

    @property
    def pairs(self) -> list[tuple[YamlItem, YamlItem]]:
        """Each property's key and value, in order."""
        return pair_rows(self.rows)

    @property
    def values(self) -> list[YamlItem]:
        """Each property's value, in order."""
        return [YamlItem(row) for row in self.rows[1::2]]

    def find_pairs(self, name: str) -> list[tuple[YamlItem, YamlItem]]:
        """Return the key and value of each property with this name.

        There can be several, since two keys can differ in letter case alone.
        """
        return [
            (YamlItem(self.rows[2 * number]), YamlItem(self.rows[2 * number + 1]))
            for number in self._find_numbers(name)
        ]

    def find_texts_for_lists(self) -> list[tuple[YamlItem, YamlItem]]:
        """Return the key and value of each of `LIST_PROPERTIES` that is text instead of a list."""
        pairs = []
        for number, name in enumerate(self.names):
            if name in LIST_PROPERTIES:
                item = YamlItem(self.rows[2 * number + 1])
                if item.text.strip() and not item.is_empty:
                    pairs.append((YamlItem(self.rows[2 * number]), item))
        return pairs

    def entries(self, name: str) -> list[Value]:
        """Return a list property's entries, without empty ones. A lone value is a list of one."""
        values = [self.locate(item) for item in self._find_entry_items(name)]
        return [value for value in values if value.text]

    def has_entries(self, name: str) -> bool:
        """Return whether `entries` would return any. This is quicker."""
        return any(not item.is_scalar or item.text.strip() for item in self._find_entry_items(name))

    def texts(self, name: str) -> list[str]:
        """Return the text of each entry that is a scalar. This is quicker than `entries`."""
        texts = [nfc(item.text).strip() for item in self._find_entry_items(name)]
        return [text for text in texts if text]

    def first(self, name: str) -> Value | None:
        """Return the value of a property that should be one piece of text, if it is one."""
        for item in self._find_value_items(name):
            if item.is_empty:
                continue
            value = self.locate(item.follow_alias())
            if value.is_text and value.text:
                return value
        return None

    def text(self, name: str) -> str:
        """Return a property's text, which is empty if it is missing or is not one piece of text."""
        value = self.first(name)
        return value.text if value else ""

    def is_true(self, name: str) -> bool:
        """Return whether a property is set to `true`, in any letter case."""
        return self.text(name).lower() == "true"

    def is_unquoted_link(self, item: YamlItem) -> bool:
        """Return whether an item is `[[Note]]` without quotes: to YAML, a list in a list."""
        if item.is_scalar or item.style is not YamlStyle.FLOW_LIST:
            return False
        match = re.compile(_UNQUOTED_LINK).match(self.block, item.start)
        return match is not None and match.end() == item.end

    def as_list(self, item: YamlItem) -> list[YamlItem]:
        """Return a list's items, or else the item alone. Aliases are followed for one step."""
        item = item.follow_alias()
        if item.is_list and not self.is_unquoted_link(item):
            return [child.follow_alias() for child in item.children]
        return [item]

    def locate(self, item: YamlItem, field: str = "") -> Value:
        """Return an item's text and its place in the file. `field` is its key in a mapping."""
        parts: tuple[Value, ...] = ()
        if item.is_scalar:
            text = item.text
            start, end = self._find_text_range(item)
        else:
            start, end = item.start, item.end
            text = self.block[start:end]
            if not self.is_unquoted_link(item):
                parts = tuple(self.find_scalars(item))
        start_offset, line, column = self.cursor.position_of(start)
        end_offset = self.cursor.offset_of(end)
        text = nfc(text).strip()
        return Value(start_offset, end_offset, text, line, column, item.style, field, parts)

    def find_scalars(
        self, item: YamlItem, *, containing: str = "", field: str = ""
    ) -> Iterator[Value]:
        """Yield each scalar in an item, at any depth, whose text contains `containing`.

        Unquoted links are always yielded, and aliases never. `field` is the item's own key.
        """
        if item.is_scalar:
            if containing in item.text and not item.is_empty:
                yield self.locate(item, field)
        elif self.is_unquoted_link(item):
            yield self.locate(item, field)
        elif item.is_list:
            for child in item.children:
                yield from self.find_scalars(child, containing=containing, field=field)
        else:
            for key, value in item.pairs:
                yield from self.find_scalars(value, containing=containing, field=key.text.lower())

    def source(self, value: Value) -> str:
        """Return a value as it stands in the file, with its escapes and line breaks."""
        return self.block[self.cursor.index_of(value.start) : self.cursor.index_of(value.end)]

    def _find_numbers(self, name: str) -> list[int]:
        """Return the positions in `names` at which a name stands."""
        numbers = []
        number = -1
        for _ in range(self.names.count(name)):
            number = self.names.index(name, number + 1)
            numbers.append(number)
        return numbers

    def _find_value_items(self, name: str) -> list[YamlItem]:
        """Return the value of each property with this name."""
        return [YamlItem(self.rows[2 * number + 1]) for number in self._find_numbers(name)]

    def _find_entry_items(self, name: str) -> list[YamlItem]:
        """Return the items that a property lists, without the empty ones."""
        return [
            item
            for value in self._find_value_items(name)
            for item in self.as_list(value)
            if not item.is_empty
        ]

    def _find_text_range(self, scalar: YamlItem) -> tuple[int, int]:
        """Return the characters of a scalar's text, without quotes, a YAML tag or a header."""
        if scalar.style in QUOTED_STYLES:
            return self.block.index(scalar.style, scalar.start) + 1, scalar.end - 1
        text = scalar.text.strip()
        text_start = self.block.rfind(text, scalar.start, scalar.end)
        if text_start >= 0:
            return text_start, text_start + len(text)
        if scalar.style is not YamlStyle.PLAIN:  # several lines under a `|` or `>` header
            header_end = self.block.find("\n", scalar.start, scalar.end)
            if header_end >= 0:
                return header_end + 1, scalar.end
        return scalar.start, scalar.end
