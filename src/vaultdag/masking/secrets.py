"""Masking text that is shaped like a key, a token or a password."""

import re
from typing import NamedTuple

from vaultdag.diffs.diff import MASK

# Names that nearly always label a secret.
_STRONG_NAME = (
    r"pass(?:word|wd|phrase|code)|(?<![a-z])(?:pwd|pw)(?![a-z])|credentials?|seed phrase|_key"
    r"|(?:api|access|private|secret|licen[sc]e|auth|recovery|encryption|signing)[ _-]?key"
)
# Names that are also ordinary words, as in "ski pass".
_WEAK_NAME = r"(?<![a-z])(?:pass|pin)(?![a-z])|secret|token"

# A quick first test, on lower-case text. Every pattern in this module needs one of these, and
# most text has none.
_MAY_HOLD_A_SECRET = re.compile(
    r"pass|p(?:w|in)|secret|token|credential|key|seed|bearer|auth|://|hooks|-u|eyj|[\w+/-]{19}"
)

# A name and its value, as in `password: x`, `**PIN (bank)** = x` or `token for the API => x`.
_ASSIGNMENT = re.compile(
    rf"(?i)(?:{_STRONG_NAME}|(?P<weak>{_WEAK_NAME}))[\w.-]{{0,40}}+"
    r"(?: ?\([^()\n]{0,40}+\)| (?:for|to|of) [\w .-]{1,40}+)?"  # what it is for
    r"""["'*_`]{0,3}+[ \t]*+(?::=|::|=>|[:=：|>])[*_]{0,2}+[ \t]*+"""  # the sign, and any markup
    r"(?:\n[ \t]*+(?:- )?)?(?P<value>\S.*)"  # the value, which may be on the next line
)
# What stands before a weak name that is an ordinary word: an open link, or a word such as "ski".
_EVERYDAY_LEAD_IN = re.compile(
    r"(?i)(?:\[\[[^\]]*|\b(?:ski|bus|day|season|rail|lift|boarding|mountain|first|second|third"
    r"|final|last|press|per|each|a|an|safety|rolling|bowling|hair|map|open|trade|design|next)"
    r"[ \t]+)\Z"
)
_LEAD_IN_LENGTH = 80  # how many characters before a name are searched for one
# A word of 8 characters with a letter and a digit in it, or any word of 20.
_SECRET_SHAPED = re.compile(r"(?=\S{8})(?=\S*\d)(?=\S*[A-Za-z])|\S{20}")
# An everyday value is searched for secrets in its turn, unless it is this long. That bounds the
# depth of the recursion.
_MAX_SEARCHED_VALUE = 2000

# Secrets that are known by their shape or their setting. In each, group 1 is what gets masked.
_KNOWN_SHAPES = [
    re.compile(pattern)
    for pattern in (
        # "the password is x"
        r"(?i)(?:pass(?:word|phrase|code)|token|api[ _-]?key)[ \t]++(?:is|was)[ \t]++(\S+)",
        # --password x
        rf"(?i)--[\w-]{{0,20}}?(?:{_STRONG_NAME}|{_WEAK_NAME})[ \t]++(\S+)",
        # curl -u name:x
        r"(?:-u|--user)[ \t=]++[^\s:]++:(\S+)",
        # An HTTP header
        r"(?i)\b(?:bearer|authorization:[ \t]*+\w++)[ \t]++([\w.~+/=-]{8,})",
        # scheme://name:x@host, but not a port
        r"://[^\s/:@]*+:(?!\d++/)(\S{1,200})@",
        # A signed address
        r"(?i)[?&](?:key|sig|signature|auth)=([^\s&)]{8,})",
        # A Slack webhook
        r"hooks\.slack\.com/services/(\S+)",
        # A token with the prefix of a well-known service
        r"\b((?:gh[pousr]_|github_pat_|glpat-|sk-|[sr]k_(?:live|test)_|xox[abeprs]-|npm_|pypi-"
        r"|hf_|AIza)[\w-]{16,})",
        # An AWS access key
        r"\b((?:AKIA|ASIA)[0-9A-Z]{16})\b",
        # A JSON web token
        r"(?<![\w-])(eyJ[\w-]{8,}+\.[\w-]{8,}+\.[\w-]*+)",
        # A long hexadecimal number
        r"(?<![A-Za-z0-9])([0-9a-fA-F]{32,}+)(?![A-Za-z0-9])",
    )
]

