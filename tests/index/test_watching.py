"""Edits that a watcher could miss, or die of."""

import os
import shutil
import signal
import subprocess
import sys
import time
from contextlib import contextmanager
from pathlib import Path
from threading import Event, Thread, Timer

import pytest
from support import VAULTDAG, needs_symlinks, not_on_windows, reads


@contextmanager
def watching(vault):
    """Watch a vault, and yield a function that waits until a link to a name is reported broken."""
    live = vault.api.live()
    stop = Event()
    reports = []

    def follow():
        for paths in live.watch(stop):
            if vault.root.exists():
                live.update(paths)
                reports.append({finding.group for finding in live.lint().findings})

    def wait_until(condition):
        deadline = time.monotonic() + 30
        while not condition():
            assert time.monotonic() < deadline
            assert watcher.is_alive()
            time.sleep(0.05)

    def wait_for_broken_link(name):
        wait_until(lambda: name in reports[-1])

    watcher = Thread(target=follow, daemon=True)
    watcher.start()
    try:
        wait_until(lambda: reports)
        yield wait_for_broken_link
    finally:
        stop.set()
        watcher.join(5)


@not_on_windows("Windows does not let a watched folder be replaced")
def test_the_vaults_folder_is_replaced(vault):
    vault.write({"N.md": "x"})
    copy = vault.root.with_name("copy")

    with watching(vault) as wait_for_broken_link:
        shutil.copytree(vault.root, copy)
        vault.root.rename(vault.root.with_name("old"))
        copy.rename(vault.root)

        for name in ("First", "Second"):
            vault.write({"N.md": f"[[{name}]]"})
            wait_for_broken_link(name)


@needs_symlinks
@pytest.mark.parametrize(
    ("link", "target", "edited"),
    [(".alias", "real", "real/N.md"), ("L.md", "../out/T.md", "../out/T.md")],
)
def test_an_edit_behind_a_symlink(vault, link, target, edited):
    vault.write({edited: "x"})
    (vault.root / link).symlink_to(target)

    with watching(vault) as wait_for_broken_link:
        vault.write({edited: "[[Edited]]"})
        wait_for_broken_link("Edited")


@needs_symlinks
@pytest.mark.parametrize("polling", ["", "1"])
def test_it_outlives_a_loop_and_a_name_that_is_not_utf8(vault, monkeypatch, polling):
    monkeypatch.setenv("WATCHFILES_FORCE_POLLING", polling)
    vault.write({"N.md": "x"})
    (vault.root / "loop").symlink_to(".")

    with watching(vault) as wait_for_broken_link:
        vault.write({os.fsdecode(b"caf\xe9.md"): "[[First]]"})
        wait_for_broken_link("First")

        vault.write({"N.md": "[[Second]]"})
        wait_for_broken_link("Second")


@contextmanager
def running_watch(vault):
    """Run `watch`, and yield its process with a function that waits until it prints a text."""
    command = [*VAULTDAG, "watch", str(vault.root)]
    with subprocess.Popen(
        command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True
    ) as process:

        def wait_for(text):
            printed = ""
            while text not in printed:
                line = process.stdout.readline()
                assert line, printed
                printed += line

        timeout = Timer(60, process.kill)
        timeout.start()
        try:
            wait_for("Watching")
            yield process, wait_for
        finally:
            timeout.cancel()
            process.kill()


def test_an_input_that_is_named_like_obsidians_layout(vault):
    vault.write({"workspace.json": "1", "R.md": reads("workspace.json")}).baseline()

    with running_watch(vault) as (_, wait_for):
        vault.write({"workspace.json": "2"})
        wait_for("workspace.json changed")


@pytest.mark.skipif(sys.platform != "linux", reason="it overflows the queue of inotify")
def test_edits_that_the_system_failed_to_report(vault):
    vault.write({"a.txt": "", "b.txt": "", "N.md": "x"})
    queue_length = int(Path("/proc/sys/fs/inotify/max_queued_events").read_text())

    with running_watch(vault) as (process, wait_for):
        process.send_signal(signal.SIGSTOP)
        for _ in range(queue_length):
            os.utime(vault.root / "a.txt")
            os.utime(vault.root / "b.txt")
        vault.write({"new/N.md": "[[First]]"})
        time.sleep(0.3)
        process.send_signal(signal.SIGCONT)
        wait_for("First")

        vault.write({"new/N.md": "[[Second]]"})
        wait_for("Second")
