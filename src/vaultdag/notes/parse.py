"""A file's bytes to its facts."""

import re
from urllib.parse import unquote

from vaultdag.notes.blocks import find_blocks
from vaultdag.notes.facts import Block, Dialect, Flag, FoundLink, FoundMark, Heading, Mark, Note, Role, pack
from vaultdag.notes.kinds import MANIFEST, MAX_BYTES, MEDIA, is_canvas, is_note
from vaultdag.notes.markdown import scan
from vaultdag.notes.markers import find_marks
from vaultdag.notes.positions import BOM, placed
from vaultdag.notes.properties import Properties
from vaultdag.notes.yaml_tree import HANDLER, Bounds, Collection, InvalidYamlError, LimitError
from vaultdag.text import fold

_MEDIA_ENDING = re.compile(rb"\.(?i:%b)(?![A-Za-z0-9])" % "|".join(end[1:] for end in MEDIA).encode())
_LOOKS_LIKE_PROPERTIES = re.compile(r"\ufeff?---\s*+[\w -]++:")
_LONGEST_NAME = 765  # 255 bytes, each percent-encoded
_SALVAGED_BYTES = 64 * 1024


def parse(data: bytes, path: str, dialect: Dialect) -> Note:
    """The facts of one file. Only the ending of `path` matters. Bad input is a mark, never an error."""
    return Document(data, path, dialect).facts()


class Document:
    """One parsed file."""

    def __init__(self, data: bytes, path: str, dialect: Dialect) -> None:
        # Lone carriage returns end lines too. Replacing one byte by another keeps every offset.
        self.data = re.sub(rb"\r(?!\n)", b"\n", data) if b"\r" in data else data
        self.tree: Collection | None = None
        self.body_start = len(BOM) if data.startswith(BOM) else 0
        self.links: list[FoundLink] = []
        self.headings: list[Heading] = []
        self.blocks: list[Block] = []
        self.is_readable = True
        self._marks: list[FoundMark] = []
        self._aliases: list[str] = []
        self._path = path
        self._dialect = dialect
        try:
            self._read()
        except UnicodeDecodeError as error:
            wide = data.startswith((b"\xff\xfe", b"\xfe\xff"))
            self._give_up("it is UTF-16, not UTF-8" if wide else "it is not UTF-8", error.start)
        except LimitError as error:
            self._give_up(str(error), 0)

    @property
    def marks(self) -> list[Mark]:
        return [Mark._make(row) for row in placed(self.data, self._marks)]

    def facts(self) -> Note:
        links = self.links
        return Note(
            targets=tuple(dict.fromkeys([link[2] for link in links])),
            anchored=tuple(
                dict.fromkeys([link[2:4] for link in links if link[3] and not link[4] & Flag.QUIET])
            ),
            aliases=tuple(self._aliases),
            mentions=self._mentions(),
            packed_links=pack(placed(self.data, links)) if links else b"",
            packed_marks=pack(placed(self.data, self._marks)) if self._marks else b"",
            packed_outline=pack([self.headings, self.blocks]),
        )

    def _read(self) -> None:
        if len(self.data) > MAX_BYTES:
            raise LimitError("it is larger than 64 MB")
        text = self.data.decode()
        if is_note(self._path):
            if bounds := HANDLER.bounds(text):
                self._read_properties(text, bounds)
            elif HANDLER.detect(text) and _LOOKS_LIKE_PROPERTIES.match(text):
                self._marks.append((0, 0, Role.UNCLOSED, "the opening --- is never closed"))
                self._salvage(re.split(r"\n\s*\n", text[:_SALVAGED_BYTES])[0], 0, with_links=False)
            self._read_body()
        elif self._path.endswith(MANIFEST):
            self._read_properties(text, Bounds(text.startswith("\ufeff"), len(text), len(text)))
        elif is_canvas(self._path):
            self._read_canvas()

    def _read_properties(self, text: str, bounds: Bounds) -> None:
        block = text[bounds.start : bounds.end]
        base = len(text[: bounds.start].encode())
        self.body_start = len(text[: bounds.body].encode())
        try:
            self.tree = HANDLER.load(block)
        except InvalidYamlError as error:
            offset = base + len(block[: error.index].encode())
            self._marks.append((offset, offset, Role.INVALID, str(error)))
            self._salvage(block, base, with_links=True)
            return
        properties = Properties(self.tree, block, base, self._dialect)
        self.links += properties.links
        self._marks += properties.marks
        self._aliases = properties.aliases

    def _read_body(self) -> None:
        body = scan(self.data, self.body_start)
        self.links += body.links
        self.headings = body.headings
        self.blocks = find_blocks(self.data, self.body_start, body.code)
        self._marks += find_marks(self.data, self.body_start, body.code)

    def _read_canvas(self) -> None:
        from vaultdag.notes.canvas import canvas_links

        try:
            self.links = canvas_links(self.data)
        except (ValueError, RecursionError) as error:
            self._give_up(f"it is not a valid canvas: {error}", 0)

    def _salvage(self, block: str, base: int, *, with_links: bool) -> None:
        from vaultdag.notes.salvage import salvage

        links, marks = salvage(block, base, self._dialect)
        self.links += links if with_links else []
        self._marks += marks

    def _give_up(self, why: str, offset: int) -> None:
        """Keep one mark, and whatever the file's start shows of its place among the others."""
        self.is_readable = False
        self._marks = [(offset, offset, Role.UNREADABLE, why)]
        text = self.data[:_SALVAGED_BYTES].replace(b"\0", b"").decode("utf-8", "ignore")
        bounds = HANDLER.bounds(text)
        self._salvage(text, 0, with_links=True)
        if is_note(self._path):
            end = bounds.end if bounds else len(text) * HANDLER.detect(text)
            self._marks[1:] = [mark for mark in self._marks[1:] if mark[0] < len(text[:end].encode())]

    def _mentions(self) -> tuple[str, ...]:
        """Each attachment's extension, with as much of the text before it as a name could hold."""
        mentions: dict[str, None] = {}
        for found in _MEDIA_ENDING.finditer(self.data):
            start = max(0, found.start() - _LONGEST_NAME)
            start = max(start, *(self.data.rfind(edge, start, found.start()) + 1 for edge in (b"\n", b"/")))
            text = self.data[start : found.end()].decode("utf-8", "ignore")
            mentions[fold(text)] = mentions[fold(unquote(text))] = None
        return tuple(mentions)
