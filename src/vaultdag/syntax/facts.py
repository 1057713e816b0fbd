"""What one file says. Spans are byte offsets; lines and columns count from 1."""

import marshal
from collections.abc import Callable, Container
from functools import lru_cache
from importlib.util import source_hash
from typing import Any, NamedTuple

from vaultdag.syntax.file_names import with_anchor
from vaultdag.syntax.properties import Properties


class Flag:
    """The bits of `Link.flags`."""

    EMBED = 1
    MARKDOWN = 2
    IN_TABLE = 4
    COMMENTED = 8
    PROPERTY = 16
    UNQUOTED = 32  # `up: [[Note]]`
    SALVAGED = 64  # found in properties that do not parse
    IN_CANVAS = 128
    CARD = 256  # a canvas card's bare path
    DEFINITION = 512  # `[label]: Note.md`
    UNUSED = 1024  # a definition that nothing refers to
    LABEL = 2048  # the `[[1]]` of `[[1]](a.md)`
    LABELLED = 4096  # the rest of that, which is a link wherever `[[1]]` is none

    UNSEEN = (
        UNQUOTED | SALVAGED | DEFINITION | LABELLED
    )  # no link to Obsidian, though the writer meant one
    QUIET = UNQUOTED | SALVAGED | COMMENTED | UNUSED  # never a link finding


class Role:
    """What a `Marker` is."""

    IGNORE_HERE = "ignore-here"
    IGNORE_BELOW = "ignore-below"
    DIAGRAM_START = "diagram-start"
    DIAGRAM_END = "diagram-end"
    CONFLICT = "conflict"
    UNREADABLE = "unreadable"
    UNOPENED = "unopened"  # not one byte of the file is known
    INVALID = "invalid"
    UNCLOSED = "unclosed"

    FAULTS = (UNREADABLE, UNOPENED, INVALID, UNCLOSED)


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
        return with_anchor(self.target, self.anchor)


class Marker(NamedTuple):
    """A place where a note speaks to vaultdag, or where something is wrong with it."""

    start: int
    end: int
    role: str
    text: str
    line: int
    column: int


FoundLink = tuple[int, int, str, str, int]  # before it is given a line and a column
Heading = tuple[int, bytes]  # where it starts, and its source
Block = tuple[int, str]  # where the id stands, and the id


class FileFacts(NamedTuple):
    """A pure function of a file's bytes. What every run needs is at hand; the rest is packed."""

    checksum: bytes = b""
    targets: tuple[str, ...] = ()  # of its links, each once
    anchored: tuple[tuple[str, str], ...] = ()  # (target, anchor) of links that can be findings
    flags: int = 0  # of all its links together
    packed_names: str = (
        ""  # of its properties, in lower case. Notes from one template have the same
    )
    aliases: tuple[str, ...] = ()
    tags: tuple[str, ...] = ()  # each use, as it is spelled
    mentions: tuple[str, ...] = ()  # folded text that ends in an attachment's extension
    fingerprint: str = ""  # the same for notes with the same content. Empty if it has no text
    packed_links: bytes = b""
    packed_markers: bytes = b""
    packed_outline: bytes = b""  # empty if its headings cannot be known
    packed_properties: bytes = b""
    packed_tags: bytes = b""  # those of the body

    @property
    def names(self) -> list[str]:
        return self.packed_names.split("\0") if self.packed_names else []

    @property
    def links(self) -> list[Link]:
        return list(map(Link._make, unpack(self.packed_links)))

    def links_with(self, targets: Container[str]) -> list[Link]:
        return [Link._make(row) for row in unpack(self.packed_links) if row[2] in targets]

    @property
    def markers(self) -> list[Marker]:
        return list(map(Marker._make, unpack(self.packed_markers)))

    @property
    def properties(self) -> Properties:
        return Properties(*unpack(self.packed_properties))

    @property
    def shape(self) -> object:
        """What anchors go by: its headings, blocks and ids, without where they stand."""
        return [[name for _, name in part] for part in unpack(self.packed_outline)]

    @property
    def fault(self) -> Marker | None:
        """Why the file cannot be read, or its properties cannot."""
        markers = self.markers if self.packed_markers else ()
        return next((marker for marker in markers if marker.role in Role.FAULTS), None)

    @property
    def is_readable(self) -> bool:
        return not (fault := self.fault) or fault.role in (Role.INVALID, Role.UNCLOSED)


@lru_cache(maxsize=256)
def unpack_facts(packed: bytes) -> FileFacts:
    """Facts are kept as `pack(tuple(facts))`, which is smaller, and quick to send and store."""
    return FileFacts(*unpack(packed))


checksum = (
    source_hash  # how Python tells that a source has changed. It holds only within one version
)
pack: Callable[[Any], bytes] = marshal.dumps


def unpack(packed: bytes) -> Any:
    return marshal.loads(packed) if packed else ()
