"""One vault as the editor has it: the disk, with unsaved text over it."""

import os
from collections import deque
from collections.abc import Iterable, Mapping
from contextlib import suppress
from typing import NamedTuple

from vaultdag.errors import RefusedError
from vaultdag.index.delta import Delta
from vaultdag.index.index import Index
from vaultdag.index.links import reference_spans
from vaultdag.ledger.digest_jobs import file_digest
from vaultdag.lsp.protocol import Json
from vaultdag.lsp.text import Text, uri_of
from vaultdag.reviews.queue import Entry
from vaultdag.sources.shared_state import STATE_FOLDER
from vaultdag.syntax.facts import checksum
from vaultdag.syntax.positions import Span
from vaultdag.text import fold
from vaultdag.workspace import Workspace
from vaultdag.write.edit import Edit, Move, Moves

_MOST_OFFERS = 20


class Client(NamedTuple):
    encoding: str = "utf-16"
    has_document_changes: bool = False
    file_operations: tuple[str, ...] = ()
    refreshes_lenses: bool = False


class Buffer(NamedTuple):
    uri: str
    version: int | None
    data: bytes


class OpenVault:
    def __init__(self, workspace: Workspace, client: Client) -> None:
        self.workspace, self.client = workspace, client
        self.buffers: dict[str, Buffer] = {}  # by path
        self.entries: dict[
            str, Entry
        ] = {}  # the states of the open nodes, as of the last pause in typing
        self.tokens: dict[str, str] = {}  # for a review of each, as it was then
        self._offers: deque[Edit] = deque(maxlen=_MOST_OFFERS)
        self._making: list[Move] = []
        self._references: tuple[object, list[Json]] = (None, [])

    @property
    def index(self) -> Index:
        return self.workspace.index

    def uri(self, path: str) -> str:
        return self.buffers[path].uri if path in self.buffers else uri_of(self.workspace.root, path)

    def text(self, path: str) -> Text:
        with suppress(OSError):
            return Text(self.index.files.read(path), self.client.encoding)
        return Text(b"", self.client.encoding)

    def locations(self, spans: Mapping[str, Iterable[Span]]) -> list[Json]:
        files = ((self.uri(path), self.text(path).ranges(found)) for path, found in spans.items())
        return [{"uri": uri, "range": place} for uri, places in files for place in places]

    def references(self, path: str, anchor: str) -> list[Json]:
        """Editors ask again and again, so the last answer stands until something changes."""
        if (
            self._references[0] != (path, anchor)
            or self.index.unseen_by("references") != Delta.empty()
        ):
            self._references = (
                (path, anchor),
                self.locations(reference_spans(self.index, path, anchor)),
            )
            self.index.mark_seen("references")
        return self._references[1]

    def catch_up(self) -> None:
        """The work whose cost can grow with the vault, and which therefore waits for a pause."""
        self.workspace.linter.check_vault()
        self.entries = {}
        if self.index.probes.files_in(f"{STATE_FOLDER}/") or self.index.probes.files_in(
            ".neuro-pil/"
        ):
            freshness = self.workspace.freshness()
            paths = [path for path in self.buffers if freshness.tracker.has_state(path)]
            entries = [] if freshness.assessment.is_baseline else freshness.entries(paths)
            self.entries = {entry.path: entry for entry in entries}
            self.tokens = {path: freshness.seen(path) for path in self.entries}

    def review(self, path: str, token: str) -> None:
        """A review is of what is on disk."""
        inputs = {reading.path for reading in self.workspace.freshness().tracker.readings(path)}
        for found in sorted({path, *inputs} & self.buffers.keys()):
            with suppress(OSError):
                if file_digest(self.buffers[found].data) != file_digest(
                    self.index.files.locate(found)
                ):
                    raise RefusedError(f"save {found} first")
        self.workspace.review(self.index.files.locate(path), seen=token)
        self.workspace.update(())
        self.catch_up()

    def offer(self, edit: Edit, *, with_moves: bool = True) -> Json:
        """An edit for the editor to make. Its changes to reviews are written once the editor has made it."""
        notes = [change for change in edit.changes if not change.is_shared_state]
        if len(notes) < len(edit.changes) or edit.moves:
            self._offers.append(edit)
        self._making = list(edit.moves) * with_moves or self._making
        edits = {
            c.path: Text(c.before or b"", self.client.encoding).edits_to(c.after or b"")
            for c in notes
        }
        if not self.client.has_document_changes:
            return {"changes": {self.uri(path): found for path, found in edits.items()}}
        texts = [
            {"textDocument": self._identifier(path), "edits": found}
            for path, found in edits.items()
        ]
        moves = [
            {"kind": "rename", "oldUri": self.uri(m.old), "newUri": self.uri(m.new)}
            for m in edit.moves
        ]
        return {"documentChanges": texts + moves * with_moves}

    def is_making(self, moves: Moves) -> bool:
        """Whether these are the moves that the editor was last given to make. It says so once."""
        making, self._making = self._making, []
        return making == list(moves)

    def record_taken_offers(self, *, reread: bool = False) -> None:
        if reread and self._offers:
            self.workspace.update()
        if edit := next(filter(self._is_taken, reversed(self._offers)), None):
            self._offers.clear()  # the rest were planned from a vault that is no more
            self._making = []
            shared = tuple(change for change in edit.changes if change.is_shared_state)
            with suppress(RefusedError):  # the ledger has moved on, and in doubt a note is stale
                self.workspace.apply(
                    Edit("keep reviews across a rename", shared, snapshots=edit.snapshots)
                )
            self.workspace.update(())

    def _is_taken(self, edit: Edit) -> bool:
        index = self.index
        if edit.moves:
            arrived = all(new in index.signatures or new in index.folders for _, new in edit.moves)
            olds = (index.files.locate(old) for old, new in edit.moves if fold(old) != fold(new))
            return arrived and not any(map(os.path.lexists, olds))
        return any(
            index.facts(path).checksum == checksum(after or b"") for path, _, after in edit.changes
        )

    def _identifier(self, path: str) -> Json:
        version = self.buffers[path].version if path in self.buffers else None
        return {"uri": self.uri(path), "version": version}


class Note(NamedTuple):
    """The document that a request is about."""

    vault: OpenVault
    path: str
    text: Text
