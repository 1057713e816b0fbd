"""What git knows of a vault's repository. Paths go in and come out as the vault spells them."""

import os
import posixpath
from collections.abc import Iterable
from functools import cached_property

from vaultdag.sources.git_runner import BlobReader, GitError, GitRunner, MissingObjectError
from vaultdag.text import nfc

__all__ = ["FILE_MODES", "SUBMODULE_MODE", "BlobReader", "Git", "GitError", "MissingObjectError"]

# The modes of ordinary files. git does not hold the content behind a symlink or a submodule.
FILE_MODES = ("100644", "100755")
SUBMODULE_MODE = "160000"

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


class NoCommitsError(GitError):
    """The repository has no commits yet, which stays so until one is made."""


class Git(GitRunner):
    """The git repository that a vault lies in. Any method may raise GitError."""

    @cached_property
    def prefix(self) -> str:
        """The vault's folder from the top of the repository, with its final slash, or empty."""
        self._check_version()
        return nfc(self.run_for_text("rev-parse", "--show-prefix"))

    @cached_property
    def shallow_boundary(self) -> set[str]:
        """The commits of a shallow clone whose parents are left out. A full clone has none."""
        return set(self._read_hashes("shallow"))

    @cached_property
    def merge_heads(self) -> list[str]:
        """The commits that are being merged into HEAD. There are none unless a merge is open."""
        return self._read_hashes("MERGE_HEAD")

    def describe_extent(self) -> str:
        """Return text that changes when a shallow or a partial clone gains more of its history."""
        parts = sorted(self.shallow_boundary)
        if self.is_partial_clone:
            # This counts loose objects as well as packed ones, since a small fetch makes no pack.
            parts.append(self.run_for_text("count-objects", "--verbose"))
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
            if self.try_to_run("rev-parse", "--verify", "--quiet", ref):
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
        if commit := self.find_commit(ref):
            return commit
        if ref == "HEAD":
            raise NoCommitsError("the repository has no commits yet")
        where = ", in this shallow clone" if self.shallow_boundary else ""
        raise GitError(f'git cannot find the commit "{ref}"{where}')

    def find_commit(self, ref: str) -> str | None:
        """Return the full hash of the commit that a ref names, or None if it names none."""
        output = self.try_to_run("rev-parse", "--verify", "--end-of-options", f"{ref}^{{commit}}")
        return output.decode().strip() if output else None

    def is_ancestor_of_head(self, commit: str) -> bool:
        """Return whether a commit is the last one, or is still in that one's history."""
        if not commit:
            return False
        return self.try_to_run("merge-base", "--is-ancestor", commit, "HEAD") is not None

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
        differing = self._run_for_list(*self._filters_off, *command, commit, "--")
        changed = {self.to_vault_path(path) for path in differing}
        changed.update(self._list_unwatched())
        changed.update(self.list_untracked())
        return sorted(changed)

    def find_renames_since(self, commit: str) -> dict[str, str]:
        """Return the present path of each file that git sees as renamed since a commit."""
        command = ("diff-index", "-z", "--name-status", "-M", "-l5000", "--diff-filter=R")
        fields = self._run_for_list(*self._filters_off, *command, commit, "--")
        renames = zip(fields[1::3], fields[2::3], strict=True)  # each follows its status
        return {self.to_vault_path(old): self.to_vault_path(new) for old, new in renames}

    def list_untracked(self) -> list[str]:
        """Return the files in the whole repository that are neither added nor ignored."""
        return self._list_files("--others")

    def list_files(self) -> list[str]:
        """Return the files in the whole repository that are added, or else are not ignored."""
        return self._list_files("--others", "--cached")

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

    @cached_property
    def _filters_off(self) -> list[str]:
        """The options that stop git running a filter on a file that it is unsure of."""
        names = self.try_to_run("config", "-z", "--name-only", "--get-regexp", _FILTER_SETTINGS)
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
                if os.path.lexists(os.path.join(self.root, path)):
                    paths.append(path)
            elif tag.islower():  # assume-unchanged, which `core.ignoreStat` sets too
                paths.append(self.to_vault_path(name))
        return paths

    def _read_hashes(self, name: str) -> list[str]:
        """Return the hashes that one of git's own files lists. A missing file lists none."""
        try:
            with open(self._locate_git_file(name), encoding="ascii") as file:
                return file.read().split()
        except FileNotFoundError:
            return []

    def _locate_git_file(self, name: str) -> str:
        """Return the location of one of git's own files, which a worktree keeps elsewhere."""
        return os.path.join(self.root, self.run_for_text("rev-parse", "--git-path", name))
