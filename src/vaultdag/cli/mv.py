"""Move files or folders, or rename a heading or a tag, and keep every link, input and review.

examples:
  vaultdag mv Clay.md "Materials/Red clay.md"
  vaultdag mv Drafts Old.md Archive/ --dry-run
  vaultdag mv "Survey#Costs" "Survey#Unit prices"
  vaultdag mv "#to_read" "#to-read"
"""

import os
from argparse import ArgumentParser, Namespace

from vaultdag.cli.common import add_shared, from_here
from vaultdag.cli.repairs import as_known, show_moved, workspace_holding
from vaultdag.refactor.move import is_bare_name
from vaultdag.text import counted


def configure(parser: ArgumentParser) -> None:
    parser.add_argument(
        "old", metavar="OLD", nargs="+", help="files or folders, or one Note#Heading or #tag"
    )
    parser.add_argument(
        "new", metavar="NEW", help="the new path or name, or a folder/ to move into"
    )
    add_shared(parser, "--dry-run", "--json", "--vault", "--no-cache")


def run(arguments: Namespace) -> int:
    workspace = workspace_holding(arguments, arguments.old)
    olds = [as_known(workspace, arguments, name) for name in arguments.old]
    is_part = "#" in olds[0] and not os.path.lexists(os.path.join(workspace.root, olds[0]))
    is_by_name = olds == arguments.old[:1] and not os.path.lexists(olds[0])
    is_as_typed = is_part or (
        is_by_name and is_bare_name(arguments.new) and not os.path.isdir(arguments.new)
    )
    new = (as_known if is_as_typed else from_here)(workspace, arguments, arguments.new)
    moved = workspace.move(olds, new, dry_run=arguments.dry_run)

    verb = "move" if moved.moves else "rename"
    verbs = (f"Would {verb}", "update") if arguments.dry_run else (f"{verb.title()}d", "updated")
    uses = counted(moved.links, "use" if moved.old.startswith("#") and not moved.moves else "link")
    updates = f"{verbs[1]} {uses} in {counted(len(moved.edits), 'file')}"
    show_moved(moved, f"{verbs[0]} {moved.old} to {moved.new}, and {updates}.", arguments)
    return 0
