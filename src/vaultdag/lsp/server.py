"""The server's loop, which takes each message in turn and publishes diagnostics in between."""

import traceback
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any

from vaultdag.errors import UsageError, VaultdagError
from vaultdag.garbage_collector import collector_paused
from vaultdag.lsp import navigation, renames
from vaultdag.lsp.actions import list_code_actions
from vaultdag.lsp.capabilities import (
    CommandName,
    InitializeParams,
    InitializeResult,
    describe_server,
    locate_folders,
    read_client,
    read_folders,
)
from vaultdag.lsp.completion import complete
from vaultdag.lsp.diagnostics import list_diagnostics
from vaultdag.lsp.documents import Documents
from vaultdag.lsp.hover import describe_state, list_code_lenses, show_hover
from vaultdag.lsp.messages import (
    DidChangeWorkspaceFoldersParams,
    DidOpenParams,
    ExecuteCommandParams,
    MessageType,
    PublishDiagnosticsParams,
    RenameFilesParams,
    ShowMessageParams,
    SymbolInformation,
    TextDocumentParams,
    WorkspaceEdit,
    WorkspaceSymbolParams,
)
from vaultdag.lsp.protocol import Connection, ErrorCode, Incoming, Message, ProtocolError, Task
from vaultdag.lsp.vault import Note
from vaultdag.text import make_printable

_PAUSE_SECONDS = 0.25  # how long typing must stop before the whole vault is checked
_RETRY_SECONDS = 2.0  # between attempts to open a vault that could not be opened

# The requests about one note. Each handler declares the type of its own parameters.
_NOTE_HANDLERS: dict[str, Callable[[Note, Any], object]] = {
    "textDocument/completion": complete,
    "textDocument/definition": navigation.find_definition,
    "textDocument/references": navigation.find_references,
    "textDocument/documentSymbol": navigation.list_document_symbols,
    "textDocument/hover": show_hover,
    "textDocument/prepareRename": renames.prepare_rename,
    "textDocument/rename": renames.rename,
    "textDocument/codeAction": list_code_actions,
    "textDocument/codeLens": list_code_lenses,
}


