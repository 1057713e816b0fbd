"""Work through the notes to review and the vault's problems in a full-screen view.

Press ? there to see the keys.

examples:
  vaultdag tui ~/Notes
"""

import sys
from argparse import ArgumentParser, Namespace

from vaultdag.cli.exit_code import ExitCode
from vaultdag.cli.options import add_plugin_option, add_reading_options, add_vault_argument
from vaultdag.cli.paths import open_workspace
from vaultdag.errors import UsageError
from vaultdag.garbage_collector import collect_only_when_asked


def configure(parser: ArgumentParser) -> None:
    """Add this command's arguments."""
    add_vault_argument(parser)
    add_plugin_option(parser)
    add_reading_options(parser)


def run(arguments: Namespace) -> ExitCode:
    """Run the TUI until the user quits."""
    workspace = open_workspace(arguments, [arguments.path])
    # Textual reads stdin and draws on stderr.
    if not all(stream and stream.isatty() for stream in (sys.stdin, sys.stderr)):
        raise UsageError(
            "the full-screen view needs a terminal; use `vaultdag stale` or `vaultdag lint` instead"
        )
    from vaultdag.tui.app import VaultdagApp  # Textual is slow to import.

    collect_only_when_asked()
    app = VaultdagApp(workspace)
    app.run()
    # Textual's return code is 1 after an exception that nothing caught.
    return ExitCode.BUG if app.return_code else ExitCode.CLEAN