# 32 or more characters of base64, which are masked if they look random.
_LONG_RUN = re.compile(r"(?<![A-Za-z0-9])[A-Za-z0-9][A-Za-z0-9+/_-]{31,}+={0,2}")
# Random text changes between capitals, small letters and digits at least this often, in characters.
_RANDOM_PIECE_LENGTH = 3.3

_PRIVATE_KEY = re.compile(
    r"(?s)-----BEGIN [A-Z ]*PRIVATE KEY[A-Z ]*-----(?P<lines>.*?)(?=-----END|\Z)"
)
# A name on a line of its own, over a list or an indented block of text.
_NAMED_BLOCK = re.compile(
    rf"(?im)(?:{_STRONG_NAME}|^[ \t#*]*+(?:{_WEAK_NAME}))s?[*_]{{0,2}}+:[*_]{{0,2}}+[ \t]*+"
    r"(?:[|>][-+]?)?\n(?P<lines>(?:(?:[ \t]++|[-*] )\S.*+\n?)++)"
)
# A line that has text. Group 1 is its indentation and bullet.
_LINE_WITH_TEXT = re.compile(r"(?m)^([ \t]*+(?:[-*] )?)\S.*")

# The heading of a column of secrets: a strong name anywhere, or a weak one after at most one word.
_SECRET_COLUMN = re.compile(
    rf"(?i){_STRONG_NAME}|\A[\W_]*+(?:\w+[ _-])?(?:{_WEAK_NAME})s?[\W_]*+\Z"
)
# The first line of a spreadsheet's export: short cells between commas, semicolons or tabs.
_EXPORT_HEADER = re.compile(r"(?:[\w\" .-]{0,30}+(?P<separator>[,;\t]))++[\w\" .-]{0,30}+")
# The line of dashes under a Markdown table's header.
_DIVIDER = re.compile(r"[ \t>]*+\|?[ \t]*+:?-++:?[ \t]*+(?:\|[ \t:|-]*+)?")
_PIPE = "|"


def mask_secrets(text: str) -> str:
    """Return the text with whatever looks like a secret replaced by `MASK`.

    Every line stays a line. Pass a whole file where you can, since a table's header says which
    cells of the rows below it are secret.
    """
    if not _MAY_HOLD_A_SECRET.search(text.lower()):
        return text
    if "PRIVATE KEY" in text:
        text = _PRIVATE_KEY.sub(_mask_lines, text)
    text = _NAMED_BLOCK.sub(_mask_lines, text)
    text = _mask_tables(text)
    text = _ASSIGNMENT.sub(_mask_assignment, text)
    for pattern in _KNOWN_SHAPES:
        text = pattern.sub(lambda match: _replace_group(match, 1, MASK), text)
    return _LONG_RUN.sub(_mask_if_random, text)


def _replace_group(match: re.Match[str], group: int | str, replacement: str) -> str:
    """Return the text of a match, with one of its groups replaced."""
    before = match.string[match.start() : match.start(group)]
    after = match.string[match.end(group) : match.end()]
    return before + replacement + after


def _mask_lines(match: re.Match[str]) -> str:
    """Return the text of a match, with each line of its group `lines` masked after the bullet."""
    return _replace_group(match, "lines", _LINE_WITH_TEXT.sub(rf"\1{MASK}", match["lines"]))


