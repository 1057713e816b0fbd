"""Building a tree of `ItemRow`s from the events of either YAML parser.

Scalars stay as they were typed, every item has its offsets, and aliases are never expanded.
"""

import re
from collections.abc import Iterable
from types import ModuleType
from typing import Any

from vaultdag.syntax.file_names import LimitError
from vaultdag.syntax.yaml_item import ItemRow, YamlItem, YamlStyle

Event = Any  # PyYAML's and ruamel.yaml's events have the same fields, but no common type

MAX_DEPTH = 100
# The most characters given to ruamel.yaml, which would take ten seconds over a megabyte.
MAX_YAML12_CHARACTERS = 64 * 1024

# The parsers refuse these characters, or end a line at them, and Obsidian does neither. While a
# block is parsed, each is masked by moving it into Unicode's private use area.
_AWKWARD = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f\u2028\u2029\ufeff\ufffe\uffff]")
_MASKED = "[\U000f0000-\U000f009f\U000f2028\U000f2029\U000ffeff\U000ffffe\U000fffff]"
_MASK_SHIFT = 0xF0000

# Rows hold plain strings, since marshal cannot write an enum.
_PLAIN = YamlStyle.PLAIN.value
_FLOW_LIST = YamlStyle.FLOW_LIST.value
_BLOCK_LIST = YamlStyle.BLOCK_LIST.value
_MAPPING = YamlStyle.MAPPING.value
_ALIAS = YamlStyle.ALIAS.value

# A message never quotes a value, which may be a password.
_UNKNOWN_ALIAS = 'a value that begins with "*" refers to no anchor, so it needs quotes'


class InvalidYamlError(Exception):
    """A block is not valid as properties. `index` is the character at which it goes wrong."""

    def __init__(self, message: str, index: int) -> None:
        super().__init__(message)
        self.index = index


def mask_for_parser(block: str) -> str:
    """Return a block with each character masked that the parsers would mistreat."""
    return _AWKWARD.sub(lambda match: mask_character(match[0]), block)


def mask_character(character: str) -> str:
    """Return the private-use character that stands for another while a block is parsed."""
    return chr(ord(character) + _MASK_SHIFT)


def unmask_rows(rows: list[ItemRow]) -> list[ItemRow]:
    """Return rows with their masked characters restored. Nested lists are changed in place."""
    return [_unmask_row(row) for row in rows]


def _unmask_row(row: ItemRow) -> ItemRow:
    """Return an item with the characters that were hidden from the parser put back."""
    style, content, start, end = row
    if isinstance(content, str):
        content = _unmask_text(content)
    elif style == _ALIAS:
        name, target = content
        if target and YamlItem(target).is_scalar:
            content = (name, _unmask_row(target))
    else:
        content[:] = unmask_rows(content)  # in place, so that aliases to this item see it too
    return style, content, start, end


def _unmask_text(text: str) -> str:
    return re.sub(_MASKED, lambda match: chr(ord(match[0]) - _MASK_SHIFT), text)


def build_rows(events: Iterable[Event], event_types: ModuleType) -> list[ItemRow]:
    """Return the keys and values, by turns, of the mapping that a parser's events describe.

    `event_types` is that parser's module of event classes. Raise InvalidYamlError if the events
    are not properties, and LimitError if they nest too deeply.
    """
    rows: list[ItemRow] = []  # of the innermost collection that is still open
    # For each open collection, the event that opened it and the rows of the one around it.
    stack: list[tuple[Event, list[ItemRow]]] = []
    anchors: dict[str, ItemRow | None] = {}
    for event in events:
        kind = type(event)
        if kind is event_types.ScalarEvent:
            row = (event.style or _PLAIN, event.value, event.start_mark.index, event.end_mark.index)
            rows.append(row)
            if event.anchor:
                anchors[event.anchor] = row
        elif kind is event_types.SequenceStartEvent or kind is event_types.MappingStartEvent:
            if len(stack) >= MAX_DEPTH:
                raise LimitError(f"its properties are nested more than {MAX_DEPTH} levels deep")
            stack.append((event, rows))
            rows = []
            anchors[event.anchor] = None  # an alias inside its own anchor leads nowhere
        elif kind is event_types.SequenceEndEvent or kind is event_types.MappingEndEvent:
            opening, outer_rows = stack.pop()
            is_mapping = kind is event_types.MappingEndEvent
            row = _build_collection(opening, event, rows, is_mapping=is_mapping)
            anchors[opening.anchor] = row
            rows = outer_rows
            rows.append(row)
        elif kind is event_types.AliasEvent:
            rows.append(_build_alias(event, anchors))
    return _unwrap_mapping(rows)


def _build_collection(
    opening: Event, closing: Event, children: list[ItemRow], *, is_mapping: bool
) -> ItemRow:
    """Return the row of a list or mapping, given the events at its two ends."""
    if is_mapping:
        _refuse_repeated_keys(children)
        style = _MAPPING
    else:
        style = _FLOW_LIST if opening.flow_style else _BLOCK_LIST
    if opening.flow_style:
        end = closing.end_mark.index
    else:  # the closing event stands after any comments and blank lines
        _, _, _, end = children[-1]
    return style, children, opening.start_mark.index, end


def _build_alias(event: Event, anchors: dict[str, ItemRow | None]) -> ItemRow:
    """Return the row of an alias. Raise InvalidYamlError if its anchor has not been seen."""
    start = event.start_mark.index
    if event.anchor not in anchors:
        raise InvalidYamlError(_UNKNOWN_ALIAS, start)
    return _ALIAS, (event.anchor, anchors[event.anchor]), start, event.end_mark.index


def _unwrap_mapping(documents: list[ItemRow]) -> list[ItemRow]:
    """Return the rows of a block's one mapping, or none if the block is blank."""
    if len(documents) == 1:
        style, content, _, _ = documents[0]
        if style == _MAPPING:
            return list(content)
    items = [YamlItem(row) for row in documents]
    if all(item.is_scalar and item.is_empty for item in items):
        return []
    raise InvalidYamlError("properties must be `name: value` lines", items[-1].start)


def _refuse_repeated_keys(mapping: list[ItemRow]) -> None:
    """Raise InvalidYamlError if a mapping has the same scalar as a key twice."""
    seen = set()
    for _, key, start, _ in mapping[::2]:
        if not isinstance(key, str):
            continue
        if key in seen:
            raise InvalidYamlError(f'the property "{_unmask_text(key)}" is repeated', start)
        seen.add(key)
