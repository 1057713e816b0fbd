"""Check the vault again whenever a file changes.

New problems are printed with a +, and solved ones with a -. Press Ctrl+C to stop.

examples:
  vaultdag watch ~/Notes
"""

import time
from argparse import ArgumentParser, Namespace
from threading import Event

from vaultdag.checklist.keeper import ChecklistKeeper
from vaultdag.checklist.ticks import IsQuiet
from vaultdag.cli.exit_code import ExitCode
from vaultdag.cli.options import add_common_options, add_plugin_option, add_vault_argument
from vaultdag.cli.output import choose_paint, print_notice, print_problem, print_result
from vaultdag.cli.paths import open_workspace
from vaultdag.errors import VaultdagError
from vaultdag.garbage_collector import collector_paused
from vaultdag.reports.news import Problems, collect_problems, format_problems
from vaultdag.reports.paint import Lines, Paint, paint_plain
from vaultdag.reports.payloads.unattended import serialize_watch
from vaultdag.text import format_count
from vaultdag.workspace import LiveWorkspace


def configure(parser: ArgumentParser) -> None:
    """Add this command's arguments."""
    add_vault_argument(parser)
    add_plugin_option(parser)
    add_common_options(parser)


def run(arguments: Namespace) -> ExitCode:
    """Watch the vault until the user stops the command."""
    with collector_paused(keep=True):
        workspace = open_workspace(arguments, [arguments.path]).live()
    _Watch(workspace, as_json=arguments.json).run()
    return ExitCode.CLEAN


class _Watch:
    """A running `watch`, with what it has printed so far."""

    def __init__(self, workspace: LiveWorkspace, *, as_json: bool) -> None:
        self._workspace = workspace
        self._as_json = as_json
        self._checklist = ChecklistKeeper(
            workspace.view.freshness, self._write_checklist, on_refusal=print_problem
        )
        self._problems: Problems | None = None  # As last printed; None before the first check.
        self._last_error: str | None = None

    def run(self) -> None:
        """Check the vault after each change. An error is printed once, and stops nothing."""
        for paths in self._workspace.watch(Event(), self._checklist.is_due):
            try:
                problems = self._check(paths)
            except VaultdagError as error:  # A half-typed vaultdag.toml, for example.
                self._checklist.cancel_waits()
                if str(error) != self._last_error:
                    print_problem(str(error))
                self._last_error = str(error)
            else:
                self._print_changes(problems)
                self._problems = problems
                self._last_error = None

    def _check(self, paths: list[str] | None) -> Problems:
        """Catch up with the changed paths, keep the checklist, and return the vault's problems."""
        with collector_paused():
            self._workspace.update(paths)
        self._checklist.run_round(without_waiting=self._problems is None)
        return collect_problems(self._workspace)

    def _write_checklist(self, is_quiet: IsQuiet | None) -> None:
        """Write the checklist, and catch up with that write."""
        self._workspace.checklist(is_quiet=is_quiet)
        self._workspace.update(())

    def _print_changes(self, problems: Problems) -> None:
        """Print what appeared and what cleared, unless there is nothing new to say."""
        is_first = self._problems is None
        earlier = self._problems or Problems()
        appeared = problems.without(earlier.keys)
        cleared = earlier.without(problems.keys)
        if appeared or cleared or is_first or self._last_error:
            lines = _format_changes(appeared, cleared, problems, choose_paint())
            print_result(serialize_watch(appeared, cleared), lines, as_json=self._as_json)
        if is_first:
            print_notice(f"Watching {self._workspace.name}. Ctrl-C stops.")


def _format_changes(appeared: Problems, cleared: Problems, now: Problems, paint: Paint) -> Lines:
    """Yield what cleared, what appeared, and a line with the time and the totals."""
    for line in format_problems(cleared, paint_plain):
        if not line.startswith("  help: "):
            yield paint(f"- {line}", "dim")
    for line in format_problems(appeared, paint):
        yield f"{paint('+', 'bold')} {line}"
    findings = format_count(len(now.findings), "finding")
    totals = f"{findings}, {len(now.queue_items):,} in the review queue"
    yield paint(f"{time.strftime('%H:%M:%S')}  {totals}", "bold")
