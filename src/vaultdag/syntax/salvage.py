"""What a broken properties block was meant to say.

Obsidian drops every property of such a note. If vaultdag did too, one typo would turn into
findings in the notes around it, so names and entries are read by pattern.
"""

import re

from vaultdag.syntax.links import WIKILINK
from vaultdag.syntax.properties import BLOCK_LIST, Item, Name

_PROPERTY = re.compile(r"(?m)^[ \t]*+([\w-]++)[ \t]*+:(.*+(?:\n[ \t]*+-[ \t].*+)*+)")
_ENTRY = re.compile(WIKILINK + r"""|[^\s,\[\]"'-][^,\[\]"'\r\n]*+""")
_WORD = re.compile(r"\w+")


def salvage(block: str) -> list[Item]:
    items: list[Item] = []
    for found in _PROPERTY.finditer(block):
        entries: list[Item] = []
        for entry in (_WORD if found[1].lower() == Name.KIND else _ENTRY).finditer(
            block, *found.span(2)
        ):
            text = entry[0].partition(" #")[0].strip()
            entries.append(("", text, entry.start(), entry.start() + len(text)))
        is_one = len(entries) == 1 or (entries and found[1].lower() in (Name.NODE, Name.KIND))
        value = entries[0] if is_one else (BLOCK_LIST, entries, *found.span(2))
        items += ("", found[1], *found.span(1)), value
    return items
