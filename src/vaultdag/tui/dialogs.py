"""The picker, and the help screen."""

from collections.abc import Callable
from functools import cache
from typing import ClassVar

from rich.table import Table
from rich.text import Text
from textual import on, work
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Vertical, VerticalScroll
from textual.screen import ModalScreen
from textual.widgets import Input, Static

from vaultdag.tui.listing import Listing, Row
from vaultdag.tui.palette import safe
from vaultdag.tui.row_list import RowList

_MOST_ROWS = 14
_KEYS = {
    "↑ ↓  j k  g G": "move",
    "1 2 3  ← →": "Queue, Notes, Findings",
    "enter": "step into the trees; there, follow a note",
    "esc  backspace": "go back; clear the selection or filter",
    "J K": "scroll the detail",
    "/": "filter",
    "space": "select, to review or accept many",
    "r": "review what is shown, and move on",
    "i": "add an input",
    "f   a": "fix a finding; accept it",
    "e   o": "open in $EDITOR; in Obsidian",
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

    def __init__(self, question: str, choices: Callable[[], Listing]) -> None:
        """It opens before its choices are ready, or what is typed next would be taken for commands."""
        super().__init__()
        self._question = question
        self._choices = cache(choices)
        self._shown: str | None = None  # the query that the list answers
        self._list = RowList()
        self._list.can_focus = False

    def compose(self) -> ComposeResult:
        with Vertical(classes="dialog") as dialog:
            dialog.border_title = safe(self._question)
            dialog.border_subtitle = "enter picks · esc cancels"
            yield Input(placeholder="Type to filter", compact=True)
            yield self._list

    def on_mount(self) -> None:
        self.set_focus(self.query_one(Input))
        self._filter("")

    def action_move(self, steps: int) -> None:
        self._list.action_move(steps)

    @on(Input.Changed)
    def _typed(self, event: Input.Changed) -> None:
        event.stop()
        self._filter(event.value)

    @work(thread=True)
    def _filter(self, query: str) -> None:
        self.call_later(self._filtered, query, self._choices().filtered(query))

    def _filtered(self, query: str, listing: Listing) -> None:
        if query == self.query_one(Input).value:
            self._shown = query
            self._list.styles.height = min(len(self._choices().rows), _MOST_ROWS)
            self._list.show(listing, at=0)

    @on(Input.Submitted)
    @on(RowList.Chosen)
    def _pick(self, event: Input.Submitted | RowList.Chosen) -> None:
        event.stop()
        if (query := self.query_one(Input).value) != self._shown:  # typed faster than it filtered
            self._filtered(query, self._choices().filtered(query))
        if self._list.row:
            self.dismiss(self._list.row)


class Help(ModalScreen[None]):
    BINDINGS: ClassVar[list[BindingType]] = [Binding("escape,question_mark,q,enter", "dismiss", "Close")]

    def compose(self) -> ComposeResult:
        table = Table.grid(padding=(0, 3))
        for name, meaning in (*_KEYS.items(), ("", ""), *_STATES.items()):
            table.add_row(Text(name, "bold"), Text(meaning))
        with VerticalScroll(classes="dialog") as dialog:
            dialog.border_title = "Keys and states"
            dialog.border_subtitle = "esc closes"
            yield Static(table)
