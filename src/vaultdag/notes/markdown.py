"""A note's body: where its links and headings are, and where they do not count."""

import re
from bisect import bisect_right
from collections.abc import Iterator
from functools import cached_property
from typing import Any

import pyromark

from vaultdag.notes.facts import Flag, FoundLink, Heading
from vaultdag.notes.links import WIKILINK, markdown_address, wikilink_address

Span = tuple[int, int]

_PARSER = pyromark.Markdown(
    options=pyromark.Options.ENABLE_TABLES | pyromark.Options.ENABLE_FOOTNOTES | pyromark.Options.ENABLE_MATH
)
_WIKILINK = re.compile(WIKILINK.encode())
# Making Python objects of events is most of the parser's cost, and plain web links need none.
_WEB_LINK = re.compile(rb"\]\((?=https?://[^\n`$<\[\])]*+\))")
_COMMENT_FENCE, _MATH_FENCE = re.compile(rb"%%(?<!\\%%)"), re.compile(rb"\$\$(?<!\\\$\$)")
_BACKSLASH, _BANG, _DOLLAR, _PERCENT = b"\\!$%"
_BLANK_LINE = re.compile(rb"\n[ \t\r>]*+\n")
_ATX_TEXT = re.compile(rb"[ \t]*#+(?:[ \t]|$)")
_CONTAINER_PREFIX = b" \t>-*+0123456789.)"


class Spans:
    """A set of byte ranges."""

    __slots__ = ("_edges",)

    def __init__(self, spans: list[Span]) -> None:
        edges: list[int] = []
        for start, end in sorted(spans):
            if not edges or start > edges[-1]:
                edges += (start, end)
            elif end > edges[-1]:
                edges[-1] = end
        self._edges = edges

    def __contains__(self, offset: int) -> bool:
        return bisect_right(self._edges, offset) & 1 == 1


_NOWHERE = Spans([])


def events(body: bytes) -> Iterator[tuple[Any, Any]]:
    """pulldown-cmark's events, each with its byte range."""
    return _PARSER.events_with_range(body.decode(), merge_text=True)


class Body:
    """The Markdown that begins at `start` of a file's bytes. Offsets are those of the file."""

    def __init__(self, data: bytes, start: int = 0) -> None:
        if start:  # a blank line in place of the properties keeps every offset
            data = b" " * (start - 1) + b"\n" + data[start:]
        self._data = data
        self.links: list[FoundLink] = []
        self.headings: list[Heading] = []
        self._wikilinks: list[re.Match[bytes]] = []
        self._code: list[Span] = []
        self._inert: list[Span] = []
        self._tables: list[Span] = []
        self._containers: list[Span] = []
        self._read(_WIKILINK.sub(self._hide, _WEB_LINK.sub(b"]x", data)))
        self.code = Spans(self._code) if self._code else _NOWHERE
        math = _display_math(data, self.code) if _DOLLAR in data else []
        comments = _comments(data, self.code) if _PERCENT in data else []
        self._inert += math
        self.inert = Spans(self._code + self._inert) if self._inert else self.code  # code, math and HTML
        self._settle_links(comments)
        if math or comments:
            self.headings = [
                found for found in self.headings if not self._is_hidden(found[0], math, comments)
            ]

    @cached_property
    def containers(self) -> Spans:
        """Lists, quotes and footnotes."""
        return Spans(self._containers)

    def _hide(self, found: re.Match[bytes]) -> bytes:
        """Obsidian reads a wikilink before the `$`, `*` or `<` inside it; CommonMark would not."""
        self._wikilinks.append(found)
        text = found[0]
        return text if b"`" in text else b"x" * len(text)

    def _read(self, masked: bytes) -> None:
        for event, span in events(masked):
            if "Text" in event or "End" in event:
                continue
            if "Start" in event:
                tag = event["Start"]
                if type(tag) is dict:
                    self._enter(tag, span["start"], span["end"])
                elif tag == "HtmlBlock":
                    self._inert.append((span["start"], span["end"]))
            elif "Code" in event:
                self._code.append((span["start"], span["end"]))
            elif "InlineHtml" in event or (
                "InlineMath" in event and not masked[span["end"] : span["end"] + 1].isdigit()
            ):
                self._inert.append((span["start"], span["end"]))

    def _enter(self, tag: dict[str, Any], start: int, end: int) -> None:
        is_nested = bool(self._containers) and start < self._containers[-1][1]
        if "Heading" in tag:
            if not is_nested:
                level = int(tag["Heading"]["level"][1])
                self.headings.append((start, level, _heading_text(self._data[start:end])))
        elif link := tag.get("Link") or tag.get("Image"):
            if self._data.find(b"[[", start, end) > start and self._hides_wikilink(start, end):
                return
            if link["link_type"] == "Inline" and (address := markdown_address(link["dest_url"])):
                self.links.append((start, end, *address, Flag.MARKDOWN | ("Image" in tag and Flag.EMBED)))
        elif "CodeBlock" in tag:
            self._code.append((start, end))
        elif "Table" in tag:
            self._tables.append((start, end))
        elif not is_nested:
            self._containers.append((start, end))

    def _hides_wikilink(self, start: int, end: int) -> bool:
        """Whether a link's destination holds `[[…]]`, which in a web address is no link."""
        destination = max(start, self._data.rfind(b"](", start, end))
        brackets = self._data.find(b"[[", destination, end)
        if brackets >= 0 and b":" in self._data[destination:brackets]:
            self._inert.append((destination, end))
        return brackets >= 0

    def _settle_links(self, comments: list[Span]) -> None:
        links = self.links + _read_wikilinks(self._data, self._wikilinks) if self._wikilinks else self.links
        if self.inert is not _NOWHERE:
            links = [link for link in links if link[0] not in self.inert]
        for flag, spans in ((Flag.COMMENTED, comments), (Flag.IN_TABLE, self._tables)):
            if spans and links:
                links = [(*link[:4], link[4] | flag) if _around(link[0], spans) else link for link in links]
        self.links = links

    def _is_hidden(self, offset: int, math: list[Span], comments: list[Span]) -> bool:
        """Math, or a comment that opens its line, is a block of its own and holds no headings."""
        comment = _around(offset, comments)
        return bool(_around(offset, math) or (comment and _opens_line(self._data, comment[0])))


