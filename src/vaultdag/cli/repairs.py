"""What `mv`, `relink` and `rm` share."""

import os
from argparse import Namespace
from collections.abc import Iterable, Sequence

from vaultdag.cli.common import from_here, workspace_of
from vaultdag.cli.output import answer, painter
from vaultdag.index.note_lookup import relative
from vaultdag.refactor.checks import Moved
from vaultdag.refactor.mentions import Mention
from vaultdag.reports.diff_text import changes_diff, diff_lines
from vaultdag.reports.payloads import records
from vaultdag.sources.discovery import find_vault, is_marked
from vaultdag.text import printable
from vaultdag.workspace import Workspace
from vaultdag.write.edit import Moves


def workspace_holding(arguments: Namespace, names: Sequence[str]) -> Workspace:
    """A folder that is being moved is not itself the vault, even where no marker says what is."""
    paths = [name if os.path.lexists(name) else name.partition("#")[0] for name in names]
    parents = [os.path.dirname(os.path.abspath(path)) for path in paths if os.path.lexists(path)]
    if marked := [parent for parent in parents if is_marked(find_vault(parent))]:
        return workspace_of(arguments, marked)
    return workspace_of(arguments, [path for path in paths if os.path.isfile(path)])


def as_known(workspace: Workspace, arguments: Namespace, name: str) -> str:
    """A file from here, if there is one, with any `#heading`. Else the vault will know the name."""
    for path in filter(None, (name, name.partition("#")[0])):
        for ending in ("", ".md"):
            if os.path.lexists(path + ending):
                known = relative(workspace.root, from_here(workspace, arguments, path + ending))
                return known + name[len(path) :]
    return name


def show_moved(moved: Moved, sentence: str, arguments: Namespace) -> None:
    move = Moves(moved.moves)
    diff = changes_diff(moved.edits, move) if arguments.dry_run else ""
    payload = {"old": moved.old, "new": moved.new, "links": moved.links}
    payload |= {
        "edited": [move(edit.path) for edit in moved.edits],
        "mentions": records(moved.mentions),
    }
    payload |= {"moves": records(moved.moves)} | ({"diff": diff} if arguments.dry_run else {})
    left = place_lines("These were left as they are, and are yours to check:", moved.mentions)
    answer(arguments.json, payload, [*diff_lines(diff, painter()), printable(sentence), *left])


def place_lines(heading: str, mentions: Iterable[Mention]) -> list[str]:
    lines = [printable(f"  {found.path}:{found.line} ({found.place})") for found in mentions]
    return lines and [heading, *lines]
