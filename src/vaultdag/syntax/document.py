"""Parsing one file: a note, a manifest, a base or a canvas."""

import re
from functools import cached_property
from typing import TYPE_CHECKING, Any

from vaultdag.syntax.anchors import HeadingRow, IdRow
from vaultdag.syntax.blocks import find_block_ids, find_html_ids
from vaultdag.syntax.facts import (
    FileFacts,
    LinkFlag,
    LinkRow,
    Marker,
    MarkerRole,
    MarkerRow,
    QueryRow,
    TagRow,
    checksum,
    pack,
)
from vaultdag.syntax.file_names import (
    BASE_ENDING,
    MANIFEST_ENDING,
    MAX_BYTES,
    LimitError,
    is_canvas,
    is_note,
)
from vaultdag.syntax.fingerprint import compute_fingerprint
from vaultdag.syntax.markdown import Body, refuse_if_dense
from vaultdag.syntax.markers import find_markers
from vaultdag.syntax.mentions import find_mentions
from vaultdag.syntax.positions import BOM, add_lines_and_columns
from vaultdag.syntax.properties import Properties, PropertyName
from vaultdag.syntax.query_texts import find_query_fences, read_base_file
from vaultdag.syntax.slips import find_slips
from vaultdag.syntax.tags import find_body_tags, find_tags_in_value

# PyYAML is slow to import, so each method that needs the frontmatter module imports it itself.
if TYPE_CHECKING:
    from vaultdag.syntax.frontmatter import Frontmatter

_CARRIAGE_RETURN = ord("\r")  # `in` finds a number several times faster than it finds bytes
_UTF_16_MARKS = (b"\xff\xfe", b"\xfe\xff")
_QUIET = LinkFlag.QUIET.value


def parse(data: bytes, path: str) -> FileFacts:
    """Return the facts of one file. Only the ending of `path` matters.

    Bad input never raises an error: the facts have a marker that says what is wrong.
    """
    return Document(data, path).collect_facts()


