"""Put files or folders in the vault's .trash/, unless something still links to them or reads them.

examples:
  vaultdag rm Untitled.md art/old.png
  vaultdag rm Drafts --force
"""

from argparse import ArgumentParser, Namespace

from vaultdag.cli.common import add_common, add_dry_run, from_here
from vaultdag.cli.output import show, show_json, tell
from vaultdag.cli.repairs import place_lines, workspace_holding
from vaultdag.refactor.removing import TRASH, StillUsedError
from vaultdag.text import listed, printable


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("paths", metavar="PATH", nargs="+", help="notes, attachments or folders")
    parser.add_argument("--force", action="store_true", help="remove them even so")
    add_dry_run(parser)
    add_common(parser)


def run(arguments: Namespace) -> int:
    workspace = workspace_holding(arguments, arguments.paths)
    paths = [from_here(workspace, arguments, path) for path in arguments.paths]
    try:
        removed = workspace.remove(*paths, force=arguments.force, dry_run=arguments.dry_run)
    except StillUsedError as error:
        for line in place_lines(error.dependents):
            tell(line)
        raise

    if arguments.json:
        moves, dependents = [m._asdict() for m in removed.moves], [d._asdict() for d in removed.dependents]
        show_json({"moves": moves, "dependents": dependents})
        return 0
    names = listed([move.old for move in removed.moves])
    done = f"Put {names} in {TRASH}/. `vaultdag undo` takes that back."
    show([printable(f"Would put {names} in {TRASH}/." if arguments.dry_run else done)])
    if removed.dependents:
        show(["These still link to what is removed, or read it:", *place_lines(removed.dependents)])
    return 0
