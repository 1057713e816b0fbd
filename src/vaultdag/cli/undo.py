"""Undo the last change that vaultdag made to your vault.

Run it again to go further back.

examples:
  vaultdag undo
"""

from argparse import ArgumentParser, Namespace

from vaultdag.cli.exit_code import ExitCode
from vaultdag.cli.options import add_common_options, add_vault_argument
from vaultdag.cli.output import print_result
from vaultdag.cli.paths import open_workspace
from vaultdag.reports.payloads.moves import UndoPayload
from vaultdag.text import make_printable


def configure(parser: ArgumentParser) -> None:
    """Add this command's arguments."""
    add_vault_argument(parser)
    add_common_options(parser)


def run(arguments: Namespace) -> ExitCode:
    """Undo the last write, and say what it was."""
    summary = open_workspace(arguments, [arguments.path]).undo()
    lines = [make_printable(f"Undid: {summary}.")]
    print_result(UndoPayload(undone=summary), lines, as_json=arguments.json)
    return ExitCode.CLEAN
