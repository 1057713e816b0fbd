"""The theme's colours, for widgets that draw their own lines. app.tcss defines them."""

from collections import defaultdict
from functools import cached_property
from typing import ClassVar

from rich.style import Style
from rich.text import Text
from textual.scroll_view import ScrollView

from vaultdag.freshness.states import FRESH, STATES
from vaultdag.sources.config import SEVERITIES
from vaultdag.text import printable

Palette = defaultdict[str, Style]

_NAMES = (
    *STATES,
    FRESH,
    *SEVERITIES,
    "linked",
    "quiet",
    "heading",
    "link",
    "code",
    "went",
    "came",
    "cursor",
)


class InkedView(ScrollView, can_focus=True):
    COMPONENT_CLASSES: ClassVar[set[str]] = {f"ink--{name}" for name in _NAMES}

    @cached_property
    def ink(self) -> Palette:
        """Working a style out takes as long as drawing a line."""
        paper = self.rich_style
        styles = {name: self.get_component_rich_style(f"ink--{name}") for name in _NAMES}
        for name, style in styles.items():
            if style.bgcolor == paper.bgcolor:  # let the cursor's background show through
                styles[name] = style.without_color + Style(color=style.color)
        return defaultdict(Style, styles, paper=paper)

    def notify_style_update(self) -> None:
        super().notify_style_update()
        vars(self).pop("ink", None)


def safe(text: str, style: Style | str = "") -> Text:
    """A user's text: never markup, never a control character."""
    return Text(
        "\n".join(map(printable, text.replace("\r", "").replace("\t", "    ").split("\n"))), style
    )
