"""Finding the values in a `.env` file, which are all taken for secrets."""

import re
from collections.abc import Iterator

from vaultdag.masking.lines import Span, split_lines
from vaultdag.syntax.file_names import name_of
from vaultdag.text import fold

# What is shown of a line: a comment up to any `=` in it, or else a setting's name.
_COMMENT = r"#[^=\n]*+=?"
_NAME = r"(?:export[ \t]++)?[\w.-]++[ \t]*+=(?!=)[ \t]*+"
# A value in quotes may have many lines. One that is never closed runs to the end of the file.
_QUOTED = r"""(?:"(?:[^"\\]|\\[\s\S])*+|'[^']*+|`[^`]*+)"""
# A comment, a setting, or a line that is neither. The one group that matches is the value.
_LINE = re.compile(rf"(?m)^[ \t\ufeff]*+(?:{_COMMENT}(.*)|{_NAME}({_QUOTED}?.*)|(.*))")


def is_dotenv(path: str) -> bool:
    """Return whether a file has a name such as `.env`, `.env.local` or `prod.env`."""
    name = fold(name_of(path))
    return name.startswith(".env") or name.endswith(".env")


def find_dotenv_values(text: str) -> Iterator[Span]:
    """Yield the span of each value, even one that is commented out, and of each stray line."""
    for match in _LINE.finditer(text):
        start, end = match.span(match.lastindex or 0)
        for line in split_lines(text[start:end], start):
            yield line.span_from(0)
