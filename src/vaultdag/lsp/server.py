"""Taking each message in turn, and publishing diagnostics when there is a moment."""

import os
import traceback
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

from vaultdag import __version__
from vaultdag.errors import UsageError, VaultdagError
from vaultdag.lsp import navigation, renames
from vaultdag.lsp.actions import REVIEW, code_actions
from vaultdag.lsp.completion import completion
from vaultdag.lsp.diagnostics import diagnostics
from vaultdag.lsp.documents import Documents
from vaultdag.lsp.hover import code_lenses, hover
from vaultdag.lsp.protocol import Code, Connection, Json, ProtocolError
from vaultdag.lsp.text import ENCODINGS, location_of
from vaultdag.lsp.vault import Client, Note, OpenVault
from vaultdag.sources.discovery import is_hidden
from vaultdag.text import printable
from vaultdag.write.edit import Moves

_PAUSE_SECONDS = 0.25  # in typing, after which the whole vault is caught up with
_RETRY_SECONDS = 2.0
_ANY_FILE = {"filters": [{"scheme": "file", "pattern": {"glob": "**"}}]}
_CAPABILITIES = {
    "textDocumentSync": {"openClose": True, "change": 2, "save": True},
    "completionProvider": {"triggerCharacters": ["[", "#", "^"]},
    "renameProvider": {"prepareProvider": True},
    "codeLensProvider": {},
    "executeCommandProvider": {"commands": [REVIEW]},
    "workspace": {"fileOperations": {"willRename": _ANY_FILE, "didRename": _ANY_FILE}},
    **{f"{name}Provider": True for name in ("definition", "references", "hover", "codeAction")},
    **{f"{name}SymbolProvider": True for name in ("document", "workspace")},
}
_ABOUT_A_NOTE: dict[str, Callable[[Note, Json], object]] = {
    "textDocument/completion": completion,
    "textDocument/definition": navigation.definition,
    "textDocument/references": navigation.references,
    "textDocument/documentSymbol": navigation.document_symbols,
    "textDocument/hover": hover,
    "textDocument/prepareRename": renames.prepare_rename,
    "textDocument/rename": renames.rename,
    "textDocument/codeAction": code_actions,
    "textDocument/codeLens": code_lenses,
}


