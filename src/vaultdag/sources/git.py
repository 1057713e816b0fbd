"""The one place where git is run. Paths go in and come out as the vault spells them.

Only plumbing commands are used, with every option spelled out, so that none of the user's git
settings changes an answer.
"""

import os
import posixpath
import re
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from functools import cached_property, partial
from typing import TYPE_CHECKING

from vaultdag.errors import UsageError
from vaultdag.text import nfc

if TYPE_CHECKING:
    from subprocess import Popen

BlobReader = Callable[[str], bytes]  # takes a blob's hash, and returns its content

# The modes of ordinary files. git does not hold the content behind a symlink or a submodule.
FILE_MODES = ("100644", "100755")
_SUBMODULE_MODES = ("160000",)

_OLDEST_VERSION = (2, 30)
_SHA1_LENGTH = 40  # in hexadecimal digits
_GLOBAL_OPTIONS = (
    "--no-optional-locks",
    "--literal-pathspecs",
    "--no-replace-objects",
    "-c",
    "core.fsmonitor=false",
)

# In a git hook, GIT_DIR and similar variables describe another folder, so they are not passed on.
# The ones with these prefixes are, since they say only where git's own files are.
_KEPT_VARIABLES = ("GIT_CONFIG_", "GIT_EXEC_PATH")
_FORCED_VARIABLES = {
    "GIT_NO_LAZY_FETCH": "1",  # the first three keep git off the network
    "GIT_ALLOW_PROTOCOL": "none",
    "GIT_TERMINAL_PROMPT": "0",
    "LC_ALL": "C",  # so that its errors are in English, and can be recognised
}

# The names in .git that exist only while an operation is in progress.
_OPERATION_BY_FILE = {
    "MERGE_HEAD": "a merge",
    "rebase-merge": "a rebase",
    "rebase-apply": "a rebase",
    "CHERRY_PICK_HEAD": "a cherry-pick",
    "REVERT_HEAD": "a revert",
}

# The names of the git settings that only a partial clone has.
_PARTIAL_CLONE_SETTINGS = r"promisor$|^extensions\.partialclone$"
_PARTIAL_CLONE_MESSAGE = (
    "this is a partial clone, and vaultdag fetches nothing; run `git fetch --refetch --no-filter`"
)


class GitError(UsageError):
    """git cannot answer. The message names the cause."""


