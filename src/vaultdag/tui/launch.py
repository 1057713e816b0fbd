"""Opening a note in the user's editor, or in Obsidian."""

import os
import shlex
import shutil
import subprocess
import sys
from collections.abc import Callable
from contextlib import AbstractContextManager, suppress
from enum import Enum, auto
from typing import NamedTuple

from vaultdag.errors import UsageError, describe_os_error
from vaultdag.reports.diff_text import format_diff
from vaultdag.reports.paint import paint_in_colour
from vaultdag.sources.files import read
from vaultdag.sources.local_folders import make_private_folder, state_folder_of
from vaultdag.syntax.file_names import MEDIA_ENDINGS
from vaultdag.text import format_command
from vaultdag.write import atomic

Suspend = Callable[[], AbstractContextManager[None]]  # gives the terminal back for a block

_BYTES_CHECKED_FOR_BINARY = 8192
_OPENER_SECONDS = 3  # how long to wait for the program that opens a URL to report a failure


class _LineSyntax(Enum):
    """How an editor is told which line to open at."""

    PLUS = auto()  # +7 file
    COLON = auto()  # file:7
    GOTO = auto()  # --goto file:7
    UNSUPPORTED = auto()


class _Editor(NamedTuple):
    """What is known about an editor's command line."""

    line_syntax: _LineSyntax
    second_file_options: tuple[str, ...] | None  # None unless it is known to open two files


_UNKNOWN_EDITOR = _Editor(_LineSyntax.PLUS, None)
_EDITORS = {
    **dict.fromkeys(("vim", "nvim"), _Editor(_LineSyntax.PLUS, ("-O",))),
    **dict.fromkeys(("vi", "emacs", "nano", "micro"), _Editor(_LineSyntax.PLUS, ())),
    **dict.fromkeys(("hx", "helix"), _Editor(_LineSyntax.COLON, ("--vsplit",))),
    **dict.fromkeys(("subl", "zed"), _Editor(_LineSyntax.COLON, ())),
    **dict.fromkeys(("code", "code-insiders", "codium", "cursor"), _Editor(_LineSyntax.GOTO, ())),
    **dict.fromkeys(("notepad", "open"), _Editor(_LineSyntax.UNSUPPORTED, None)),
}


def edit_beside_diff(root: str, path: str, line: int, diff: str, suspend: Suspend) -> None:
    """Open a file of the vault in the user's editor, at a line, and wait for the editor to exit.

    A known editor opens the diff too. For any other, it is left printed on the terminal.
    Raise `UsageError` if the file is not text, or the editor cannot be run.
    """
    location = os.path.normpath(os.path.join(root, path))
    with UsageError.for_os_errors(path):
        if not _is_text_file(location):
            raise UsageError(f"{path} is not a text file; press o to open it in Obsidian")
        diff_location = _save_diff(root, diff) if diff else None
    program, *arguments = build_editor_command(location, line, diff_location)
    # On Windows `code` is code.cmd, which is only found by its full name.
    program = shutil.which(program) or program

    failure = None
    with suspend():  # Nothing in this block may raise, or Textual would stay suspended.
        try:
            _print_diff_and_run(diff, [program, *arguments])
        except OSError as error:
            failure = describe_os_error(error)
    if failure is not None:
        raise UsageError(f"cannot run {program}: {failure}; set $EDITOR")


def build_editor_command(location: str, line: int, diff_location: str | None = None) -> list[str]:
    """Return the command that opens a file at a line, and the diff too if the editor can.

    Both locations must be absolute, so that neither can pass for an option.
    """
    command = _read_editor_setting()
    name, _ = os.path.splitext(os.path.basename(command[0]))
    editor = _EDITORS.get(name.lower(), _UNKNOWN_EDITOR)
    place = _format_place(editor.line_syntax, location, line)
    if diff_location is None or editor.second_file_options is None:
        return [*command, *place]
    return [*command, *editor.second_file_options, *place, diff_location]


def open_url(url: str) -> None:
    """Hand an `obsidian://` URL to the system. Raise `UsageError` if nothing opens it."""
    # Not with `webbrowser`, which on a server would start a text browser over the TUI.
    with UsageError.for_os_errors("cannot open Obsidian"):
        if sys.platform == "win32":
            os.startfile(url)
            return
        opener = subprocess.Popen(
            ["open" if sys.platform == "darwin" else "xdg-open", url],
            stdin=subprocess.DEVNULL,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
            start_new_session=True,
        )
        with suppress(subprocess.TimeoutExpired):  # Some openers stay until Obsidian quits.
            if opener.wait(_OPENER_SECONDS) != 0:
                raise UsageError("cannot open Obsidian; is it installed?")


def _is_text_file(location: str) -> bool:
    """Return whether this is a file that is not media, and has no zero byte near its start."""
    if location.lower().endswith(MEDIA_ENDINGS) or not os.path.isfile(location):
        return False
    return b"\0" not in read(location)[:_BYTES_CHECKED_FOR_BINARY]


def _save_diff(root: str, diff: str) -> str:
    """Write a diff to a private file outside the vault, and return that file's location."""
    folder = state_folder_of(root)
    make_private_folder(folder)
    location = os.path.join(folder, "changes.diff")
    atomic.replace(location, diff.encode("utf-8", "replace"), private=True)
    return location


def _print_diff_and_run(diff: str, command: list[str]) -> None:
    """Print a diff on the terminal, then run a command until it exits or Ctrl-C is pressed."""
    with suppress(KeyboardInterrupt):
        print(*format_diff(diff, paint_in_colour), sep="\n", file=sys.__stderr__, flush=True)
        # cmd.exe reads the arguments of a .cmd file, so they must be quoted in its way.
        subprocess.run(format_command(command) if sys.platform == "win32" else command, check=False)


def _read_editor_setting() -> list[str]:
    """Return the words of $EDITOR, or else of $VISUAL, or else the system's default editor."""
    setting = os.environ.get("EDITOR") or os.environ.get("VISUAL", "")
    try:
        words = shlex.split(setting, posix=sys.platform != "win32")
    except ValueError as error:
        raise UsageError(f"$EDITOR is not a command: {error}") from None
    if not words:
        return ["notepad" if sys.platform == "win32" else "vi"]
    return [word.strip('"') for word in words]  # On Windows, shlex leaves the quotes on.


def _format_place(syntax: _LineSyntax, location: str, line: int) -> list[str]:
    """Return the arguments that name a file, and a line in it if the editor takes one."""
    match syntax:
        case _LineSyntax.PLUS:
            return [f"+{line}", location]
        case _LineSyntax.COLON:
            return [f"{location}:{line}"]
        case _LineSyntax.GOTO:
            return ["--goto", f"{location}:{line}"]
        case _LineSyntax.UNSUPPORTED:
            return [location]
