"""The references that match nothing in the vault, and what each was probably meant to name."""

import re
from collections.abc import Collection
from functools import cached_property
from typing import NamedTuple

from vaultdag.groups import group_by_key
from vaultdag.index.index import Index
from vaultdag.index.near_miss import NearMissKind, find_typos
from vaultdag.index.terms import HasProperty, Trait, stem
from vaultdag.references.reference import Kind, Reference
from vaultdag.references.targets import find_target, spell_target
from vaultdag.sources.renames import MoveHistory
from vaultdag.sources.sorted_names import SortedNames
from vaultdag.syntax.file_names import folder_of, folders_above, name_of
from vaultdag.text import fold

_MOST_SUGGESTIONS = 5
_SHORTEST_SINGULAR = 3  # `a` is no slip for `as`
_SEPARATORS = re.compile(r"[-_ ]")


class Miss(NamedTuple):
    """A reference that matches nothing."""

    suggestions: list[str]  # names that would match in its place, the likeliest first
    has_moved: bool = False  # whether git or the ledger knows that they are where it went


class MissFinder:
    """Judges references against one state of the index. Each list of names is made on first use."""

    def __init__(self, index: Index) -> None:
        self._index = index
        self._misses: dict[tuple[Kind, str, str, str], Miss | None] = {}

    def find(self, reference: Reference, source: str, moves: MoveHistory) -> Miss | None:
        """Return what is known of a reference in `source` that matches nothing, or else None."""
        key = (reference.kind, reference.name, reference.after, folder_of(source))
        if key not in self._misses:
            self._misses[key] = self._judge(reference, source, moves)
        return self._misses[key]

    def _judge(self, reference: Reference, source: str, moves: MoveHistory) -> Miss | None:
        """Do as `find` does, without remembering the answer."""
        name = fold(reference.name)
        if reference.kind is Kind.TAG:
            return None if name in self._tags else Miss(_find_near_paths(name, self._tags))
        if reference.kind is Kind.PROPERTY:
            return self._judge_property(name)
        if self._matches_a_path(reference, source):
            return None

        def spell(paths: list[str]) -> list[str]:
            names = (spell_target(self._index, reference, path, source) for path in paths)
            return list(dict.fromkeys(names))[:_MOST_SUGGESTIONS]

        if moved := self._follow_moves(reference, moves):
            return Miss(spell(moved), has_moved=True)
        # Notes can link to one that is not written yet, and a query finds them by it.
        if reference.kind is Kind.LINK and stem(name) in self._linked_stems:
            return None
        return Miss(spell(self._guess_paths(reference)))

    def _judge_property(self, name: str) -> Miss | None:
        """Judge the folded name of a property. One that has a type in Obsidian is no typo."""
        names = self._property_names
        if name in names:
            return None
        if name in self._index.obsidian.types:
            return Miss([])
        return Miss([self._spell_property(names[near]) for near in _find_near_words(name, names)])

    def _spell_property(self, lower_name: str) -> str:
        """Return a property's name in the letter case of the first note that has it."""
        path = min(self._index.files_with(HasProperty(lower_name)))
        key, _ = self._index.facts(path).properties.find_pairs(lower_name)[0]
        return key.text

    def _matches_a_path(self, reference: Reference, source: str) -> bool:
        """Return whether any file or folder fits a reference, even if several do."""
        index = self._index
        name = fold(reference.name)
        if reference.kind is Kind.PATH_START and not reference.after:
            return name in self._folders or bool(index.names.folded_paths.find_by_prefix(name))
        if reference.kind is Kind.FILE_NAME:
            return bool(index.namesakes([name]) or self._file_names.find_by_prefix(f"{name}."))
        return find_target(index, reference, source) is not None

    def _follow_moves(self, reference: Reference, moves: MoveHistory) -> list[str]:
        """Return the files or `folders/` to which what a reference named is known to have gone."""
        found = set()
        if reference.kind in (Kind.FOLDER, Kind.PATH_START, Kind.SOURCE):
            depth = reference.name.count("/") + 1
            for former in moves.find_former_paths_under(f"{reference.name}/"):
                *_, inside = former.split("/", depth)
                present = self._find_present_path(former, moves)
                if present and present.endswith(f"/{inside}"):
                    found.add(present.removesuffix(inside))
        if not found and reference.kind not in (Kind.FOLDER, Kind.PATH_START):
            for former in moves.find_former_paths(reference.name):
                if present := self._find_present_path(former, moves):
                    found.add(present)
        return sorted(found)

    def _find_present_path(self, former: str, moves: MoveHistory) -> str | None:
        """Return where the file from a former path is now, if it is still in the vault."""
        later_paths = moves.find_later_paths(former)
        return self._index.resolver.file_at(later_paths[-1]) if later_paths else None

    def _guess_paths(self, reference: Reference) -> list[str]:
        """Return the files or `folders/` whose names are near a reference's."""
        name = fold(reference.name)
        is_folder = reference.kind in (Kind.FOLDER, Kind.PATH_START)
        if is_folder or reference.kind is Kind.SOURCE:
            folders = _find_near_paths(name, self._folders)
            folders += self._folders_by_name.get(name_of(name), [])
            if folders or is_folder:
                return [f"{folder}/" for folder in folders]
        if reference.kind is Kind.PATH and (namesakes := self._index.resolver.candidates(name)):
            return namesakes
        near_miss = self._index.names.near_miss(reference.name)
        if near_miss is None:
            return []
        # `FROM "Books"` beside a note of that name is more likely a folder that is yet to be made.
        is_namesake = near_miss.kind is NearMissKind.NAMESAKE
        return near_miss.paths if is_namesake or reference.kind is not Kind.SOURCE else []

    @cached_property
    def _tags(self) -> dict[str, str]:
        """Each tag, and each that one is nested in, by its folded name."""
        names = {
            parent.removesuffix("/")
            for tag in self._index.notes_by_tag()
            for parent in folders_above(f"{tag}/x")
        }
        return {fold(name): name for name in sorted(names) if name}

    @cached_property
    def _folders(self) -> dict[str, str]:
        """Each folder, by its folded path."""
        return {fold(folder): folder for folder in sorted(self._index.folders)}

    @cached_property
    def _folders_by_name(self) -> dict[str, list[str]]:
        """The folders, by their folded names."""
        return group_by_key((name_of(folded), path) for folded, path in self._folders.items())

    @cached_property
    def _property_names(self) -> dict[str, str]:
        """The lower-case name of each property that some note has, by its folded name."""
        return {fold(name): name for name in sorted(self._index.list_property_names()) if name}

    @cached_property
    def _file_names(self) -> SortedNames:
        """The folded name of each file, with its extension."""
        return SortedNames(set(self._index.resolver.file_names))

    @cached_property
    def _linked_stems(self) -> set[str]:
        """The stem of every link in the files that have a broken one."""
        paths = self._index.files_with(Trait.HAS_BROKEN_LINK)
        return {stem(target) for path in paths for target in self._index.facts(path).targets}


