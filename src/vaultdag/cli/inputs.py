"""List what notes were written from, or edit that. A NOTE may be a folder.

examples:
  vaultdag inputs Plan
  vaultdag inputs Plan --add "[[Survey#Results]]" --remove "[[Old survey]]"
  vaultdag inputs Summaries/ --add data/ --dry-run
"""

from argparse import ArgumentParser, Namespace

from vaultdag.cli.common import add_shared, notes_given
from vaultdag.cli.output import painter, show, show_json
from vaultdag.index.inputs import Input
from vaultdag.refactor.inputs import Listed
from vaultdag.reports.diff_text import changes_diff, diff_lines
from vaultdag.reports.paint import Lines, Paint
from vaultdag.text import counted


def configure(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("notes", metavar="NOTE", nargs="+", help="a key, a path, a unique name or a folder")
    add(
        "--add", metavar="ENTRY", action="append", default=[], help="list this too; it must resolve"
    )
    add("--remove", metavar="ENTRY", action="append", default=[], help="take this off the list")
    add_shared(parser, "--dry-run", "--json", "--vault", "--no-cache")


def run(arguments: Namespace) -> int:
    workspace, notes = notes_given(arguments, *arguments.notes, folders=True)
    listed = workspace.inputs(
        *notes, add=arguments.add, remove=arguments.remove, dry_run=arguments.dry_run
    )
    diff, paint = changes_diff(listed.edits) if arguments.dry_run else "", painter()
    if arguments.json:
        rows = [
            {"path": note, "inputs": list(map(_payload, found))}
            for note, found in listed.inputs.items()
        ]
        payload = {"notes": rows, "edited": [edit.path for edit in listed.edits]}
        show_json(payload | ({"diff": diff} if arguments.dry_run else {}))
    elif arguments.add or arguments.remove:
        verb = "Would edit" if arguments.dry_run else "Edited"
        show([*diff_lines(diff, paint), f"{verb} {counted(len(listed.edits), 'note')}."])
    else:
        show(_lines(listed, paint))
    return 0


def _status(found: Input) -> str:
    return "tracked" if found.resolves else "untracked" if found.is_carried else "unknown"


def _payload(found: Input) -> dict[str, object]:
    where = {"target": found.path or None, "anchor": found.anchor or None}
    return {"entry": found.text, "line": found.line, "status": _status(found), **where}


def _lines(listed: Listed, paint: Paint) -> Lines:
    for note, inputs in listed.inputs.items():
        if inputs or len(listed.inputs) == 1:
            yield paint(f"{note} has {counted(len(inputs), 'input')}", "bold")
        for found in inputs:
            outcome = f"-> {found.path}" if found.resolves else f"({_status(found)})"
            style = {"unknown": "red", "untracked": "dim"}.get(_status(found), "")
            yield paint(f"  {found.text} {outcome}", style)
