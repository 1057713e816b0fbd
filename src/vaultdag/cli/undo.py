"""Take back the last write of any command. Run it again to go further back.

examples:
  vaultdag undo
"""

from argparse import ArgumentParser, Namespace

from vaultdag.cli.common import add_common, add_vault_argument, workspace_of
from vaultdag.cli.output import show, show_json
from vaultdag.text import printable


def configure(parser: ArgumentParser) -> None:
    add_vault_argument(parser)
    add_common(parser)


def run(arguments: Namespace) -> int:
    summary = workspace_of(arguments, [arguments.path]).undo()
    if arguments.json:
        show_json({"undone": summary})
    else:
        show([printable(f"Took back: {summary}.")])
    return 0
