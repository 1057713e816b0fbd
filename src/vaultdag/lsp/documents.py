"""The documents that the editor has open, and the vaults that they lie in."""

import os
from collections.abc import Callable
from functools import partial
from threading import Event, Thread

from vaultdag.errors import UsageError
from vaultdag.lsp.protocol import Connection, Json
from vaultdag.lsp.text import Text, location_of
from vaultdag.lsp.vault import Buffer, Client, Note, OpenVault
from vaultdag.sources.discovery import (
    find_vault,
    is_marked,
    is_within,
    nearest_existing,
    vault_path,
)
from vaultdag.sources.workers import Workers
from vaultdag.syntax.file_names import PARSED
from vaultdag.workspace import Workspace


class Documents:
    def __init__(self, connection: Connection, tell: Callable[[str], None], *, cache: bool) -> None:
        self.client = Client()
        self.folders: list[str] = []  # the editor's; one is a vault where no marker says otherwise
        self.vaults: dict[str, OpenVault] = {}
        self.buffers: dict[str, Buffer] = {}  # by URI
        self.homeless: set[str] = set()  # those whose vault could not be opened
        self._connection, self._tell, self._is_cached = connection, tell, cache
        self._homes: dict[str, tuple[OpenVault, str]] = {}
        self._stop = Event()
        self._watchers: list[Thread] = []

    def open(self, params: Json) -> None:
        document = params["textDocument"]
        data = document["text"].encode("utf-8", "replace")
        self._take(Buffer(document["uri"], document.get("version"), data))

    def change(self, params: Json) -> None:
        document = params["textDocument"]
        data = self.buffers[document["uri"]].data if document["uri"] in self.buffers else b""
        for change in params["contentChanges"]:
            text, new = Text(data, self.client.encoding), change["text"].encode("utf-8", "replace")
            place = change.get("range")
            start, end = (
                (text.offset(place["start"]), text.offset(place["end"]))
                if place
                else (0, len(data))
            )
            data = data[:start] + new + data[end:]
        self._take(Buffer(document["uri"], document.get("version"), data))

    def close(self, uri: str) -> None:
        self.buffers.pop(uri, None)
        self.homeless.discard(uri)
        if uri in self._homes:
            vault, path = self._homes.pop(uri)
            vault.buffers.pop(path, None)
            vault.workspace.overlay(path, None)

    def try_again(self) -> None:
        for uri in list(self.homeless):
            self._take(self.buffers[uri])

    def note(self, uri: str) -> Note | None:
        vault, path = self._homes.get(uri) or self._home_of(uri) or (None, "")
        return (
            Note(vault, path, vault.text(path))
            if vault and path in vault.index.packed_facts
            else None
        )

    def open_note(self, uri: str) -> Note | None:
        return self.note(uri) if uri in self._homes else None

    def place(self, uri: str) -> tuple[OpenVault, str] | None:
        """The vault that holds a file or folder, which need not exist, and its path there."""
        if not (location := location_of(uri)):
            return None
        root = find_vault(nearest_existing(os.path.dirname(location)))
        if not is_marked(root):
            root = max(filter(partial(is_within, location), self.folders), key=len, default="")
        return (self.vault_at(root), vault_path(root, location)) if root else None

    def vault_at(self, root: str) -> OpenVault:
        if root not in self.vaults:
            try:
                workspace = Workspace(
                    root, cache=self._is_cached, workers=Workers(True), notify=self._tell
                )
                self.vaults[root] = vault = OpenVault(workspace.live(), self.client)
            finally:
                self._connection.read_ahead()
            self._watchers.append(Thread(target=self._watch, args=[vault], daemon=True))
            self._watchers[-1].start()
        return self.vaults[root]

    def stop_watching(self) -> None:
        self._stop.set()
        for watcher in self._watchers:
            watcher.join(1)

    def _home_of(self, uri: str) -> tuple[OpenVault, str] | None:
        """On macOS and Windows an editor may spell a file in another case or normal form."""
        if not (place := self.place(uri)):
            return None
        vault, path = place
        return vault, (
            os.path.exists(vault.index.files.locate(path)) and vault.index.file_at(path)
        ) or path

    def _take(self, buffer: Buffer) -> None:
        uri = buffer.uri
        self.buffers[uri] = buffer
        if uri not in self._homes and uri.lower().endswith(PARSED):
            self.homeless.add(uri)
            place = self._home_of(uri)
            self.homeless.discard(uri)
            if place is None:
                raise UsageError(
                    f"{location_of(uri) or uri} lies in no vault, so it is not checked"
                )
            self._homes[uri] = place
        if uri in self._homes:
            vault, path = self._homes[uri]
            vault.buffers[path] = buffer
            vault.workspace.overlay(path, buffer.data)

    def _watch(self, vault: OpenVault) -> None:
        for paths in vault.workspace.changes(self._stop):
            self._connection.post(partial(vault.workspace.update, paths))
