"""Taking entries out of a note's properties, and keeping every other word that stands there."""

import re
from bisect import bisect_left
from collections.abc import Iterator
from functools import reduce
from typing import NamedTuple

from vaultdag.index.entry import Entry
from vaultdag.index.index import Index
from vaultdag.index.inputs import resolve_text
from vaultdag.refactor.list_property import plan_removals
from vaultdag.refactor.property_block import DEFAULT_INDENT
from vaultdag.syntax.document import Document
from vaultdag.syntax.positions import newline_of
from vaultdag.syntax.properties import Value
from vaultdag.syntax.yaml_item import BLOCK_SCALAR_STYLES, QUOTED_STYLES, YamlStyle
from vaultdag.write.splice import Splice, rewrite_value

# A comma or a semicolon with the spaces around it, or else just spaces.
_SEPARATOR = r"[ \t]*+[,;]?[ \t]*+"
# What is left of a line, or of a whole value, that has no words.
_NO_WORDS = re.compile(r"[\s,;-]*")
# What may follow a value that is the last on its line.
_END_OF_LINE = re.compile(rb"[ \t]*+[#\r\n]")


class Cut(NamedTuple):
    """What is to be taken out of one item of a list property."""

    name: str  # the property
    number: int  # the item's place among `Properties.entries`, which appending does not change
    texts: list[str] | None  # the pieces to cut out of it, or None if the whole item goes
    remark: str = ""  # words of an item that goes, which are kept as a comment


def list_cuts(index: Index, note: str, removals: set[Entry]) -> Iterator[Cut]:
    """Yield what must be cut from each item of a note's input properties to remove some entries."""
    properties = index.facts(note).properties
    entries = sorted(index.entries(note), key=lambda entry: entry.start)
    starts = [entry.start for entry in entries]
    for name in index.config.input_properties:
        for number, value in enumerate(properties.entries(name)):
            inside = entries[bisect_left(starts, value.start) : bisect_left(starts, value.end)]
            texts = [entry.text for entry in inside if entry in removals]
            if not texts:
                continue
            is_emptied = len(texts) == len(inside)
            remark = _find_remark(value, texts) if is_emptied else ""
            if remark and resolve_text(index, note, remark):  # Alone, it would be an entry.
                yield Cut(name, number, None, remark)
                continue
            # The other fields of `{path: a.md, page: 3}` only describe the entry, and go with it.
            is_whole = value.style is YamlStyle.MAPPING and is_emptied
            yield Cut(name, number, None if is_whole else texts)


def _find_remark(value: Value, texts: list[str]) -> str:
    """Return the words that stand beside some texts in an item, if a comment can follow it."""
    if not value.is_text or value.style in BLOCK_SCALAR_STYLES:
        return ""
    rest = reduce(_cut_text, texts, value.text)
    return "" if _NO_WORDS.fullmatch(rest) else " ".join(rest.split())


def plan_remarks(document: Document, cuts: list[Cut]) -> Iterator[Splice]:
    """Yield the splices that put each cut's remark in a comment, which outlasts its item."""
    for cut in cuts:
        if not cut.remark:
            continue
        value = document.properties.entries(cut.name)[cut.number]
        end = value.end + 1 if value.style in QUOTED_STYLES else value.end
        comment = f"  # {cut.remark}".encode()
        if not _END_OF_LINE.match(document.data, end):  # A list in brackets goes on.
            comment += newline_of(document.data) + DEFAULT_INDENT.encode()
        yield Splice(end, end, comment)


def plan_cuts(document: Document, cuts: list[Cut]) -> Iterator[Splice]:
    """Yield the splices that make the cuts. An item that is left with no words goes altogether."""
    for name in dict.fromkeys(cut.name for cut in cuts):
        values = document.properties.entries(name)
        emptied = set()
        for cut in cuts:
            if cut.name != name:
                continue
            value = values[cut.number]
            splice = _cut_from_value(document, value, cut.texts) if cut.texts else None
            if splice:
                yield splice
            else:
                emptied.add(value.start)
        yield from plan_removals(document, name, emptied)


def _cut_from_value(document: Document, value: Value, texts: list[str]) -> Splice | None:
    """Return the splice that cuts some texts out of one item, or None if no words would be left."""
    is_requoted = value.is_text and value.style not in BLOCK_SCALAR_STYLES
    rest = value.text if is_requoted else document.properties.source(value)
    rest = reduce(_cut_text, texts, rest)
    if _NO_WORDS.fullmatch(rest):
        return None
    if is_requoted:
        return rewrite_value(document.data, (value.start, value.end), rest)
    return Splice(value.start, value.end, rest.encode())


def _cut_text(whole: str, text: str) -> str:
    """Return `whole` without the last `text` in it, and without one separator beside that."""
    pattern = re.escape(text)
    if not text.startswith(("[", "!")):
        pattern = rf"""(?<![^\s,;"'\[#]){pattern}(?![^\s,;"'\]}}])"""  # It is no part of a word.
    matches = list(re.finditer(pattern, whole))
    if not matches:
        return whole
    before = whole[: matches[-1].start()]
    after = whole[matches[-1].end() :]

    line_start = before.rfind("\n") + 1
    rest_of_line, _, later_lines = after.partition("\n")
    if _NO_WORDS.fullmatch(before[line_start:] + rest_of_line):
        return before[:line_start] + later_lines
    if _NO_WORDS.fullmatch(rest_of_line):
        return before.rstrip(" \t,;") + after
    return before + re.sub(_SEPARATOR, "", after, count=1)
