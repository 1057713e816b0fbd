"""Users' text inside Markdown that vaultdag writes, where it must stay text."""

import re

from vaultdag.syntax.file_names import without_md
from vaultdag.text import printable

_SPECIAL = r"[\\`*_\[\]<>#|$%~^=&!{}]|(?<=:):|(?<=:)/"


def as_text(text: str) -> str:
    return re.sub(_SPECIAL, r"\\\g<0>", printable(text))


def as_code(text: str, language: str) -> list[str]:
    """The lines of a fenced block. Templater runs `<% … %>` even there, and `%%` would open a comment."""
    fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", text))])
    lines = map(printable, text.removesuffix("\n").split("\n"))
    return [fence + language, *(re.sub("(?<=[<%])%", "\u200b%", line) for line in lines), fence]


def as_wikilink(path: str, shown: str = "") -> str | None:
    """None if a link cannot safely name the file."""
    is_safe = not re.search(r"[#|^\[\]`$%<\\*]|\A\.|/\.|/\Z", path) and path.isprintable()
    return f"[[{shown or without_md(path)}]]" if is_safe else None
