"""A note's body: where its links and headings are, and where they do not count.

This is the hottest code of a first run, so it works on bytes, bare tuples and plain numbers.
"""

import re
from bisect import bisect_right
from collections.abc import Iterator
from functools import lru_cache
from typing import Any

from pyromark import Markdown, Options

from vaultdag.syntax.anchors import HeadingRow
from vaultdag.syntax.facts import LinkFlag, LinkRow
from vaultdag.syntax.file_names import LimitError
from vaultdag.syntax.links import (
    WIKILINK,
    parse_destination,
    parse_wikilink_text,
    unescape_markdown,
)
from vaultdag.syntax.obsidian_fences import find_comments, find_display_math, opens_line
from vaultdag.syntax.positions import Edges, Span, edges_of, is_inside

_PARSER = Markdown(options=Options.ENABLE_TABLES | Options.ENABLE_FOOTNOTES | Options.ENABLE_MATH)

_WIKILINK = re.compile(WIKILINK.encode())
# The `](` of a plain link to the web. The class is every printable character but `$<[])` and the
# backtick; it is spelled out because a negated class is half as fast.
_WEB_LINK = re.compile(rb"\]\((?=https?://[ -#%-(*-;=-Z\\^_a-~\x80-\xff]*+\))")
# `[label]: destination "title"`. Its groups are all but the title, the label, and the destination.
_DEFINITION = re.compile(
    rb"(?m)^[ \t>]{0,12}+"
    rb"(\[(?!\^)([^\[\]\n]{1,999}+)\]:[ \t]*+(?:\r?\n[ \t]*+)?(<[^<>\n]*+>|[^\s<]\S*+))"
    rb"""(?:\s{1,9}+(?:"[^"]*+"|'[^']*+'|\([^()]*+\)))?[ \t\r]*+$"""
)
# The `(a.md)` of `[[1]](a.md)`. Words in parentheses after a wikilink are only an aside, unless
# they follow a number or look like an address.
_DESTINATION_AFTER_WIKILINK = re.compile(
    rb"\((?:(?<=\d\]\]\()|(?=[^()]*?(?:[/#]|\.\w)))(?:<([^<>\n]*+)>|([^\s()\[]++))\)"
)
_DIGIT = re.compile(rb"\d")

_LONGEST_DEFINITION = 1000  # bytes
_MARKUP = b"\n|[*_`<>$\\&"
_MOST_MARKUP = 2_000_000

_BACKSLASH = ord("\\")
_BACKTICK = ord("`")
_BANG = ord("!")

_NO_FLAGS = LinkFlag.NONE.value
_EMBED = LinkFlag.EMBED.value
_LABEL = LinkFlag.LABEL.value
_COMMENTED = LinkFlag.COMMENTED.value
_IN_TABLE = LinkFlag.IN_TABLE.value
_MARKDOWN_LINK = LinkFlag.MARKDOWN.value
_MARKDOWN_IMAGE = (LinkFlag.MARKDOWN | LinkFlag.EMBED).value
_LABELLED_LINK = (LinkFlag.MARKDOWN | LinkFlag.LABELLED).value
_USED_DEFINITION = (LinkFlag.MARKDOWN | LinkFlag.DEFINITION).value
_UNUSED_DEFINITION = (LinkFlag.MARKDOWN | LinkFlag.DEFINITION | LinkFlag.UNUSED).value


def refuse_if_dense(data: bytes) -> None:
    """Raise LimitError if a file has too much markup to parse.

    The parser takes some 200 bytes for each line, cell and bracket, and aborts the process if it
    cannot have them.
    """
    if len(data) <= _MOST_MARKUP:
        return
    if len(data) - len(data.translate(None, _MARKUP)) > _MOST_MARKUP:
        raise LimitError("it has more than two million lines and pieces of markup")


def parse_events(body: bytes) -> Iterator[tuple[Any, Any]]:
    """Return pulldown-cmark's events for some Markdown, each with its range of bytes."""
    if b"]:" in body:
        body = _DEFINITION.sub(_blank_if_long, body)
    return _PARSER.events_with_range(body.decode(), merge_text=True)


def _blank_if_long(definition: re.Match[bytes]) -> bytes:
    """Return a link definition with its destination blanked out, if it is very long.

    The parser copies a definition for each use of it.
    """
    source = definition[0]
    if len(source) <= _LONGEST_DEFINITION:
        return source
    destination_start = definition.start(3) - definition.start()
    return source[:destination_start] + b"x".ljust(len(source) - destination_start)


