"""Move files or folders to the vault's .trash/ folder, unless something still uses them.

examples:
  vaultdag rm Untitled.md art/old.png
  vaultdag rm Drafts --force
"""

from argparse import ArgumentParser, Namespace

from vaultdag.cli.exit_code import ExitCode
from vaultdag.cli.options import add_common_options, add_dry_run_option
from vaultdag.cli.output import print_notice, print_result
from vaultdag.cli.paths import locate_path, open_workspace_around
from vaultdag.cli.repairs import format_mentions
from vaultdag.refactor.trash import StillUsedError
from vaultdag.reports.payloads.moves import serialize_removed
from vaultdag.syntax.file_names import TRASH
from vaultdag.text import format_list, make_printable


def configure(parser: ArgumentParser) -> None:
    """Add this command's arguments."""
    parser.add_argument("paths", metavar="PATH", nargs="+", help="notes, attachments or folders")
    parser.add_argument(
        "--force", action="store_true", help="remove them even if they are still in use"
    )
    add_dry_run_option(parser)
    add_common_options(parser)


def run(arguments: Namespace) -> ExitCode:
    """Put the files in the trash, or list the uses for which that was refused."""
    workspace = open_workspace_around(arguments, arguments.paths)
    paths = [locate_path(workspace, arguments, path) for path in arguments.paths]
    try:
        result = workspace.remove(*paths, force=arguments.force, dry_run=arguments.dry_run)
    except StillUsedError as error:
        for line in format_mentions(
            "These link to it, list it as an input or mention it:", error.dependents
        ):
            print_notice(line)
        raise
    names = format_list([move.old for move in result.moves])
    if arguments.dry_run:
        summary = f"Would put {names} in {TRASH}/."
    else:
        summary = f"Put {names} in {TRASH}/. To undo this, run `vaultdag undo`."
    uses = format_mentions("These still refer to what is removed:", result.dependents)
    lines = [make_printable(summary), *uses]
    if result.changes_settings:
        verb = "would be" if arguments.dry_run else "were"
        lines.append(f"The lines of vaultdag.toml that depend on it {verb} turned into comments.")
    print_result(serialize_removed(result), lines, as_json=arguments.json)
    return ExitCode.CLEAN
