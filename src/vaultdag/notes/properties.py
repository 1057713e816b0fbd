"""The links, aliases and marks in a note's properties."""

import re
from functools import cache
from typing import Any

from vaultdag.notes.facts import Dialect, Flag, FoundLink, FoundMark, Role
from vaultdag.notes.links import whole_link
from vaultdag.notes.positions import ByteOffsets
from vaultdag.notes.yaml_tree import Alias, Collection, is_empty, is_scalar, unmasked
from vaultdag.text import nfc

_ALIASES = "aliases"
SINGLE_VALUED = (Role.NODE, Role.KIND, Role.LABEL, Role.BASIS, Role.NOTE, Role.NOTE_SINK)
_OTHERS = (Role.REVIEW_EVERY, Role.INDEX_OF, Role.IGNORE, Role.REPORT, _ALIASES)
_UNQUOTED_LINK = re.compile(r"""\[\[(?![\s"']|[-+.\d\s]*+,[-+.,\d\s]*+\])[^\[\]\n]++\]\]""")


@cache
def roles_in(dialect: Dialect) -> dict[str, str]:
    """The role of each property that means something to vaultdag."""
    return {name: name for name in (*SINGLE_VALUED, *_OTHERS)} | dict.fromkeys(dialect.inputs, Role.INPUT)


@cache
def names_read(dialect: Dialect) -> frozenset[str]:
    return frozenset((*roles_in(dialect), *dialect.required))


class Properties:
    """Reads the tree of `block`, which begins at byte `base` of its file."""

    def __init__(self, tree: Collection, block: str, base: int, dialect: Dialect) -> None:
        self.links: list[FoundLink] = []
        self.marks: list[FoundMark] = []
        self.aliases: list[str] = []
        self._block = block
        self._offset = ByteOffsets(block, base)
        roles = roles_in(dialect)
        may_link = "[[" in block or "](" in block
        for key, value in tree.pairs():
            name = getattr(key, "value", "").lower()
            role = roles.get(name)
            if role:
                self._read(role, value)
            if may_link:
                self._find_links(value, Flag.INPUT if role == Role.INPUT else 0)
            if name in dialect.required and not all(map(is_empty, self._entries(value))):
                self.marks.append((base, base, Role.FILLED, name))

    def _read(self, role: str, value: Any) -> None:
        if role in SINGLE_VALUED and type(value) is Collection and role != Role.KIND:
            return
        for entry in self._entries(value):
            if is_scalar(entry):
                text = "" if is_empty(entry) else nfc(unmasked(entry.value)).strip()
            else:
                text = self._unquoted_link(entry)
            if text and role == _ALIASES:
                self.aliases.append(text)
            elif text:
                self.marks.append((*self._span(entry), role, text))
            elif role == Role.INPUT and not is_scalar(entry):
                self.marks.append((*self._span(entry), Role.BAD_INPUT, ""))

    def _entries(self, value: Any) -> list[Any]:
        """A list's items; anything else is a list of one. An alias is followed for one step."""
        value = value.target if type(value) is Alias else value
        if type(value) is not Collection or value.is_mapping or self._unquoted_link(value):
            return [value]
        return [item.target if type(item) is Alias else item for item in value.items]

    def _find_links(self, value: Any, flags: int, depth: int = 0) -> None:
        if type(value) is Collection:
            if text := self._unquoted_link(value):
                self._add_link(value, text, flags | Flag.UNQUOTED)
                self.marks.append((*self._span(value), Role.UNQUOTED, text))
                return
            inner_flags = 0 if value.is_mapping or depth else flags
            for item in value.items[1::2] if value.is_mapping else value.items:
                self._find_links(item, inner_flags, depth + 1)
        elif type(value) is not Alias and "[" in value.value:
            self._add_link(value, unmasked(value.value).strip(), flags)

    def _add_link(self, item: Any, text: str, flags: int) -> None:
        if link := whole_link(text):
            flags |= link.flags | Flag.PROPERTY
            self.links.append((*self._span(item), link.target, link.anchor, flags))

    def _unquoted_link(self, collection: Collection) -> str:
        """The source of a list in a list that was meant as `[[Note]]`."""
        found = _UNQUOTED_LINK.match(self._block, collection.start_mark.index)
        return found[0] if found and found.end() == collection.end and not collection.is_mapping else ""

    def _span(self, item: Any) -> tuple[int, int]:
        """The bytes of a value, without its quotes, anchor, tag or block header."""
        start = item.start_mark.index
        end = item.end if type(item) is Collection else item.end_mark.index
        if is_scalar(item):
            if item.style in ('"', "'"):
                start, end = self._block.index(item.style, start) + 1, end - 1
            elif (inner := self._block.rfind(text := item.value.strip(), start, end)) >= 0:
                start, end = inner, inner + len(text)
        return self._offset(start), self._offset(end)
