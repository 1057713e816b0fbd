"""The one place where git is run. Paths go in and come out as the vault spells them.

Only plumbing commands are used, with every option spelled out, so that none of the user's git
settings changes an answer.
"""

import os
import posixpath
import re
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from functools import cached_property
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
_OLDEST_VERSION_WITH_REFETCH = (2, 36)
_GLOBAL_OPTIONS = (
    "--no-optional-locks",
    "--literal-pathspecs",
    "--no-replace-objects",
    *("-c", "core.fsmonitor=false"),
    *("-c", "core.checkStat=default"),
    *("-c", "core.trustCtime=true"),
    *("-c", "i18n.logOutputEncoding=UTF-8"),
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
}
# The same for refs, which a repository in the reftable format does not keep as files.
_OPERATION_BY_REF = {"CHERRY_PICK_HEAD": "a cherry-pick", "REVERT_HEAD": "a revert"}

# The attributes that make git store other bytes than a file has, apart from its line endings.
_FILTER_ATTRIBUTES = ("filter", "working-tree-encoding")
_NO_VALUE = ("unspecified", "unset", "set")
# The names of the git settings that give a filter a program to run on a file.
_FILTER_SETTINGS = r"^filter\..*\.(clean|process|required)$"

# The names of the git settings that only a partial clone has.
_PARTIAL_CLONE_SETTINGS = r"promisor$|^extensions\.partialclone$"


class GitError(UsageError):
    """git cannot answer. The message names the cause."""


