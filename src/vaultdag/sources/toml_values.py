"""Reading single values of vaultdag.toml. Each function raises ValueError with a user's message."""

from collections.abc import Collection, Mapping, Sequence
from enum import StrEnum
from typing import TypeVar

from vaultdag.similarity import did_you_mean

TomlTable = Mapping[str, object]
_Choice = TypeVar("_Choice", bound=StrEnum)


def parse_text(table: TomlTable, key: str) -> str | None:
    """Return a setting that is one piece of text, or None if it is left out."""
    value = table.get(key)
    if value is not None and not isinstance(value, str):
        raise ValueError(f'"{key}" must be text')
    return value


def parse_texts(table: TomlTable, key: str, default: tuple[str, ...] = ()) -> tuple[str, ...]:
    """Return a setting that is a list of text. A single text counts as a list of one."""
    value = table.get(key, default)
    items = [value] if isinstance(value, str) else value
    if not isinstance(items, list | tuple) or not all(isinstance(item, str) for item in items):
        raise ValueError(f'"{key}" must be a list of text')
    if any("\0" in item for item in items):
        raise ValueError(f'"{key}" holds a NUL character')
    return tuple(items)


def parse_flag(table: TomlTable, key: str) -> bool:
    """Return a setting that is true or false. It is false if it is left out."""
    value = table.get(key, False)
    if not isinstance(value, bool):
        raise ValueError(f'"{key}" must be true or false')
    return value


def parse_tables(table: TomlTable, key: str) -> list[TomlTable]:
    """Return the tables that are each written as `[[key]]`."""
    tables = table.get(key, [])
    if not isinstance(tables, list) or not all(isinstance(item, dict) for item in tables):
        raise ValueError(f'each "{key}" must be written as [[{key}]]')
    return tables


def parse_choice(key: str, value: object, choices: Sequence[_Choice]) -> _Choice:
    """Return the choice that a setting's value names, in any letter case."""
    for choice in choices:
        if isinstance(value, str) and value.lower() == choice:
            return choice
    raise ValueError(f'"{key}" must be one of {", ".join(choices)}, not "{value}"')


def refuse_unknown_keys(table: TomlTable, known: Collection[str]) -> None:
    """Raise ValueError for the first key that is not known, and suggest the nearest that is."""
    for key in table:
        if key not in known:
            raise ValueError(f'unknown key "{key}"{did_you_mean(key, known)}')
