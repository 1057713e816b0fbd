"""The `initialize` exchange, in which the editor and the server say what each can do."""

import os
from collections.abc import Mapping
from enum import IntEnum
from typing import NamedTuple, TypedDict

from vaultdag import __version__
from vaultdag.lsp.messages import PositionEncoding
from vaultdag.lsp.text import uri_to_location

REVIEW_COMMAND = "vaultdag.review"  # its arguments are a note's URI and its `seen` token


class _GeneralCapabilities(TypedDict, total=False):
    positionEncodings: list[str] | None  # the editor's favourite first


class _EditCapabilities(TypedDict, total=False):
    documentChanges: bool | None
    resourceOperations: list[str] | None


class _CodeLensCapabilities(TypedDict, total=False):
    refreshSupport: bool | None


class _WorkspaceCapabilities(TypedDict, total=False):
    workspaceEdit: _EditCapabilities | None
    codeLens: _CodeLensCapabilities | None


class _ClientCapabilities(TypedDict, total=False):
    general: _GeneralCapabilities | None
    workspace: _WorkspaceCapabilities | None


class _WorkspaceFolder(TypedDict):
    uri: str


class InitializeParams(TypedDict, total=False):
    """The parameters of `initialize`. An editor may leave out any part, or send null for it."""

    capabilities: _ClientCapabilities | None
    workspaceFolders: list[_WorkspaceFolder] | None
    rootUri: str | None  # what older editors send in place of the folders


class _ServerInfo(TypedDict):
    name: str
    version: str


class InitializeResult(TypedDict):
    """The answer to `initialize`."""

    capabilities: Mapping[str, object]
    serverInfo: _ServerInfo


class _TextDocumentSyncKind(IntEnum):
    INCREMENTAL = 2  # the editor sends only the text that changed


class Client(NamedTuple):
    """What the editor can do. The defaults are those of an editor that has not said."""

    encoding: PositionEncoding = PositionEncoding.UTF16
    takes_document_changes: bool = False  # the newer form of a `WorkspaceEdit`
    can_create_files: bool = False
    can_rename_files: bool = False
    can_refresh_lenses: bool = False


def read_client(params: InitializeParams) -> Client:
    """Return what the editor says that it can do."""
    capabilities = params.get("capabilities") or {}
    general = capabilities.get("general") or {}
    workspace = capabilities.get("workspace") or {}
    edits = workspace.get("workspaceEdit") or {}
    lenses = workspace.get("codeLens") or {}
    file_operations = edits.get("resourceOperations") or []
    return Client(
        encoding=_choose_encoding(general.get("positionEncodings") or []),
        takes_document_changes=bool(edits.get("documentChanges") or file_operations),
        can_create_files="create" in file_operations,
        can_rename_files="rename" in file_operations,
        can_refresh_lenses=bool(lenses.get("refreshSupport")),
    )


def read_folders(params: InitializeParams) -> list[str]:
    """Return the locations of the folders that the editor has open, if they exist."""
    uris = [folder["uri"] for folder in params.get("workspaceFolders") or []]
    if not uris:
        uris = [params.get("rootUri") or ""]
    locations = [uri_to_location(uri) for uri in uris]
    return [location for location in locations if location and os.path.isdir(location)]


def describe_server(client: Client) -> InitializeResult:
    """Return what this server can do, and which of the editor's encodings it will use."""
    any_file = {"filters": [{"scheme": "file", "pattern": {"glob": "**"}}]}
    capabilities = {
        "textDocumentSync": {
            "openClose": True,
            "change": _TextDocumentSyncKind.INCREMENTAL,
            "save": True,
        },
        "completionProvider": {"triggerCharacters": ["[", "#", "^"]},
        "renameProvider": {"prepareProvider": True},
        "codeLensProvider": {},
        "executeCommandProvider": {"commands": [REVIEW_COMMAND]},
        "workspace": {"fileOperations": {"willRename": any_file, "didRename": any_file}},
        "definitionProvider": True,
        "referencesProvider": True,
        "hoverProvider": True,
        "codeActionProvider": True,
        "documentSymbolProvider": True,
        "workspaceSymbolProvider": True,
        "positionEncoding": client.encoding,
    }
    return {
        "capabilities": capabilities,
        "serverInfo": {"name": "vaultdag", "version": __version__},
    }


def _choose_encoding(offered: list[str]) -> PositionEncoding:
    """Return the first of the editor's encodings that the server knows, or else the default."""
    for name in offered:
        if name in list(PositionEncoding):
            return PositionEncoding(name)
    return PositionEncoding.UTF16
