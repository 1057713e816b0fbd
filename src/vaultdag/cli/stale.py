"""List the notes to revisit, upstream first.

examples:
  vaultdag stale
  vaultdag stale --update
  vaultdag stale --history
"""

from argparse import ArgumentParser, Namespace

from vaultdag.cli.exit_code import ExitCode, exit_code_for
from vaultdag.cli.options import (
    add_common_options,
    add_today_option,
    add_tracked_option,
    add_vault_argument,
)
from vaultdag.cli.output import choose_paint, print_json, print_lines, print_result
from vaultdag.cli.paths import locate_path, make_command_formatter, open_workspace
from vaultdag.errors import UsageError
from vaultdag.reports.payloads.queue import serialize_queue
from vaultdag.reports.queue_text import format_queue
from vaultdag.text import format_count, format_list, make_printable
from vaultdag.workspace import Workspace


def configure(parser: ArgumentParser) -> None:
    """Add this command's arguments."""
    add = parser.add_argument
    add("--update", action="store_true", help="report, then record everything as reviewed")
    add(
        "--history",
        action="store_true",
        help="list the never-reviewed notes that init would find late",
    )
    add("--neuro", action="store_true", help="behave as neuro's stale")
    add_vault_argument(parser)
    add_tracked_option(parser)
    add_today_option(parser)
    add_common_options(parser)


def run(arguments: Namespace) -> ExitCode:
    """Print the review queue."""
    workspace = open_workspace(arguments, [] if arguments.vault else [arguments.path])
    if arguments.neuro:
        from vaultdag.cli.neuro import run_neuro_stale  # Few runs need it.

        return run_neuro_stale(workspace, arguments)
    if arguments.history:
        return _run_history(workspace, arguments)
    paths = [locate_path(workspace, arguments, arguments.path)] if arguments.path else []
    if arguments.tracked:
        workspace = workspace.as_git_sees_it()
    queue = workspace.stale(paths, update=arguments.update, today=arguments.today)
    lines = format_queue(queue, workspace.name, choose_paint(), make_command_formatter(workspace))
    print_result(serialize_queue(queue), lines, as_json=arguments.json)
    return exit_code_for(has_found=bool(queue.nodes))


def _run_history(workspace: Workspace, arguments: Namespace) -> ExitCode:
    """Print the never-reviewed notes whose inputs have newer commits than they do."""
    if arguments.update:
        raise UsageError("--history does not go with --update")
    pinned = workspace.pinned()
    late_notes = pinned.history()
    if arguments.json:
        print_json(serialize_queue(pinned.stale(today=arguments.today), history=late_notes))
    else:
        lines = [
            f"{format_count(note.commits, 'commit'):>11}  {note.node}  ({format_list(note.inputs)})"
            for note in late_notes
        ]
        count = format_count(len(late_notes), "never-reviewed note")
        lines.append(f"{workspace.name}: {count} older than their inputs")
        print_lines(make_printable(line) for line in lines)
    return exit_code_for(has_found=bool(late_notes))
