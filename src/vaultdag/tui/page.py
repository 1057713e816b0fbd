"""The contents of the detail pane, and the page on which they are laid out line by line."""

from dataclasses import dataclass, field

from rich.console import Console
from rich.text import Text
from textual.geometry import Size
from textual.strip import Strip

from vaultdag.passages.records import Passage
from vaultdag.tui.board import Board
from vaultdag.tui.listing import Row
from vaultdag.tui.palette import Palette, to_safe_text
from vaultdag.workspace.triage import SeenTokens

QUOTE_BAR = "▎ "  # runs down the left of a diff or a quotation

_MIN_PAGE_WIDTH = 20
_MIN_TEXT_WIDTH = 10  # however deeply a line is indented


@dataclass
class Detail:
    """What the detail pane shows for one row of one board."""

    row: Row
    board: Board
    lines: list[Strip] = field(default_factory=list)
    # For each line that names a file, by its number, the path that it leads to.
    targets: dict[int, str] = field(default_factory=dict)
    # The note's passages, best first, by the number of the line on which each begins here.
    passages: dict[int, Passage] = field(default_factory=dict)
    # For each change that is shown, the token that a review must present.
    seen_tokens: SeenTokens = field(default_factory=dict)
    # The first changed line of each diff, which must have been on screen before those tokens count.
    diff_starts: list[int] = field(default_factory=list)
    # All the diffs as plain text, for an editor.
    diff: str = ""


class Page:
    """A `Detail` that is being written, wrapped to a width."""

    def __init__(self, row: Row, board: Board, palette: Palette, size: Size) -> None:
        self.detail = Detail(row, board)
        self.board = board
        self.palette = palette
        self.pane_height = size.height
        self.width = max(size.width, _MIN_PAGE_WIDTH)
        self._console = Console(width=self.width)

    @property
    def line_count(self) -> int:
        """The number of lines so far, which is also the number of the next one."""
        return len(self.detail.lines)

    def add(self, text: Text, prefix: Text | None = None, target: str | None = None) -> None:
        """Add wrapped text after a prefix, such as a bullet. `target` is the file that it leads to.

        Further lines are indented as far as the prefix, or repeat it if it holds a quote bar.
        """
        if target:
            self.detail.targets[self.line_count] = target
        if prefix is None:
            prefix = Text()
        for line in self.wrap(text, prefix.cell_len):
            self.detail.lines.append(Strip(Text.assemble(prefix, line).render(self._console)))
            if QUOTE_BAR not in prefix.plain:
                prefix = Text(" " * prefix.cell_len)

    def wrap(self, text: Text, indent: int) -> list[Text]:
        """Return text as lines that fit the page after an indent."""
        return list(text.wrap(self._console, max(_MIN_TEXT_WIDTH, self.width - indent)))

    def add_quiet(self, text: str) -> None:
        """Add a line of dim text."""
        self.add(to_safe_text(text, self.palette.quiet))

    def add_heading(self, title: str, *, is_spaced: bool = True) -> None:
        """Add the title of a section, after a blank line if it `is_spaced`."""
        if is_spaced:
            self.add(Text())
        self.add(to_safe_text(title, self.palette.heading))

    def read_file(self, path: str) -> bytes:
        """Return a file's bytes as they are on disk now, or none if it cannot be read."""
        try:
            return self.board.index.files.read(path)
        except OSError:
            return b""
