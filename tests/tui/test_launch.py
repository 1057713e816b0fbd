"""Opening a note in the user's editor."""

import os
import shlex
from contextlib import nullcontext
from pathlib import Path

import pytest

from vaultdag.tui.app import VaultdagApp
from vaultdag.tui.launch import build_editor_command


@pytest.mark.parametrize(
    ("editor", "command"),
    [
        ("nvim -p", ["nvim", "-p", "+7", "/a b.md"]),
        ("code -w", ["code", "-w", "--goto", "/a b.md:7"]),
        ("hx", ["hx", "/a b.md:7"]),
        ("notepad", ["notepad", "/a b.md"]),
    ],
)
def test_the_editor_opens_at_the_line(monkeypatch, editor, command):
    monkeypatch.setenv("EDITOR", editor)

    assert build_editor_command("/a b.md", 7) == command


def test_the_editor_gets_the_diff_too_and_never_a_binary_file(drive, drifted, monkeypatch):
    drifted.write({"pot.png": b"\0"})
    commands = []
    monkeypatch.setenv("EDITOR", "nvim")
    monkeypatch.setattr(VaultdagApp, "suspend", nullcontext)
    monkeypatch.setattr(
        "vaultdag.tui.launch.subprocess.run", lambda command, check: commands.append(command)
    )

    async def script(user):
        await user.press("e", "3", "/", *"pot", "enter", "e")
        assert "not a text file" in user.message

    drive(drifted, script)

    [command] = commands
    if os.name == "nt":
        command = [word.strip('"') for word in shlex.split(command, posix=False)]
    _, split_option, _, note, diff = command
    assert split_option == "-O"
    assert Path(note).name == "Plan.md"
    assert "+High water" in Path(diff).read_text()


def test_a_failed_action_says_why_and_loses_nothing(drive, drifted, monkeypatch):
    monkeypatch.setenv("EDITOR", "no-such-editor")
    monkeypatch.setattr(VaultdagApp, "suspend", nullcontext)
    (drifted.root / ".vaultdag/reviews.jsonl").chmod(0o444)

    async def script(user):
        await user.press("r")
        assert "read-only" in user.message
        assert user.place == ("queue", "Plan")
        await user.press("e")
        assert "no-such-editor" in user.message

    drive(drifted, script)
