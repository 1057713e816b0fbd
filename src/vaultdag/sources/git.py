"""The one place where git is run. Paths go in and come out as the vault spells them.

Only plumbing commands are used, with every option spelled out, so that no setting changes an answer.
"""

import os
import posixpath
import re
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from functools import cached_property, partial
from typing import IO, TYPE_CHECKING

from vaultdag.errors import UsageError
from vaultdag.text import nfc

if TYPE_CHECKING:
    from subprocess import Popen

_OLDEST = (2, 30)
_OPTIONS = "--no-optional-locks --literal-pathspecs --no-replace-objects -c core.fsmonitor=false"
# Hooks inherit GIT_DIR and its kin, which speak of another folder. These say only where git's own files are.
_KEPT_VARIABLES = ("GIT_CONFIG_", "GIT_EXEC_PATH")
_OFFLINE = {"GIT_NO_LAZY_FETCH": "1", "GIT_ALLOW_PROTOCOL": "none", "GIT_TERMINAL_PROMPT": "0"}
_UNFINISHED = {
    "MERGE_HEAD": "a merge",
    "rebase-merge": "a rebase",
    "rebase-apply": "a rebase",
    "CHERRY_PICK_HEAD": "a cherry-pick",
    "REVERT_HEAD": "a revert",
}
FILE_MODES = ("100644", "100755")  # not symlinks and submodules, whose content git does not hold
_SUBMODULE = "160000"
_PARTIAL_SETTINGS = r"promisor$|^extensions\.partialclone$"
BlobReader = Callable[[str], bytes]
PARTIAL = (
    "this is a partial clone, and vaultdag fetches nothing; run `git fetch --refetch --no-filter`"
)


class GitError(UsageError):
    """git cannot answer. The message names the cause."""


