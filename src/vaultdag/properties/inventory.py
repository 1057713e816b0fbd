"""Counting the properties of some notes, with their types and values."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import NamedTuple

from vaultdag.checks.property_types import find_type
from vaultdag.expressions.conversion import is_empty
from vaultdag.expressions.values import Value
from vaultdag.index.index import Index
from vaultdag.properties.results import Inventory, PropertySummary
from vaultdag.properties.selection import NoteChoice, select_notes
from vaultdag.queries.property_values import read_value
from vaultdag.syntax.properties import Properties
from vaultdag.syntax.yaml_item import YamlItem
from vaultdag.text import nfc

_MAPPING = "mapping"  # Obsidian has no such type, so checks have none either.


class Item(NamedTuple):
    """A value, or one item of a list."""

    text: str  # as it was typed, without its quotes
    value: Value


class PropertyUse(NamedTuple):
    """One property of one note."""

    name: str  # as the note spells it
    type: str | None  # None if it is empty
    items: list[Item]  # without the empty ones


def read_uses(index: Index, path: str) -> dict[str, PropertyUse]:
    """Return the properties of a note, by their names in lower case."""
    properties = index.facts(path).properties
    uses = {}
    for key, item in properties.pairs:
        if key.text:
            name = nfc(key.text)
            uses[name.lower()] = _read_use(properties, name, item, path)
    return uses


def _read_use(properties: Properties, name: str, item: YamlItem, path: str) -> PropertyUse:
    """Return one property of the note at `path`."""
    items = []
    for part in properties.as_list(item):
        value = read_value(part, path, None)
        if not is_empty(value):
            source = properties.block[part.start : part.end]
            text = part.text if part.is_scalar else " ".join(source.split())
            items.append(Item(nfc(text), value))
    if not items:
        return PropertyUse(name, None, items)
    whole = [] if item.follow_alias().is_list else items[0].value
    return PropertyUse(name, find_type(whole) or _MAPPING, items)


@dataclass
class _Tally:
    """The counts for one property."""

    spellings: Counter[str] = field(default_factory=Counter)
    types: Counter[str] = field(default_factory=Counter)
    values: Counter[str] = field(default_factory=Counter)

    def add(self, use: PropertyUse) -> None:
        """Count one note's use of the property."""
        self.spellings[use.name] += 1
        if use.type:
            self.types[str(use.type)] += 1
        for text in {item.text for item in use.items}:
            self.values[text] += 1

    def summarize(self) -> PropertySummary:
        """Return the counts, with the most common first."""
        notes = self.spellings.total()
        name = next(iter(_sort_counts(self.spellings)))
        empty = notes - self.types.total()
        return PropertySummary(
            name, notes, empty, _sort_counts(self.types), _sort_counts(self.values)
        )


def take_inventory(index: Index, choice: NoteChoice) -> Inventory:
    """Return each property of the chosen notes, with the most used first."""
    notes = select_notes(index, choice)
    summaries = _summarize(read_uses(index, path) for path in notes.valid)
    return Inventory(len(notes.valid), tuple(summaries), tuple(notes.invalid))


def _summarize(notes: Iterable[dict[str, PropertyUse]]) -> list[PropertySummary]:
    """Return a summary of each property that some notes have."""
    tallies: dict[str, _Tally] = {}
    for uses in notes:
        for name, use in uses.items():
            if name not in tallies:
                tallies[name] = _Tally()
            tallies[name].add(use)
    summaries = [tally.summarize() for tally in tallies.values()]
    return sorted(summaries, key=lambda summary: (-summary.notes, summary.name))


def _sort_counts(counts: Counter[str]) -> dict[str, int]:
    """Return counts with the largest first, and equal ones in the order of their texts."""
    return {text: counts[text] for text in sorted(counts, key=lambda text: (-counts[text], text))}
