"""Comparing and printing users' text."""

import re
import sys
from collections.abc import Sequence
from unicodedata import normalize

# Control characters other than tab, line separators, changes of direction, and lone surrogates.
_UNPRINTABLE = "[\x00-\x08\x0a-\x1f\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069\ud800-\udfff]"
_SAFE_IN_CMD = r"[\w./:\\-]+"  # a word that Windows's cmd.exe reads without quotes


def nfc(text: str) -> str:
    """Return text in Unicode's composed form, in which `é` is one character."""
    return text if text.isascii() else normalize("NFC", text)


def normalize_name(text: str) -> str:
    """Return a name as Obsidian stores it: composed, with no-break spaces as plain spaces."""
    if text.isascii():
        return text
    return normalize("NFC", text).replace("\xa0", " ").replace("\u202f", " ")


def fold(text: str) -> str:
    """Return a name normalized and in lower case, the form in which names are compared."""
    return text.lower() if text.isascii() else normalize_name(text).lower()


def make_printable(line: str) -> str:
    """Return text as one line, with escapes for the characters that a terminal would obey."""
    if line.isprintable():
        return line
    return re.sub(_UNPRINTABLE, lambda match: match[0].encode("unicode_escape").decode(), line)


def format_command(words: list[str]) -> str:
    """Return a command quoted for the user's shell."""
    import shlex  # a cached run does not need it

    if sys.platform != "win32":
        return shlex.join(words)
    # cmd.exe knows only double quotes, and no file name on Windows holds one.
    return " ".join(word if re.fullmatch(_SAFE_IN_CMD, word) else f'"{word}"' for word in words)


def format_count(count: int, noun: str, plural: str | None = None) -> str:
    """Return a count with its noun, as in `1 note` or `1,200 notes`."""
    if count == 1:
        return f"1 {noun}"
    return f"{count:,} {plural or noun + 's'}"


def format_list(names: Sequence[str], most: int = 3) -> str:
    """Return the first few names and a count of the rest, as in `a, b, c and 4 more`."""
    shown = ", ".join(names[:most])
    if len(names) <= most:
        return shown
    return f"{shown} and {len(names) - most:,} more"
