"""What a diagram shows: `<!-- DAG:START focus="Survey" depth=2 -->`, or the same as flags."""

import re
from typing import NamedTuple

from vaultdag.errors import UsageError
from vaultdag.similarity import did_you_mean

DIRECTIONS = ("LR", "RL", "TB", "TD", "BT")
OPTION = re.compile(r"""([\w-]++)\s*+=\s*+(?:"([^"]*+)"|'([^']*+)'|“([^”]*+)”|([^\s"']++))|\S+""")


class Options(NamedTuple):
    focus: str = ""
    depth: int | None = None
    folder: str = ""
    by: str = "note"
    links: bool = False
    status: bool = False
    click: bool = False
    direction: str = "LR"


def parse_options(text: str) -> Options:
    given = {}
    for found in OPTION.finditer(text):
        if found[1] is None:
            raise UsageError(f'"{found[0]}" is not of the form name=value')
        given[found[1].lower()] = found[found.lastindex or 0]
    return options_from(given)


def options_from(given: dict[str, str]) -> Options:
    for name in given:
        if name not in Options._fields:
            raise UsageError(
                f'unknown diagram option "{name}"{did_you_mean(name, Options._fields)}'
            )

    def choice(name: str, *choices: str) -> str:
        value = given.get(name, choices[0])
        if value.lower() not in map(str.lower, choices):
            raise UsageError(f'{name} must be one of {", ".join(choices)}, not "{value}"')
        return value.lower()

    depth = given.get("depth")
    if depth is not None and not re.fullmatch("[0-9]{1,9}", depth):
        raise UsageError(f'depth must be a whole number, not "{depth}"')
    links, status, click = (
        choice(name, "false", "true") == "true" for name in ("links", "status", "click")
    )
    focus, folder = given.get("focus", ""), given.get("folder", "")
    by, direction = choice("by", "note", "folder"), choice("direction", *DIRECTIONS).upper()
    return Options(
        focus, int(depth) if depth else None, folder, by, links, status, click, direction
    )
