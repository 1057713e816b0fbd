"""Writes that are killed, or that meet a failing disk, at random points.

`FAULT_POINTS=1000 pytest tests/write/test_faults.py` tries more of them.
"""

import errno
import os
import random
import signal
import sys

import pytest
from support import MARKERS, fresh_vault, reads

from vaultdag.write import atomic
from vaultdag.write.writer import writing

pytestmark = [
    pytest.mark.skipif(not hasattr(os, "fork"), reason="it kills a forked child"),
    pytest.mark.filterwarnings("ignore:This process .* is multi-threaded"),
]

POINTS = int(os.environ.get("FAULT_POINTS", 60))
MODULES_THAT_WRITE = ("atomic.py", "disk.py", "journal.py", "writer.py", "snapshots.py")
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


def prepare(vault):
    """Give each of the commands something to write."""
    vault.write(NOTES).baseline()
    vault.replace("raw/Clay.md", "wet", "damp")
    vault.api.move("raw/Sand.md", "raw/Grit.md")


def run_until(vault, command, last_line):
    """Run a command, and return how many lines of the code that writes were run.

    The process kills itself once that many is `last_line`.
    """
    lines = 0

    def trace(frame, event, _):
        nonlocal lines
        if event == "line":
            lines += 1
        if lines == last_line:
            os.kill(os.getpid(), signal.SIGKILL)
        return trace if frame.f_code.co_filename.endswith(MODULES_THAT_WRITE) else None

    sys.settrace(trace)
    try:
        vault.run(*command)
    finally:
        sys.settrace(None)
    return lines


def run_and_kill(vault, command, last_line):
    """Run a command in a child process, which must be killed at that line."""
    child = os.fork()
    if child == 0:
        try:
            run_until(vault, command, last_line)
        finally:
            os._exit(0)
    _, status = os.waitpid(child, 0)
    assert os.WIFSIGNALED(status)


def recover(vault):
    with writing(str(vault.root), lambda message: None):
        pass


@pytest.mark.parametrize("command", COMMANDS, ids=" ".join)
def test_a_kill_at_any_point_tears_and_loses_nothing(command):
    with fresh_vault() as vault:
        prepare(vault)
        before = vault.everything()
        lines = run_until(vault, command, None)
        after = vault.everything()
    whole_contents = {*before.values(), *after.values()}
    rng = random.Random(1)
    points = [lines - 1, *(rng.randint(1, lines) for _ in range(POINTS // 4 - 1))]
    outcomes = set()

    for point in points:
        with fresh_vault() as vault:
            prepare(vault)

            run_and_kill(vault, command, point)
            for path, data in vault.everything().items():
                assert data in whole_contents or path.endswith(".tmp")

            recover(vault)
            assert vault.everything() in (before, after), point

            is_done = vault.everything() == after
            outcomes.add(is_done)
            if is_done and command != ["undo"]:
                vault.api.undo()
                assert vault.everything() == before

    assert outcomes == {True, False}


def kill_between_the_links_and_the_move(vault, monkeypatch):
    """Leave a move of H.md to Z.md with its links rewritten, and the note not yet moved."""
    vault.write({"H.md": "h", "A.md": "[[H]]", "B.md": "[[H]]"}).commit()
    real_rename = atomic.rename

    def exit_at_the_move(old, new):
        if old.endswith("H.md"):
            sys.exit()
        real_rename(old, new)

    with monkeypatch.context() as patch, pytest.raises(SystemExit):
        patch.setattr(atomic, "rename", exit_at_the_move)
        vault.api.move("H.md", "Z.md")
    assert vault.read("A.md") == "[[Z]]"


def test_a_killed_move_is_named_until_it_is_rolled_back(vault, monkeypatch):
    kill_between_the_links_and_the_move(vault, monkeypatch)
    vault.write({"Z.md": "a stub", "B.md": "[[Z]] and more"})

    lint_before = vault.run("lint")
    next_write = vault.run("mermaid", "--write")
    lint_after = vault.run("lint")

    assert "interrupted" in lint_before.err
    assert "B.md" in next_write.err
    assert vault.read("A.md") == "[[H]]"
    assert vault.read("Z.md") == "a stub"
    assert lint_after.err == ""


def test_a_killed_move_that_git_took_back_is_not_made_again(vault, monkeypatch):
    kill_between_the_links_and_the_move(vault, monkeypatch)
    vault.git("checkout", ".")

    vault.run("nightly", ".", "--write-diagrams")

    assert vault.everything() == {"H.md": b"h", "A.md": b"[[H]]", "B.md": b"[[H]]"}


class FailingCall:
    """A system call that works so many times, and then fails once or from then on."""

    def __init__(self, real, successes, error_number, *, keeps_failing):
        self.real = real
        self.successes = successes
        self.error_number = error_number
        self.keeps_failing = keeps_failing
        self.has_failed = False

    def __call__(self, *arguments):
        if self.successes == 0 and (self.keeps_failing or not self.has_failed):
            self.has_failed = True
            raise OSError(self.error_number, os.strerror(self.error_number))
        self.successes = max(0, self.successes - 1)
        return self.real(*arguments)


@pytest.mark.parametrize("command", COMMANDS, ids=" ".join)
@pytest.mark.parametrize("call", ["fsync", "replace"])
@pytest.mark.parametrize(
    ("number", "lasts"), [(errno.ENOSPC, True), (errno.EACCES, True), (errno.EIO, False)]
)
def test_a_failing_disk_gives_exit_2_and_loses_nothing(monkeypatch, command, call, number, lasts):
    monkeypatch.setattr(atomic, "RETRY_PAUSES", ())
    with fresh_vault() as vault:
        prepare(vault)
        before = vault.everything()
        vault.run(*command)
        after = vault.everything()

    for successes in range(100):
        failing = FailingCall(getattr(os, call), successes, number, keeps_failing=lasts)
        with fresh_vault() as vault:
            prepare(vault)

            with monkeypatch.context() as patch:
                patch.setattr(os, call, failing)
                result = vault.run(*command, "--no-cache", code=...)

            if not failing.has_failed:  # the command makes no more calls than this
                assert successes > 0
                break
            assert result.code == 2
            assert os.strerror(number).lower() in result.err
            recover(vault)
            if "nothing was changed" in result.err:
                assert vault.everything() == before
            else:
                assert vault.everything() in (before, after)
