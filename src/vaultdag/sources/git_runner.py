"""The one place where git is run: with which options, and what its failures mean.

Only plumbing commands are used, with every option spelled out, so that none of the user's git
settings changes an answer.
"""

import os
import re
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from functools import cached_property
from typing import TYPE_CHECKING

from vaultdag.errors import UsageError

if TYPE_CHECKING:
    from subprocess import Popen

BlobReader = Callable[[str], bytes]  # takes a blob's hash, and returns its content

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

# The names of the git settings that only a partial clone has.
_PARTIAL_CLONE_SETTINGS = r"promisor$|^extensions\.partialclone$"


class GitError(UsageError):
    """git cannot answer. The message names the cause."""


class MissingObjectError(GitError):
    """The repository lacks one version of a file. Others can still be read."""


class GitRunner:
    """Runs git in one folder. Any method may raise GitError."""

    def __init__(self, root: str) -> None:
        self.root = root

    @cached_property
    def is_partial_clone(self) -> bool:
        """Whether the repository was cloned without some of its files' content."""
        return bool(self.try_to_run("config", "--get-regexp", _PARTIAL_CLONE_SETTINGS))

    @cached_property
    def missing_objects(self) -> set[str]:
        """The hashes of the objects in HEAD's history that the repository does not hold."""
        rows = self.run_for_text(
            "rev-list", "--objects", "--quiet", "--missing=print", "HEAD", "--"
        )
        return {row.removeprefix("?") for row in rows.split()}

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

    def try_to_run(self, *arguments: str) -> bytes | None:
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
                cwd=self.root,
                env=_make_environment(),
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=subprocess.PIPE if capture_errors else subprocess.DEVNULL,
            )
        except OSError:
            raise GitError("git is not installed") from None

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
                f"git refuses {self.root}, which another user owns; add it to git's safe.directory"
            )
        if "not a git repository" in errors:
            return f"{self.root} is not in a git repository"
        if self.is_partial_clone and "promisor" in errors:
            return self._explain_missing_object()
        first_line, _, _ = errors.strip().partition("\n")
        return f"git in {self.root}: {first_line.removeprefix('fatal: ')}"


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
