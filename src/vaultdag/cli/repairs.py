"""What `mv`, `relink` and `rm` share."""

import os
from argparse import Namespace
from collections.abc import Iterable, Sequence

from vaultdag.cli.common import from_here, workspace_of
from vaultdag.cli.output import painter, show, show_json
from vaultdag.index.names import relative
from vaultdag.refactor.checking import Moved
from vaultdag.refactor.mentions import Mention
from vaultdag.reports.edits_text import changes_diff
from vaultdag.reports.queue_text import diff_lines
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
                return (
                    relative(workspace.root, from_here(workspace, arguments, path + ending))
                    + name[len(path) :]
                )
    return name


def show_moved(moved: Moved, sentence: str, arguments: Namespace) -> None:
    move = Moves(moved.moves)
    diff = changes_diff(moved.edits, move) if arguments.dry_run else ""
    if arguments.json:
        payload = {
            "old": moved.old,
            "new": moved.new,
            "links": moved.links,
            "edited": [move(edit.path) for edit in moved.edits],
            "mentions": [found._asdict() for found in moved.mentions],
            "moves": [found._asdict() for found in moved.moves],
        }
        show_json(payload | ({"diff": diff} if arguments.dry_run else {}))
        return
    show([*(diff_lines(diff, painter()) if diff else ()), printable(sentence)])
    if moved.mentions:
        show(["These were left as they are, and are yours to check:", *place_lines(moved.mentions)])


def place_lines(mentions: Iterable[Mention]) -> list[str]:
    return [printable(f"  {found.path}:{found.line} ({found.place})") for found in mentions]
