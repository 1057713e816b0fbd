"""Find the inputs that notes already state, and from git the notes that are already late. It edits no note.

examples:
  vaultdag init --dry-run
  vaultdag init ~/Wiki --property informed_by
"""

from argparse import ArgumentParser, Namespace

from vaultdag.cli.common import add_common, add_dry_run, add_vault_argument, command_speller, workspace_of
from vaultdag.cli.output import painter, show, show_json, tell
from vaultdag.reports.adoption_text import adoption_lines, unknown_lines
from vaultdag.reports.payloads import adoption_payload


def configure(parser: ArgumentParser) -> None:
    add_vault_argument(parser)
    parser.add_argument(
        "--property", metavar="NAME", action="append", default=[], help="take this property as inputs too"
    )
    add_dry_run(parser)
    add_common(parser)


def run(arguments: Namespace) -> int:
    workspace = workspace_of(arguments, [arguments.path])
    adoption = workspace.init(properties=arguments.property, dry_run=arguments.dry_run)
    if arguments.json:
        show_json(adoption_payload(adoption))
        for line in unknown_lines(adoption):
            tell(line)
    else:
        command = command_speller(workspace)
        show(adoption_lines(adoption, workspace.name, painter(), command, is_dry_run=arguments.dry_run))
    return 0
