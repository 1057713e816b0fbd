"""What the commands share: options, finding the vault, and spelling paths and commands for the user."""

import os
import sys
from argparse import ArgumentParser, ArgumentTypeError, Namespace
from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING

from vaultdag.cli.output import ProgressBar, complain
from vaultdag.errors import UsageError
from vaultdag.sources.discovery import existing_folder, find_vault, is_marked, is_within
from vaultdag.sources.workers import Workers
from vaultdag.text import command_line
from vaultdag.workspace import Workspace

if TYPE_CHECKING:
    from datetime import date


def add_common(parser: ArgumentParser, *, json: bool = True, vault: bool = True) -> None:
    if json:
        parser.add_argument("--json", action="store_true", help="print one line of JSON")
    if vault:
        parser.add_argument("--vault", metavar="DIR", help="the vault's root, instead of the nearest one")
    parser.add_argument("--no-cache", action="store_true", help="neither read nor write the cache")


def add_vault_argument(parser: ArgumentParser) -> None:
    parser.add_argument("path", metavar="VAULT", nargs="?", help="any path in the vault (default: here)")


def add_dry_run(parser: ArgumentParser) -> None:
    parser.add_argument("--dry-run", action="store_true", help="show what would change, and write nothing")


def add_tracked(parser: ArgumentParser) -> None:
    parser.add_argument("--tracked", action="store_true", help="leave out files that were never added to git")


def add_today(parser: ArgumentParser) -> None:
    parser.add_argument("--today", metavar="DATE", type=_date, help="take this as today's date")


def _date(text: str) -> "date":
    from datetime import date

    try:
        return date.fromisoformat(text)
    except ValueError:
        raise ArgumentTypeError(f'"{text}" is not a date such as 2031-04-09') from None


def names(text: str) -> list[str]:
    """A comma-separated option."""
    found = [name.strip().lower() for name in text.split(",") if name.strip()]
    if not found:
        raise ArgumentTypeError("it needs at least one name")
    return found


def workspace_at(root: str, arguments: Namespace) -> Workspace:
    progress = ProgressBar() if sys.stderr and sys.stderr.isatty() else None
    options = {"cache": not arguments.no_cache, "as_neuro": getattr(arguments, "neuro", False)}
    return Workspace(root, workers=Workers(True, progress), notify=complain, **options)


def workspace_of(arguments: Namespace, paths: Sequence[str | None] = ()) -> Workspace:
    """The one vault that holds these paths, all of which exist."""
    given = [path for path in paths if path is not None]
    roots = {find_vault(path) for path in given or ["."]}
    if getattr(arguments, "vault", None):
        return workspace_at(existing_folder(arguments.vault), arguments)
    if getattr(arguments, "neuro", False):
        roots = {existing_folder(path) for path in given or ["."]}
    if len(roots) > 1:
        raise UsageError(f"these paths lie in different vaults: {', '.join(sorted(roots))}; see --vault")
    return workspace_at(roots.pop(), arguments)


def workspace_for_notes(
    arguments: Namespace, notes: Sequence[str], *, folders: bool = False
) -> tuple[Workspace, list[str]]:
    """A note is a file from here, if there is one. Otherwise the vault will know it by key, path or name."""
    files = {note for note in notes if os.path.isfile(note) or (folders and os.path.isdir(note))}
    workspace = workspace_of(arguments, [clue_to_the_vault(file) for file in files])
    is_file = {note: note in files and (not arguments.vault or _may_be_of(workspace, note)) for note in notes}
    return workspace, [os.path.abspath(note) if is_file[note] else note for note in notes]


def clue_to_the_vault(path: str) -> str | None:
    """A folder that a command works on is not itself the vault, unless a marker says so."""
    return path if os.path.isfile(path) or (os.path.isdir(path) and is_marked(find_vault(path))) else None


def _may_be_of(workspace: Workspace, file: str) -> bool:
    return is_within(os.path.realpath(file), os.path.realpath(workspace.root))


def from_here(workspace: Workspace, arguments: Namespace, path: str) -> str:
    """Under `--vault`, a relative path that is not in the vault from here starts at the vault's root."""
    absolute = os.path.abspath(path) + ("/" if path.endswith(("/", os.sep)) else "")
    return (
        path if arguments.vault and not os.path.isabs(path) and not _may_be_of(workspace, path) else absolute
    )


def path_shower(root: str) -> Callable[[str], str]:
    """Vault paths as an editor or CI would open them from the current folder."""
    here = os.getcwd()
    if is_within(root, here):
        prefix = os.path.relpath(root, here)
    elif is_within(here, root):
        return lambda path: os.path.relpath(os.path.join(root, path), here).replace(os.sep, "/")
    else:
        prefix = root
    prefix = "" if prefix == "." else prefix.replace(os.sep, "/") + "/"
    return prefix.__add__


def command_speller(workspace: Workspace) -> Callable[..., str]:
    """Commands that the user can paste from the current folder, whatever a note is called."""
    elsewhere = find_vault(".") != workspace.root
    vault = ["--vault", path_shower(workspace.root)("").rstrip("/") or workspace.root] if elsewhere else []

    def command(name: str, *options: str, note: str = "") -> str:
        if note.startswith("-"):
            return command_line(["vaultdag", name, *options, *vault, "--", note])
        return command_line(["vaultdag", name, *filter(None, [note]), *options, *vault])

    return command
