"""The main screen: three lists, a filter and the detail pane, and moving among them."""

from collections.abc import Collection, Hashable
from typing import ClassVar, NamedTuple

from textual import on, work
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Center, Container, Horizontal, Vertical
from textual.content import Content
from textual.screen import Screen
from textual.timer import Timer
from textual.widgets import Footer, Input, ProgressBar, Static, Tab, Tabs

from vaultdag.tui import wording
from vaultdag.tui.board import Board
from vaultdag.tui.detail_pane import DetailPane
from vaultdag.tui.listing import Listing, Row
from vaultdag.tui.message_line import MessageLine
from vaultdag.tui.queue_cursor import QueueCursor
from vaultdag.tui.row_list import RowList
from vaultdag.tui.tabs import Arrangement, TabName, choose_first_tab
from vaultdag.workspace.triage import Approval

_WIDE_COLUMNS = 110  # From this width, the detail pane is beside the list and not below it.
_FRAME_COLUMNS = 3  # a list's border and its scroll bar
# The most of a wide screen that a list may take. The queue's diffs need more of it than findings.
_LIST_SHARE = 0.6
_QUEUE_SHARE = 0.5
_DETAIL_DELAY_SECONDS = 0.03  # so that a held key passes over rows without laying each one out


class TabContents(NamedTuple):
    """One tab's rows, as a background thread has prepared them."""

    unfiltered: Listing
    query: str  # the tab's filter at that time
    filtered: Listing


class _Place(NamedTuple):
    """A row that the user can come back to."""

    tab: TabName
    row_id: Hashable


