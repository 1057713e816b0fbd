"""Take back the last write of any command. Run it again to go further back.

examples:
  vaultdag undo
"""

from argparse import ArgumentParser, Namespace

from vaultdag.cli.common import add_shared, workspace_of
from vaultdag.cli.output import answer
from vaultdag.text import printable


def configure(parser: ArgumentParser) -> None:
    add_shared(parser, "VAULT", "--json", "--vault", "--no-cache")


def run(arguments: Namespace) -> int:
    summary = workspace_of(arguments, [arguments.path]).undo()
    answer(arguments.json, {"undone": summary}, [printable(f"Took back: {summary}.")])
    return 0
