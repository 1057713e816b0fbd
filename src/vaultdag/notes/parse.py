"""A file's bytes to its facts."""

import re
from collections.abc import Mapping
from urllib.parse import unquote

from vaultdag.notes.blocks import find_blocks
from vaultdag.notes.facts import Block, Dialect, Flag, FoundLink, FoundMark, Mark, Note, Role, pack
from vaultdag.notes.kinds import MANIFEST, MAX_BYTES, MEDIA, is_canvas, is_note
from vaultdag.notes.markdown import Body
from vaultdag.notes.markers import find_marks
from vaultdag.notes.positions import BOM, placed
from vaultdag.notes.properties import Properties, names_read
from vaultdag.notes.yaml_tree import HANDLER, Bounds, Collection, InvalidYamlError, LimitError
from vaultdag.text import fold

_ENDINGS = [ending[1:].encode() for ending in MEDIA]
_INITIALS = bytes(ending[0] for ending in _ENDINGS)  # ruling most dots out by one letter halves the time
_MEDIA_ENDING = re.compile(
    rb"\.(?=[%b])(?i:%b)(?![A-Za-z0-9])" % (_INITIALS + _INITIALS.upper(), b"|".join(_ENDINGS))
)
_LOOKS_LIKE_PROPERTIES = r"\ufeff?---\s*+[\w -]++:"
_CARRIAGE_RETURN = ord("\r")
_LONGEST_NAME = 765  # 255 bytes, each percent-encoded
_SALVAGED_BYTES = 64 * 1024


def parse(data: bytes, path: str, dialect: Dialect) -> Note:
    """The facts of one file. Only the ending of `path` matters. Bad input is a mark, never an error."""
    return parse_all({path: data}, dialect)[0]


def parse_all(files: Mapping[str, bytes], dialect: Dialect) -> list[Note]:
    """One stage at a time over all the files, which keeps each parser in the processor's cache."""
    documents = [Document(data, path, dialect, skim=True) for path, data in files.items()]
    for document in documents:
        document.body  # noqa: B018
    return [document.facts() for document in documents]


