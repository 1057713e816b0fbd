"""Move a note, attachment or folder, and keep every link, input and review.

examples:
  vaultdag mv Clay.md "Materials/Red clay.md"
  vaultdag mv Drafts Archive/ --dry-run
"""

import os
from argparse import ArgumentParser, Namespace

from vaultdag.cli.common import add_common, from_here, workspace_of
from vaultdag.cli.output import painter, show, show_json
from vaultdag.reports.edits_text import changes_diff
from vaultdag.reports.queue_text import diff_lines
from vaultdag.sources.discovery import find_vault, is_marked
from vaultdag.text import counted
from vaultdag.write.edit import Moves


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("old", metavar="OLD", help="a note, attachment or folder")
    parser.add_argument("new", metavar="NEW", help="its new path, or a folder/ to move it into")
    parser.add_argument("--dry-run", action="store_true", help="show a diff and write nothing")
    add_common(parser)


def run(arguments: Namespace) -> int:
    workspace = workspace_of(arguments, [_clue_to_the_vault(arguments.old)])
    old, new = (from_here(workspace, arguments, path) for path in (arguments.old, arguments.new))
    moved = workspace.move(old, new, dry_run=arguments.dry_run)
    move = Moves([(moved.old, moved.new)])
    diff = changes_diff(moved.edits, move) if arguments.dry_run else ""
    if arguments.json:
        edited, mentions = (
            [move(edit.path) for edit in moved.edits],
            [found._asdict() for found in moved.mentions],
        )
        payload = {
            "old": moved.old,
            "new": moved.new,
            "links": moved.links,
            "edited": edited,
            "mentions": mentions,
        }
        show_json(payload | ({"diff": diff} if arguments.dry_run else {}))
        return 0
    paint = painter()
    verbs = ("Would move", "update") if arguments.dry_run else ("Moved", "updated")
    updates = f"{counted(moved.links, 'link')} in {counted(len(moved.edits), 'file')}"
    lines = [
        *(diff_lines(diff, paint) if diff else ()),
        paint(f"{verbs[0]} {moved.old} to {moved.new}, and {verbs[1]} {updates}.", ""),
    ]
    if moved.mentions:
        lines.append("These were left as they are, and are yours to check:")
        lines += [paint(f"  {found.path}:{found.line} ({found.place})", "") for found in moved.mentions]
    show(lines)
    return 0


def _clue_to_the_vault(old: str) -> str | None:
    """A folder that is being moved is not itself the vault, even where no marker says what is."""
    if os.path.isfile(old):
        return old
    parent = os.path.dirname(os.path.abspath(old))
    return parent if os.path.lexists(old) and is_marked(find_vault(parent)) else None
