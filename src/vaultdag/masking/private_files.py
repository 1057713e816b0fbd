"""Telling which files are kept from git or from other users, which no note may expose."""

import os
import posixpath
import stat
from collections.abc import Callable
from functools import cache, cached_property

from vaultdag.index.index import Index
from vaultdag.masking.dotenv import is_dotenv
from vaultdag.sources.git_runner import GitRunner
from vaultdag.sources.gitignore import compile_gitignore
from vaultdag.text import fold


class IgnoredFiles:
    """The files that are kept out of git: those that its ignore files name, and any `.env`.

    It reads those files itself, so that it also knows a file that is gone, and works without git.
    """

    def __init__(self, index: Index) -> None:
        self._index = index
        self._top = os.path.normpath(os.path.join(index.root, index.settings.repository or ""))
        self._get_matcher = cache(_read_ignore_file)

    def __contains__(self, path: str) -> bool:
        return self._is_kept_out(path) or self._is_kept_out(follow_symlinks(self._index, path))

    def _is_kept_out(self, path: str) -> bool:
        """Return whether a path is ignored or names a `.env` file, wherever it may lead."""
        if is_dotenv(path):
            return True
        # If git ignores the whole vault, no note can carry anything into it.
        return self._is_ignored(path) and not self._is_ignored("")

    @cached_property
    def _general_ignore_files(self) -> set[str]:
        """The ignore files that apply to the whole repository: the usual ones, and git's choice."""
        settings_folder = os.environ.get("XDG_CONFIG_HOME") or os.path.expanduser("~/.config")
        files = [os.path.join(settings_folder, "git", "ignore"), ".git/info/exclude"]
        git = GitRunner(self._top)
        answers = [
            git.try_to_run("config", "--path", "--get", "core.excludesFile"),
            git.try_to_run("rev-parse", "--git-path", "info/exclude"),  # a worktree shares one
        ]
        files += [os.fsdecode(answer).rstrip("\r\n") for answer in answers if answer]
        return {os.path.join(self._top, file) for file in files}

    def _is_ignored(self, path: str) -> bool:
        """Return whether any ignore file names a path. The empty path is the vault's folder."""
        location = os.path.relpath(self._index.files.locate(path), self._top)
        from_top = location.replace(os.sep, "/") + ("" if path else "/")
        if from_top == "./" or from_top.startswith("../"):
            return False
        ignore_files = [(file, from_top) for file in self._general_ignore_files]
        names = from_top.split("/")
        for depth in range(len(names) - (0 if path else 1)):
            ignore_file = os.path.join(self._top, *names[:depth], ".gitignore")
            ignore_files.append((ignore_file, posixpath.join(*names[depth:])))
        return any(self._get_matcher(file)(fold(relative)) for file, relative in ignore_files)


def follow_symlinks(index: Index, path: str) -> str:
    """Return the path, from the vault's folder, at which a file really lies."""
    try:
        location = os.path.realpath(index.files.locate(path))
        real_path = os.path.relpath(location, os.path.realpath(index.root))
    except (OSError, ValueError):  # a link that cannot be read, or one to another drive
        return path
    return real_path.replace(os.sep, "/")


def may_be_private(index: Index, path: str) -> bool:
    """Return whether some users may not read a file, or that is unknown since the file is gone."""
    try:
        if not os.stat(index.files.locate(path)).st_mode & stat.S_IROTH:
            return True
        folder = posixpath.dirname(path)
        while folder:
            if not os.stat(index.files.locate(folder)).st_mode & stat.S_IXOTH:
                return True
            folder = posixpath.dirname(folder)
    except (OSError, ValueError):
        return True
    return False


def _read_ignore_file(location: str) -> Callable[[str], bool]:
    """Return a function that says whether an ignore file names a folded path."""
    if not os.path.isfile(location):
        return lambda _: False
    try:
        with open(location, encoding="utf-8-sig", errors="surrogateescape") as file:
            return compile_gitignore(file.read().splitlines())
    except (OSError, ValueError):
        return lambda _: True  # it may name anything
