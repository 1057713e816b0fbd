"""A write, worked out in full before any of it is done."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

from vaultdag.errors import RefusedError
from vaultdag.index.index import Index
from vaultdag.sources.shared_state import STATE_FOLDER
from vaultdag.syntax.facts import MarkerRole
from vaultdag.syntax.file_names import PARSED_ENDINGS, folder_of
from vaultdag.text import fold
from vaultdag.write.splice import Splice, apply_splices


class Change(NamedTuple):
    """One file's whole content before and after an edit. None stands for no file."""

    path: str
    before: bytes | None
    after: bytes | None
    is_private: bool = False  # whether to leave the file readable by this user alone

    @property
    def is_shared_state(self) -> bool:
        """Whether the file is one of vaultdag's own, in .vaultdag/."""
        return self.path.startswith(f"{STATE_FOLDER}/")


class Move(NamedTuple):
    """The old and the new path of a file, or of a folder without its final slash."""

    old: str
    new: str


class Moves:
    """Files and folders that move together, given as pairs of old and new path."""

    def __init__(self, moves: Iterable[tuple[str, str]] = ()) -> None:
        self._new_by_old = dict(moves)
        self._new_by_folded_old = {fold(old): new for old, new in self._new_by_old.items()}

    def __iter__(self) -> Iterator[Move]:
        return (Move(old, new) for old, new in self._new_by_old.items())

    def __len__(self) -> int:
        return len(self._new_by_old)

    def path_after(self, path: str) -> str:
        """Return the path that a file or folder has after the moves, which may be the same."""
        moving = self.find_moving_part(path)
        if moving is None:
            return path
        return self._new_by_old[moving] + path.removeprefix(moving)

    def pattern_after(self, pattern: str) -> str:
        """Return a glob or a `folder/` as it must be written after the moves.

        Unlike a path, it may be typed in another letter case than the folder that moves.
        """
        folder = _parent_of(pattern)
        while folder:
            if fold(folder) in self._new_by_folded_old:
                return self._new_by_folded_old[fold(folder)] + pattern.removeprefix(folder)
            folder = _parent_of(folder)
        return pattern

    def find_moving_part(self, path: str) -> str | None:
        """Return the path itself if it moves, else the nearest folder above it that does."""
        while path:
            if path in self._new_by_old:
                return path
            path = _parent_of(path)
        return None

    def combine(self, other: "Moves") -> "Moves":
        """Return these moves and some others, to be made together.

        Raise ValueError if the two touch the same path, since their order would then matter.
        """
        for first, second in ((self, other), (other, self)):
            touched = Moves((path, path) for move in first for path in move)
            for move in second:
                if touched.find_moving_part(move.old) or touched.find_moving_part(move.new):
                    raise ValueError(f"the move of {move.old} depends on another in the same step")
        return Moves([*self, *other])

    def reversed(self) -> "Moves":
        """Return the moves that undo these."""
        return Moves((new, old) for old, new in reversed(self._new_by_old.items()))


@dataclass(frozen=True)
class Edit:
    """A plan for one step that can be undone: files to change, and then files to move.

    Changes name files by the paths that they have before the moves. A change that changes nothing
    is dropped, and an edit with nothing to do is false.
    """

    summary: str  # what it does, as `undo` reports it: "move A.md to B.md"
    changes: tuple[Change, ...] = ()
    moves: Moves = field(default_factory=Moves)
    snapshots: tuple[str, ...] = ()  # the digests whose text would be needed again after an undo

    def __post_init__(self) -> None:
        real_changes = tuple(change for change in self.changes if change.before != change.after)
        object.__setattr__(self, "changes", real_changes)  # the class is frozen

    def __bool__(self) -> bool:
        return bool(self.changes or self.moves)

    def then(self, other: "Edit") -> "Edit":
        """Return this edit and another as one step, under this one's summary.

        The other begins from the contents that this one leaves, at the paths before any move.
        Raise ValueError if both move files, and those moves touch the same path.
        """
        own = {change.path: change for change in self.changes}
        combined = dict(own)
        for change in other.changes:
            first = own.get(change.path, change)
            combined[change.path] = change._replace(before=first.before)
        return Edit(
            summary=self.summary,
            changes=tuple(combined.values()),
            moves=self.moves.combine(other.moves),
            snapshots=self.snapshots + other.snapshots,
        )

    def reversed(self) -> "Edit":
        """Return the edit that undoes this one."""
        changes = tuple(
            Change(self.moves.path_after(change.path), before=change.after, after=change.before)
            for change in reversed(self.changes)
        )
        return Edit(self.summary, changes, self.moves.reversed())


def plan_change(index: Index, path: str, data: bytes, splices: Iterable[Splice]) -> Change:
    """Return the change that splices make to a file whose content is `data`.

    Raise RefusedError if the file cannot be read, or if the change would break it.
    """
    if not index.facts(path).is_readable:
        fault = index.fault_of(path)
        raise RefusedError(f"{path} cannot be read, so it is never rewritten: {fault.text}")
    after = apply_splices(data, splices)
    if path.lower().endswith(PARSED_ENDINGS):
        problem = _find_breakage(path, data, after, was_broken=path in index.broken)
        if problem is not None:
            raise RefusedError(
                f"{path}: the edit would break it ({problem}), so nothing was written"
            )
    return Change(path, data, after)


def contents_after(changes: Iterable[Change]) -> Mapping[str, bytes | None]:
    """Return the content that each changed file is left with, by path. None stands for deleted."""
    return {change.path: change.after for change in changes}


def _find_breakage(path: str, before: bytes, after: bytes, *, was_broken: bool) -> str | None:
    """Parse a file's new content, and return what the edit has broken in it, if anything."""
    from vaultdag.syntax.document import Document  # the parsers are slow to import

    document = Document(after, path)
    if document.has_valid_properties and document.properties.block not in before.decode():
        from vaultdag.syntax.yaml12 import find_disagreement  # ruamel.yaml is slow to import

        problem = find_disagreement(document.properties)
        if problem:
            return problem
    for marker in document.markers:
        is_newly_invalid = marker.role is MarkerRole.INVALID and not was_broken
        if marker.role is MarkerRole.UNREADABLE or is_newly_invalid:
            return marker.text
    return None


def _parent_of(path: str) -> str:
    """Return the folder that holds a path, without its final slash. The root is empty."""
    return folder_of(path).removesuffix("/")
