"""A note's body: where its links and headings are, and where they do not count.

This is the hottest code of a first run, so its loops spell `is_inside` out.
"""

import re
from bisect import bisect_right
from collections.abc import Iterator
from functools import lru_cache
from typing import Any

from pyromark import Markdown, Options

from vaultdag.syntax.facts import Flag, FoundLink, Heading
from vaultdag.syntax.file_names import LimitError
from vaultdag.syntax.links import WIKILINK, markdown_address, unescaped, wikilink_address
from vaultdag.syntax.positions import Edges, Span, edges_of, is_inside

_PARSER = Markdown(options=Options.ENABLE_TABLES | Options.ENABLE_FOOTNOTES | Options.ENABLE_MATH)
_WIKILINK = re.compile(WIKILINK.encode())
# Making Python objects of events is most of the parser's cost, and plain web links need none.
# The class is all but `$<[]), spelled out because a negated one is half as fast.
_WEB_LINK = re.compile(rb"\]\((?=https?://[ -#%-(*-;=-Z\\^_a-~\x80-\xff]*+\))")
_DEFINITION = re.compile(
    rb"(?m)^[ \t>]{0,12}+(\[(?!\^)([^\[\]\n]{1,999}+)\]:[ \t]*+(?:\r?\n[ \t]*+)?(<[^<>\n]*+>|[^\s<]\S*+))"
    rb"""(?:\s{1,9}+(?:"[^"]*+"|'[^']*+'|\([^()]*+\)))?[ \t\r]*+$"""
)
# After a wikilink, words in brackets are an aside, unless they look like an address or follow a number.
_AFTER_A_LABEL = re.compile(
    rb"\((?:(?<=\d\]\]\()|(?=[^()]*?(?:[/#]|\.\w)))(?:<([^<>\n]*+)>|([^\s()\[]++))\)"
)
_LONGEST_DEFINITION = 1000
_COMMENT_FENCE, _MATH_FENCE = re.compile(rb"%%"), re.compile(rb"\$\$")
_DIGIT = re.compile(rb"\d")  # a `$` before one is a price, and ends no math
_BLANK_LINE = re.compile(rb"\n[ \t\r>]*+\n")
_BACKSLASH, _BACKTICK, _BANG, _DOLLAR, _PERCENT = b"\\`!$%"
_CONTAINER_PREFIX = b" \t>-*+0123456789.)"
_MOST_MARKUP = 2_000_000
_start_of = re.Match.start


def refuse_if_dense(data: bytes) -> None:
    """The parser takes some 200 bytes for each line, cell and bracket, and aborts if it cannot have them."""
    if (
        len(data) > _MOST_MARKUP
        and len(data) - len(data.translate(None, b"\n|[*_`<>$\\&")) > _MOST_MARKUP
    ):
        raise LimitError("it has more than two million lines and pieces of markup")


def events(body: bytes) -> Iterator[tuple[Any, Any]]:
    """pulldown-cmark's events, each with its byte range."""
    if b"]:" in body:  # it copies a definition for each use
        body = _DEFINITION.sub(_shortened, body)
    return _PARSER.events_with_range(body.decode(), merge_text=True)


def _shortened(definition: re.Match[bytes]) -> bytes:
    if len(definition[0]) <= _LONGEST_DEFINITION:
        return definition[0]
    start = definition.start(3) - definition.start()
    return definition[0][:start] + b"x".ljust(len(definition[0]) - start)


