"""Triage the review queue and the findings, full screen. Press ? there for the keys.

examples:
  vaultdag tui ~/Notes
"""

import sys
from argparse import ArgumentParser, Namespace

from vaultdag.cli.common import add_shared, workspace_of
from vaultdag.errors import UsageError
from vaultdag.garbage_collector import collect_only_when_asked


def configure(parser: ArgumentParser) -> None:
    add_shared(parser, "VAULT", "--vault", "--no-cache")


def run(arguments: Namespace) -> int:
    workspace = workspace_of(arguments, [arguments.path])
    if not all(
        stream and stream.isatty() for stream in (sys.stdin, sys.stderr)
    ):  # Textual draws on stderr
        raise UsageError("the TUI needs a terminal; `vaultdag stale` and `vaultdag lint` do not")
    from vaultdag.tui.app import VaultdagApp

    # A key takes dozens of turns at the interpreter, and waits this long for each while a refresh runs.
    sys.setswitchinterval(0.0001)
    collect_only_when_asked()
    app = VaultdagApp(workspace)
    app.run()
    return 3 if app.return_code == 1 else app.return_code or 0
