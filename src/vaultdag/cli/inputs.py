"""List a note's inputs, which are the files it is written from, or add and remove them.

Give a folder to do the same for every note in it.

examples:
  vaultdag inputs Plan
  vaultdag inputs Plan --add "[[Survey#Results]]" --remove "[[Old survey]]"
  vaultdag inputs Summaries/ --add data/ --dry-run
"""

from argparse import ArgumentParser, Namespace

from vaultdag.cli.exit_code import ExitCode
from vaultdag.cli.options import add_common_options, add_dry_run_option
from vaultdag.cli.output import choose_paint, print_json, print_lines
from vaultdag.cli.paths import open_workspace_of_notes
from vaultdag.refactor.results import InputsResult
from vaultdag.reports.diff_text import diff_changes, format_diff
from vaultdag.reports.paint import Lines, Paint
from vaultdag.reports.payloads.graph import EntryStatus, classify_entry, serialize_inputs
from vaultdag.text import format_count


def configure(parser: ArgumentParser) -> None:
    """Add this command's arguments."""
    add = parser.add_argument
    add("notes", metavar="NOTE", nargs="+", help="a note's name, path or key, or a folder")
    add(
        "--add",
        metavar="ENTRY",
        action="append",
        default=[],
        help="add this input, which must exist",
    )
    add("--remove", metavar="ENTRY", action="append", default=[], help="remove this input")
    add_dry_run_option(parser)
    add_common_options(parser)


def run(arguments: Namespace) -> ExitCode:
    """Edit the notes' inputs and say how many notes changed, or else list their inputs."""
    workspace, notes = open_workspace_of_notes(arguments, arguments.notes, allow_folders=True)
    result = workspace.inputs(
        *notes, add=arguments.add, remove=arguments.remove, dry_run=arguments.dry_run
    )
    diff = diff_changes((*result.edits, *result.settings_edits)) if arguments.dry_run else None
    if arguments.json:
        print_json(serialize_inputs(result, diff=diff))
    elif arguments.add or arguments.remove:
        verb = "Would edit" if arguments.dry_run else "Edited"
        summary = f"{verb} {format_count(len(result.edits), 'note')}"
        if result.settings_edits:
            summary += ', and vaultdag.toml to make "inputs" an input property'
        print_lines([*format_diff(diff or "", choose_paint()), f"{summary}."])
        print_lines(_format_whole_file_notices(result, arguments.add, choose_paint()))
    else:
        print_lines(_format_inputs(result, choose_paint()))
    return ExitCode.CLEAN


def _format_whole_file_notices(result: InputsResult, added: list[str], paint: Paint) -> Lines:
    """Yield a sentence for each added entry that names part of a file, but tracks all of it."""
    texts = set(added)
    entries = [entry for listed in result.inputs.values() for entry in listed]
    for notice in dict.fromkeys(
        entry.whole_file_notice for entry in entries if entry.text in texts
    ):
        if notice:
            yield paint(f"Note that {notice}.")


def _format_inputs(result: InputsResult, paint: Paint) -> Lines:
    """Yield each note with its entries. Of several notes, those with none are left out."""
    for note, entries in result.inputs.items():
        if entries or len(result.inputs) == 1:
            yield paint(f"{note} has {format_count(len(entries), 'input')}", "bold")
        for entry in entries:
            status = classify_entry(entry)
            if status is EntryStatus.TRACKED:
                notice = f" ({entry.whole_file_notice})" if entry.whole_file_notice else ""
                yield paint(f"  {entry.text} -> {entry.resolved_path}{notice}")
            else:
                style = "red" if status is EntryStatus.UNKNOWN else "dim"
                yield paint(f"  {entry.text} ({status})", style)
