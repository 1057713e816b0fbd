"""Carrying out a plan on disk. A part that is already done is skipped, so a second try is safe."""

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
    """Checks, applies and rolls back plans in one vault. Its failures are RefusedErrors."""

    def __init__(self, root: str) -> None:
        self._files = Files(root)
        self._real_root = os.path.realpath(root)

    def check(self, plan: Edit, if_changed: str) -> None:
        """Raise RefusedError if a plan could not be carried out whole.

        `if_changed` is what to say, after its path, of a file that is not as the plan expects.
        """
        for change in plan.changes:
            if _read(change.path, self.resolve_for_writing(change.path)) != change.before:
                raise RefusedError(f"{change.path} {if_changed}")
            self.check_writable(change.path)
        for move in plan.moves:
            if not self._exists(move.old):
                raise RefusedError(f"{move.old} {if_changed}")
            if self._is_destination_taken(move):
                raise RefusedError(f"{move.new} already exists, so nothing was moved")
            self.resolve_for_writing(folder_of(move.old))
            self.resolve_for_writing(folder_of(move.new))

    def check_writable(self, path: str) -> None:
        """Raise RefusedError if a file is read-only, or a symlink leads it out of the vault."""
        location = self.resolve_for_writing(path)
        if os.path.exists(location) and _is_read_only(location):
            raise RefusedError(f"{path} is read-only, so nothing was written")

    def list_missing_folders(self, plan: Edit) -> list[str]:
        """Return the folders that a plan will have to create, deepest first."""
        new_paths = [change.path for change in plan.changes if change.before is None]
        new_paths += [move.new for move in plan.moves]
        missing = set()
        for path in new_paths:
            folder = folder_of(path).removesuffix("/")
            while folder and not os.path.exists(self._files.locate(folder)):
                missing.add(folder)
                folder = folder_of(folder).removesuffix("/")
        return sorted(missing, reverse=True)

    def hash_contents(self, path: str) -> str:
        """Return a hash of a file, or of the files in a folder, that a move leaves as it is.

        Dot files in a folder are left out, since a file manager may add its own.
        """
        import hashlib  # slow to import

        top = self._files.locate(path)
        locations = [top]
        if not os.path.islink(top):
            for folder, _, names in os.walk(top):
                locations += [os.path.join(folder, name) for name in names if name[0] != "."]

        digest = hashlib.sha256()
        for location in sorted(locations):
            digest.update(os.fsencode(nfc(location.removeprefix(top))) + b"\0")
            with suppress(OSError):  # What cannot be read is known by its name alone.
                if os.path.islink(location):
                    digest.update(os.fsencode(os.readlink(location)))
                elif os.path.isfile(location):
                    with open(location, "rb") as file:
                        digest.update(hashlib.file_digest(file, "sha256").digest())
        return digest.hexdigest()

    def remove_if_empty(self, folders: list[str]) -> None:
        """Remove each of these folders, in order, unless something is in it."""
        for folder in folders:
            with suppress(OSError):
                os.rmdir(self._files.locate(folder))

    def apply(self, plan: Edit) -> None:
        """Write a plan's changes, and then make its moves.

        Raise RefusedError, leaving the plan partly done, if a file is not as the plan expects.
        """
        for change in plan.changes:
            if not self._try_to_write(change):
                raise RefusedError(f"{change.path} changed while vaultdag was writing")
        for move in plan.moves:
            if not self._try_to_move(move):
                raise RefusedError(f"{move.old} or {move.new} changed while vaultdag was writing")

    def is_applied(self, plan: Edit) -> bool:
        """Return whether all of a plan has been carried out."""
        if not all(self._is_moved(move) for move in plan.moves):
            return False
        for change in plan.changes:
            present = _read(change.path, self._files.locate(plan.moves.path_after(change.path)))
            # Moves come last. If they were made, then a file that is neither old nor new was
            # written, and someone has edited it since.
            is_edited_since = bool(plan.moves) and present != change.before
            if present != change.after and not is_edited_since:
                return False
        return True

    def roll_back(self, plan: Edit) -> list[str]:
        """Undo as much of a plan as was done.

        Return the paths that were left alone, because someone has changed them since.
        """
        left_alone = []
        for move in plan.moves.reversed():
            if not self._is_moved(move) and not self._try_to_move(move):
                left_alone.append(move.old)
        for change in reversed(plan.changes):
            if not self._try_to_write(Change(change.path, change.after, change.before)):
                left_alone.append(change.path)
        return left_alone

    def _try_to_write(self, change: Change) -> bool:
        """Give a file its new content. Return False if it has neither the old nor the new."""
        location = self.resolve_for_writing(change.path)
        with RefusedError.for_os_errors(f"cannot write {change.path}"):
            atomic.discard(atomic.temporary_location_of(location))
            present = _read(change.path, location)
            if present == change.after:
                return True
            if present != change.before and not _is_half_written(present, change):
                return False

            def refuse_if_edited() -> None:
                if _read(change.path, location) != present:
                    raise RefusedError(f"{change.path} changed while vaultdag was writing")

            if change.after is None:
                atomic.discard(location)
            else:
                os.makedirs(os.path.dirname(location), exist_ok=True)
                atomic.replace(
                    location,
                    change.after,
                    private=change.is_private,
                    before_replace=refuse_if_edited,
                )
        return True

    def _try_to_move(self, move: Move) -> bool:
        """Make a move. Return False if its file is missing, or its destination is taken."""
        if not self._exists(move.old) or self._is_destination_taken(move):
            return False
        destination = self._files.locate(move.new)
        with RefusedError.for_os_errors(f"cannot move {move.old}"):
            os.makedirs(os.path.dirname(destination), exist_ok=True)
            atomic.rename(self._files.locate(move.old), destination)
        return True

    def _is_moved(self, move: Move) -> bool:
        """Return whether a move has been made already."""
        return self._exists(move.new) and not self._exists(move.old)

    def _is_destination_taken(self, move: Move) -> bool:
        """Return whether another file is where a move leads.

        On a disk that ignores letter case, what is there can be the moving file itself.
        """
        if not os.path.lexists(self._files.locate(move.new)):
            return False
        return fold(move.old) != fold(move.new) or self._exists(move.new)

    def _exists(self, path: str) -> bool:
        """Return whether a file has exactly this name, even on a disk that ignores letter case."""
        location = self._files.locate(path)
        if not os.path.lexists(location):
            return False
        folder, name = os.path.split(location)
        other_case = name.swapcase()
        may_ignore_case = other_case != name and os.path.lexists(os.path.join(folder, other_case))
        if not may_ignore_case:
            return True
        return any(nfc(listed) == nfc(name) for listed in os.listdir(folder))

    def resolve_for_writing(self, path: str) -> str:
        """Return the real location of a path, with symlinks followed.

        Raise RefusedError if it is outside the vault, unless the path itself says so with `../`.
        """
        location = os.path.realpath(self._files.locate(path))
        if not is_outside(path) and not is_within(location, self._real_root):
            raise RefusedError(f"{path} is a link that leaves the vault, so nothing was written")
        return location


def _read(path: str, location: str) -> bytes | None:
    """Return the bytes at a location, or None if no file is there. An error names `path`."""
    with RefusedError.for_os_errors(f"cannot read {path}"):
        try:
            with open(location, "rb") as file:
                return file.read()
        except (FileNotFoundError, NotADirectoryError):
            return None


def _is_read_only(location: str) -> bool:
    """Return whether a file's mode forbids its owner to write it.

    `os.access` would not do: root may write anything, but the owner has said not to.
    """
    return not os.stat(location).st_mode & stat.S_IWUSR


def _is_half_written(present: bytes | None, undoing: Change) -> bool:
    """Return whether a file was left untruncated by the killed write that a change undoes.

    A write in place leaves its own content followed by the end of the longer, older content.
    """
    written = undoing.before
    older = undoing.after
    if not written or not older:
        return False
    return present == written + older[len(written) :]
