"""The documents that the editor has open, and the vaults that they lie in."""

import os
from collections.abc import Callable, Iterable, Sequence
from functools import partial
from threading import Event, Thread
from typing import NamedTuple

from vaultdag.errors import UsageError
from vaultdag.garbage_collector import collector_paused
from vaultdag.groups import group_by_key
from vaultdag.lsp.capabilities import Client
from vaultdag.lsp.messages import ContentChange, DidChangeParams, DidOpenParams
from vaultdag.lsp.protocol import Connection
from vaultdag.lsp.text import Text, uri_to_location
from vaultdag.lsp.vault import Buffer, Note, OpenVault
from vaultdag.sources.discovery import (
    find_nearest_existing,
    find_vault,
    has_vault_marker,
    is_within,
    to_vault_path,
)
from vaultdag.sources.workers import Workers
from vaultdag.syntax.file_names import PARSED_ENDINGS
from vaultdag.workspace import LiveWorkspace, Workspace
from vaultdag.workspace.plugins import load_plugins

_WATCHER_EXIT_SECONDS = 1


class VaultPath(NamedTuple):
    """A vault, and a path from its root."""

    vault: OpenVault
    path: str


class _Watcher(NamedTuple):
    """The thread that watches one vault, and the event that stops it."""

    thread: Thread
    stop: Event