class Server:
    def __init__(self, connection: Connection, *, cache: bool = True) -> None:
        self._connection = connection
        self._documents = documents = Documents(connection, self._tell, cache=cache)
        self._is_initialized = self._is_shut_down = False
        self._is_behind = False  # whether there is work that waits for a pause
        self._published: dict[str, tuple[int | None, list[Json]]] = {}
        self._told = ""
        self._handlers: dict[str, Callable[[Any], object]] = {
            "initialize": self._initialize,
            "shutdown": self._shut_down,
            "textDocument/didOpen": self._open,
            "textDocument/didChange": documents.change,
            "textDocument/didSave": lambda params: self._reread([params["textDocument"]["uri"]]),
            "textDocument/didClose": self._close,
            "workspace/symbol": self._symbols,
            "workspace/willRenameFiles": self._will_rename,
            "workspace/didRenameFiles": self._did_rename,
            "workspace/executeCommand": self._execute,
        }

    def serve(self) -> int:
        while True:
            retry = _RETRY_SECONDS if self._documents.homeless else None
            message = self._connection.take(_PAUSE_SECONDS if self._is_behind else retry)
            if isinstance(message, dict) and message.get("method") == "exit":
                self._documents.stop_watching()
                return int(not self._is_shut_down)
            if isinstance(message, ProtocolError):
                self._connection.send(
                    {"id": None, "error": {"code": message.code, "message": str(message)}}
                )
            elif isinstance(message, dict) and "id" in message:
                self._answer(message)
            else:
                self._take_in(message)
            if not self._connection.is_busy and not self._is_shut_down:
                with self._carrying_on():
                    self._publish()

    def _answer(self, request: Json) -> None:
        if "result" in request or "error" in request:  # the answer to a request of ours
            return
        try:
            if self._connection.is_cancelled(request["id"]):
                raise ProtocolError(Code.CANCELLED, "cancelled")
            reply: Json = {
                "result": self._result(request.get("method"), request.get("params") or {})
            }
        except Exception as error:
            reply = {"error": {"code": _code_of(error), "message": _message_of(error)}}
        self._connection.send({"id": request["id"], **reply})

    def _result(self, method: object, params: Json) -> object:
        if not isinstance(method, str) or self._is_shut_down:
            raise ProtocolError(Code.INVALID_REQUEST, "it names no method, or comes after shutdown")
        if not self._is_initialized and method != "initialize":
            raise ProtocolError(Code.NOT_INITIALIZED, "initialize comes first")
        if method in self._handlers:
            return self._handlers[method](params)
        if method not in _ABOUT_A_NOTE:
            raise ProtocolError(Code.UNKNOWN_METHOD, f"unknown method {method}")
        note = self._documents.note(params["textDocument"]["uri"])
        return note and _ABOUT_A_NOTE[method](note, params)

    def _take_in(self, message: Json | Callable[[], object] | None) -> None:
        """A notification, a change on disk, or with None a pause."""
        with self._carrying_on():
            self._is_behind = message is not None
            if message is None:
                self._documents.try_again()
                self._catch_up()
            elif not isinstance(message, dict):
                message()
            elif self._is_initialized and (
                handler := self._handlers.get(str(message.get("method")))
            ):
                handler(message.get("params") or {})
            for vault in self._documents.vaults.values():
                vault.record_taken_offers()

    def _catch_up(self) -> None:
        for vault in self._documents.vaults.values():
            before = vault.entries
            vault.catch_up()
            if vault.entries != before and vault.client.refreshes_lenses:
                self._connection.ask("workspace/codeLens/refresh")

    def _publish(self) -> None:
        for uri, buffer in self._documents.buffers.items():
            note = self._documents.open_note(uri)
            if note and (now := (buffer.version, diagnostics(note))) != self._published.get(uri):
                self._published[uri] = now
                params = {"uri": uri, "version": buffer.version, "diagnostics": now[1]}
                self._connection.notify("textDocument/publishDiagnostics", params)

    @contextmanager
    def _carrying_on(self) -> Iterator[None]:
        try:
            yield
        except BrokenPipeError:
            raise
        except Exception as error:
            self._tell(_message_of(error))

    def _tell(self, message: str) -> None:
        if message != self._told:
            self._told = message
            warning = {"type": 2, "message": printable(f"vaultdag: {message}")}
            self._connection.notify("window/showMessage", warning)

    def _initialize(self, params: Json) -> Json:
        able = params.get("capabilities") or {}
        workspace, offered = (
            able.get("workspace") or {},
            (able.get("general") or {}).get("positionEncodings"),
        )
        edits = workspace.get("workspaceEdit") or {}
        self._documents.client = client = Client(
            next((name for name in offered or () if name in ENCODINGS), "utf-16"),
            bool(edits.get("documentChanges") or edits.get("resourceOperations")),
            tuple(edits.get("resourceOperations") or ()),
            bool((workspace.get("codeLens") or {}).get("refreshSupport")),
        )
        uris = [folder["uri"] for folder in params.get("workspaceFolders") or ()]
        folders = map(location_of, uris or [params.get("rootUri") or ""])
        self._documents.folders = [folder for folder in folders if folder and os.path.isdir(folder)]
        self._is_initialized = True
        capabilities = _CAPABILITIES | {"positionEncoding": client.encoding}
        return {
            "capabilities": capabilities,
            "serverInfo": {"name": "vaultdag", "version": __version__},
        }

    def _shut_down(self, params: Json) -> None:
        """An edit that the editor has only just made may not have been noticed yet."""
        self._is_shut_down = True
        with self._carrying_on():
            for vault in self._documents.vaults.values():
                vault.record_taken_offers(reread=True)

    def _open(self, params: Json) -> None:
        self._published.pop(params["textDocument"]["uri"], None)
        self._documents.open(params)
        self._catch_up()

    def _close(self, params: Json) -> None:
        uri = params["textDocument"]["uri"]
        self._documents.close(uri)
        if self._published.pop(uri, None):
            self._connection.notify(
                "textDocument/publishDiagnostics", {"uri": uri, "diagnostics": []}
            )

    def _reread(self, uris: list[str]) -> None:
        places = list(filter(None, map(self._documents.place, uris)))
        for vault in {vault for vault, _ in places}:
            vault.workspace.update([path for home, path in places if home is vault])

    def _symbols(self, params: Json) -> list[Json]:
        vaults = list(
            map(self._documents.vault_at, self._documents.vaults or self._documents.folders)
        )
        return [
            symbol
            for vault in vaults
            for symbol in navigation.workspace_symbols(vault, params["query"])
        ]

    def _will_rename(self, params: Json) -> Json | None:
        moves: dict[OpenVault, list[tuple[str, str]]] = {}
        for file in params["files"]:
            old, new = self._documents.place(file["oldUri"]), self._documents.place(file["newUri"])
            if old and new and old[0] is new[0] and not is_hidden(old[1]) and not is_hidden(new[1]):
                moves.setdefault(old[0], []).append((old[1], new[1]))
        for vault, pairs in moves.items():
            vault.workspace.update()
            return renames.will_rename(vault, Moves(pairs))
        return None

    def _did_rename(self, params: Json) -> None:
        self._reread([file[side] for file in params["files"] for side in ("oldUri", "newUri")])

    def _execute(self, params: Json) -> None:
        if params["command"] != REVIEW:
            raise ProtocolError(Code.INVALID_PARAMS, f"unknown command {params['command']}")
        uri, token = params["arguments"]
        if not (note := self._documents.note(uri)):
            raise UsageError(f"{uri} is no note of a vault")
        note.vault.review(note.path, token)


def _code_of(error: Exception) -> int:
    if isinstance(error, ProtocolError):
        return error.code
    is_malformed = isinstance(error, KeyError | TypeError | AttributeError | ValueError)
    unexpected = Code.INVALID_PARAMS if is_malformed else Code.INTERNAL_ERROR
    return Code.FAILED if isinstance(error, VaultdagError) else unexpected


def _message_of(error: Exception) -> str:
    if isinstance(error, VaultdagError | ProtocolError):
        return str(error)
    traceback.print_exception(error)  # editors keep a log of stderr
    return f"the message is malformed, or this is a bug: {error!r}"
