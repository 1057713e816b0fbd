"""Carrying out a plan. Each part is skipped if it is already so, which makes a second try safe."""

import os
import stat
from contextlib import suppress

from vaultdag.errors import RefusedError
from vaultdag.sources.discovery import is_outside, is_within
from vaultdag.sources.files import Files
from vaultdag.syntax.file_names import folder_of
from vaultdag.text import fold, nfc
from vaultdag.write import atomic
from vaultdag.write.edit import Change, Edit, Move


class Disk:
    def __init__(self, root: str) -> None:
        self._locate = Files(root).locate
        self._real_root = os.path.realpath(root)

    def check(self, plan: Edit, if_changed: str) -> None:
        """Refuse a plan that could not be carried out whole."""
        for change in plan.changes:
            location = self._writable(change.path)
            if self._read(change.path, location) != change.before:
                raise RefusedError(f"{change.path} {if_changed}")
            # The mode, not os.access: root may write anything, but the owner said not to.
            if change.before is not None and not os.stat(location).st_mode & stat.S_IWUSR:
                raise RefusedError(f"{change.path} is read-only, so nothing was written")
        for move in plan.moves:
            if not self._exists(move.old):
                raise RefusedError(f"{move.old} {if_changed}")
            if self._is_taken(move):
                raise RefusedError(f"{move.new} already exists, so nothing was moved")
            self._writable(folder_of(move.old))
            self._writable(folder_of(move.new))

    def missing_folders(self, plan: Edit) -> list[str]:
        """The folders that the plan will create, deepest first."""
        missing = set()
        created = [change.path for change in plan.changes if change.before is None]
        for path in (*created, *(move.new for move in plan.moves)):
            while (path := folder_of(path)[:-1]) and not os.path.exists(self._locate(path)):
                missing.add(path)
        return sorted(missing, reverse=True)

    def remove_if_empty(self, folders: list[str]) -> None:
        for folder in folders:
            with suppress(OSError):
                os.rmdir(self._locate(folder))

    def apply(self, plan: Edit) -> None:
        """The contents first, and then the moves."""
        for change in plan.changes:
            if not self._write(change):
                raise RefusedError(f"{change.path} changed while vaultdag was writing")
        for move in plan.moves:
            if not self._move(move):
                raise RefusedError(f"{move.old} or {move.new} changed while vaultdag was writing")

    def is_applied(self, plan: Edit) -> bool:
        if not all(self._is_moved(move) for move in plan.moves):
            return False
        states = (
            (self._read(path, self._locate(plan.moves(path))), *sides)
            for path, *sides in plan.changes
        )
        # The moves come last, so a file that is neither old nor new was edited after it was written.
        return all(
            now == after or (bool(plan.moves) and now != before) for now, before, after in states
        )

    def take_back(self, plan: Edit) -> list[str]:
        """Undo as much of a plan as was done. Returns the files that someone has edited since."""
        left = [
            move.old
            for move in plan.moves.reversed()
            if not (self._is_moved(move) or self._move(move))
        ]
        undoing = (Change(path, after, before) for path, before, after in reversed(plan.changes))
        return left + [change.path for change in undoing if not self._write(change)]

    def _write(self, change: Change) -> bool:
        """False if the file is neither as it was nor as it should be."""
        path, before, after = change
        location = self._writable(path)

        def refuse_if_edited() -> None:
            if self._read(path, location) != present:
                raise RefusedError(f"{path} changed while vaultdag was writing")

        with RefusedError.for_os_errors(f"cannot write {path}"):
            atomic.discard(atomic.temporary_for(location))
            present = self._read(path, location)
            is_half_written = (
                before and after and present == before + after[len(before) :]
            )  # in place
            if present == after or (present != before and not is_half_written):
                return present == after
            if after is None:
                atomic.discard(location)
            else:
                os.makedirs(os.path.dirname(location), exist_ok=True)
                atomic.replace(location, after, last_check=refuse_if_edited)
        return True

    def _move(self, move: Move) -> bool:
        if not self._exists(move.old) or self._is_taken(move):
            return False
        with RefusedError.for_os_errors(f"cannot move {move.old}"):
            os.makedirs(os.path.dirname(self._locate(move.new)), exist_ok=True)
            atomic.rename(self._locate(move.old), self._locate(move.new))
        return True

    def _is_moved(self, move: Move) -> bool:
        return self._exists(move.new) and not self._exists(move.old)

    def _is_taken(self, move: Move) -> bool:
        """On a disk that ignores letter case, the new name can be the old file itself."""
        if not os.path.lexists(self._locate(move.new)):
            return False
        return fold(move.old) != fold(move.new) or self._exists(move.new)

    def _exists(self, path: str) -> bool:
        """Under exactly this name, even where the disk ignores letter case."""
        folder, name = os.path.split(location := self._locate(path))
        if not os.path.lexists(location):
            return False
        ignores_case = name.swapcase() != name and os.path.lexists(
            os.path.join(folder, name.swapcase())
        )
        return not ignores_case or nfc(name) in map(nfc, os.listdir(folder))

    def _writable(self, path: str) -> str:
        """Where the bytes really go. Only a path that was named as outside the vault may be."""
        location = os.path.realpath(self._locate(path))
        if not is_outside(path) and not is_within(location, self._real_root):
            raise RefusedError(f"{path} is a link that leaves the vault, so nothing was written")
        return location

    @staticmethod
    def _read(path: str, location: str) -> bytes | None:
        absence = suppress(FileNotFoundError, NotADirectoryError)
        with (
            RefusedError.for_os_errors(f"cannot read {path}"),
            absence,
            open(location, "rb") as file,
        ):
            return file.read()
        return None
