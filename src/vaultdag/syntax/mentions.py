"""Finding text that may name an attachment, whether or not it is in a link."""

import re

from vaultdag.syntax.file_names import MEDIA_ENDINGS
from vaultdag.text import fold

_EXTENSIONS = [ending.removeprefix(".").encode() for ending in MEDIA_ENDINGS]
_INITIALS = bytes(extension[0] for extension in _EXTENSIONS)
# An attachment's extension. Ruling most dots out by their next letter halves the search time.
_MEDIA_ENDING = re.compile(
    rb"\.(?i:(?=[%b])(?:%b))(?![A-Za-z0-9])" % (_INITIALS, b"|".join(_EXTENSIONS))
)
_LONGEST_NAME = 765  # 255 bytes, each percent-encoded


def find_mentions(data: bytes) -> tuple[str, ...]:
    """Return each attachment's extension in a file, after as much text as a name could hold.

    Each is folded, and is given both as it is written and with its escapes decoded.
    """
    mentions: dict[str, None] = {}
    for ending in _MEDIA_ENDING.finditer(data):
        dot = ending.start()
        earliest = max(0, dot - _LONGEST_NAME)
        after_line_break = data.rfind(b"\n", earliest, dot) + 1
        after_slash = data.rfind(b"/", earliest, dot) + 1
        start = max(earliest, after_line_break, after_slash)
        text = data[start : ending.end()].decode("utf-8", "ignore")
        mentions[fold(text)] = None
        mentions[fold(_decode_escapes(text))] = None
    return tuple(mentions)


def _decode_escapes(text: str) -> str:
    """Return text with its HTML entities and percent-escapes decoded."""
    import html  # both modules are slow to import
    import urllib.parse

    return urllib.parse.unquote(html.unescape(text))
