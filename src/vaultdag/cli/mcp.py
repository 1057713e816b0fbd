"""Let an AI assistant ask about your vault's problems and the notes to review.

The assistant starts this command, and talks to it with the Model Context Protocol on
standard input and output.

examples:
  vaultdag mcp ~/Notes
  vaultdag mcp ~/Notes --allow-review
"""

from argparse import ArgumentParser, Namespace
from importlib.util import find_spec

from vaultdag.cli.exit_code import ExitCode
from vaultdag.cli.options import add_plugin_option, add_reading_options, add_vault_argument
from vaultdag.cli.paths import open_workspace
from vaultdag.errors import UsageError


def configure(parser: ArgumentParser) -> None:
    """Add this command's arguments."""
    parser.add_argument(
        "--allow-review", action="store_true", help="also let the assistant mark notes as reviewed"
    )
    add_vault_argument(parser)
    add_plugin_option(parser)
    add_reading_options(parser)


def run(arguments: Namespace) -> ExitCode:
    """Serve the vault until the agent disconnects."""
    workspace = open_workspace(arguments, [arguments.path])
    if find_spec("mcp") is None:
        raise UsageError(
            "this command needs the optional vaultdag[mcp] packages; "
            'in the folder that you installed vaultdag from, run: pip install ".[mcp]"'
        )
    from vaultdag.mcp.server import build_server  # It needs the extra.

    build_server(workspace, allow_review=arguments.allow_review).run("stdio")
    return ExitCode.CLEAN
