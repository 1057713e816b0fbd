"""Edits as replacements of byte ranges, so that every other byte stays."""

import json
from collections.abc import Callable, Iterable
from typing import NamedTuple

from vaultdag.errors import RefusedError
from vaultdag.notes.facts import Flag, Link, Mark


class Splice(NamedTuple):
    start: int
    end: int
    replacement: bytes


def spliced(data: bytes, splices: Iterable[Splice]) -> bytes:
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
    elif link.flags & (Flag.PROPERTY | Flag.SALVAGED) and (quote := _quote_around(data, link)):
        text = _requoted(source, quote, change)
    else:
        text = change(source)
    return _narrowed(link.start, source.encode(), text.encode("utf-8", "surrogateescape"))


def rewrite_value(data: bytes, mark: Mark, value: str) -> Splice:
    """Replace a property's value, in the quotes that it had or that it now needs."""
    from vaultdag.notes.yaml12 import scalar

    quote = _quote_around(data, mark)
    text = scalar(value, quote)
    return Splice(mark.start, mark.end, (text[1:-1] if quote else text).encode())


def _quote_around(data: bytes, place: Link | Mark) -> str:
    before = data[place.start - 1 : place.start]
    return before.decode() if before in (b'"', b"'") and before == data[place.end : place.end + 1] else ""


def _requoted(source: str, quote: str, change: Callable[[str], str]) -> str:
    if not any(special in source + change(source) for special in (quote, "\\", "\n")):
        return change(source)
    from vaultdag.notes.yaml12 import scalar, value_of

    return scalar(change(value_of(quote + source + quote).strip()), quote)[1:-1]


def _narrowed(start: int, old: bytes, new: bytes) -> Splice:
    """Only the bytes that differ, so that a link and an image inside it can both be edited."""
    shortest = min(len(old), len(new))
    head = next((i for i in range(shortest) if old[i] != new[i]), shortest)
    tail = next((i for i in range(shortest - head) if old[-1 - i] != new[-1 - i]), shortest - head)
    return Splice(start + head, start + len(old) - tail, new[head : len(new) - tail])
