"""The front of a note: its properties block, whether sound, invalid or never closed."""

import re
from typing import NamedTuple

from vaultdag.notes.facts import Dialect, FoundLink, FoundMark, Role
from vaultdag.notes.properties import Properties, names_read
from vaultdag.notes.salvage import salvage
from vaultdag.notes.yaml_tree import HANDLER, Bounds, Collection, InvalidYamlError

_LOOKS_LIKE_PROPERTIES = r"\ufeff?---\s*+[\w -]++:"
_SALVAGED_LENGTH = 64 * 1024


class Front(NamedTuple):
    links: list[FoundLink]
    marks: list[FoundMark]
    aliases: list[str]
    tree: Collection | None = None
    end: int = 0  # in bytes


def note_front(text: str, dialect: Dialect, *, skim: bool) -> Front | None:
    """With `skim`, the tree may lack the properties that give no facts."""
    if bounds := HANDLER.bounds(text):
        return _read(text, bounds, dialect, skim)
    if not (HANDLER.detect(text) and re.match(_LOOKS_LIKE_PROPERTIES, text)):
        return None
    first_paragraph = re.split(r"\n[ \t\r]*+\n", text[:_SALVAGED_LENGTH])[0]
    unclosed = (0, 0, Role.UNCLOSED, "the opening --- is never closed")
    return Front([], [unclosed, *salvage(first_paragraph, 0, dialect)[1]], [])


def manifest_front(text: str, dialect: Dialect) -> Front:
    """A manifest is all properties."""
    return _read(text, Bounds(text.startswith("\ufeff"), len(text), len(text)), dialect, skim=False)


def unreadable_front(data: bytes, dialect: Dialect, *, is_note: bool) -> Front:
    """Whatever the start of an unreadable file shows of its place among the others."""
    text = data[:_SALVAGED_LENGTH].replace(b"\0", b"").decode("utf-8", "ignore")
    links, marks = salvage(text, 0, dialect)
    if is_note:  # only its properties declare anything
        bounds = HANDLER.bounds(text)
        end = len(text[: bounds.end if bounds else len(text) * HANDLER.detect(text)].encode())
        marks = [mark for mark in marks if mark[0] < end]
    return Front(links, marks, [])


def _read(text: str, bounds: Bounds, dialect: Dialect, skim: bool) -> Front:
    block = text[bounds.start : bounds.end]
    base, end = len(text[: bounds.start].encode()), len(text[: bounds.body].encode())
    try:
        tree = HANDLER.load(block, only=names_read(dialect) if skim else ())
    except InvalidYamlError as error:
        offset = base + len(block[: error.index].encode())
        links, marks = salvage(block, base, dialect)
        return Front(links, [(offset, offset, Role.INVALID, str(error)), *marks], [], None, end)
    if not tree.items:
        return Front([], [], [], tree, end)
    found = Properties(tree, block, base, dialect)
    return Front(found.links, found.marks, found.aliases, tree, end)
