"""What an editor needs of a live workspace.

An editor makes edits itself, in text that may be unsaved. So the `plan_*` methods here write
nothing, and what an edit changes in `.vaultdag/` is written once the editor has made the rest.
"""

from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from dataclasses import replace
from typing import NamedTuple

from vaultdag.diffs.causes import Cause
from vaultdag.errors import RefusedError, VaultdagError
from vaultdag.findings.finding import Finding
from vaultdag.findings.ignore_comments import plan_silence
from vaultdag.freshness.inputs import ChangeKind
from vaultdag.graph.dag import NodeKind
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
from vaultdag.syntax.file_names import folder_of, with_anchor
from vaultdag.syntax.reduction import Contents
from vaultdag.workspace.modes import LiveWorkspace
from vaultdag.workspace.offers import Offers
from vaultdag.write.edit import Edit, Moves, plan_change

_REVIEW_FOLDERS = (f"{STATE_FOLDER}/", ".neuro-pil/")  # where a ledger or neuro's stamp is kept


class NoteStatus(NamedTuple):
    """A note's state, and the token with which a review covers exactly what that state shows."""

    item: QueueItem
    seen_token: str


class EditorSession:
    """One editor's use of a live workspace, with the edits that it has been offered."""

    def __init__(self, workspace: LiveWorkspace) -> None:
        self.workspace = workspace
        self.offers = Offers(workspace)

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
        linter = self.workspace.view.linter
        rule = linter.rules[finding.rule]
        context = linter.make_context()
        with suppress(VaultdagError):
            for fix in suggest_fixes(rule, context, finding):
                state_changes = plan_state_changes(rule, context, [finding])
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
        if self.offers.is_under_way(moves):
            return None
        refuse_if_any_unreadable(self.index)
        return self._plan_moves(moves)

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
