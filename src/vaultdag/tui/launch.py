"""Handing a note to the user's editor, or to Obsidian."""

import os
import shlex
import shutil
import subprocess
import sys
from collections.abc import Callable
from contextlib import AbstractContextManager, suppress

from vaultdag.errors import UsageError, reason
from vaultdag.reports.diff_text import diff_lines
from vaultdag.reports.paint import coloured
from vaultdag.sources.files import read
from vaultdag.sources.local_folders import make_private, state_folder
from vaultdag.syntax.file_names import MEDIA
from vaultdag.text import command_line
from vaultdag.write import atomic

Suspend = Callable[[], AbstractContextManager[None]]

_GOTO_FLAG = ("code", "code-insiders", "codium", "cursor")
_COLON = ("hx", "helix", "subl", "zed")
_NO_LINE = ("notepad", "open")
_SECOND_FILE: dict[str, list[str]] = {  # how each editor that can is told to show it
    **{name: ["-O"] for name in ("vim", "nvim")},
    **{name: ["--vsplit"] for name in ("hx", "helix")},
    **{name: [] for name in (*_GOTO_FLAG, "subl", "zed", "emacs", "nano", "micro", "vi")},
}
_OPENER_SECONDS = 3


def edit_beside_diff(root: str, path: str, line: int, diff: str, suspend: Suspend) -> None:
    """The diff is opened too where the editor is known, and is left on the terminal for any other."""
    location = os.path.normpath(os.path.join(root, path))
    beside = os.path.join(state_folder(root), "changes.diff")
    with UsageError.for_os_errors(path):
        if (
            path.lower().endswith(MEDIA)
            or not os.path.isfile(location)
            or b"\0" in read(location)[:8192]
        ):
            raise UsageError(f"{path} is no text file; o opens it in Obsidian")
        if diff:
            make_private(os.path.dirname(beside))
            atomic.replace(beside, diff.encode("utf-8", "replace"), private=True)
    command, trouble = editor_command(location, line, beside * bool(diff)), None
    with suspend():  # nothing in here may raise, or Textual would stay suspended
        try:
            with suppress(KeyboardInterrupt):
                print(*diff_lines(diff, coloured), sep="\n", file=sys.__stderr__, flush=True)
                # On Windows `code` is code.cmd, whose arguments cmd.exe reads.
                command[0] = shutil.which(command[0]) or command[0]
                subprocess.run(
                    command_line(command) if sys.platform == "win32" else command, check=False
                )
        except OSError as error:
            trouble = UsageError(f"cannot run {command[0]}: {reason(error)}; set $EDITOR")
    if trouble:
        raise trouble


def editor_command(location: str, line: int, diff: str = "") -> list[str]:
    """Both files are absolute, so they cannot pass for options."""
    editor = os.environ.get("EDITOR") or os.environ.get("VISUAL") or ""
    try:
        words = [word.strip('"') for word in shlex.split(editor, posix=sys.platform != "win32")]
    except ValueError as error:
        raise UsageError(f"$EDITOR is not a command: {error}") from None
    words = words or ["notepad" if sys.platform == "win32" else "vi"]
    name = os.path.splitext(os.path.basename(words[0]))[0].lower()
    place = ["--goto"] * (name in _GOTO_FLAG) + [f"{location}:{line}"]
    if name not in (*_GOTO_FLAG, *_COLON):
        place = [location] if name in _NO_LINE else [f"+{line}", location]
    if not diff or name not in _SECOND_FILE:
        return [*words, *place]
    return [*words, *_SECOND_FILE[name], *place, diff]


def open_url(url: str) -> None:
    """Not `webbrowser`, which on a server would start a text browser over the TUI."""
    with UsageError.for_os_errors("cannot open Obsidian"):
        if sys.platform == "win32":
            os.startfile(url)
            return
        command, void = (
            ["open" if sys.platform == "darwin" else "xdg-open", url],
            subprocess.DEVNULL,
        )
        process = subprocess.Popen(
            command, stdin=void, stdout=void, stderr=void, start_new_session=True
        )
        with suppress(subprocess.TimeoutExpired):  # some openers stay until Obsidian quits
            if process.wait(_OPENER_SECONDS):
                raise UsageError("cannot open Obsidian; is it installed?")