class Git:
    def __init__(self, root: str) -> None:
        self._root = root

    def commit(self, ref: str) -> str:
        self.prefix  # noqa: B018  # so that a missing repository is named as such
        try:
            return self.text("rev-parse", "--verify", "--end-of-options", f"{ref}^{{commit}}")
        except GitError:
            shallow = ", in this shallow clone" if self.shallow_edge else ""
            unknown = f'git knows no commit "{ref}"{shallow}'
            raise GitError(
                "the repository has no commits yet" if ref == "HEAD" else unknown
            ) from None

    def is_ancestor(self, commit: str) -> bool:
        """Whether it is still in the history of the last commit."""
        with suppress(GitError):
            return bool(commit) and not self.run(
                "merge-base", "--is-ancestor", commit, "HEAD", explain=False
            )
        return False

    def tree(self, commit: str, modes: tuple[str, ...] = FILE_MODES) -> dict[str, str]:
        """The blob of each file in a commit."""
        rows = (
            row.partition("\t")
            for row in self._fields("ls-tree", "-r", "-z", "--full-tree", commit)
        )
        return {
            self.from_top(path): info.split()[2] for info, _, path in rows if info.startswith(modes)
        }

    def changed_since(self, commit: str) -> list[str]:
        """Files that may differ from a commit, untracked ones included."""
        options = ("-z", "--name-only", "--no-renames", "--ignore-submodules=none")
        return sorted(
            {*map(self.from_top, self._fields("diff-index", *options, commit)), *self.untracked()}
        )

    def untracked(self) -> list[str]:
        """Neither added nor ignored. The user's own ignore file is a setting like any other."""
        top = "../" * self.prefix.count("/") or "."
        others = ("ls-files", "-z", "--others", "--exclude-standard", "--full-name", "--", top)
        return list(map(self.from_top, self._fields("-c", "core.excludesFile=", *others)))

    def earlier_versions(
        self, commit: str, is_wanted: Callable[[str], bool]
    ) -> dict[str, bytes | None]:
        """What a commit held of each file that may differ now, those in submodules included."""
        changed = self.changed_since(commit)
        tree, submodules = self.tree(commit), self.tree(commit, (_SUBMODULE,))
        versions: dict[str, bytes | None] = {}
        with self.blobs() as read_blob:
            for path in changed:
                if path in submodules and os.path.exists(os.path.join(self._root, path, ".git")):
                    inner, is_inside = (
                        Git(os.path.join(self._root, path)),
                        partial(_under, is_wanted, path),
                    )
                    found = inner.earlier_versions(inner.commit(submodules[path]), is_inside)
                    versions |= {f"{path}/{name}": data for name, data in found.items()}
                elif is_wanted(path):
                    versions[path.rstrip("/")] = read_blob(tree[path]) if path in tree else None
        return versions

    @contextmanager
    def blobs(self) -> Iterator[BlobReader]:
        """One process that reads as many blobs as are asked for."""
        with self._started("cat-file", "--batch") as (requests, answers):

            def read(blob: str) -> bytes:
                header = []
                with suppress(OSError):
                    requests.write(f"{blob}\n".encode())
                    requests.flush()
                    header = answers.readline().split()
                if len(header) != 3:
                    raise GitError(PARTIAL if self.is_partial else f"git lacks the object {blob}")
                data = answers.read(int(header[2]))
                answers.read(1)
                return data

            yield read

    @cached_property
    def shallow_edge(self) -> set[str]:
        """The commits of a shallow clone whose parents are left out."""
        with suppress(FileNotFoundError), open(self._own_file("shallow"), encoding="ascii") as file:
            return set(file.read().split())
        return set()

    @property
    def is_partial(self) -> bool:
        with suppress(GitError):
            return bool(self.run("config", "--get-regexp", _PARTIAL_SETTINGS, explain=False))
        return False

    @property
    def unfinished(self) -> str:
        """What is in progress, such as "a merge", during which the files on disk are nobody's edits."""
        folder = self._own_file("HEAD").removesuffix("HEAD")
        return next(
            (what for name, what in _UNFINISHED.items() if os.path.exists(folder + name)), ""
        )

    def holds(self, path: str) -> bool:
        return not posixpath.normpath(self.prefix + path).startswith("..")

    @cached_property
    def prefix(self) -> str:
        """The vault's folder, from the top of the repository."""
        version = self.text("version")
        if tuple(map(int, re.findall(r"\d+", version)[:2])) < _OLDEST:
            raise GitError(
                f"{version} is too old; vaultdag needs {_OLDEST[0]}.{_OLDEST[1]} or newer"
            )
        return nfc(self.text("rev-parse", "--show-prefix"))

    def from_top(self, path: str) -> str:
        path = nfc(path)
        if path.startswith(self.prefix):
            return path[len(self.prefix) :]
        return posixpath.relpath(f"/{path}", f"/{self.prefix}")

    def text(self, *arguments: str) -> str:
        return os.fsdecode(self.run(*arguments)).rstrip("\r\n")

    def run(self, *arguments: str, feed: Iterable[str] = (), explain: bool = True) -> bytes:
        process = self._process(arguments, is_heard=True)
        output, said = process.communicate("".join(f"{line}\n" for line in feed).encode())
        if process.returncode:
            raise GitError(self._cause(said.decode("utf-8", "replace")) if explain else "")
        return output

    def _fields(self, *arguments: str) -> list[str]:
        return os.fsdecode(self.run(*arguments)).split("\0")[:-1]

    def _own_file(self, name: str) -> str:
        return os.path.join(self._root, self.text("rev-parse", "--git-path", name))

    @contextmanager
    def _started(self, *arguments: str) -> Iterator[tuple[IO[bytes], IO[bytes]]]:
        process = self._process(arguments, is_heard=False)
        try:
            assert process.stdin and process.stdout
            yield process.stdin, process.stdout
        finally:
            process.kill()
            with suppress(OSError), process:
                pass

    def _process(self, arguments: Iterable[str], *, is_heard: bool) -> "Popen[bytes]":
        from subprocess import (  # it is slow to import, and most runs ask git nothing
            DEVNULL,
            PIPE,
            Popen,
        )

        inherited = os.environ.items()
        kept = {
            k: v for k, v in inherited if not k.startswith("GIT_") or k.startswith(_KEPT_VARIABLES)
        }
        command, errors = ["git", *_OPTIONS.split(), *arguments], PIPE if is_heard else DEVNULL
        environment = kept | _OFFLINE | {"LC_ALL": "C"}
        try:
            return Popen(
                command, cwd=self._root, env=environment, stdin=PIPE, stdout=PIPE, stderr=errors
            )
        except OSError:
            raise GitError("git is not installed") from None

    def _cause(self, said: str) -> str:
        if "safe.directory" in said:
            return (
                f"git refuses {self._root}, which another user owns; add it to git's safe.directory"
            )
        if "not a git repository" in said:
            return f"{self._root} is not in a git repository"
        first = said.strip().partition("\n")[0].removeprefix("fatal: ")
        return PARTIAL if self.is_partial else f"git in {self._root}: {first}"


def blob_name(data: bytes, *, like: str) -> str:
    """What git would call a file, in a repository that names another `like` that."""
    import hashlib  # OpenSSL is slow to load

    digest = hashlib.sha1 if len(like) == 40 else hashlib.sha256
    return digest(b"blob %d\0%b" % (len(data), data)).hexdigest()


def _under(is_wanted: Callable[[str], bool], folder: str, path: str) -> bool:
    return is_wanted(f"{folder}/{path}")
