"""Find the inputs that notes already state, and from git the notes that are already late. It \
edits no note.

examples:
  vaultdag init --dry-run
  vaultdag init ~/Wiki --property informed_by
  vaultdag init --ignore-property views --ignore-section Backlinks
"""

from argparse import ArgumentParser, Namespace

from vaultdag.cli.exit_code import ExitCode
from vaultdag.cli.options import add_common_options, add_dry_run_option, add_vault_argument
from vaultdag.cli.output import choose_paint, print_json, print_lines, print_notice
from vaultdag.cli.paths import make_command_formatter, open_workspace
from vaultdag.reports.adoption_text import describe_unknown_history, format_init
from vaultdag.reports.payloads.queue import serialize_adoption


def configure(parser: ArgumentParser) -> None:
    """Add this command's arguments."""
    parser.add_argument(
        "--property",
        metavar="NAME",
        action="append",
        default=[],
        help="take this property as inputs too",
    )
    parser.add_argument(
        "--ignore-property",
        metavar="NAME",
        action="append",
        default=[],
        help="let changes to this property make no note stale",
    )
    parser.add_argument(
        "--ignore-section",
        metavar="HEADING",
        action="append",
        default=[],
        help="let changes under this heading make no note stale",
    )
    add_vault_argument(parser)
    add_dry_run_option(parser)
    add_common_options(parser)


def run(arguments: Namespace) -> ExitCode:
    """Set the vault up, and print what was found."""
    workspace = open_workspace(arguments, [arguments.path])
    result = workspace.init(
        properties=arguments.property,
        ignore_properties=arguments.ignore_property,
        ignore_sections=arguments.ignore_section,
        dry_run=arguments.dry_run,
    )
    if arguments.json:
        print_json(serialize_adoption(result))
        for line in describe_unknown_history(result):
            print_notice(line)
    else:
        format_command = make_command_formatter(workspace)
        print_lines(
            format_init(
                result, workspace.name, choose_paint(), format_command, is_dry_run=arguments.dry_run
            )
        )
    return ExitCode.CLEAN
