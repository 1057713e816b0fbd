"""Putting users' text into Markdown that vaultdag writes, so that it stays plain text."""

import re

from vaultdag.syntax.file_names import without_md
from vaultdag.text import make_printable

# What Markdown or Obsidian could act on, with Dataview's `::` and the `:/` of a bare URL.
_SPECIAL = r"[\\`*_\[\]<>#|$%~^=&!{}]|(?<=:):|(?<=:)/"
# The second character of `<%` or `%%`.
_ACTIVE_PERCENT = "(?<=[<%])%"
_ZERO_WIDTH_SPACE = "\u200b"
# A character that could end a wikilink or act inside one, a hidden file or folder, or a folder.
_UNSAFE_IN_WIKILINK = r"[#|^\[\]`$%<\\*]|\A\.|/\.|/\Z"
_SHORTEST_FENCE = 3


def escape_markdown(text: str) -> str:
    """Return text as one line of Markdown that shows exactly that text."""
    return re.sub(_SPECIAL, r"\\\g<0>", make_printable(text))


def format_code_block(text: str, language: str) -> list[str]:
    """Return the lines of a fenced code block that shows text.

    Even there Templater runs `<% … %>` and `%%` opens a comment, so both are broken up invisibly.
    """
    longest_run = max((len(run) for run in re.findall("`+", text)), default=0)
    fence = "`" * max(_SHORTEST_FENCE, longest_run + 1)
    lines = [
        re.sub(_ACTIVE_PERCENT, f"{_ZERO_WIDTH_SPACE}%", make_printable(line))
        for line in text.removesuffix("\n").split("\n")
    ]
    return [fence + language, *lines, fence]


def format_wikilink(path: str, shown: str | None = None) -> str | None:
    """Return a wikilink to a file, or None if a link cannot safely name it.

    `shown` goes between the brackets in place of the path.
    """
    if re.search(_UNSAFE_IN_WIKILINK, path) or not path.isprintable():
        return None
    return f"[[{shown or without_md(path)}]]"