class Body:
    """The parsed Markdown that begins at byte `start` of a file. Offsets are those of the file.

    - `links` has the links that Obsidian would see, or that the writer meant, in no set order.
    - `headings` has the headings that a link can name.
    - `code` covers code blocks and inline code.
    - `inert` covers code, math and HTML, where links and tags are plain text.
    - `comments` covers `%% comments %%`.
    - `containers` covers lists, quotes and footnotes.
    """

    def __init__(self, data: bytes, start: int = 0) -> None:
        if start:  # a blank line in place of the properties keeps every offset
            data = b"\n".rjust(start) + data[start:]
        self.links: list[LinkRow] = []
        self.headings: list[HeadingRow] = []
        self.code: Edges = []
        self.inert: Edges = []
        self.containers: Edges = []
        self._data = data
        self._tables: Edges = []
        self._web_addresses: list[Span] = []  # those that hold `[[`
        self._used_labels: set[str] = set()  # of link definitions

        masked, wikilinks = _mask_wikilinks(_mask_web_links(data))
        self._read_events(masked)
        self.comments = find_comments(data, self.code)
        math = find_display_math(data, self.code)
        self._add_inert(math + self._web_addresses)
        if b"]:" in masked:
            self._add_definitions()
        self._drop_inert_links()
        self._add_wikilinks(wikilinks)
        self._flag_links_inside(self.comments, _COMMENTED)
        self._flag_links_inside(self._tables, _IN_TABLE)
        if math or self.comments:
            self._drop_hidden_headings(edges_of(math))

    def _read_events(self, masked: bytes) -> None:
        """Collect what CommonMark knows of: code, HTML, headings, containers and Markdown links."""
        for event, span in parse_events(masked):
            if "End" in event or "Text" in event:
                continue
            if "Start" in event:
                tag = event["Start"]
                if not isinstance(tag, str):
                    self._read_element(tag, span["start"], span["end"])
                elif tag == "HtmlBlock":
                    self.inert += span["start"], span["end"]
            elif "Html" in event:  # a line of an HTML block
                continue
            elif "Code" in event:
                self._add_code(span["start"], span["end"])
            elif "InlineHtml" in event:
                self.inert += span["start"], span["end"]
            elif "InlineMath" in event:
                ends_at_a_price = _DIGIT.match(masked, span["end"])  # as in `$5 or US$10`
                if not ends_at_a_price:
                    self.inert += span["start"], span["end"]

    def _read_element(self, tag: dict[str, Any], start: int, end: int) -> None:
        """Collect a heading, container, code block, table, link or image."""
        is_outermost = not self.containers or start >= self.containers[-1]
        if "Heading" in tag:
            if is_outermost:
                self.headings.append((start, self._data[start:end]))
        elif "List" in tag or "BlockQuote" in tag or "FootnoteDefinition" in tag:
            if is_outermost:
                self.containers += start, end
        elif "CodeBlock" in tag:
            self._add_code(start, end)
        elif "Table" in tag:
            self._tables += start, end
        elif "Link" in tag:
            self._read_markdown_link(tag["Link"], start, end, _MARKDOWN_LINK)
        elif "Image" in tag:
            self._read_markdown_link(tag["Image"], start, end, _MARKDOWN_IMAGE)

    def _read_markdown_link(self, link: dict[str, str], start: int, end: int, flags: int) -> None:
        """Collect an inline link to a file, or note the label that a reference link uses."""
        data = self._data
        if data.find(b"[[", start, end) > start:
            destination = max(start, data.rfind(b"](", start, end))
            brackets = data.find(b"[[", destination, end)
            if brackets >= 0:
                # `[[…]]` in a destination is the real link, unless it is part of a web address.
                if b":" in data[destination:brackets]:
                    self._web_addresses.append((destination, end))
                return
        if link["id"]:
            self._used_labels.add(_normalize_label(link["id"]))
        elif link["link_type"] == "Inline" and (address := parse_destination(link["dest_url"])):
            self.links.append((start, end, *address, flags))

    def _add_code(self, start: int, end: int) -> None:
        self.code += start, end
        self.inert += start, end

    def _add_inert(self, spans: list[Span]) -> None:
        """Make these spans inert too. They may overlap those that already are."""
        if spans:
            known = zip(self.inert[::2], self.inert[1::2], strict=True)
            self.inert = edges_of([*known, *spans])

    def _add_definitions(self) -> None:
        """Collect each `[label]: Note.md`, for which the parser gives no event."""
        for match in _DEFINITION.finditer(self._data):
            destination = unescape_markdown(match[3].decode().strip("<>"))
            if "[[" in destination:
                continue
            if address := parse_destination(destination):
                is_used = _normalize_label(match[2].decode()) in self._used_labels
                flags = _USED_DEFINITION if is_used else _UNUSED_DEFINITION
                self.links.append((*match.span(1), *address, flags))

    def _drop_inert_links(self) -> None:
        """Drop the links so far collected that turned out to be in code, math or HTML."""
        if self.links:
            self.links = [link for link in self.links if not is_inside(link[0], self.inert)]

    def _add_wikilinks(self, spans: list[Span]) -> None:
        """Collect each `[[…]]` that is not blank, escaped or inert."""
        data = self._data
        for start, end in spans:
            if self.inert and is_inside(start, self.inert):
                continue
            address = _parse_wikilink(data[start + 2 : end - 2])
            if address is None:
                continue
            target, anchor = address
            previous = data[start - 1] if start else None
            if previous == _BACKSLASH and _is_escaped(data, start):
                continue
            if previous == _BANG and not _is_escaped(data, start - 1):
                self.links.append((start - 1, end, target, anchor, _EMBED))
            elif destination := _DESTINATION_AFTER_WIKILINK.match(data, end):
                self.links.append((start, end, target, anchor, _LABEL))
                self._add_labelled_link(start + 1, destination)
            else:
                self.links.append((start, end, target, anchor, _NO_FLAGS))

    def _add_labelled_link(self, start: int, destination: re.Match[bytes]) -> None:
        """Collect the Markdown link that `[[1]](a.md)` may be meant as."""
        bracketed, bare = destination.groups()
        source = bare if bracketed is None else bracketed
        if address := parse_destination(source.decode()):
            self.links.append((start, destination.end(), *address, _LABELLED_LINK))

    def _flag_links_inside(self, edges: Edges, flag: int) -> None:
        """Add a flag to each link that starts inside `edges`."""
        if not edges:
            return
        for number, (start, end, target, anchor, flags) in enumerate(self.links):
            if is_inside(start, edges):
                self.links[number] = (start, end, target, anchor, flags | flag)

    def _drop_hidden_headings(self, math: Edges) -> None:
        """Drop the headings that are inside display math or a block comment."""
        self.headings = [
            (start, source)
            for start, source in self.headings
            if not self._is_in_block_comment(start) and not (math and is_inside(start, math))
        ]

    def _is_in_block_comment(self, offset: int) -> bool:
        """Return whether an offset is in a comment that opens its line, and so is a block."""
        edges_before = bisect_right(self.comments, offset)
        return edges_before % 2 == 1 and opens_line(self._data, self.comments[edges_before - 1])


