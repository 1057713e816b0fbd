"""The type that a property's value has, in the names that a check uses."""

from vaultdag.expressions.values import Date, Link, Value
from vaultdag.sources.check_config import PropertyType

# Each type in the words of a message.
TYPE_WORDS = {
    PropertyType.TEXT: "text",
    PropertyType.LIST: "a list",
    PropertyType.NUMBER: "a number",
    PropertyType.CHECKBOX: "true or false",
    PropertyType.DATE: "a date",
    PropertyType.DATETIME: "a date and a time",
    PropertyType.LINK: "a link",
}
# The other types that will do in place of the expected one.
_ALSO_ALLOWED = {
    PropertyType.TEXT: (PropertyType.DATE, PropertyType.DATETIME, PropertyType.LINK),
    PropertyType.DATETIME: (PropertyType.DATE,),
}


def find_type(value: Value) -> PropertyType | None:
    """Return a value's type, or None if it is null or a mapping."""
    match value:
        case str():
            return PropertyType.TEXT
        case bool():
            return PropertyType.CHECKBOX
        case float():
            return PropertyType.NUMBER
        case Date():
            return PropertyType.DATETIME if value.has_time else PropertyType.DATE
        case Link():
            return PropertyType.LINK
        case list():
            return PropertyType.LIST
    return None


def has_type(value: Value, expected: PropertyType) -> bool:
    """Return whether a value will do where a type is expected."""
    actual = find_type(value)
    return actual is expected or actual in _ALSO_ALLOWED.get(expected, ())
