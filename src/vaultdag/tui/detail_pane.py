"""The pane beside the list. Its lines arrive ready to draw, so a long note never stalls a key."""

from typing import ClassVar

from rich.style import Style
from textual import events
from textual.binding import Binding, BindingType
from textual.geometry import Region, Size
from textual.message import Message
from textual.strip import Strip

from vaultdag.tui.detail import Detail
from vaultdag.tui.palette import InkedView, safe

_HEADING_LINES = 2


class DetailPane(InkedView):
    """With the focus, the arrows step through the notes in its trees, and scroll beyond them."""

    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("down,j", "step(1)", "Down", show=False),
        Binding("up,k", "step(-1)", "Up", show=False),
        Binding("g", "scroll_home", show=False),
        Binding("G", "scroll_end", show=False),
        Binding("enter", "follow", "follow"),
    ]

    class Followed(Message):
        def __init__(self, path: str) -> None:
            super().__init__()
            self.path = path

    class Reshaped(Message):
        """Its lines need laying out again."""

    def __init__(self) -> None:
        super().__init__()
        self.detail: Detail | None = None
        self.last_drawn: Detail | None = None
        self.drawn: dict[
            str, str
        ] = {}  # by note, the token of the changes that have been on screen
        self.cursor: int | None = None
        self._unseen: list[int] = []  # the diffs that have not been on screen, by their first lines

    def show(self, detail: Detail) -> None:
        is_same_row = self.detail is not None and self.detail.row.id == detail.row.id
        self.detail = detail
        self._unseen = [] if detail.seen.items() <= self.drawn.items() else list(detail.openings)
        is_group = len(detail.row.members or detail.row.findings) > 1 or not detail.row.path
        self.border_title = safe(
            (detail.row.title if is_group else detail.row.path).replace("\n", " ")
        )
        self.virtual_size = Size(0, len(detail.lines))
        if not is_same_row:
            self.scroll_to(y=0, animate=False, immediate=True)
        if not is_same_row or self.cursor not in detail.targets:
            self.cursor = None
        self.refresh()

    def turn_to_unseen(self) -> bool:
        """Scroll to the next diff that has not been on screen, if there is one."""
        if not self._unseen or not self.size.height:
            return False
        self.last_drawn, above = None, min(_HEADING_LINES, self.size.height - 1)
        self.scroll_to(y=self._unseen[0] - above, animate=False, immediate=True)
        self.refresh()
        return True

    def enter(self) -> None:
        self.focus()
        self._rest_on(next(iter(self.detail.targets), None) if self.detail else None)

    def action_step(self, direction: int) -> None:
        top, height = self.scroll_offset.y, self.size.height
        start = (
            self.cursor if self.cursor is not None and top <= self.cursor < top + height else None
        )
        lines = range(top - 1, top + height + 1)[::direction]
        targets = self.detail.targets if self.detail else {}
        ahead = (
            n for n in lines if n in targets and (start is None or (n - start) * direction > 0)
        )
        if (line := next(ahead, None)) is not None and line != self.cursor:
            self._rest_on(line)
        else:
            self.scroll_relative(y=direction, animate=False, immediate=True)

    def action_follow(self) -> None:
        if self.detail and self.cursor in self.detail.targets:
            self.post_message(self.Followed(self.detail.targets[self.cursor]))
        else:
            self.enter()

    def on_click(self, event: events.Click) -> None:
        offset = event.get_content_offset(self)
        if (
            offset
            and self.detail
            and (path := self.detail.targets.get(offset.y + self.scroll_offset.y))
        ):
            self.post_message(self.Followed(path))

    def on_resize(self) -> None:
        self.post_message(self.Reshaped())

    def render_line(self, y: int) -> Strip:
        index, base = y + self.scroll_offset.y, self.ink["paper"]
        lines = self.detail.lines if self.detail else []
        if self.detail and (self.detail is not self.last_drawn or index in self._unseen):
            self.last_drawn, self._unseen = (
                self.detail,
                [line for line in self._unseen if line != index],
            )
            self.drawn |= {} if self._unseen else self.detail.seen
        if index == self.cursor and self.has_focus:
            base += Style(bgcolor=self.ink["cursor"].bgcolor, bold=True)
        line = lines[index] if index < len(lines) else Strip([])
        return line.adjust_cell_length(self.scrollable_content_region.width, Style()).apply_style(
            base
        )

    def _rest_on(self, line: int | None) -> None:
        self.cursor = line
        if line is not None:
            self.scroll_to_region(Region(0, max(0, line - 1), 1, 4), animate=False, immediate=True)
        self.refresh()
