"""The marker blocks of a vault: which are current, outdated or edited, and the plan that rewrites them."""

from collections.abc import Iterable
from functools import cached_property
from typing import NamedTuple

from vaultdag.diagrams.checksums import Checksums, block_checksum
from vaultdag.diagrams.drawing import Drawing
from vaultdag.diagrams.options import Options, parse_options
from vaultdag.diagrams.text import fenced, filling
from vaultdag.errors import RefusedError, UsageError
from vaultdag.index.index import Index
from vaultdag.sources.discovery import is_outside
from vaultdag.syntax.document import Document
from vaultdag.syntax.facts import Marker, Role
from vaultdag.syntax.markers import Pair, looks_generated, pair_markers
from vaultdag.text import nfc
from vaultdag.write.edit import Change
from vaultdag.write.splice import Splice

CURRENT, OUTDATED, EDITED, FAULTY = "current", "outdated", "edited", "faulty"


class Block(NamedTuple):
    path: str
    pair: Pair
    status: str
    inside: str
    wanted: str
    fault: str = ""  # what is wrong with its options

    @property
    def is_outdated(self) -> bool:
        return self.status == OUTDATED

    @property
    def is_edited(self) -> bool:
        return self.status == EDITED


class Page(NamedTuple):
    """One file's blocks, and the markers in it that belong to none."""

    path: str
    data: bytes
    blocks: list[Block]
    strays: list[Marker]

    def splices(self, blocks: Iterable[Block]) -> list[Splice]:
        return [
            filling(self.data, block.pair, block.wanted)
            for block in blocks
            if block.status != CURRENT
        ]


class Diagrams:
    """`defaults` stand in for the options of a block that has none."""

    def __init__(self, index: Index, defaults: Options | None = None) -> None:
        self._index = index
        self._defaults = defaults or Options()
        self._drawing = Drawing(index)
        self._drawn: dict[Options, str] = {}
        self._checksums = Checksums(index.files)

    @cached_property
    def pages(self) -> list[Page]:
        return [
            self.page(path)
            for path in sorted(self._index.having(Role.DIAGRAM_START, Role.DIAGRAM_END))
        ]

    def page(self, path: str) -> Page:
        """Any text file will do, also one outside the vault."""
        with UsageError.for_os_errors(path):
            data = self._index.files.read(path)
        document = Document(data, ".md")
        if not document.is_readable:
            raise RefusedError(f"{path} cannot be read, so it is never rewritten")
        pairs, strays = pair_markers(document.markers)
        return Page(path, data, [self._block(path, data, pair) for pair in pairs], strays)

    def recording(self, written: Iterable[tuple[Page, list[Block]]]) -> Change:
        """The checksums once these blocks of these pages are written."""
        by_path: dict[str, set[str]] = {}
        for page, blocks in written:
            left = [block for block in page.blocks if block not in blocks]
            sums = by_path[page.path] = {block_checksum(block.wanted) for block in blocks}
            sums |= {
                block_checksum(block.inside)
                for block in left
                if block.status in (CURRENT, OUTDATED)
            }
            if any(block.status in (EDITED, FAULTY) for block in left):
                sums |= self._checksums.by_path.get(nfc(page.path), set())
        # Those of a renamed note are needed only for as long as a block may be its edited one.
        if self._strayed:
            others = (page for page in self.pages if page.path not in by_path)
            if not any(block.is_edited for page in others for block in page.blocks):
                by_path = {path: set() for path in self._strayed} | by_path
        return self._checksums.replaced(by_path)

    def _block(self, path: str, data: bytes, pair: Pair) -> Block:
        inside = pair.inside(data)
        try:
            options = parse_options(pair.opening.text) if pair.opening.text else self._defaults
            if options not in self._drawn:
                self._drawn[options] = fenced(self._drawing.diagram(options, fit=True))
        except UsageError as error:
            return Block(path, pair, FAULTY, inside, "", str(error))
        wanted = self._drawn[options]
        if nfc(inside).strip() == wanted.strip():
            return Block(path, pair, CURRENT, inside, wanted)
        return Block(
            path, pair, EDITED if self._is_edited(path, inside) else OUTDATED, inside, wanted
        )

    def _is_edited(self, path: str, inside: str) -> bool:
        if not inside.strip() or block_checksum(inside) in self._checksums.every:
            return False
        return (
            nfc(path) in self._checksums.by_path
            or bool(self._strayed)
            or not looks_generated(inside)
        )

    @cached_property
    def _strayed(self) -> set[str]:
        """Paths that have checksums but no file: the note may have been renamed, and then edited."""
        inside = (path for path in self._checksums.by_path if not is_outside(path))
        return {path for path in inside if not self._index.file_at(path)}