class MissingObjectError(GitError):
    """The repository lacks one version of a file. Others can still be read."""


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

    @cached_property
    def is_partial_clone(self) -> bool:
        """Whether the repository was cloned without some of its files' content."""
        return bool(self._try_to_run("config", "--get-regexp", _PARTIAL_CLONE_SETTINGS))

    @cached_property
    def missing_objects(self) -> set[str]:
        """The hashes of the objects in HEAD's history that the repository does not hold."""
        rows = self.run_for_text(
            "rev-list", "--objects", "--quiet", "--missing=print", "HEAD", "--"
        )
        return {row.removeprefix("?") for row in rows.split()}

    def describe_extent(self) -> str:
        """Return text that changes when a shallow or a partial clone gains more of its history."""
        parts = sorted(self.shallow_boundary)
        if self.is_partial_clone:
            with suppress(OSError):
                parts += sorted(os.listdir(self._locate_git_file("objects/pack")))
        return " ".join(parts)

    def find_unfinished_operation(self) -> str | None:
        """Return the operation that is in progress, such as "a merge", if there is one.

        During one, the files on disk hold git's work and not the user's edits.
        """
        git_folder = self._locate_git_file("HEAD").removesuffix("HEAD")
        for name, operation in _OPERATION_BY_FILE.items():
            if os.path.exists(git_folder + name):
                return operation
        for ref, operation in _OPERATION_BY_REF.items():
            if self._try_to_run("rev-parse", "--verify", "--quiet", ref):
                return operation
        return None

    def find_filters(self, paths: Iterable[str]) -> dict[str, str]:
        """Return the name of the filter, such as `lfs`, through which git stores each path.

        A path with no filter is left out.
        """
        request = b"".join(os.fsencode(path) + b"\0" for path in paths)
        output = self._communicate(("check-attr", "-z", "--stdin", *_FILTER_ATTRIBUTES), request)
        fields = os.fsdecode(output).split("\0")  # a path, an attribute and its value, and so on
        values = zip(fields[::3], fields[2::3], strict=False)
        return {path: value for path, value in values if value not in _NO_VALUE}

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
        """Return the sorted paths that may differ from a commit, untracked files included.

        A submodule is listed if it is at another commit, but not for edits inside it.
        """
        command = ("diff-index", "-z", "--name-only", "--no-renames", "--ignore-submodules=dirty")
        differing = self._run_for_list(*self._turn_off_filters(), *command, commit, "--")
        changed = {self.to_vault_path(path) for path in differing}
        changed.update(self._list_unwatched())
        changed.update(self.list_untracked())
        return sorted(changed)

    def list_untracked(self) -> list[str]:
        """Return the files in the whole repository that are neither added nor ignored."""
        return self._list_files("--others")

    def list_files(self) -> list[str]:
        """Return the files in the whole repository that are added, or else are not ignored."""
        return self._list_files("--others", "--cached")

    def read_earlier_versions(
        self, commit: str, is_wanted: Callable[[str], bool]
    ) -> dict[str, bytes | None]:
        """Return what a commit held of each wanted file that may differ now, by its path.

        None stands for a file that the commit did not have. Files in submodules are included.
        """
        changed = set(self.list_changed_since(commit))
        blobs = self.list_tree(commit)
        submodules = self.list_tree(commit, _SUBMODULE_MODES)
        versions: dict[str, bytes | None] = {}
        with self.open_blob_reader() as read_blob:
            for path in sorted({*changed, *submodules}):
                if path in submodules and os.path.exists(os.path.join(self._root, path, ".git")):
                    versions |= self._read_submodule_versions(path, submodules[path], is_wanted)
                elif path in changed and is_wanted(path):
                    versions[path.rstrip("/")] = read_blob(blobs[path]) if path in blobs else None
        return versions

    @contextmanager
    def open_blob_reader(self) -> Iterator[BlobReader]:
        """Yield a function that reads blobs, all through one git process.

        The function raises MissingObjectError for a blob that the repository lacks.
        """
        process: Popen[bytes] | None = None
        known_missing: set[str] = set()

        def read_blob(blob: str) -> bytes:
            nonlocal process, known_missing
            if blob not in known_missing:
                process = process or self._start(("cat-file", "--batch"), capture_errors=False)
                data = _request_blob(process, blob)
                if data is not None:
                    return data
                # In a partial clone git dies of a missing blob, so it is asked for no other.
                _stop(process)
                process = None
                known_missing = self.missing_objects
            raise MissingObjectError(self._explain_missing_object())

        try:
            yield read_blob
        finally:
            if process:
                _stop(process)

    def run(self, *arguments: str, input_lines: Iterable[str] = ()) -> bytes:
        """Run a git command and return its output. Raise GitError if it fails."""
        return self._communicate(arguments, "".join(f"{line}\n" for line in input_lines).encode())

    def run_for_text(self, *arguments: str) -> str:
        """Run a git command and return its output as text, without the final line break."""
        return os.fsdecode(self.run(*arguments)).rstrip("\r\n")

    @property
    def _top(self) -> str:
        """The path from the vault's root to the top of the repository."""
        return "../" * self.prefix.count("/") or "."

    def _list_files(self, *kinds: str) -> list[str]:
        """Return the whole repository's files of the kinds that these `ls-files` options choose.

        The user's global ignore file is not used, since it is a setting like any other.
        """
        without_global_ignores = ("-c", "core.excludesFile=")
        command = ("ls-files", "-z", *kinds, "--exclude-standard", "--full-name", "--", self._top)
        paths = self._run_for_list(*without_global_ignores, *command)
        return [self.to_vault_path(path) for path in paths]

    def _turn_off_filters(self) -> list[str]:
        """Return the options that stop git running a filter on a file that it is unsure of."""
        names = self._try_to_run("config", "-z", "--name-only", "--get-regexp", _FILTER_SETTINGS)
        options = []
        for name in os.fsdecode(names or b"").split("\0")[:-1]:
            options += ["-c", f"{name}="]
        return options

    def _list_unwatched(self) -> list[str]:
        """Return the files whose changes git has been told to overlook.

        Those that a sparse checkout keeps off the disk are left out.
        """
        paths = []
        for row in self._run_for_list("ls-files", "-z", "-v", "--full-name", "--", self._top):
            tag, _, name = row.partition(" ")
            if tag.upper() == "S":  # skip-worktree
                path = self.to_vault_path(name)
                if os.path.lexists(os.path.join(self._root, path)):
                    paths.append(path)
            elif tag.islower():  # assume-unchanged, which `core.ignoreStat` sets too
                paths.append(self.to_vault_path(name))
        return paths

    def _communicate(self, arguments: Iterable[str], data: bytes) -> bytes:
        """Run a git command on some input and return its output. Raise GitError if it fails."""
        process = self._start(arguments, capture_errors=True)
        output, errors = process.communicate(data)
        if process.returncode:
            raise GitError(self._explain_failure(errors.decode("utf-8", "replace")))
        return output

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

    @cached_property
    def _version(self) -> tuple[int, ...]:
        """The numbers in the installed git's version."""
        return tuple(int(number) for number in re.findall(r"\d+", self.run_for_text("version")))

    def _check_version(self) -> None:
        """Raise GitError if the installed git is too old."""
        if self._version < _OLDEST_VERSION:
            description = self.run_for_text("version")
            major, minor = _OLDEST_VERSION
            raise GitError(f"{description} is too old; vaultdag needs {major}.{minor} or newer")

    def _explain_missing_object(self) -> str:
        """Return a message that says why a version of a file is missing, and how to get it."""
        if not self.is_partial_clone:
            return "the repository has lost an earlier version of a file; `git fsck` names it"
        problem = "this is a partial clone, and vaultdag fetches nothing"
        if self._version < _OLDEST_VERSION_WITH_REFETCH:
            return f"{problem}; clone the repository again without `--filter`"
        return f"{problem}; run `git fetch --refetch --no-filter`"

    def _explain_failure(self, errors: str) -> str:
        """Return a message for the user, given what a failed command wrote to standard error."""
        if "safe.directory" in errors:
            return (
                f"git refuses {self._root}, which another user owns; add it to git's safe.directory"
            )
        if "not a git repository" in errors:
            return f"{self._root} is not in a git repository"
        if self.is_partial_clone and "promisor" in errors:
            return self._explain_missing_object()
        first_line, _, _ = errors.strip().partition("\n")
        return f"git in {self._root}: {first_line.removeprefix('fatal: ')}"


def _request_blob(process: "Popen[bytes]", blob: str) -> bytes | None:
    """Ask a running `git cat-file --batch` for a blob. Return its content, or None if it fails."""
    assert process.stdin and process.stdout
    try:
        process.stdin.write(f"{blob}\n".encode())
        process.stdin.flush()
        _hash, _object_type, size = process.stdout.readline().split()
    except (OSError, ValueError):  # git has died, or has answered that the blob is missing
        return None
    data = process.stdout.read(int(size))
    process.stdout.read(1)  # the line break that follows the content
    return data


def _stop(process: "Popen[bytes]") -> None:
    """End a git process that is waiting for more input."""
    process.kill()
    with suppress(OSError), process:
        pass  # leaving this block closes the pipes and waits for the process to end


def _make_environment() -> dict[str, str]:
    """Return the environment variables with which git is run."""
    inherited = {
        name: value
        for name, value in os.environ.items()
        if not name.startswith("GIT_") or name.startswith(_KEPT_VARIABLES)
    }
    return inherited | _FORCED_VARIABLES