class Document:
    """One parsed file. With `skim`, its tree may lack the properties that give no facts."""

    def __init__(self, data: bytes, path: str, dialect: Dialect, *, skim: bool = False) -> None:
        # Lone carriage returns end lines too. Replacing one byte by another keeps every offset.
        self.data = re.sub(rb"\r(?!\n)", b"\n", data) if _CARRIAGE_RETURN in data else data
        self.tree: Collection | None = None
        self.body_start = len(BOM) if data.startswith(BOM) else 0
        self.is_readable = True
        self.property_links: list[FoundLink] = []  # or a canvas's
        self._marks: list[FoundMark] = []
        self._aliases: list[str] = []
        self._is_note = is_note(path)
        self._dialect = dialect
        self._only = names_read(dialect) if skim and self._is_note else ()
        self._body: Body | None = None
        try:
            self._read(path)
        except UnicodeDecodeError as error:
            wide = data.startswith((b"\xff\xfe", b"\xfe\xff"))
            self._give_up("it is UTF-16, not UTF-8" if wide else "it is not UTF-8", error.start)
        except LimitError as error:
            self._give_up(str(error), 0)

    @property
    def body(self) -> Body:
        """Parsed on first use: the digest of a whole note seldom needs it."""
        if self._body is None:
            self._body = Body(self.data, self.body_start) if self._has_body else Body(b"")
        return self._body

    @property
    def blocks(self) -> list[Block]:
        return find_blocks(self.data, self.body_start, self.body) if self._has_body else []

    @property
    def marks(self) -> list[Mark]:
        return [Mark._make(row) for row in placed(self.data, self._all_marks())]

    def facts(self) -> Note:
        data, links, marks = self.data, self.property_links + self.body.links, self._all_marks()
        anchored = [link[2:4] for link in links if link[3] and not link[4] & Flag.QUIET]
        return Note(
            tuple(dict.fromkeys([link[2] for link in links])),
            tuple(dict.fromkeys(anchored)) if anchored else (),
            tuple(self._aliases),
            self._mentions(),
            pack(placed(data, links)) if links else b"",
            pack(placed(data, marks)) if marks else b"",
            pack([self.body.headings, self.blocks]),
        )

    @property
    def _has_body(self) -> bool:
        return self._is_note and self.is_readable

    def _all_marks(self) -> list[FoundMark]:
        return self._marks + (
            find_marks(self.data, self.body_start, self.body.code) if self._has_body else []
        )

    def _read(self, path: str) -> None:
        if len(self.data) > MAX_BYTES:
            raise LimitError("it is larger than 64 MB")
        text = self.data.decode()
        if self._is_note:
            if bounds := HANDLER.bounds(text):
                self._read_properties(text, bounds)
            elif HANDLER.detect(text) and re.match(_LOOKS_LIKE_PROPERTIES, text):
                self._marks.append((0, 0, Role.UNCLOSED, "the opening --- is never closed"))
                self._salvage(re.split(r"\n[ \t\r]*+\n", text[:_SALVAGED_BYTES])[0], 0, with_links=False)
        elif path.endswith(MANIFEST):
            self._read_properties(text, Bounds(text.startswith("\ufeff"), len(text), len(text)))
        elif is_canvas(path):
            self._read_canvas()

    def _read_properties(self, text: str, bounds: Bounds) -> None:
        block = text[bounds.start : bounds.end]
        base = len(text[: bounds.start].encode())
        self.body_start = len(text[: bounds.body].encode())
        try:
            self.tree = HANDLER.load(block, only=self._only)
        except InvalidYamlError as error:
            offset = base + len(block[: error.index].encode())
            self._marks.append((offset, offset, Role.INVALID, str(error)))
            self._salvage(block, base, with_links=True)
            return
        if self.tree.items:
            found = Properties(self.tree, block, base, self._dialect)
            self.property_links, self._marks, self._aliases = found.links, found.marks, found.aliases

    def _read_canvas(self) -> None:
        from vaultdag.notes.canvas import canvas_links

        try:
            self.property_links = canvas_links(self.data)
        except (ValueError, RecursionError) as error:
            self._give_up(f"it is not a valid canvas: {error}", 0)

    def _salvage(self, block: str, base: int, *, with_links: bool) -> None:
        from vaultdag.notes.salvage import salvage

        links, marks = salvage(block, base, self._dialect)
        self.property_links = links if with_links else []
        self._marks += marks

    def _give_up(self, why: str, offset: int) -> None:
        """Keep one mark, and whatever the file's start shows of its place among the others."""
        self.is_readable = False
        self._marks = [(offset, offset, Role.UNREADABLE, why)]
        text = self.data[:_SALVAGED_BYTES].replace(b"\0", b"").decode("utf-8", "ignore")
        self._salvage(text, 0, with_links=True)
        if self._is_note:  # only its properties declare anything
            bounds = HANDLER.bounds(text)
            end = len(text[: bounds.end if bounds else len(text) * HANDLER.detect(text)].encode())
            self._marks[1:] = [mark for mark in self._marks[1:] if mark[0] < end]

    def _mentions(self) -> tuple[str, ...]:
        """Each attachment's extension, with as much of the text before it as a name could hold."""
        data = self.data if self.is_readable else self.data[:MAX_BYTES].replace(b"\0", b"")
        mentions: dict[str, None] = {}
        for found in _MEDIA_ENDING.finditer(data):
            start = max(0, found.start() - _LONGEST_NAME)
            start = max(start, *(data.rfind(edge, start, found.start()) + 1 for edge in (b"\n", b"/")))
            text = data[start : found.end()].decode("utf-8", "ignore")
            mentions[fold(text)] = mentions[fold(unquote(text))] = None
        return tuple(mentions)
