"""A file's bytes to its facts."""

import re
from collections.abc import Mapping
from sys import intern
from typing import TYPE_CHECKING
from urllib.parse import unquote

from vaultdag.notes.blocks import find_blocks
from vaultdag.notes.facts import Block, Dialect, Flag, FoundLink, FoundMark, Mark, Note, Role, pack
from vaultdag.notes.kinds import MANIFEST, MAX_BYTES, MEDIA, LimitError, is_canvas, is_note
from vaultdag.notes.markdown import Body
from vaultdag.notes.markers import find_marks
from vaultdag.notes.positions import BOM, placed
from vaultdag.text import fold

if TYPE_CHECKING:
    from vaultdag.notes.front import Front
    from vaultdag.notes.yaml_tree import Collection

_ENDINGS = [ending[1:].encode() for ending in MEDIA]
_INITIALS = bytes(ending[0] for ending in _ENDINGS)  # ruling most dots out by one letter halves the time
_MEDIA_ENDING = re.compile(
    rb"\.(?=[%b])(?i:%b)(?![A-Za-z0-9])" % (_INITIALS + _INITIALS.upper(), b"|".join(_ENDINGS))
)
_CARRIAGE_RETURN = ord("\r")
_LONGEST_NAME = 765  # 255 bytes, each percent-encoded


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
        self._body: Body | None = None
        try:
            self._read(path, skim)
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
            tuple(dict.fromkeys([intern(link[2]) for link in links])),  # so the cache holds each once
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

    def _read(self, path: str, skim: bool) -> None:
        if len(self.data) > MAX_BYTES:
            raise LimitError("it is larger than 64 MB")
        text = self.data.decode()
        if self._is_note:
            if text.startswith(("---", "\ufeff---")):
                from vaultdag.notes.front import note_front  # the YAML parser is slow to import

                self._take(note_front(text, self._dialect, skim=skim))
        elif path.endswith(MANIFEST):
            from vaultdag.notes.front import manifest_front

            self._take(manifest_front(text, self._dialect))
        elif is_canvas(path):
            self._read_canvas()

    def _take(self, front: "Front | None") -> None:
        if front:
            self.property_links, self._marks, self._aliases, self.tree, end = front
            self.body_start = end or self.body_start

    def _read_canvas(self) -> None:
        from vaultdag.notes.canvas import canvas_links

        try:
            self.property_links = canvas_links(self.data)
        except (ValueError, RecursionError) as error:
            self._give_up(f"it is not a valid canvas: {error}", 0)

    def _give_up(self, why: str, offset: int) -> None:
        from vaultdag.notes.front import unreadable_front

        self.is_readable = False
        self._take(unreadable_front(self.data, self._dialect, is_note=self._is_note))
        self._marks.insert(0, (offset, offset, Role.UNREADABLE, why))

    def _mentions(self) -> tuple[str, ...]:
        """Each attachment's extension, with as much of the text before it as a name could hold."""
        data = self.data if self.is_readable else self.data[:MAX_BYTES].replace(b"\0", b"")
        mentions: dict[str, None] = {}
        for found in _MEDIA_ENDING.finditer(data):
            start = max(0, found.start() - _LONGEST_NAME)
            start = max(start, *(data.rfind(edge, start, found.start()) + 1 for edge in (b"\n", b"/")))
            text = data[start : found.end()].decode("utf-8", "ignore")
            mentions[fold(text)] = mentions[fold(unquote(text.replace("&amp;", "&")))] = None
        return tuple(mentions)
