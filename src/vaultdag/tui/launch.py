"""Handing a note to the user's editor, or to Obsidian."""

import os
import shlex
import subprocess
import sys
from contextlib import suppress

from vaultdag.errors import UsageError, reason

_GOTO_FLAG = ("code", "code-insiders", "codium", "cursor")
_COLON = ("hx", "helix", "subl", "zed")
_NO_LINE = ("notepad", "open")
_OPENER_SECONDS = 3


def editor_command(location: str, line: int) -> list[str]:
    """`location` is absolute, so it cannot pass for an option."""
    editor = os.environ.get("EDITOR") or os.environ.get("VISUAL") or ""
    try:
        words = [word.strip('"') for word in shlex.split(editor, posix=sys.platform != "win32")]
    except ValueError as error:
        raise UsageError(f"$EDITOR is not a command: {error}") from None
    words = words or ["notepad" if sys.platform == "win32" else "vi"]
    name = os.path.splitext(os.path.basename(words[0]))[0].lower()
    if name in _GOTO_FLAG:
        return [*words, "--goto", f"{location}:{line}"]
    if name in _COLON:
        return [*words, f"{location}:{line}"]
    return [*words, location] if name in _NO_LINE else [*words, f"+{line}", location]


def run_editor(command: list[str]) -> str:
    """What went wrong, if anything. It must not raise: Textual would then stay suspended."""
    try:
        with suppress(KeyboardInterrupt):
            subprocess.run(command, check=False)
    except OSError as error:
        return f"cannot run {command[0]}: {reason(error)}; set $EDITOR"
    return ""


def open_url(url: str) -> None:
    """Not `webbrowser`, which on a server would start a text browser over the TUI."""
    try:
        if sys.platform == "win32":
            os.startfile(url)
            return
        opener, nothing = "open" if sys.platform == "darwin" else "xdg-open", subprocess.DEVNULL
        process = subprocess.Popen(
            [opener, url], stdin=nothing, stdout=nothing, stderr=nothing, start_new_session=True
        )
        with suppress(subprocess.TimeoutExpired):  # some openers stay until Obsidian quits
            if process.wait(_OPENER_SECONDS):
                raise UsageError("cannot open Obsidian; is it installed?")
    except OSError as error:
        raise UsageError(f"cannot open Obsidian: {reason(error)}") from None
