"""A quick hash by which to find notes that may be duplicates."""

import re
from zlib import crc32

from vaultdag.text import nfc

# A property such as `modified`, `last-updated` or `cssclasses`, with the lines of its value.
_HOUSEKEEPING = re.compile(rb"\n(?:date|last|)[ _-]?(?:mod|updated|cssclass).*+(?:\n[ -].*+)*+")
_YAML_PUNCTUATION_TO_SPACES = bytes.maketrans(b"\"'[],-", b"      ")
_WHITE_SPACE = b" \t\r\n"


def compute_fingerprint(block: str, body: bytes) -> str:
    """Return a hash of a note's properties and body, which is empty if the body has no text.

    To be quick it ignores more than a digest does, so notes that share one must then be compared.
    """
    text = body.translate(None, _WHITE_SPACE)
    if not text:
        return ""
    if not text.isascii():
        text = nfc(text.decode()).encode()
    properties = _HOUSEKEEPING.sub(b"", b"\n" + nfc(block).encode().lower())
    words = properties.translate(_YAML_PUNCTUATION_TO_SPACES).split()
    words_in_any_order = sum(map(crc32, words))
    return f"{words_in_any_order:x} {crc32(text):x}"
