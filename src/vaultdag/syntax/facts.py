"""What one file says: its links, markers, tags, properties and headings.

`start` and `end` are byte offsets in the file. Lines and columns count from 1.
"""

import marshal
import struct
import zlib
from collections.abc import Container
from enum import IntFlag, StrEnum
from functools import cache, lru_cache
from typing import Any, NamedTuple

from vaultdag.syntax.anchors import Outline
from vaultdag.syntax.file_names import with_anchor
from vaultdag.syntax.properties import Properties
from vaultdag.text import fold


class LinkFlag(IntFlag):
    """How a link is written, and where it stands. `Link.has` tests for these quickly."""

    NONE = 0
    EMBED = 1
    MARKDOWN = 2  # `[text](Note.md)`, as against a wikilink
    IN_TABLE = 4
    COMMENTED = 8  # between `%%` and `%%`
    PROPERTY = 16  # the value of a property
    UNQUOTED = 32  # `up: [[Note]]`
    SALVAGED = 64  # found in properties that do not parse
    IN_CANVAS = 128
    CARD = 256  # a canvas card's bare path
    DEFINITION = 512  # `[label]: Note.md`
    UNUSED = 1024  # a definition that nothing refers to
    LABEL = 2048  # the `[[1]]` of `[[1]](a.md)`
    LABELLED = 4096  # the `[1](a.md)` in that, which is the link if `[[1]]` leads nowhere

    # The writer meant a link, but Obsidian sees none.
    UNSEEN = UNQUOTED | SALVAGED | DEFINITION | LABELLED
    # Never reported as a broken link.
    QUIET = UNQUOTED | SALVAGED | COMMENTED | UNUSED


@cache
def to_link_flags(bits: int) -> LinkFlag:
    """Return stored bits as flags. This is many times faster than calling `LinkFlag`."""
    return LinkFlag(bits)


class MarkerRole(StrEnum):
    """What a `Marker` marks."""

    IGNORE_HERE = "ignore-here"  # a `vaultdag-ignore` comment beside text
    IGNORE_BELOW = "ignore-below"  # one on a line of its own, which applies to the next line
    DIAGRAM_START = "diagram-start"
    DIAGRAM_END = "diagram-end"
    CONFLICT = "conflict"  # the `<<<<<<<` of a merge conflict
    UNDEFINED_FOOTNOTE = "undefined-footnote"
    REPEATED_BLOCK_ID = "repeated-block-id"
    UNCLOSED_FENCE = "unclosed-fence"  # of a code block that runs to the note's end
    UNREADABLE = "unreadable"  # the file is not UTF-8, is past a limit, or is a broken canvas
    UNOPENED = "unopened"  # not one byte of the file is known
    INVALID = "invalid"  # its properties are not valid YAML
    UNCLOSED = "unclosed"  # its properties have no closing `---`


# The roles that say why a file, or its properties, cannot be read.
FAULT_ROLES = (MarkerRole.UNREADABLE, MarkerRole.UNOPENED, MarkerRole.INVALID, MarkerRole.UNCLOSED)


class Link(NamedTuple):
    """A link in a file. In `[[Kiln#Door]]`, the target is `Kiln` and the anchor is `Door`."""

    start: int
    end: int
    target: str  # empty for a link within the note
    anchor: str  # empty for a link to a whole file
    flags: LinkFlag
    line: int
    column: int

    @property
    def text(self) -> str:
        """The target and the anchor together, as in `Kiln#Door`."""
        return with_anchor(self.target, self.anchor)

    def has(self, flags: LinkFlag) -> bool:
        """Return whether the link has any of these flags."""
        return int(self.flags) & int(flags) != 0  # `&` on the flags themselves is slow


class Marker(NamedTuple):
    """A place where a note speaks to vaultdag, or where something is wrong with it."""

    start: int
    end: int
    role: MarkerRole
    text: str  # a diagram's options, the rules to ignore, or what is wrong
    line: int
    column: int


class Tag(NamedTuple):
    """One use of a tag. Its span and its name leave out the `#`."""

    start: int
    end: int
    name: str
    is_commented: bool
    line: int
    column: int


