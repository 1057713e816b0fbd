"""The main screen: three lists, a filter and the detail pane, and moving among them."""

from collections.abc import Hashable
from threading import Lock
from typing import ClassVar

from textual import on, work
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Center, Container, Horizontal, Vertical
from textual.content import Content
from textual.screen import Screen
from textual.timer import Timer
from textual.widgets import Footer, Input, ProgressBar, Static, Tab, Tabs
from textual.worker import get_current_worker

from vaultdag.tui import wording
from vaultdag.tui.board import Board
from vaultdag.tui.detail import Detail, detail_of
from vaultdag.tui.detail_pane import DetailPane
from vaultdag.tui.listing import MEMBER, Listing, Row
from vaultdag.tui.palette import Palette
from vaultdag.tui.queue_cursor import Advance
from vaultdag.tui.row_list import RowList
from vaultdag.tui.tabs import FINDINGS, NOTES, ORDERS, QUEUE, TABS, Arrangement, tab_with_work

Filtered = dict[
    tuple[str, str], Listing
]  # by tab, and by the query that it had when the board was begun
_MESSAGE_SECONDS, _ERROR_SECONDS = 4, 12
_REST_SECONDS = 0.03  # a held key passes over rows without laying each out


class Browser(Screen[None]):
    AUTO_FOCUS = None
    BINDINGS: ClassVar[list[BindingType]] = [
        *(
            Binding(str(number), f"tab('{name}')", show=False)
            for number, name in enumerate(TABS, 1)
        ),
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
        self.HORIZONTAL_BREAKPOINTS = [(0, "-narrow"), (110, "-wide")]
        self.board: Board | None = None
        self.listings: dict[str, Listing] = {}
        self.arrangements = {tab: Arrangement(by_cause=tab == FINDINGS) for tab in TABS}
        self.tab = QUEUE
        self.lists = {name: RowList(id=f"{name}-list") for name in TABS}
        self.pane = DetailPane()
        self._offered: list[str] = []  # the keys in the footer
        self._visited: set[str] = set()
        self._trail: list[tuple[str, Hashable]] = []
        self._detail_turn = Lock()
        self._rest: Timer | None = None
        self._fading: Timer | None = None
        self._filtered_by = dict.fromkeys(TABS, "")
        self._advance = Advance(self.lists[QUEUE])

    @property
    def arrangement(self) -> Arrangement:
        return self.arrangements[self.tab]

    @property
    def rows(self) -> RowList:
        return self.lists[self.tab]

    def compose(self) -> ComposeResult:
        with Horizontal(id="top"):
            tabs = Tabs(*(Tab(name.title(), id=name) for name in TABS))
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
        yield Static(id="message")
        yield Footer(show_command_palette=False)

    def on_mount(self) -> None:
        self.app.theme_changed_signal.subscribe(
            self, lambda _: self.call_after_refresh(self._request_detail)
        )

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        return action != "select" or self.has_class("-has-rows")

    def show_progress(self, done: int, total: int) -> None:
        self.query_one(ProgressBar).update(progress=done, total=total)

    def show_trouble(self, message: Content) -> None:
        self.query_one("#notice Static", Static).update(message)
        self.query_one(ProgressBar).display = False

    def say(self, message: str, *, is_error: bool) -> None:
        """On a line of its own, so that it never covers a diff."""
        line = self.query_one("#message", Static)
        line.update(Content(message))
        line.set_classes("-error" if is_error else "-said")
        if self._fading:
            self._fading.stop()
        seconds = _ERROR_SECONDS if is_error else _MESSAGE_SECONDS
        self._fading = self.set_timer(seconds, lambda: line.set_classes(""))

    def show(
        self, board: Board, listings: dict[str, Listing], filtered: Filtered, *, moves_on: bool
    ) -> None:
        earlier, self.board, self.listings = self.board, board, listings
        for name, rows in self.lists.items():
            whole = listings[name]
            listing = filtered.get((name, rows.query_text)) or whole.filtered(rows.query_text)
            rows.selected &= whole.positions.keys() if rows.selected else set()
            rows.show(listing, self._place_in(name, listing, moves_on=moves_on or not earlier))
            rows.whole, self._filtered_by[name] = whole, rows.query_text
            tab = self.query_one(f"#{name}", Tab)
            label = f"{name.title()} {wording.size(board, name, whole):,}"
            if tab.label_text != label:
                tab.label = label
        self.query_one(ProgressBar).display = False
        if earlier:
            self._arrange()
        else:
            self.action_tab(tab_with_work(board))

    def _place_in(self, tab: str, listing: Listing, *, moves_on: bool) -> int | None:
        if tab == QUEUE and moves_on:
            return self._advance.place_in(listing)
        if tab not in self._visited:
            return 0
        known = self.lists[tab].listing.positions
        returned = (
            number for name, number in listing.positions.items() if name not in known
        )  # by an undo
        return next(returned, None) if moves_on and tab == FINDINGS else None

    def move_on(self, reviewed: list[str]) -> bool:
        """The review is still being written. Returns whether only skipped notes are left."""
        self.clear_selection()
        return self.tab == QUEUE and self._advance.past(set(reviewed))

    def come_back(self) -> None:
        """A write was refused, perhaps because what was drawn is no longer so."""
        self.pane.drawn = {}
        self._advance.take_back()

    def action_tab(self, name: str) -> None:
        self.tab = self.query_one(Tabs).active = name
        self._visited.add(name)
        field = self.query_one(Input)
        with field.prevent(Input.Changed):
            field.value = self.rows.query_text
        field.display = bool(field.value)
        self._arrange()
        self.set_focus(self.rows)

    def action_next_tab(self, step: int) -> None:
        self.action_tab(TABS[(TABS.index(self.tab) + step) % len(TABS)])

    def action_filter(self) -> None:
        field = self.query_one(Input)
        field.display = True
        self.set_focus(field)

    def action_scroll_detail(self, direction: int) -> None:
        self.pane.scroll_relative(y=direction * max(1, self.pane.size.height // 2), animate=False)

    def action_select(self, step: int = 1) -> None:
        if row := self.rows.row:
            self.rows.selected ^= {row.id}
            self.rows.go_to(self.rows.cursor + step)

    def action_select_all(self) -> None:
        """Or, if all is selected, none."""
        rows, everything = self.rows, set(self.rows.listing.positions)
        rows.selected = set() if len(rows.selected) >= len(everything) else everything
        rows.go_to(rows.cursor)

    def action_back(self) -> None:
        field = self.query_one(Input)
        if self.pane.has_focus:
            self.rows.focus()
        elif self.rows.selected and not field.has_focus:
            self.clear_selection()
        elif field.display:
            field.value, field.display = "", False
            self.rows.focus()
        elif self._trail:
            self._jump(*self._trail.pop())

    def clear_selection(self) -> None:
        self.rows.selected.clear()
        self.rows.go_to(self.rows.cursor)

    def _arrange(self) -> None:
        if self.board is None:
            return
        for name, rows in self.lists.items():
            rows.display = name == self.tab
        was_empty, is_empty = not self.has_class("-has-rows"), not self.listings[self.tab].rows
        self.set_class(self.tab == QUEUE, "-queue")
        self.set_class(not is_empty, "-has-rows")
        if is_empty:
            self.query_one("#notice Static", Static).update(wording.advice(self.board, self.tab))
        elif was_empty:
            self.rows.focus()
        # Each of these lays the screen out again, which a key would have to wait for.
        if (counts := wording.counts(self.board, self.tab)) != self.query_one(
            "#counts", Static
        ).content:
            self.query_one("#counts", Static).update(counts)
        if self._offered != (offered := list(self.active_bindings)):
            self._offered = offered
            self.refresh_bindings()
        self._cursor_moved()

    def _follow(self, path: str) -> None:
        if self.board and self.rows.row:
            tab = QUEUE if self.tab == QUEUE and path in self.listings[QUEUE].positions else NOTES
            if path in self.listings[tab].positions:
                self._trail.append((self.tab, self.rows.row.id))
                self._jump(tab, path)

    def _jump(self, tab: str, row_id: Hashable) -> None:
        rows = self.lists[tab]
        if self.board and row_id not in rows.listing.positions:
            rows.query_text = ""
            rows.show(self.listings[tab])
            self._filtered_by[tab] = ""
        self.action_tab(tab)
        rows.go_to(rows.listing.positions.get(row_id, rows.cursor))

    @on(Tabs.TabActivated)
    def _tab_clicked(self, event: Tabs.TabActivated) -> None:
        if self.board and event.tabs.active != self.tab:
            self.action_tab(event.tabs.active)

    @on(RowList.Chosen)
    async def _chosen(self) -> None:
        row = self.rows.row
        if not row:
            await self.app.run_action("init")
        elif row.findings and row.lead != MEMBER:
            await self.app.run_action("unfold")
        elif row.findings:
            self._follow(row.path)
        else:
            self.pane.enter()

    @on(RowList.Toggled)
    def _toggled(self) -> None:
        self.action_select(step=0)

    @on(DetailPane.Followed)
    def _followed(self, event: DetailPane.Followed) -> None:
        self._follow(event.path)

    @on(Input.Submitted)
    def _filter_done(self, event: Input.Submitted) -> None:
        event.input.display = bool(event.value)
        self.rows.focus()

    @on(Input.Changed)
    def _filter_typed(self, event: Input.Changed) -> None:
        self.rows.query_text = event.value
        if self.board:
            self._filter(self.listings[self.tab], self.tab, event.value)

    def on_key(self) -> None:
        self.query_one("#message").remove_class("-said")

    def key_down(self) -> None:
        if self.query_one(Input).has_focus:
            self.rows.action_move(1)

    def key_up(self) -> None:
        if self.query_one(Input).has_focus:
            self.rows.action_move(-1)

    @work(thread=True)
    def _filter(self, whole: Listing, tab: str, query: str) -> None:
        def show(listing: Listing) -> None:
            if whole is self.listings[tab] and query == self.lists[tab].query_text:
                self.lists[tab].show(listing, at=0 if query else None)
                self._filtered_by[tab] = query

        self.call_later(show, whole.filtered(query))

    @property
    def is_filtered(self) -> bool:
        return self._filtered_by[self.tab] == self.rows.query_text

    @on(RowList.Moved)
    @on(DetailPane.Reshaped)
    def _cursor_moved(self) -> None:
        rows = self.rows
        selected = f"{len(rows.selected):,} selected" if rows.selected else ""
        place = f"{len(rows.listing.positions):,} found" if rows.query_text else ""
        order = ORDERS[self.tab][self.arrangement.order]
        frame, words = self.query_one("#lists"), " · ".join(filter(None, (selected, place, order)))
        if frame.border_subtitle != words:  # setting it draws the whole list again
            frame.border_subtitle = words
        self.pane.visible = rows.row is not None
        if self._rest:
            self._rest.stop()
        self.workers.cancel_group(self, "detail")
        self._rest = self.set_timer(_REST_SECONDS, self._request_detail)

    def _request_detail(self) -> None:
        self._rest = None
        if self.board and self.rows.row:
            self._lay_out(
                self.rows.row, self.board, self.pane.ink, self.pane.scrollable_content_region.width
            )

    @work(thread=True, exclusive=True, group="detail", description="detail")
    def _lay_out(self, row: Row, board: Board, ink: Palette, width: int) -> None:
        worker = get_current_worker()

        def show(detail: Detail) -> None:
            if not worker.is_cancelled:
                self.pane.show(detail)

        with self._detail_turn:
            if not worker.is_cancelled:
                self.call_later(show, detail_of(row, board, ink, width))

    @property
    def is_settled(self) -> bool:
        """Whether the pane has drawn the row under the cursor, as it is on the latest board."""
        detail, row = self.pane.last_drawn, self.rows.row
        is_current = row is None or bool(
            detail and detail.row.id == row.id and detail.board is self.board
        )
        return self.board is not None and (is_current or not self.pane.size.height)
