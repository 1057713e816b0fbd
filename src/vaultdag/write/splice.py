"""Edits as replacements of byte ranges, so that every other byte of a file stays as it is."""

import json
import re
from collections.abc import Callable, Iterable
from typing import NamedTuple

from vaultdag.errors import RefusedError
from vaultdag.syntax.facts import Link, LinkFlag
from vaultdag.syntax.links import replace_anchor
from vaultdag.syntax.positions import Span, find_line_start
from vaultdag.syntax.yaml_item import YamlStyle

# The links that stand in a properties block, whether or not its YAML could be parsed.
_IN_YAML = LinkFlag.PROPERTY | LinkFlag.SALVAGED

# Matches the start of a line of YAML that ends inside a quoted value.
_UNCLOSED_QUOTE = rb"""(?x)
    [:\[,-] [ \t]*+                             # what comes before a value
    (?P<value> "(?:[^"\\]|\\.)*+                # an open double quote, in which \ escapes
             | '(?:[^']|'')*+                   # an open single quote, in which '' is a quote
    ) \Z
"""

# A canvas card's "subpath" member, with its value as a JSON string.
_SUBPATH_MEMBER = rb'"subpath"\s*:\s*(?P<value>"(?:[^"\\]|\\.)*")'


class Splice(NamedTuple):
    """Bytes to put in place of `data[start:end]`. If the range is empty, they are inserted."""

    start: int
    end: int
    replacement: bytes


def apply_splices(data: bytes, splices: Iterable[Splice]) -> bytes:
    """Return `data` with the splices made. Raise RefusedError if two of them overlap.

    Insertions at one offset keep their order, and a splice that is given twice counts once.
    """
    distinct = dict.fromkeys(splices)
    pieces = []
    cursor = 0
    for splice in sorted(distinct, key=lambda splice: (splice.start, splice.end)):
        if splice.start < cursor:
            raise RefusedError("two edits overlap")
        pieces.append(data[cursor : splice.start])
        pieces.append(splice.replacement)
        cursor = splice.end
    pieces.append(data[cursor:])
    return b"".join(pieces)


def rewrite_link(data: bytes, link: Link, change: Callable[[str], str]) -> Splice:
    """Return the splice that passes a link's text through `change`.

    `change` sees and returns plain Markdown. Here it is escaped for a link that stands in YAML or
    in a canvas's JSON.
    """
    old = data[link.start : link.end].decode()
    quote = _find_quote(data, link.start, link.end) if link.has(_IN_YAML) else None
    if link.has(LinkFlag.IN_CANVAS):
        new = _change_json_text(old, change)
    elif quote:
        new = _change_quoted_text(old, quote, change)
    elif link.has(LinkFlag.PROPERTY) and "\n" in old:
        new = _change_wrapped_text(old, change)
    else:
        new = change(old)
    return _make_smallest_splice(link.start, old.encode(), new.encode("utf-8", "surrogateescape"))


def rewrite_anchor(data: bytes, link: Link, anchor: str) -> Splice:
    """Return the splice that gives a link another anchor, or with an empty one, none."""
    if link.has(LinkFlag.CARD):
        return _rewrite_card_anchor(data, link, anchor)
    return rewrite_link(data, link, lambda text: replace_anchor(text, anchor, link.flags))


def rewrite_value(data: bytes, place: Span, value: str) -> Splice:
    """Return the splice that replaces a property's value, quoted as it was or as it needs."""
    from vaultdag.syntax.yaml12 import format_scalar  # ruamel.yaml is slow to import

    start, end = place
    quote = _find_quote(data, start, end)
    if quote is None:
        return Splice(start, end, format_scalar(value).encode())
    return Splice(start, end, _strip_quotes(format_scalar(value, YamlStyle(quote))).encode())


def _rewrite_card_anchor(data: bytes, link: Link, anchor: str) -> Splice:
    """Return the splice that sets a canvas card's anchor, which is a JSON member of its own."""
    subpath = json.dumps(f"#{anchor}" if anchor else "", ensure_ascii=False).encode()
    card_start = data.rfind(b"{", 0, link.start)
    card_end = data.find(b"}", link.end)
    member = re.compile(_SUBPATH_MEMBER).search(data, card_start, card_end)
    if member:
        return Splice(member.start("value"), member.end("value"), subpath)
    after_closing_quote = link.end + 1
    return Splice(after_closing_quote, after_closing_quote, b',"subpath":' + subpath)


def _find_quote(data: bytes, start: int, end: int) -> str | None:
    """Return the quote mark of the YAML value in which a span lies, or None if it is not quoted."""
    byte_before = data[start - 1 : start]
    byte_after = data[end : end + 1]
    if byte_before in (b'"', b"'") and byte_before == byte_after:
        return byte_before.decode()
    unclosed = re.search(_UNCLOSED_QUOTE, data[find_line_start(data, start) : start])
    return unclosed["value"][:1].decode() if unclosed else None


def _change_json_text(escaped: str, change: Callable[[str], str]) -> str:
    """Pass a part of a JSON string through `change`, unescaping it first and escaping it after."""
    text = json.loads(f'"{escaped}"')
    return _strip_quotes(json.dumps(change(text), ensure_ascii=False))


def _change_quoted_text(escaped: str, quote: str, change: Callable[[str], str]) -> str:
    """Pass a part of a quoted YAML value through `change`, minding the escapes of its quotes."""
    changed = change(escaped)
    if not any(special in escaped + changed for special in (quote, "\\", "\n")):
        return changed
    from vaultdag.syntax.yaml12 import format_scalar, parse_scalar  # ruamel.yaml is slow to import

    text = parse_scalar(quote + escaped + quote).strip()
    return _strip_quotes(format_scalar(change(text), YamlStyle(quote)))


def _change_wrapped_text(wrapped: str, change: Callable[[str], str]) -> str:
    """Pass YAML text that runs over several lines through `change`, joined into one line."""
    text = wrapped.strip()
    one_line = re.sub(r"\s*\n\s*", " ", text)
    return wrapped.replace(text, change(one_line))


def _strip_quotes(quoted: str) -> str:
    """Return quoted text without its first and last character."""
    return quoted[1:-1]


def _make_smallest_splice(start: int, old: bytes, new: bytes) -> Splice:
    """Return the splice that turns `old`, at `start`, into `new`, covering only what differs.

    That way a link and an image inside it can both be edited without overlapping.
    """
    shortest = min(len(old), len(new))
    same_head = 0
    while same_head < shortest and old[same_head] == new[same_head]:
        same_head += 1
    same_tail = 0
    while same_head + same_tail < shortest and old[-1 - same_tail] == new[-1 - same_tail]:
        same_tail += 1
    replacement = new[same_head : len(new) - same_tail]
    return Splice(start + same_head, start + len(old) - same_tail, replacement)
