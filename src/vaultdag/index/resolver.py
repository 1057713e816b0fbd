"""Finds the file that a link's target names, as Obsidian does, and spells targets for new links."""

import posixpath
from collections.abc import Collection, Iterable, Mapping
from typing import NamedTuple

from vaultdag.groups import group_by_key
from vaultdag.sources.discovery import is_outside
from vaultdag.sources.obsidian import LinkFormat
from vaultdag.sources.sorted_names import SortedNames
from vaultdag.sources.walk import walk_order
from vaultdag.syntax.facts import Link, LinkFlag
from vaultdag.syntax.file_names import folder_of, is_note, name_of, without_md
from vaultdag.text import fold, normalize_name

_RELATIVE_STARTS = ("./", "../")


class ResolvedTargets(NamedTuple):
    """What all the links in one file lead to."""

    paths: set[str]
    has_broken: bool  # some target names no file
    has_ambiguous: bool  # some target could as well name another file


class _Choice:
    """Several files that one target could name.

    Those beneath the linking note's folder are preferred, and among them the shortest path wins.
    """

    def __init__(self, paths: list[str]) -> None:
        self._shortest: dict[str, list[str]] = {}  # the best two beneath each folded folder
        for path in sorted(paths, key=lambda path: (len(path), path)):
            folder = fold(path)
            while folder:
                folder = _parent_of(folder)
                shortest = self._shortest.setdefault(folder, [])
                if len(shortest) < 2:
                    shortest.append(path)

    def rank(self, source: str) -> list[str]:
        """Return the file that wins for a link in `source`, and then the runner-up, if any."""
        return self._shortest.get(fold(folder_of(source))) or self._shortest[""]


class _Namesakes(NamedTuple):
    """The files that share one name, arranged to be found by the end of their path."""

    by_folded_path: dict[str, list[str]]  # only a case-sensitive disk has several at one path
    folded_paths: SortedNames


