"""List the notes that may be out of date because one of their inputs has changed.

The notes that are most likely to need editing come first.

examples:
  vaultdag stale
  vaultdag stale --by-change
  vaultdag stale --since main --format markdown
  vaultdag stale --update
  vaultdag stale --history
"""

from argparse import ArgumentParser, Namespace
from dataclasses import replace
from enum import StrEnum

from vaultdag.cli.exit_code import ExitCode, exit_code_for
from vaultdag.cli.options import (
    add_common_options,
    add_format_option,
    add_since_option,
    add_today_option,
    add_tracked_option,
    add_vault_argument,
    settle_format,
)
from vaultdag.cli.output import choose_paint, print_json, print_lines, print_notice, print_result
from vaultdag.cli.paths import locate_path, make_command_formatter, open_workspace
from vaultdag.errors import UsageError
from vaultdag.index.note_lookup import parse_typed_path
from vaultdag.reports.columns import measure_terminal
from vaultdag.reports.payloads.queue import serialize_queue
from vaultdag.reports.queue_text import describe_totals, format_queue
from vaultdag.reviews.items import Queue, order_by_relevance
from vaultdag.text import format_count, format_list, make_printable
from vaultdag.workspace import Workspace


class Format(StrEnum):
    """The values of `--format`."""

    TEXT = "text"
    JSON = "json"
    GITHUB = "github"
    MARKDOWN = "markdown"


def configure(parser: ArgumentParser) -> None:
    """Add this command's arguments."""
    add = parser.add_argument
    add(
        "--by-change",
        action="store_true",
        help="list each changed input once, with its commits and the notes that it made stale",
    )
    add(
        "--sort",
        choices=["relevance"],
        help="sort every note by relevance, even those that wait for another",
    )
    add(
        "--update",
        action="store_true",
        help="list the notes, then mark them all as reviewed; "
        "the exit code is 1 if any were listed",
    )
    add(
        "--history",
        action="store_true",
        help="use git to list never-reviewed notes whose inputs changed after their last edit",
    )
    add_format_option(parser, Format)
    add("--neuro", action="store_true", help="check and print as the stale command of neuro does")
    add_vault_argument(parser)
    add_since_option(parser)
    add_tracked_option(parser)
    add_today_option(parser)
    add_common_options(parser)


def run(arguments: Namespace) -> ExitCode:
    """Print the review queue."""
    settle_format(arguments, Format)
    _check_options(arguments)
    workspace = open_workspace(arguments, [] if arguments.vault else [arguments.path])
    if arguments.neuro:
        from vaultdag.cli.neuro import run_neuro_stale  # Few runs need it.

        return run_neuro_stale(workspace, arguments)
    if arguments.history:
        return _run_history(workspace, arguments)
    paths = [locate_path(workspace, arguments, arguments.path)] if arguments.path else []
    if arguments.tracked:
        workspace = workspace.as_git_sees_it()
    if arguments.by_change:
        return _run_by_change(workspace, paths, arguments)
    if arguments.format in (Format.GITHUB, Format.MARKDOWN):
        return _run_for_ci(workspace, paths, arguments)
    queue = workspace.stale(
        paths, update=arguments.update, since=arguments.since, today=arguments.today
    )
    lines = format_queue(
        queue,
        workspace.name,
        choose_paint(),
        make_command_formatter(workspace),
        by_relevance=bool(arguments.sort),
        width=measure_terminal(),
    )
    print_result(serialize_queue(_sort(queue, arguments)), lines, as_json=arguments.json)
    return exit_code_for(has_found=bool(queue.nodes))


def _check_options(arguments: Namespace) -> None:
    """Raise `UsageError` if `--since` or a format for CI is given with a mode that has neither."""
    for mode in ("by_change", "update", "history", "neuro"):
        if not getattr(arguments, mode):
            continue
        option = "--" + mode.replace("_", "-")
        if arguments.since is not None:
            raise UsageError(f"--since cannot be used with {option}")
        if arguments.format not in (Format.TEXT, Format.JSON):
            raise UsageError(f"{option} prints only text or JSON")


def _run_for_ci(workspace: Workspace, paths: list[str], arguments: Namespace) -> ExitCode:
    """Print the queue, masked, as GitHub's annotations or as a Markdown summary."""
    # Few runs need these.
    from vaultdag.reports.ci import format_queue_annotations
    from vaultdag.reports.summary import mask_queue, summarize_queue

    live = workspace.live()
    queue = live.stale(paths, since=arguments.since, today=arguments.today)
    items = mask_queue(live.view.freshness(arguments.today), queue)
    if arguments.format is Format.MARKDOWN:
        print_lines([summarize_queue(queue, items)])
    else:
        print_lines(format_queue_annotations(items, workspace.root))
        print_notice(describe_totals(queue, workspace.name))
    return exit_code_for(has_found=bool(queue.nodes))


def _run_by_change(workspace: Workspace, paths: list[str], arguments: Namespace) -> ExitCode:
    """Print each changed input, with its commits and the notes that it made stale."""
    from vaultdag.reports.change_text import format_changes  # Few runs need it.

    if arguments.update:
        raise UsageError("--by-change cannot be used with --update")
    queue = workspace.stale(paths, today=arguments.today)
    changes = workspace.changes(paths, today=arguments.today)
    lines = format_changes(
        changes,
        queue,
        workspace.name,
        choose_paint(),
        make_command_formatter(workspace),
        is_narrowed=any(parse_typed_path(workspace.root, path) for path in paths),
        width=measure_terminal(),
    )
    payload = serialize_queue(_sort(queue, arguments), changes=changes)
    print_result(payload, lines, as_json=arguments.json)
    return exit_code_for(has_found=bool(queue.nodes))


def _sort(queue: Queue, arguments: Namespace) -> Queue:
    """Return the queue in the order that `--sort` asks for, or else upstream first."""
    if not arguments.sort:
        return queue
    return replace(queue, nodes=tuple(order_by_relevance(queue.nodes, ready_only=False)))


def _run_history(workspace: Workspace, arguments: Namespace) -> ExitCode:
    """Print the never-reviewed notes whose inputs have newer commits than they do."""
    if arguments.update or arguments.by_change:
        raise UsageError("--history cannot be used with --update or --by-change")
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
