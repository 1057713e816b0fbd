"""Find the inputs that notes already state, and from git the notes that are already late. It edits no note.

examples:
  vaultdag init --dry-run
  vaultdag init ~/Wiki --property informed_by
"""

from argparse import ArgumentParser, Namespace

from vaultdag.cli.common import add_shared, command_speller, workspace_of
from vaultdag.cli.output import answer, painter, tell
from vaultdag.reports.adoption_text import adoption_lines, unknown_lines
from vaultdag.reports.payloads import adoption_payload


def configure(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add(
        "--property",
        metavar="NAME",
        action="append",
        default=[],
        help="take this property as inputs too",
    )
    add_shared(parser, "VAULT", "--dry-run", "--json", "--vault", "--no-cache")


def run(arguments: Namespace) -> int:
    workspace = workspace_of(arguments, [arguments.path])
    adoption = workspace.init(properties=arguments.property, dry_run=arguments.dry_run)
    command = command_speller(workspace)
    lines = adoption_lines(
        adoption, workspace.name, painter(), command, is_dry_run=arguments.dry_run
    )
    answer(arguments.json, adoption_payload(adoption), lines)
    for line in unknown_lines(adoption) if arguments.json else ():
        tell(line)
    return 0
