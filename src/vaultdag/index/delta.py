"""What an update changed. It is the only way in which anything stored is invalidated."""

from typing import NamedTuple


class Topic:
    """Changes to the vault as a whole. The traits of each edited file, and each probe, are topics too."""

    NAMES = "names"  # a file, folder, alias, key or id came or went
    GRAPH = "graph"
    USES = "uses"  # an attachment was mentioned or linked, or ceased to be
    TAGS = "tags"
    EDITS = "edits"


class Delta(NamedTuple):
    edited: set[str]  # files whose bytes changed, came or went
    files: set[str]  # those, and the files whose links, inputs or backlinks now resolve otherwise
    nodes: set[str]  # files and globs whose key, inputs, readers or members changed
    topics: set[str]

    @classmethod
    def empty(cls) -> "Delta":
        return cls(set(), set(), set(), set())

    def __bool__(self) -> bool:
        return any(self[:])