class Documents:
    """The editor's buffers. A vault is opened and watched once a document in it is needed."""

    def __init__(
        self,
        connection: Connection,
        warn: Callable[[str], None],
        *,
        cache: bool,
        plugin_files: Sequence[str] = (),
    ) -> None:
        self.client = Client()
        self.folders: list[str] = []  # the editor's; each is a vault unless a marker says otherwise
        self.vaults: dict[str, OpenVault] = {}  # by root
        self.buffers: dict[str, Buffer] = {}  # by URI
        self.failed_uris: set[str] = set()  # of the buffers whose vault could not be opened
        self._connection = connection
        self._warn = warn
        self._uses_cache = cache
        self._plugin_files = plugin_files
        self._buffer_paths: dict[str, VaultPath] = {}  # by URI, for the buffers that are checked
        self._watchers: dict[str, _Watcher] = {}  # by root

    def open(self, params: DidOpenParams) -> None:
        """Begin to follow a document that the editor has opened."""
        document = params["textDocument"]
        data = document["text"].encode("utf-8", "replace")
        self._set_buffer(Buffer(document["uri"], document.get("version"), data))

    def change(self, params: DidChangeParams) -> None:
        """Apply what the user has typed to a document's buffer."""
        document = params["textDocument"]
        buffer = self.buffers.get(document["uri"])
        data = buffer.data if buffer else b""
        for change in params["contentChanges"]:
            data = self._apply_change(data, change)
        self._set_buffer(Buffer(document["uri"], document.get("version"), data))

    def close(self, uri: str) -> None:
        """Forget a document's buffer, so that its file on disk counts again."""
        self.buffers.pop(uri, None)
        self.failed_uris.discard(uri)
        if uri in self._buffer_paths:
            vault, path = self._buffer_paths.pop(uri)
            vault.drop_buffer(path)

    def reread(self, uris: Iterable[str]) -> None:
        """Read these files or folders from the disk again, without waiting for the watcher."""
        places = [self.locate(uri) for uri in uris]
        paths_by_vault = group_by_key((place.vault, place.path) for place in places if place)
        for vault, paths in paths_by_vault.items():
            vault.workspace.update(paths)

    def retry_failed(self) -> None:
        """Try again to open the vaults that could not be opened, as when a setting was wrong."""
        for uri in list(self.failed_uris):
            self._set_buffer(self.buffers[uri])

    def change_folders(self, added: list[str], removed: list[str]) -> None:
        """Follow a change to the editor's folders, and close the vaults that it leaves unused."""
        self.folders = [folder for folder in self.folders if folder not in removed] + added
        self.relocate_buffers()
        used = {place.vault for place in self._buffer_paths.values()}
        for root, vault in list(self.vaults.items()):
            if vault not in used and any(is_within(root, folder) for folder in removed):
                del self.vaults[root]
                self._watchers.pop(root).stop.set()

    def relocate_buffers(self) -> None:
        """Hand each buffer to the vault that it now lies in, as after `init` in a folder above."""
        for uri, buffer in list(self.buffers.items()):
            location = uri_to_location(uri)
            root = self._find_root(os.path.dirname(location)) if location else None
            place = self._buffer_paths.get(uri)
            if place and place.vault.workspace.root == root:
                continue
            self.close(uri)
            self.buffers[uri] = buffer
            if root is not None:
                self._set_buffer(buffer)

    def open_folders(self) -> list[OpenVault]:
        """Return the vaults that are open, and the vault of each folder that holds none of them."""
        for folder in self.folders:
            if not any(is_within(root, folder) for root in self.vaults):
                self.open_vault(self._find_root(folder) or folder)
        return list(self.vaults.values())

    def find_note(self, uri: str) -> Note | None:
        """Return the note or canvas at a URI, open or not. Its vault is opened if need be."""
        place = self._buffer_paths.get(uri) or self._locate_file(uri)
        if place is None or not place.vault.index.is_parsed(place.path):
            return None
        return Note(place.vault, place.path, place.vault.read_text(place.path))

    def find_open_note(self, uri: str) -> Note | None:
        """Return the note or canvas at a URI, if it has a buffer that is being checked."""
        return self.find_note(uri) if uri in self._buffer_paths else None

    def locate(self, uri: str) -> VaultPath | None:
        """Return the vault and path of a file or folder, which need not exist.

        The vault is opened if need be. Returns None for what lies in no vault.
        """
        location = uri_to_location(uri)
        if location is None:
            return None
        root = self._find_root(os.path.dirname(location))
        if root is None:
            return None
        return VaultPath(self.open_vault(root), to_vault_path(root, location))

    def open_vault(self, root: str) -> OpenVault:
        """Return the vault at a root. The first time, read it and begin to watch it."""
        if root in self.vaults:
            return self.vaults[root]
        try:
            workspace = self._read_vault(root)
        finally:
            self._connection.start_reader()  # only now, since reading a vault may fork workers
        vault = OpenVault(workspace, self.client)
        self.vaults[root] = vault
        stop = Event()
        thread = Thread(target=self._watch, args=[workspace, stop], daemon=True)
        self._watchers[root] = _Watcher(thread, stop)
        thread.start()
        return vault

    def stop_watching(self) -> None:
        """Stop the threads that watch the vaults, and wait briefly for them to end."""
        for watcher in self._watchers.values():
            watcher.stop.set()
        for watcher in self._watchers.values():
            watcher.thread.join(_WATCHER_EXIT_SECONDS)

    def _apply_change(self, data: bytes, change: ContentChange) -> bytes:
        """Return a buffer's bytes after one of the editor's changes."""
        new_text = change["text"].encode("utf-8", "replace")
        changed_range = change.get("range")
        if not changed_range:
            return new_text
        start, end = Text(data, self.client.encoding).to_span(changed_range)
        return data[:start] + new_text + data[end:]

    def _set_buffer(self, buffer: Buffer) -> None:
        """Keep a buffer and, if it is a note or a canvas, hand its text to its vault."""
        uri = buffer.uri
        self.buffers[uri] = buffer
        if not uri.lower().endswith(PARSED_ENDINGS):
            return
        if uri not in self._buffer_paths:
            self._buffer_paths[uri] = self._locate_buffer(uri)
        vault, path = self._buffer_paths[uri]
        vault.set_buffer(path, buffer)

    def _locate_buffer(self, uri: str) -> VaultPath:
        """Return a buffer's vault and path, or raise. A vault that fails to open is tried later."""
        try:
            place = self._locate_file(uri)
        except Exception:
            self.failed_uris.add(uri)
            raise
        self.failed_uris.discard(uri)
        if place is None:
            name = uri_to_location(uri) or uri
            raise UsageError(f"{name} is not in a vault, so it is not checked")
        return place

    def _locate_file(self, uri: str) -> VaultPath | None:
        """Return a file's vault and path, spelled as the index spells it if the file exists.

        On macOS and Windows an editor may use another letter case or Unicode normal form.
        """
        place = self.locate(uri)
        if place is None:
            return None
        index = place.vault.index
        if not os.path.exists(index.files.locate(place.path)):
            return place
        return VaultPath(place.vault, index.file_at(place.path) or place.path)

    def _find_root(self, location: str) -> str | None:
        """Return the marked vault around a folder, or else the editor's innermost folder."""
        root = find_vault(find_nearest_existing(location))
        if has_vault_marker(root):
            return root
        folders = [folder for folder in self.folders if is_within(location, folder)]
        return max(folders, key=len, default=None)

    def _read_vault(self, root: str) -> LiveWorkspace:
        """Read a vault into memory, where it stays for as long as the server runs."""
        workers = Workers(may_spawn=True)
        plugins = load_plugins(root, self._plugin_files)
        workspace = Workspace(
            root, cache=self._uses_cache, workers=workers, notify=self._warn, plugins=plugins
        )
        with collector_paused(keep=True):
            return workspace.live()

    def _watch(self, workspace: LiveWorkspace, stop: Event) -> None:
        """Hand the server's thread an update for each change on disk. This runs on a watcher."""
        for paths in workspace.watch(stop):
            self._connection.post(partial(workspace.update, paths))
