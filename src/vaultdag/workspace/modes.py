"""The three kinds of workspace, which differ in when they look at the disk."""

from __future__ import annotations

import os
from collections.abc import Callable, Collection, Iterator
from contextlib import closing, contextmanager, suppress
from typing import TYPE_CHECKING, Self

from vaultdag import log
from vaultdag.errors import VaultdagError
from vaultdag.index.cache_file import open_cache
from vaultdag.index.delta import Delta
from vaultdag.index.index import Index
from vaultdag.index.note_lookup import PathLike
from vaultdag.index.store import Store
from vaultdag.linter.linter import Linter
from vaultdag.linter.scope import Scope
from vaultdag.sources.config import FILE_NAME
from vaultdag.sources.discovery import find_vault, is_within, to_vault_path
from vaultdag.sources.files import Files
from vaultdag.sources.local_folders import has_unfinished_step
from vaultdag.sources.settings import NEURO_SETTINGS, Settings, load_settings
from vaultdag.text import nfc
from vaultdag.workspace.base import Paths, as_list, retry_if_cache_is_damaged
from vaultdag.workspace.plugins import load_plugins
from vaultdag.workspace.properties import PropertyCommands
from vaultdag.workspace.view import VaultView

if TYPE_CHECKING:
    from threading import Event

    from vaultdag.findings.rule import Rule
    from vaultdag.write.writer import Writer


def open_vault(path: PathLike = ".", *, cache: bool = True, plugins: Paths = ()) -> Workspace:
    """Return a workspace for the vault that holds `path`. With `cache=False` it keeps no cache.

    It has the rules of every installed plugin, and of the Python files in `plugins`, which are run.
    """
    root = find_vault(os.fspath(path))
    return Workspace(root, cache=cache, plugins=load_plugins(root, as_list(plugins)))


class Workspace(PropertyCommands):
    """A vault, of which each call sees the disk as it is then.

    Paths start at the vault's root, unless they are absolute.
    """

    @retry_if_cache_is_damaged
    def pinned(self) -> PinnedWorkspace:
        """Return a workspace whose answers all come from one look at the disk, taken now."""
        with self._reading_into_memory() as view:
            # An error here is raised again by the call that needs what failed.
            with suppress(VaultdagError):
                view.linter.findings(Scope())
                view.freshness().snapshot_current_inputs()
            return PinnedWorkspace(self, view)

    @retry_if_cache_is_damaged
    def live(self) -> LiveWorkspace:
        """Return a workspace that keeps its index in memory, and moves on when it is updated."""
        with self._reading_into_memory() as view:
            return LiveWorkspace(self, view)

    def list_rules(self) -> dict[str, Rule]:
        """Return the vault's rules by name: the built-in ones, its checks, and the plugins."""
        from vaultdag.rules.table import build_rule_table  # it imports every rule

        return build_rule_table(self._load_settings().config, self._plugins)

    def list_missing_rules(self) -> list[str]:
        """Return the names that the settings give a severity, and that no loaded rule has."""
        config = load_settings(self.root).config
        if not config.rules and not any(folder.rules for folder in config.folders):
            return []
        from vaultdag.linter.engine import find_missing_rules  # it imports every rule

        return find_missing_rules(config, self._plugins)

    def as_git_sees_it(self) -> LiveWorkspace:
        """Return a workspace without the files that git neither tracks nor ignores."""
        from vaultdag.sources.git import Git  # most runs ask git nothing

        live = self.live()
        untracked = set(Git(self.root).list_untracked())
        live.view.overlay({path: None for path in live.index.all_paths if nfc(path) in untracked})
        live.view.only_tracked = True
        return live

    @contextmanager
    def _reading(self, *, with_digests: bool = False) -> Iterator[VaultView]:
        with self._reading_disk(with_digests=with_digests) as view:
            yield view

    @contextmanager
    def _reading_disk(self, *, with_digests: bool = False) -> Iterator[VaultView]:
        settings = self._load_settings()
        with closing(self._open_store()) as store:
            view = self._make_view(Index(Files(self.root), settings, store, self.workers))
            view.refresh(settings, is_expendable=True, with_digests=with_digests)
            yield view
            store.save()

    @contextmanager
    def _reading_into_memory(self) -> Iterator[VaultView]:
        """Open a view that belongs to the caller, and stays usable after the block."""
        with self._reading_disk() as view:
            yield view
            view.index.detach()

    def _without_cache(self) -> Self:
        return type(self)(
            self.root,
            cache=False,
            workers=self.workers,
            notify=self.notify,
            as_neuro=self._is_neuro,
            plugins=self._plugins,
            today=self._today,
        )

    def _make_view(self, index: Index) -> VaultView:
        """Return a view of an index, whose linter has this workspace's plugins and clock."""
        return VaultView(Linter(index, plugins=self._plugins, today=self._today))

    def _open_store(self) -> Store:
        """Return the cache, or an empty store in memory if the cache is not used."""
        if not self._uses_cache:
            log.info("cache: not used")
            return Store(None)
        return open_cache(self.root, "neuro.sqlite" if self._is_neuro else "index.sqlite")

    def _load_settings(self) -> Settings:
        """Read and check the vault's settings, and give notice of any interrupted write."""
        log.info("vault: %s", self.root)
        self._notify_of_interrupted_write()
        if self._is_neuro:
            log.info("settings: none, as in neuro")
            return NEURO_SETTINGS
        location = os.path.join(self.root, FILE_NAME)
        log.info("settings: %s", location if os.path.lexists(location) else "the defaults")
        settings = load_settings(self.root)
        config = settings.config
        if config.rules or any(folder.rules for folder in config.folders):
            from vaultdag.linter.engine import check_rule_names  # it imports every rule

            check_rule_names(config, location, self._plugins)
        return settings

    def _notify_of_interrupted_write(self) -> None:
        """Say so if a write was killed part-way, since the vault is then half changed."""
        if not has_unfinished_step(self.root):
            return
        from vaultdag.write.writer import find_interrupted_write  # `lint` does not pay for it

        summary = find_interrupted_write(self.root)
        if summary:
            self.notify(f"a write was interrupted ({summary}); the next write rolls it back")