class Resolver:
    """Resolves links among a fixed set of files. Each distinct target is worked out only once.

    Throughout, `source` is the path of the file that holds the link.
    """

    def __init__(self, paths_by_name: Mapping[str, Collection[str]]) -> None:
        """Take the paths of the files, grouped by their folded file name."""
        self._paths_by_name = paths_by_name
        self._answers: dict[str, str | _Choice | None] = {}
        self._namesakes: dict[str, _Namesakes] = {}

    @classmethod
    def from_paths(cls, paths: Iterable[str]) -> "Resolver":
        """Return a resolver for a vault that has just these files."""
        return cls(group_by_key((fold(name_of(path)), path) for path in paths))

    # From a target to a file

    def resolve(self, target: str, source: str) -> str | None:
        """Return the file that a target names, or None if the link is broken."""
        answer = self._look_up(target, source)
        return answer.rank(source)[0] if isinstance(answer, _Choice) else answer

    def resolve_all(self, targets: Iterable[str], source: str) -> ResolvedTargets:
        """Return the files that some targets name, and whether any is broken or ambiguous."""
        paths = set()
        has_broken = False
        has_ambiguous = False
        for target in targets:
            answer = self._look_up(target, source)
            if isinstance(answer, str):
                paths.add(answer)
            elif answer is None:
                has_broken = True
            else:
                winner, *others = answer.rank(source)
                paths.add(winner)
                if others:
                    has_ambiguous = True
        return ResolvedTargets(paths, has_broken, has_ambiguous)

    def resolve_past(self, target: str, source: str) -> str | None:
        """Return the file that a target would name if the file `source` were not there."""
        path = self.resolve(target, source)
        if path != source:
            return path
        others = set(self.candidates(target)) - {source}
        return Resolver.from_paths(others).resolve(target, source)

    def runner_up(self, target: str, source: str) -> str | None:
        """Return the file that loses to the chosen one only by the length of its path, if any."""
        answer = self._look_up(target, source)
        if not isinstance(answer, _Choice):
            return None
        _, *others = answer.rank(source)
        return others[0] if others else None

    # Finding files by name

    @property
    def file_names(self) -> Iterable[str]:
        """The folded name of every file, each once."""
        return self._paths_by_name.keys()

    def files_named(self, folded_name: str) -> Collection[str]:
        """Return the files that have a name, which is given folded and with its extension."""
        return self._paths_by_name.get(folded_name, ())

    def candidates(self, target: str) -> list[str]:
        """Return the files that are named like a target's last segment, in whatever folder."""
        name = fold(name_of(target))
        if "." not in name or name not in self._paths_by_name:
            name += ".md"
        return sorted(self.files_named(name), key=walk_order)

    def files_ending_with(self, target: str) -> list[str]:
        """Return every file whose path ends with the segments of a target."""
        endings = (f"/{fold(target)}", f"/{fold(target)}.md")
        return [path for path in self.candidates(target) if f"/{fold(path)}".endswith(endings)]

    def file_at(self, path: str) -> str | None:
        """Return the file at exactly this path, in any letter case."""
        name = fold(name_of(path))
        if name not in self._paths_by_name:
            return None
        paths = self._get_namesakes(name).by_folded_path.get(fold(path))
        return _choose_by_spelling(paths, path) if paths else None

    # From a file to a target

    def spell(self, path: str, source: str, link_format: LinkFormat = LinkFormat.SHORTEST) -> str:
        """Return a target that names the file at `path`.

        If the spelling in `link_format` would reach another file, a fuller one is used.
        """
        full_path = normalize_name(path)
        preferred = self._spell_in_format(path, source, link_format)
        for spelling in (preferred, full_path, f"/{full_path}"):
            for target in (without_md(spelling), spelling):
                # A bracket at either end would run into the brackets of a wikilink.
                has_bracket = target.startswith("[") or target.endswith("]")
                if not has_bracket and self.resolve(target, source) == path:
                    return target
        return full_path

    def respell(self, link: Link, path: str, source: str, *, was_relative: bool = False) -> str:
        """Return a target that names the file at `path`, in the style of a link's present target.

        Pass `was_relative` for a relative target that has no `./` to show it, like `art/pot.png`.
        """
        if link.has(LinkFlag.CARD):
            return normalize_name(path)
        old = link.target
        if old.startswith("/"):
            target = "/" + self.spell(path, source, LinkFormat.ABSOLUTE)
        elif was_relative or old.startswith(_RELATIVE_STARTS):
            target = self.spell(path, source, LinkFormat.RELATIVE)
            without_dot = target.removeprefix("./")
            if not old.startswith("./") and self.resolve(without_dot, source) == path:
                target = without_dot
        else:
            link_format = LinkFormat.ABSOLUTE if "/" in old else LinkFormat.SHORTEST
            target = self.spell(path, source, link_format)
        keeps_extension = is_note(old) and is_note(path)
        return f"{without_md(target)}.md" if keeps_extension else target

    def _spell_in_format(self, path: str, source: str, link_format: LinkFormat) -> str:
        """Return a path in one of Obsidian's link formats, without checking where it leads."""
        full_path = normalize_name(path)
        if link_format == LinkFormat.ABSOLUTE:
            return full_path
        if link_format == LinkFormat.RELATIVE:
            relative = posixpath.relpath(f"/{full_path}", f"/{normalize_name(folder_of(source))}")
            return relative if is_outside(relative) else f"./{relative}"
        is_unique = len(self.files_named(fold(name_of(path)))) == 1
        return name_of(full_path) if is_unique else full_path

    # The search itself

    def _look_up(self, target: str, source: str) -> str | _Choice | None:
        """Return the file that a target names, a choice of files, or None. Answers are cached."""
        if not target:  # as in `[[#Heading]]`
            return source
        if target.startswith(_RELATIVE_STARTS):
            target = _join_relative(folder_of(source), target)
        if target not in self._answers:
            self._answers[target] = self._search(target)
        return self._answers[target]

    def _search(self, target: str) -> str | _Choice | None:
        """Return the file at a target's exact path, or else the files whose paths end with it."""
        folded = fold(target)
        name = name_of(folded)
        if "." not in name or name not in self._paths_by_name:
            target += ".md"
            folded += ".md"
            name += ".md"
        paths = self._paths_by_name.get(name)
        if not paths:
            return None

        is_from_root = folded.startswith("/")
        if len(paths) == 1 and not is_from_root:
            [path] = paths
            return path if folded == name or fold(path).endswith(folded) else None

        namesakes = self._get_namesakes(name)
        if exact := namesakes.by_folded_path.get(folded.removeprefix("/")):
            return _choose_by_spelling(exact, target.removeprefix("/"))
        if is_from_root:
            return None
        matches = [
            path
            for folded_path in namesakes.folded_paths.find_by_suffix(folded)
            for path in namesakes.by_folded_path[folded_path]
        ]
        if len(matches) > 1:
            return _Choice(matches)
        return matches[0] if matches else None

    def _get_namesakes(self, name: str) -> _Namesakes:
        """Return the files that have a folded name, of which there must be at least one."""
        if name not in self._namesakes:
            paths = sorted(self._paths_by_name[name])
            by_folded_path = group_by_key((fold(path), path) for path in paths)
            self._namesakes[name] = _Namesakes(by_folded_path, SortedNames(by_folded_path))
        return self._namesakes[name]


def _choose_by_spelling(paths: list[str], spelling: str) -> str:
    """Return the path that is spelled exactly so, or else the first. They differ only in case."""
    for path in paths:
        if normalize_name(path) == spelling:
            return path
    return paths[0]


def _parent_of(path: str) -> str:
    """Return the folder that holds a file or a `folder/`."""
    return folder_of(path.removesuffix("/"))


def _join_relative(folder: str, target: str) -> str:
    """Return a target that begins with `./` or `../` as a path from the vault's root."""
    target = target.removeprefix("./")
    while target.startswith("../"):
        folder = _parent_of(folder)
        target = target.removeprefix("../")
    return folder + target
