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
    """Yields a function that waits until a link to that name is reported as broken."""
    live, stop, seen = vault.api.live(), Event(), []

    def follow():
        for paths in live.changes(stop):
            if vault.root.exists():
                live.update(paths)
                seen.append({finding.cause for finding in live.lint().findings})

    def reports(name=None):
        deadline = time.monotonic() + 30
        while not seen or (name and name not in seen[-1]):
            assert time.monotonic() < deadline and watcher.is_alive()
            time.sleep(0.05)

    (watcher := Thread(target=follow, daemon=True)).start()
    try:
        reports()
        yield reports
    finally:
        stop.set()
        watcher.join(5)


@not_on_windows("Windows does not let a watched folder be replaced")
def test_the_vaults_folder_is_replaced(vault):
    with watching(vault.write({"N.md": "x"})) as reports:
        shutil.copytree(vault.root, copy := vault.root.with_name("copy"))
        vault.root.rename(vault.root.with_name("old"))
        copy.rename(vault.root)
        for name in ("First", "Second"):
            vault.write({"N.md": f"[[{name}]]"})
            reports(name)


@needs_symlinks
@pytest.mark.parametrize(
    ("link", "target", "edited"),
    [(".alias", "real", "real/N.md"), ("L.md", "../out/T.md", "../out/T.md")],
)
def test_an_edit_behind_a_symlink(vault, link, target, edited):
    (vault.write({edited: "x"}).root / link).symlink_to(target)
    with watching(vault) as reports:
        vault.write({edited: "[[Edited]]"})
        reports("Edited")


@needs_symlinks
@pytest.mark.parametrize("polling", ["", "1"])
def test_it_outlives_a_loop_and_a_name_that_is_not_utf8(vault, monkeypatch, polling):
    monkeypatch.setenv("WATCHFILES_FORCE_POLLING", polling)
    (vault.write({"N.md": "x"}).root / "loop").symlink_to(".")
    with watching(vault) as reports:
        vault.write({os.fsdecode(b"caf\xe9.md"): "[[First]]"})
        reports("First")
        vault.write({"N.md": "[[Second]]"})
        reports("Second")
