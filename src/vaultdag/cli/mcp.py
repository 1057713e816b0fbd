"""Serve lint, stale, why and impact to an agent, over the Model Context Protocol on stdio.

examples:
  vaultdag mcp ~/Notes
  vaultdag mcp ~/Notes --allow-review
"""

from argparse import ArgumentParser, Namespace
from importlib.util import find_spec

from vaultdag.cli.common import add_shared, workspace_of
from vaultdag.errors import UsageError


def configure(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--allow-review", action="store_true", help="also let the agent record reviews"
    )
    add_shared(parser, "VAULT", "--vault", "--no-cache")


def run(arguments: Namespace) -> int:
    workspace = workspace_of(arguments, [arguments.path])
    if find_spec("mcp") is None:
        raise UsageError(
            'this needs the extra vaultdag[mcp]; in its checkout, run: pip install ".[mcp]"'
        )
    from vaultdag.mcp.server import build_server

    build_server(workspace, allow_review=arguments.allow_review).run("stdio")
    return 0
