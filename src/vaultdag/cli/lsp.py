"""Serve findings, links and the review queue to an editor, over the Language Server Protocol \
on stdio.

examples:
  vaultdag lsp
"""

import os
import sys
from argparse import ArgumentParser, Namespace

from vaultdag.cli.exit_code import ExitCode
from vaultdag.cli.options import add_reading_options
from vaultdag.lsp.protocol import Connection
from vaultdag.lsp.server import Server


def configure(parser: ArgumentParser) -> None:
    """Add this command's arguments."""
    parser.add_argument(
        "--stdio", action="store_true", help="the only transport; some editors name it"
    )
    add_reading_options(parser, with_vault=False)


def run(arguments: Namespace) -> ExitCode:
    """Serve the editor until it asks the server to exit."""
    # At exit, Python would wait for the thread that reads `sys.stdin`, so that thread gets a copy.
    requests = os.fdopen(os.dup(sys.stdin.fileno()), "rb")
    server = Server(Connection(requests, sys.stdout.buffer), cache=not arguments.no_cache)
    return ExitCode(server.serve())
