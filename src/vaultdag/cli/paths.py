"""Between the current folder and the vault: finding it, and reading and showing paths in it."""

import os
import sys
from argparse import Namespace
from collections.abc import Callable, Sequence
from functools import cache

from vaultdag.cli.output import ProgressBar, print_problem
from vaultdag.errors import UsageError
from vaultdag.index.note_lookup import parse_typed_path
from vaultdag.reports.paint import FormatCommand
from vaultdag.sources.discovery import find_vault, has_vault_marker, is_within, require_folder
from vaultdag.sources.workers import Workers
from vaultdag.text import format_command
from vaultdag.workspace import Workspace
from vaultdag.workspace.plugins import load_plugins


def open_workspace(arguments: Namespace, paths: Sequence[str | None] = ()) -> Workspace:
    """Return the workspace of `--vault`, or of the one vault that holds these existing paths."""
    given = [path for path in paths if path is not None] or ["."]
    roots = _find_vaults(given)
    as_neuro = getattr(arguments, "neuro", False)
    if getattr(arguments, "vault", None):
        roots = {require_folder(arguments.vault)}
    elif as_neuro:
        roots = {require_folder(path) for path in given}
    if len(roots) > 1:
        names = ", ".join(sorted(roots))
        raise UsageError(f"these paths lie in different vaults: {names}; see --vault")
    progress = ProgressBar().update if sys.stderr and sys.stderr.isatty() else None
    root = roots.pop()
    is_linting = hasattr(arguments, "plugins") and not as_neuro
    return Workspace(
        root,
        cache=not getattr(arguments, "no_cache", False),
        workers=Workers(may_spawn=True, progress=progress),
        notify=print_problem,
        as_neuro=as_neuro,
        plugins=load_plugins(root, arguments.plugins) if is_linting else (),
        today=getattr(arguments, "today", None),
    )


def _find_vaults(paths: Sequence[str]) -> set[str]:
    """Return the vaults that hold some existing paths. No folder is listed more than once."""
    is_marked = cache(has_vault_marker)
    return {find_vault(path, is_marked) for path in paths}


def open_workspace_of_notes(
    arguments: Namespace, notes: Sequence[str], *, allow_folders: bool = False
) -> tuple[Workspace, list[str]]:
    """Return the workspace that holds some notes, and the notes as that workspace should get them.

    A note that is a file in the current folder becomes an absolute path. Any other is left as it
    was typed, for the vault to find by key, path or name.
    """
    files = {note for note in notes if os.path.isfile(note)}
    folders = {note for note in notes if allow_folders and os.path.isdir(note)}
    # A folder that a command works on is not itself the vault, unless a marker says so.
    marked_folders = [folder for folder in folders if has_vault_marker(find_vault(folder))]
    workspace = open_workspace(arguments, [*files, *marked_folders])
    paths = files | folders
    if arguments.vault:
        paths = {path for path in paths if _lies_in_vault(workspace, path)}
    return workspace, [os.path.abspath(note) if note in paths else note for note in notes]


def open_workspace_around(arguments: Namespace, names: Sequence[str]) -> Workspace:
    """Return the workspace that holds some files, folders or `Note#Heading` names.

    A folder that is being moved is not itself the vault, even where no marker says what is.
    """
    paths = [name if os.path.lexists(name) else name.partition("#")[0] for name in names]
    parents = {os.path.dirname(os.path.abspath(path)) for path in paths if os.path.lexists(path)}
    is_marked = cache(has_vault_marker)
    marked_parents = [parent for parent in parents if is_marked(find_vault(parent, is_marked))]
    files = [path for path in paths if os.path.isfile(path)]
    return open_workspace(arguments, marked_parents or files)


def locate_path(workspace: Workspace, arguments: Namespace, path: str) -> str:
    """Return a path that the user typed as an absolute one, keeping any final slash.

    Under `--vault`, a relative path that does not lead into the vault from the current folder is
    returned as it is, so that it starts at the vault's root.
    """
    if arguments.vault and not os.path.isabs(path) and not _lies_in_vault(workspace, path):
        return path
    if path.endswith(("/", os.sep)):
        return os.path.abspath(path) + "/"
    return os.path.abspath(path)


def locate_name(workspace: Workspace, arguments: Namespace, name: str) -> str:
    """Return a name, with any `#heading`, as a vault path if it is a file in the current folder.

    Any other name is returned as it is, for the vault to look up.
    """
    without_anchor, _, _ = name.partition("#")
    for path in (name, without_anchor):
        for file in (path, f"{path}.md"):
            if path and os.path.lexists(file):
                anchor = name.removeprefix(path)
                return (
                    parse_typed_path(workspace.root, locate_path(workspace, arguments, file))
                    + anchor
                )
    return name


def _lies_in_vault(workspace: Workspace, path: str) -> bool:
    """Return whether a path from the current folder really leads into the vault."""
    return is_within(os.path.realpath(path), os.path.realpath(workspace.root))


def make_path_formatter(root: str) -> Callable[[str], str]:
    """Return a function that spells a vault path so that it opens from the current folder."""
    here = os.getcwd()
    if is_within(root, here):
        way_to_root = os.path.relpath(root, here)
    elif is_within(here, root):
        return lambda path: os.path.relpath(os.path.join(root, path), here).replace(os.sep, "/")
    else:
        way_to_root = root
    prefix = "" if way_to_root == "." else way_to_root.replace(os.sep, "/") + "/"
    return lambda path: prefix + path


def make_command_formatter(workspace: Workspace) -> FormatCommand:
    """Return a function that spells a vaultdag command to paste in the current folder."""
    vault_option = []
    if find_vault(".") != workspace.root:
        format_path = make_path_formatter(workspace.root)
        vault_option = ["--vault", format_path("").rstrip("/") or workspace.root]

    def format_vaultdag_command(name: str, /, *options: str, note: str = "") -> str:
        if not note:
            return format_command(["vaultdag", name, *options, *vault_option])
        if note.startswith("-"):
            return format_command(["vaultdag", name, *options, *vault_option, "--", note])
        return format_command(["vaultdag", name, note, *options, *vault_option])

    return format_vaultdag_command
