"""Show the chain from a note to the changes behind it, with diffs.

examples:
  vaultdag why "Planting plan"
  vaultdag why Plans/Spring.md --json --budget 2000
"""

from argparse import ArgumentParser, Namespace

from vaultdag.cli.common import add_common, add_today, command_speller, workspace_for_notes
from vaultdag.cli.output import painter, show, show_json
from vaultdag.errors import UsageError
from vaultdag.freshness.states import FRESH
from vaultdag.reports.payloads import why_payload
from vaultdag.reports.queue_text import why_lines


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("note", metavar="NOTE", help="a key, a path or a unique name")
    parser.add_argument(
        "--budget", metavar="TOKENS", type=int, help="trim to about this size, and say what was cut"
    )
    add_today(parser)
    add_common(parser)


def run(arguments: Namespace) -> int:
    if arguments.budget is not None and arguments.budget < 1:
        raise UsageError("--budget must be at least 1")
    workspace, [note] = workspace_for_notes(arguments, [arguments.note])
    explanation = workspace.why(note, budget=arguments.budget, today=arguments.today)
    if arguments.json:
        show_json(why_payload(explanation))
    else:
        show(why_lines(explanation, painter(), command_speller(workspace)))
    return int(explanation.entry.state != FRESH)
