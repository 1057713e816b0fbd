"""Finding the web addresses in a note or on a canvas, outside code and comments."""

import html
import re
from collections.abc import Iterator
from typing import NamedTuple

from vaultdag.syntax.canvas import find_card_values
from vaultdag.syntax.document import Document
from vaultdag.syntax.file_names import is_canvas
from vaultdag.syntax.links import unescape_markdown
from vaultdag.syntax.positions import Edges, edges_of, is_inside, locate_offsets
from vaultdag.syntax.properties import Properties

_SCHEME = re.compile(rb"(?i)(?<![a-z0-9])https?://")
_HTML_COMMENT = re.compile(rb"(?s)<!--.*?(?:-->|\Z)")
_LONGEST_ADDRESS = 8000  # bytes; few servers take a longer one
_CARD_KEYS = {"text": "text", "link": "url"}  # by the type of card, the key that may hold one

# Where an address ends depends on what stands before it.
_IN_ANGLE_BRACKETS = re.compile(r"[^<>\n]*(?=>)")
_IN_ATTRIBUTE = {b'="': re.compile(r'[^"<>\n]*(?=")'), b"='": re.compile(r"[^'<>\n]*(?=')")}
_DESTINATION = re.compile(r"(?:\\.|[^\s()]|\((?:[^\s()]|\([^\s()]*+\))*+\))*+")
# A bare address takes in brackets only in pairs. It also ends at the punctuation of Chinese and
# Japanese, which have no spaces, and at typographic quotes and dashes.
_PLAIN = r"""[^\s<>"`|()\[\]{}\u2014\u2018-\u201f\u2026\u3001-\u301f\uff01-\uff0f\uff1a-\uff1f«»]"""
_BARE = re.compile(rf"(?:(?!%%){_PLAIN}|\({_PLAIN}*+\)|\[{_PLAIN}*+\](?!\())*+")
_CLOSING_PUNCTUATION = ".,:;!?'*_~\\"
_CLOSING_MARKUP = re.compile(r"\[\^[^\]]*\]\Z")  # a footnote's mark
# The rest of the words of a link, which leads somewhere else.
_REST_OF_LABEL = re.compile(r"[^\[\]\n]*+\]\(|\]\]")

# A template's placeholder, or a pattern, makes the text no address at all.
_PLACEHOLDER = re.compile(r"\{|<%|\.\.\.\Z|://[^/]*[*$]")
_ENTITY = re.compile(r"&#?\w+;")


class WebAddress(NamedTuple):
    """An `http` or `https` address, and where it stands in its file."""

    start: int
    end: int
    url: str  # without the escapes of Markdown, HTML or YAML
    line: int
    column: int

    @property
    def page(self) -> str:
        """The address without its fragment, which no server is sent."""
        return self.url.partition("#")[0]


class _Found(NamedTuple):
    """An address with only its bytes' span."""

    start: int
    end: int
    url: str


def find_web_addresses(data: bytes, path: str) -> list[WebAddress]:
    """Return the addresses in a note or on a canvas, in order. An unreadable file has none."""
    if b"http" not in data.lower():
        return []
    document = Document(data, path)
    if not document.is_readable:
        return []
    found = list(_find_on_canvas(document.data) if is_canvas(path) else _find_in_note(document))
    positions = locate_offsets(document.data, [address.start for address in found])
    return [
        WebAddress(start, end, url, positions[start].line, positions[start].column)
        for start, end, url in found
    ]


def _find_in_note(document: Document) -> Iterator[_Found]:
    """Yield the addresses in a note's properties, and then those in its body."""
    if document.has_valid_properties:
        yield from _find_in_properties(document.properties)
    yield from _find_in_text(document.data, document.body_start, _find_hidden_parts(document))


