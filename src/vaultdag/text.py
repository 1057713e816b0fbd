"""Comparing and printing users' text."""

import re
import sys
from unicodedata import normalize

_UNPRINTABLE = "[\x00-\x08\x0a-\x1f\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069\ud800-\udfff]"


def nfc(text: str) -> str:
    return text if text.isascii() else normalize("NFC", text)


def tidy(text: str) -> str:
    """A name as Obsidian stores it: composed, with no-break spaces as spaces."""
    return (
        text
        if text.isascii()
        else normalize("NFC", text).replace("\xa0", " ").replace("\u202f", " ")
    )


def fold(text: str) -> str:
    """The form in which two names are the same name."""
    return text.lower() if text.isascii() else tidy(text).lower()


def printable(line: str) -> str:
    """One line that a terminal shows and cannot obey."""
    if line.isprintable():
        return line
    return re.sub(_UNPRINTABLE, lambda found: found[0].encode("unicode_escape").decode(), line)


def command_line(words: list[str]) -> str:
    """As the user's shell would read it. cmd.exe knows only double quotes, and no name there holds one."""
    import shlex

    if sys.platform != "win32":
        return shlex.join(words)
    return " ".join(word if re.fullmatch(r"[\w./:\\-]+", word) else f'"{word}"' for word in words)


def counted(count: int, noun: str, plural: str = "") -> str:
    return f"{count:,} {noun if count == 1 else plural or noun + 's'}"


def listed(names: list[str] | tuple[str, ...], most: int = 3) -> str:
    """`a, b, c and 4 more`."""
    rest = f" and {len(names) - most:,} more" if len(names) > most else ""
    return ", ".join(names[:most]) + rest
