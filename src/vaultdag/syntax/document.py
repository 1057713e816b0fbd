"""A file's bytes to its facts."""

import re
from functools import cached_property
from typing import TYPE_CHECKING
from zlib import crc32

from vaultdag.syntax.blocks import find_blocks, find_html_ids
from vaultdag.syntax.facts import Block, FileFacts, Flag, FoundLink, Heading, Marker, checksum, pack
from vaultdag.syntax.file_names import (
    BASE,
    MANIFEST,
    MAX_BYTES,
    MEDIA,
    LimitError,
    is_canvas,
    is_note,
)
from vaultdag.syntax.markdown import Body, refuse_if_dense
from vaultdag.syntax.markers import FoundMarker, find_markers
from vaultdag.syntax.positions import BOM, placed
from vaultdag.syntax.properties import Name, Properties
from vaultdag.syntax.tags import body_tags, tags_in_value
from vaultdag.text import fold, nfc

if TYPE_CHECKING:
    from vaultdag.syntax.frontmatter import Front

_ENDINGS = [ending[1:].encode() for ending in MEDIA]
_INITIALS = bytes(
    ending[0] for ending in _ENDINGS
)  # ruling most dots out by one letter halves the time
_MEDIA_ENDING = re.compile(
    rb"\.(?i:(?=[%b])(?:%b))(?![A-Za-z0-9])" % (_INITIALS, b"|".join(_ENDINGS))
)
_HOUSEKEEPING = re.compile(rb"\n(?:date|last|)[ _-]?(?:mod|updated|cssclass).*+(?:\n[ -].*+)*+")
_SPELLING = bytes.maketrans(b"\"'[],-", b"      ")  # of YAML's quotes and lists
_RETURN = ord("\r")  # `in` finds a number several times faster than it does bytes
_LONGEST_NAME = 765  # 255 bytes, each percent-encoded


def parse(data: bytes, path: str) -> FileFacts:
    """The facts of one file. Only the ending of `path` matters. Bad input is a marker, never an error."""
    return Document(data, path).facts()


