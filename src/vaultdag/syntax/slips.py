"""Slips in a note's Markdown that Obsidian shows no sign of: footnotes, block ids and fences."""

import re
from collections.abc import Iterator, Sequence

from vaultdag.syntax.facts import MarkerRole, MarkerRow
from vaultdag.syntax.markdown import Body
from vaultdag.syntax.positions import edges_of, find_line_start, is_inside
from vaultdag.text import fold

# `[^label]`, unless it is escaped or is the text of a link.
_FOOTNOTE_MARK = re.compile(rb"(?<!\\)\[\^([^\s\[\]\\]{1,200}+)\](?![(+])")
_FOOTNOTE_DEFINITION = re.compile(rb"(?m)^[-*+> \t]{0,40}+\[\^([^\[\]\n]{1,200}+)\]:")
# In prose about regular expressions, `[^a-z]` and `[^/]` are no footnotes.
_CHARACTER_CLASS = re.compile(r"a-z|A-Z|0-9|\A\W+\Z")
# The line that opens a fenced block. With a second run of backticks on it, it is inline code.
_OPENING_FENCE = re.compile(rb"(`{3,}+)[^`\n]*+(?:\n|\Z)|(~{3,}+).*+\n?")
_CODE_INDENT = 4


def find_slips(
    data: bytes, start: int, body: Body, block_ids: Sequence[tuple[int, str]]
) -> list[MarkerRow]:
    """Return a marker for each slip in a note whose body begins at `start`."""
    slips: list[MarkerRow] = []
    if data.find(b"[^", start) >= 0:
        slips += _find_undefined_footnotes(data, start, body)
    if len(block_ids) > 1:
        slips += _find_repeated_block_ids(data, body, block_ids)
    if body.code:
        slips += _find_unclosed_fence(data, body)
    return slips


def _find_undefined_footnotes(data: bytes, start: int, body: Body) -> Iterator[MarkerRow]:
    """Yield each footnote mark that has no definition, with its label."""
    defined = {
        fold(match[1].decode())
        for match in _FOOTNOTE_DEFINITION.finditer(data, start)
        if not is_inside(match.start(1), body.code)
    }
    links = edges_of((link_start, link_end) for link_start, link_end, *_ in body.links)
    for match in _FOOTNOTE_MARK.finditer(data, start):
        label = match[1].decode()
        is_text = any(is_inside(match.start(), part) for part in (body.inert, body.comments, links))
        if not is_text and fold(label) not in defined and not _CHARACTER_CLASS.search(label):
            yield *match.span(), MarkerRole.UNDEFINED_FOOTNOTE.value, label


def _find_repeated_block_ids(
    data: bytes, body: Body, block_ids: Sequence[tuple[int, str]]
) -> Iterator[MarkerRow]:
    """Yield each use of a block id after its first, with the id."""
    seen = set()
    for offset, name in block_ids:
        before = data[offset - 1 : offset]
        is_power = bool(before.strip()) and before != b"]"  # as in `x^2`
        if is_power or is_inside(offset, body.inert) or is_inside(offset, body.comments):
            continue
        if name in seen:
            yield offset, offset + len(f"^{name}"), MarkerRole.REPEATED_BLOCK_ID.value, name
        seen.add(name)


def _find_unclosed_fence(data: bytes, body: Body) -> Iterator[MarkerRow]:
    """Yield the fence that opens a code block which runs to the note's end, if there is one."""
    *_, start, end = body.code
    opening = _OPENING_FENCE.match(data, start)
    if not opening or data[end:].strip():
        return
    indent = data[find_line_start(data, start) : start].expandtabs(_CODE_INDENT)
    if len(indent) >= _CODE_INDENT and not is_inside(start, body.containers):
        return  # It is indented code that shows a fence.
    fence = opening[1] or opening[2]
    _, _, last_line = data[opening.end() : end].rstrip().rpartition(b"\n")
    closing = last_line.lstrip(b" \t>")
    is_closed = closing.startswith(fence) and not closing.strip(fence)
    if not is_closed:
        yield start, start + len(fence), MarkerRole.UNCLOSED_FENCE.value, fence.decode()
