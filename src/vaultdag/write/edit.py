"""A write, worked out in full before any of it is done."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

from vaultdag.errors import RefusedError
from vaultdag.index.index import Index
from vaultdag.sources.shared_state import STATE_FOLDER
from vaultdag.syntax.facts import Role
from vaultdag.syntax.file_names import PARSED, folder_of
from vaultdag.text import fold
from vaultdag.write.splice import Splice, spliced


class Change(NamedTuple):
    """None stands for a file that does not exist."""

    path: str
    before: bytes | None
    after: bytes | None

    @property
    def is_shared_state(self) -> bool:
        return self.path.startswith(f"{STATE_FOLDER}/")


class Move(NamedTuple):
    old: str
    new: str


class Moves:
    """Files and folders that move together. Called with a path, it gives that path afterwards."""

    def __init__(self, moves: Iterable[tuple[str, str]] = ()) -> None:
        self._new = dict(moves)
        self._folded = {fold(old): new for old, new in self._new.items()}

    def __iter__(self) -> Iterator[Move]:
        return map(Move._make, self._new.items())

    def __len__(self) -> int:
        return len(self._new)

    def __call__(self, path: str) -> str:
        above = self.covers(path)
        return self._new[above] + path[len(above) :] if above else path

    def covers(self, path: str) -> str:
        """The path itself or the folder above it that moves, if any does."""
        while path and path not in self._new:
            path = folder_of(path)[:-1]
        return path

    def pattern(self, text: str) -> str:
        """A folder or a glob, which may be typed in another letter case."""
        above = folder_of(text)[:-1]
        while above and fold(above) not in self._folded:
            above = folder_of(above)[:-1]
        return self._folded[fold(above)] + text[len(above) :] if above else text

    def reversed(self) -> "Moves":
        return Moves((new, old) for old, new in reversed(self._new.items()))


@dataclass(frozen=True)
class Edit:
    """Changes name files by the paths that they have before the move."""

    summary: str
    changes: tuple[Change, ...] = ()
    moves: Moves = field(default_factory=Moves)
    snapshots: tuple[str, ...] = ()  # digests whose text an undo would want again

    def __post_init__(self) -> None:
        object.__setattr__(self, "changes", tuple(c for c in self.changes if c.before != c.after))

    def __bool__(self) -> bool:
        return bool(self.changes or self.moves)

    def then(self, other: "Edit") -> "Edit":
        """Both as one step. The other begins from the contents that this one leaves."""
        changes = {change.path: change for change in self.changes}
        changes |= {c.path: c._replace(before=changes.get(c.path, c).before) for c in other.changes}
        moves, snapshots = self.moves or other.moves, self.snapshots + other.snapshots
        return Edit(self.summary, tuple(changes.values()), moves, snapshots)

    def reversed(self) -> "Edit":
        changes = (
            Change(self.moves(path), after, before)
            for path, before, after in reversed(self.changes)
        )
        return Edit(self.summary, tuple(changes), self.moves.reversed())


def edited(index: Index, path: str, data: bytes, splices: Iterable[Splice]) -> Change:
    """The change that splices make to a note, checked not to break it."""
    if not index.facts(path).is_readable:
        raise RefusedError(
            f"{path} cannot be read, so it is never rewritten: {index.fault(path).text}"
        )
    after = spliced(data, splices)
    if path.lower().endswith(PARSED):
        from vaultdag.syntax.document import Document

        document = Document(after, path)
        if document.has_sound_block and document.properties.block not in data.decode():
            from vaultdag.syntax.yaml12 import disagreement

            if problem := disagreement(document.properties.block, document.properties.items):
                raise RefusedError(
                    f"{path}: the edit would break it ({problem}), so nothing was written"
                )
        for marker in document.markers:
            if marker.role == Role.UNREADABLE or (
                marker.role == Role.INVALID and path not in index.broken
            ):
                raise RefusedError(
                    f"{path}: the edit would break it ({marker.text}), so nothing was written"
                )
    return Change(path, data, after)


def contents_after(changes: Iterable[Change]) -> Mapping[str, bytes | None]:
    return {change.path: change.after for change in changes}
