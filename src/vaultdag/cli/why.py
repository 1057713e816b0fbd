"""Show what changed in a note's inputs, and which parts of the note may need updating.

examples:
  vaultdag why "Planting plan"
  vaultdag why "Planting plan" --upstream
  vaultdag why Plans/Spring.md --json --budget 2000
"""

from argparse import ArgumentParser, Namespace

from vaultdag.cli.exit_code import ExitCode, exit_code_for
from vaultdag.cli.options import add_common_options, add_today_option
from vaultdag.cli.output import choose_paint, print_result
from vaultdag.cli.paths import make_command_formatter, open_workspace_of_notes
from vaultdag.errors import UsageError
from vaultdag.freshness.states import State
from vaultdag.reports.columns import measure_terminal
from vaultdag.reports.payloads.queue import serialize_explanation
from vaultdag.reports.why_text import format_explanation


def configure(parser: ArgumentParser) -> None:
    """Add this command's arguments."""
    parser.add_argument("note", metavar="NOTE", help="a note's name, path or key")
    parser.add_argument(
        "--budget",
        metavar="TOKENS",
        type=int,
        help="shorten the output to about this size, and say what was left out",
    )
    parser.add_argument(
        "--upstream",
        action="store_true",
        help="also show the changes behind the stale notes that this one waits for",
    )
    add_today_option(parser)
    add_common_options(parser)


def run(arguments: Namespace) -> ExitCode:
    """Print the explanation of one note's state."""
    if arguments.budget is not None and arguments.budget < 1:
        raise UsageError("--budget must be at least 1")
    workspace, [note] = open_workspace_of_notes(arguments, [arguments.note])
    explanation = workspace.why(note, budget=arguments.budget, today=arguments.today)
    lines = format_explanation(
        explanation,
        choose_paint(),
        make_command_formatter(workspace),
        with_upstream_diffs=arguments.upstream,
        width=measure_terminal(),
    )
    print_result(serialize_explanation(explanation), lines, as_json=arguments.json)
    return exit_code_for(has_found=explanation.entry.state is not State.FRESH)
