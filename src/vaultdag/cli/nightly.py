"""Print only the problems that are new since the last run.

If there are none, it prints nothing and exits with 0, so a scheduler such as cron mails
you only when something needs your attention.

examples:
  vaultdag nightly ~/Notes ~/Work
  vaultdag nightly ~/Notes --web
  vaultdag nightly ~/Notes --write-diagrams --report ~/health.html
"""

import os
from argparse import ArgumentParser, Namespace
from contextlib import ExitStack
from typing import NamedTuple

from vaultdag.cli.exit_code import ExitCode, exit_code_for
from vaultdag.cli.failures import Failures
from vaultdag.cli.options import (
    add_json_option,
    add_plugin_option,
    add_reading_options,
    add_web_options,
    check_web_options,
)
from vaultdag.cli.output import choose_paint, print_json, print_lines
from vaultdag.cli.paths import open_workspace
from vaultdag.errors import StateError
from vaultdag.findings.web_check import WebCheck
from vaultdag.garbage_collector import collector_paused
from vaultdag.masking.results import Masker
from vaultdag.reports.news import ProblemKey, collect_problems, select_undecided_keys
from vaultdag.reports.nightly_news import find_news
from vaultdag.reports.nightly_state import HAD_LEDGER, Reported, lock_reported
from vaultdag.reports.nightly_text import VaultNews, format_mail
from vaultdag.reports.overview import Overview, add_to_history, build_overview
from vaultdag.reports.payloads.unattended import serialize_nightly
from vaultdag.reports.report_file import is_markdown_report, save_report
from vaultdag.reports.vanished_notes import find_vanished_notes
from vaultdag.sources.config import load_config
from vaultdag.sources.shared_state import REVIEWS
from vaultdag.workspace import Workspace


class _VaultCheck(NamedTuple):
    """What one night found in one vault."""

    news: VaultNews
    reported: Reported  # What earlier nights reported.
    keys_to_save: set[ProblemKey]  # What counts as reported once tonight's output is written.
    overview: Overview | None  # Only for `--report`.


def configure(parser: ArgumentParser) -> None:
    """Add this command's arguments."""
    add = parser.add_argument
    add(
        "paths",
        metavar="VAULT",
        nargs="+",
        help="the vaults to check; if one fails, the others are still checked",
    )
    add(
        "--write-diagrams",
        action="store_true",
        help="first redraw the diagrams that are out of date",
    )
    add("--report", metavar="FILE", help="also write a full .html or .md report")
    add_web_options(parser)
    add_json_option(parser)
    add_plugin_option(parser)
    add_reading_options(parser, with_vault=False)


def run(arguments: Namespace) -> ExitCode:
    """Check each vault, print its new problems, and only then remember them as reported."""
    check_web_options(arguments)
    failures = Failures()
    checks: list[_VaultCheck] = []
    with ExitStack() as locks:
        # Every run takes the locks in the same order, so that two cannot wait on each other.
        for real_root, workspace in sorted(_open_workspaces(arguments, failures).items()):
            with failures.caught(workspace.root), collector_paused():
                web = None
                if arguments.web:
                    web = workspace.check_web(web_private=arguments.web_private)
                reported = locks.enter_context(lock_reported(real_root))
                _write_what_was_asked(workspace, arguments, failures)
                checks.append(_check_vault(workspace, reported, arguments.report, web))
        with_news = [check.news for check in checks if check.news.problems]
        if with_news:
            _print_news(with_news, as_json=arguments.json)
        for check in checks:
            with failures.caught(os.path.realpath(check.news.root)):
                check.reported.save(check.keys_to_save)
    if arguments.report:
        overviews = [add_to_history(check.overview) for check in checks if check.overview]
        with failures.caught(arguments.report):
            save_report(arguments.report, overviews, list(failures.messages))
    if failures.messages:
        return ExitCode.PROBLEM
    return exit_code_for(has_found=bool(with_news))


def _open_workspaces(arguments: Namespace, failures: Failures) -> dict[str, Workspace]:
    """Return each vault that can be found, once, by its real path."""
    workspaces: dict[str, Workspace] = {}
    for path in arguments.paths:
        with failures.caught(path):
            workspace = open_workspace(arguments, [path])
            workspaces.setdefault(os.path.realpath(workspace.root), workspace)
    return workspaces


def _write_what_was_asked(workspace: Workspace, arguments: Namespace, failures: Failures) -> None:
    """Redraw the diagrams and keep the checklist, where those are turned on."""
    if arguments.write_diagrams:
        with failures.caught(workspace.root):
            workspace.write_diagrams(unattended=True)
    if load_config(workspace.root).checklist:
        with failures.caught(workspace.root):
            workspace.checklist()


def _check_vault(
    workspace: Workspace, reported: Reported, report: str | None, web: WebCheck | None
) -> _VaultCheck:
    """Find a vault's problems. Raise `StateError` if it had reviews, and they have vanished."""
    pinned = workspace.pinned()
    vanished = find_vanished_notes(pinned, reported.keys)
    problems = collect_problems(pinned, vanished.findings, web)
    freshness = pinned.view.freshness()
    news = find_news(problems, freshness, reported.keys)
    keys_to_save = news.keys | vanished.keys_to_save | select_undecided_keys(reported.keys, web)
    if not freshness.assessment.is_baseline:
        keys_to_save.add(HAD_LEDGER)
    elif HAD_LEDGER in reported.keys:
        raise StateError(f"{REVIEWS} has vanished; restore it, or run `vaultdag init` again")
    masked = news.problems.mask(Masker(pinned.index))
    return _VaultCheck(
        news=VaultNews(workspace.root, masked, news.reported_before, reported.is_first_run),
        reported=reported,
        keys_to_save=keys_to_save,
        overview=build_overview(pinned, for_note=is_markdown_report(report), web=web)
        if report
        else None,
    )


def _print_news(vaults: list[VaultNews], *, as_json: bool) -> None:
    """Print the new problems of some vaults. Only the text is ever cut down to a summary."""
    if as_json:
        print_json(serialize_nightly({news.root: news.problems for news in vaults}))
    else:
        print_lines(format_mail(vaults, choose_paint()))
