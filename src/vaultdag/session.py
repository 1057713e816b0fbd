"""How a `Workspace` comes by an index that is up to date, and by the writer."""

from __future__ import annotations

import copy
import os
from collections.abc import Callable, Collection, Iterator
from contextlib import closing, contextmanager, suppress
from datetime import date
from functools import wraps
from typing import TYPE_CHECKING, Concatenate, ParamSpec, Self, TypeVar

from vaultdag.errors import StateError, VaultdagError
from vaultdag.garbage_collector import collector_paused
from vaultdag.index.delta import Delta
from vaultdag.index.index import Index
from vaultdag.index.note_lookup import PathLike
from vaultdag.index.refresh import fork, overlay, refresh
from vaultdag.index.shards import DamagedStoreError
from vaultdag.index.store import Store
from vaultdag.linter.linter import Linter, Scope
from vaultdag.sources.config import FILE_NAME
from vaultdag.sources.discovery import existing_folder, is_within, vault_path
from vaultdag.sources.files import HAS_CHANGE_TIME, Files
from vaultdag.sources.local_folders import cache_folder, has_unfinished_step
from vaultdag.sources.settings import NEURO, Settings, load_settings
from vaultdag.sources.workers import Workers
from vaultdag.text import nfc

if TYPE_CHECKING:
    from threading import Event

    from vaultdag.reviews.queue import Freshness
    from vaultdag.write.edit import Edit
    from vaultdag.write.writer import Writer

Arguments = ParamSpec("Arguments")
Result = TypeVar("Result")


