"""Putting files in the vault's trash."""

import posixpath
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import count

from vaultdag.errors import RefusedError
from vaultdag.index.index import Index
from vaultdag.index.links import links_in
from vaultdag.index.terms import Trait
from vaultdag.refactor.anchors import referring
from vaultdag.refactor.destination import existing, files_moved, refuse_broken_symlinks
from vaultdag.refactor.mentions import Mention
from vaultdag.syntax.facts import Flag
from vaultdag.syntax.file_names import MEDIA, folder_of, is_mention, name_of
from vaultdag.text import fold, listed
from vaultdag.write.edit import Edit, Move, Moves

TRASH = ".trash"


@dataclass(frozen=True)
class Removed:
    moves: tuple[Move, ...]
    dependents: tuple[Mention, ...]  # what still links to them, or reads them


class StillUsedError(RefusedError):
    def __init__(self, name: str, dependents: Sequence[Mention]) -> None:
        users = listed(list(dict.fromkeys(found.path for found in dependents)))
        super().__init__(
            f"nothing was removed: {name} is still used by {users}; relink it, or give --force"
        )
        self.dependents = dependents


def plan_remove(index: Index, paths: Sequence[str], *, force: bool) -> tuple[Edit, Removed]:
    olds = list(dict.fromkeys(existing(index, path) for path in paths))
    inside = Moves((old, old) for old in olds)
    olds = [old for old in olds if not inside.covers(folder_of(old)[:-1])]
    taken: set[str] = set()
    moves = Moves((old, _place_in_trash(index, old, taken)) for old in olds)
    dependents = _dependents(index, moves)
    name = listed(olds)
    if dependents and not force:
        raise StillUsedError(name, dependents)
    if not force:
        refuse_broken_symlinks(index, moves)
    return Edit(f"remove {name}", (), moves), Removed(tuple(moves), tuple(dependents))


def _place_in_trash(index: Index, path: str, taken: set[str]) -> str:
    """As in Obsidian, the trash has no folders of its own, and a number keeps namesakes apart."""
    name, ending = (
        posixpath.splitext(name_of(path)) if path in index.signatures else (name_of(path), "")
    )
    places = (f"{TRASH}/{name}{f' {number}' * (number > 1)}{ending}" for number in count(1))
    place = next(
        place for place in places if fold(place) not in taken and not index.files.exists(place)
    )
    taken.add(fold(place))
    return place


def _dependents(index: Index, moves: Moves) -> list[Mention]:
    files = files_moved(index, moves)
    found = [
        Mention(source, link.line, "embed" if link.flags & Flag.EMBED else "link")
        for source in referring(index, files)
        for _, link, path in links_in(index, source, without=Flag.UNUSED, inputs=False)
        if path in files and source not in index.reports
    ]
    read = {*files, *(pattern for path in files for pattern in index.globs_over(path))}
    for reader in index.listers.of_any(read):
        found += [
            Mention(reader, one.line, "input") for one in index.entries(reader) if one.path in read
        ]
    if names := tuple(fold(name_of(path)) for path in files if path.lower().endswith(MEDIA)):
        linking = {mention.path for mention in found}
        for note in index.filed.of(Trait.MENTIONING) - linking - index.reports:
            found += [Mention(note, 1, "mention")] * _shows_one(index, note, names)
    return sorted({mention for mention in found if mention.path not in files})


def _shows_one(index: Index, note: str, names: tuple[str, ...]) -> bool:
    """Whether it names an attachment in HTML or a plain property, and does not link to a namesake."""
    facts = index.facts(note)
    unlinked = set(names) - {fold(name_of(target)) for target in facts.targets}
    texts = (text for text in facts.mentions if text.endswith(names))
    return any(is_mention(text, name) for text in texts for name in unlinked)
