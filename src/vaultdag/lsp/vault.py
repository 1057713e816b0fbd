"""One vault as the editor has it: the disk, with unsaved text over it."""

from collections.abc import Iterable, Mapping
from typing import NamedTuple

from vaultdag.errors import RefusedError
from vaultdag.index.delta import Subscriber
from vaultdag.index.index import Index
from vaultdag.index.links import reference_spans
from vaultdag.lsp.capabilities import Client
from vaultdag.lsp.messages import DocumentChange, Location, TextEdit, WorkspaceEdit
from vaultdag.lsp.text import Text, path_to_uri
from vaultdag.reviews.items import QueueItem
from vaultdag.syntax.positions import Span
from vaultdag.workspace import LiveWorkspace
from vaultdag.workspace.editor import EditorSession, NoteStatus
from vaultdag.write.edit import Edit


class Buffer(NamedTuple):
    """A document that is open in the editor. `version` rises with each change to it."""

    uri: str
    version: int | None
    data: bytes


class _References(NamedTuple):
    """The answer to a search for the links to one file and anchor."""

    path: str
    anchor: str
    locations: list[Location]


class OpenVault:
    """A vault that the editor has opened, which gives its answers in the protocol's terms."""

    def __init__(self, workspace: LiveWorkspace, client: Client) -> None:
        self.workspace = workspace
        self.session = EditorSession(workspace)
        self.client = client
        self.statuses: dict[str, NoteStatus] = {}  # of the open notes, as of the last `catch_up`
        self._buffers: dict[str, Buffer] = {}  # by path
        self._last_references: _References | None = None

    @property
    def index(self) -> Index:
        """The index of the disk with the open buffers over it."""
        return self.workspace.index

    @property
    def queue_items(self) -> dict[str, QueueItem]:
        """The states and causes of the open notes, by path, without their review tokens."""
        return {path: status.item for path, status in self.statuses.items()}

    def set_buffer(self, path: str, buffer: Buffer) -> None:
        """Use a buffer's text in place of the file's."""
        self._buffers[path] = buffer
        self.workspace.overlay(path, buffer.data)

    def drop_buffer(self, path: str) -> None:
        """Go back to the file's text on disk."""
        self._buffers.pop(path, None)
        self.workspace.overlay(path, None)

    def to_uri(self, path: str) -> str:
        """Return a file's URI, spelled as the editor spells it if the file is open."""
        buffer = self._buffers.get(path)
        return buffer.uri if buffer else path_to_uri(self.workspace.root, path)

    def read_text(self, path: str) -> Text:
        """Return the text of a file or of its buffer. It is empty if the file cannot be read."""
        try:
            data = self.index.files.read(path)
        except OSError:
            data = b""
        return Text(data, self.client.encoding)

    def to_locations(self, spans_by_path: Mapping[str, Iterable[Span]]) -> list[Location]:
        """Return the location of each span. A file's spans must be in order."""
        locations: list[Location] = []
        for path, spans in spans_by_path.items():
            uri = self.to_uri(path)
            for text_range in self.read_text(path).to_ranges(spans):
                locations.append({"uri": uri, "range": text_range})
        return locations

    def find_references(self, path: str, anchor: str) -> list[Location]:
        """Return the links and inputs that reach a file, or with an anchor one part of it.

        Editors ask the same again and again, so the last answer is kept until the index changes.
        """
        last = self._last_references
        delta = self.index.pending_delta(Subscriber.REFERENCES)
        is_unchanged = delta is not None and not delta
        if is_unchanged and last and last.path == path and last.anchor == anchor:
            return last.locations
        locations = self.to_locations(reference_spans(self.index, path, anchor))
        self._last_references = _References(path, anchor, locations)
        self.index.mark_caught_up(Subscriber.REFERENCES)
        return locations

    def catch_up(self) -> None:
        """Check the whole vault, and work out the status of each open note.

        The cost can grow with the vault, so the server waits for a pause in typing.
        """
        self.session.check_vault()
        self.statuses = {}  # so that none is left out of date if the ledger cannot be read
        self.statuses = self.session.assess_notes(self._buffers)

    def review(self, path: str, seen_token: str) -> None:
        """Record a review of a note, unless it or one of its inputs is unsaved."""
        texts = {open_path: buffer.data for open_path, buffer in self._buffers.items()}
        self.session.review(path, seen_token, texts)
        self.catch_up()

    def offer_rename(self, edit: Edit, *, with_moves: bool = True) -> WorkspaceEdit:
        """Offer an edit of many files, some of which may be one file under several names."""
        checked = self.session.offers.check_rename(edit, open_paths=self._buffers)
        return self.offer_edit(checked, with_moves=with_moves)

    def offer_edit(self, edit: Edit, *, with_moves: bool = True) -> WorkspaceEdit:
        """Return an edit in the form that the editor takes, and remember that it was offered.

        Its changes to `.vaultdag/` are left out, and are written once the editor has made the
        rest. Without `with_moves`, so are its moves, which the editor is making anyway.
        """
        self.session.offers.remember(edit)
        text_edits = self._compute_text_edits(edit)
        new_paths = [change.path for change in edit.changes if change.before is None]
        created_uris = [self.to_uri(path) for path in new_paths if path in text_edits]
        if created_uris and not self.client.can_create_files:
            raise RefusedError("this needs a new file, which this editor cannot create")
        if not self.client.takes_document_changes:
            return {"changes": {self.to_uri(path): edits for path, edits in text_edits.items()}}

        changes: list[DocumentChange] = [{"kind": "create", "uri": uri} for uri in created_uris]
        for path, edits in text_edits.items():
            version = self._buffers[path].version if path in self._buffers else None
            uri = self.to_uri(path)
            changes.append({"textDocument": {"uri": uri, "version": version}, "edits": edits})
        if with_moves:
            for move in edit.moves:
                old_uri = self.to_uri(move.old)
                new_uri = self.to_uri(move.new)
                changes.append({"kind": "rename", "oldUri": old_uri, "newUri": new_uri})
        return {"documentChanges": changes}

    def _compute_text_edits(self, edit: Edit) -> dict[str, list[TextEdit]]:
        """Return, by path, an edit's changes to the files outside `.vaultdag/`."""
        text_edits = {}
        for change in edit.changes:
            if not change.is_shared_state:
                before = Text(change.before or b"", self.client.encoding)
                text_edits[change.path] = before.compute_edits(change.after or b"")
        return text_edits


class Note(NamedTuple):
    """The document that a request is about."""

    vault: OpenVault
    path: str
    text: Text

    @property
    def status(self) -> NoteStatus | None:
        """Its state as of the last pause in typing, if it is open and has one."""
        return self.vault.statuses.get(self.path)
