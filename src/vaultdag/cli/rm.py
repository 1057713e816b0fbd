"""Put files or folders in the vault's .trash/, unless something still links to them or reads them.

examples:
  vaultdag rm Untitled.md art/old.png
  vaultdag rm Drafts --force
"""

from argparse import ArgumentParser, Namespace

from vaultdag.cli.common import add_shared, from_here
from vaultdag.cli.output import answer, tell
from vaultdag.cli.repairs import place_lines, workspace_holding
from vaultdag.refactor.trash import TRASH, StillUsedError
from vaultdag.reports.payloads import records
from vaultdag.text import listed, printable


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("paths", metavar="PATH", nargs="+", help="notes, attachments or folders")
    parser.add_argument("--force", action="store_true", help="remove them even so")
    add_shared(parser, "--dry-run", "--json", "--vault", "--no-cache")


def run(arguments: Namespace) -> int:
    workspace = workspace_holding(arguments, arguments.paths)
    paths = [from_here(workspace, arguments, path) for path in arguments.paths]
    try:
        removed = workspace.remove(*paths, force=arguments.force, dry_run=arguments.dry_run)
    except StillUsedError as error:
        for line in place_lines("These link to it, or read it:", error.dependents):
            tell(line)
        raise

    names = listed([move.old for move in removed.moves])
    done = f"Put {names} in {TRASH}/. `vaultdag undo` takes that back."
    lines = [printable(f"Would put {names} in {TRASH}/." if arguments.dry_run else done)]
    lines += place_lines("These still link to what is removed, or read it:", removed.dependents)
    payload = {"moves": records(removed.moves), "dependents": records(removed.dependents)}
    answer(arguments.json, payload, lines)
    return 0
