"""Edits as replacements of byte ranges, so that every other byte stays."""

import json
import re
from collections.abc import Callable, Iterable
from typing import NamedTuple

from vaultdag.errors import RefusedError
from vaultdag.syntax.facts import Flag, Link
from vaultdag.syntax.links import reanchored
from vaultdag.syntax.positions import Span, line_start

_OPEN_QUOTE = rb"""[:\[,-][ \t]*+(?:"(?:[^"\\]|\\.)*+|'(?:[^']|'')*+)\Z"""


class Splice(NamedTuple):
    start: int
    end: int
    replacement: bytes


def apply_splices(data: bytes, splices: Iterable[Splice]) -> bytes:
    """Insertions at one offset keep their order, and a splice that is given twice counts once."""
    pieces, cursor = [], 0
    for start, end, replacement in sorted(dict.fromkeys(splices), key=lambda splice: splice[:2]):
        if start < cursor:
            raise RefusedError("two edits overlap")
        pieces += [data[cursor:start], replacement]
        cursor = end
    return b"".join([*pieces, data[cursor:]])


def rewrite_link(data: bytes, link: Link, change: Callable[[str], str]) -> Splice:
    """Change a link's text, escaped as its place demands: Markdown, YAML or a canvas's JSON."""
    source = data[link.start : link.end].decode()
    if link.flags & Flag.IN_CANVAS:
        text = json.dumps(change(json.loads(f'"{source}"')), ensure_ascii=False)[1:-1]
    elif link.flags & (Flag.PROPERTY | Flag.SALVAGED) and (quote := _quote_around(data, link[:2])):
        text = _requoted(source, quote, change)
    elif link.flags & Flag.PROPERTY and "\n" in source:  # folded over several lines
        folded = source.strip()
        text = source.replace(folded, change(re.sub(r"\s*\n\s*", " ", folded)))
    else:
        text = change(source)
    return _narrowed(link.start, source.encode(), text.encode("utf-8", "surrogateescape"))


def rewrite_anchor(data: bytes, link: Link, anchor: str) -> Splice:
    """A canvas card keeps its anchor in a member of its own."""
    if not link.flags & Flag.CARD:
        return rewrite_link(data, link, lambda text: reanchored(text, anchor, link.flags))
    card = data.rfind(b"{", 0, link.start), data.find(b"}", link.end)
    found = re.compile(rb'"subpath"\s*:\s*("(?:[^"\\]|\\.)*")').search(data, *card)
    subpath = json.dumps(anchor and f"#{anchor}", ensure_ascii=False).encode()
    if found:
        return Splice(*found.span(1), subpath)
    return Splice(link.end + 1, link.end + 1, b',"subpath":' + subpath)


def rewrite_value(data: bytes, place: Span, value: str) -> Splice:
    """Replace a property's value, in the quotes that it had or that it now needs."""
    from vaultdag.syntax.yaml12 import scalar

    quote = _quote_around(data, place)
    text = scalar(value, quote)
    return Splice(*place, (text[1:-1] if quote else text).encode())


def _quote_around(data: bytes, place: Span) -> str:
    """The quote that opens the value in which a span lies."""
    start, end = place
    if data[start - 1 : start] in (b'"', b"'") and data[start - 1 : start] == data[end : end + 1]:
        return data[start - 1 : start].decode()
    opened = re.search(_OPEN_QUOTE, data[line_start(data, start) : start])
    return opened[0].lstrip(b":-[, \t")[:1].decode() if opened else ""


def _requoted(source: str, quote: str, change: Callable[[str], str]) -> str:
    if not any(special in source + change(source) for special in (quote, "\\", "\n")):
        return change(source)
    from vaultdag.syntax.yaml12 import scalar, value_of

    return scalar(change(value_of(quote + source + quote).strip()), quote)[1:-1]


def _narrowed(start: int, old: bytes, new: bytes) -> Splice:
    """Only the bytes that differ, so that a link and an image inside it can both be edited."""
    shortest = min(len(old), len(new))
    head = next((i for i in range(shortest) if old[i] != new[i]), shortest)
    tail = next((i for i in range(shortest - head) if old[-1 - i] != new[-1 - i]), shortest - head)
    return Splice(start + head, start + len(old) - tail, new[head : len(new) - tail])


spliced = apply_splices  # OLD-API