class Document:
    """One parsed file.

    - `data` is its bytes, with a line feed for each lone carriage return, so offsets are the same.
    - `is_readable` is False if it is not UTF-8, is past a limit, or is a broken canvas.
    - `frontmatter` is None if it is readable and has no block of properties.
    - `body_start` is the first byte after the properties, or else after any byte-order mark.
    """

    def __init__(self, data: bytes, path: str) -> None:
        self.data = re.sub(rb"\r(?!\n)", b"\n", data) if _CARRIAGE_RETURN in data else data
        self.is_readable = True
        self.frontmatter: Frontmatter | None = None
        self._original = data
        self._is_note = is_note(path)
        self._canvas_links: list[LinkRow] = []
        self._views: list[HeadingRow] = []  # a link names a base's view as it does a heading
        self._base: QueryRow | None = None
        try:
            self._parse(path)
        except UnicodeDecodeError as error:
            is_utf_16 = data.startswith(_UTF_16_MARKS)
            reason = "it is UTF-16, not UTF-8" if is_utf_16 else "it is not UTF-8"
            self._mark_unreadable(reason, error.start)
        except LimitError as error:
            self._mark_unreadable(str(error))

        self._has_body = self._is_note and self.is_readable
        self.properties = self.frontmatter.properties if self.frontmatter else Properties()
        self.body_start: int = len(BOM) if data.startswith(BOM) else 0
        if self.frontmatter and self.frontmatter.body_start:
            self.body_start = self.frontmatter.body_start

    @property
    def has_fault(self) -> bool:
        """Whether the file cannot be read, or its properties cannot."""
        return self.frontmatter is not None and self.frontmatter.fault is not None

    @property
    def has_valid_properties(self) -> bool:
        """Whether the file has a block of properties that is closed and is valid YAML."""
        frontmatter = self.frontmatter
        return bool(frontmatter and frontmatter.body_start and not frontmatter.fault)

    @cached_property
    def body(self) -> Body:
        """The Markdown body. It is parsed on first use, since a digest seldom needs it."""
        return Body(self.data, self.body_start) if self._has_body else Body(b"")

    @cached_property
    def block_ids(self) -> list[IdRow]:
        """Each `^id` in the body."""
        return find_block_ids(self.data, self.body_start, self.body) if self._has_body else []

    @property
    def markers(self) -> list[Marker]:
        """Every marker, in order."""
        rows = add_lines_and_columns(self.data, self._find_markers())
        return [
            Marker(start, end, MarkerRole(role), text, line, column)
            for start, end, role, text, line, column in rows
        ]

    def collect_facts(self) -> FileFacts:
        """Return everything that the index keeps about the file."""
        text_start = self.body_start if self._has_body else len(self.data)
        links = self._find_links()
        targets, anchored, link_bits = _summarize_links(links)
        body_tags = find_body_tags(self.data, text_start, self.body)
        return FileFacts(
            checksum=checksum(self._original),
            targets=targets,
            anchored=anchored,
            link_bits=link_bits,
            joined_names="\0".join([name for name in self.properties.names if name]),
            aliases=tuple(self._read_texts(PropertyName.ALIASES)),
            tags=self._list_tag_names(body_tags),
            mentions=self._find_mentions(),
            fingerprint=compute_fingerprint(self.properties.block, self.data[text_start:]),
            has_text_for_list=bool(self.properties.find_texts_for_lists()),
            packed_links=self._pack_rows(links),
            packed_markers=self._pack_rows(self._find_markers()),
            packed_outline=self._pack_outline(text_start),
            packed_properties=self._pack_properties(),
            packed_tags=self._pack_rows(body_tags),
            packed_queries=self._pack_queries(),
        )

    def _parse(self, path: str) -> None:
        """Parse all but a note's body. Raise LimitError or UnicodeDecodeError if that fails."""
        if len(self.data) > MAX_BYTES:
            raise LimitError("it is larger than 64 MB")
        refuse_if_dense(self.data)
        text = self.data.decode()
        if self._is_note:
            if "---" in text[:4]:  # perhaps after a byte-order mark
                import vaultdag.syntax.frontmatter as frontmatter

                self.frontmatter = frontmatter.parse_frontmatter(text)
        elif path.endswith(MANIFEST_ENDING):
            from vaultdag.syntax.frontmatter import parse_manifest

            self.frontmatter = parse_manifest(text)
        elif path.lower().endswith(BASE_ENDING):
            self._views = _find_views(text)
            self._base = read_base_file(self.data)
        elif is_canvas(path):
            from vaultdag.syntax.canvas import find_canvas_links  # json is slow to import

            try:
                self._canvas_links = find_canvas_links(self.data)
            except (ValueError, RecursionError) as error:
                self._mark_unreadable(f"it is not a valid canvas: {error}")

    def _mark_unreadable(self, reason: str, offset: int = 0) -> None:
        """Record why the file cannot be read, and salvage what properties it seems to have."""
        from vaultdag.syntax.frontmatter import salvage_unreadable

        self.is_readable = False
        self.frontmatter = salvage_unreadable(self.data, offset, reason, is_note=self._is_note)

    def _find_links(self) -> list[LinkRow]:
        """Return the links in the properties and the body, or on the canvas."""
        if self.frontmatter:
            return self.frontmatter.find_links() + self.body.links
        return self._canvas_links + self.body.links

    def _find_markers(self) -> list[MarkerRow]:
        """Return the file's fault, if it has one, and the markers in its body."""
        markers = []
        if self.frontmatter and self.frontmatter.fault:
            markers.append(self.frontmatter.fault)
        if self._has_body:
            markers += find_markers(self.data, self.body_start, self.body.code)
            markers += find_slips(self.data, self.body_start, self.body, self.block_ids)
        return markers

    def _find_mentions(self) -> tuple[str, ...]:
        """Return the text that may name an attachment, even in a file that cannot be read."""
        if self.is_readable:
            return find_mentions(self.data)
        return find_mentions(self.data[:MAX_BYTES].replace(b"\0", b""))  # UTF-16 is half NULs

    def _read_texts(self, name: PropertyName) -> list[str]:
        """Return a list property's entries as Obsidian sees them: none if the block is broken."""
        if name in self.properties.names and self.has_valid_properties:
            return self.properties.texts(name)
        return []

    def _list_tag_names(self, body_tags: list[TagRow]) -> tuple[str, ...]:
        """Return the name of each tag in the `tags` property, and then in the body."""
        names = []
        for text in self._read_texts(PropertyName.TAGS):
            for match in find_tags_in_value(text):
                names.append(match[0])
        for _, _, name, _ in body_tags:
            names.append(name)
        return tuple(names)

    def _pack_rows(self, rows: list[Any]) -> bytes:
        """Return link, marker or tag rows packed, with their lines and columns."""
        return pack(add_lines_and_columns(self.data, rows)) if rows else b""

    def _pack_outline(self, text_start: int) -> bytes:
        """Return the arguments of the file's `Outline` packed, or no bytes if it has none."""
        if not self._has_body and not self._views:
            return b""
        headings = self._views or self.body.headings
        return pack((headings, self.block_ids, find_html_ids(self.data, text_start, self.body)))

    def _pack_queries(self) -> bytes:
        """Return the file's queries packed, or no bytes if it has none."""
        if self._base:
            return pack([self._base])
        fences = find_query_fences(self.data, self.body_start, self.body)
        return pack(fences) if fences else b""

    def _pack_properties(self) -> bytes:
        """Return the arguments of the file's `Properties` packed, or no bytes if it has none."""
        properties = self.properties
        if not properties.rows:
            return b""
        return pack((properties.block, properties.base, properties.line, properties.rows))


def _find_views(base: str) -> list[HeadingRow]:
    """Return the name of each view in the text of a base, written as a heading."""
    from vaultdag.syntax.frontmatter import parse_manifest

    views = parse_manifest(base).properties.entries("views")
    names = [part for view in views for part in view.parts if part.field == "name"]
    return [(name.start, f"# {name.text}".encode()) for name in names]


def _summarize_links(
    links: list[LinkRow],
) -> tuple[tuple[str, ...], tuple[tuple[str, str], ...], int]:
    """Return the links' distinct targets, the anchors to check, and all their flags together."""
    targets: dict[str, None] = {}
    anchored: dict[tuple[str, str], None] = {}
    all_flags = 0
    for _, _, target, anchor, flags in links:
        targets[target] = None
        all_flags |= flags
        if anchor and not flags & _QUIET:
            anchored[target, anchor] = None
    return tuple(targets), tuple(anchored), all_flags
