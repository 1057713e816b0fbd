"""A note's content, and the four classes of change to it. These need no parser, unlike `reducing`."""

import hashlib
from collections.abc import Collection, Container
from typing import NamedTuple

FORMATTING, LINKS, PROPERTIES = TRIVIAL = ("formatting", "links", "properties")
CONTENT = "content"
DIGEST_LENGTH = 32


class Content(NamedTuple):
    properties: str
    body: str

    @classmethod
    def decode(cls, data: bytes) -> "Content":
        properties, _, body = data.decode("utf-8", "surrogatepass").partition("\0")
        return cls(properties, body)

    def encode(self) -> bytes:
        return f"{self.properties}\0{self.body}".encode("utf-8", "surrogatepass")

    @property
    def digest(self) -> str:
        return hashlib.sha256(self.encode()).hexdigest()[:DIGEST_LENGTH]

    @property
    def text(self) -> str:
        """For people to read, in a diff."""
        return f"---\n{self.properties}---\n{self.body}" if self.properties else self.body


class Recipe(NamedTuple):
    """What a vault's settings and declarations leave out of its notes' content."""

    ignored: Collection[str] = ()  # properties
    listing: Collection[str] = ()  # the input properties
    keys: Container[str] = ()  # of declared nodes
