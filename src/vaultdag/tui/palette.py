"""The theme's colours, for widgets that draw their own lines. app.tcss defines them."""

from collections import defaultdict

from rich.style import Style
from rich.text import Text
from textual.widget import Widget

from vaultdag.freshness.states import FRESH, STATES
from vaultdag.sources.config import SEVERITIES
from vaultdag.text import printable

Palette = defaultdict[str, Style]

_NAMES = (*STATES, FRESH, *SEVERITIES, "linked", "quiet", "heading", "link", "code", "went", "came", "cursor")
COMPONENTS = {f"ink--{name}" for name in _NAMES}


def palette_of(widget: Widget) -> Palette:
    styles = {name: widget.get_component_rich_style(f"ink--{name}") for name in _NAMES}
    for name, style in styles.items():
        if style.bgcolor == widget.rich_style.bgcolor:  # let the cursor's background show through
            styles[name] = Style(color=style.color, bold=style.bold, italic=style.italic, strike=style.strike)
    return defaultdict(Style, styles)


def safe(text: str, style: Style | str = "") -> Text:
    """A user's text: never markup, never a control character."""
    return Text("\n".join(map(printable, text.replace("\r", "").replace("\t", "    ").split("\n"))), style)
