"""Carrying out a plan. Each part is skipped if it is already so, which makes a second try safe."""

import os
import stat
from contextlib import suppress

from vaultdag.edits import atomic
from vaultdag.edits.plan import Change, Move, Plan
from vaultdag.errors import RefusedError, reason
from vaultdag.notes.kinds import folder_of
from vaultdag.vault.discovery import is_outside, is_within


class Disk:
    def __init__(self, root: str) -> None:
        self._root = root
        self._real_root = os.path.realpath(root)

    def check(self, plan: Plan, if_changed: str) -> None:
        """Refuse a plan that could not be carried out whole."""
        for change in plan.changes:
            location = self._writable(change.path)
            if self._read(change.path, location) != change.before:
                raise RefusedError(f"{change.path} {if_changed}")
            # The mode, not os.access: root may write anything, but the owner said not to.
            if change.before is not None and not os.stat(location).st_mode & stat.S_IWUSR:
                raise RefusedError(f"{change.path} is read-only, so nothing was written")
        if plan.move:
            old, new = plan.move.old, plan.move.new
            if not self._exists(old):
                raise RefusedError(f"{old} {if_changed}")
            if self._is_taken(plan.move):
                raise RefusedError(f"{new} already exists, so nothing was moved")
            self._writable(folder_of(old))
            self._writable(folder_of(new))

    def missing_folders(self, plan: Plan) -> list[str]:
        """The folders that the plan will create, deepest first."""
        missing = set()
        created = [change.path for change in plan.changes if change.before is None]
        for path in (*created, *([plan.move.new] if plan.move else [])):
            while (path := folder_of(path)[:-1]) and not os.path.exists(self._locate(path)):
                missing.add(path)
        return sorted(missing, reverse=True)

    def remove_if_empty(self, folders: list[str]) -> None:
        for folder in folders:
            with suppress(OSError):
                os.rmdir(self._locate(folder))

    def apply(self, plan: Plan, *, strict: bool) -> list[str]:
        """A file that someone else has edited is an error if `strict`, else it is left and returned."""
        move = plan.move
        is_moved = move is not None and not self._exists(move.old) and self._exists(move.new)
        left = []
        for change in plan.changes:
            path = move(change.path) if move and is_moved else change.path
            if not self._write(path, change, strict=strict):
                left.append(path)
        if move and not is_moved:
            if self._exists(move.old) and not self._is_taken(move):
                self._move(move)
            elif strict:
                raise RefusedError(f"{move.old} or {move.new} changed while vaultdag was writing")
            else:
                left.append(move.old)
        return left

    def _write(self, path: str, change: Change, *, strict: bool) -> bool:
        location = self._writable(path)

        def refuse_if_edited() -> None:
            if self._read(path, location) != change.before:
                raise RefusedError(f"{path} changed while vaultdag was writing")

        try:
            atomic.discard(atomic.temporary_for(location))
            present = self._read(path, location)
            if present == change.after or (present != change.before and not strict):
                return present == change.after
            if change.after is None:
                refuse_if_edited()
                atomic.discard(location)
            else:
                os.makedirs(os.path.dirname(location), exist_ok=True)
                atomic.replace(location, change.after, last_check=refuse_if_edited)
        except OSError as error:
            raise RefusedError(f"cannot write {path}: {reason(error)}") from None
        return True

    def _move(self, move: Move) -> None:
        try:
            os.makedirs(os.path.dirname(self._locate(move.new)), exist_ok=True)
            atomic.rename(self._locate(move.old), self._locate(move.new))
        except OSError as error:
            raise RefusedError(f"cannot move {move.old}: {reason(error)}") from None

    def _is_taken(self, move: Move) -> bool:
        """On a disk that ignores letter case, the new name can be the old file itself."""
        if not os.path.lexists(self._locate(move.new)):
            return False
        return move.old.lower() != move.new.lower() or self._exists(move.new)

    def _exists(self, path: str) -> bool:
        """Under exactly this name, even where the disk ignores letter case."""
        folder, name = os.path.split(self._locate(path))
        return os.path.isdir(folder) and name in os.listdir(folder)

    def _writable(self, path: str) -> str:
        """Where the bytes really go. Only a path that was named as outside the vault may be."""
        location = os.path.realpath(self._locate(path))
        if not is_outside(path) and not is_within(location, self._real_root):
            raise RefusedError(f"{path} is a link that leaves the vault, so nothing was written")
        return location

    def _locate(self, path: str) -> str:
        return os.path.normpath(os.path.join(self._root, path))

    @staticmethod
    def _read(path: str, location: str) -> bytes | None:
        try:
            with open(location, "rb") as file:
                return file.read()
        except (FileNotFoundError, NotADirectoryError):
            return None
        except OSError as error:
            raise RefusedError(f"cannot read {path}: {reason(error)}") from None
