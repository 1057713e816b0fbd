"""The `initialize` exchange, in which the editor and the server say what each can do."""

import os
from collections.abc import Mapping
from enum import IntEnum, StrEnum
from typing import NamedTuple, TypedDict, TypeVar

from vaultdag import __version__
from vaultdag.lsp.messages import MarkupKind, PositionEncoding, WorkspaceFolder
from vaultdag.lsp.text import uri_to_location

_Option = TypeVar("_Option", bound=StrEnum)


class CommandName(StrEnum):
    """The commands that the editor can ask the server to run."""

    REVIEW = "vaultdag.review"  # its arguments are a note's URI and its `seen` token
    SHOW_STATE = "vaultdag.showState"  # its argument is a note's URI
    APPLY_EDIT = "vaultdag.applyEdit"  # its argument is an edit, which goes back to the editor


class _GeneralCapabilities(TypedDict, total=False):
    positionEncodings: list[str] | None  # the editor's favourite first


class _EditCapabilities(TypedDict, total=False):
    documentChanges: bool | None
    resourceOperations: list[str] | None


class _CodeLensCapabilities(TypedDict, total=False):
    refreshSupport: bool | None


class _WorkspaceCapabilities(TypedDict, total=False):
    applyEdit: bool | None
    workspaceEdit: _EditCapabilities | None
    codeLens: _CodeLensCapabilities | None


class _CodeActionCapabilities(TypedDict, total=False):
    codeActionLiteralSupport: object


class _HoverCapabilities(TypedDict, total=False):
    contentFormat: list[str] | None  # the editor's favourite first


class _RenameCapabilities(TypedDict, total=False):
    prepareSupport: bool | None


class _DocumentCapabilities(TypedDict, total=False):
    codeAction: _CodeActionCapabilities | None
    hover: _HoverCapabilities | None
    rename: _RenameCapabilities | None


class _ClientCapabilities(TypedDict, total=False):
    general: _GeneralCapabilities | None
    workspace: _WorkspaceCapabilities | None
    textDocument: _DocumentCapabilities | None


class InitializeParams(TypedDict, total=False):
    """The parameters of `initialize`. An editor may leave out any part, or send null for it."""

    capabilities: _ClientCapabilities | None
    workspaceFolders: list[WorkspaceFolder] | None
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
    takes_action_literals: bool = False  # code actions with edits, and not only commands
    hover_format: MarkupKind = MarkupKind.PLAIN_TEXT
    can_apply_edits: bool = False  # when the server asks it to
    can_prepare_renames: bool = False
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
    document = capabilities.get("textDocument") or {}
    hovers = document.get("hover") or {}
    renames = document.get("rename") or {}
    file_operations = edits.get("resourceOperations") or []
    return Client(
        encoding=_choose(general.get("positionEncodings"), PositionEncoding.UTF16),
        takes_document_changes=bool(edits.get("documentChanges") or file_operations),
        takes_action_literals=_takes_action_literals(document, file_operations),
        hover_format=_choose(hovers.get("contentFormat"), MarkupKind.PLAIN_TEXT),
        can_apply_edits=bool(workspace.get("applyEdit")),
        can_prepare_renames=bool(renames.get("prepareSupport")),
        can_create_files="create" in file_operations,
        can_rename_files="rename" in file_operations,
        can_refresh_lenses=bool(lenses.get("refreshSupport")),
    )


def read_folders(params: InitializeParams) -> list[str]:
    """Return the locations of the folders that the editor has open, if they exist."""
    return locate_folders(params.get("workspaceFolders") or [{"uri": params.get("rootUri") or ""}])


def locate_folders(folders: list[WorkspaceFolder]) -> list[str]:
    """Return the locations of those of the editor's folders that exist on disk."""
    locations = [uri_to_location(folder["uri"]) for folder in folders]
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
        "renameProvider": {"prepareProvider": True} if client.can_prepare_renames else True,
        "codeLensProvider": {},
        "executeCommandProvider": {"commands": list(CommandName)},
        "workspace": {
            "workspaceFolders": {"supported": True, "changeNotifications": True},
            "fileOperations": {"willRename": any_file, "didRename": any_file},
        },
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


def _takes_action_literals(document: _DocumentCapabilities, file_operations: list[str]) -> bool:
    """Return whether the editor takes code actions that are more than commands.

    One that does not mention code actions at all does if it knows file operations, which came
    later in the protocol.
    """
    actions = document.get("codeAction")
    if actions is None:
        return bool(file_operations)
    return actions.get("codeActionLiteralSupport") is not None


def _choose(offered: list[str] | None, default: _Option) -> _Option:
    """Return the first of the editor's options that the server knows, or else the default."""
    options = type(default)
    for name in offered or []:
        if name in list(options):
            return options(name)
    return default
