"""The picker, and the help screen."""

from typing import ClassVar

from rich.table import Table
from rich.text import Text
from textual import on, work
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Vertical, VerticalScroll
from textual.screen import ModalScreen
from textual.widgets import Input, Static

from vaultdag.tui.board import Board
from vaultdag.tui.choices import Choices
from vaultdag.tui.detail import detail_of
from vaultdag.tui.detail_pane import DetailPane
from vaultdag.tui.listing import Listing, Row
from vaultdag.tui.palette import Palette, safe
from vaultdag.tui.row_list import RowList

_MOST_ROWS = 14
_KEYS = {
    "↑ ↓  j k  g G": "move",
    "1 2 3  ← →": "Queue, Notes, Findings",
    "enter  esc": "open a group, or follow a note; go back",
    "J K": "scroll the detail",
    "/   c   s": "filter; group by cause, or not; sort",
    "space   A": "select; select all",
    "r": "turn to the next change; then review, and move on",
    "f   a": "fix findings; accept them",
    "i   m   D": "add an input; move; trash",
    "e   o": "open in $EDITOR with the diff; in Obsidian",
    "u": "undo",
    "t   ctrl+p   q": "light or dark; commands; quit",
}
_STATES = {
    "stale": "an input has changed since its review",
    "waiting": "something upstream needs review first",
    "changed": "an input whose edit is making readers stale",
    "new": "never reviewed",
    "due": "its review-every has run out",
    "unreadable": "it cannot be parsed; its review is kept",
}


class Picker(ModalScreen[Row | None]):
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("escape", "dismiss", "Cancel"),
        Binding("down", "move(1)", show=False),
        Binding("up", "move(-1)", show=False),
    ]

    def __init__(self, question: str, choices: Choices) -> None:
        """It opens before its choices are ready, or what is typed next would be taken for commands."""
        super().__init__()
        self._question = question
        self._choices = choices
        self._shown: str | None = None  # the query that the list answers
        self._list = RowList()
        self._list.can_focus = False

    def compose(self) -> ComposeResult:
        with Vertical(classes="dialog") as dialog:
            dialog.border_title = safe(self._question)
            dialog.border_subtitle = "enter picks · esc cancels"
            yield Input(placeholder="Type to search", compact=True)
            yield self._list

    def on_mount(self) -> None:
        self.set_focus(self.query_one(Input))
        self._filter("")

    def action_move(self, steps: int) -> None:
        if self._shown is None:
            self._filtered("", self._choices(""))
        self._list.action_move(steps)

    @on(Input.Changed)
    def _typed(self, event: Input.Changed) -> None:
        event.stop()
        self._filter(event.value)

    @work(thread=True)
    def _filter(self, query: str) -> None:
        self.call_later(self._filtered, query, self._choices(query))

    def _filtered(self, query: str, listing: Listing) -> None:
        if query == self.query_one(Input).value != self._shown:
            self._shown = query
            self._list.styles.height = min(len(listing.rows) or int(bool(query)), _MOST_ROWS)
            self._list.show(listing, at=0)

    @on(Input.Submitted)
    @on(RowList.Chosen)
    def _pick(self, event: Input.Submitted | RowList.Chosen) -> None:
        event.stop()
        if (query := self.query_one(Input).value) != self._shown:  # typed faster than it filtered
            self._filtered(query, self._choices(query))
        if self._list.row:
            self.dismiss(self._list.row)


class Confirmation(ModalScreen[dict[str, str]]):
    """The diffs of selected notes that have not been on screen. It answers with their tokens."""

    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("escape,q", "dismiss", "Cancel"),
        Binding("r,enter", "confirm", "Review", priority=True),
    ]

    def __init__(self, row: Row, board: Board) -> None:
        super().__init__()
        self._row, self._board = row, board
        self._pane = DetailPane()

    @property
    def is_drawn(self) -> bool:
        return self._pane.last_drawn is not None

    def compose(self) -> ComposeResult:
        self._pane.border_subtitle = "r turns to the next change, then reviews them · esc cancels"
        yield self._pane

    @on(DetailPane.Reshaped)
    def _reshaped(self) -> None:
        self._lay_out(self._pane.ink, self._pane.scrollable_content_region.width)

    @work(thread=True, exclusive=True)
    def _lay_out(self, ink: Palette, width: int) -> None:
        self.call_later(self._pane.show, detail_of(self._row, self._board, ink, width))

    def action_confirm(self) -> None:
        if not self._pane.turn_to_unseen():
            self.dismiss(self._pane.drawn)


class Help(ModalScreen[None]):
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("escape,question_mark,q,enter", "dismiss", "Close")
    ]

    def compose(self) -> ComposeResult:
        table = Table.grid(padding=(0, 3))
        for name, meaning in (*_KEYS.items(), ("", ""), *_STATES.items()):
            table.add_row(Text(name, "bold"), Text(meaning))
        with VerticalScroll(classes="dialog") as dialog:
            dialog.border_title = "Keys and states"
            dialog.border_subtitle = "esc closes"
            yield Static(table)
