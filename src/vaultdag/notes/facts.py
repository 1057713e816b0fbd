"""What vaultdag knows about one file. Spans are byte offsets; lines and columns count from 1."""

import marshal
from collections.abc import Iterable
from typing import Any, NamedTuple


class Flag:
    """The bits of `Link.flags`. Plain integers, because enum.Flag is slow at a million links."""

    EMBED = 1
    MARKDOWN = 2
    IN_TABLE = 4
    COMMENTED = 8
    PROPERTY = 16
    INPUT = 32
    UNQUOTED = 64  # `up: [[Note]]`
    SALVAGED = 128  # found in properties that do not parse
    IN_CANVAS = 256
    CARD = 512  # a canvas card's bare path

    UNSEEN = UNQUOTED | SALVAGED  # no link to Obsidian, though the writer meant one
    QUIET = UNSEEN | COMMENTED | INPUT  # never a link finding


class Role:
    """What a `Mark` is."""

    # Properties, named as they are typed
    NODE = "node"
    KIND = "kind"
    LABEL = "label"
    BASIS = "basis"
    NOTE = "note"
    NOTE_SINK = "notesink"
    REVIEW_EVERY = "review-every"
    INDEX_OF = "index-of"
    IGNORE = "vaultdag-ignore"
    REPORT = "vaultdag-report"
    # Findings of the parser
    INPUT = "input"
    BAD_INPUT = "bad-input"
    FILLED = "filled"  # a required property that has a value
    UNQUOTED = "unquoted"
    IGNORE_HERE = "ignore-here"
    IGNORE_BELOW = "ignore-below"
    DIAGRAM_START = "diagram-start"
    DIAGRAM_END = "diagram-end"
    CONFLICT = "conflict"
    UNREADABLE = "unreadable"
    UNOPENED = "unopened"  # not one byte of the file is known
    INVALID = "invalid"
    UNCLOSED = "unclosed"


class Dialect(NamedTuple):
    """The configured property names that parsing must know, in lower case."""

    inputs: tuple[str, ...] = ("inputs",)
    required: tuple[str, ...] = ()


class Link(NamedTuple):
    start: int
    end: int
    target: str
    anchor: str
    flags: int
    line: int
    column: int

    @property
    def text(self) -> str:
        return f"{self.target}#{self.anchor}" if self.anchor else self.target


class Mark(NamedTuple):
    """Anything but a link that a note says to vaultdag, or that is wrong with it."""

    start: int
    end: int
    role: str
    text: str
    line: int
    column: int


# Links and marks as the parsers find them, before they are given a line and column.
FoundLink = tuple[int, int, str, str, int]
FoundMark = tuple[int, int, str, str]
Heading = tuple[int, bytes]  # where it starts, and its source
Block = tuple[int, str]  # where the id stands, and the id


class Note(NamedTuple):
    """A file's facts. What every run needs is at hand; the rest is packed until it is asked for."""

    targets: tuple[str, ...] = ()  # of its links, each once
    anchored: tuple[tuple[str, str], ...] = ()  # (target, anchor) of links that can be findings
    aliases: tuple[str, ...] = ()
    mentions: tuple[str, ...] = ()  # folded text that ends in an attachment's extension
    packed_links: bytes = b""
    packed_marks: bytes = b""
    packed_outline: bytes = b""

    @property
    def links(self) -> list[Link]:
        return [tuple.__new__(Link, row) for row in unpack(self.packed_links)]

    @property
    def marks(self) -> list[Mark]:
        return [tuple.__new__(Mark, row) for row in unpack(self.packed_marks)]


def pack(rows: list[Any]) -> bytes:
    # Version 2 has no back-references, so equal facts pack to equal bytes.
    return marshal.dumps(rows, 2) if any(rows) else b""


def unpack(packed: bytes) -> Iterable[tuple[object, ...]]:
    return marshal.loads(packed) if packed else ()
