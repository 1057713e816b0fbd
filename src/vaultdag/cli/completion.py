"""Shell completion, as a script that needs no Python to run."""

from argparse import ArgumentParser

import shtab

from vaultdag.cli.output import show
from vaultdag.rules.table import RULES

_PATHS = {
    "PATH": shtab.FILE,
    "NOTE": shtab.FILE,
    "FILE": shtab.FILE,
    "OLD": shtab.FILE,
    "NEW": shtab.FILE,
}
_PATHS |= {"DIR": shtab.DIRECTORY, "VAULT": shtab.DIRECTORY}


def print_completion(parser: ArgumentParser, commands: list[ArgumentParser], shell: str) -> None:
    for command in commands:
        for action in command._actions:
            if action.metavar in _PATHS:
                action.complete = _PATHS[str(action.metavar)]  # type: ignore[attr-defined]
            elif str(action.metavar).startswith("RULE"):
                action.choices = list(RULES)
    show([shtab.complete(parser, shell)])
