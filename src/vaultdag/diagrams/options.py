"""What a diagram shows: `<!-- DAG:START focus="Survey" depth=2 -->`, or the same as flags."""

import re
from collections.abc import Callable, Mapping
from enum import StrEnum
from typing import NamedTuple

from vaultdag.errors import UsageError
from vaultdag.similarity import did_you_mean

# One `name=value`, or else a stray word, in which case no group matches.
_OPTION = re.compile(
    r"""
    (?P<name>[\w-]++) \s*+ = \s*+
    (?: "([^"]*+)" | '([^']*+)' | “([^”]*+)” | ([^\s"']++) )  # any kind of quotes, or none
    | \S+
    """,
    re.VERBOSE,
)
_WHOLE_NUMBER = re.compile("[0-9]{1,9}")


class Direction(StrEnum):
    """The way that a diagram's arrows run, as Mermaid spells it."""

    LEFT_TO_RIGHT = "LR"
    RIGHT_TO_LEFT = "RL"
    TOP_TO_BOTTOM = "TB"
    TOP_DOWN = "TD"  # the same as TB
    BOTTOM_TO_TOP = "BT"


class Grouping(StrEnum):
    """What one box stands for."""

    NOTE = "note"
    FOLDER = "folder"


class DiagramOptions(NamedTuple):
    """What a diagram shows, and how. Each field is named as users type it."""

    focus: str | None = None  # show only this note, what it reads and what reads it
    depth: int | None = None  # the most steps from the focus
    folder: str | None = None  # show only what is in this folder
    by: Grouping = Grouping.NOTE
    links: bool = False  # also draw the links in notes' bodies, as dotted arrows
    status: bool = False  # colour each box by its state
    click: bool = False  # make each box open its note in Obsidian
    direction: Direction = Direction.LEFT_TO_RIGHT


OPTION_NAMES = DiagramOptions._fields


def parse_options(text: str) -> DiagramOptions:
    """Return the options that the text of a `DAG:START` marker gives.

    Raise UsageError if it is not a series of `name=value`, or an option makes no sense.
    """
    values = {}
    for match in _OPTION.finditer(text):
        if match["name"] is None:
            raise UsageError(f'"{match.group()}" is not of the form name=value')
        values[match["name"].lower()] = _get_value(match)
    return build_options(values)


def build_options(values: Mapping[str, str]) -> DiagramOptions:
    """Return the options that these texts give, by name. Raise UsageError if one is invalid."""
    for name in values:
        if name not in OPTION_NAMES:
            raise UsageError(f'unknown diagram option "{name}"{did_you_mean(name, OPTION_NAMES)}')
    return DiagramOptions(
        focus=values.get("focus") or None,
        folder=values.get("folder") or None,
        depth=_parse_depth(values.get("depth")),
        links=_parse_switch(values, "links"),
        status=_parse_switch(values, "status"),
        click=_parse_switch(values, "click"),
        by=Grouping(_parse_choice(values, "by", list(Grouping))),
        direction=Direction(_parse_choice(values, "direction", list(Direction))),
    )


def replace_option_values(text: str, replace: Callable[[str, str], str]) -> str:
    """Return a marker's text with each option set to `replace(name, value)`.

    The name is given in lower case. An option whose value stays the same is left just as typed.
    """

    def replace_one(match: re.Match[str]) -> str:
        name = match["name"]
        if name is None:
            return match.group()
        old = _get_value(match)
        new = replace(name.lower(), old)
        return match.group() if new == old else f'{name}="{new}"'

    return _OPTION.sub(replace_one, text)


def _get_value(option: re.Match[str]) -> str:
    """Return the value of a `name=value`, without its quotes. It is the last group that matched."""
    assert option.lastindex is not None
    return option.group(option.lastindex)


def _parse_depth(text: str | None) -> int | None:
    """Return the `depth` option as a number, or None if it was not given."""
    if text is None:
        return None
    if not _WHOLE_NUMBER.fullmatch(text):
        raise UsageError(f'depth must be a whole number, not "{text}"')
    return int(text)


def _parse_switch(values: Mapping[str, str], name: str) -> bool:
    """Return whether an option is `true`. It is `false` if it was not given."""
    return _parse_choice(values, name, ["false", "true"]) == "true"


def _parse_choice(values: Mapping[str, str], name: str, choices: list[str]) -> str:
    """Return the choice that an option names, in any letter case. The first is the default."""
    value = values.get(name, choices[0])
    for choice in choices:
        if choice.lower() == value.lower():
            return choice
    raise UsageError(f'{name} must be one of {", ".join(choices)}, not "{value}"')
