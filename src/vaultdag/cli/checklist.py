"""Keep a note that lists the notes to review, so that you can tick them off in Obsidian.

Each run records the lines that you have ticked as reviews, and adds a line for each
note that is ready to review.

examples:
  vaultdag checklist ~/Notes
"""

from argparse import ArgumentParser, Namespace

from vaultdag.checklist.ticks import ChecklistResult
from vaultdag.cli.exit_code import ExitCode
from vaultdag.cli.options import (
    add_common_options,
    add_dry_run_option,
    add_today_option,
    add_vault_argument,
)
from vaultdag.cli.output import print_notice, print_result
from vaultdag.cli.paths import make_command_formatter, open_workspace
from vaultdag.reports.paint import Lines
from vaultdag.reports.payloads.queue import serialize_checklist
from vaultdag.text import format_count, format_list, make_printable


def configure(parser: ArgumentParser) -> None:
    """Add this command's arguments."""
    add_vault_argument(parser)
    add_today_option(parser)
    add_dry_run_option(parser)
    add_common_options(parser)


def run(arguments: Namespace) -> ExitCode:
    """Bring the checklist up to date, and say what that did."""
    workspace = open_workspace(arguments, [arguments.path])
    result = workspace.checklist(today=arguments.today, dry_run=arguments.dry_run)
    lines = _format_result(result, is_dry_run=arguments.dry_run)
    print_result(serialize_checklist(result), lines, as_json=arguments.json)
    did_nothing = not (result.reviewed or result.added)
    if did_nothing and not arguments.json and workspace.stale().baseline:
        format_command = make_command_formatter(workspace)
        print_notice(f"No reviews are recorded yet. To begin: {format_command('init')}")
    return ExitCode.CLEAN


def _format_result(result: ChecklistResult, *, is_dry_run: bool) -> Lines:
    """Yield a line each for the reviews, the ticks that came too late and the added lines."""
    if result.reviewed:
        verb = "Would review" if is_dry_run else "Reviewed"
        yield make_printable(f"{verb} {format_list(result.reviewed)}.")
    if result.outdated_ticks:
        yield (
            f"Passed over {format_count(result.outdated_ticks, 'tick')}, "
            "for notes that have since been reviewed or whose inputs have changed again."
        )
    if result.added:
        verb = "Would add" if is_dry_run else "Added"
        yield make_printable(f"{verb} {format_count(len(result.added), 'line')} to {result.path}.")
    if not (result.reviewed or result.added or result.outdated_ticks):
        yield "No new ticks, and nothing to add."
