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

from vaultdag.text import printable
from vaultdag.tui.listing import Listing, Row
from vaultdag.tui.palette import InkedView, Palette

_LONGEST_TEXT = 300
_KEPT_LINES = 300


class RowList(InkedView):
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("down,j", "move(1)", "Down", show=False),
        Binding("up,k", "move(-1)", "Up", show=False),
        Binding("pagedown,ctrl+d", "page(1)", "Page down", show=False),
        Binding("pageup,ctrl+u", "page(-1)", "Page up", show=False),
        Binding("home,g", "move(-1000000000)", "First", show=False),
        Binding("end,G", "move(1000000000)", "Last", show=False),
        Binding("enter", "choose", "Follow", show=False),
    ]

    class Moved(Message):
        """The cursor is on another row, or the rows are new."""

    class Chosen(Message):
        """Enter, or a double click."""

    class Toggled(Message):
        """A click in the margin, or with Ctrl."""

    def __init__(self, id: str | None = None) -> None:
        super().__init__(id=id)
        self.listing = self.whole = Listing([])  # as filtered, and not
        self.cursor = 0
        self.query_text = ""
        self.selected: set[Hashable] = set()
        self._lines = lru_cache(_KEPT_LINES)(self._line)  # so that scrolling draws one new line

    @property
    def row(self) -> Row | None:
        return self.listing.rows[self.cursor] if self.listing.rows else None

    @property
    def chosen(self) -> list[Row]:
        """The selection, or else the row under the cursor."""
        numbers = sorted(self.whole.positions[found] for found in self.selected)
        return [self.whole.rows[number] for number in numbers] or list(filter(None, [self.row]))

    def show(self, listing: Listing, at: int | None = None) -> None:
        """Unless told where, the cursor stays on its row, at the same height on the screen."""
        row, height = self.row, self.cursor - self.scroll_offset.y
        kept = listing.positions.get(row.id, self.cursor) if row else 0
        self.listing = listing
        self.virtual_size = Size(0, len(listing.rows))
        if at is None and row:
            self.scroll_to(y=kept - height, animate=False, immediate=True)
        self.go_to(kept if at is None else at)

    def go_to(self, index: int) -> None:
        """All is drawn again, since the rows or the selection may have changed."""
        self._lines.cache_clear()
        self._step_to(index, 1)
        self.refresh()

    def _step_to(self, index: int, direction: int) -> None:
        rows = self.listing.rows
        index = max(0, min(index, len(rows) - 1))
        if rows and rows[index].id is None:
            index += direction if index else 1
        self.refresh_line(self.cursor)
        self.cursor = index
        self._reveal()
        self.refresh_line(index)
        self.post_message(self.Moved())

    def action_move(self, steps: int) -> None:
        self._step_to(self.cursor + steps, 1 if steps > 0 else -1)

    def action_page(self, direction: int) -> None:
        self.action_move(direction * max(1, self.size.height - 1))

    def action_choose(self) -> None:
        self.post_message(self.Chosen())

    def on_click(self, event: events.Click) -> None:
        offset = event.get_content_offset(self)
        if offset is None or offset.y + self.scroll_offset.y >= len(self.listing.rows):
            return
        self.go_to(offset.y + self.scroll_offset.y)
        if event.ctrl or offset.x < 2:
            self.post_message(self.Toggled())
        elif event.chain == 2:
            self.post_message(self.Chosen())

    def on_resize(self) -> None:
        self._reveal()

    def notify_style_update(self) -> None:
        super().notify_style_update()
        self._lines.cache_clear()

    def render_line(self, y: int) -> Strip:
        index = y + self.scroll_offset.y
        return self._lines(index, self.scrollable_content_region.width, index == self.cursor)

    def _line(self, index: int, width: int, is_current: bool) -> Strip:
        ink = self.ink
        if index >= len(self.listing.rows):
            words = "" if index else " Nothing matches."
            return Strip([Segment(words.ljust(width), ink["paper"] + ink["quiet"])])
        text = self._text(self.listing.rows[index], ink, width, is_current=is_current)
        text.rstrip()
        text.truncate(width, overflow="ellipsis", pad=True)
        base = ink["paper"] + (Style(bgcolor=ink["cursor"].bgcolor) if is_current else None)
        return Strip(text.render(self.app.console)).apply_style(base)

    def _text(self, row: Row, ink: Palette, width: int, *, is_current: bool) -> Text:
        title, hint = (
            printable(text[:_LONGEST_TEXT]).replace("\t", " ") for text in (row.title, row.hint)
        )
        if row.id is None:
            return Text.assemble(" ", (title, ink["heading"]))
        listing, badge = self.listing, self.listing.badge_of(row)
        if hint:  # a long title gives way, so that the hints stay in one column
            room = width - listing.badge_width - listing.lead_width - 6
            title = _fitted(title, min(listing.title_width, max(room * 3 // 5, 8)))
        return Text.assemble(
            ("▌" if is_current else " ", ink["heading"]),
            ("✓ " if row.id in self.selected else "  ", ink["new"]),
            (badge.ljust(listing.badge_width + 2) if listing.badge_width else "", ink[badge]),
            (f"{row.lead:>{listing.lead_width}} " if listing.lead_width else "", ink["quiet"]),
            (title, Style(bold=is_current or bool(row.members))),
            (f"  {hint}", ink["quiet"]),
        )

    def _reveal(self) -> None:
        if self.size.height:  # with its neighbours, one of which may be its folder's heading
            self.scroll_to_region(
                Region(0, max(0, self.cursor - 1), 1, 3), animate=False, immediate=True
            )


def _fitted(title: str, width: int) -> str:
    """A path keeps its end, which is what tells it from its neighbours."""
    if cell_len(title) <= width:
        return set_cell_size(title, width)
    if "/" in title.rstrip("/"):
        return "…" + set_cell_size(title[::-1], width - 1)[::-1]
    return set_cell_size(title, width - 1) + "…"
