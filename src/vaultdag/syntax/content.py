"""A note's content, and the four classes of change to it.

These types are apart from `reduction` and `change_class` because they need no parser.
"""

import hashlib
import re
from collections.abc import Collection, Container
from enum import StrEnum
from typing import NamedTuple

DIGEST_LENGTH = 32  # hexadecimal digits
# The word in `vaultdag-ignore` that retires a note, alone or among the names of rules.
RETIRING_WORD = re.compile(r"(?i)(?<![\w-])stale(?![\w-])")


class ChangeClass(StrEnum):
    """What sort of edit separates two versions of some content."""

    FORMATTING = "formatting"  # the text renders the same
    LINKS = "links"  # only where links point
    PROPERTIES = "properties"  # the body is the same
    CONTENT = "content"  # anything else, and anything in doubt


TRIVIAL_CLASSES = (ChangeClass.FORMATTING, ChangeClass.LINKS, ChangeClass.PROPERTIES)


class Content(NamedTuple):
    """What is left of a note, or of a part of one, when housekeeping is taken out."""

    properties: str  # sorted `name: JSON` lines
    body: str

    @classmethod
    def decode(cls, data: bytes) -> "Content":
        """Return the content that `encode` turned into these bytes."""
        properties, _, body = data.decode("utf-8", "surrogatepass").partition("\0")
        return cls(properties, body)

    def encode(self) -> bytes:
        """Return the bytes that are stored and hashed: the properties, a NUL, and the body."""
        return f"{self.properties}\0{self.body}".encode("utf-8", "surrogatepass")

    @property
    def digest(self) -> str:
        """The hash of this content that the ledger records."""
        return hashlib.sha256(self.encode()).hexdigest()[:DIGEST_LENGTH]

    @property
    def text(self) -> str:
        """The content laid out as a note, for people to read in a diff."""
        return f"---\n{self.properties}---\n{self.body}" if self.properties else self.body


class Recipe(NamedTuple):
    """What a vault's settings and declarations leave out of its notes' content."""

    ignored_properties: Collection[str] = ()  # left out whole
    input_properties: Collection[str] = ()  # their links, paths and keys are left out
    keys: Container[str] = ()  # the keys of the vault's declared nodes
    ignored_sections: Collection[str] = ()  # headings, left out with all that is under them
