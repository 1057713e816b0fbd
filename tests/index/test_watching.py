"""Edits that a watcher could miss, or die of."""

import os
import shutil
import time
from contextlib import contextmanager
from threading import Event, Thread

import pytest
from support import needs_symlinks, not_on_windows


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
