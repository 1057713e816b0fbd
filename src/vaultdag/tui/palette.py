"""The theme's styles, for widgets that draw their own lines. app.tcss gives them their colours."""

from dataclasses import dataclass
from typing import ClassVar

from rich.style import Style
from rich.text import Text
from textual.scroll_view import ScrollView

from vaultdag.freshness.states import State
from vaultdag.sources.config import Severity
from vaultdag.text import make_printable
from vaultdag.tui.listing import Badge, ChoiceBadge

# Each of these names has a class `palette--NAME` in app.tcss.
_BADGES: tuple[Badge, ...] = (*State, *Severity, *ChoiceBadge)
_OTHER_STYLES = (
    "quiet",
    "heading",
    "link",
    "code",
    "removed",
    "added",
    "shared",
    "selected",
    "cursor",
)


@dataclass(frozen=True)
class Palette:
    """The styles of one widget in the current theme. Any thread may use them."""

    base: Style  # the widget's own text and background
    quiet: Style  # hints, and other text that matters less
    heading: Style
    link: Style
    code: Style
    removed: Style  # words in a diff
    added: Style
    shared: Style  # the words that a passage shares with a change
    selected: Style  # the tick beside a selected row
    cursor: Style  # only its background is used
    badges: dict[Badge, Style]

    @property
    def error(self) -> Style:
        return self.badges[Severity.ERROR]

    @property
    def warning(self) -> Style:
        return self.badges[Severity.WARNING]

    def style_for(self, badge: Badge | None) -> Style:
        """Return the style of a state, a severity or another badge."""
        return self.badges[badge] if badge else Style()


class PaletteView(ScrollView, can_focus=True):
    """A scrolling widget that draws its own lines, in the styles of its `palette`."""

    COMPONENT_CLASSES: ClassVar[set[str]] = {
        f"palette--{name}" for name in (*_BADGES, *_OTHER_STYLES)
    }

    def __init__(self, id: str | None = None) -> None:
        self._palette: Palette | None = None
        super().__init__(id=id)

    @property
    def palette(self) -> Palette:
        """The current styles. They are kept, since working one out takes as long as a line."""
        if self._palette is None:
            self._palette = Palette(
                base=self.rich_style,
                badges={badge: self._read_style(badge) for badge in _BADGES},
                **{name: self._read_style(name) for name in _OTHER_STYLES},
            )
        return self._palette

    def notify_style_update(self) -> None:
        """Forget the palette. Textual calls this when the theme or the widget's styles change."""
        super().notify_style_update()
        self._palette = None

    def _read_style(self, name: str) -> Style:
        """Return a style from app.tcss, with a background only if it sets one of its own."""
        style = self.get_component_rich_style(f"palette--{name}")
        if style.bgcolor == self.rich_style.bgcolor:  # Let the cursor's background show through.
            return style.without_color + Style(color=style.color)
        return style


def to_safe_text(text: str, style: Style | str = "") -> Text:
    """Return a user's text ready to draw: never read as markup, and with no control characters."""
    lines = text.replace("\r", "").replace("\t", "    ").split("\n")
    return Text("\n".join(make_printable(line) for line in lines), style)
