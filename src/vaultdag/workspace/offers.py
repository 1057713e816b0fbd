"""The edits that an editor is offered, which it may make at once, later, or never."""

import os
from collections import deque
from collections.abc import Container
from contextlib import suppress
from dataclasses import replace

from vaultdag.errors import RefusedError
from vaultdag.groups import group_by_key
from vaultdag.index.index import Index
from vaultdag.syntax.facts import checksum
from vaultdag.syntax.file_names import folder_of
from vaultdag.syntax.positions import BOM
from vaultdag.text import fold
from vaultdag.workspace.modes import LiveWorkspace
from vaultdag.write.disk import Disk
from vaultdag.write.edit import Change, Edit, Move, Moves

_MAX_OFFERS = 20


class Offers:
    """The latest offers that have something to record in `.vaultdag/` once they are made."""

    def __init__(self, workspace: LiveWorkspace) -> None:
        self._workspace = workspace
        self._offers: deque[Edit] = deque(maxlen=_MAX_OFFERS)

    @property
    def _index(self) -> Index:
        return self._workspace.index

    def __bool__(self) -> bool:
        """Return whether the editor has been offered an edit that has not yet been recorded."""
        return bool(self._offers)

    def remember(self, edit: Edit) -> None:
        """Note that the editor was offered an edit, so that `record_applied` can find it."""
        if edit.moves or any(change.is_shared_state for change in edit.changes):
            self._offers.append(edit)

    def record_applied(self) -> None:
        """If the editor has made an offered edit, write that edit's changes to `.vaultdag/`."""
        edit = next((edit for edit in reversed(self._offers) if self._was_applied(edit)), None)
        if edit is None:
            return
        self._offers.clear()  # the others were planned for the vault as it was before this one
        changes = tuple(change for change in edit.changes if change.is_shared_state)
        state_edit = Edit("keep reviews across a rename", changes, snapshots=edit.snapshots)
        # If the ledger has changed since the offer, it is left alone: in doubt, a note is stale.
        with suppress(RefusedError):
            self._workspace.apply(state_edit)
        self._workspace.update(())

    def is_under_way(self, moves: Moves) -> bool:
        """Return whether the editor was offered these moves, and has made the edits for them."""
        return any(
            list(offer.moves) == list(moves) and self._has_text_of(offer) for offer in self._offers
        )

    def check_rename(self, edit: Edit, open_paths: Container[str]) -> Edit:
        """Return an edit with one change for each real file, however many names lead to it.

        Raise RefusedError where `mv` would, as for a file that a symlink puts outside the vault.
        """
        disk = Disk(self._workspace.root)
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
        location = os.path.realpath(self._index.files.locate(path))
        with suppress(OSError):  # an unsaved file may not be on disk yet
            status = os.stat(location)
            if status.st_nlink > 1:
                return f"{status.st_dev}:{status.st_ino}"
        return location

    def _choose_change(self, changes: list[Change], open_paths: Container[str]) -> Change:
        """Return one of the changes to one file: under the name that is open, or else its own.

        Raise RefusedError if they disagree, other than by text that is unsaved under one name.
        """
        opened = [change for change in changes if change.path in open_paths]
        chosen = min(opened or changes, key=lambda change: change.path in self._index.symlinks)
        for other in changes:
            must_agree = other in opened or other.before == chosen.before
            if must_agree and other.after != chosen.after:
                raise RefusedError(
                    f"{chosen.path} and {other.path} are one file, but need different edits, "
                    "so nothing was renamed"
                )
        return chosen

    def _was_applied(self, edit: Edit) -> bool:
        """Return whether the editor has made all of an edit's moves, and any of its changes."""
        if edit.moves:
            if not all(self._has_moved(move) for move in edit.moves):
                return False
            # The user may have discarded the edit, and then moved the file in some other way.
            return self._has_text_of(edit) or all(change.is_shared_state for change in edit.changes)
        return any(
            self._index.facts(change.path).checksum == checksum(change.after or b"")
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
            present = _collect_lines(self._index.files.read(path))
        except OSError:
            return False
        before = _collect_lines(change.before)
        return present != before and _collect_lines(change.after) - before <= present

    def _has_moved(self, move: Move) -> bool:
        """Return whether a file or folder is at its new path, and no longer at its old one."""
        if not self._index.has_file(move.new) and move.new not in self._index.folders:
            return False
        # Where the disk ignores letter case, the old spelling still finds the renamed file.
        is_case_change = fold(move.old) == fold(move.new)
        return is_case_change or not os.path.lexists(self._index.files.locate(move.old))


def _collect_lines(data: bytes | None) -> set[bytes]:
    """Return a file's lines as an editor shows them, with no line endings or byte-order mark."""
    return set((data or b"").removeprefix(BOM).splitlines())
