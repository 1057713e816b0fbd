"""Reading what a broken properties block was meant to say.

Obsidian drops every property of such a note. If vaultdag did too, one typo would turn into
findings in the notes around it, so names and entries are read by pattern.
"""

import re

from vaultdag.syntax.links import WIKILINK
from vaultdag.syntax.properties import PropertyName
from vaultdag.syntax.yaml_item import ItemRow, YamlStyle

# `name: value`, and any `- item` lines below it. Its groups are the name and all of the rest.
_PROPERTY = re.compile(r"(?m)^[ \t]*+([\w-]++)[ \t]*+:(.*+(?:\n[ \t]*+-[ \t].*+)*+)")
_COMMENT = r"(?P<comment>(?<=\s)#.*+)"
# A wikilink, a comment, or text up to the next comma, bracket, quote, line break or comment.
_ENTRY = re.compile(rf"""{WIKILINK}|{_COMMENT}|[^\s,\[\]"'-](?:(?!\s#)[^,\[\]"'\r\n])*+""")
_WORD = re.compile(rf"{_COMMENT}|\w+")
_SINGLE_VALUED = (PropertyName.NODE, PropertyName.KIND)


def salvage(block: str) -> list[ItemRow]:
    """Return the keys and values, by turns, that a block of invalid YAML seems to hold."""
    rows: list[ItemRow] = []
    for match in _PROPERTY.finditer(block):
        name = match[1]
        rows.append(_make_scalar(name, match.start(1)))
        rows.append(_salvage_value(block, name.lower(), *match.span(2)))
    return rows


def _salvage_value(block: str, name: str, start: int, end: int) -> ItemRow:
    """Return a property's value from between `start` and `end`: one scalar, or a list of them."""
    pattern = _WORD if name == PropertyName.KIND else _ENTRY
    entries = []
    for match in pattern.finditer(block, start, end):
        if not match["comment"]:
            entries.append(_make_scalar(match[0].strip(), match.start()))
    if len(entries) == 1 or (entries and name in _SINGLE_VALUED):
        return entries[0]
    return YamlStyle.BLOCK_LIST.value, entries, start, end


def _make_scalar(text: str, start: int) -> ItemRow:
    return YamlStyle.PLAIN.value, text, start, start + len(text)
