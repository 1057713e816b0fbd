"""Point every link and input that reaches OLD, or spells it if it is gone, at NEW.

examples:
  vaultdag relink Glazes "202104011200 Glazes"
  vaultdag relink "Survey#Costs" "Survey#Prices" --dry-run
"""

from argparse import ArgumentParser, Namespace

from vaultdag.cli.common import add_shared
from vaultdag.cli.repairs import as_known, show_moved, workspace_holding
from vaultdag.text import counted


def configure(parser: ArgumentParser) -> None:
    parser.add_argument(
        "old", metavar="OLD", help="a note or file, there or not, with or without a #heading"
    )
    parser.add_argument("new", metavar="NEW", help="one that exists")
    add_shared(parser, "--dry-run", "--json", "--vault", "--no-cache")


def run(arguments: Namespace) -> int:
    workspace = workspace_holding(arguments, [arguments.new])
    old, new = (as_known(workspace, arguments, name) for name in (arguments.old, arguments.new))
    moved = workspace.relink(old, new, dry_run=arguments.dry_run)
    links = f"{counted(moved.links, 'link')} in {counted(len(moved.edits), 'file')}"
    verb = "Would point" if arguments.dry_run else "Pointed"
    show_moved(moved, f"{verb} {links} at {moved.new}.", arguments)
    return 0
