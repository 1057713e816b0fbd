"""The pane beside the list. Its lines are laid out on a thread, so a long note stalls no key."""

from threading import Lock
from typing import ClassVar

from rich.style import Style
from textual import events, work
from textual.binding import Binding, BindingType
from textual.geometry import Region, Size
from textual.message import Message
from textual.strip import Strip
from textual.worker import get_current_worker

from vaultdag.passages.records import Passage
from vaultdag.tui.board import Board
from vaultdag.tui.detail import lay_out_detail
from vaultdag.tui.listing import Row
from vaultdag.tui.page import Detail
from vaultdag.tui.palette import Palette, PaletteView, to_safe_text
from vaultdag.workspace.triage import SeenTokens

_LINES_ABOVE_DIFF = 3  # kept in view when scrolling to a diff, so that its heading shows
_WORKER_GROUP = "detail"


class DetailPane(PaletteView):
    """Shows the detail of one row, and keeps track of which changes have been on screen.

    When it has the focus, the arrows step through its passages and the notes in its trees, and
    scroll beyond them.
    """

    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("down,j", "step(1)", "Down", show=False),
        Binding("up,k", "step(-1)", "Up", show=False),
        Binding("g", "scroll_home", show=False),
        Binding("G", "scroll_end", show=False),
        Binding("enter", "follow", "follow"),
    ]

    class Followed(Message):
        """The user wants to go to a note that the pane names."""

        def __init__(self, path: str) -> None:
            super().__init__()
            self.path = path

    class Resized(Message):
        """The pane has a new size, so its lines must be laid out again."""

    def __init__(self) -> None:
        super().__init__()
        self.detail: Detail | None = None
        self.drawn_detail: Detail | None = None  # `detail`, once it has reached the screen
        self.seen_tokens: SeenTokens = {}  # for the changes that have been on screen
        self._unseen_diff_starts: list[int] = []
        self._cursor_line: int | None = None
        self._layout_lock = Lock()

    @property
    def _targets(self) -> dict[int, str]:
        """The path that each line leads to, for the lines that name a file."""
        return self.detail.targets if self.detail else {}

    @property
    def _stops(self) -> list[int]:
        """The lines on which the cursor can rest: those that begin a passage or name a file."""
        return [*self.detail.passages, *self.detail.targets] if self.detail else []

    @property
    def chosen_passage(self) -> Passage | None:
        """The passage under the pane's cursor, or else the first. None if there is no passage."""
        passages = self.detail.passages if self.detail else {}
        if self.has_focus and self._cursor_line in passages:
            return passages[self._cursor_line]
        return next(iter(passages.values()), None)

    def load(self, row: Row, board: Board) -> None:
        """Start laying out a row's detail, and show it when that is done."""
        self._lay_out(row, board, self.palette, self.scrollable_content_region.size)

    def cancel_loading(self) -> None:
        """Make sure that no detail that is still being laid out is shown."""
        self.workers.cancel_group(self, _WORKER_GROUP)

    def forget_seen_changes(self) -> None:
        """Treat every change as if it had never been on screen."""
        self.seen_tokens = {}

    def scroll_to_unseen_diff(self) -> bool:
        """Scroll to the next diff that has not been on screen. Return whether there was one."""
        if not self._unseen_diff_starts or not self.size.height:
            return False
        self.drawn_detail = None  # so that the next key waits until the diff is drawn
        margin = min(_LINES_ABOVE_DIFF, self.size.height - 1)
        self.scroll_to(y=self._unseen_diff_starts[0] - margin, animate=False, immediate=True)
        self.refresh()
        return True

    def focus_first_target(self) -> None:
        """Take the focus, and put the cursor on the first passage, or else the first file."""
        self.focus()
        self._move_cursor(min(self._stops, default=None))

    def action_step(self, direction: int) -> None:
        """Move to the next stop in view, down for 1 and up for -1, or else scroll by a line."""
        line = self._find_next_target(direction)
        if line is not None and line != self._cursor_line:
            self._move_cursor(line)
        else:
            self.scroll_relative(y=direction, animate=False, immediate=True)

    async def action_follow(self) -> None:
        """Go to the file or edit the passage under the cursor. With no cursor, place it."""
        if self._cursor_line in self._targets:
            self.post_message(self.Followed(self._targets[self._cursor_line]))
        elif self._cursor_line in self._stops:
            await self.app.run_action("edit")
        else:
            self.focus_first_target()

    def on_click(self, event: events.Click) -> None:
        """Go to the file that the clicked line names, if any."""
        offset = event.get_content_offset(self)
        if not offset:
            return
        path = self._targets.get(offset.y + self.scroll_offset.y)
        if path:
            self.post_message(self.Followed(path))

    def on_resize(self) -> None:
        self.post_message(self.Resized())

    def render_line(self, y: int) -> Strip:
        """Return the line at a height in the pane, and record that it has been on screen."""
        number = y + self.scroll_offset.y
        self._mark_as_seen(number)
        style = self.palette.base
        if number == self._cursor_line and self.has_focus:
            style += Style(bgcolor=self.palette.cursor.bgcolor, bold=True)
        lines = self.detail.lines if self.detail else []
        line = lines[number] if number < len(lines) else Strip([])
        width = self.scrollable_content_region.width
        return line.adjust_cell_length(width, Style()).apply_style(style)

    @work(thread=True, exclusive=True, group=_WORKER_GROUP, description="detail")
    def _lay_out(self, row: Row, board: Board, palette: Palette, size: Size) -> None:
        """Lay out a detail on a thread, one at a time, and show it unless it has been cancelled."""
        worker = get_current_worker()

        def show_unless_cancelled(detail: Detail) -> None:
            if not worker.is_cancelled:
                self._show_detail(detail)

        with self._layout_lock:
            if not worker.is_cancelled:
                self.call_later(show_unless_cancelled, lay_out_detail(row, board, palette, size))

    def _show_detail(self, detail: Detail) -> None:
        """Replace the pane's contents, keeping the place in them if the row is the same."""
        is_same_row = self.detail is not None and self.detail.row.id == detail.row.id
        was_seen_before = detail.seen_tokens.items() <= self.seen_tokens.items()
        self.detail = detail
        self._unseen_diff_starts = [] if was_seen_before else list(detail.diff_starts)
        self.border_title = to_safe_text(_choose_title(detail.row).replace("\n", " "))
        self.virtual_size = Size(0, len(detail.lines))
        if not is_same_row:
            self.scroll_to(y=0, animate=False, immediate=True)
        if not is_same_row or self._cursor_line not in self._stops:
            self._cursor_line = None
        self.refresh()

    def _mark_as_seen(self, line: int) -> None:
        """Record that a line was drawn. Once every diff has begun, the detail's tokens count."""
        if self.detail is None:
            return
        begins_unseen_diff = line in self._unseen_diff_starts
        if self.detail is self.drawn_detail and not begins_unseen_diff:
            return
        self.drawn_detail = self.detail
        if begins_unseen_diff:
            self._unseen_diff_starts.remove(line)
        if not self._unseen_diff_starts:
            self.seen_tokens.update(self.detail.seen_tokens)

    def _find_next_target(self, direction: int) -> int | None:
        """Return the nearest stop past the cursor, in view or just outside it.

        If the cursor is not in view, the search begins at the edge of the view.
        """
        top = self.scroll_offset.y
        bottom = top + self.size.height
        lines = [line for line in self._stops if top - 1 <= line <= bottom]
        cursor = self._cursor_line
        if cursor is not None and top <= cursor < bottom:
            lines = [line for line in lines if (line - cursor) * direction > 0]
        if direction > 0:
            return min(lines, default=None)
        return max(lines, default=None)

    def _move_cursor(self, line: int | None) -> None:
        """Put the cursor on a line, and bring that into view with one line above and two below."""
        self._cursor_line = line
        if line is not None:
            surroundings = Region(x=0, y=max(0, line - 1), width=1, height=4)
            self.scroll_to_region(surroundings, animate=False, immediate=True)
        self.refresh()


def _choose_title(row: Row) -> str:
    """Return the path of the one file that a row is about, or else the row's title."""
    is_group = bool(row.members) or len(row.findings) > 1
    return row.title if is_group or row.path is None else row.path