def _mask_assignment(match: re.Match[str]) -> str:
    """Return a name and its value with the value masked, unless they are everyday words."""
    value = match["value"]
    if _is_everyday(match) and len(value) < _MAX_SEARCHED_VALUE:
        return _replace_group(match, "value", mask_secrets(value))
    return _replace_group(match, "value", MASK)


def _is_everyday(assignment: re.Match[str]) -> bool:
    """Return whether an assignment is ordinary writing, such as "ski pass: 40 euros"."""
    if not assignment["weak"]:
        return False
    start = assignment.start()
    lead_in = assignment.string[max(0, start - _LEAD_IN_LENGTH) : start].rpartition("\n")[2]
    if not _EVERYDAY_LEAD_IN.search(lead_in):
        return False
    value_within_link = assignment["value"].partition("]]")[0]
    return not _SECRET_SHAPED.match(value_within_link)


def _mask_if_random(match: re.Match[str]) -> str:
    """Return `MASK` if a run of characters looks random, and otherwise the run itself.

    Words, paths and dates change between capitals, small letters and digits far less often.
    """
    run = match[0]
    pieces = re.findall(r"[A-Z]?[a-z]+|[A-Z]+|\d+", run)
    changes_often = len(pieces) * _RANDOM_PIECE_LENGTH > len(run)
    has_both_cases = re.search("[a-z]", run) and re.search("[A-Z]", run)
    return MASK if changes_often and has_both_cases else run


class _SecretTable(NamedTuple):
    """A table that has a column of secrets."""

    separator: str  # the character between its cells
    width: int  # how many cells its header has
    secret_columns: set[int]


def _mask_tables(text: str) -> str:
    """Mask the cells under a heading such as Password, in a Markdown table or a CSV export."""
    lines = text.split("\n")
    result = []
    table = None
    for line, below in zip(lines, [*lines[1:], ""], strict=True):
        if _PIPE in line and _PIPE in below and _DIVIDER.fullmatch(below):
            table = _read_header(line, _PIPE)
        elif table is None:
            table = _read_export_header(line, below)
        elif not line.strip():
            table = None
        elif not _DIVIDER.fullmatch(line):
            line = _mask_row(line, table)
        result.append(line)
    return "\n".join(result)


def _read_export_header(line: str, below: str) -> _SecretTable | None:
    """Return the table that a line begins, if it heads a CSV export with a column of secrets."""
    header = _EXPORT_HEADER.fullmatch(line)
    if header is None:
        return None
    separator = header["separator"]
    if below.count(separator) < line.count(separator):
        return None
    return _read_header(line, separator)


def _read_header(line: str, separator: str) -> _SecretTable | None:
    """Return the table under a header, or None if none of its columns holds secrets."""
    # A longer cell is more likely a piece of a sentence than a heading.
    max_words = 4 if separator == _PIPE else 2
    cells = _split_cells(line, separator)
    secret_columns = {
        column
        for column, cell in enumerate(cells)
        if len(cell.split()) <= max_words and _SECRET_COLUMN.search(cell)
    }
    return _SecretTable(separator, len(cells), secret_columns) if secret_columns else None


def _split_cells(line: str, separator: str) -> list[str]:
    """Return the cells of a row. In Markdown, an escaped pipe is part of its cell."""
    if separator == _PIPE:
        return re.split(r"(?<!\\)\|", line.strip(" \t>").strip(_PIPE))
    return line.split(separator)


def _mask_row(line: str, table: _SecretTable) -> str:
    """Return a row with the cells in the table's secret columns masked."""
    cells = _split_cells(line, table.separator)
    secret_columns = table.secret_columns
    if len(cells) != table.width:
        # A separator inside a cell shifts the rest, so no later cell can be trusted.
        first = min(*secret_columns, len(cells) - 1)
        secret_columns = set(range(first, len(cells)))
    is_markdown = table.separator == _PIPE
    for column in secret_columns:
        cells[column] = f" {MASK} " if is_markdown else MASK
    row = table.separator.join(cells)
    return f"|{row}|" if is_markdown else row