def _mask_web_links(data: bytes) -> bytes:
    """Return the same number of bytes, with plain links to the web turned into text.

    Making Python objects of events is most of the parser's cost, and these links need none.
    """
    return _WEB_LINK.sub(b"]x", data)


def _mask_wikilinks(data: bytes) -> tuple[bytes, list[Span]]:
    """Return the same number of bytes with each wikilink turned into letters, and their spans.

    Obsidian reads a wikilink before any `$`, `*` or `<` inside it, and CommonMark would not. One
    with a backtick stays, since code comes before both.
    """
    pieces = _WIKILINK.split(data)  # text and the insides of wikilinks, by turns
    spans = []
    end = 0
    for number in range(1, len(pieces), 2):
        inside = pieces[number]
        start = end + len(pieces[number - 1])
        end = start + len(inside) + 4
        spans.append((start, end))
        pieces[number] = b"[[%b]]" % inside if _BACKTICK in inside else b"x" * (end - start)
    return b"".join(pieces), spans


@lru_cache(maxsize=4096)
def _parse_wikilink(inside: bytes) -> tuple[str, str] | None:
    """Return the target and the anchor between `[[` and `]]`, or None if that is blank."""
    text = inside.decode()
    return None if text.isspace() else parse_wikilink_text(text)


def _normalize_label(label: str) -> str:
    """Return the form in which the labels of link definitions are compared."""
    return " ".join(label.lower().split())


def _is_escaped(data: bytes, offset: int) -> bool:
    """Return whether an odd number of backslashes stand just before an offset."""
    first = offset
    while first and data[first - 1] == _BACKSLASH:
        first -= 1
    return (offset - first) % 2 == 1