class Session:
    """It holds no index between calls, unless it is live (until `update`) or pinned (for good)."""

    def __init__(
        self,
        root: PathLike,
        *,
        cache: bool = True,
        workers: Workers | None = None,
        notify: Callable[[str], None] = lambda message: None,
        as_neuro: bool = False,
    ) -> None:
        self.root = existing_folder(os.fspath(root))
        self.name = os.path.basename(self.root) or self.root
        self.workers = workers or Workers()
        self.notify = notify
        self._is_cached, self._is_neuro = cache, as_neuro
        self._linter: Linter | None = None
        self._freshness: dict[date | None, Freshness] = {}
        self._must_reread = False  # on Windows, where size and time alone may not show an edit
        self._written: set[str] = set()
        self._must_walk = False  # after an update that failed, since what it missed is unknown

    @property
    def is_open(self) -> bool:
        return self._linter is not None

    @property
    def linter(self) -> Linter:
        assert self._linter, "only a pinned or live workspace holds an index"
        return self._linter

    @property
    def index(self) -> Index:
        return self.linter.index

    @contextmanager
    def opened(self, *, cache: bool = True) -> Iterator[Self]:
        """A view of the disk as it is now."""
        view, settings = copy.copy(self), self._settings()
        name = "neuro.sqlite" if self._is_neuro else "index.sqlite"
        is_stored = cache and self._is_cached and not self.is_open
        location = os.path.join(cache_folder(self.root), name) if is_stored else None
        store = self.index.store.fork() if self.is_open else Store(location)
        with closing(store):
            view._linter = Linter(Index(Files(self.root), settings, store, self.workers))
            view._freshness, view._must_reread = {}, not HAS_CHANGE_TIME
            refresh(view.index, settings, is_expendable=True)
            yield view
            store.save()

    def live(self) -> Self:
        """A workspace that keeps its index in memory, and moves on only when it is told to `update`."""

        if self.is_open:
            return self._forked()
        with collector_paused(keep=True):
            return reading(Session._detached)(self)

    def pinned(self) -> Self:
        """A workspace whose answers all come from one look at the disk. Its writes still look again."""
        return reading(Session._pin)(self._forked() if self.is_open else self)

    def as_git_sees_it(self) -> Self:
        """A live workspace without the files that git neither tracks nor ignores, as a commit would be."""
        from vaultdag.sources.git import Git

        view, untracked = self.live(), set(Git(self.root).untracked())
        overlay(
            view.index, {path: None for path in view.index.signatures if nfc(path) in untracked}
        )
        return view

    def update(self, paths: Collection[str] | None = None) -> Delta:
        """Catch up with these paths on disk and with what this workspace wrote, or else with all."""
        paths = None if paths is None or self._must_walk else {*paths, *self._written}
        self._freshness, self._must_reread = {}, paths is None and not HAS_CHANGE_TIME
        self._written, self._must_walk = set(), True  # until it has succeeded
        with collector_paused():
            delta = refresh(self.index, self._settings(), paths)
        self._must_walk = False
        return delta

    def changes(self, stop: Event, is_due: Callable[[], bool] = bool) -> Iterator[list[str] | None]:
        """What to `update` with, whenever the disk changes, or something else `is_due`."""
        from vaultdag.sources.watcher import changes

        def folders() -> list[str]:
            """A symlink's target is watched too, in its own folder, since editors replace files."""
            targets = (
                os.path.realpath(self.index.files.locate(path)) for path in self.index.symlinks
            )
            real_root = os.path.realpath(self.root)
            beyond = {
                os.path.dirname(target) for target in targets if not is_within(target, real_root)
            }
            return [self.root, *self.index.roots, *sorted(beyond)]

        for locations in changes(folders, stop, is_due):
            yield (
                None
                if locations is None
                else [vault_path(self.root, location) for location in locations]
            )

    def overlay(self, path: str, data: bytes | None) -> Delta:
        """Let unsaved text stand for a file. With None, the disk speaks for it again."""
        if data is None:
            self.index.files.overlay.pop(path, None)
            return self.update([path])
        self._freshness = {}
        return overlay(self.index, {path: data})

    def freshness(self, today: date | None = None) -> Freshness:
        from vaultdag.ledger.digests import tracked_files
        from vaultdag.reviews.queue import Freshness

        if self._must_reread:
            self.update(tracked_files(self.index))
        if today not in self._freshness:
            freshness = Freshness(self.index, today or date.today())
            if len(freshness.tracker.ledger) and not self.index.packed_facts:
                raise StateError(f"{self.root} has reviews but no notes; is it mounted and synced?")
            freshness.texts.keep_what_is_new()
            self._freshness[today] = freshness
        return self._freshness[today]

    def write(self, plan: Callable[[Self, Writer], Result], *, dry_run: bool = False) -> Result:
        """Plan and commit under the vault's lock, from a look at the disk that is taken under it too."""
        from vaultdag.write.writer import writing

        with writing(self.root, self.notify, dry_run=dry_run) as writer:
            try:
                if not self.is_open:
                    return reading(plan)(self, writer)
                with collector_paused(), self.opened() as view:
                    return plan(view, writer)
            finally:
                self._written |= writer.touched

    def apply(self, edit: Edit) -> None:
        """Write what was planned earlier, unless its files have changed since."""
        from vaultdag.write.writer import writing

        with writing(self.root, self.notify, dry_run=not edit) as writer:
            writer.commit(edit)

    def _pin(self) -> Self:
        """All that would later be read from the disk is read now."""
        with suppress(VaultdagError):  # it is raised again when asked for
            self.linter.findings(Scope())
            self.freshness().keep_present_texts()
        return self._detached()

    def _detached(self) -> Self:
        self.index.store.detach()
        return self

    def _forked(self) -> Self:
        view = copy.copy(self)
        view._linter, view._freshness = Linter(fork(self.index)), {}
        return view

    def _settings(self) -> Settings:
        if has_unfinished_step(self.root):
            from vaultdag.write.writer import interrupted

            if summary := interrupted(self.root):
                self.notify(f"a write was interrupted ({summary}); the next write rolls it back")
        settings = NEURO if self._is_neuro else load_settings(self.root)
        if settings.config.rules or any(folder.rules for folder in settings.config.folders):
            from vaultdag.linter.engine import check_rule_names

            check_rule_names(settings.config, os.path.join(self.root, FILE_NAME))
        return settings


AnySession = TypeVar("AnySession", bound=Session)
Method = Callable[Concatenate[AnySession, Arguments], Result]


def reading(method: Method[AnySession, Arguments, Result]) -> Method[AnySession, Arguments, Result]:
    """One call sees one moment. The store is saved after it, or rebuilt if it turns out to be damaged."""

    @wraps(method)
    def call(
        session: AnySession, /, *arguments: Arguments.args, **keywords: Arguments.kwargs
    ) -> Result:
        if session.is_open:
            return method(session, *arguments, **keywords)
        with collector_paused():
            with suppress(DamagedStoreError), session.opened() as view:
                return method(view, *arguments, **keywords)
            with session.opened(cache=False) as view:
                return method(view, *arguments, **keywords)

    return call
