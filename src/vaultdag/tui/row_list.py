"""A list that draws only the lines in view, so that 100,000 rows cost no more than 100."""

from collections.abc import Hashable
from functools import lru_cache
from typing import ClassVar

from rich.cells import cell_len, set_cell_size
from rich.segment import Segment
from rich.style import Style
from rich.text import Text
from textual import events
from textual.binding import Binding, BindingType
from textual.geometry import Region, Size
from textual.message import Message
from textual.strip import Strip

from vaultdag.text import make_printable
from vaultdag.tui.listing import Listing, Row
from vaultdag.tui.palette import PaletteView

_MAX_TEXT_CHARACTERS = 300  # of a title or a hint; no terminal shows more
_CACHED_LINES = 300
_CLICKABLE_MARGIN = 2  # the columns at the left in which a click selects a row
_MARKS_WIDTH = 3  # what the cursor and the tick take of a line
_MIN_HINT_WIDTH = 6
_MIN_TITLE_WIDTH = 8


class RowList(PaletteView):
    """A scrolling list with a cursor, a selection and a filter's query."""

    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("down,j", "move(1)", "Down", show=False),
        Binding("up,k", "move(-1)", "Up", show=False),
        Binding("pagedown,ctrl+d", "page(1)", "Page down", show=False),
        Binding("pageup,ctrl+u", "page(-1)", "Page up", show=False),
        Binding("home,g", "move_to_first", "First", show=False),
        Binding("end,G", "move_to_last", "Last", show=False),
        Binding("enter", "choose", "Follow", show=False),
    ]

    class Moved(Message):
        """The cursor is on another row, or the rows are new."""

    class Chosen(Message):
        """The user pressed enter, or double-clicked a row."""

    class Toggled(Message):
        """The user clicked a row in its margin, or with Ctrl, to select or deselect it."""

    def __init__(self, id: str | None = None) -> None:
        super().__init__(id=id)
        self.unfiltered = Listing([])
        self.listing = self.unfiltered  # the rows that are shown
        self.typed_query = ""
        self.applied_query = ""  # lags behind `typed_query` while the rows are being filtered
        self.cursor = 0  # a position in `listing`
        self.selected_ids: set[Hashable] = set()
        # With this cache, scrolling by a line draws only the new one.
        self._draw_cached_line = lru_cache(_CACHED_LINES)(self._draw_line)

    @property
    def current_row(self) -> Row | None:
        """The row under the cursor, or None if the list is empty."""
        return self.listing.rows[self.cursor] if self.listing.rows else None

    @property
    def chosen_rows(self) -> list[Row]:
        """The rows that a command acts on: the selection, even if filtered out, or the current."""
        if self.selected_ids:
            positions = sorted(self.unfiltered.positions[row_id] for row_id in self.selected_ids)
            return [self.unfiltered.rows[position] for position in positions]
        return [self.current_row] if self.current_row else []

    @property
    def chosen_paths(self) -> list[str]:
        """The files of the chosen rows, each once."""
        return list(dict.fromkeys(path for row in self.chosen_rows for path in row.paths))

    @property
    def is_filtering(self) -> bool:
        """Whether the rows do not yet match the query that has been typed."""
        return self.applied_query != self.typed_query

    def measure_width(self) -> int:
        """Return the width of a line on which the titles are whole."""
        return self._measure_margin() + self.unfiltered.title_width

    def set_unfiltered(self, listing: Listing) -> None:
        """Replace the full set of rows, and drop those that are gone from the selection."""
        self.unfiltered = listing
        self.selected_ids = {row_id for row_id in self.selected_ids if row_id in listing.positions}

    def show(self, listing: Listing, cursor: int | None = None) -> None:
        """Show the rows for the typed query, with the cursor at a position.

        With no position, the cursor stays on its row, at the same height on the screen.
        """
        row = self.current_row
        height_on_screen = self.cursor - self.scroll_offset.y
        self.listing = listing
        self.applied_query = self.typed_query
        self.virtual_size = Size(0, len(listing.rows))
        if cursor is None and row:
            cursor = listing.positions.get(row.id, self.cursor)
            self.scroll_to(y=cursor - height_on_screen, animate=False, immediate=True)
        self.go_to(0 if cursor is None else cursor)

    def go_to(self, position: int) -> None:
        """Move the cursor and draw every line again, since rows or the selection may differ."""
        self._draw_cached_line.cache_clear()
        self._move_cursor(position, direction=1)
        self.refresh()

    def toggle_current(self, *, then_move_down: bool) -> None:
        """Select the row under the cursor, or deselect it if it is selected."""
        if self.current_row:
            self.selected_ids ^= {self.current_row.id}
            self.go_to(self.cursor + 1 if then_move_down else self.cursor)

    def toggle_all(self) -> None:
        """Select every row that is shown or, if so many are selected already, none."""
        if len(self.selected_ids) >= len(self.listing.positions):
            self.selected_ids = set()
        else:
            self.selected_ids = set(self.listing.positions)
        self.go_to(self.cursor)

    def deselect_all(self) -> None:
        """Deselect every row."""
        self.selected_ids = set()
        self.go_to(self.cursor)

    def action_move(self, steps: int) -> None:
        """Move the cursor down by some rows, or up if `steps` is negative."""
        self._move_cursor(self.cursor + steps, direction=1 if steps > 0 else -1)

    def action_page(self, direction: int) -> None:
        """Move the cursor by a screenful, down for 1 and up for -1."""
        self.action_move(direction * max(1, self.size.height - 1))

    def action_move_to_first(self) -> None:
        self._move_cursor(0, direction=1)

    def action_move_to_last(self) -> None:
        self._move_cursor(len(self.listing.rows) - 1, direction=1)

    def action_choose(self) -> None:
        self.post_message(self.Chosen())

    def on_click(self, event: events.Click) -> None:
        """Move the cursor to the clicked row, and report a click that selects or chooses it."""
        offset = event.get_content_offset(self)
        if offset is None:
            return
        position = offset.y + self.scroll_offset.y
        if position >= len(self.listing.rows):
            return
        self.go_to(position)
        if event.ctrl or offset.x < _CLICKABLE_MARGIN:
            self.post_message(self.Toggled())
        elif event.chain == 2:
            self.post_message(self.Chosen())

    def on_resize(self) -> None:
        self._scroll_to_cursor()

    def notify_style_update(self) -> None:
        """Forget the lines that were drawn in the old styles."""
        super().notify_style_update()
        self._draw_cached_line.cache_clear()

    def render_line(self, y: int) -> Strip:
        """Return the line at a height in the widget."""
        position = y + self.scroll_offset.y
        width = self.scrollable_content_region.width
        return self._draw_cached_line(position, width, is_current=position == self.cursor)

    def _move_cursor(self, position: int, direction: int) -> None:
        """Put the cursor at the nearest position in the list, stepping over a heading.

        It steps in `direction`, except at the top, where the only way is down.
        """
        rows = self.listing.rows
        position = max(0, min(position, len(rows) - 1))
        if rows and rows[position].is_heading:
            position += direction if position > 0 else 1
        self.refresh_line(self.cursor)
        self.cursor = position
        self._scroll_to_cursor()
        self.refresh_line(position)
        self.post_message(self.Moved())

    def _scroll_to_cursor(self) -> None:
        """Bring the cursor into view with its neighbours, since one may be its folder's heading."""
        if self.size.height:
            surroundings = Region(x=0, y=max(0, self.cursor - 1), width=1, height=3)
            self.scroll_to_region(surroundings, animate=False, immediate=True)

    def _draw_line(self, position: int, width: int, *, is_current: bool) -> Strip:
        """Return the full width of the line for one position, which may be past the last row."""
        palette = self.palette
        if position >= len(self.listing.rows):
            notice = " Nothing matches." if position == 0 else ""
            return Strip([Segment(notice.ljust(width), palette.base + palette.quiet)])
        text = self._format_row(self.listing.rows[position], width, is_current=is_current)
        text.rstrip()
        text.truncate(width, overflow="ellipsis", pad=True)
        style = palette.base
        if is_current:
            style += Style(bgcolor=palette.cursor.bgcolor)
        return Strip(text.render(self.app.console)).apply_style(style)

    def _format_row(self, row: Row, width: int, *, is_current: bool) -> Text:
        """Return a row's columns: the cursor, the tick, the badge, the prefix, title and hint."""
        palette = self.palette
        listing = self.listing
        title = _to_single_line(row.title)
        hint = _to_single_line(row.hint)
        if row.is_heading:
            return Text.assemble(" ", (title, palette.heading))
        room = max(width - self._measure_margin(), _MIN_TITLE_WIDTH)
        # The hints stand in one column, but a longer title pushes its own aside and stays whole.
        column = min(listing.title_width, room * 3 // 5)
        title = _fit_title(title, min(max(column, cell_len(title)), room))

        text = Text()
        text.append("▌" if is_current else " ", palette.heading)
        text.append("✓ " if row.id in self.selected_ids else "  ", palette.selected)
        if listing.badge_width:
            badge = listing.badge_of(row)
            text.append((badge or "").ljust(listing.badge_width + 2), palette.style_for(badge))
        if listing.prefix_width:
            text.append(row.prefix.rjust(listing.prefix_width) + " ", palette.quiet)
        text.append(title, Style(bold=is_current or bool(row.members)))
        if room - cell_len(title) >= _MIN_HINT_WIDTH:
            text.append(f"  {hint}", palette.quiet)
        return text

    def _measure_margin(self) -> int:
        """Return the width of all that comes before a title."""
        listing = self.listing
        badge_width = listing.badge_width + 2 if listing.badge_width else 0
        prefix_width = listing.prefix_width + 1 if listing.prefix_width else 0
        return _MARKS_WIDTH + badge_width + prefix_width


def _to_single_line(text: str) -> str:
    """Return the start of a user's text, with no tabs, line breaks or control characters."""
    return make_printable(text[:_MAX_TEXT_CHARACTERS]).replace("\t", " ")


def _fit_title(title: str, width: int) -> str:
    """Pad or cut a title to a width. A path keeps its end, which tells it from its neighbours."""
    if cell_len(title) <= width:
        return set_cell_size(title, width)
    if "/" in title.rstrip("/"):
        # rich only cuts from the right, so the path is cut while it is reversed.
        reversed_end = set_cell_size(title[::-1], width - 1)
        return "…" + reversed_end[::-1]
    return set_cell_size(title, width - 1) + "…"
