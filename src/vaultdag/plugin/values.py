"""A note's properties as plain Python values."""

from collections.abc import Iterator, Mapping
from contextlib import suppress
from typing import Any

from vaultdag.expressions.values import Date, Link
from vaultdag.queries.property_values import read_scalar, read_value
from vaultdag.syntax.properties import Properties
from vaultdag.syntax.yaml_item import YamlItem
from vaultdag.text import nfc


class PropertyValues(Mapping[str, Any]):
    """A read-only mapping, in which a name is matched exactly or else in any letter case."""

    def __init__(self, properties: Properties) -> None:
        self._items = {nfc(key.text): item for key, item in properties.pairs}

    def __getitem__(self, name: str) -> Any:
        return read_value(self.find_item(name), "", None, read=_read_plain_scalar)

    def __iter__(self) -> Iterator[str]:
        return iter(self._items)

    def __len__(self) -> int:
        return len(self._items)

    def __repr__(self) -> str:
        return repr(dict(self))

    def find_item(self, name: str) -> YamlItem:
        """Return a property's value as it is written. Raise `KeyError` if there is none."""
        name = nfc(name)
        if name in self._items:
            return self._items[name]
        for spelling, item in self._items.items():
            if spelling.lower() == name.lower():
                return item
        raise KeyError(name)


def _read_plain_scalar(item: YamlItem) -> Any:
    """Return what a check would see, as None, a bool, number, date or datetime, or else text."""
    value = read_scalar(item, "", None)
    if isinstance(value, Link):
        return nfc(item.text)
    if isinstance(value, Date):
        return value.moment if value.has_time else value.moment.date()
    if isinstance(value, float):
        with suppress(ValueError):
            return int(item.text)
    return value