class QueryLanguage(StrEnum):
    """What a query is written in. The values are the names that follow a fence."""

    BASE = "base"
    DATAVIEW = "dataview"


class QueryText(NamedTuple):
    """The text of a `.base` file, or of a fence without a list's indent or a callout's `>`."""

    language: QueryLanguage
    text: str
    origins: tuple[tuple[int, int, int], ...]  # the offset, line and column of each of its lines
    is_commented: bool


# What the parsers find, before lines and columns are added: the leading fields of the records
# above. They hold plain numbers and strings, since marshal cannot write an enum.
LinkRow = tuple[int, int, str, str, int]
MarkerRow = tuple[int, int, str, str]
TagRow = tuple[int, int, str, bool]
QueryRow = tuple[str, str, tuple[tuple[int, int, int], ...], bool]


class FileFacts:
    """Everything that vaultdag learns from a file's bytes alone. `document.parse` makes one.

    What every run needs is in these attributes. The rest is kept packed until it is asked for.

    - `checksum` tells whether the file has changed since.
    - `targets` has the target of each link, once.
    - `anchored` has the target and anchor of each link whose anchor should be checked.
    - `aliases` has the entries of the `aliases` property.
    - `tags` has each use of a tag, as it is spelled.
    - `mentions` has each folded piece of text that ends in an attachment's extension.
    - `fingerprint` is the same for notes with the same content, and empty if there is no text.
    - `has_text_for_list` tells whether a property that must be a list, such as `tags`, is text.
    """

    def __init__(
        self,
        checksum: bytes = b"",
        targets: tuple[str, ...] = (),
        anchored: tuple[tuple[str, str], ...] = (),
        link_bits: int = 0,
        joined_names: str = "",
        aliases: tuple[str, ...] = (),
        tags: tuple[str, ...] = (),
        mentions: tuple[str, ...] = (),
        fingerprint: str = "",
        has_text_for_list: bool = False,
        packed_links: bytes = b"",
        packed_markers: bytes = b"",
        packed_outline: bytes = b"",
        packed_properties: bytes = b"",
        packed_tags: bytes = b"",
        packed_queries: bytes = b"",
    ) -> None:
        self.checksum = checksum
        self.targets = targets
        self.anchored = anchored
        self.aliases = aliases
        self.tags = tags
        self.mentions = mentions
        self.fingerprint = fingerprint
        self.has_text_for_list = has_text_for_list
        self._link_bits = link_bits
        self._joined_names = joined_names
        self._packed_links = packed_links
        self._packed_markers = packed_markers
        self._packed_outline = packed_outline
        self._packed_properties = packed_properties
        self._packed_tags = packed_tags
        self._packed_queries = packed_queries

    @classmethod
    def for_unopened_file(cls, reason: str) -> "FileFacts":
        """Return the facts of a file that could not be opened: only a marker that says why."""
        marker = (0, 0, MarkerRole.UNOPENED.value, reason, 1, 1)
        return cls(packed_markers=pack([marker]))

    @staticmethod
    @lru_cache(maxsize=256)
    def from_bytes(stored: bytes) -> "FileFacts":
        """Return the facts that `to_bytes` stored. No bytes give the facts of no file."""
        return FileFacts(*_unpack(stored))

    def to_bytes(self) -> bytes:
        """Return the facts in a form that is small, and quick to send and to store."""
        return pack(self._arguments)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, FileFacts) and self._arguments == other._arguments

    @property
    def links(self) -> list[Link]:
        """Every link, in order."""
        return [
            Link(start, end, target, anchor, to_link_flags(bits), line, column)
            for start, end, target, anchor, bits, line, column in _unpack(self._packed_links)
        ]

    def links_to(self, targets: Container[str]) -> list[Link]:
        """Return the links whose target is one of these, in order."""
        return [
            Link(start, end, target, anchor, to_link_flags(bits), line, column)
            for start, end, target, anchor, bits, line, column in _unpack(self._packed_links)
            if target in targets
        ]

    def has_link_with(self, flags: LinkFlag) -> bool:
        """Return whether any link has any of these flags."""
        return self._link_bits & int(flags) != 0

    @property
    def markers(self) -> list[Marker]:
        """Every marker, in order."""
        if not self._packed_markers:
            return []
        return [
            Marker(start, end, MarkerRole(role), text, line, column)
            for start, end, role, text, line, column in _unpack(self._packed_markers)
        ]

    @property
    def body_tags(self) -> list[Tag]:
        """The tags in the body. `tags.locate_tags` adds those in the properties."""
        return [Tag(*row) for row in _unpack(self._packed_tags)]

    @property
    def has_queries(self) -> bool:
        """Whether the file is a base, or has a `base` or `dataview` fence."""
        return bool(self._packed_queries)

    @property
    def queries(self) -> list[QueryText]:
        """The file's bases and Dataview queries, in order."""
        rows = _unpack(self._packed_queries)
        return [QueryText(QueryLanguage(language), *rest) for language, *rest in rows]

    @property
    def has_properties(self) -> bool:
        """Whether the file has at least one property."""
        return bool(self._packed_properties)

    @property
    def property_names(self) -> tuple[str, ...]:
        """The name of each property, in lower case. This is quicker than `properties`."""
        return _split_names(self._joined_names)

    @property
    def properties(self) -> Properties:
        """The properties. They are unpacked each time, so keep the result."""
        return Properties(*_unpack(self._packed_properties))

    @property
    def outline(self) -> Outline | None:
        """The headings and block ids, or None if they cannot be known."""
        return _unpack_outline(self._packed_outline) if self._packed_outline else None

    def may_have_heading_with(self, folded_words: str) -> bool:
        """Return False if no heading holds these words. This is far quicker than `outline`."""
        return folded_words in fold(self._packed_outline.decode(errors="ignore"))

    def has_same_anchors(self, other: "FileFacts") -> bool:
        """Return whether two files have the same headings and ids, wherever those stand."""
        return self._list_anchor_names() == other._list_anchor_names()

    @property
    def fault(self) -> Marker | None:
        """The marker that says why the file, or its properties, cannot be read."""
        for marker in self.markers:
            if marker.role in FAULT_ROLES:
                return marker
        return None

    @property
    def is_readable(self) -> bool:
        """Whether the file's text could be read, even if its properties are broken."""
        fault = self.fault
        return fault is None or fault.role in (MarkerRole.INVALID, MarkerRole.UNCLOSED)

    def _list_anchor_names(self) -> list[list[str | bytes]]:
        """Return the headings, the block ids and the HTML ids, without their offsets."""
        return [[name for _, name in part] for part in _unpack(self._packed_outline)]

    @property
    def _arguments(self) -> tuple[object, ...]:
        """The arguments that would construct these facts again."""
        return (
            self.checksum,
            self.targets,
            self.anchored,
            self._link_bits,
            self._joined_names,
            self.aliases,
            self.tags,
            self.mentions,
            self.fingerprint,
            self.has_text_for_list,
            self._packed_links,
            self._packed_markers,
            self._packed_outline,
            self._packed_properties,
            self._packed_tags,
            self._packed_queries,
        )


def checksum(data: bytes) -> bytes:
    """Return a value that tells whether a file's bytes have changed.

    An edit goes unnoticed only if it keeps the length and two unrelated 32-bit sums. That does not
    happen by accident, and hashlib would add several milliseconds of imports to a cached run.
    """
    return struct.pack("<QII", len(data), zlib.crc32(data), zlib.adler32(data))


def pack(rows: Any) -> bytes:
    """Return plain lists, tuples, strings and numbers as bytes, for a `packed_` argument."""
    return marshal.dumps(rows)


def _unpack(packed: bytes) -> Any:
    """Return what was packed, or no rows if nothing was."""
    return marshal.loads(packed) if packed else ()


@lru_cache(maxsize=1024)
def _unpack_outline(packed: bytes) -> Outline:
    """Return a packed outline. It is cached because many links look into the same note."""
    return Outline(*_unpack(packed))


@lru_cache(maxsize=1024)
def _split_names(joined: str) -> tuple[str, ...]:
    """Return names that were joined by NULs. Notes from one template share the result."""
    return tuple(joined.split("\0")) if joined else ()
