"""Masking text that is shaped like a key, a token or a password."""

import re

from vaultdag.diffs.diff import MASK

_STRONG = (
    r"pass(?:word|wd|phrase|code)|(?<![a-z])(?:pwd|pw)(?![a-z])|credentials?|seed phrase|_key"
    r"|(?:api|access|private|secret|licen[sc]e|auth|recovery|encryption|signing)[ _-]?key"
)
_WEAK = r"(?<![a-z])(?:pass|pin)(?![a-z])|secret|token"  # also ordinary words, as in "ski pass"
_NAME = f"{_STRONG}|{_WEAK}"
_ASSIGNMENT = re.compile(
    rf"""(?i)(?:{_STRONG}|(?P<weak>{_WEAK}))[\w.-]{{0,40}}+(?: ?\([^()\n]{{0,40}}+\)"""
    rf"""| (?:for|to|of) [\w .-]{{1,40}}+)?"""
    r"""["'*_`]{0,3}+[ \t]*+(?::=|::|=>|[:=：|>])[*_]{0,2}+[ \t]*+(?:\n[ \t]*+(?:- )?)?(?P<value>\S.*)"""
)
_EVERYDAY = re.compile(
    r"(?i)(?:\[\[[^\]]*|\b(?:ski|bus|day|season|rail|lift|boarding|mountain|first|second|third|final|last|press"
    r"|per|each|a|an|safety|rolling|bowling|hair|map|open|trade|design|next)[ \t]+)\Z"
)
_SECRET_SHAPED = r"(?=\S{8})(?=\S*\d)(?=\S*[A-Za-z])|\S{20}"
# In each pattern the group is what gets masked.
_PATTERNS = [
    re.compile(pattern)
    for pattern in (
        r"(?i)(?:pass(?:word|phrase|code)|token|api[ _-]?key)[ \t]++(?:is|was)[ \t]++(\S+)",
        rf"(?i)--[\w-]{{0,20}}?(?:{_NAME})[ \t]++(\S+)",
        r"(?:-u|--user)[ \t=]++[^\s:]++:(\S+)",
        r"(?i)\b(?:bearer|authorization:[ \t]*+\w++)[ \t]++([\w.~+/=-]{8,})",
        r"://[^\s/:@]*+:(?!\d++/)(\S{1,200})@",
        r"(?i)[?&](?:key|sig|signature|auth)=([^\s&)]{8,})",
        r"hooks\.slack\.com/services/(\S+)",
        r"\b((?:gh[pousr]_|github_pat_|glpat-|sk-|[sr]k_(?:live|test)_|xox[abeprs]-|npm_|pypi-|hf_|AIza)[\w-]{16,})",
        r"\b((?:AKIA|ASIA)[0-9A-Z]{16})\b",
        r"(?<![\w-])(eyJ[\w-]{8,}+\.[\w-]{8,}+\.[\w-]*+)",
        r"(?<![A-Za-z0-9])([0-9a-fA-F]{32,}+)(?![A-Za-z0-9])",
    )
]
# Every pattern here needs one of these, and most text has none.
_SUSPECT = (
    r"pass|p(?:w|in)|secret|token|credential|key|seed|bearer|auth|://|hooks|-u|eyj|[\w+/-]{19}"
)
_LONG_RUN = re.compile(r"(?<![A-Za-z0-9])[A-Za-z0-9][A-Za-z0-9+/_-]{31,}+={0,2}")
_PRIVATE_KEY = re.compile(r"(?s)(-----BEGIN [A-Z ]*PRIVATE KEY[A-Z ]*-----)(.*?)(?=-----END|\Z)")
# A name on a line of its own, over a list or a block of text.
_BLOCK = re.compile(
    rf"(?im)(?:{_STRONG}|^[ \t#*]*+(?:{_WEAK}))s?[*_]{{0,2}}+:[*_]{{0,2}}+[ \t]*+"
    r"(?:[|>][-+]?)?\n((?:(?:[ \t]++|[-*] )\S.*+\n?)++)"
)
_SECRET_COLUMN = re.compile(rf"(?i){_STRONG}|\A[\W_]*+(?:\w+[ _-])?(?:{_WEAK})s?[\W_]*+\Z")
_EXPORTED_HEADING = re.compile(r"(?:[\w\" .-]{0,30}+([,;\t]))++[\w\" .-]{0,30}+")
_DIVIDER = re.compile(r"[ \t>]*+\|?[ \t]*+:?-++:?[ \t]*+(?:\|[ \t:|-]*+)?")


