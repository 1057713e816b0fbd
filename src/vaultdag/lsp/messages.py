"""The parts of the Language Server Protocol 3.17 that this server uses, under their names there.

Only the fields that are read or written are listed. Nothing checks an incoming message against
these types; the server answers a malformed one with an error when reading it fails.
"""

from enum import IntEnum, StrEnum
from typing import Any, Literal, NotRequired, TypedDict

# Places in documents


class PositionEncoding(StrEnum):
    """The unit in which `Position.character` is counted."""

    UTF16 = "utf-16"  # the default
    UTF8 = "utf-8"
    UTF32 = "utf-32"


class Position(TypedDict):
    """A place between two characters. Both numbers count from 0."""

    line: int
    character: int


class Range(TypedDict):
    """The text from `start` up to, but not including, `end`."""

    start: Position
    end: Position


class Location(TypedDict):
    """A range in a file."""

    uri: str
    range: Range


class TextDocumentIdentifier(TypedDict):
    """A document, with the editor's count of its changes if it is open."""

    uri: str
    version: NotRequired[int | None]


class TextDocumentParams(TypedDict):
    """The parameters of any message about one document."""

    textDocument: TextDocumentIdentifier


class PositionParams(TextDocumentParams):
    """The parameters of a request about the place where the cursor is."""

    position: Position


class WorkspaceFolder(TypedDict):
    """A folder that the editor has open."""

    uri: str


class WorkspaceFoldersChangeEvent(TypedDict):
    """The folders that the user has added to the editor's workspace, and removed from it."""

    added: list[WorkspaceFolder]
    removed: list[WorkspaceFolder]


class DidChangeWorkspaceFoldersParams(TypedDict):
    """The parameters of `workspace/didChangeWorkspaceFolders`."""

    event: WorkspaceFoldersChangeEvent


# Keeping documents in step


class TextDocumentItem(TextDocumentIdentifier):
    """A document with its whole text."""

    text: str


class DidOpenParams(TypedDict):
    """The parameters of `textDocument/didOpen`."""

    textDocument: TextDocumentItem


class ContentChange(TypedDict):
    """New text for a range, or for the whole document if there is no range."""

    text: str
    range: NotRequired[Range | None]


class DidChangeParams(TextDocumentParams):
    """The parameters of `textDocument/didChange`. Each change starts from the one before it."""

    contentChanges: list[ContentChange]


# Diagnostics and messages


class DiagnosticSeverity(IntEnum):
    """How an editor marks a diagnostic."""

    ERROR = 1
    WARNING = 2
    INFORMATION = 3
    HINT = 4


class Diagnostic(TypedDict):
    """A problem to underline. `code` is the rule's name."""

    range: Range
    severity: DiagnosticSeverity
    code: str
    source: str
    message: str


class PublishDiagnosticsParams(TypedDict):
    """All the diagnostics of a document, which replace those that were published before."""

    uri: str
    version: NotRequired[int | None]
    diagnostics: list[Diagnostic]


class MessageType(IntEnum):
    """How an editor shows a message to the user."""

    WARNING = 2
    INFO = 3


class ShowMessageParams(TypedDict):
    """The parameters of `window/showMessage`."""

    type: MessageType
    message: str


# Edits


class TextEdit(TypedDict):
    """New text for a range."""

    range: Range
    newText: str


class TextDocumentEdit(TypedDict):
    """Edits to one version of one document."""

    textDocument: TextDocumentIdentifier
    edits: list[TextEdit]


class CreateFile(TypedDict):
    """An instruction to create an empty file."""

    kind: Literal["create"]
    uri: str


class RenameFile(TypedDict):
    """An instruction to move a file or folder."""

    kind: Literal["rename"]
    oldUri: str
    newUri: str


DocumentChange = TextDocumentEdit | CreateFile | RenameFile


class WorkspaceEdit(TypedDict, total=False):
    """Edits for the editor to make. `changes`, by URI, is the form that older editors take."""

    changes: dict[str, list[TextEdit]]
    documentChanges: list[DocumentChange]


class RenameParams(PositionParams):
    """The parameters of `textDocument/rename`."""

    newName: str


class PrepareRenameResult(TypedDict):
    """What would be renamed, and the name that the user is given to edit."""

    range: Range
    placeholder: str


class FileRename(TypedDict):
    """A move of a file or folder that the user makes in the editor."""

    oldUri: str
    newUri: str


class RenameFilesParams(TypedDict):
    """The parameters of `workspace/willRenameFiles` and `workspace/didRenameFiles`."""

    files: list[FileRename]


# Actions and commands


class ExecuteCommandParams(TypedDict):
    """The name of one of the server's commands, and its arguments."""

    command: str
    arguments: NotRequired[list[Any]]


class Command(ExecuteCommandParams):
    """A command with the title that the editor shows for it."""

    title: str


class CodeActionKind(StrEnum):
    """The menu in which an editor offers an action."""

    QUICK_FIX = "quickfix"
    REFACTOR = "refactor"


class CodeActionContext(TypedDict, total=False):
    """`only` has the kinds of action that the editor wants, or their beginnings."""

    only: list[str] | None


class CodeActionParams(TextDocumentParams):
    """The parameters of `textDocument/codeAction`. `range` is the selection."""

    range: Range
    context: NotRequired[CodeActionContext]


class CodeAction(TypedDict):
    """Something that the user can choose to do: an edit or a command."""

    title: str
    kind: CodeActionKind
    diagnostics: NotRequired[list[Diagnostic]]  # those that it fixes
    isPreferred: NotRequired[bool]
    edit: NotRequired[WorkspaceEdit]
    command: NotRequired[Command]


class CodeLens(TypedDict):
    """A line that the editor shows above a range."""

    range: Range
    command: Command


# Completion, hovers and navigation


class CompletionItemKind(IntEnum):
    """The icon beside a completion."""

    KEYWORD = 14
    FILE = 17
    REFERENCE = 18


class CompletionItem(TypedDict):
    """One completion. The editor orders them by `sortText` and matches on `filterText`."""

    label: str
    kind: CompletionItemKind
    detail: str
    sortText: str
    filterText: str
    textEdit: TextEdit


class CompletionList(TypedDict):
    """Completions. If the list is incomplete, the editor asks again after the next letter."""

    isIncomplete: bool
    items: list[CompletionItem]


class MarkupKind(StrEnum):
    """The format of a text that the editor shows."""

    PLAIN_TEXT = "plaintext"
    MARKDOWN = "markdown"


class MarkupContent(TypedDict):
    """Text for the editor to render."""

    kind: MarkupKind
    value: str


class Hover(TypedDict):
    """What to show while the pointer is over a range."""

    contents: MarkupContent
    range: Range


class ReferenceContext(TypedDict, total=False):
    """Whether the thing that is referred to should be listed with its references."""

    includeDeclaration: bool


class ReferenceParams(PositionParams):
    """The parameters of `textDocument/references`."""

    context: NotRequired[ReferenceContext]


class SymbolKind(IntEnum):
    """The icon beside a symbol."""

    FILE = 1
    STRING = 15  # what editors use for a Markdown heading


class SymbolInformation(TypedDict):
    """A note or a heading that the user can go to."""

    name: str
    kind: SymbolKind
    containerName: str
    location: Location


class WorkspaceSymbolParams(TypedDict):
    """The parameters of `workspace/symbol`."""

    query: str
