"""The terms by which the index finds files without a search: traits, markers and properties."""

from collections.abc import Callable, Iterable
from enum import Enum
from functools import lru_cache
from typing import NamedTuple

from vaultdag.syntax.facts import MarkerRole
from vaultdag.syntax.file_names import name_of, without_md
from vaultdag.text import fold

_SEPARATOR = "\0"  # between the parts of a stored key


class Trait(Enum):
    """Something that is true of a file."""

    # What kind of file it is
    NOTE = "note"
    ATTACHMENT = "attachment"
    EXCLUDED = "excluded"  # by vaultdag's settings or by Obsidian's
    TEMPLATE = "template"  # one of Obsidian's, which vaultdag's own settings do not exclude
    CONFLICT_COPY = "conflict copy"  # left by a sync service
    REPORT = "report"  # written by vaultdag. It can be linked to, but its own links do not count
    UNCHECKED = "unchecked"  # excluded, a conflict copy or a report: no findings, and no node
    IN_CONFIGURED_FOLDER = "in configured folder"  # a note under a `[[folder]]` of the settings

    # What it holds
    BROKEN = "broken"  # it cannot be read, or its properties cannot
    EMPTY = "empty"  # a note with no properties and no text
    LISTS_INPUTS = "lists inputs"  # it has an input property, or is a translation
    DECLARES_NODE = "declares node"  # it has a key and a valid kind
    HAS_ANCHOR_LINK = "has anchor link"  # to a heading or a block
    HAS_UNQUOTED_LINK = "has unquoted link"  # as in `up: [[Note]]`
    HAS_TEXT_FOR_LIST = "has text for list"  # as in `tags: pottery`
    SILENCES_RULES = "silences rules"  # with a `vaultdag-ignore` comment or property
    HAS_QUERY = "has query"  # it is a base, or has a `base` or `dataview` fence
    MENTIONS_ATTACHMENT = "mentions attachment"  # it has text such as `pot.png`

    # How it stands to other files
    HAS_BROKEN_LINK = "has broken link"
    HAS_AMBIGUOUS_LINK = "has ambiguous link"
    LINKS_TO_NO_FILE = "links to no file"  # a note with no working link to another file
    HAS_UNKNOWN_INPUT = "has unknown input"  # an entry that should name something, but does not
    HAS_UNTRACKED_ENTRY = "has untracked entry"  # plain text, such as a citation
    HAS_DUPLICATE = "has duplicate"  # another checked note has the same fingerprint

    __hash__ = object.__hash__  # Enum's own is slow, and every file has a set of traits


class HasProperty(NamedTuple):
    """Selects the files that have a property, even an empty one. The name is in lower case."""

    name: str

    def matches(self, names: Iterable[str]) -> bool:
        """Return whether a file with these property names is selected."""
        return self.name in names


class HasPropertyWhere(NamedTuple):
    """Selects the files that have a property whose lower-case name passes a test."""

    test: Callable[[str], object]

    def matches(self, names: Iterable[str]) -> bool:
        """Return whether a file with these property names is selected."""
        return any(self.test(name) for name in names)


ANY_PROPERTY = HasPropertyWhere(lambda name: True)

# A way to choose files. A `MarkerRole` selects the files that have such a marker.
Selector = Trait | MarkerRole | HasProperty | HasPropertyWhere


@lru_cache(maxsize=1024)
def join_names(names: tuple[str, ...]) -> str:
    """Return one key for a set of property names, whatever their order."""
    return _SEPARATOR.join(sorted(set(names)))


def split_names(joined: str) -> list[str]:
    """Return the property names in a key that `join_names` made."""
    return joined.split(_SEPARATOR)


def value_term(name: str, value: str) -> str:
    """Return the key for the notes whose property `name` has this value, in any letter case."""
    return f"{name}{_SEPARATOR}{fold(value)}"


def property_in(term: str) -> str:
    """Return the property's name in a key that `value_term` made."""
    name, _, _ = term.partition(_SEPARATOR)
    return name


def value_in(term: str) -> str:
    """Return the folded value in a key that `value_term` made."""
    _, _, value = term.partition(_SEPARATOR)
    return value


@lru_cache(maxsize=65536)
def stem(text: str) -> str:
    """Return the last segment of a path, key or id, folded and without `.md`.

    An entry has the same stem as whatever it names. So when a name comes or goes, only the entries
    with its stem need to be resolved again.
    """
    return fold(without_md(name_of(text.rstrip("/"))))
