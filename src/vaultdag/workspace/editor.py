"""What an editor needs of a live workspace.

An editor makes edits itself, in text that may be unsaved. So the `plan_*` methods here write
nothing, and what an edit changes in `.vaultdag/` is written once the editor has made the rest.
"""

import os
from collections import deque
from collections.abc import Container, Iterable, Iterator, Mapping
from contextlib import suppress
from dataclasses import replace
from typing import NamedTuple

from vaultdag.diffs.causes import Cause
from vaultdag.errors import RefusedError, VaultdagError
from vaultdag.findings.finding import Finding
from vaultdag.findings.ignore_comments import plan_silence
from vaultdag.freshness.inputs import ChangeKind
from vaultdag.graph.dag import NodeKind
from vaultdag.groups import group_by_key
from vaultdag.index.entry import Entry
from vaultdag.index.index import Index
from vaultdag.index.links import unwritten_path
from vaultdag.ledger.digest_jobs import digest_file, parse_readable_note
from vaultdag.linter.acceptance import plan_accepted_after_move
from vaultdag.linter.fixes import plan_state_changes, suggest_fixes
from vaultdag.refactor.destination import refuse_if_any_unreadable, resolve_moves
from vaultdag.refactor.headings import plan_heading_rename
from vaultdag.refactor.inputs import plan_inputs, spell_entry
from vaultdag.refactor.move import build_move_edit
from vaultdag.refactor.tags import plan_tag_rename
from vaultdag.reviews.items import QueueItem
from vaultdag.sources.shared_state import STATE_FOLDER
from vaultdag.syntax.content import Recipe
from vaultdag.syntax.facts import checksum
from vaultdag.syntax.file_names import folder_of, with_anchor
from vaultdag.syntax.positions import BOM
from vaultdag.syntax.reduction import Contents
from vaultdag.text import fold
from vaultdag.workspace.modes import LiveWorkspace
from vaultdag.write.disk import Disk
from vaultdag.write.edit import Change, Edit, Move, Moves, plan_change

_MAX_OFFERS = 20
_REVIEW_FOLDERS = (f"{STATE_FOLDER}/", ".neuro-pil/")  # where a ledger or neuro's stamp is kept


class NoteStatus(NamedTuple):
    """A note's state, and the token with which a review covers exactly what that state shows."""

    item: QueueItem
    seen_token: str


