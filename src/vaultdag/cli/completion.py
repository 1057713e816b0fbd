"""Shell completion, as a script that needs no Python to run."""

from argparse import ArgumentParser

import shtab

from vaultdag.cli.output import print_lines
from vaultdag.rules.table import RULES

# What the shell should offer for an argument, by the name that its help gives it.
_COMPLETIONS = {
    "PATH": shtab.FILE,
    "NOTE": shtab.FILE,
    "FILE": shtab.FILE,
    "OLD": shtab.FILE,
    "NEW": shtab.FILE,
    "DIR": shtab.DIRECTORY,
    "VAULT": shtab.DIRECTORY,
}


def print_completion(parser: ArgumentParser, commands: list[ArgumentParser], shell: str) -> None:
    """Print a shell's completion script for `parser`, whose subparsers are `commands`."""
    for command in commands:
        for action in command._actions:
            name = str(action.metavar)
            if name in _COMPLETIONS:
                action.complete = _COMPLETIONS[name]  # type: ignore[attr-defined]
            elif name.startswith("RULE"):
                action.choices = list(RULES)
    print_lines([shtab.complete(parser, shell)])
