"""What every method of a workspace stands on: a view to read, and a transaction to write in."""

from __future__ import annotations

import os
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager
from functools import wraps
from typing import TYPE_CHECKING, Concatenate, ParamSpec, Self, TypeVar

from vaultdag.errors import UsageError
from vaultdag.index.note_lookup import PathLike, parse_typed_path
from vaultdag.index.shards import DamagedStoreError
from vaultdag.linter.scope import Scope
from vaultdag.sources.discovery import is_outside, require_folder
from vaultdag.sources.workers import Workers
from vaultdag.workspace.view import VaultView

if TYPE_CHECKING:
    from datetime import date

    from vaultdag.findings.note_rule import NoteRule
    from vaultdag.write.edit import Edit
    from vaultdag.write.writer import Writer

Paths = PathLike | Iterable[PathLike]
Names = Iterable[str]


class Transaction:
    """One write: the vault is locked, and `view` shows the disk as it was once the lock was held.

    Plan an edit from `view` or `index`, then `commit` it. In a dry run nothing is written.
    """

    def __init__(self, view: VaultView, writer: Writer) -> None:
        self.view = view
        self.index = view.index
        self.writer = writer

    def commit(self, edit: Edit) -> None:
        """Write all of an edit or none of it, as one step of `undo`."""
        self.writer.commit(edit)


class WorkspaceBase(ABC):
    """A vault's folder, and the options with which it is read.

    `notify` is given notices that are not errors, such as that an interrupted write was rolled
    back. With `as_neuro`, the vault is read as neuro would read it, with no settings. `plugins` are
    rules to run besides the vault's own, and `today` sets the clock for both.
    """

    def __init__(
        self,
        root: PathLike,
        *,
        cache: bool = True,
        workers: Workers | None = None,
        notify: Callable[[str], None] | None = None,
        as_neuro: bool = False,
        plugins: Sequence[NoteRule] = (),
        today: date | None = None,
    ) -> None:
        self.root = require_folder(os.fspath(root))
        self.name = os.path.basename(self.root) or self.root
        self.workers = workers or Workers()
        self.notify = notify or _ignore_notice
        self._uses_cache = cache
        self._remembers_web = cache  # which a workspace in memory takes from its origin
        self._is_neuro = as_neuro
        self._plugins = plugins
        self._today = today

    @abstractmethod
    def _reading(self, *, with_digests: bool = False) -> AbstractContextManager[VaultView]:
        """Open the view from which questions are answered.

        Pass `with_digests` if review states will be wanted, so that no note is parsed twice.
        """

    @abstractmethod
    def _reading_disk(self, *, with_digests: bool = False) -> AbstractContextManager[VaultView]:
        """Open a view of the disk as it is now."""

    @abstractmethod
    def _without_cache(self) -> Self:
        """Return a workspace like this one that does not read the cache on disk."""

    @contextmanager
    def _writing(self, *, dry_run: bool = False) -> Iterator[Writer]:
        """Lock the vault, and give its writer."""
        from vaultdag.write.writer import writing  # `lint` does not pay for it

        with writing(self.root, self.notify, dry_run=dry_run) as writer:
            yield writer

    @contextmanager
    def _transaction(self, *, dry_run: bool = False) -> Iterator[Transaction]:
        """Lock the vault and then read it, so that no other writer can come between the two."""
        with self._writing(dry_run=dry_run) as writer, self._reading_disk() as view:
            yield Transaction(view, writer)

    def _make_scope(self, paths: Paths, select: Names = (), ignore: Names = ()) -> Scope:
        """Return the scope of a run. Raise `UsageError` for a path that is not in the vault."""
        inside = [parse_typed_path(self.root, path) for path in as_list(paths)]
        for path in inside:
            *folders, _ = path.split("/")
            if is_outside(path) or any(folder.startswith(".") for folder in folders):
                raise UsageError(f"{path} is outside the vault {self.root}, or in a hidden folder")
            if not os.path.lexists(os.path.join(self.root, path)):
                raise UsageError(f"{path}: no such file or folder")
        return Scope(inside, as_list(select), as_list(ignore))


AnyWorkspace = TypeVar("AnyWorkspace", bound=WorkspaceBase)
Arguments = ParamSpec("Arguments")
Result = TypeVar("Result")


def retry_if_cache_is_damaged(
    method: Callable[Concatenate[AnyWorkspace, Arguments], Result],
) -> Callable[Concatenate[AnyWorkspace, Arguments], Result]:
    """Make a method start again without the cache if that turns out to be damaged.

    The cache is read a piece at a time, so damage can come to light at any point of a call.
    """

    @wraps(method)
    def call(
        workspace: AnyWorkspace, /, *arguments: Arguments.args, **keywords: Arguments.kwargs
    ) -> Result:
        try:
            return method(workspace, *arguments, **keywords)
        except DamagedStoreError:
            return method(workspace._without_cache(), *arguments, **keywords)

    return call


def as_list(given: Paths) -> list[str]:
    """Return names or paths as a list of text. A single one becomes a list of one."""
    if isinstance(given, str | os.PathLike):
        return [os.fspath(given)]
    return [os.fspath(path) for path in given]


def _ignore_notice(message: str) -> None:
    """Drop a notice, for a caller that did not ask for them."""
