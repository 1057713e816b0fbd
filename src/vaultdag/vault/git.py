"""What git knows of a vault's past. Paths go in and come out as the vault spells them."""

import os
import posixpath
import subprocess
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from typing import NamedTuple

from vaultdag.errors import UsageError
from vaultdag.text import nfc

# Reading must not write, not even git's index.
_QUIETLY = ("--no-optional-locks", "--literal-pathspecs", "-c", "diff.autoRefreshIndex=false")
_PLAINLY = ("-z", "--no-renames", "--no-relative", "--no-ext-diff", "--no-color")
_MOST_PATHSPECS = 100


class GitError(UsageError):
    """No git, no repository or no such commit."""


class Commit(NamedTuple):
    name: str
    blobs: dict[str, list[str]]  # for each path that it touched: after, then before


class Git:
    def __init__(self, root: str) -> None:
        self._root = root

    def log(self, paths: Iterable[str], *, merges: bool = True) -> list[Commit]:
        """The commits that touch these files or folders, newest first."""
        specs = sorted({path or "." for path in paths if self.holds(path)})
        if len(specs) > _MOST_PATHSPECS:
            specs = [".", *{posixpath.dirname(spec) for spec in specs if spec.startswith("../")}]
        options = ["--raw", "--root", "--no-abbrev", "--no-show-signature", "--format=%H", "--topo-order"]
        if merges:
            options.append("-m")
        output = specs and self._run("log", *options, *_PLAINLY, "--", *specs)
        commits: list[Commit] = []
        fields = iter(os.fsdecode(output or b"").split("\0"))
        for field in fields:
            if field.lstrip().startswith(":"):
                _, _, before, after, _ = field.split()
                blobs = [blob for blob in (after, before) if blob.strip("0")]
                commits[-1].blobs[self._from_top(next(fields))] = blobs
            elif field.strip():
                commits.append(Commit(field.strip(), {}))
        return commits

    def tree(self, commit: str, folder: str | None = None) -> dict[str, str]:
        """The blob of each file in a commit: under a folder, or in the whole repository."""
        where = ["--full-tree", commit] if folder is None else ["--full-name", commit, "--", folder or "."]
        rows = (
            row.partition("\t") for row in os.fsdecode(self._run("ls-tree", "-r", "-z", *where)).split("\0")
        )
        return {self._from_top(path): info.split()[2] for info, _, path in rows if " blob " in info}

    def commit(self, ref: str) -> str:
        self._run("rev-parse", "--git-dir")
        try:
            return (
                self._run("rev-parse", "--verify", "--end-of-options", f"{ref}^{{commit}}").decode().strip()
            )
        except GitError:
            raise GitError(f'git knows no commit "{ref}"') from None

    def changed_since(self, commit: str) -> list[str]:
        """Files that may differ from a commit, untracked ones included."""
        tracked = self._run("diff", "--name-only", *_PLAINLY, commit, "--")
        top = "../" * self._prefix.count("/") or "."
        untracked = self._run("ls-files", "-z", "--others", "--exclude-standard", "--full-name", "--", top)
        return sorted({self._from_top(path) for path in os.fsdecode(tracked + untracked).split("\0") if path})

    def read(self, blobs: Sequence[str]) -> Iterator[tuple[str, bytes]]:
        output = (
            self._run("cat-file", "--batch", feed="".join(f"{blob}\n" for blob in blobs)) if blobs else b""
        )
        offset = 0
        for blob in blobs:
            start = output.index(b"\n", offset) + 1
            header, offset = output[offset:start].split(), start
            if len(header) == 3:
                offset += int(header[2]) + 1
                yield blob, output[start : offset - 1]

    def holds(self, path: str) -> bool:
        return not posixpath.normpath(self._prefix + path).startswith("..")

    @cached_property
    def _prefix(self) -> str:
        return os.fsdecode(self._run("rev-parse", "--show-prefix")).rstrip("\r\n")

    def _from_top(self, path: str) -> str:
        if path.startswith(self._prefix):
            return nfc(path[len(self._prefix) :])
        return nfc(posixpath.relpath(f"/{path}", f"/{self._prefix}"))

    def _run(self, *arguments: str, feed: str = "") -> bytes:
        try:
            done = subprocess.run(
                ["git", *_QUIETLY, *arguments], cwd=self._root, input=feed.encode(), capture_output=True
            )
        except OSError:
            raise GitError("this needs git, which is not installed") from None
        if done.returncode:
            said = done.stderr.decode("utf-8", "replace").strip().partition("\n")[0].removeprefix("fatal: ")
            raise GitError(f"git in {self._root}: {said}")
        return done.stdout