def _find_on_canvas(data: bytes) -> Iterator[_Found]:
    """Yield the address of each link card, and those in the Markdown of each text card."""
    for value in find_card_values(data, _CARD_KEYS):
        if value.key == "url" and _is_one_address(value.text):
            yield _Found(value.start, value.end, value.text)
        elif addresses := find_web_addresses(value.text.encode("utf-8", "replace"), ".md"):
            offsets = value.map_offsets(data)
            for address in addresses:
                yield _Found(offsets[address.start], offsets[address.end], address.url)


def _is_one_address(text: str) -> bool:
    """Return whether all of a value is one address, with whatever punctuation it ends in."""
    has_scheme = _SCHEME.match(text.encode("utf-8", "replace"))
    return bool(has_scheme) and not (re.search(r"\s|,https?:", text) or _PLACEHOLDER.search(text))


def _find_hidden_parts(document: Document) -> Edges:
    """Return the parts of a body in which an address is no link: code, and comments."""
    body = document.body
    spans = [
        *zip(body.code[::2], body.code[1::2], strict=True),
        # A comment that is never closed runs to the end.
        *zip(body.comments[::2], [*body.comments[1::2], len(document.data)], strict=False),
    ]
    offset = document.body_start
    while (offset := document.data.find(b"<!--", offset)) >= 0:
        comment = (
            None if is_inside(offset, body.code) else _HTML_COMMENT.match(document.data, offset)
        )
        if comment:
            spans.append(comment.span())
        offset = comment.end() if comment else offset + 1
    return edges_of(spans)


def _find_in_properties(properties: Properties) -> Iterator[_Found]:
    """Yield the addresses in the values of properties, at any depth."""
    for item in properties.values:
        for value in properties.find_scalars(item, containing="://"):
            if _is_one_address(value.text):
                yield _Found(value.start, value.end, value.text)
                continue
            is_as_typed = properties.source(value) == value.text
            for start, end, url in _find_in_text(value.text.encode("utf-8", "replace"), 0, []):
                if is_as_typed:
                    yield _Found(value.start + start, value.start + end, url)
                else:
                    yield _Found(value.start, value.end, url)


def _find_in_text(data: bytes, offset: int, hidden: Edges) -> Iterator[_Found]:
    """Yield the addresses in Markdown from an offset on, but for those that begin in `hidden`."""
    while scheme := _SCHEME.search(data, offset):
        start = scheme.start()
        before = data[max(0, start - _LONGEST_ADDRESS) : start].rpartition(b"\n")[2]
        rest = data[start : start + _LONGEST_ADDRESS].decode("utf-8", "ignore")
        written = _cut_address(before, rest)
        end = start + len(written.encode())
        offset = max(end, scheme.end())

        following = rest[len(written) : len(written) + 2]
        is_label = not before.endswith((b"](", b'="')) and _REST_OF_LABEL.match(rest, len(written))
        is_whole = end - start < _LONGEST_ADDRESS - len("🙂".encode())
        is_template = _PLACEHOLDER.search(written + following) or following == ".."
        has_host = end > scheme.end()
        if has_host and is_whole and not (is_label or is_template or is_inside(start, hidden)):
            url = _ENTITY.sub(lambda entity: html.unescape(entity[0]), unescape_markdown(written))
            yield _Found(start, end, url)


def _cut_address(before: bytes, text: str) -> str:
    """Return the address with which a text begins, given what precedes it on its line."""
    pattern = _DESTINATION if before.endswith(b"](") else _IN_ATTRIBUTE.get(before[-2:])
    if before.endswith(b"<"):
        pattern = _IN_ANGLE_BRACKETS
    if pattern and (delimited := pattern.match(text)):
        return delimited[0].rstrip()
    bare = _BARE.match(text)
    address = re.split(r",(?=https?://)", bare[0])[0] if bare else ""
    address = _CLOSING_MARKUP.sub("", address.rstrip(_CLOSING_PUNCTUATION))
    if before.count(b"==") % 2:  # a highlight is open
        address = address.removesuffix("==")
    return address.rstrip(_CLOSING_PUNCTUATION)