class Server:
    """A language server for one editor. All of its work is done on the thread that serves."""

    def __init__(
        self, connection: Connection, *, cache: bool = True, plugin_files: Sequence[str] = ()
    ) -> None:
        self._connection = connection
        self._documents = Documents(connection, self._warn, cache=cache, plugin_files=plugin_files)
        self._is_initialized = False
        self._is_shut_down = False
        self._needs_catch_up = False  # whether anything has changed since the last pause
        self._published: dict[str, PublishDiagnosticsParams] = {}  # by URI
        self._last_warning: str | None = None
        self._handlers: dict[str, Callable[[Any], object]] = {
            "initialize": self._initialize,
            "shutdown": self._shut_down,
            "textDocument/didOpen": self._open_document,
            "textDocument/didChange": self._documents.change,
            "textDocument/didSave": self._reread_saved_document,
            "textDocument/didClose": self._close_document,
            "workspace/didChangeWorkspaceFolders": self._change_folders,
            "workspace/symbol": self._search_symbols,
            "workspace/willRenameFiles": self._prepare_for_moves,
            "workspace/didRenameFiles": self._reread_moved_files,
            "workspace/executeCommand": self._execute_command,
        }

    def serve(self) -> int:
        """Serve until the editor exits, and return the exit code: 1 if it skipped `shutdown`."""
        while True:
            incoming = self._connection.receive(self._choose_timeout())
            if isinstance(incoming, dict) and incoming.get("method") == "exit":
                self._documents.stop_watching()
                return 0 if self._is_shut_down else 1
            with collector_paused():  # one message can make the whole vault be read again
                self._handle(incoming)
                if not self._connection.has_backlog and not self._is_shut_down:
                    with self._warning_of_errors():
                        self._publish_diagnostics()

    # The loop

    def _choose_timeout(self) -> float | None:
        """Return how long a silence counts as a pause, or None if a pause would have no work."""
        if self._needs_catch_up:
            return _PAUSE_SECONDS
        if self._documents.failed_uris:
            return _RETRY_SECONDS
        return None

    def _handle(self, incoming: Incoming | None) -> None:
        """Deal with a message, a watcher's task, or with None a pause."""
        if isinstance(incoming, ProtocolError):
            self._connection.send_error(None, incoming.code, str(incoming))
        elif isinstance(incoming, dict) and "id" in incoming:
            is_response = "result" in incoming or "error" in incoming
            if not is_response:
                self._answer(incoming)
        else:
            with self._warning_of_errors():
                self._handle_event(incoming)

    def _answer(self, request: Message) -> None:
        """Send a request's result, or an error that says why it failed."""
        try:
            result = self._dispatch(request)
        except Exception as error:
            code = _choose_error_code(error)
            self._connection.send_error(request["id"], code, _explain_error(error))
        else:
            self._connection.send_result(request["id"], result)

    def _dispatch(self, request: Message) -> object:
        """Return what a request's handler returns. Raise `ProtocolError` if it may not run."""
        if self._connection.is_cancelled(request["id"]):
            raise ProtocolError(ErrorCode.REQUEST_CANCELLED, "cancelled")
        method = request.get("method")
        if not isinstance(method, str) or self._is_shut_down:
            reason = "it names no method, or comes after shutdown"
            raise ProtocolError(ErrorCode.INVALID_REQUEST, reason)
        if not self._is_initialized and method != "initialize":
            raise ProtocolError(ErrorCode.SERVER_NOT_INITIALIZED, "initialize comes first")
        if self._is_initialized and method == "initialize":
            raise ProtocolError(ErrorCode.INVALID_REQUEST, "initialize comes only once")

        params: Any = request.get("params") or {}
        if method in self._handlers:
            return self._handlers[method](params)
        if method in _NOTE_HANDLERS:
            note = self._documents.find_note(params["textDocument"]["uri"])
            return _NOTE_HANDLERS[method](note, params) if note else None
        raise ProtocolError(ErrorCode.METHOD_NOT_FOUND, f"unknown method {method}")

    def _handle_event(self, event: Message | Task | None) -> None:
        """Deal with what gets no answer: a notification, a watcher's task, or with None a pause."""
        self._needs_catch_up = event is not None
        if event is None:
            self._documents.retry_failed()
            self._catch_up()
        elif isinstance(event, dict):
            handler = self._handlers.get(str(event.get("method")))
            if handler and self._is_initialized:
                handler(event.get("params") or {})
        else:
            event()
        for vault in self._documents.vaults.values():
            vault.session.offers.record_applied()

    def _catch_up(self) -> None:
        """Check each whole vault, and have the editor redraw its lenses if any state changed."""
        for vault in self._documents.vaults.values():
            before = vault.queue_items
            vault.catch_up()
            if vault.client.can_refresh_lenses and vault.queue_items != before:
                self._connection.send_request("workspace/codeLens/refresh")

    def _publish_diagnostics(self) -> None:
        """Send the diagnostics of each open note whose text or diagnostics have changed."""
        for uri, buffer in self._documents.buffers.items():
            note = self._documents.find_open_note(uri)
            if note is None:
                self._clear_diagnostics(uri)
                continue
            params = PublishDiagnosticsParams(
                uri=uri, version=buffer.version, diagnostics=list_diagnostics(note)
            )
            if params != self._published.get(uri):
                self._published[uri] = params
                self._connection.send_notification("textDocument/publishDiagnostics", params)

    def _clear_diagnostics(self, uri: str) -> None:
        """Take back the diagnostics of a document that is no longer checked."""
        if self._published.pop(uri, None):
            cleared = PublishDiagnosticsParams(uri=uri, diagnostics=[])
            self._connection.send_notification("textDocument/publishDiagnostics", cleared)

    @contextmanager
    def _warning_of_errors(self) -> Iterator[None]:
        """Show an error in the block to the user and carry on, unless the editor has gone."""
        try:
            yield
        except BrokenPipeError:
            raise
        except Exception as error:
            self._warn(_explain_error(error))

    def _warn(self, message: str) -> None:
        """Show a message in the editor, unless it repeats the last one."""
        if message == self._last_warning:
            return
        self._last_warning = message
        self._show_message(MessageType.WARNING, message)

    def _show_message(self, message_type: MessageType, message: str) -> None:
        params = ShowMessageParams(
            type=message_type, message=make_printable(f"vaultdag: {message}")
        )
        self._connection.send_notification("window/showMessage", params)

    # The handlers of messages that are not about one note

    def _initialize(self, params: InitializeParams) -> InitializeResult:
        """Learn what the editor can do and which folders it has open."""
        self._documents.client = read_client(params)
        self._documents.folders = read_folders(params)
        self._is_initialized = True
        return describe_server(self._documents.client)

    def _shut_down(self, params: object) -> None:
        """Refuse further requests, and record any edit that the watcher has not yet noticed."""
        self._is_shut_down = True
        with self._warning_of_errors():
            for vault in self._documents.vaults.values():
                if vault.session.offers:
                    vault.workspace.update()
                    vault.session.offers.record_applied()

    def _open_document(self, params: DidOpenParams) -> None:
        """Follow a newly opened document, and work out its state without waiting for a pause."""
        self._published.pop(params["textDocument"]["uri"], None)
        self._documents.open(params)
        self._catch_up()

    def _reread_saved_document(self, params: TextDocumentParams) -> None:
        self._documents.relocate_buffers()
        self._documents.reread([params["textDocument"]["uri"]])

    def _close_document(self, params: TextDocumentParams) -> None:
        """Forget a document's buffer, and clear its diagnostics in the editor."""
        uri = params["textDocument"]["uri"]
        self._documents.close(uri)
        self._clear_diagnostics(uri)

    def _change_folders(self, params: DidChangeWorkspaceFoldersParams) -> None:
        """Follow the folders that the user adds to the editor's workspace, or removes from it."""
        event = params["event"]
        self._documents.change_folders(
            added=locate_folders(event["added"]), removed=locate_folders(event["removed"])
        )

    def _search_symbols(self, params: WorkspaceSymbolParams) -> list[SymbolInformation]:
        """Search every vault that the editor has open."""
        symbols = []
        for vault in self._documents.open_folders():
            symbols += navigation.search_symbols(vault, params["query"])
        return symbols

    def _prepare_for_moves(self, params: RenameFilesParams) -> WorkspaceEdit | None:
        return renames.update_links_for_moves(self._documents, params, self._warn)

    def _reread_moved_files(self, params: RenameFilesParams) -> None:
        """Read both ends of the moves that the editor has made from the disk again."""
        uris = []
        for file in params["files"]:
            uris += [file["oldUri"], file["newUri"]]
        self._documents.reread(uris)

    def _execute_command(self, params: ExecuteCommandParams) -> None:
        """Run one of the server's commands."""
        command = params["command"]
        if command == CommandName.REVIEW:
            uri, seen_token = params["arguments"]
            note = self._require_note(uri)
            note.vault.review(note.path, seen_token)
        elif command == CommandName.SHOW_STATE:
            [uri] = params["arguments"]
            self._show_message(MessageType.INFO, describe_state(self._require_note(uri)))
        elif command == CommandName.APPLY_EDIT:
            [edit] = params["arguments"]
            self._connection.send_request("workspace/applyEdit", {"edit": edit})
        else:
            raise ProtocolError(ErrorCode.INVALID_PARAMS, f"unknown command {command}")

    def _require_note(self, uri: str) -> Note:
        """Return the note at a URI. Raise `UsageError` if there is none."""
        note = self._documents.find_note(uri)
        if note is None:
            raise UsageError(f"{uri} is not a note in a vault")
        return note


def _choose_error_code(error: Exception) -> ErrorCode:
    """Return the code with which to answer a request that raised an error."""
    if isinstance(error, ProtocolError):
        return error.code
    if isinstance(error, VaultdagError):
        return ErrorCode.REQUEST_FAILED
    # These are what reading parameters of the wrong shape raises.
    if isinstance(error, KeyError | TypeError | AttributeError | ValueError):
        return ErrorCode.INVALID_PARAMS
    return ErrorCode.INTERNAL_ERROR


def _explain_error(error: Exception) -> str:
    """Return an error's message for the user, and print the traceback of an unexpected one."""
    if isinstance(error, VaultdagError | ProtocolError):
        return str(error)
    traceback.print_exception(error)  # editors keep a log of stderr
    return f"the message is malformed, or this is a bug: {error!r}"
