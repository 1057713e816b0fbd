"""Masking text that is shaped like a key, a token or a password."""

import re

MASK = "•••"

_NAME = (
    r"pass(?:word|wd|phrase|code)|(?<![a-z])(?:pass|pwd|pw|pin)(?![a-z])|secret|token|credentials?"
    r"|(?:api|access|private|secret|licen[sc]e|auth|recovery|encryption|signing)[ _-]?key|_key|seed phrase"
)
# In each pattern the group is what gets masked.
_PATTERNS = [
    re.compile(pattern)
    for pattern in (
        rf"""(?i)(?:{_NAME})[\w.-]{{0,40}}+(?: ?\([^()\n]{{0,40}}+\)| (?:for|to|of) [\w .-]{{1,40}}+)?"""
        r"""["'*_`]{0,3}+[ \t]*+(?::=|::|=>|[:=：|>])[*_]{0,2}+[ \t]*+(?:\r?\n[-+ ]?[ \t]*+(?:- )?)?(\S.*)""",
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
_SUSPECT = re.compile(
    r"pass|p(?:w|in)|secret|token|credential|key|seed|bearer|auth|://|hooks|-u|eyj|[\w+/-]{19}"
)
_LONG_RUN = re.compile(r"(?<![A-Za-z0-9])[A-Za-z0-9][A-Za-z0-9+/_-]{31,}+={0,2}")
_PRIVATE_KEY = re.compile(r"(?s)(-----BEGIN [A-Z ]*PRIVATE KEY[A-Z ]*-----)(.*?)(?=-----END|\n@@|\Z)")
_TABLE = re.compile(r"(?m)(?:^[-+ ]?[ \t]*+\|.*+\n?)++")
_KEY_TAIL = re.compile(r"(?m)^([-+ ]?)[A-Za-z0-9+/=]++(?=\r?\n[-+ ]?-----END [A-Z ]*PRIVATE KEY)")


def masked(text: str) -> str:
    """Lines stay lines, so a masked diff is still a diff."""
    if not _SUSPECT.search(text.lower()):
        return text
    if "PRIVATE KEY" in text:
        text = _PRIVATE_KEY.sub(lambda found: found[1] + re.sub(r"[A-Za-z0-9][^\n]*", MASK, found[2]), text)
        text = _KEY_TAIL.sub(rf"\1{MASK}", text)
    text = _TABLE.sub(_masked_columns, text)
    for pattern in _PATTERNS:
        text = pattern.sub(_masked_group, text)
    return _LONG_RUN.sub(lambda found: MASK if _looks_random(found[0]) else found[0], text)


def _masked_group(found: re.Match[str]) -> str:
    start, end = (offset - found.start() for offset in found.span(1))
    return found[0][:start] + MASK + found[0][end:]


def _masked_columns(table: re.Match[str]) -> str:
    """The cells under a heading such as Password."""
    rows = [row.split("|") for row in table[0].split("\n")]
    secret = {index for index, cell in enumerate(rows[0]) if re.search(f"(?i){_NAME}", cell)}
    for row in rows[2:] if len(rows) > 2 and "--" in "".join(rows[1]) else ():
        row[:] = [f" {MASK} " if index in secret else cell for index, cell in enumerate(row)]
    return "\n".join(map("|".join, rows))


def _looks_random(run: str) -> bool:
    """Words, paths and dates change between capitals, small letters and digits far less often."""
    pieces = re.findall(r"[A-Z]?[a-z]+|[A-Z]+|\d+", run)
    return len(pieces) * 3.3 > len(run) and all(re.search(kind, run) for kind in ("[a-z]", "[A-Z]"))
