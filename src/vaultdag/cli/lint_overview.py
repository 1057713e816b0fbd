"""Printing `lint`'s overview, whose suggested commands keep the options of the run."""

import os
from argparse import Namespace

from vaultdag.cli.output import choose_paint, print_lines
from vaultdag.cli.paths import make_command_formatter, make_path_formatter
from vaultdag.findings.finding import LintResult
from vaultdag.reports.columns import measure_terminal
from vaultdag.reports.groups_text import Screen, format_statistics
from vaultdag.sources.config import FILE_NAME
from vaultdag.sources.discovery import is_within
from vaultdag.workspace import Workspace

_USUAL_WIDTH = 80  # for a terminal that does not say how wide it is


def print_overview(
    result: LintResult,
    workspace: Workspace,
    paths: list[str],
    arguments: Namespace,
    *,
    is_on_terminal: bool,
) -> None:
    """Print the findings counted by part, rule and cause, with what to do about each part."""
    format_command = make_command_formatter(workspace)

    def format_in_scope(name: str, /, *options: str, note: str = "") -> str:
        scope = _repeat_scope(workspace.root, paths, arguments) if name == "lint" else []
        return format_command(name, *options, *scope, note=note)

    screen = Screen(
        width=(measure_terminal() or _USUAL_WIDTH) if is_on_terminal else None,
        paint=choose_paint(),
        format_command=format_in_scope,
        settings_file=make_path_formatter(workspace.root)(FILE_NAME),
    )
    hotspots = workspace.find_hotspots(result, paths)
    print_lines(format_statistics(result, hotspots, workspace.name, screen))


def _repeat_scope(root: str, paths: list[str], arguments: Namespace) -> list[str]:
    """Return the arguments that make another `lint` look at the same findings as this one."""
    is_whole_vault = [os.path.normpath(path) for path in paths] == [root]
    # From outside the vault, every command has `--vault`, which says as much.
    is_implied = is_whole_vault and not is_within(os.getcwd(), root)
    words = [] if is_implied else list(arguments.paths)
    values = {
        "--select": ",".join(arguments.select),
        "--ignore": ",".join(arguments.ignore),
        "--group": arguments.group,
        "--since": arguments.since,
        "--today": arguments.today,
    }
    words += [f"{option}={value}" for option, value in values.items() if value]
    flags = {
        "--all": arguments.all,
        "--tracked": arguments.tracked,
        "--web": arguments.web_private,  # which needs it
        "--web-private": arguments.web_private,
    }
    return words + [flag for flag, is_given in flags.items() if is_given]
