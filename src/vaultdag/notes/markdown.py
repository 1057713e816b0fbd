"""A note's body: where its links and headings are, and where they do not count."""

import re
from bisect import bisect_right
from collections.abc import Iterator
from typing import Any, NamedTuple

import pyromark

from vaultdag.notes.facts import Flag, FoundLink, Heading
from vaultdag.notes.links import WIKILINK, markdown_address, wikilink_address

Span = tuple[int, int]

_PARSER = pyromark.Markdown(
    options=pyromark.Options.ENABLE_TABLES | pyromark.Options.ENABLE_FOOTNOTES | pyromark.Options.ENABLE_MATH
)
_WIKILINK = re.compile(WIKILINK.encode())
_BLANK_LINE = re.compile(rb"\n[ \t\r>]*+\n")
_ATX_TEXT = re.compile(rb"[ \t]*#+(?:[ \t]|$)")
_CONTAINER_PREFIX = b" \t>-*+0123456789.)"


class Spans:
    """A set of byte ranges."""

    def __init__(self, spans: list[Span]) -> None:
        self._starts: list[int] = []
        self._ends: list[int] = []
        for start, end in sorted(spans):
            if not self._ends or end > self._ends[-1]:
                self._starts.append(start)
                self._ends.append(end)

    def __contains__(self, offset: int) -> bool:
        index = bisect_right(self._starts, offset)
        return index > 0 and offset < self._ends[index - 1]


class Body(NamedTuple):
    """Offsets are those of the file."""

    links: list[FoundLink]
    headings: list[Heading]
    code: Spans
    inert: Spans  # code, math and HTML


def events(body: bytes) -> Iterator[tuple[Any, Any]]:
    """pulldown-cmark's events, each with its byte range."""
    return _PARSER.events_with_range(body.decode(), merge_text=True)


def scan(data: bytes, start: int = 0) -> Body:
    """Read the Markdown that begins at `start` of a file's bytes."""
    if start:  # blank lines in place of the properties keep every offset
        data = b" " * (start - 1) + b"\n" + data[start:]
    wikilinks: list[re.Match[bytes]] = []

    def hide(found: re.Match[bytes]) -> bytes:
        # Obsidian reads a wikilink before the `$`, `*` or `<` inside it; CommonMark would not.
        wikilinks.append(found)
        text = found[0]
        return text if b"`" in text else b"x" * len(text)

    layout = _Layout(data, _WIKILINK.sub(hide, data))
    code = Spans(layout.code)
    math = _fenced(data, b"$$", code, across_paragraphs=False)
    inert = Spans(layout.code + layout.inert + math)
    comments = _fenced(data, b"%%", code, across_paragraphs=True)

    links = layout.links + _read_wikilinks(data, wikilinks)
    if layout.code or layout.inert or math:
        links = [link for link in links if link[0] not in inert]
    for flag, spans in ((Flag.COMMENTED, comments), (Flag.IN_TABLE, layout.tables)):
        if spans:
            region = Spans(spans)
            links = [(*link[:4], link[4] | flag) if link[0] in region else link for link in links]
    headings = layout.headings
    if hidden := math + [span for span in comments if _opens_line(data, span[0])]:
        region = Spans(hidden)
        headings = [heading for heading in headings if heading[0] not in region]
    return Body(links, headings, code, inert)


class _Layout:
    """One pass over the parser's events."""

    def __init__(self, data: bytes, masked: bytes) -> None:
        self.data = data
        self.code: list[Span] = []
        self.inert: list[Span] = []  # HTML, inline math and link destinations
        self.tables: list[Span] = []
        self.links: list[FoundLink] = []
        self.headings: list[Heading] = []
        self._container_end = 0
        for event, span in events(masked):
            if "Text" in event or "End" in event:
                continue
            if "Start" in event:
                tag = event["Start"]
                if type(tag) is dict:
                    self._enter(tag, span["start"], span["end"])
                elif tag == "HtmlBlock":
                    self.inert.append((span["start"], span["end"]))
            elif "Code" in event:
                self.code.append((span["start"], span["end"]))
            elif "InlineHtml" in event or (
                "InlineMath" in event and not data[span["end"] : span["end"] + 1].isdigit()
            ):
                self.inert.append((span["start"], span["end"]))

    def _enter(self, tag: dict[str, Any], start: int, end: int) -> None:
        if link := tag.get("Link") or tag.get("Image"):
            if self.data.find(b"[[", start, end) > start and self._hides_wikilink(start, end):
                return
            if link["link_type"] == "Inline" and (address := markdown_address(link["dest_url"])):
                self.links.append((start, end, *address, Flag.MARKDOWN | ("Image" in tag and Flag.EMBED)))
        elif "Heading" in tag:
            if start >= self._container_end:
                level = int(tag["Heading"]["level"][1])
                self.headings.append((start, level, _heading_text(self.data[start:end])))
        elif "CodeBlock" in tag:
            self.code.append((start, end))
        elif "Table" in tag:
            self.tables.append((start, end))
        else:  # a list, quote or footnote
            self._container_end = max(self._container_end, end)

    def _hides_wikilink(self, start: int, end: int) -> bool:
        """Whether a link's destination holds `[[…]]`, which in a web address is no link."""
        destination = max(start, self.data.rfind(b"](", start, end))
        brackets = self.data.find(b"[[", destination, end)
        if brackets >= 0 and b":" in self.data[destination:brackets]:
            self.inert.append((destination, end))
        return brackets >= 0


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
        before, flags = data[start - 1 : start], 0
        if before == b"\\" and _is_escaped(data, start):
            continue
        if before == b"!" and not _is_escaped(data, start - 1):
            start, flags = start - 1, Flag.EMBED
        inside = found[1].decode()
        if not inside.isspace():
            links.append((start, end, *wikilink_address(inside), flags))
    return links


def _is_escaped(data: bytes, offset: int) -> bool:
    first = offset
    while first and data[first - 1 : first] == b"\\":
        first -= 1
    return (offset - first) % 2 == 1


def _opens_line(data: bytes, offset: int) -> bool:
    before = data[max(0, offset - 80) : offset].rpartition(b"\n")[2]
    return not before.strip(_CONTAINER_PREFIX)


def _fenced(data: bytes, fence: bytes, code: Spans, *, across_paragraphs: bool) -> list[Span]:
    """The ranges between pairs of `%%` or `$$`, which CommonMark knows nothing of."""
    spans: list[Span] = []
    opened = -1
    offset = data.find(fence)
    while offset >= 0:
        if offset not in code and data[offset - 1 : offset] != b"\\":
            if opened >= 0 and (
                across_paragraphs or _opens_line(data, opened) or not _BLANK_LINE.search(data, opened, offset)
            ):
                spans.append((opened, offset + 2))
                opened = -1
            else:
                opened = offset
        offset = data.find(fence, offset + 2)
    if opened >= 0 and across_paragraphs and _opens_line(data, opened):
        spans.append((opened, len(data)))
    return spans