def _around(offset: int, spans: list[Span]) -> Span | None:
    """The one of these ordered, separate spans that holds an offset."""
    index = bisect_right(spans, (offset,))
    return spans[index - 1] if index and offset < spans[index - 1][1] else None


def _heading_text(source: bytes) -> str:
    if hashes := _ATX_TEXT.match(source):
        text = source[hashes.end() :].strip()
        bare = text.rstrip(b"#")
        return (bare if bare[-1:] in (b"", b" ", b"\t") else text).strip().decode()
    return source.rstrip().rpartition(b"\n")[0].strip().decode()


def _read_wikilinks(data: bytes, matches: list[re.Match[bytes]]) -> list[FoundLink]:
    links: list[FoundLink] = []
    for found in matches:
        start, end = found.span()
        before, flags = data[start - 1] if start else 0, 0
        if before == _BACKSLASH and _is_escaped(data, start):
            continue
        if before == _BANG and not _is_escaped(data, start - 1):
            start, flags = start - 1, Flag.EMBED
        inside = found[1].decode()
        if not inside.isspace():
            target, anchor = wikilink_address(inside)
            links.append((start, end, target, anchor, flags))
    return links


def _is_escaped(data: bytes, offset: int) -> bool:
    first = offset
    while first and data[first - 1 : first] == b"\\":
        first -= 1
    return (offset - first) % 2 == 1


def _opens_line(data: bytes, offset: int) -> bool:
    before = data[max(0, offset - 80) : offset].rpartition(b"\n")[2]
    return not before.strip(_CONTAINER_PREFIX)


def _fences(data: bytes, fence: re.Pattern[bytes], code: Spans) -> list[int]:
    """Where `%%` or `$$` stands outside code. CommonMark knows neither as a block."""
    offsets = [found.start() for found in fence.finditer(data)]
    return offsets if code is _NOWHERE else [offset for offset in offsets if offset not in code]


def _comments(data: bytes, code: Spans) -> list[Span]:
    fences = _fences(data, _COMMENT_FENCE, code)
    if len(fences) % 2 and _opens_line(data, fences[-1]):
        fences.append(len(data))
    return list(zip(fences[::2], fences[1::2], strict=False))


def _display_math(data: bytes, code: Spans) -> list[Span]:
    """Math that opens its line may hold blank lines."""
    spans: list[Span] = []
    opened = -1
    for offset in _fences(data, _MATH_FENCE, code):
        if opened >= 0 and (_opens_line(data, opened) or not _BLANK_LINE.search(data, opened, offset)):
            spans.append((opened, offset))
            opened = -1
        else:
            opened = offset
    return spans
