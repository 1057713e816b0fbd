"""The methods of strings and of regular expressions. A link has a string's, for its target."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING

from vaultdag.expressions.conversion import to_text
from vaultdag.expressions.errors import EvaluationError
from vaultdag.expressions.functions.arguments import (
    Caller,
    make_slice,
    require_integer,
    require_text,
)
from vaultdag.expressions.limits import check_length
from vaultdag.expressions.patterns import find_matches, is_match
from vaultdag.expressions.values import Regex, Value

if TYPE_CHECKING:
    import regex

# What a replacement can refer to: `$$`, the whole match, a numbered group or a named one.
_REFERENCE = re.compile(r"\$(?:(?P<dollar>\$)|&|(?P<number>[1-9][0-9]?)|<(?P<name>\w+)>)")
_FIRST_LETTER_OF_WORD = re.compile(r"(?<!\S)\S")


def contains(caller: Caller, text: str, part: Value) -> Value:
    """Return whether a text holds another, in any letter case."""
    return part is not None and require_text(part).lower() in text.lower()


def contains_all(caller: Caller, text: str, *parts: Value) -> Value:
    """Return whether a text holds every one of some others."""
    return all(contains(caller, text, part) for part in parts)


def contains_any(caller: Caller, text: str, *parts: Value) -> Value:
    """Return whether a text holds at least one of some others."""
    return any(contains(caller, text, part) for part in parts)


def starts_with(caller: Caller, text: str, prefix: Value) -> Value:
    """Return whether a text begins with another."""
    return text.startswith(require_text(prefix))


def ends_with(caller: Caller, text: str, suffix: Value) -> Value:
    """Return whether a text ends with another."""
    return text.endswith(require_text(suffix))


def lower(caller: Caller, text: str) -> Value:
    """Return a text in lower case."""
    return text.lower()


def title(caller: Caller, text: str) -> Value:
    """Return a text with the first letter of each word in upper case."""
    return _FIRST_LETTER_OF_WORD.sub(lambda letter: letter[0].upper(), text)


def trim(caller: Caller, text: str) -> Value:
    """Return a text without the white space at its ends."""
    return text.strip()


def reverse(caller: Caller, text: str) -> Value:
    """Return a text backwards."""
    return text[::-1]


def take_slice(caller: Caller, text: str, start: Value, end: Value = None) -> Value:
    """Return the characters from `start` up to `end`. A negative number counts from the end."""
    return text[make_slice(start, end)]


def repeat(caller: Caller, text: str, count: Value) -> Value:
    """Return a text several times over."""
    times = require_integer(count)
    if times < 0:
        raise EvaluationError("Cannot repeat a String a negative number of times")
    check_length(len(text) * times)
    return text * times


def split(caller: Caller, text: str, separator: Value, limit: Value = None) -> Value:
    """Return the pieces of a text between its separators, or the first `limit` of them."""
    if isinstance(separator, Regex):
        pieces = _split_at_matches(text, separator)
    elif plain_separator := require_text(separator):
        pieces = list(text.split(plain_separator))
    else:
        pieces = list(text)
    return pieces if limit is None else pieces[: max(0, require_integer(limit))]


def _split_at_matches(text: str, separator: Regex) -> list[Value]:
    """Return the pieces between a pattern's matches, and its groups, as JavaScript does."""
    pieces: list[Value] = []
    offset = 0
    for match in find_matches(separator, text):
        if match.end() > offset and match.start() < len(text):
            pieces.append(text[offset : match.start()])
            pieces.extend(match.groups())
            offset = match.end()
    return [*pieces, text[offset:]]


def replace(caller: Caller, text: str, pattern: Value, replacement: Value) -> Value:
    """Return a text with a string replaced everywhere, or a pattern once unless its flag is `g`."""
    new = require_text(replacement)
    if not isinstance(pattern, Regex):
        old = require_text(pattern)
        check_length(text.count(old) * len(new))
        return text.replace(old, new)
    pieces = []
    offset = 0
    length = 0
    for match in find_matches(pattern, text, limit=None if "g" in pattern.flags else 1):
        pieces += [text[offset : match.start()], _expand(new, match)]
        offset = match.end()
        length += max(len(new), len(pieces[-1]))
        check_length(length)
    return "".join(pieces) + text[offset:]


def _expand(replacement: str, match: regex.Match[str]) -> str:
    """Return a replacement with `$1` and the like filled in from a match."""
    check_length(replacement.count("$") * len(match[0]))

    def look_up(reference: re.Match[str]) -> str:
        if reference["dollar"]:
            return "$"
        try:
            return match[reference["name"] or int(reference["number"] or 0)] or ""
        except IndexError:  # The pattern has no such group, so the reference is plain text.
            return reference[0]

    return _REFERENCE.sub(look_up, replacement)


def matches(caller: Caller, pattern: Regex, value: Value) -> Value:
    """Return whether a regular expression matches somewhere in a value's text."""
    return value is not None and is_match(pattern, to_text(value))
