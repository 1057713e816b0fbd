"""What a cache survives, as in CI, and what it must not."""

import os
import shutil
import sqlite3
import subprocess
import time
from contextlib import closing
from pathlib import Path

import frontmatter
import pytest
from support import VAULTDAG, Folder

import vaultdag
from vaultdag.index.store import Store

NOTES = {f"Note {number}.md": f"[[Note {number + 1}]]" for number in range(120)}


def install(folder):
    """Copy vaultdag and one of its parsers to a folder, as an install would."""
    for package in (vaultdag, frontmatter):
        source = Path(package.__file__).parent
        shutil.copytree(source, folder / source.name, ignore=shutil.ignore_patterns("__pycache__"))
    return folder


def log_of_lint(vault, installation):
    return subprocess.run(
        [*VAULTDAG, "lint", "--verbose"],
        cwd=vault.root,
        env=os.environ | {"PYTHONPATH": str(installation)},
        capture_output=True,
        text=True,
    ).stderr


def test_it_survives_a_checkout_and_a_reinstall_at_another_path(vault, tmp_path):
    log_of_lint(vault.write(NOTES), install(tmp_path / "first"))

    said = log_of_lint(vault.write(NOTES), install(tmp_path / "second"))

    assert "parsed 0 files; 120 proved unchanged" in said


@pytest.mark.parametrize("module", ["vaultdag/rules/orphan.py", "frontmatter/util.py"])
def test_it_never_survives_a_change_to_the_code(vault, tmp_path, module):
    installation = install(tmp_path)
    log_of_lint(vault.write(NOTES), installation)
    with (installation / module).open("a") as file:
        file.write("# changed\n")

    assert "parsed 120 files" in log_of_lint(vault, installation)


def test_a_checkout_at_another_path_starts_from_it_and_sees_its_own_files(vault, tmp_path):
    vault.write(NOTES).run("lint")
    checkout = Folder(tmp_path / "elsewhere").write(NOTES | {"Note 3.md": "[[Nowhere]]"})
    checkout.delete("Note 7.md")

    cached = checkout.run("lint", "--verbose")

    assert "parsed 1 file;" in cached.err
    assert cached.out == checkout.run("lint", "--no-cache").out


def test_an_unrelated_vault_does_not_start_from_it(vault, tmp_path):
    vault.write(NOTES).run("lint")

    said = Folder(tmp_path / "other").write({"A.md": ""}).run("lint", "--verbose").err

    assert "starting from" not in said


def test_a_large_save_does_not_wait_for_a_reader_page_by_page(tmp_path):
    location = str(tmp_path / "index.sqlite")
    with closing(Store(location)) as store:
        store.table("table")["key"] = "value"
        store.save()
    with closing(sqlite3.connect(location, isolation_level=None)) as reader:
        reader.execute("BEGIN")
        reader.execute("SELECT * FROM shards").fetchall()
        started = time.monotonic()

        with closing(Store(location)) as store:
            store.table("table").update((str(key), os.urandom(400)) for key in range(40_000))
            store.save()

        # Each of some four hundred shards would wait a fifth of a second.
        assert time.monotonic() - started < 20