class Body:
    """The Markdown that begins at `start` of a file's bytes. Offsets are those of the file."""

    def __init__(self, data: bytes, start: int = 0) -> None:
        if start:  # a blank line in place of the properties keeps every offset
            data = b"\n".rjust(start) + data[start:]
        self._data = data
        self.links: list[FoundLink] = []
        self.headings: list[Heading] = []
        self.code: Edges = []
        self.inert: Edges = []  # code, math and HTML
        self.containers: Edges = []  # lists, quotes and footnotes
        self._tables: Edges = []
        self._addresses: list[Span] = []
        self._used: set[str] = set()  # the labels of definitions
        masked, wikilinks = _hide_wikilinks(_WEB_LINK.sub(b"]x", data))
        self._read(masked)
        math = _display_math(data, self.code) if _DOLLAR in data else []
        comments = self.comments = _comments(data, self.code) if _PERCENT in data else []
        if math or self._addresses:
            parsed = zip(self.inert[::2], self.inert[1::2], strict=True)
            self.inert = edges_of([*parsed, *math, *self._addresses])
        if b"]:" in masked:
            self._add_definitions()
        self._settle_links(wikilinks, comments)
        if math or comments:
            in_math = edges_of(math)
            self.headings = [
                found for found in self.headings if not self._is_swallowed(found[0], in_math)
            ]

    def _is_swallowed(self, offset: int, in_math: Edges) -> bool:
        """A comment that opens its line is a block of its own, and like math holds no headings."""
        index = bisect_right(self.comments, offset)
        is_commented = index % 2 == 1 and _opens_line(self._data, self.comments[index - 1])
        return is_commented or is_inside(offset, in_math)

    def _read(self, masked: bytes) -> None:
        inert, containers = self.inert, self.containers
        for event, span in events(masked):
            if "End" in event or "Text" in event:
                continue
            if "Start" in event:
                tag = event["Start"]
                if type(tag) is str:
                    if tag == "HtmlBlock":
                        inert += span["start"], span["end"]
                elif "Heading" in tag:
                    start = span["start"]
                    if not containers or start >= containers[-1]:
                        self.headings.append((start, self._data[start : span["end"]]))
                elif "List" in tag or "BlockQuote" in tag or "FootnoteDefinition" in tag:
                    if not containers or span["start"] >= containers[-1]:
                        containers += span["start"], span["end"]
                else:
                    self._enter(tag, span["start"], span["end"])
            elif "Html" in event:
                continue
            elif "Code" in event:
                self._add_code(span["start"], span["end"])
            elif "InlineHtml" in event or (
                "InlineMath" in event and not _DIGIT.match(masked, span["end"])
            ):
                inert += span["start"], span["end"]

    def _enter(self, tag: dict[str, Any], start: int, end: int) -> None:
        if "CodeBlock" in tag:
            self._add_code(start, end)
        elif "Table" in tag:
            self._tables += start, end
        elif link := tag.get("Link") or tag.get("Image"):
            if self._data.find(b"[[", start, end) > start and self._hides_wikilink(start, end):
                return
            if link["id"]:
                self._used.add(" ".join(link["id"].lower().split()))
            elif link["link_type"] == "Inline" and (address := markdown_address(link["dest_url"])):
                self.links.append(
                    (start, end, *address, Flag.MARKDOWN | ("Image" in tag and Flag.EMBED))
                )

    def _add_definitions(self) -> None:
        for found in _DEFINITION.finditer(self._data):
            destination = unescaped(found[3].decode().strip("<>"))
            if "[[" not in destination and (address := markdown_address(destination)):
                is_used = " ".join(found[2].decode().lower().split()) in self._used
                flags = Flag.MARKDOWN | Flag.DEFINITION | (0 if is_used else Flag.UNUSED)
                self.links.append((*found.span(1), *address, flags))

    def _add_code(self, start: int, end: int) -> None:
        self.code += start, end
        self.inert += start, end

    def _hides_wikilink(self, start: int, end: int) -> bool:
        """Whether a link's destination holds `[[…]]`, which in a web address is no link."""
        destination = max(start, self._data.rfind(b"](", start, end))
        brackets = self._data.find(b"[[", destination, end)
        if brackets >= 0 and b":" in self._data[destination:brackets]:
            self._addresses.append((destination, end))
        return brackets >= 0

    def _settle_links(self, wikilinks: list[Span], comments: Edges) -> None:
        data, inert = self._data, self.inert
        links = self.links and [link for link in self.links if not is_inside(link[0], inert)]
        for start, end in wikilinks:
            if bisect_right(inert, start) & 1 or not (
                address := _address(data[start + 2 : end - 2])
            ):
                continue
            before = data[start - 1] if start else 0
            if before == _BANG and not _is_escaped(data, start - 1):
                links.append((start - 1, end, address[0], address[1], Flag.EMBED))
            elif before != _BACKSLASH or not _is_escaped(data, start):
                label = _AFTER_A_LABEL.match(data, end)
                links.append((start, end, address[0], address[1], Flag.LABEL if label else 0))
                if label and (address := markdown_address(label[label.lastindex or 0].decode())):
                    links.append((start + 1, label.end(), *address, Flag.MARKDOWN | Flag.LABELLED))
        for flag, edges in ((Flag.COMMENTED, comments), (Flag.IN_TABLE, self._tables)):
            for number, link in enumerate(links) if edges else ():
                if bisect_right(edges, link[0]) & 1:
                    links[number] = (*link[:4], link[4] | flag)
        self.links = links


def _hide_wikilinks(data: bytes) -> tuple[bytes, list[Span]]:
    """Obsidian reads a wikilink before the `$`, `*` or `<` inside it. CommonMark would not."""
    pieces = _WIKILINK.split(data)
    spans, end = [], 0
    for index in range(1, len(pieces), 2):
        inside = pieces[index]
        start = end + len(pieces[index - 1])
        end = start + len(inside) + 4
        spans.append((start, end))
        pieces[index] = b"[[%b]]" % inside if _BACKTICK in inside else b"x" * (end - start)
    return b"".join(pieces), spans


@lru_cache(maxsize=4096)
def _address(inside: bytes) -> tuple[str, str] | None:
    text = inside.decode()
    return None if text.isspace() else wikilink_address(text)


def _is_escaped(data: bytes, offset: int) -> bool:
    first = offset
    while first and data[first - 1] == _BACKSLASH:
        first -= 1
    return (offset - first) % 2 == 1


def _opens_line(data: bytes, offset: int) -> bool:
    before = data[max(0, offset - 80) : offset].rpartition(b"\n")[2]
    return not before.strip(_CONTAINER_PREFIX)


def _fences(data: bytes, fence: re.Pattern[bytes], code: Edges) -> list[int]:
    """Where `%%` or `$$` stands outside code. CommonMark knows neither as a block."""
    unescaped = data.replace(b"\\%", b"xx").replace(b"\\$", b"xx") if _BACKSLASH in data else data
    offsets = map(_start_of, fence.finditer(unescaped))
    return (
        [offset for offset in offsets if not bisect_right(code, offset) & 1]
        if code
        else list(offsets)
    )


def _comments(data: bytes, code: Edges) -> Edges:
    """One that is never closed runs to the end if it opens its line. Otherwise it is text."""
    fences = _fences(data, _COMMENT_FENCE, code)
    return fences[:-1] if len(fences) % 2 and not _opens_line(data, fences[-1]) else fences


def _display_math(data: bytes, code: Edges) -> list[Span]:
    """Math that opens its line may hold blank lines."""
    spans: list[Span] = []
    opened = -1
    for offset in _fences(data, _MATH_FENCE, code):
        if opened >= 0 and (
            _opens_line(data, opened) or not _BLANK_LINE.search(data, opened, offset)
        ):
            spans.append((opened, offset))
            opened = -1
        else:
            opened = offset
    return spans
