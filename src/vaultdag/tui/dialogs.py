"""The screens that open over the main one: a picker, a prompt, a confirmation, and help."""

from typing import ClassVar

from rich.table import Table
from rich.text import Text
from textual import on, work
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Vertical, VerticalScroll
from textual.screen import ModalScreen
from textual.widgets import Input, Static

from vaultdag.freshness.states import State
from vaultdag.tui.board import Board
from vaultdag.tui.choices import Search
from vaultdag.tui.detail_pane import DetailPane
from vaultdag.tui.listing import Listing, Row
from vaultdag.tui.palette import to_safe_text
from vaultdag.tui.row_list import RowList
from vaultdag.workspace.triage import SeenTokens

_KEY_HELP = {
    "↑ ↓  j k  g G": "move",
    "1 2 3  ← →": "Queue, Notes, Findings",
    "enter  esc": "open a group, a passage or a note; go back",
    "J K": "scroll the detail",
    "/   c   s": "filter; group by change, or not; sort",
    "space   A": "select; select all",
    "r   R": "see the next change, then review; with a reason",
    "f   a": "fix findings; accept them",
    "i   m   D": "add an input; move; trash",
    "e   o": "open in $EDITOR at the passage; in Obsidian",
    "u": "undo",
    "t   ctrl+p   q": "light or dark; commands; quit",
}
_STATE_HELP = {
    State.STALE: "an input has changed since you reviewed it",
    State.WAITING: "a note that it depends on needs review first",
    State.CHANGED: "a source you edited; notes using it may be stale",
    State.NEW: "never reviewed",
    State.DUE: "its review-every time has run out",
    State.UNREADABLE: "the file cannot be read; its review is kept",
}


class Picker(ModalScreen[Row | None]):
    """Asks a question over a searchable list. It closes with the chosen row, or with None.

    It opens before its choices are ready, or what is typed next would be taken for commands.
    """

    MAX_ROWS = 14
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("escape", "dismiss", "Cancel"),
        Binding("down", "move(1)", show=False),
        Binding("up", "move(-1)", show=False),
    ]

    def __init__(self, question: str, search: Search) -> None:
        super().__init__()
        self._question = question
        self._search = search
        self._shown_query: str | None = None  # None until the first choices arrive
        self._list = RowList()
        self._list.can_focus = False

    def compose(self) -> ComposeResult:
        with Vertical(classes="dialog") as dialog:
            dialog.border_title = to_safe_text(self._question)
            dialog.border_subtitle = "enter picks · esc cancels"
            yield Input(placeholder="Type to search", compact=True)
            yield self._list

    def on_mount(self) -> None:
        self.set_focus(self.query_one(Input))
        self._search_in_background("")

    def action_move(self, steps: int) -> None:
        """Move the list's cursor, first fetching the choices if they have not arrived."""
        if self._shown_query is None:
            self._show_choices("", self._search(""))
        self._list.action_move(steps)

    @on(Input.Changed)
    def _search_for_typed_text(self, event: Input.Changed) -> None:
        event.stop()
        self._search_in_background(event.value)

    @on(Input.Submitted)
    @on(RowList.Chosen)
    def _pick(self, event: Input.Submitted | RowList.Chosen) -> None:
        """Close with the row under the cursor, if any row matches all that has been typed."""
        event.stop()
        query = self.query_one(Input).value
        if query != self._shown_query:  # The user typed faster than the search ran.
            self._show_choices(query, self._search(query))
        if self._list.current_row:
            self.dismiss(self._list.current_row)

    @work(thread=True)
    def _search_in_background(self, query: str) -> None:
        """Find the choices for a query on a thread, and then show them."""
        self.call_later(self._show_choices, query, self._search(query))

    def _show_choices(self, query: str, listing: Listing) -> None:
        """Show the choices for a query, unless more has been typed or they are shown already."""
        if query != self.query_one(Input).value or query == self._shown_query:
            return
        self._shown_query = query
        if listing.rows:
            self._list.styles.height = min(len(listing.rows), self.MAX_ROWS)
        else:
            self._list.styles.height = 1 if query else 0  # a line for "Nothing matches."
        self._list.show(listing, cursor=0)


class Prompt(ModalScreen[str]):
    """Asks for one line of text. It closes with that text, or with None if it is cancelled."""

    BINDINGS: ClassVar[list[BindingType]] = [Binding("escape", "dismiss", "Cancel")]

    def __init__(self, question: str, keys: str) -> None:
        super().__init__()
        self._question = question
        self._keys = keys

    def compose(self) -> ComposeResult:
        with Vertical(classes="dialog") as dialog:
            dialog.border_title = to_safe_text(self._question)
            dialog.border_subtitle = self._keys
            yield Input(compact=True)

    def on_mount(self) -> None:
        self.set_focus(self.query_one(Input))

    @on(Input.Submitted)
    def _answer(self, event: Input.Submitted) -> None:
        event.stop()
        self.dismiss(event.value)


class ReviewConfirmation(ModalScreen[SeenTokens]):
    """Shows the changes of notes that are about to be reviewed, but have not been on screen.

    It closes with the token of each note whose changes it showed, or with None if it is cancelled.
    """

    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("escape,q", "dismiss", "Cancel"),
        Binding("r,enter", "confirm", "Review", priority=True),
    ]

    def __init__(self, question: str, paths: list[str], board: Board) -> None:
        super().__init__()
        self._row = Row(id="selection", path=None, title=question, members=tuple(paths))
        self._board = board
        self._pane = DetailPane()

    @property
    def is_drawn(self) -> bool:
        """Whether the changes have reached the screen."""
        return self._pane.drawn_detail is not None

    def compose(self) -> ComposeResult:
        self._pane.border_subtitle = "r shows the next change, then reviews them all · esc cancels"
        yield self._pane

    def action_confirm(self) -> None:
        """Scroll to the next change that has not been on screen or, after the last, close."""
        if not self._pane.scroll_to_unseen_diff():
            self.dismiss(self._pane.seen_tokens)

    @on(DetailPane.Resized)
    def _load_changes(self) -> None:
        """Lay out the changes whenever the pane gets a size, which it first does on opening."""
        self._pane.load(self._row, self._board)


class Help(ModalScreen[None]):
    """Lists the keys, and what each state means."""

    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("escape,question_mark,q,enter", "dismiss", "Close")
    ]

    def compose(self) -> ComposeResult:
        table = Table.grid(padding=(0, 3))
        for keys, meaning in _KEY_HELP.items():
            table.add_row(Text(keys, "bold"), Text(meaning))
        table.add_row(Text("", "bold"), Text(""))
        for state, meaning in _STATE_HELP.items():
            table.add_row(Text(state.value, "bold"), Text(meaning))
        with VerticalScroll(classes="dialog") as dialog:
            dialog.border_title = "Keys and states"
            dialog.border_subtitle = "esc closes"
            yield Static(table)
