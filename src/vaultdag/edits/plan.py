"""A write, worked out in full before any of it is done."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import NamedTuple

from vaultdag.edits.splice import Splice, spliced
from vaultdag.errors import RefusedError
from vaultdag.notes.facts import Role
from vaultdag.notes.kinds import PARSED
from vaultdag.vault.discovery import is_under
from vaultdag.vault.vault import UNREADABLE_ROLES, Vault


class Change(NamedTuple):
    """None stands for a file that does not exist."""

    path: str
    before: bytes | None
    after: bytes | None


@dataclass(frozen=True)
class Move:
    old: str
    new: str

    def __call__(self, path: str) -> str:
        return self.new + path[len(self.old) :] if is_under(path, self.old) else path


@dataclass(frozen=True)
class Plan:
    """Changes name files by the paths that they have before the move."""

    summary: str
    changes: tuple[Change, ...] = ()
    move: Move | None = None
    snapshots: tuple[str, ...] = ()  # digests whose text an undo would want again

    def __post_init__(self) -> None:
        object.__setattr__(self, "changes", tuple(c for c in self.changes if c.before != c.after))

    def __bool__(self) -> bool:
        return bool(self.changes or self.move)

    def reversed(self) -> "Plan":
        moved = self.move or str
        changes = tuple(Change(moved(path), after, before) for path, before, after in reversed(self.changes))
        return Plan(self.summary, changes, self.move and Move(self.move.new, self.move.old))


def edited(vault: Vault, path: str, data: bytes, splices: Iterable[Splice]) -> Change:
    """The change that splices make to a note, checked not to break it."""
    if vault.is_unreadable(path):
        raise RefusedError(f"{path} cannot be read, so it is never rewritten: {vault.broken[path].text}")
    after = spliced(data, splices)
    if path.lower().endswith(PARSED):
        from vaultdag.notes.parse import Document

        for mark in Document(after, path, vault.config.dialect).marks:
            if mark.role in UNREADABLE_ROLES or (mark.role == Role.INVALID and path not in vault.broken):
                raise RefusedError(f"{path}: the edit would break it ({mark.text}), so nothing was written")
    return Change(path, data, after)


def contents_after(changes: Iterable[Change]) -> Mapping[str, bytes]:
    return {change.path: change.after for change in changes if change.after is not None}