class Git:
    """The git repository that a vault lies in. Any method may raise GitError."""

    def __init__(self, root: str) -> None:
        self._root = root

    @cached_property
    def prefix(self) -> str:
        """The vault's folder from the top of the repository, with its final slash, or empty."""
        self._check_version()
        return nfc(self.run_for_text("rev-parse", "--show-prefix"))

    @cached_property
    def shallow_boundary(self) -> set[str]:
        """The commits of a shallow clone whose parents are left out. A full clone has none."""
        try:
            with open(self._locate_git_file("shallow"), encoding="ascii") as file:
                return set(file.read().split())
        except FileNotFoundError:
            return set()

    def is_partial_clone(self) -> bool:
        """Return whether the repository was cloned without some of its files' content."""
        return bool(self._try_to_run("config", "--get-regexp", _PARTIAL_CLONE_SETTINGS))

    def find_unfinished_operation(self) -> str | None:
        """Return the operation that is in progress, such as "a merge", if there is one.

        During one, the files on disk hold git's work and not the user's edits.
        """
        git_folder = self._locate_git_file("HEAD").removesuffix("HEAD")
        for name, operation in _OPERATION_BY_FILE.items():
            if os.path.exists(git_folder + name):
                return operation
        return None

    def contains(self, path: str) -> bool:
        """Return whether a path, which may lead out of the vault, lies inside the repository."""
        return not posixpath.normpath(self.prefix + path).startswith("..")

    def to_vault_path(self, repository_path: str) -> str:
        """Convert a path from the top of the repository to one from the vault's root."""
        path = nfc(repository_path)
        if path.startswith(self.prefix):
            return path.removeprefix(self.prefix)
        return posixpath.relpath(f"/{path}", f"/{self.prefix}")

    def resolve_commit(self, ref: str) -> str:
        """Return the full hash of the commit that a branch, a tag or another ref names."""
        _ = self.prefix  # if there is no repository, this raises the error that says so
        try:
            return self.run_for_text(
                "rev-parse", "--verify", "--end-of-options", f"{ref}^{{commit}}"
            )
        except GitError:
            if ref == "HEAD":
                raise GitError("the repository has no commits yet") from None
            where = ", in this shallow clone" if self.shallow_boundary else ""
            raise GitError(f'git knows no commit "{ref}"{where}') from None

    def is_ancestor_of_head(self, commit: str) -> bool:
        """Return whether a commit is the last one, or is still in that one's history."""
        if not commit:
            return False
        return self._try_to_run("merge-base", "--is-ancestor", commit, "HEAD") is not None

    def list_tree(self, commit: str, modes: tuple[str, ...] = FILE_MODES) -> dict[str, str]:
        """Return the hash of each file in a commit that has one of these modes, by its path."""
        hashes = {}
        for row in self._run_for_list("ls-tree", "-r", "-z", "--full-tree", commit):
            details, _, path = row.partition("\t")
            mode, _object_type, object_hash = details.split()
            if mode in modes:
                hashes[self.to_vault_path(path)] = object_hash
        return hashes

    def list_changed_since(self, commit: str) -> list[str]:
        """Return the sorted paths that may differ from a commit, untracked files included."""
        differing = self._run_for_list(
            "diff-index", "-z", "--name-only", "--no-renames", "--ignore-submodules=none", commit
        )
        changed = {self.to_vault_path(path) for path in differing}
        changed.update(self.list_untracked())
        return sorted(changed)

    def list_untracked(self) -> list[str]:
        """Return the files in the whole repository that are neither added nor ignored.

        The user's global ignore file is not used, since it is a setting like any other.
        """
        top = "../" * self.prefix.count("/") or "."
        without_global_ignores = ("-c", "core.excludesFile=")
        command = ("ls-files", "-z", "--others", "--exclude-standard", "--full-name", "--", top)
        untracked = self._run_for_list(*without_global_ignores, *command)
        return [self.to_vault_path(path) for path in untracked]

    def read_earlier_versions(
        self, commit: str, is_wanted: Callable[[str], bool]
    ) -> dict[str, bytes | None]:
        """Return what a commit held of each wanted file that may differ now, by its path.

        None stands for a file that the commit did not have. Files in submodules are included.
        """
        changed = self.list_changed_since(commit)
        blobs = self.list_tree(commit)
        submodules = self.list_tree(commit, _SUBMODULE_MODES)
        versions: dict[str, bytes | None] = {}
        with self.open_blob_reader() as read_blob:
            for path in changed:
                if path in submodules and os.path.exists(os.path.join(self._root, path, ".git")):
                    versions |= self._read_submodule_versions(path, submodules[path], is_wanted)
                elif is_wanted(path):
                    versions[path.rstrip("/")] = read_blob(blobs[path]) if path in blobs else None
        return versions

    @contextmanager
    def open_blob_reader(self) -> Iterator[BlobReader]:
        """Yield a function that reads blobs, all through one git process."""
        process = self._start(("cat-file", "--batch"), capture_errors=False)
        try:
            yield partial(self._read_blob, process)
        finally:
            process.kill()
            with suppress(OSError), process:
                pass  # leaving this block closes the pipes and waits for the process to end

    def run(self, *arguments: str, input_lines: Iterable[str] = ()) -> bytes:
        """Run a git command and return its output. Raise GitError if it fails."""
        process = self._start(arguments, capture_errors=True)
        output, errors = process.communicate("".join(f"{line}\n" for line in input_lines).encode())
        if process.returncode:
            raise GitError(self._explain_failure(errors.decode("utf-8", "replace")))
        return output

    def run_for_text(self, *arguments: str) -> str:
        """Run a git command and return its output as text, without the final line break."""
        return os.fsdecode(self.run(*arguments)).rstrip("\r\n")

    def _run_for_list(self, *arguments: str) -> list[str]:
        """Run a git command that ends each item of its output with NUL, and return the items."""
        return os.fsdecode(self.run(*arguments)).split("\0")[:-1]

    def _try_to_run(self, *arguments: str) -> bytes | None:
        """Run a git command and return its output, or None if it fails for any reason."""
        try:
            process = self._start(arguments, capture_errors=False)
        except GitError:
            return None
        output, _ = process.communicate()
        return None if process.returncode else output

    def _start(self, arguments: Iterable[str], *, capture_errors: bool) -> "Popen[bytes]":
        """Start a git command in the vault's folder, with pipes to its input and output."""
        import subprocess  # slow to import, and most runs ask git nothing

        try:
            return subprocess.Popen(
                ["git", *_GLOBAL_OPTIONS, *arguments],
                cwd=self._root,
                env=_make_environment(),
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=subprocess.PIPE if capture_errors else subprocess.DEVNULL,
            )
        except OSError:
            raise GitError("git is not installed") from None

    def _read_blob(self, process: "Popen[bytes]", blob: str) -> bytes:
        """Ask a running `git cat-file --batch` for a blob, and return its content."""
        assert process.stdin and process.stdout
        try:
            process.stdin.write(f"{blob}\n".encode())
            process.stdin.flush()
            _hash, _object_type, size = process.stdout.readline().split()
        except (OSError, ValueError):  # git has died, or has answered that the blob is missing
            if self.is_partial_clone():
                raise GitError(_PARTIAL_CLONE_MESSAGE) from None
            raise GitError(f"git lacks the object {blob}") from None
        data = process.stdout.read(int(size))
        process.stdout.read(1)  # the line break that follows the content
        return data

    def _read_submodule_versions(
        self, folder: str, commit: str, is_wanted: Callable[[str], bool]
    ) -> dict[str, bytes | None]:
        """Return `read_earlier_versions` of the submodule in a folder, by the vault's paths."""
        submodule = Git(os.path.join(self._root, folder))
        versions = submodule.read_earlier_versions(
            submodule.resolve_commit(commit), lambda path: is_wanted(f"{folder}/{path}")
        )
        return {f"{folder}/{path}": data for path, data in versions.items()}

    def _locate_git_file(self, name: str) -> str:
        """Return the location of one of git's own files, which a worktree keeps elsewhere."""
        return os.path.join(self._root, self.run_for_text("rev-parse", "--git-path", name))

    def _check_version(self) -> None:
        """Raise GitError if the installed git is too old."""
        description = self.run_for_text("version")
        version = tuple(int(number) for number in re.findall(r"\d+", description))
        if version < _OLDEST_VERSION:
            major, minor = _OLDEST_VERSION
            raise GitError(f"{description} is too old; vaultdag needs {major}.{minor} or newer")

    def _explain_failure(self, errors: str) -> str:
        """Return a message for the user, given what a failed command wrote to standard error."""
        if "safe.directory" in errors:
            return (
                f"git refuses {self._root}, which another user owns; add it to git's safe.directory"
            )
        if "not a git repository" in errors:
            return f"{self._root} is not in a git repository"
        if self.is_partial_clone():
            return _PARTIAL_CLONE_MESSAGE
        first_line, _, _ = errors.strip().partition("\n")
        return f"git in {self._root}: {first_line.removeprefix('fatal: ')}"


def hash_blob(data: bytes, *, like: str) -> str:
    """Return the hash that git would give a file with this content.

    `like` is any hash from the same repository. Its length tells SHA-1 from SHA-256.
    """
    import hashlib  # OpenSSL is slow to load

    algorithm = hashlib.sha1 if len(like) == _SHA1_LENGTH else hashlib.sha256
    return algorithm(b"blob %d\0%b" % (len(data), data)).hexdigest()


def _make_environment() -> dict[str, str]:
    """Return the environment variables with which git is run."""
    inherited = {
        name: value
        for name, value in os.environ.items()
        if not name.startswith("GIT_") or name.startswith(_KEPT_VARIABLES)
    }
    return inherited | _FORCED_VARIABLES
