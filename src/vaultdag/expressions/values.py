"""The values that an expression can have, and what an expression may ask of a vault.

Null, booleans, numbers, strings, lists and objects are Python's own. Every number is a float.
"""

from collections.abc import Mapping, Sequence
from datetime import datetime, timedelta, tzinfo
from typing import NamedTuple, Protocol


class Date(NamedTuple):
    """A moment in local time. One that was given with no time of day is shown with none."""

    moment: datetime
    has_time: bool


class Duration(NamedTuple):
    """A length of time. Months are kept apart, since how long they are depends on the date."""

    months: float
    rest: timedelta


class Regex(NamedTuple):
    """A regular expression, in JavaScript's dialect or else in Python's."""

    source: str
    flags: str
    is_javascript: bool = True


class Tag(str):
    """A string that is a tag, and so is compared without its `#` and in any letter case."""

    __slots__ = ()


class File:
    """A file of the vault. It is no tuple, so that it never equals a list of its path."""

    def __init__(self, path: str) -> None:
        self.path = path

    def __eq__(self, other: object) -> bool:
        return isinstance(other, File) and self.path == other.path

    def __hash__(self) -> int:
        return hash(self.path)


class This(File):
    """The value of `this`: a file whose members are its properties, as in `this.author`."""


class Link:
    """A link to a file that may not exist.

    `text` is its target with any `#anchor`, and `source` the file from which it is resolved.
    """

    def __init__(self, text: str, source: str, label: str | None = None) -> None:
        self.text = text
        self.source = source
        self._label = label

    @property
    def target(self) -> str:
        """The name or path of the file, without any anchor."""
        return self.text.partition("#")[0].strip()

    @property
    def label(self) -> str | None:
        """The words that it shows, if it has any of its own."""
        return self._label


Value = (
    None
    | bool
    | float
    | str
    | Date
    | Duration
    | Regex
    | File
    | Link
    | list["Value"]
    | Mapping[str, "Value"]
)


class FileStatus(NamedTuple):
    """What the file system says of a file."""

    size: int
    created: datetime
    modified: datetime


class Vault(Protocol):
    """All that an expression can learn of a vault, and of the clock."""

    @property
    def timezone(self) -> tzinfo | None:
        """The zone of local time. None stands for this machine's."""

    def now(self) -> datetime:
        """Return the present moment, in local time."""

    def today(self) -> datetime:
        """Return the start of the present day, in local time."""

    def resolve(self, target: str, source: str) -> str | None:
        """Return the file that a link's target reaches from the file `source`, if any."""

    def get_property(self, path: str, name: str) -> Value:
        """Return the value of a file's property, matched exactly or else in any letter case."""

    def list_property_names(self, path: str) -> Sequence[str]:
        """Return the names of a file's properties, as they are spelled."""

    def list_tags(self, path: str) -> Sequence[str]:
        """Return a file's tags, from its properties and its body, without their `#`."""

    def list_links(self, path: str) -> Sequence[Link]:
        """Return a file's links: those in its properties, those in its body, then its embeds."""

    def list_embeds(self, path: str) -> Sequence[Link]:
        """Return a file's embeds."""

    def list_backlinks(self, path: str) -> Sequence[str]:
        """Return the other files that link to a file."""

    def read_status(self, path: str) -> FileStatus | None:
        """Return a file's size and times, or None if they cannot be had."""


_TYPE_NAMES: dict[type, str] = {
    type(None): "Null",
    bool: "Boolean",
    float: "Number",
    str: "String",
    Tag: "String",
    Date: "Date",
    Duration: "Duration",
    Regex: "RegExp",
    File: "File",
    This: "File",
    list: "List",
}


def name_type(value: Value) -> str:
    """Return the name that Obsidian gives to a value's type."""
    return _TYPE_NAMES.get(type(value)) or ("Link" if isinstance(value, Link) else "Object")


def parse_link_value(text: str, source: str) -> Link | None:
    """Return the link that a text is, if all of it is one `[[wikilink]]`."""
    inside = text.removeprefix("[[").removesuffix("]]")
    if len(inside) != len(text) - len("[[]]") or "]]" in inside or not inside.strip():
        return None
    address, has_label, label = inside.partition("|")
    return Link(address.strip(), source, label.strip() if has_label else None)
