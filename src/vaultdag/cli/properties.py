"""List the properties that notes use, suggest checks for them, or edit them in many notes.

examples:
  vaultdag properties Books/
  vaultdag properties --suggest >> vaultdag.toml
  vaultdag properties --rename rating score --dry-run
  vaultdag properties --where 'status == "wip"' --set status active
"""

from argparse import ArgumentParser, Namespace
from collections.abc import Sequence

from vaultdag.cli.exit_code import ExitCode
from vaultdag.cli.options import add_common_options, add_dry_run_option, add_today_option
from vaultdag.cli.output import choose_paint, print_notice, print_result
from vaultdag.cli.paths import locate_path, open_workspace
from vaultdag.cli.repairs import format_mentions
from vaultdag.errors import UsageError
from vaultdag.properties.results import PropertyEditResult, SkippedNote
from vaultdag.reports.checks_toml import format_checks
from vaultdag.reports.columns import measure_terminal
from vaultdag.reports.diff_text import diff_changes, format_diff
from vaultdag.reports.payloads.properties import (
    serialize_inventory,
    serialize_property_edit,
    serialize_suggestions,
)
from vaultdag.reports.properties_text import format_inventory
from vaultdag.text import format_count, format_list, make_printable
from vaultdag.workspace import Workspace

_MOST_FILES_LISTED = 6


def configure(parser: ArgumentParser) -> None:
    """Add this command's arguments."""
    parser.add_argument(
        "paths", metavar="PATH", nargs="*", help="notes or folders (default: the whole vault)"
    )
    parser.add_argument(
        "--where",
        metavar="FILTER",
        help="use only the notes that this Bases filter or view selects",
    )
    add = parser.add_argument
    add(
        "--suggest",
        action="store_true",
        help="print checks for vaultdag.toml, based on what most notes already do",
    )
    add("--rename", metavar=("OLD", "NEW"), nargs=2, action="append", help="rename a property")
    add(
        "--set",
        metavar=("NAME", "VALUE"),
        nargs=2,
        action="append",
        help="give a property a value, written as YAML",
    )
    add("--unset", metavar="NAME", action="append", help="remove a property")
    add_dry_run_option(parser)
    add_today_option(parser)
    add_common_options(parser)


def run(arguments: Namespace) -> ExitCode:
    """Make the one edit that was asked for, or else print suggested checks or the inventory."""
    edits = [*(arguments.rename or []), *(arguments.set or []), *(arguments.unset or [])]
    if len(edits) + arguments.suggest > 1:
        raise UsageError("give only one --suggest, --rename, --set or --unset at a time")
    if arguments.dry_run and not edits:
        raise UsageError("--dry-run only works together with --rename, --set or --unset")
    workspace = open_workspace(arguments, arguments.paths)
    paths = [locate_path(workspace, arguments, path) for path in arguments.paths]
    if edits:
        _edit(workspace, paths, arguments)
    elif arguments.suggest:
        _suggest(workspace, paths, arguments)
    else:
        _list(workspace, paths, arguments)
    return ExitCode.CLEAN


def _list(workspace: Workspace, paths: list[str], arguments: Namespace) -> None:
    """Print the inventory."""
    inventory = workspace.properties(paths, where=arguments.where, today=arguments.today)
    lines = [
        *format_inventory(inventory, choose_paint(), measure_terminal()),
        *_format_skipped("These notes were not counted:", inventory.skipped),
    ]
    print_result(serialize_inventory(inventory), lines, as_json=arguments.json)


def _suggest(workspace: Workspace, paths: list[str], arguments: Namespace) -> None:
    """Print suggested checks. Nothing but TOML goes to stdout."""
    checks = workspace.suggest_checks(paths, where=arguments.where, today=arguments.today)
    print_result(serialize_suggestions(checks), format_checks(checks), as_json=arguments.json)
    if not checks and not arguments.json:
        print_notice(
            "There is no check to suggest: no folder or tag has enough notes that "
            "follow a pattern which is not already checked."
        )


def _edit(workspace: Workspace, paths: list[str], arguments: Namespace) -> None:
    """Rename, set or remove a property, and say what that changed."""
    options = {"where": arguments.where, "today": arguments.today, "dry_run": arguments.dry_run}
    if arguments.rename:
        [(old, new)] = arguments.rename
        result = workspace.rename_property(old, new, paths, **options)
        verb = "Would rename" if arguments.dry_run else "Renamed"
        action = f'{verb} "{old}" to "{new}" in'
    elif arguments.set:
        [(name, value)] = arguments.set
        result = workspace.set_property(name, value, paths, **options)
        verb = "Would set" if arguments.dry_run else "Set"
        action = f'{verb} "{name}" in'
    else:
        [name] = arguments.unset
        result = workspace.unset_property(name, paths, **options)
        verb = "Would remove" if arguments.dry_run else "Removed"
        action = f'{verb} "{name}" from'
    _print_edit(result, action, arguments)


def _print_edit(result: PropertyEditResult, action: str, arguments: Namespace) -> None:
    """Print the diff of a dry run, a sentence that begins with `action`, and what was left."""
    diff = diff_changes((*result.edits, *result.other_edits)) if arguments.dry_run else None
    summary = f"{action} {format_count(len(result.edits), 'note')}"
    if result.other_edits:
        others = format_list([change.path for change in result.other_edits], _MOST_FILES_LISTED)
        summary += f", and in {others}"
    lines = [
        *format_diff(diff or "", choose_paint()),
        make_printable(f"{summary}."),
        *_format_skipped("These notes were left alone:", result.skipped),
        *format_mentions(
            "These may still use the old name, so check them by hand:", result.mentions
        ),
    ]
    print_result(serialize_property_edit(result, diff=diff), lines, as_json=arguments.json)


def _format_skipped(heading: str, notes: Sequence[SkippedNote]) -> list[str]:
    """Return a heading and a line for each note, or no lines if there are none."""
    if not notes:
        return []
    return [heading, *(make_printable(f"  {note.path}: {note.reason}") for note in notes)]
