"""Small vaults, written inline and driven through the real front ends."""

import io
import json
import os
import shutil
import subprocess
import sys
import tempfile
import time
from contextlib import chdir, contextmanager, redirect_stderr, redirect_stdout
from pathlib import Path
from typing import NamedTuple
from unittest.mock import patch

import pytest

from vaultdag import Workspace
from vaultdag.cli.main import main
from vaultdag.sources import files as vault_files

REPOSITORY = Path(__file__).resolve().parent.parent
MARKERS = "<!-- DAG:START -->\n<!-- DAG:END -->\n"
VAULTDAG = [sys.executable, "-m", "vaultdag"]
GIT_SETTINGS = [
    "user.name=tests",
    "user.email=tests@example.org",
    "commit.gpgsign=false",
    # Otherwise git repacks in the background, while the test goes on.
    "maintenance.auto=false",
    "gc.auto=0",
]


def not_on_windows(lack):
    return pytest.mark.skipif(sys.platform == "win32", reason=lack)


needs_symlinks = not_on_windows("Wine makes no symlinks")
needs_modes = not_on_windows("Windows has no file modes")
needs_git = pytest.mark.skipif(not shutil.which("git"), reason="needs git")


def reads(*inputs, body="prose", extra=""):
    return f"---\ninputs: {json.dumps(inputs, ensure_ascii=False)}\n{extra}---\n{body}\n"


def declares(key, kind, *inputs, body="prose", extra=""):
    return reads(*inputs, body=body, extra=f"node: {json.dumps(key)}\nkind: {kind}\n{extra}")


def canvas(*cards):
    return json.dumps(
        {"nodes": [{"id": str(index), **card} for index, card in enumerate(cards)]}, indent="\t"
    )


def wait_for_the_clock():
    """Return once the file system's clock has ticked, so that the next edit gets a new time."""
    start = read_file_clock()
    while read_file_clock() == start:
        time.sleep(0.001)


def read_file_clock():
    """Return the time that a new file is given."""
    with tempfile.TemporaryFile() as probe:
        return os.fstat(probe.fileno()).st_mtime_ns


class Result(NamedTuple):
    code: int
    out: str
    err: str


class Folder:
    def __init__(self, root):
        self.root = root
        root.mkdir(parents=True, exist_ok=True)

    @property
    def api(self):
        return Workspace(self.root)

    def write(self, files):
        if vault_files.SETTLING_NS == 0:  # Nothing else then tells two quick edits apart.
            wait_for_the_clock()
        for name, content in files.items():
            path = self.root / name
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(content.encode() if isinstance(content, str) else content)
        return self

    def read(self, name):
        return (self.root / name).read_bytes().decode()

    def replace(self, name, old, new):
        assert old in self.read(name)
        return self.write({name: self.read(name).replace(old, new)})

    def rename(self, old, new):
        os.renames(self.root / old, self.root / new)
        return self

    def delete(self, name):
        (self.root / name).unlink()
        return self

    def everything(self):
        """Each file's bytes, and None for each folder."""
        paths = (path for path in self.root.rglob("*") if ".git" not in path.parts)
        return {
            p.relative_to(self.root).as_posix(): p.read_bytes() if p.is_file() else None
            for p in paths
        }

    def run(self, *arguments, code=None):
        """By default it must exit 0 or 1. `code=...` allows a refusal too."""
        out, err = io.StringIO(), io.StringIO()
        with chdir(self.root), redirect_stdout(out), redirect_stderr(err):
            result = Result(main(list(arguments)), out.getvalue(), err.getvalue())
        assert result.code in {None: (0, 1), ...: (0, 1, 2)}.get(code, (code,)), result
        return result

    def json(self, *arguments, **options):
        return json.loads(self.run(*arguments, "--json", **options).out)

    def faults(self, **options):
        return [(f.rule, f.path) for f in self.api.lint(**options).findings if f.severity != "hint"]

    def baseline(self):
        self.api.stale(update=True)
        return self

    def states(self, **options):
        return {entry.node: entry.state for entry in self.api.stale(**options).nodes}

    def causes(self, note):
        return {cause.input: cause.change for cause in self.api.why(note).entry.causes}

    def git(self, *arguments):
        if not shutil.which("git"):
            pytest.skip("needs git")
        options = [part for setting in GIT_SETTINGS for part in ("-c", setting)]
        subprocess.run(
            ["git", *options, *arguments], cwd=self.root, check=True, capture_output=True
        )
        return self

    def history(self, *steps):
        for files in steps:
            self.write(files).commit()
        return self

    def late(self):
        return {entry.path for entry in self.api.stale().nodes if entry.state == "stale"}

    def commit(self):
        if not (self.root / ".git").exists():
            self.git("init", "-b", "main")
        return self.git("add", "-A").git("commit", "-m", "save")


@contextmanager
def fresh_vault():
    """A vault and a home of its own, for each example of a property test."""
    with (
        tempfile.TemporaryDirectory() as scratch,
        patch.dict(os.environ, VAULTDAG_HOME=f"{scratch}/home"),
    ):
        yield Folder(Path(scratch).resolve() / "a vault")