class EditorSession:
    """One editor's use of a live workspace, with the edits that it has been offered."""

    def __init__(self, workspace: LiveWorkspace) -> None:
        self.workspace = workspace
        self._offers: deque[Edit] = deque(maxlen=_MAX_OFFERS)  # those that have state to record

    @property
    def index(self) -> Index:
        """The index of the disk with the editor's unsaved text over it."""
        return self.workspace.index

    # Findings and fixes

    def lint_note(self, path: str) -> list[Finding]:
        """Return one file's findings that are not accepted.

        Those of the rules that look at the whole vault are as `check_vault` last left them.
        """
        return self.workspace.view.linter.findings_in(path)

    def check_vault(self) -> None:
        """Run the rules that look at the whole vault, whose cost can grow with its size."""
        self.workspace.view.linter.check_vault()

    def plan_fixes(self, finding: Finding, data: bytes) -> Iterator[Edit]:
        """Yield an edit for each way to fix a finding in the text `data`, the best first.

        An edit's summary is the title of its fix. A fix that would break the note ends the list.
        """
        context = self.workspace.view.linter.make_context()
        with suppress(VaultdagError):
            for fix in suggest_fixes(context, finding):
                state_changes = plan_state_changes(context, [finding])
                change = plan_change(self.index, finding.path, data, fix.splices)
                yield Edit(fix.title, (change, *state_changes))

    def plan_silence(self, finding: Finding, data: bytes) -> Edit | None:
        """Return the edit that makes the text `data` ignore a finding, or None if it cannot."""
        try:
            splice = plan_silence(data, finding.path, finding)
            change = plan_change(self.index, finding.path, data, [splice])
        except VaultdagError:
            return None
        return Edit(f"Silence {finding.rule} here", (change,))

    def find_note_to_create(self, finding: Finding) -> str | None:
        """Return the path at which a new note would fix a broken link, if there is one."""
        if not finding.is_unresolved:
            return None
        link = self.workspace.view.linter.make_context().link_at(finding)
        return unwritten_path(self.index, finding.path, link) if link else None

    # Inputs

    def spell_entry(self, reader: str, path: str) -> str:
        """Return the text with which a note would list a file as an input."""
        return spell_entry(self.index, reader, path)

    def plan_add_input(self, reader: str, path: str, anchor: str) -> Edit | None:
        """Return the edit that adds a file, or one part of it, to a note's inputs.

        Returns None if it is already listed, or cannot be, as when it would make a cycle.
        """
        try:
            entry = spell_entry(self.index, reader, path, anchor)
            edit, _ = plan_inputs(self.index, [reader], [entry], [])
        except VaultdagError:
            return None
        return Edit(f"Add {entry} as an input").then(edit) if edit else None

    def read_section(self, path: str, anchor: str) -> str | None:
        """Return the text that an anchor names, or the note's whole body if it names nothing.

        Returns None if the file is not a note that can be read.
        """
        try:
            document = parse_readable_note(self.index.files.source(path), path)
        except OSError:
            return None
        if document is None:
            return None
        contents = Contents(document, Recipe())
        content = contents.extract(anchor) or contents.extract("")
        return content.body if content else ""

    # Renames

    def plan_tag_rename(self, old: str, new: str) -> Edit:
        """Return the edit that renames a tag everywhere. The names have no `#`."""
        edit, _ = plan_tag_rename(self.index, old, new)
        return edit

    def plan_heading_rename(self, path: str, anchor: str, title: str) -> Edit:
        """Return the edit that gives a heading a new title, and updates the links to it."""
        edit, _ = plan_heading_rename(self.index, path, anchor, title)
        return edit

    def plan_file_rename(self, path: str, new_name: str) -> Edit:
        """Return the edit that renames a file. A name with no `/` keeps it in its folder."""
        destination = new_name if "/" in new_name else folder_of(path) + new_name
        return self._plan_moves(resolve_moves(self.index, [path], destination))

    def plan_editor_moves(self, moves: Moves) -> Edit | None:
        """Return the edit that keeps links and reviews across moves that the editor will make.

        Some editors also ask about the moves that they were given to make, after they have made
        the edits that go with them. That question is answered with None.
        """
        for offer in self._offers:
            if list(offer.moves) == list(moves) and self._has_text_of(offer):
                return None
        refuse_if_any_unreadable(self.index)
        return self._plan_moves(moves)

    def check_rename(self, edit: Edit, open_paths: Container[str]) -> Edit:
        """Return an edit with one change for each real file, however many names lead to it.

        Raise RefusedError where `mv` would, as for a file that a symlink puts outside the vault.
        """
        disk = Disk(self.workspace.root)
        for change in edit.changes:
            disk.check_writable(change.path)
        for move in edit.moves:
            disk.resolve_for_writing(folder_of(move.old))
            disk.resolve_for_writing(folder_of(move.new))
        by_file = group_by_key((self._identify(change.path), change) for change in edit.changes)
        changes = [self._choose_change(same_file, open_paths) for same_file in by_file.values()]
        return replace(edit, changes=tuple(changes))

    def _identify(self, path: str) -> str:
        """Return a text that is the same for all the symlinks and hard links to one file."""
        location = os.path.realpath(self.index.files.locate(path))
        with suppress(OSError):  # an unsaved file may not be on disk yet
            status = os.stat(location)
            if status.st_nlink > 1:
                return f"{status.st_dev}:{status.st_ino}"
        return location

    def _choose_change(self, changes: list[Change], open_paths: Container[str]) -> Change:
        """Return one of the changes to one file: under the name that is open, or else its own."""
        candidates = [change for change in changes if change.path in open_paths] or changes
        if len({change.after for change in candidates}) > 1:
            names = " and ".join(change.path for change in candidates)
            raise RefusedError(
                f"{names} are one file, but need different edits, so nothing was renamed"
            )
        return min(candidates, key=lambda change: change.path in self.index.symlinks)

    def _plan_moves(self, moves: Moves) -> Edit:
        """Return the moves with their changes to links, reviews and accepted findings."""
        edit = build_move_edit(self.index, moves).edit
        return edit.then(plan_accepted_after_move(self.index, moves))

    # States and reviews

    def assess_notes(self, paths: Iterable[str]) -> dict[str, NoteStatus]:
        """Return the status of each of these notes that has one. With no reviews, none has."""
        if not any(self.index.hidden_files_in(folder) for folder in _REVIEW_FOLDERS):
            return {}
        freshness = self.workspace.view.freshness()
        if freshness.assessment.is_baseline:
            return {}
        nodes = [path for path in paths if freshness.tracker.has_state(path)]
        items = [
            replace(item, passages=freshness.passages_of(item.path))
            for item in freshness.describe(nodes)
        ]
        return {item.path: NoteStatus(item, freshness.seen_token_of(item.path)) for item in items}

    def diff_causes(self, path: str) -> tuple[Cause, ...]:
        """Return the causes of a note's present state, each with its diff."""
        [item] = self.workspace.view.freshness().describe([path], with_diffs=True)
        return item.causes

    def find_entry_for_cause(self, path: str, cause: Cause) -> Entry | None:
        """Return the entry of a note that a cause is about, if the note still has one.

        A cause that comes through a projection is about the entry that names the projection.
        """
        entries = self.index.entries(path)
        for entry in entries:
            key = self.index.key_of(entry.resolved_path) if entry.resolved_path else entry.target
            if cause.input == with_anchor(key, entry.anchor):
                return entry
        if cause.change == ChangeKind.REMOVED:
            return None
        if cause.change == ChangeKind.MISSING:
            return next((entry for entry in entries if not entry.resolves), None)
        return next((entry for entry in entries if self._names_projection(entry)), None)

    def review(self, path: str, seen_token: str, buffers: Mapping[str, bytes]) -> None:
        """Record a review of a note. `buffers` has the editor's text of each open file, by path.

        A review is of what is on disk, so it is refused while the note or an input is unsaved.
        """
        inputs = self.workspace.view.freshness().tracker.inputs_of(path)
        reviewed_paths = {path, *(current.path for current in inputs)}
        for open_path in sorted(buffers):
            if open_path in reviewed_paths and self._is_unsaved(open_path, buffers[open_path]):
                raise RefusedError(f"save {open_path} first")
        self.workspace.review(self.index.files.locate(path), seen=seen_token)
        self.workspace.update(())

    def _names_projection(self, entry: Entry) -> bool:
        path = entry.resolved_path
        return path is not None and self.index.kind_of(path) == NodeKind.PROJECTION

    def _is_unsaved(self, path: str, data: bytes) -> bool:
        """Return whether text differs from its file. If the file cannot be read, it does not."""
        try:
            return digest_file(data) != digest_file(self.index.files.locate(path))
        except OSError:
            return False

    # Edits that the editor makes

    @property
    def has_offers(self) -> bool:
        """Whether the editor has been offered an edit that has not yet been recorded."""
        return bool(self._offers)

    def remember_offer(self, edit: Edit) -> None:
        """Note that the editor was offered an edit, so that `record_applied_offer` can find it."""
        if edit.moves or any(change.is_shared_state for change in edit.changes):
            self._offers.append(edit)

    def record_applied_offer(self) -> None:
        """If the editor has made an offered edit, write that edit's changes to `.vaultdag/`."""
        edit = next((edit for edit in reversed(self._offers) if self._was_applied(edit)), None)
        if edit is None:
            return
        self._offers.clear()  # the others were planned for the vault as it was before this one
        changes = tuple(change for change in edit.changes if change.is_shared_state)
        state_edit = Edit("keep reviews across a rename", changes, snapshots=edit.snapshots)
        # If the ledger has changed since the offer, it is left alone: in doubt, a note is stale.
        with suppress(RefusedError):
            self.workspace.apply(state_edit)
        self.workspace.update(())

    def _was_applied(self, edit: Edit) -> bool:
        """Return whether the editor has made all of an edit's moves, and any of its changes."""
        if edit.moves:
            if not all(self._has_moved(move) for move in edit.moves):
                return False
            # The user may have discarded the edit, and then moved the file in some other way.
            return self._has_text_of(edit) or all(change.is_shared_state for change in edit.changes)
        return any(
            self.index.facts(change.path).checksum == checksum(change.after or b"")
            for change in edit.changes
        )

    def _has_text_of(self, edit: Edit) -> bool:
        """Return whether any file, moved yet or not, has the lines that an edit writes in it."""
        return any(
            self._has_new_lines(path, change)
            for change in edit.changes
            if not change.is_shared_state
            for path in {change.path, edit.moves.path_after(change.path)}
        )

    def _has_new_lines(self, path: str, change: Change) -> bool:
        """Return whether a file has each line that a change adds, whatever else has been typed."""
        try:
            present = _collect_lines(self.index.files.read(path))
        except OSError:
            return False
        before = _collect_lines(change.before)
        return present != before and _collect_lines(change.after) - before <= present

    def _has_moved(self, move: Move) -> bool:
        """Return whether a file or folder is at its new path, and no longer at its old one."""
        if not self.index.has_file(move.new) and move.new not in self.index.folders:
            return False
        # Where the disk ignores letter case, the old spelling still finds the renamed file.
        is_case_change = fold(move.old) == fold(move.new)
        return is_case_change or not os.path.lexists(self.index.files.locate(move.old))


def _collect_lines(data: bytes | None) -> set[bytes]:
    """Return a file's lines as an editor shows them, with no line endings or byte-order mark."""
    return set((data or b"").removeprefix(BOM).splitlines())
