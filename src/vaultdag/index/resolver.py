"""Which file a link's target names, by Obsidian's procedure. Each distinct target is worked out once."""

import posixpath
from collections.abc import Collection, Iterable, Mapping

from vaultdag.groups import by_key
from vaultdag.sources.discovery import is_outside
from vaultdag.sources.sorted_names import SortedNames
from vaultdag.sources.walk import walk_order
from vaultdag.syntax.facts import Flag, Link
from vaultdag.syntax.file_names import folder_of, is_note, name_of, without_md
from vaultdag.text import fold, tidy


class _Choice:
    """Several files that a target could name. The linking note's folder decides, then the shortest path."""

    def __init__(self, paths: list[str]) -> None:
        self._best: dict[str, list[str]] = {}  # the two shortest under each folder
        for path in sorted(paths, key=lambda path: (len(path), path)):
            folder = fold(path)
            while folder:
                folder = folder_of(folder[:-1])
                rivals = self._best.setdefault(folder, [])
                if len(rivals) < 2:
                    rivals.append(path)

    def rivals(self, source: str) -> list[str]:
        return self._best.get(fold(folder_of(source))) or self._best[""]


class Resolver:
    def __init__(self, named: Mapping[str, Collection[str]]) -> None:
        self.named = named  # paths, by folded file name
        self._answers: dict[str, str | _Choice | None] = {}
        self._namesakes: dict[str, tuple[dict[str, list[str]], SortedNames]] = {}

    @classmethod
    def of(cls, paths: Iterable[str]) -> "Resolver":
        return cls(by_key((fold(name_of(path)), path) for path in paths))

    def resolve(self, target: str, source: str) -> str | None:
        """The file that `target` names in the note at `source`."""
        answer = self._answer(target, source)
        return answer.rivals(source)[0] if isinstance(answer, _Choice) else answer

    def resolve_all(self, targets: Iterable[str], source: str) -> tuple[set[str | None], bool]:
        """The files that these name, with None for any that does not; and whether one had rivals."""
        paths, is_ambiguous = set[str | None](), False
        for target in targets:
            if isinstance(answer := self._answer(target, source), _Choice):
                answer, *others = answer.rivals(source)
                is_ambiguous |= bool(others)
            paths.add(answer)
        return paths, is_ambiguous

    def resolve_past(self, target: str, source: str) -> str | None:
        """The same, as if the note itself were not there."""
        path = self.resolve(target, source)
        if path != source:
            return path
        return Resolver.of(set(self.candidates(target)) - {source}).resolve(target, source)

    def matches(self, target: str) -> list[str]:
        """Every file whose path ends with these segments."""
        endings = (f"/{fold(target)}", f"/{fold(target)}.md")
        return [path for path in self.candidates(target) if f"/{fold(path)}".endswith(endings)]

    def runner_up(self, target: str, source: str) -> str | None:
        """The file that loses to the one chosen only by the length of its path."""
        answer = self._answer(target, source)
        rivals = answer.rivals(source) if isinstance(answer, _Choice) else []
        return rivals[1] if len(rivals) > 1 else None

    def candidates(self, target: str) -> list[str]:
        """The files named like the last segment, wherever they are."""
        name = fold(name_of(target))
        paths = ("." in name and self.named.get(name)) or self.named.get(f"{name}.md", ())
        return sorted(paths, key=walk_order)

    def at(self, path: str) -> str | None:
        """The file at exactly this path, in any letter case."""
        if fold(name_of(path)) not in self.named:
            return None
        return _preferring_spelling(
            self._namesakes_of(fold(name_of(path)))[0].get(fold(path)), path
        )

    def spelling(self, path: str, source: str, form: str = "shortest") -> str:
        """A target that names `path` from `source`, in one of Obsidian's three link formats."""
        full = tidy(path)
        relative = posixpath.relpath(f"/{full}", f"/{tidy(folder_of(source))}")
        preferred = {
            "relative": relative if is_outside(relative) else f"./{relative}",
            "absolute": full,
        }
        unique = len(self.named.get(fold(name_of(path)), ())) == 1
        options = [preferred.get(form, name_of(full) if unique else full), full, f"/{full}"]
        spellings = (spelled for option in options for spelled in (without_md(option), option))
        # A bracket at either end would run into those of a wikilink.
        sound = (spelled for spelled in spellings if spelled[:1] != "[" and spelled[-1:] != "]")
        return next((spelled for spelled in sound if self.resolve(spelled, source) == path), full)

    def respelled(self, link: Link, path: str, source: str, *, was_relative: bool = False) -> str:
        """The same, in the way of a link's old target. `was_relative`: like `art/pot.png`, with no `./`."""
        old = link.target
        if link.flags & Flag.CARD:
            return tidy(path)
        if old.startswith("/"):
            target = "/" + self.spelling(path, source, "absolute")
        elif was_relative or old.startswith(("./", "../")):
            target = self.spelling(path, source, "relative")
            if (
                not old.startswith("./")
                and self.resolve(bare := target.removeprefix("./"), source) == path
            ):
                target = bare
        else:
            target = self.spelling(path, source, "absolute" if "/" in old else "shortest")
        return f"{without_md(target)}.md" if is_note(old) and is_note(path) else target

    def _answer(self, target: str, source: str) -> str | _Choice | None:
        if not target:
            return source
        if target.startswith(("./", "../")):
            target = _from_folder(folder_of(source), target)
        if target not in self._answers:
            self._answers[target] = self._search(target)
        return self._answers[target]

    def _search(self, target: str) -> str | _Choice | None:
        text = fold(target)
        name = text.rpartition("/")[2]
        if "." not in name or name not in self.named:
            text, name, target = text + ".md", name + ".md", target + ".md"
        paths = self.named.get(name)
        if not paths:
            return None
        if len(paths) == 1 and text[0] != "/":
            [path] = paths
            return path if text == name or fold(path).endswith(text) else None
        by_path, names = self._namesakes_of(name)
        if exact := by_path.get(text.removeprefix("/")):
            return _preferring_spelling(exact, target.removeprefix("/"))
        endings = [] if text.startswith("/") else names.ending(text)
        found = [path for ending in endings for path in by_path[ending]]
        return _Choice(found) if len(found) > 1 else next(iter(found), None)

    def _namesakes_of(self, name: str) -> tuple[dict[str, list[str]], SortedNames]:
        if name not in self._namesakes:
            by_path = by_key((fold(path), path) for path in sorted(self.named[name]))
            self._namesakes[name] = by_path, SortedNames(by_path)
        return self._namesakes[name]


def _preferring_spelling(paths: list[str] | None, spelled: str) -> str | None:
    """Only a case-sensitive disk can hold more than one."""
    return next((path for path in paths if tidy(path) == spelled), paths[0]) if paths else None


def _from_folder(folder: str, target: str) -> str:
    target = target.removeprefix("./")
    while target.startswith("../"):
        folder, target = folder_of(folder[:-1]), target[3:]
    return folder + target
