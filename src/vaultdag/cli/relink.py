"""Change every link and input that points to OLD so that it points to NEW.

No file is moved. Use it after merging two notes, or when a note was renamed and its
links were left behind.

examples:
  vaultdag relink Glazes "202104011200 Glazes"
  vaultdag relink "Survey#Costs" "Survey#Prices" --dry-run
"""

from argparse import ArgumentParser, Namespace

from vaultdag.cli.exit_code import ExitCode
from vaultdag.cli.options import add_common_options, add_dry_run_option
from vaultdag.cli.paths import locate_name, open_workspace_around
from vaultdag.cli.repairs import print_move_result
from vaultdag.text import format_count


def configure(parser: ArgumentParser) -> None:
    """Add this command's arguments."""
    parser.add_argument(
        "old", metavar="OLD", help="a note, a file or Note#Heading, even one that no longer exists"
    )
    parser.add_argument("new", metavar="NEW", help="a note, a file or Note#Heading that exists")
    add_dry_run_option(parser)
    add_common_options(parser)


def run(arguments: Namespace) -> ExitCode:
    """Rewrite the links, and say how many there were."""
    workspace = open_workspace_around(arguments, [arguments.new])
    old = locate_name(workspace, arguments, arguments.old)
    new = locate_name(workspace, arguments, arguments.new)
    result = workspace.relink(old, new, dry_run=arguments.dry_run)
    links = f"{format_count(result.links, 'link')} in {format_count(len(result.edits), 'file')}"
    verb = "Would point" if arguments.dry_run else "Pointed"
    print_move_result(result, f"{verb} {links} at {result.new}.", arguments)
    return ExitCode.CLEAN
