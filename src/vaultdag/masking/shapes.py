"""Finding the secrets that are known by their shape or their setting, and need no label."""

import re
from bisect import bisect_right
from collections.abc import Iterator

from vaultdag.masking.lines import Span, cover_lines, split_lines

# Secrets that are known by where they stand. In each, group 1 is the secret. Each begins with a
# plain character and only then looks behind it, which makes the search several times quicker.
_CONTEXTS = [
    re.compile(pattern)
    for pattern in (
        # curl -u name:x
        r"-(?<![\w-]-)(?:u|-user)[ \t=]++[^\s:]{1,200}+:(\S+)",
        # An HTTP header: `Bearer x`, or `Authorization: Basic x`
        r"[Bb](?<!\w.)(?i:earer)[ \t]++([\w.~+/=-]{8,})",
        r":(?<=\b(?i:authorization):)[ \t]*+\w++[ \t]++([\w.~+/=-]{8,})",
        # scheme://name:x@host, but not a port
        r"://[^\s/:@]*+:(?!\d++/)(\S{1,200})@",
        # A signed address
        r"(?i)[?&](?:(?:\w{1,20}_)?(?:token|secret)|key|sig|signature|auth)=([^\s&)]{8,})",
        # A Slack webhook
        r"hooks\.slack\.com/services/(\S+)",
    )
]
# Every secret that is known by its spelling lies within a stretch like this, and little else does.
_LONG_STRETCH = re.compile(r"(?<![\w.+/=-])[\w.+/=-]{19,}+")
# Secrets that are known by how they are spelled.
_SPELLINGS = [
    re.compile(pattern)
    for pattern in (
        # A token with the prefix of a well-known service
        r"\b(?:gh[pousr]_|github_pat_|glpat-|sk-|[sr]k_(?:live|test)_|xox[abeprs]-|npm_|pypi-"
        r"|hf_|AIza)[\w-]{16,}",
        # An AWS access key
        r"\b(?:AKIA|ASIA)[0-9A-Z]{16}\b",
        # A JSON web token
        r"(?<![\w-])eyJ[\w-]{8,}+\.[\w-]{8,}+\.[\w-]*+",
        # A long hexadecimal number
        r"(?<![A-Za-z0-9])[0-9a-fA-F]{32,}+(?![A-Za-z0-9])",
    )
]
# 32 or more characters of base64, which are a secret if they look random.
_LONG_RUN = re.compile(r"(?<![A-Za-z0-9])[A-Za-z0-9][A-Za-z0-9+/_-]{31,}+={0,2}")
_PRIVATE_KEY = re.compile(
    r"(?s)-----BEGIN [A-Z ]{0,40}PRIVATE KEY[A-Z ]*+-----(.*?)(?=-----END|\Z)"
)

# What may be a file's name: a wikilink, a link's destination in the vault, or a run such as a path.
_NAME_OR_RUN = re.compile(
    r"(?P<link>\[\[[^\[\]\n]++\]\]|\]\([^\[()\n:]++\))|[^\s\"'`<>()\[\]|,;=?&#*]++"
)
# The end of a file's name, and any punctuation after it.
_EXTENSION = re.compile(r"\.(?:[a-z][a-z0-9]{0,4}|[A-Z]{3,4}|canvas|excalidraw)[.:!]?\Z")

_WORD = re.compile(r"\S+")
_PUNCTUATION = "\"'`*_()[]{}<>,.;:!?|=“”‘’"
# A stretch of small letters with its capital, of capitals, or of digits.
_PIECE = re.compile(r"[A-Z]?[a-z]+|[A-Z]+|\d+")
# Random text changes between capitals, small letters and digits at least this often, in characters.
_RANDOM_PIECE_LENGTH = 3.3
# What no ordinary word, number or date has in it.
_UNLIKE_A_WORD = re.compile(
    r"""
    (?<![A-Za-z0-9]) (?=[A-Za-z0-9]{6}) (?!\d++[A-Za-z]++(?!\d))  # six mixed, but not `100000th`
        (?: [A-Za-z]++\d | \d++[A-Za-z] )
    | \d{10}
    | [A-Za-z][!@$%^]++[A-Za-z0-9]  # a symbol among letters
    | [b-df-hj-np-tv-xz]{7}         # more consonants than can be said
    | [a-z]{24} | [A-Z]{24}
    """,
    re.VERBOSE,
)
_MIN_RANDOM_LENGTH = 6


def find_by_context(text: str) -> Iterator[Span]:
    """Yield the secrets that are known by where they stand, such as those in an address."""
    for pattern in _CONTEXTS:
        for match in pattern.finditer(text):
            yield match.span(1)
    for match in _PRIVATE_KEY.finditer(text):
        yield from cover_lines(split_lines(match[1], match.start(1)))


def find_key_spellings(text: str) -> Iterator[Span]:
    """Yield whatever is spelled like a key. Some may be the names of files."""
    for stretch in _LONG_STRETCH.finditer(text):
        for pattern in _SPELLINGS:
            for match in pattern.finditer(text, *stretch.span()):
                yield match.span()
        for match in _LONG_RUN.finditer(text, *stretch.span()):
            if _is_jumbled(match[0]):
                yield match.span()


def find_random_words(text: str, span: Span) -> Iterator[Span]:
    """Yield each word within a span that looks random, bare of punctuation. No address does."""
    for match in _WORD.finditer(text, *span):
        word = match[0].strip(_PUNCTUATION)
        if "://" not in word and looks_random(word):
            start = match.start() + match[0].index(word)
            yield start, start + len(word)


def looks_random(word: str) -> bool:
    """Return whether a word looks made up, as `hunter2` does, and not like language or a number."""
    if len(word) < _MIN_RANDOM_LENGTH:
        return False
    return _UNLIKE_A_WORD.search(word) is not None or _is_jumbled(word)


def drop_file_names(text: str, spans: list[Span]) -> list[Span]:
    """Return those of the spans that do not begin within the name of a file."""
    if not spans:
        return []
    names = [
        match.span()
        for match in _NAME_OR_RUN.finditer(text)
        if match["link"] or _EXTENSION.search(match[0])
    ]
    edges = [edge for name in names for edge in name]
    # Starts and ends take turns, so an even position lies outside every name.
    return [span for span in spans if bisect_right(edges, span[0]) % 2 == 0]


def _is_jumbled(run: str) -> bool:
    """Return whether a run changes between capitals, small letters and digits as words do not."""
    pieces = _PIECE.findall(run)
    has_both_cases = run not in (run.lower(), run.upper())
    changes_often = len(pieces) > 3 and len(pieces) * _RANDOM_PIECE_LENGTH > len(run)
    return has_both_cases and changes_often
