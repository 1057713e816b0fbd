"""Show the chain from a note to the changes behind it, with diffs.

examples:
  vaultdag why "Planting plan"
  vaultdag why Plans/Spring.md --json --budget 2000
"""

from argparse import ArgumentParser, Namespace

from vaultdag.cli.common import add_shared, command_speller, notes_given
from vaultdag.cli.output import answer, painter
from vaultdag.errors import UsageError
from vaultdag.freshness.states import FRESH
from vaultdag.reports.payloads import why_payload
from vaultdag.reports.queue_text import why_lines


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("note", metavar="NOTE", help="a key, a path or a unique name")
    parser.add_argument(
        "--budget", metavar="TOKENS", type=int, help="trim to about this size, and name cuts"
    )
    add_shared(parser, "--today", "--json", "--vault", "--no-cache")


def run(arguments: Namespace) -> int:
    if arguments.budget is not None and arguments.budget < 1:
        raise UsageError("--budget must be at least 1")
    workspace, [note] = notes_given(arguments, arguments.note)
    explanation = workspace.why(note, budget=arguments.budget, today=arguments.today)
    lines = why_lines(explanation, painter(), command_speller(workspace))
    answer(arguments.json, why_payload(explanation), lines)
    return int(explanation.entry.state != FRESH)