class Document:
    """One parsed file."""

    def __init__(self, data: bytes, path: str) -> None:
        self._original = data
        # Lone carriage returns end lines too. Replacing one byte by another keeps every offset.
        self.data = re.sub(rb"\r(?!\n)", b"\n", data) if _RETURN in data else data
        self.front: Front | None = None
        self.is_readable = True
        self._cards: list[FoundLink] = []
        self._views: list[Heading] = []  # a link names a base's view as it does a heading
        self._is_note = is_note(path)
        try:
            self._read(path)
        except UnicodeDecodeError as error:
            wide = data.startswith((b"\xff\xfe", b"\xfe\xff"))
            self._give_up("it is UTF-16, not UTF-8" if wide else "it is not UTF-8", error.start)
        except LimitError as error:
            self._give_up(str(error), 0)
        self._has_body = self._is_note and self.is_readable
        self.body_start = (self.front and self.front.body_start) or len(BOM) * data.startswith(BOM)
        self.properties = self.front.properties if self.front else Properties()

    @property
    def has_sound_block(self) -> bool:
        return bool(self.front and self.front.body_start and not self.front.fault)

    @cached_property
    def body(self) -> Body:
        """Parsed on first use: the digest of a whole note seldom needs it."""
        return Body(self.data, self.body_start) if self._has_body else Body(b"")

    @property
    def blocks(self) -> list[Block]:
        return find_blocks(self.data, self.body_start, self.body) if self._has_body else []

    @property
    def markers(self) -> list[Marker]:
        return list(map(Marker._make, placed(self.data, self._markers())))

    def facts(self) -> FileFacts:
        data, body, properties, markers = self.data, self.body, self.properties, self._markers()
        start = self.body_start if self._has_body else len(data)
        links = (self.front.links if self.front else self._cards) + body.links
        targets, anchored, flags = dict[str, None](), dict[tuple[str, str], None](), 0
        for _, _, target, anchor, flag in links:
            targets[target], flags = None, flags | flag
            if anchor and not flag & Flag.QUIET:
                anchored[target, anchor] = None
        tags = body_tags(data, start, body)
        outline = body.headings or self._views, self.blocks, find_html_ids(data, start, body)
        tree = properties.block, properties.base, properties.line, properties.items
        names = properties.names if self.has_sound_block else ()
        listed = properties.texts(Name.TAGS) if Name.TAGS in names else ()
        return FileFacts(
            checksum(self._original),
            tuple(targets),
            tuple(anchored),
            flags,
            "\0".join(filter(None, properties.names)),
            tuple(properties.texts(Name.ALIASES)) if Name.ALIASES in names else (),
            tuple(
                [word[0] for text in listed for word in tags_in_value(text)]
                + [tag[2] for tag in tags]
            ),
            self._mentions(),
            _fingerprint(properties.block, data[start:]),
            pack(placed(data, links)) if links else b"",
            pack(placed(data, markers)) if markers else b"",
            pack(outline) if self._has_body or self._views else b"",
            pack(tree) if properties.items else b"",
            pack(placed(data, tags)) if tags else b"",
        )

    def _markers(self) -> list[FoundMarker]:
        markers = find_markers(self.data, self.body_start, self.body.code) if self._has_body else []
        return [self.front.fault, *markers] if self.front and self.front.fault else markers

    def _read(self, path: str) -> None:
        if len(self.data) > MAX_BYTES:
            raise LimitError("it is larger than 64 MB")
        refuse_if_dense(self.data)
        text = self.data.decode()
        if path.endswith(MANIFEST) or (self._is_note and "---" in text[:4]):
            import vaultdag.syntax.frontmatter as front  # PyYAML is slow to import

            self.front = front.note_front(text) if self._is_note else front.manifest_front(text)
        elif path.lower().endswith(BASE):
            from vaultdag.syntax.frontmatter import manifest_front

            views = manifest_front(text).properties.entries("views")
            names = (part for view in views for part in view.parts if part.field == "name")
            self._views = [(name.start, f"# {name.text}".encode()) for name in names]
        elif is_canvas(path):
            from vaultdag.syntax.canvas import canvas_links

            try:
                self._cards = canvas_links(self.data)
            except (ValueError, RecursionError) as error:
                self._give_up(f"it is not a valid canvas: {error}", 0)

    def _give_up(self, why: str, offset: int) -> None:
        from vaultdag.syntax.frontmatter import unreadable_front

        self.is_readable = False
        self.front = unreadable_front(self.data, offset, why, is_note=self._is_note)

    def _mentions(self) -> tuple[str, ...]:
        """Each attachment's extension, with as much of the text before it as a name could hold."""
        data = self.data if self.is_readable else self.data[:MAX_BYTES].replace(b"\0", b"")
        mentions: dict[str, None] = {}
        for found in _MEDIA_ENDING.finditer(data):
            start = max(0, found.start() - _LONGEST_NAME)
            start = max(
                start, *(data.rfind(edge, start, found.start()) + 1 for edge in (b"\n", b"/"))
            )
            text = data[start : found.end()].decode("utf-8", "ignore")
            mentions[fold(text)] = mentions[fold(_unescaped(text))] = None
        return tuple(mentions)


def _unescaped(text: str) -> str:
    """Both modules are slow to import."""
    import html
    import urllib.parse

    return urllib.parse.unquote(html.unescape(text))


def _fingerprint(block: str, body: bytes) -> str:
    """Blind to more than content is, so that it is quick. Notes that share one are then compared."""
    if not (body := body.translate(None, b" \t\r\n")):
        return ""
    words = _HOUSEKEEPING.sub(b"", b"\n" + nfc(block).encode().lower()).translate(_SPELLING).split()
    return f"{sum(map(crc32, words)):x} {crc32(body if body.isascii() else nfc(body.decode()).encode()):x}"
