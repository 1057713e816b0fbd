"""What a broken properties block was meant to say.

Obsidian drops every property of such a note. If vaultdag did too, one typo would turn into
findings in the notes around it, so the node's key, inputs and links are read by pattern.
"""

import re

from vaultdag.notes.facts import Dialect, Flag, FoundLink, FoundMark, Role
from vaultdag.notes.links import WIKILINK, wikilink_address
from vaultdag.notes.positions import ByteOffsets
from vaultdag.notes.properties import SINGLE_VALUED, roles_in
from vaultdag.text import nfc

_PROPERTY = re.compile(r"(?m)^[ \t]*+([\w-]++)[ \t]*+:(.*+(?:\n[ \t]*+-[ \t].*+)*+)")
_ENTRY = re.compile(WIKILINK + r"""|[^\s,\[\]"'-][^,\[\]"'\r\n]*+""")
_WORD = re.compile(r"\w+")


def salvage(block: str, base: int, dialect: Dialect) -> tuple[list[FoundLink], list[FoundMark]]:
    offset = ByteOffsets(block, base)
    links: list[FoundLink] = [
        (offset(found.start()), offset(found.end()), *wikilink_address(found[1]), Flag.SALVAGED)
        for found in re.finditer(WIKILINK, block)
    ]
    marks: list[FoundMark] = []
    for found in _PROPERTY.finditer(block):
        role = roles_in(dialect).get(found[1].lower())
        if role not in (*SINGLE_VALUED, Role.INPUT, Role.REVIEW_EVERY, Role.IGNORE):
            continue
        for entry in (_WORD if role == Role.KIND else _ENTRY).finditer(block, *found.span(2)):
            text = nfc(entry[0].partition(" #")[0].strip())
            marks.append((offset(entry.start()), offset(entry.start() + len(text)), role, text))
            if role in SINGLE_VALUED:
                break
    return links, marks