def _find_near_paths(path: str, known: dict[str, str]) -> list[str]:
    """Return the known folders or tags that differ from a folded one by a slip in one segment.

    Segments are compared alone, so that `priority/a` is not taken for `priority/b`.
    """
    parent = ""
    for segment in path.split("/"):
        if parent + segment not in known:
            rest = path.removeprefix(parent + segment)
            siblings = [name_of(other) for other in known if folder_of(other) == parent]
            guesses = [parent + word + rest for word in _find_near_words(segment, siblings)]
            return [known[guess] for guess in guesses if guess in known]
        parent += f"{segment}/"
    return []


def _find_near_words(word: str, known: Collection[str]) -> list[str]:
    """Return the known words that are a typo away from a folded one, or another form of it."""
    plain = _simplify(word)
    forms = sorted(other for other in known if _simplify(other) == plain)
    near = dict.fromkeys([*forms, *find_typos(word, SortedNames(set(known)))])
    return list(near)[:_MOST_SUGGESTIONS]


def _simplify(word: str) -> str:
    """Return a word without its dashes, underscores and spaces, or the `s` of a plural."""
    joined = _SEPARATORS.sub("", word) if not any(map(str.isdigit, word)) else word
    return joined.removesuffix("s") if len(joined) > _SHORTEST_SINGULAR else joined
