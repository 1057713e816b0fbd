"""Show problems, links and notes to review in an editor such as VS Code or Neovim.

Your editor starts this command, and talks to it with the Language Server Protocol on
standard input and output.

examples:
  vaultdag lsp
"""

import os
import sys
from argparse import ArgumentParser, Namespace
from typing import BinaryIO

from vaultdag.cli.exit_code import ExitCode
from vaultdag.cli.options import add_plugin_option, add_reading_options
from vaultdag.lsp.protocol import Connection
from vaultdag.lsp.server import Server


def configure(parser: ArgumentParser) -> None:
    """Add this command's arguments."""
    parser.add_argument(
        "--stdio", action="store_true", help="has no effect, but some editors pass it"
    )
    add_plugin_option(parser)
    add_reading_options(parser, with_vault=False)


def run(arguments: Namespace) -> ExitCode:
    """Serve the editor until it asks the server to exit."""
    connection = Connection(_take_stdin(), sys.stdout.buffer)
    server = Server(connection, cache=not arguments.no_cache, plugin_files=arguments.plugins)
    return ExitCode(server.serve())


def _take_stdin() -> BinaryIO:
    """Return a private copy of stdin, and leave the null device in its place.

    Worker processes inherit stdin, and on Windows they would hang while a thread is reading it
    (CPython issue 78961). At exit, Python would also wait for a thread that reads `sys.stdin`.
    """
    requests = os.fdopen(os.dup(sys.stdin.fileno()), "rb")
    with open(os.devnull, "rb") as null_device:
        os.dup2(null_device.fileno(), sys.stdin.fileno())
    return requests
