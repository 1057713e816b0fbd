"""Serve findings, links and the review queue to an editor, over the Language Server Protocol on stdio.

examples:
  vaultdag lsp
"""

import os
import sys
from argparse import ArgumentParser, Namespace

from vaultdag.cli.common import add_shared
from vaultdag.lsp.protocol import Connection
from vaultdag.lsp.server import Server


def configure(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--stdio", action="store_true", help="the only transport; some editors name it"
    )
    add_shared(parser, "--no-cache")


def run(arguments: Namespace) -> int:
    # Python would wait at exit for the thread that reads `sys.stdin`, so it gets a stream of its own.
    connection = Connection(os.fdopen(os.dup(sys.stdin.fileno()), "rb"), sys.stdout.buffer)
    return Server(connection, cache=not arguments.no_cache).serve()
