"""A properties block as a tree of `Item`s: scalars as typed, with offsets, and aliases never expanded."""

import re
from collections.abc import Iterable
from types import ModuleType
from typing import Any

from vaultdag.syntax.file_names import LimitError
from vaultdag.syntax.properties import (
    ALIAS,
    BLOCK_LIST,
    FLOW_LIST,
    MAPPING,
    Item,
    is_empty,
    is_scalar,
)

MAX_DEPTH = 100
MOST_JUDGED = 64 * 1024  # characters; ruamel.yaml would take ten seconds over a megabyte

# The parsers refuse these, or end a line at them, and Obsidian does neither.
_AWKWARD = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f\u2028\u2029\ufeff\ufffe\uffff]")
_MASKED = "[\U000f0000-\U000f009f\U000f2028\U000f2029\U000ffeff\U000ffffe\U000fffff]"
_MASK_SHIFT = 0xF0000


class InvalidYamlError(Exception):
    def __init__(self, message: str, index: int) -> None:
        super().__init__(message)
        self.index = index


def masked(block: str) -> str:
    """Each awkward character becomes one that the parsers let be."""
    return _AWKWARD.sub(lambda found: mask(found[0]), block)


def mask(character: str) -> str:
    return chr(ord(character) + _MASK_SHIFT)


def unmasked(items: list[Item]) -> list[Item]:
    def restored(item: Item) -> Item:
        style, value, start, end = item
        if is_scalar(item):
            value = re.sub(_MASKED, lambda found: chr(ord(found[0]) - _MASK_SHIFT), value)
        elif style != ALIAS:
            value[:] = map(restored, value)  # in place, for the aliases that share it
        elif value[1] and is_scalar(value[1]):
            value = value[0], restored(value[1])
        return style, value, start, end

    return list(map(restored, items))


def compose(events: Iterable[Any], kinds: ModuleType) -> list[Item]:
    """The keys and values of the mapping that either parser's events describe."""
    scalar = kinds.ScalarEvent
    items: list[Item] = []
    outer: list[
        tuple[Any, list[Item]]
    ] = []  # each open collection's event, and the items around it
    anchors: dict[str, Item | None] = {}
    for event in events:
        kind = type(event)
        if kind is scalar:
            items.append(
                (event.style or "", event.value, event.start_mark.index, event.end_mark.index)
            )
            if event.anchor:
                anchors[event.anchor] = items[-1]
        elif kind is kinds.SequenceStartEvent or kind is kinds.MappingStartEvent:
            if len(outer) >= MAX_DEPTH:
                raise LimitError(f"its properties are nested more than {MAX_DEPTH} levels deep")
            outer.append((event, items))
            items = []
            anchors[event.anchor] = None  # an alias inside its own anchor leads nowhere
        elif kind is kinds.SequenceEndEvent or kind is kinds.MappingEndEvent:
            inner, (opening, items) = items, outer.pop()
            style = FLOW_LIST if opening.flow_style else BLOCK_LIST
            if kind is kinds.MappingEndEvent:
                style = MAPPING
                _refuse_repeats(inner)
            end = event.end_mark.index if opening.flow_style else inner[-1][3]
            items.append((style, inner, opening.start_mark.index, end))
            anchors[opening.anchor] = items[-1]
        elif kind is kinds.AliasEvent:
            if event.anchor not in anchors:
                raise InvalidYamlError(
                    f'"*{event.anchor}" refers to no anchor', event.start_mark.index
                )
            target = event.anchor, anchors[event.anchor]
            items.append((ALIAS, target, event.start_mark.index, event.end_mark.index))
    if len(items) == 1 and items[0][0] == MAPPING:
        return list(items[0][1])
    if all(is_scalar(item) and is_empty(item) for item in items):
        return []
    raise InvalidYamlError("properties must be `name: value` lines", items[-1][2])


def _refuse_repeats(mapping: list[Item]) -> None:
    firsts: dict[str, Item] = {}
    for key in mapping[::2]:
        if type(key[1]) is str and firsts.setdefault(key[1], key) is not key:
            raise InvalidYamlError(f'the property "{unmasked([key])[0][1]}" is repeated', key[2])
