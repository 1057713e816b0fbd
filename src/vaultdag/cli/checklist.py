"""Record the ticked lines of the checklist as reviews, and add a line for each note that is ready for one.

examples:
  vaultdag checklist ~/Notes
"""

from argparse import ArgumentParser, Namespace

from vaultdag.cli.common import add_shared, command_speller, workspace_of
from vaultdag.cli.output import answer, tell
from vaultdag.text import counted, listed, printable


def configure(parser: ArgumentParser) -> None:
    add_shared(parser, "VAULT", "--today", "--dry-run", "--json", "--vault", "--no-cache")


def run(arguments: Namespace) -> int:
    workspace = workspace_of(arguments, [arguments.path])
    reviewed, added, path, _ = workspace.checklist(today=arguments.today, dry_run=arguments.dry_run)
    verbs = ("Would review", "Would add") if arguments.dry_run else ("Reviewed", "Added")
    lines = [f"{verbs[0]} {listed(reviewed)}."] if reviewed else []
    lines += [f"{verbs[1]} {counted(len(added), 'line')} to {path}."] if added else []
    payload = {"reviewed": reviewed, "added": added, "path": path}
    answer(arguments.json, payload, map(printable, lines or ["No new ticks, and nothing to add."]))
    if not (lines or arguments.json) and workspace.stale().baseline:
        tell(f"No reviews are recorded yet. To begin: {command_speller(workspace)('init')}")
    return 0
