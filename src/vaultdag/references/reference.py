"""One name in a query, with all that is needed to write another in its place."""

import re
from collections.abc import Callable
from enum import Enum, auto
from typing import NamedTuple

from vaultdag.syntax.links import is_url
from vaultdag.syntax.yaml_item import YamlItem
from vaultdag.text import nfc

# A link's anchor, at the start of what follows its target.
_ANCHOR = re.compile(r"\A\s*#([^|\]]*)")


class Kind(Enum):
    """What a reference names."""

    FOLDER = auto()  # `file.inFolder("Books")`
    PATH_START = auto()  # `file.path.startsWith("Books")`, which may be only part of a name
    PATH = auto()  # `file.path == "Books/Emma.md"`
    SOURCE = auto()  # Dataview's `FROM "Books"`: a folder, or else a note's path
    FILE_NAME = auto()  # `file.name == "Emma"`
    LINK = auto()  # `link("Emma")`, or Dataview's `[[Emma]]`
    TAG = auto()
    PROPERTY = auto()


class Spelling(Enum):
    """How a reference is written."""

    DOUBLE_QUOTED = auto()
    SINGLE_QUOTED = auto()
    IDENTIFIER = auto()  # `author`
    MEMBER = auto()  # the `.author` of `note.author`
    COLUMN = auto()  # a whole YAML value, such as `note.due date` under `order`
    BARE = auto()  # with no quotes or escapes, as Dataview's tags and links are


class Reference(NamedTuple):
    """A literal name in a query.

    Attributes:
        kind: What it names.
        name: The name alone, without a tag's `#`, a folder's outer slashes or a link's anchor.
        spelling: How it is written.
        span: The characters that it covers in its expression, column or Dataview query.
        before: What stands before the name within the span, such as `#` or `[[`.
        after: What stands after it, such as `/` or `#View]]`.
        item: The YAML value that holds it, if it is in a base.
        start: The offset in bytes at which it begins in its file. This and the rest are 0 for an
            expression that was given by itself.
        end: The offset at which it ends.
        line: Its line, counted from 1.
        column: Its column, counted from 1.
    """

    kind: Kind
    name: str
    spelling: Spelling
    span: tuple[int, int]
    before: str = ""
    after: str = ""
    item: YamlItem | None = None
    start: int = 0
    end: int = 0
    line: int = 0
    column: int = 0

    @property
    def anchor(self) -> str:
        """The heading or view that a link names after its `#`, or nothing."""
        match = _ANCHOR.match(self.after)
        return match[1] if match else ""

    def drop_anchor(self) -> "Reference":
        """Return this reference without any anchor."""
        return self._replace(after=_ANCHOR.sub("", self.after))


# Returns the name that a reference should have, or None to leave it. A link's may end in `#anchor`.
Rename = Callable[[Reference], str | None]


def read_reference(
    kind: Kind, text: str, spelling: Spelling, span: tuple[int, int]
) -> Reference | None:
    """Return the reference that some text makes, or None if it names nothing in the vault."""
    name = _find_name(kind, text)
    if not name or is_url(name) or has_placeholder(text):
        return None
    start = text.index(name, 2 if text.startswith("[[") and kind is Kind.LINK else 0)
    return Reference(kind, nfc(name), spelling, span, text[:start], text[start + len(name) :])


def has_placeholder(text: str) -> bool:
    """Return whether some text has a part that a template plugin is to fill in."""
    return "<%" in text or "{{" in text


def _find_name(kind: Kind, text: str) -> str:
    """Return the part of a reference's text that is the name."""
    match kind:
        case Kind.TAG:
            return text.removeprefix("#").removesuffix("/")
        case Kind.FOLDER | Kind.PATH_START | Kind.SOURCE:
            return text.strip("/")
        case Kind.LINK:
            if text.startswith("[[") and text.endswith("]]"):
                text = text[2:-2]
            address, _, _ = text.partition("|")
            target, _, _ = address.partition("#")
            return target.strip()
    return text
