"""Colour for a terminal. Whatever passes through here is made safe to print."""

from collections.abc import Callable, Iterator
from functools import cache

from vaultdag.text import printable

Paint = Callable[..., str]  # some text, and its style if it has one
Command = Callable[..., str]  # words to a command line that the user can paste
Lines = Iterator[str]

STYLES = {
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


def plain(text: str, style: str = "") -> str:
    return text if text.isprintable() else printable(text)


def coloured(text: str, style: str = "") -> str:
    return _painter(style)(printable(text))


@cache
def _painter(style: str) -> Callable[[str], str]:
    from rich.style import Style

    return Style.parse(STYLES.get(style, style) or "none").render