class Browser(Screen[None]):
    """The screen that shows a board. It only looks: the app has the commands that write."""

    # Textual would focus the hidden filter, which would take the keys while the vault is read.
    AUTO_FOCUS = ""

    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("1", "open_tab('queue')", show=False),
        Binding("2", "open_tab('notes')", show=False),
        Binding("3", "open_tab('findings')", show=False),
        Binding("left,h", "next_tab(-1)", show=False),
        Binding("right,l", "next_tab(1)", show=False),
        Binding("J", "scroll_detail(1)", show=False),
        Binding("K", "scroll_detail(-1)", show=False),
        Binding("space", "select", "select"),
        Binding("A,ctrl+a", "select_all", show=False),
        Binding("escape,backspace", "back", show=False),
    ]

    def __init__(self) -> None:
        super().__init__()
        self.HORIZONTAL_BREAKPOINTS = [(0, "-narrow"), (_WIDE_COLUMNS, "-wide")]
        self.board: Board | None = None  # None until the vault has been read
        self.tab = TabName.QUEUE
        self.arrangements = {tab: Arrangement.default_for(tab) for tab in TabName}
        self.lists = {tab: RowList(id=f"{tab}-list") for tab in TabName}
        self.pane = DetailPane()
        self.message_line = MessageLine()
        self.queue_cursor = QueueCursor(self.lists[TabName.QUEUE])
        self._footer_keys: list[str] = []
        self._visited_tabs: set[TabName] = set()
        self._history: list[_Place] = []  # the rows from which notes were followed
        self._detail_timer: Timer | None = None

    @property
    def current_list(self) -> RowList:
        """The list of the open tab."""
        return self.lists[self.tab]

    @property
    def arrangement(self) -> Arrangement:
        """How the open tab is sorted and grouped."""
        return self.arrangements[self.tab]

    @property
    def has_rows(self) -> bool:
        """Whether the open tab has any rows, even if its filter hides them."""
        return bool(self.current_list.unfiltered.rows)

    @property
    def is_settled(self) -> bool:
        """Whether the pane has drawn the row under the cursor, as it is on the latest board."""
        if self.board is None:
            return False
        row = self.current_list.current_row
        if row is None or not self.pane.size.height:  # There is nothing to draw, or no room.
            return True
        drawn = self.pane.drawn_detail
        return drawn is not None and drawn.row.id == row.id and drawn.board is self.board

    def compose(self) -> ComposeResult:
        with Horizontal(id="top"):
            tabs = Tabs(*(Tab(tab.title(), id=tab.value) for tab in TabName))
            tabs.can_focus = False
            yield tabs
            yield Static(id="counts")
        with Container(id="panes"):
            with Vertical(id="lists"):
                yield Input(placeholder="Filter", compact=True, select_on_focus=False)
                yield from self.lists.values()
            yield self.pane
        with Vertical(id="notice"):
            yield Static("Reading the vault…")
            yield Center(ProgressBar(show_eta=False))
        yield self.message_line
        yield Footer(show_command_palette=False)

    def on_mount(self) -> None:
        """Arrange for the detail, whose colours are laid out with it, to follow the theme."""
        self.app.theme_changed_signal.subscribe(
            self, lambda _theme: self.call_after_refresh(self._load_detail)
        )

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        """Tell Textual whether an action applies: selecting needs rows."""
        return action != "select" or self.has_rows

    # What the app tells the screen

    def show_progress(self, done: int, total: int) -> None:
        """Move the bar that shows while the vault is first read."""
        self.query_one(ProgressBar).update(progress=done, total=total)

    def show_load_error(self, message: str) -> None:
        """Say why the vault cannot be read, in place of the progress bar."""
        self._show_notice(Content(message))
        self.query_one(ProgressBar).display = False

    def show_board(
        self, board: Board, contents: dict[TabName, TabContents], *, moves_cursor: bool
    ) -> None:
        """Show a board's rows. With `moves_cursor`, the cursor goes to the next piece of work."""
        is_first = self.board is None
        self.board = board
        if not self.lists[TabName.QUEUE].unfiltered.rows:
            self.queue_cursor.note_appearance()
        for tab in TabName:
            self._fill_list(tab, contents[tab], moves_cursor=moves_cursor or is_first)
            label = wording.format_tab_label(board, tab, contents[tab].unfiltered)
            header = self.query_one(f"#{tab}", Tab)
            if header.label_text != label:
                header.label = label
        self.query_one(ProgressBar).display = False
        if is_first:
            self._open_tab(choose_first_tab(board))
        else:
            self._update_for_tab()

    def advance_past(self, approvals: Collection[Approval]) -> bool:
        """Deselect all and, in the queue, move past notes whose review is about to be written.

        Return whether the only notes left to review are ones that the user skipped.
        """
        self.deselect_rows()
        if self.tab is not TabName.QUEUE:
            return False
        return self.queue_cursor.advance_past(approvals)

    def show_unseen(self, row: Row) -> None:
        """Go to a row of the open tab or, if the cursor is on it, to its next unseen diff."""
        current = self.current_list.current_row
        if current is not None and current.id == row.id:
            self.pane.scroll_to_unseen_diff()
        else:
            self._go_to_place(_Place(self.tab, row.id))

    def recover_from_refusal(self) -> None:
        """Go back to where a refused write began, and distrust what was seen, as it may be old."""
        self.pane.forget_seen_changes()
        self.queue_cursor.undo_advance()

    def deselect_rows(self) -> None:
        """Deselect every row of the open tab."""
        self.current_list.deselect_all()

    def open_filter(self) -> None:
        """Show the filter's field, and give it the focus."""
        field = self.query_one(Input)
        field.display = True
        self.set_focus(field)

    # Keys

    def action_open_tab(self, name: str) -> None:
        self._open_tab(TabName(name))

    def action_next_tab(self, step: int) -> None:
        """Open the tab to the right for 1, or to the left for -1, going round at the ends."""
        tabs = list(TabName)
        position = (tabs.index(self.tab) + step) % len(tabs)
        self._open_tab(tabs[position])

    def action_scroll_detail(self, direction: int) -> None:
        """Scroll the detail by half its height, down for 1 and up for -1."""
        self.pane.scroll_relative(y=direction * max(1, self.pane.size.height // 2), animate=False)

    def action_select(self) -> None:
        self.current_list.toggle_current(then_move_down=True)

    def action_select_all(self) -> None:
        self.current_list.toggle_all()

    def action_back(self) -> None:
        """Leave the pane, or else drop the selection, the filter, or the last followed note."""
        field = self.query_one(Input)
        if self.pane.has_focus:
            self.current_list.focus()
        elif self.current_list.selected_ids and not field.has_focus:
            self.deselect_rows()
        elif field.display:
            field.value = ""
            field.display = False
            self.current_list.focus()
        elif self._history:
            self._go_to_place(self._history.pop())

    def on_key(self) -> None:
        self.message_line.hide_unless_error()
        self.queue_cursor.note_key()

    def key_down(self) -> None:
        """Let the down arrow move the cursor while a filter is being typed."""
        if self.query_one(Input).has_focus:
            self.current_list.action_move(1)

    def key_up(self) -> None:
        """Let the up arrow move the cursor while a filter is being typed."""
        if self.query_one(Input).has_focus:
            self.current_list.action_move(-1)

    # Messages from the widgets

    @on(Tabs.TabActivated)
    def _open_clicked_tab(self, event: Tabs.TabActivated) -> None:
        if self.board and event.tabs.active != self.tab:
            self._open_tab(TabName(event.tabs.active))

    @on(RowList.Chosen)
    async def _open_current_row(self) -> None:
        """Unfold a group of findings, go to one finding's note, or move into a note's detail.

        With no row, run `init` if it applies.
        """
        row = self.current_list.current_row
        if row is None:
            await self.app.run_action("init")
        elif not row.findings:
            self.pane.focus_first_target()
        elif row.is_group_member:
            self._follow(row.findings[0].path)
        else:
            await self.app.run_action("toggle_fold")

    @on(RowList.Toggled)
    def _toggle_clicked_row(self) -> None:
        self.current_list.toggle_current(then_move_down=False)

    @on(DetailPane.Followed)
    def _follow_from_pane(self, event: DetailPane.Followed) -> None:
        self._follow(event.path)

    @on(Input.Submitted)
    def _leave_filter(self, event: Input.Submitted) -> None:
        """Give the focus back to the list, and hide the filter's field if it is empty."""
        event.input.display = bool(event.value)
        self.current_list.focus()

    @on(Input.Changed)
    def _filter_by_typed_text(self, event: Input.Changed) -> None:
        rows = self.current_list
        rows.typed_query = event.value
        if self.board:
            self._filter_in_background(rows, rows.unfiltered, event.value)

    @on(RowList.Moved)
    @on(DetailPane.Resized)
    def _update_for_cursor(self) -> None:
        """Update the list's frame, and load the current row's detail once the cursor rests."""
        status = wording.format_list_status(self.current_list, self.arrangement.order)
        frame = self.query_one("#lists")
        frame.styles.min_width = self._measure_list_width()
        if frame.border_subtitle != status:  # Setting it draws the whole list again.
            frame.border_subtitle = status
        self.pane.visible = self.current_list.current_row is not None
        self.pane.cancel_loading()
        if self._detail_timer:
            self._detail_timer.stop()
        self._detail_timer = self.set_timer(_DETAIL_DELAY_SECONDS, self._load_detail)

    # Steps of the above

    def _fill_list(self, tab: TabName, contents: TabContents, *, moves_cursor: bool) -> None:
        """Give one tab's list its new rows, filtered again if more has been typed meanwhile."""
        rows = self.lists[tab]
        if contents.query == rows.typed_query:
            listing = contents.filtered
        else:
            listing = contents.unfiltered.filter(rows.typed_query)
        if rows.listing.rows and not listing.rows and not self.query_one(Input).has_focus:
            # All that the filter found has been dealt with, so it would only hide the rest.
            self._drop_filter(tab)
            listing = contents.unfiltered
        rows.set_unfiltered(contents.unfiltered)
        rows.show(listing, self._choose_cursor(tab, listing, moves_cursor=moves_cursor))

    def _drop_filter(self, tab: TabName) -> None:
        """Forget a tab's filter. The caller then shows its unfiltered rows."""
        self.lists[tab].typed_query = ""
        if tab is self.tab:
            self._update_filter_field()

    def _update_filter_field(self) -> None:
        """Show the open tab's filter in the field, or hide the field if it has none."""
        field = self.query_one(Input)
        with field.prevent(Input.Changed):
            field.value = self.current_list.typed_query
        field.display = bool(field.value)

    def _choose_cursor(self, tab: TabName, listing: Listing, *, moves_cursor: bool) -> int | None:
        """Return the cursor's position in a tab's new listing, or None to stay on its row."""
        if tab is TabName.QUEUE and moves_cursor:
            return self.queue_cursor.finish_write(listing)
        if tab not in self._visited_tabs:
            return 0
        if tab is TabName.FINDINGS and moves_cursor:
            for row_id, position in listing.positions.items():
                if row_id not in self.lists[tab].listing.positions:  # An undo has put it back.
                    return position
        return None

    def _open_tab(self, tab: TabName) -> None:
        """Switch to a tab, with the filter that it had, and give its list the focus."""
        self.tab = tab
        self._visited_tabs.add(tab)
        self.query_one(Tabs).active = tab.value
        self._update_filter_field()
        self._update_for_tab()
        self.set_focus(self.current_list)

    def _update_for_tab(self) -> None:
        """Show the open tab's list, or a notice if it is empty, with its counts and its keys."""
        if self.board is None:
            return
        for tab, rows in self.lists.items():
            rows.display = tab is self.tab
        had_rows = self.has_class("-has-rows")
        self.set_class(self.tab is TabName.QUEUE, "-queue")
        self.set_class(self.has_rows, "-has-rows")
        if not self.has_rows:
            self._show_notice(wording.explain_empty_tab(self.board, self.tab))
        elif not had_rows:
            self.current_list.focus()
        self._update_header_and_footer(self.board)
        self._update_for_cursor()

    def _update_header_and_footer(self, board: Board) -> None:
        """Update the counts and the keys, but only if they differ: each lays the screen out."""
        counts = wording.format_counts(board, self.tab)
        counts_widget = self.query_one("#counts", Static)
        if counts != counts_widget.content:
            counts_widget.update(counts)
        keys = list(self.active_bindings)
        if keys != self._footer_keys:
            self._footer_keys = keys
            self.refresh_bindings()

    def _measure_list_width(self) -> int:
        """Return the columns that the open list needs for whole titles, up to its share."""
        needed = self.current_list.measure_width() + _FRAME_COLUMNS
        share = _QUEUE_SHARE if self.tab is TabName.QUEUE else _LIST_SHARE
        return min(needed, int(self.size.width * share))

    def _show_notice(self, notice: Content) -> None:
        """Set the text that fills the screen while there are no rows."""
        self.query_one("#notice Static", Static).update(notice)

    def _follow(self, path: str) -> None:
        """Go to a note's row, staying in the queue if it is there, and remember the way back."""
        row = self.current_list.current_row
        if row is None:
            return
        stays_in_queue = (
            self.tab is TabName.QUEUE and path in self.current_list.unfiltered.positions
        )
        tab = TabName.QUEUE if stays_in_queue else TabName.NOTES
        if path in self.lists[tab].unfiltered.positions:
            self._history.append(_Place(self.tab, row.id))
            self._go_to_place(_Place(tab, path))

    def _go_to_place(self, place: _Place) -> None:
        """Open a tab with its cursor on a row, dropping the tab's filter if that hides the row."""
        rows = self.lists[place.tab]
        if place.row_id not in rows.listing.positions:
            self._drop_filter(place.tab)
            rows.show(rows.unfiltered)
        self._open_tab(place.tab)
        rows.go_to(rows.listing.positions.get(place.row_id, rows.cursor))

    @work(thread=True)
    def _filter_in_background(self, rows: RowList, unfiltered: Listing, query: str) -> None:
        """Filter on a thread, and show the result unless the rows or the query have changed."""

        def show_if_current(filtered: Listing) -> None:
            if unfiltered is rows.unfiltered and query == rows.typed_query:
                rows.show(filtered, cursor=0 if query else None)

        self.call_later(show_if_current, unfiltered.filter(query))

    def _load_detail(self) -> None:
        """Start loading the detail of the row under the cursor."""
        row = self.current_list.current_row
        if self.board and row:
            self.pane.load(row, self.board)
