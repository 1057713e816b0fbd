"""Colour for a terminal, and the types that all text reports share."""

from collections.abc import Callable, Hashable, Iterator
from functools import cache
from typing import Protocol

from vaultdag.text import make_printable

Lines = Iterator[str]  # a text report, one line at a time and without line endings

# The Rich style for each severity and each state.
_THEME = {
    "error": "bold red",
    "warning": "bold yellow",
    "hint": "cyan",
    "changed": "blue",
    "stale": "bold red",
    "waiting": "yellow",
    "new": "bold green",
    "due": "bold magenta",
    "unreadable": "bold reverse red",
    "fresh": "green",
}


class Paint(Hashable, Protocol):
    """A function that makes text safe to print, and may colour it."""

    def __call__(self, text: str, style: str | None = None) -> str:
        """Return the text to print. `style` is a severity, a state, or a Rich style like "dim"."""


class FormatCommand(Protocol):
    """A function that spells out a vaultdag command for the user to paste."""

    def __call__(self, name: str, /, *options: str, note: str = ...) -> str:
        """Return the quoted command line for the subcommand `name`, about `note` if it is given."""


def paint_plain(text: str, style: str | None = None) -> str:
    """Return the text with its control characters escaped. The style is ignored."""
    return text if text.isprintable() else make_printable(text)


def paint_in_colour(text: str, style: str | None = None) -> str:
    """Return the text with its control characters escaped, wrapped in the style's ANSI codes."""
    render = _load_style(style or "none")
    return render(make_printable(text))


@cache
def _load_style(style: str) -> Callable[[str], str]:
    """Return the function that wraps text in a style's ANSI codes."""
    from rich.style import Style  # slow to import, and a pipe never needs it

    return Style.parse(_THEME.get(style, style)).render
