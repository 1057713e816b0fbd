"""The `[[check]]` tables of vaultdag.toml. Their expressions are parsed later, by `checks`."""

import re
from collections.abc import Sequence
from enum import StrEnum
from typing import NamedTuple

from vaultdag.sources.toml_values import (
    TomlTable,
    parse_choice,
    parse_flag,
    parse_text,
    parse_texts,
    refuse_unknown_keys,
)
from vaultdag.text import nfc

_CHECK_KEYS = (
    "name",
    "where",
    "severity",
    "message",
    "headings",
    "file-name",
    "links-to",
    "assert",
    "properties",
)
_PROPERTY_KEYS = ("required", "values", "type", "pattern", "unique", "links-to")

_RULE_NAME = r"\w[\w-]*"  # what an ignore comment reads as one name
_RESERVED_NAMES = ("all", "stale")  # These already mean something in `vaultdag-ignore`.

AllowedValue = str | bool | int | float


class PropertyType(StrEnum):
    """The types that a check can require of a property."""

    TEXT = "text"
    LIST = "list"
    NUMBER = "number"
    CHECKBOX = "checkbox"
    DATE = "date"
    DATETIME = "datetime"
    LINK = "link"


class PropertyConfig(NamedTuple):
    """What a check requires of one property."""

    name: str  # as it was typed
    is_required: bool
    values: tuple[AllowedValue, ...]  # none at all if any value will do
    type: PropertyType | None
    pattern: str | None
    is_unique: bool
    links_to: str | None  # an expression

    @property
    def limits_values(self) -> bool:
        """Whether it asks anything of the property but that it be there."""
        return any(
            (self.values, self.type, self.pattern, self.is_unique, self.links_to is not None)
        )


class CheckConfig(NamedTuple):
    """One `[[check]]` table: which notes it selects, and what it requires of them."""

    name: str
    where: str | None  # an expression, or a view such as `Projects.base#Active`
    severity: str  # the value of a `Severity`
    message: str | None
    headings: tuple[str, ...]
    file_name: str | None  # a regular expression
    links_to: str | None  # an expression
    assertions: tuple[str, ...]  # expressions
    properties: tuple[PropertyConfig, ...]


def parse_checks(
    tables: Sequence[TomlTable], severities: Sequence[StrEnum]
) -> tuple[CheckConfig, ...]:
    """Return the settings of each check. Raise ValueError, naming the check, for a mistake."""
    checks: dict[str, CheckConfig] = {}
    for number, table in enumerate(tables, start=1):
        name = table.get("name")
        if not isinstance(name, str) or not name:
            raise ValueError(f'[[check]] number {number} needs a "name"')
        if name in checks:
            raise ValueError(f'two checks are called "{name}"; give each a name of its own')
        try:
            checks[name] = _parse_check(name, table, severities)
        except ValueError as error:
            raise ValueError(describe_mistake(name, error)) from None
    return tuple(checks.values())


def describe_mistake(check_name: str, mistake: object) -> str:
    """Return the words for a mistake in a check."""
    return f'in the check "{check_name}", {mistake}'


def _parse_check(name: str, table: TomlTable, severities: Sequence[StrEnum]) -> CheckConfig:
    """Return the settings of one `[[check]]` table."""
    refuse_unknown_keys(table, _CHECK_KEYS)
    if not re.fullmatch(_RULE_NAME, name) or name != name.lower():
        raise ValueError('the name may hold only lower-case letters, digits, "-" and "_"')
    if name in _RESERVED_NAMES:
        raise ValueError("the name already means something else; choose another")
    properties = table.get("properties", {})
    if not isinstance(properties, dict):
        raise ValueError('"properties" must be written as [check.properties]')
    return CheckConfig(
        name=name,
        where=parse_text(table, "where"),
        severity=parse_choice("severity", table.get("severity", "warning"), severities).value,
        message=parse_text(table, "message"),
        headings=parse_texts(table, "headings"),
        file_name=parse_text(table, "file-name"),
        links_to=parse_text(table, "links-to"),
        assertions=parse_texts(table, "assert"),
        properties=tuple(_parse_property(key, value) for key, value in properties.items()),
    )


def _parse_property(name: str, table: object) -> PropertyConfig:
    """Return what one line of `[check.properties]` requires."""
    if not isinstance(table, dict):
        if name in _CHECK_KEYS:
            raise ValueError(
                f'"{name}" must stand above [check.properties], or it is read as a property'
            )
        raise ValueError(f'the property "{name}" needs a table, such as {{ required = true }}')
    try:
        refuse_unknown_keys(table, _PROPERTY_KEYS)
        type_name = table.get("type")
        return PropertyConfig(
            name=nfc(name),
            is_required=parse_flag(table, "required"),
            values=_parse_values(table["values"]) if "values" in table else (),
            type=None if type_name is None else parse_choice("type", type_name, list(PropertyType)),
            pattern=parse_text(table, "pattern"),
            is_unique=parse_flag(table, "unique"),
            links_to=parse_text(table, "links-to"),
        )
    except ValueError as error:
        raise ValueError(f'for the property "{name}", {error}') from None


def _parse_values(values: object) -> tuple[AllowedValue, ...]:
    """Return a property's allowed values. A TOML date becomes its text."""
    if not isinstance(values, list) or not values:
        raise ValueError('"values" must be a list with at least one value')
    if any(isinstance(value, list | dict) for value in values):
        raise ValueError('each of "values" must be text, a number, or true or false')
    return tuple(value if isinstance(value, int | float) else nfc(str(value)) for value in values)
