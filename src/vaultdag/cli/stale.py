"""List the notes to revisit, upstream first.

examples:
  vaultdag stale
  vaultdag stale --update
  vaultdag stale --history
"""

from argparse import ArgumentParser, Namespace
from dataclasses import asdict

from vaultdag.cli.common import add_shared, command_speller, from_here, workspace_of
from vaultdag.cli.output import answer, painter
from vaultdag.errors import UsageError
from vaultdag.reports.payloads import queue_payload
from vaultdag.reports.queue_text import queue_lines
from vaultdag.text import counted, listed, printable
from vaultdag.workspace import Workspace


def configure(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("--update", action="store_true", help="report, then record everything as reviewed")
    add(
        "--history",
        action="store_true",
        help="list the never-reviewed notes that init would find late",
    )
    add("--neuro", action="store_true", help="behave as neuro's stale")
    add_shared(parser, "VAULT", "--tracked", "--today", "--json", "--vault", "--no-cache")


def run(arguments: Namespace) -> int:
    workspace = workspace_of(arguments, [] if arguments.vault else [arguments.path])
    if arguments.neuro:
        from vaultdag.cli.neuro import neuro_stale

        return neuro_stale(workspace, arguments)
    if arguments.history:
        return _history(workspace, arguments)
    within = [from_here(workspace, arguments, arguments.path)] if arguments.path else []
    view = workspace.as_git_sees_it() if arguments.tracked else workspace
    queue = view.stale(within, update=arguments.update, today=arguments.today)
    lines = queue_lines(queue, workspace.name, painter(), command_speller(workspace))
    answer(arguments.json, queue_payload(queue), lines)
    return int(bool(queue.nodes))


def _history(workspace: Workspace, arguments: Namespace) -> int:
    if arguments.update:
        raise UsageError("--history does not go with --update")
    view = workspace.pinned()
    lags = view.history()
    lines = [
        f"{counted(lag.commits, 'commit'):>11}  {lag.node}  ({listed(lag.inputs)})" for lag in lags
    ]
    lines.append(
        f"{workspace.name}: {counted(len(lags), 'never-reviewed note')} older than their inputs"
    )
    payload = queue_payload(view.stale(today=arguments.today)) if arguments.json else {}
    answer(arguments.json, payload | {"history": list(map(asdict, lags))}, map(printable, lines))
    return int(bool(lags))
