"""Move or rename files, folders, a heading or a tag.

The links and inputs that refer to them are updated, and their reviews are kept.

examples:
  vaultdag mv Clay.md "Materials/Red clay.md"
  vaultdag mv Drafts Old.md Archive/ --dry-run
  vaultdag mv "Survey#Costs" "Survey#Unit prices"
  vaultdag mv "#to_read" "#to-read"
"""

from argparse import ArgumentParser, Namespace

from vaultdag.cli.exit_code import ExitCode
from vaultdag.cli.options import add_common_options, add_dry_run_option
from vaultdag.cli.paths import locate_name, locate_path, open_workspace_around
from vaultdag.cli.repairs import print_move_result
from vaultdag.refactor.move import MoveKind, classify_move
from vaultdag.refactor.results import MoveResult
from vaultdag.text import format_count


def configure(parser: ArgumentParser) -> None:
    """Add this command's arguments."""
    parser.add_argument(
        "old", metavar="OLD", nargs="+", help="files or folders, or one Note#Heading or #tag"
    )
    parser.add_argument(
        "new", metavar="NEW", help="the new path or name, or a folder/ to move into"
    )
    add_dry_run_option(parser)
    add_common_options(parser)


def run(arguments: Namespace) -> ExitCode:
    """Make the move or the rename, and say what it changed."""
    workspace = open_workspace_around(arguments, arguments.old)
    olds = [locate_name(workspace, arguments, name) for name in arguments.old]
    if classify_move(workspace.root, arguments.old, olds, arguments.new) is MoveKind.PATH:
        new = locate_path(workspace, arguments, arguments.new)
    else:
        new = locate_name(workspace, arguments, arguments.new)
    result = workspace.move(olds, new, dry_run=arguments.dry_run)
    print_move_result(result, _summarize(result, is_dry_run=arguments.dry_run), arguments)
    return ExitCode.CLEAN


def _summarize(result: MoveResult, *, is_dry_run: bool) -> str:
    """Return the sentence that says what was moved or renamed, and how many links followed."""
    uses = format_count(result.links, "use" if result.is_tag_rename else "link")
    files = format_count(len(result.edits), "file")
    if is_dry_run:
        verb = "move" if result.moves else "rename"
        return f"Would {verb} {result.old} to {result.new}, and update {uses} in {files}."
    verb = "Moved" if result.moves else "Renamed"
    return f"{verb} {result.old} to {result.new}, and updated {uses} in {files}."
