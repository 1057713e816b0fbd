"""The properties block as a light tree: scalars as typed, with offsets, and aliases never expanded."""

import re
from collections.abc import Iterable
from contextlib import suppress
from types import ModuleType
from typing import Any, NamedTuple

import yaml
from frontmatter.default_handlers import YAMLHandler
from yaml._yaml import CParser

from vaultdag.notes.kinds import LimitError
from vaultdag.notes.skim import skimmed

MAX_CHARACTERS = 1024 * 1024
MAX_DEPTH = 100
_MOST_JUDGED = 64 * 1024  # ruamel.yaml would take ten seconds over a megabyte

# The parsers refuse these, or end a line at them, and Obsidian does neither.
_AWKWARD = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f\u2028\u2029\ufeff\ufffe\uffff]")
_MASKED = "[\U000f0000-\U000f009f\U000f2028\U000f2029\U000ffeff\U000ffffe\U000fffff]"
_MASK_SHIFT = 0xF0000


class InvalidYamlError(Exception):
    def __init__(self, message: str, index: int) -> None:
        super().__init__(message)
        self.index = index


class Collection:
    """A list, or a mapping as alternate keys and values.

    An item is a Collection, an Alias, or the parser's own scalar event: wrapping each scalar
    would cost a fifth of the time spent on properties.
    """

    __slots__ = ("end", "is_mapping", "items", "opening")

    def __init__(self, opening: Any, *, is_mapping: bool) -> None:
        self.opening = opening
        self.is_mapping = is_mapping
        self.items: list[Any] = []
        self.end = 0

    @property
    def start_mark(self) -> Any:
        return self.opening.start_mark

    def pairs(self) -> Iterable[tuple[Any, Any]]:
        return zip(self.items[::2], self.items[1::2], strict=True)


class Alias(NamedTuple):
    anchor: str
    start_mark: Any
    target: Any


class Bounds(NamedTuple):
    """Character offsets of the YAML, and of the body after it."""

    start: int
    end: int
    body: int


class ObsidianHandler(YAMLHandler):
    """python-frontmatter's handler, with Obsidian's boundaries and no loss of text or position."""

    FM_BOUNDARY = re.compile(r"\ufeff?---[ \t]*+\r?\n")
    _CLOSING = re.compile(r"\n---(?:[ \t]*+\r?\n)?")

    def bounds(self, text: str) -> Bounds | None:
        opening = self.FM_BOUNDARY.match(text)
        closing = opening and self._CLOSING.search(text, opening.end() - 1)
        return Bounds(opening.end(), closing.start() + 1, closing.end()) if opening and closing else None

    def load(self, fm: str, *, only: Any = (), **kwargs: object) -> Any:
        """The block as a `Collection`. Given `only` some names, the rest may be left out."""
        if len(fm) > MAX_CHARACTERS:
            raise LimitError("its properties are larger than 1 MB")
        masked = _AWKWARD.sub(_mask, fm)
        if only and (kept := skimmed(masked, only)) is not None:
            with suppress(yaml.YAMLError, InvalidYamlError):
                CParser(masked).raw_parse()
                return _compose_quickly(kept)
        try:
            return _compose_quickly(masked)
        except yaml.YAMLError as error:
            if len(fm) > _MOST_JUDGED:
                index = getattr(getattr(error, "problem_mark", None), "index", 0)
                raise InvalidYamlError(getattr(error, "problem", "this is not YAML"), index) from None
            # The C parser reads YAML 1.1, so it does not have the last word.
            from vaultdag.notes.yaml12 import judge

            return judge(masked, compose)


HANDLER = ObsidianHandler()


def _compose_quickly(block: str) -> Collection:
    return compose(iter(CParser(block).get_event, None) if block else (), yaml.events)


def compose(events: Iterable[Any], kinds: ModuleType) -> Collection:
    """The mapping that either parser's events describe."""
    scalar = kinds.ScalarEvent
    document = Collection(None, is_mapping=False)
    open_collections = [document]
    opened: list[Collection] = []
    anchors: dict[str, Any] = {}
    add = document.items.append
    for event in events:
        kind = type(event)
        if kind is scalar:
            add(event)
            if event.anchor:
                anchors[event.anchor] = event
        elif kind is kinds.SequenceStartEvent or kind is kinds.MappingStartEvent:
            if len(open_collections) > MAX_DEPTH:
                raise LimitError(f"its properties are nested more than {MAX_DEPTH} levels deep")
            inner = Collection(event, is_mapping=kind is kinds.MappingStartEvent)
            add(inner)
            open_collections.append(inner)
            opened.append(inner)
            add = inner.items.append
            if event.anchor:
                anchors[event.anchor] = inner
        elif kind is kinds.SequenceEndEvent or kind is kinds.MappingEndEvent:
            open_collections.pop().end = event.end_mark.index
            add = open_collections[-1].items.append
        elif kind is kinds.AliasEvent:
            if event.anchor not in anchors:
                raise InvalidYamlError(f'"*{event.anchor}" refers to no anchor', event.start_mark.index)
            add(Alias(event.anchor, event.start_mark, anchors[event.anchor]))
    for collection in opened:
        if collection.is_mapping:
            _refuse_repeats(collection)
    return _only_mapping(document.items)


def _refuse_repeats(mapping: Collection) -> None:
    seen: set[str] = set()
    for key in mapping.items[::2]:
        name = getattr(key, "value", None)
        if name in seen:
            raise InvalidYamlError(f'the property "{unmasked(name)}" is repeated', key.start_mark.index)
        if name is not None:
            seen.add(name)


def _only_mapping(documents: list[Any]) -> Collection:
    if len(documents) == 1 and type(first := documents[0]) is Collection and first.is_mapping:
        return first
    if all(map(is_empty, documents)):
        return Collection(None, is_mapping=True)
    raise InvalidYamlError("properties must be `name: value` lines", documents[-1].start_mark.index)


def is_scalar(item: Any) -> bool:
    return type(item) is not Collection and type(item) is not Alias


def is_empty(item: Any) -> bool:
    return is_scalar(item) and (not item.value or (not item.style and item.value in ("~", "null")))


def _mask(found: re.Match[str]) -> str:
    return chr(ord(found[0]) + _MASK_SHIFT)


def unmasked(value: str) -> str:
    return (
        value if value.isascii() else re.sub(_MASKED, lambda found: chr(ord(found[0]) - _MASK_SHIFT), value)
    )