def masked(text: str) -> str:
    """Lines stay lines. Give it a whole file, since a table's heading speaks for every row."""
    if not re.search(_SUSPECT, text.lower()):
        return text
    if "PRIVATE KEY" in text:
        text = _PRIVATE_KEY.sub(lambda found: found[1] + _every_line(found[2]), text)
    text = _BLOCK.sub(
        lambda found: found[0][: found.start(1) - found.start()] + _every_line(found[1]), text
    )
    text = "\n".join(_masked_columns(text.split("\n")))
    text = _ASSIGNMENT.sub(_masked_value, text)
    for pattern in _PATTERNS:
        text = pattern.sub(lambda found: _masked_group(found, 1), text)
    return _LONG_RUN.sub(lambda found: MASK if _looks_random(found[0]) else found[0], text)


def _every_line(text: str) -> str:
    return re.sub(r"(?m)^([ \t]*+(?:[-*] )?)\S.*", rf"\1{MASK}", text)


def _masked_group(found: re.Match[str], group: int | str) -> str:
    start, end = (offset - found.start() for offset in found.span(group))
    return found[0][:start] + MASK + found[0][end:]


def _masked_value(found: re.Match[str]) -> str:
    before = found.string[max(0, found.start() - 80) : found.start()].rpartition("\n")[2]
    is_everyday = found["weak"] and _EVERYDAY.search(before)
    if is_everyday and not re.match(_SECRET_SHAPED, found["value"].partition("]]")[0]):
        start = found.start("value") - found.start()
        return found[0][:start] + (masked(found["value"]) if len(found["value"]) < 2000 else MASK)
    return _masked_group(found, "value")


def _masked_columns(lines: list[str]) -> list[str]:
    """The cells under a heading such as Password, in a Markdown table or a spreadsheet's export."""
    separator, columns, width = "", set[int](), 0
    for number, line in enumerate(lines):
        below = lines[number + 1] if number + 1 < len(lines) else ""
        if "|" in line and "|" in below and _DIVIDER.fullmatch(below):
            separator = "|"
        elif not columns and below and (found := _EXPORTED_HEADING.fullmatch(line)):
            separator = found[1] if below.count(found[1]) >= line.count(found[1]) else ""
        elif columns and line.strip():
            lines[number] = (
                line if _DIVIDER.fullmatch(line) else _masked_row(line, separator, columns, width)
            )
            continue
        else:
            separator = ""
        cells = _cells(line, separator) if separator else []
        most_words, width = 4 if separator == "|" else 2, len(cells)
        short = (number for number, cell in enumerate(cells) if len(cell.split()) <= most_words)
        columns = {number for number in short if _SECRET_COLUMN.search(cells[number])}
    return lines


def _cells(line: str, separator: str) -> list[str]:
    if separator == "|":
        return re.split(r"(?<!\\)\|", line.strip(" \t>").strip("|"))
    return line.split(separator)


def _masked_row(line: str, separator: str, columns: set[int], width: int) -> str:
    cells = _cells(line, separator)
    if (
        len(cells) != width
    ):  # a separator inside a cell shifts the rest, so no later cell can be trusted
        columns = set(range(min(min(columns), len(cells) - 1), len(cells)))
    mask = f" {MASK} " if separator == "|" else MASK
    shown = [mask if number in columns else cell for number, cell in enumerate(cells)]
    return f"|{'|'.join(shown)}|" if separator == "|" else separator.join(shown)


def _looks_random(run: str) -> bool:
    """Words, paths and dates change between capitals, small letters and digits far less often."""
    pieces = re.findall(r"[A-Z]?[a-z]+|[A-Z]+|\d+", run)
    return len(pieces) * 3.3 > len(run) and all(re.search(kind, run) for kind in ("[a-z]", "[A-Z]"))
