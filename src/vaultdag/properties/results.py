"""What `properties` reports."""

from dataclasses import dataclass
from typing import NamedTuple

from vaultdag.refactor.results import Mention
from vaultdag.sources.check_config import AllowedValue
from vaultdag.write.edit import Change

# What is required of a property, as a line of `[check.properties]` has it.
Requirements = dict[str, bool | str | list[AllowedValue]]


class SkippedNote(NamedTuple):
    """A note that was left as it is, or was not counted, and why."""

    path: str
    reason: str


class PropertySummary(NamedTuple):
    """How some notes use one property. Types and values come with the most common first."""

    name: str  # in its most common letter case
    notes: int  # how many have it, with or without a value
    empty: int  # how many of those give it no value
    types: dict[str, int]  # how many notes have a value of each type
    values: dict[str, int]  # how many notes have each value, alone or as an item of a list


@dataclass(frozen=True)
class Inventory:
    """The properties of some notes.

    Attributes:
        notes: How many notes were looked at.
        properties: Each property, with the most used first.
        skipped: The notes whose properties are invalid.
    """

    notes: int
    properties: tuple[PropertySummary, ...]
    skipped: tuple[SkippedNote, ...]


class SuggestedCheck(NamedTuple):
    """A check that nearly all of its notes pass already."""

    name: str
    where: str | None  # None selects every note
    notes: int  # how many it selects
    properties: dict[str, Requirements]


@dataclass(frozen=True)
class PropertyEditResult:
    """What renaming, setting or removing a property did, or would do in a dry run.

    Attributes:
        edits: The changes to the notes' properties.
        other_edits: The changes that make bases and settings follow a rename. A note that is in
            `edits` is not here too, even if it holds a base.
        skipped: The notes that could not be edited safely.
        mentions: The lines that may still use the old name, and were left as they are.
    """

    edits: tuple[Change, ...]
    other_edits: tuple[Change, ...] = ()
    skipped: tuple[SkippedNote, ...] = ()
    mentions: tuple[Mention, ...] = ()
