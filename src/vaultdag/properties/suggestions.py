"""`[[check]]` blocks that describe what most notes of a folder or a tag already do."""

import re
from collections import Counter
from collections.abc import Collection, Mapping
from typing import NamedTuple

from vaultdag.errors import UsageError
from vaultdag.expressions.tokens import quote
from vaultdag.groups import group_by_key
from vaultdag.index.index import Index
from vaultdag.properties.conventions import FEWEST_NOTES, infer_requirements
from vaultdag.properties.inventory import PropertyUse, read_uses
from vaultdag.properties.results import Requirements, SuggestedCheck
from vaultdag.properties.selection import NoteChoice, select_notes
from vaultdag.syntax.file_names import folder_of, folders_above, name_of, without_md
from vaultdag.text import fold

# A group is passed over for a property if earlier checks cover more than this share of its notes.
_MOST_OVERLAP = 0.1
_MOST_OVERVIEWS = 5
_OVERVIEW_NAMES = ("index", "_index", "readme")
_EXEMPTION = " && file.path != "
_WORD = re.compile(r"\w+")

_UsesByPath = Mapping[str, Mapping[str, PropertyUse]]


class _Group(NamedTuple):
    """Some notes that may share conventions."""

    label: str
    where: str | None
    paths: list[str]
    is_folder: bool = False


def suggest_checks(
    index: Index, choice: NoteChoice, rule_names: Collection[str]
) -> list[SuggestedCheck]:
    """Return a check for each group of the chosen notes that has conventions of its own.

    No check takes one of `rule_names`, or repeats a property of a check with the same `where`.
    """
    if choice.where is not None and choice.paths:
        raise UsageError("give --suggest either paths or --where, but not both")
    notes = select_notes(index, choice).valid
    uses = {path: read_uses(index, path) for path in notes}

    names = set(rule_names)
    covered: dict[tuple[str, str], set[str]] = {}
    checks = []
    for group in _list_groups(index, choice, notes):
        properties = {}
        for name, filled in _group_uses(group, uses).items():
            inferred = infer_requirements(index, name, list(filled.values()), len(group.paths))
            requirements = _claim(inferred, name, filled.keys(), group, covered)
            if requirements and not _is_checked_already(index, group, name):
                [(spelling, _)] = Counter(use.name for use in filled.values()).most_common(1)
                properties[spelling] = requirements
        if properties:
            name = _choose_name(group.label, names)
            names.add(name)
            check = SuggestedCheck(name, group.where, len(group.paths), properties)
            checks.append(_exempt_overviews(check, group, uses) if group.is_folder else check)
    return checks


def _is_checked_already(index: Index, group: _Group, name: str) -> bool:
    """Return whether one of the vault's checks has this group's filter and this property."""
    for check in index.config.checks:
        where = check.where and check.where.partition(_EXEMPTION)[0]
        if where == group.where and any(each.name.lower() == name for each in check.properties):
            return True
    return False


def _exempt_overviews(check: SuggestedCheck, group: _Group, uses: _UsesByPath) -> SuggestedCheck:
    """Return a folder's check without the few notes that describe the folder and would fail it."""
    overviews = [path for path in group.paths if _is_named_like_overview(path)]
    if len(overviews) > _MOST_OVERVIEWS:
        return check
    required = {name.lower() for name, each in check.properties.items() if "required" in each}
    exempt = [path for path in overviews if not required.issubset(uses[path])]
    exemptions = "".join(_EXEMPTION + quote(path) for path in exempt)
    return check._replace(where=f"{check.where}{exemptions}", notes=check.notes - len(exempt))


def _is_named_like_overview(path: str) -> bool:
    """Return whether a note is called `Index` or the like, or has its folder's name in its own."""
    name = fold(without_md(name_of(path)))
    folder_words = _WORD.findall(fold(name_of(folder_of(path).removesuffix("/"))))
    words = _WORD.findall(name)
    has_number = any(word.isdigit() and word not in folder_words for word in words)
    return name in _OVERVIEW_NAMES or (set(folder_words) <= set(words) and not has_number)


def _list_groups(index: Index, choice: NoteChoice, notes: list[str]) -> list[_Group]:
    """Return the groups that lie wholly among some notes: folders, then tags, then the vault.

    Larger groups come first, so that a subfolder gets only what is special to it.
    """
    if choice.where is not None:
        return [_Group("selected", choice.where, notes)]
    every_note = select_notes(index, NoteChoice()).valid
    by_folder = group_by_key(
        (folder, path) for path in every_note for folder in folders_above(path)
    )
    by_tag = group_by_key((tag, path) for path in every_note for tag in _list_tags(index, path))
    folders = [
        _Group(folder, f"file.inFolder({quote(folder.removesuffix('/'))})", paths, is_folder=True)
        for folder, paths in by_folder.items()
        if folder
    ]
    tags = [_Group(tag, f"file.hasTag({quote(tag)})", paths) for tag, paths in by_tag.items()]

    def by_size(group: _Group) -> tuple[int, str]:
        return -len(group.paths), group.label

    groups = [*sorted(folders, key=by_size), *sorted(tags, key=by_size)]
    groups.append(_Group("all", None, every_note))
    chosen = set(notes)
    return [
        group
        for group in groups
        if len(group.paths) >= FEWEST_NOTES and chosen.issuperset(group.paths)
    ]


def _list_tags(index: Index, path: str) -> set[str]:
    """Return a note's tags in lower case, with each tag that one of them is nested in."""
    return {
        parent.removesuffix("/")
        for tag in index.facts(path).tags
        for parent in folders_above(f"{fold(tag)}/")
        if parent
    }


def _group_uses(group: _Group, uses: _UsesByPath) -> dict[str, dict[str, PropertyUse]]:
    """Return the uses in a group that are not empty, by the property's name and then by path."""
    filled: dict[str, dict[str, PropertyUse]] = {}
    for path in group.paths:
        for name, use in uses[path].items():
            if use.items:
                filled.setdefault(name, {})[path] = use
    return filled


def _claim(
    requirements: Requirements,
    name: str,
    holders: Collection[str],
    group: _Group,
    covered: dict[tuple[str, str], set[str]],
) -> Requirements:
    """Return the requirements that no earlier group makes of these notes, and add to `covered`.

    Without this, a note in a folder and under three tags would get each finding four times.
    """
    claimed = {}
    for key, value in requirements.items():
        aspect = key if key in ("required", "unique") else "form"
        paths = covered.setdefault((name, aspect), set())
        if len(paths.intersection(holders)) <= len(holders) * _MOST_OVERLAP:
            paths.update(group.paths)
            claimed[key] = value
    return claimed


def _choose_name(label: str, taken: Collection[str]) -> str:
    """Return a name for the check of a folder or a tag that no other rule has."""
    words = _WORD.findall(fold(name_of(label.removesuffix("/"))))
    stem = "-".join([*(word for word in words if not word.isdigit()), "notes"])
    name = stem
    number = 1
    while name in taken:
        number += 1
        name = f"{stem}-{number}"
    return name