class InMemoryWorkspace(Workspace):
    """A workspace that answers from a view that it keeps. Its writes still look at the disk."""

    def __init__(self, origin: Workspace, view: VaultView) -> None:
        super().__init__(
            origin.root,
            cache=False,
            workers=origin.workers,
            notify=origin.notify,
            as_neuro=origin._is_neuro,
            plugins=origin._plugins,
            today=origin._today,
        )
        self._remembers_web = origin._remembers_web
        self.view = view

    @property
    def index(self) -> Index:
        """The index of the view."""
        return self.view.index

    @contextmanager
    def _reading(self, *, with_digests: bool = False) -> Iterator[VaultView]:
        yield self.view

    @contextmanager
    def _reading_into_memory(self) -> Iterator[VaultView]:
        yield self.view.fork()

    @contextmanager
    def _reading_disk(self, *, with_digests: bool = False) -> Iterator[VaultView]:
        settings = self._load_settings()
        view = self._make_view(self.index.fork(keep_overlay=False))
        view.refresh(settings, is_expendable=True, with_digests=with_digests)
        yield view

    def _without_cache(self) -> Self:
        return self


class PinnedWorkspace(InMemoryWorkspace):
    """A workspace whose answers all come from one look at the disk, whatever happens later."""


class LiveWorkspace(InMemoryWorkspace):
    """A workspace for a program that keeps running. It moves on only when it is updated."""

    def __init__(self, origin: Workspace, view: VaultView) -> None:
        super().__init__(origin, view)
        self._written_paths: set[str] = set()  # by this workspace, since its last update
        self._last_update_failed = False

    def update(self, paths: Collection[str] | None = None) -> Delta:
        """Catch up with these paths and with this workspace's own writes, or with everything."""
        if paths is None or self._last_update_failed:  # What a failed update missed is unknown.
            changed = None
        else:
            changed = {*paths, *self._written_paths}
        self._written_paths = set()
        self._last_update_failed = True
        delta = self.view.refresh(self._load_settings(), changed)
        self._last_update_failed = False
        return delta

    def overlay(self, path: str, data: bytes | None) -> Delta:
        """Use an editor's unsaved text in place of a file. With None, go back to the disk."""
        if data is not None:
            return self.view.overlay({path: data})
        self.index.files.overlay.pop(path, None)
        return self.update([path])

    def watch(
        self, stop: Event, is_due: Callable[[], bool] | None = None
    ) -> Iterator[list[str] | None]:
        """Yield the argument for `update` whenever the disk changes, until `stop` is set.

        It also yields, with no paths, whenever `is_due` returns true.
        """
        from vaultdag.sources.watcher import watch_changes  # Few commands pay for it.

        for locations in watch_changes(self._list_watched_folders, stop, is_due):
            if locations is None:
                yield None
            else:
                yield [to_vault_path(self.root, location) for location in locations]

    def _list_watched_folders(self) -> list[str]:
        """Return the vault, its roots, its repository's `.git`, and where its symlinks lead."""
        real_root = os.path.realpath(self.root)
        other_folders = set()
        for path in self.index.symlinks:
            target = os.path.realpath(self.index.files.locate(path))
            if not is_within(target, real_root):
                # Editors replace a file when they save it, so its folder is what must be watched.
                other_folders.add(os.path.dirname(target))
        if self.index.repository:
            other_folders.add(self.index.files.locate(f"{self.index.repository}.git"))
        return [self.root, *self.index.roots, *sorted(other_folders)]

    @contextmanager
    def _writing(self, *, dry_run: bool = False) -> Iterator[Writer]:
        """Lock the vault and give its writer, noting what is written for the next update."""
        with super()._writing(dry_run=dry_run) as writer:
            try:
                yield writer
            finally:
                self._written_paths |= writer.touched
