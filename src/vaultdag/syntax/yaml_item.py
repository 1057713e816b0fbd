"""One piece of a properties block: a scalar, a list, a mapping or an alias."""

from collections.abc import Sequence
from enum import StrEnum
from typing import Any

# An item as the parser builds it and the cache stores it: style, content, start and end. It is a
# bare tuple so that marshal can write it. The content of a scalar is its text, of a list its rows,
# of a mapping its keys' and values' rows by turns, and of an alias its name and its target's row.
ItemRow = tuple[str, Any, int, int]


class YamlStyle(StrEnum):
    """How a piece of YAML is written. Each value is the character that opens it."""

    PLAIN = ""
    SINGLE_QUOTED = "'"
    DOUBLE_QUOTED = '"'
    LITERAL = "|"
    FOLDED = ">"
    FLOW_LIST = "["
    BLOCK_LIST = "-"
    MAPPING = "{"  # with or without braces
    ALIAS = "*"


QUOTED_STYLES = (YamlStyle.SINGLE_QUOTED, YamlStyle.DOUBLE_QUOTED)
BLOCK_SCALAR_STYLES = (YamlStyle.LITERAL, YamlStyle.FOLDED)
LIST_STYLES = (YamlStyle.FLOW_LIST, YamlStyle.BLOCK_LIST)

_STYLES = {style.value: style for style in YamlStyle}  # much faster than calling `YamlStyle`
_NULLS = ("~", "null")


class YamlItem:
    """A scalar, list, mapping or alias, and where it stands in its properties block.

    `start` and `end` count characters of the block, and take in any quotes or brackets. `text` is
    a scalar's text, never converted to a number or a date; it is empty for any other item.
    """

    __slots__ = ("_content", "end", "is_scalar", "start", "style", "text")

    def __init__(self, row: ItemRow) -> None:
        style, self._content, self.start, self.end = row
        self.style = _STYLES[style]
        self.is_scalar = isinstance(self._content, str)
        self.text: str = self._content if self.is_scalar else ""

    @property
    def is_list(self) -> bool:
        """Whether this is a list, in either style."""
        return self.style in LIST_STYLES

    @property
    def is_empty(self) -> bool:
        """Whether this is blank, null, or a list or mapping with nothing in it."""
        return not self._content or (self.text in _NULLS and self.style is YamlStyle.PLAIN)

    @property
    def children(self) -> list["YamlItem"]:
        """The items of a list. Anything else has none."""
        return [YamlItem(row) for row in self._content] if self.is_list else []

    @property
    def pairs(self) -> list[tuple["YamlItem", "YamlItem"]]:
        """Each key of a mapping, with its value. Anything else has none."""
        return pair_rows(self._content) if self.style is YamlStyle.MAPPING else []

    @property
    def alias_name(self) -> str:
        """The name of the anchor that this alias refers to. Only an alias has one."""
        name, _ = self._content
        return str(name)

    def follow_alias(self) -> "YamlItem":
        """Return the item that this alias refers to, or this item if it refers to none."""
        if self.is_scalar or self.style is not YamlStyle.ALIAS:
            return self
        _, target = self._content
        return YamlItem(target) if target else self


def pair_rows(rows: Sequence[ItemRow]) -> list[tuple[YamlItem, YamlItem]]:
    """Return each key with its value, given a mapping's keys and values by turns."""
    keys = rows[::2]
    values = rows[1::2]
    return [(YamlItem(key), YamlItem(value)) for key, value in zip(keys, values, strict=True)]
