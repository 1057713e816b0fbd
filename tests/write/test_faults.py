"""Writes that are killed, or that meet a failing disk, at random points.

FAULT_POINTS=1000 pytest tests/edits/test_faults.py  tries more of them.
"""

import errno
import os
import random
import signal
import sys

import pytest
from support import MARKERS, fresh_vault, reads

from vaultdag.write import atomic
from vaultdag.write.disk import Disk
from vaultdag.write.writer import writing

pytestmark = [
    pytest.mark.skipif(not hasattr(os, "fork"), reason="it kills a forked child"),
    pytest.mark.filterwarnings("ignore:This process .* is multi-threaded"),
]

POINTS = int(os.environ.get("FAULT_POINTS", 60))
WRITING = ("atomic.py", "disk.py", "journal.py", "writer.py", "snapshots.py")
NOTES = {
    "raw/Clay.md": "---\naliases: Mud\n---\nwet [[Sand]]",
    "raw/Sand.md": "dry",
    "Plan.md": reads("[[raw/Clay]]", body=f"[[Mud]]\n{MARKERS}"),
    "Trip.md": reads("[[Plan]]", body=f"[[raw/Sand]] [[Mud]]\n{MARKERS}"),
}
COMMANDS = [
    ["mv", "raw", "new/earth"],
    ["lint", "--fix"],
    ["review", "Plan"],
    ["mermaid", "--write"],
    ["undo"],
]


def prepared(vault):
    vault.write(NOTES).baseline().replace("raw/Clay.md", "wet", "damp").api.move(
        "raw/Sand.md", "raw/Grit.md"
    )
    return vault


def run_until(vault, command, last_line):
    """Run a command, and die at once after so many lines of the code that writes. Returns the lines run."""
    lines = 0

    def trace(frame, event, _):
        nonlocal lines
        lines += event == "line"
        if lines == last_line:
            os.kill(os.getpid(), signal.SIGKILL)
        return trace if frame.f_code.co_filename.endswith(WRITING) else None

    sys.settrace(trace)
    try:
        vault.run(*command)
    finally:
        sys.settrace(None)
    return lines


def recover(vault):
    with writing(str(vault.root), lambda message: None):
        pass


@pytest.mark.parametrize("command", COMMANDS, ids=" ".join)
def test_a_kill_at_any_point_tears_and_loses_nothing(command):
    with fresh_vault() as vault:
        before = prepared(vault).everything()
        lines = run_until(vault, command, None)
        after = vault.everything()
    rng, outcomes = random.Random(1), set()
    for turn in range(POINTS // 4):
        with fresh_vault() as vault:
            prepared(vault)
            point = rng.randint(1, lines) if turn else lines - 1
            if not (child := os.fork()):
                try:
                    run_until(vault, command, point)
                finally:
                    os._exit(0)
            assert os.WIFSIGNALED(os.waitpid(child, 0)[1])
            whole = {*before.values(), *after.values()}
            assert all(
                data in whole
                for path, data in vault.everything().items()
                if not path.endswith(".tmp")
            )
            recover(vault)
            assert vault.everything() in (before, after), point
            outcomes.add(is_done := vault.everything() == after)
            if is_done and command != ["undo"]:
                vault.api.undo()
                assert vault.everything() == before
    assert outcomes == {True, False}


def killed_before_the_move(vault, monkeypatch):
    vault.write({"H.md": "h", "A.md": "[[H]]", "B.md": "[[H]]"}).commit()
    with monkeypatch.context() as patch, pytest.raises(SystemExit):
        patch.setattr(Disk, "_move", lambda *_: sys.exit())
        vault.api.move("H.md", "Z.md")
    assert vault.read("A.md") == "[[Z]]"
    return vault


def test_a_killed_move_is_named_until_it_is_rolled_back(vault, monkeypatch):
    killed_before_the_move(vault, monkeypatch).write({"Z.md": "a stub", "B.md": "[[Z]] and more"})
    assert "interrupted" in vault.run("lint").err
    assert "B.md" in vault.run("mermaid", "--write").err
    assert (vault.read("A.md"), vault.read("Z.md"), vault.run("lint").err) == (
        "[[H]]",
        "a stub",
        "",
    )


def test_a_killed_move_that_git_took_back_is_not_made_again(vault, monkeypatch):
    killed_before_the_move(vault, monkeypatch).git("checkout", ".").run(
        "nightly", ".", "--write-diagrams"
    )
    assert vault.everything() == {"H.md": b"h", "A.md": b"[[H]]", "B.md": b"[[H]]"}


@pytest.mark.parametrize("command", COMMANDS, ids=" ".join)
@pytest.mark.parametrize("call", ["fsync", "replace"])
@pytest.mark.parametrize(
    ("number", "lasts"), [(errno.ENOSPC, True), (errno.EACCES, True), (errno.EIO, False)]
)
def test_a_failing_disk_gives_exit_2_and_loses_nothing(monkeypatch, command, call, number, lasts):
    monkeypatch.setattr(atomic, "_PAUSES", ())
    with fresh_vault() as vault:
        before = prepared(vault).everything()
        vault.run(*command)
        after = vault.everything()
    real = getattr(os, call)
    for first in range(100):
        calls = []

        def failing(*arguments, calls=calls, first=first):
            calls.append(arguments)
            if len(calls) == first + 1 or (lasts and len(calls) > first):
                raise OSError(number, os.strerror(number))
            return real(*arguments)

        with fresh_vault() as vault, monkeypatch.context() as patch:
            prepared(vault)
            patch.setattr(os, call, failing)
            result = vault.run(*command, "--no-cache", code=...)
            patch.undo()
            if len(calls) <= first:
                assert first > 0
                break
            assert result.code == 2
            assert os.strerror(number).lower() in result.err
            recover(vault)
            assert vault.everything() in (
                (before,) if "nothing was changed" in result.err else (before, after)
            )
