"""Finding a vault's diagram blocks, and telling which are current, outdated or edited by hand."""

from collections.abc import Iterable
from enum import Enum, auto
from functools import cached_property
from typing import NamedTuple

from vaultdag.diagrams.checksums import Checksums, hash_block
from vaultdag.diagrams.drawing import Drawing
from vaultdag.diagrams.options import DiagramOptions, parse_options
from vaultdag.diagrams.text import fill_block
from vaultdag.errors import RefusedError, UsageError
from vaultdag.index.index import Index
from vaultdag.sources.discovery import is_outside
from vaultdag.syntax.document import Document
from vaultdag.syntax.facts import Marker, MarkerRole
from vaultdag.syntax.flowchart import is_generated, wrap_in_fence
from vaultdag.syntax.markers import MarkerPair, pair_markers
from vaultdag.text import nfc
from vaultdag.write.edit import Change
from vaultdag.write.splice import Splice


class BlockStatus(Enum):
    """How a block's text compares with the diagram that it should hold."""

    CURRENT = auto()  # it is that diagram
    OUTDATED = auto()  # it is empty or matches its checksum, and is safe to overwrite
    UNRECORDED = auto()  # it has no checksum, but is exactly as vaultdag would draw some graph
    EDITED = auto()  # someone may have written in it
    FAULTY = auto()  # its options make no sense, so there is no diagram to compare with


class Block(NamedTuple):
    """A `DAG:START` marker, its `DAG:END`, and what lies between them."""

    path: str  # the file that holds it
    pair: MarkerPair  # its two markers
    status: BlockStatus
    inside: str  # the text that is between them now
    wanted: str  # the text that should be. It is empty if the block is faulty
    fault: str | None = None  # what is wrong with its options

    @property
    def is_outdated(self) -> bool:
        """Whether it needs redrawing, and is safe to overwrite."""
        return self.status is BlockStatus.OUTDATED

    @property
    def is_unrecorded(self) -> bool:
        """Whether it needs redrawing, but may be overwritten only when someone asks for that."""
        return self.status is BlockStatus.UNRECORDED

    @property
    def is_edited(self) -> bool:
        """Whether it holds text that vaultdag may not have written."""
        return self.status is BlockStatus.EDITED


class Page(NamedTuple):
    """One file, with its diagram blocks."""

    path: str
    data: bytes  # the whole file
    blocks: list[Block]
    strays: list[Marker]  # markers that have no partner

    def plan_redraw(self, blocks: Iterable[Block]) -> list[Splice]:
        """Return the splices that bring these blocks of the file up to date."""
        return [
            fill_block(self.data, block.pair, block.wanted)
            for block in blocks
            if block.status is not BlockStatus.CURRENT
        ]


class Diagrams:
    """The diagram blocks of one vault. `defaults` are the options of a block that gives none."""

    def __init__(self, index: Index, defaults: DiagramOptions | None = None) -> None:
        self._index = index
        self._defaults = defaults or DiagramOptions()
        self._drawing = Drawing(index)
        self._drawn: dict[DiagramOptions, str] = {}
        self._checksums = Checksums(index.files)

    @cached_property
    def pages(self) -> list[Page]:
        """Every checked note that has a diagram marker, sorted by path."""
        paths = self._index.checked_files_with(MarkerRole.DIAGRAM_START, MarkerRole.DIAGRAM_END)
        return [self.read_page(path) for path in sorted(paths)]

    def read_page(self, path: str) -> Page:
        """Return a file with its blocks. It may be any text file, even one outside the vault."""
        with UsageError.for_os_errors(path):
            data = self._index.files.read(path)
        document = Document(data, ".md")
        if not document.is_readable:
            raise RefusedError(f"{path} cannot be read, so it is never rewritten")
        pairs, strays = pair_markers(document.markers)
        blocks = [self._read_block(path, data, pair) for pair in pairs]
        return Page(path, data, blocks, strays)

    def plan_checksums(self, written: Iterable[tuple[Page, list[Block]]]) -> Change:
        """Return the change to the checksums for when these blocks of these pages are written."""
        by_path = {page.path: self._compute_checksums(page, blocks) for page, blocks in written}

        # A renamed note's checksums are kept for as long as some block may be its edited one.
        if self._missing_paths:
            other_pages = [page for page in self.pages if page.path not in by_path]
            if not any(block.is_edited for page in other_pages for block in page.blocks):
                by_path = {path: set() for path in self._missing_paths} | by_path
        return self._checksums.plan_update(by_path)

    def _compute_checksums(self, page: Page, written: list[Block]) -> set[str]:
        """Return all the checksums that a file should have once some of its blocks are written."""
        checksums = set()
        for block in page.blocks:
            if block in written:
                checksums.add(hash_block(block.wanted))
            elif block.status in (BlockStatus.CURRENT, BlockStatus.OUTDATED):
                checksums.add(hash_block(block.inside))
            else:
                # There is no telling which of the old checksums was this block's, so all stay.
                checksums |= self._checksums.get(page.path)
        return checksums

    def _read_block(self, path: str, data: bytes, pair: MarkerPair) -> Block:
        """Return the block between two markers, with its status and the text it should have."""
        inside = pair.read_inside(data)
        try:
            wanted = self._draw(pair.opening.text)
        except UsageError as error:
            return Block(path, pair, BlockStatus.FAULTY, inside, wanted="", fault=str(error))

        return Block(path, pair, self._find_status(path, inside, wanted), inside, wanted)

    def _draw(self, option_text: str) -> str:
        """Return the fenced diagram for the options in a `DAG:START` marker."""
        options = parse_options(option_text) if option_text else self._defaults
        if options not in self._drawn:
            self._drawn[options] = wrap_in_fence(self._drawing.draw(options, fit=True))
        return self._drawn[options]

    def _find_status(self, path: str, inside: str, wanted: str) -> BlockStatus:
        """Return how a block's text compares with the wanted one, and whose text it is."""
        if nfc(inside).strip() == wanted.strip():
            return BlockStatus.CURRENT
        if not inside.strip() or self._checksums.was_written(inside):
            return BlockStatus.OUTDATED
        # vaultdag wrote something else in this file, perhaps while the file had another name.
        if self._checksums.get(path) or self._missing_paths:
            return BlockStatus.EDITED
        return BlockStatus.UNRECORDED if is_generated(inside) else BlockStatus.EDITED

    @cached_property
    def _missing_paths(self) -> set[str]:
        """Paths in the vault that have checksums but no file, as a renamed note leaves behind."""
        return {
            path
            for path in self._checksums.paths
            if not is_outside(path) and not self._index.file_at(path)
        }
