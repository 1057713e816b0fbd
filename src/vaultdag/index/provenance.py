"""Finding the properties in which a vault already says what its notes were written from."""

import os
import re
from collections import Counter
from typing import NamedTuple

from vaultdag.groups import by_key
from vaultdag.index.index import Index
from vaultdag.index.inputs import Input, resolve_entries
from vaultdag.index.refresh import configured
from vaultdag.index.terms import Trait
from vaultdag.sources.discovery import is_hidden, is_outside, is_under
from vaultdag.syntax.file_names import folder_of, is_note

_TAKEN = ("sources", "source", "dependson", "basedon", "derivedfrom", "translationof")
_NEVER_OFFERED = re.compile(
    r"tags?|related.*|up|down|links?|authors?|categor(y|ies)|alias(es)?|title|name|id|type|kind|node|status"
    r"|topics?|parents?|child(ren)?|next|prev(ious)?|seealso|indexof|permalink|slug|cssclass(es)?|layout|genres?"
)
_SAMPLE = 200  # notes, from which to judge a property that is only offered
_LANGUAGES = (
    "ar cs da de el en es fa fi fr he hi hu id it ja ko nl no pl pt ro ru sv th tr uk vi zh"
)
_LANGUAGE = rf"(?i)({_LANGUAGES.replace(' ', '|')})([-_]\w{{2,4}})?"


class Usage(NamedTuple):
    name: str
    notes: int
    entries: int
    tracked: int


class Provenance(NamedTuple):
    properties: list[Usage]  # to take, or taken before
    offered: list[Usage]
    roots: list[str]
    languages: list[str]  # sibling folders that may be translations of each other


def find_provenance(index: Index, asked: list[str], *, with_offers: bool = True) -> Provenance:
    """`asked` are properties to take, whatever their names."""
    config = index.config
    holders = notes_by_property(index)
    names = sorted(holders)
    certain = [name for name in names if name in asked or name in config.input_properties]
    likely = [name for name in names if _squeezed(name) in _TAKEN and name not in certain]
    listed = {name: _inputs(index, name, holders[name]) for name in certain + likely}
    is_settled = all(
        found.path for notes in listed.values() for inputs in notes for found in inputs
    )
    trial = index if is_settled else _with_siblings(index)
    listed = (
        listed if trial is index else {name: _inputs(trial, name, holders[name]) for name in listed}
    )
    taken = [
        name for name, inputs in listed.items() if name in certain or _usage(name, inputs).tracked
    ]
    reached = {
        i.path for name in taken for inputs in listed[name] for i in inputs if is_outside(i.path)
    }
    tried = trial.config.roots[len(config.roots) :]
    roots = [root for root in tried if any(is_under(path, root) for path in reached)]
    others = [
        name
        for name in names
        if name not in listed and not _NEVER_OFFERED.fullmatch(_squeezed(name))
    ]
    offered = [
        name for name in others if with_offers and _mostly_resolves(index, name, holders[name])
    ]
    return Provenance(
        [_usage(name, listed[name]) for name in taken if listed[name]],
        [_usage(name, _inputs(index, name, holders[name])) for name in offered],
        [*config.roots, *roots],
        _languages(index),
    )


def notes_by_property(index: Index) -> dict[str, list[str]]:
    notes = index.having(Trait.PROPERTIES)
    return by_key((name, path) for path in notes for name in set(index.facts(path).names))


def _squeezed(name: str) -> str:
    return re.sub("[-_ ]", "", name)


def _inputs(index: Index, name: str, notes: list[str]) -> list[list[Input]]:
    """For each note that fills the property."""
    return [inputs for path in notes if (inputs := resolve_entries(index, path, name)[0])]


def _usage(name: str, listed: list[list[Input]]) -> Usage:
    tracked = sum(found.resolves for inputs in listed for found in inputs)
    return Usage(name, len(listed), sum(map(len, listed)), tracked)


def _mostly_resolves(index: Index, name: str, notes: list[str]) -> bool:
    """A date is no source, though it may name a daily note."""
    inputs = [found for listed in _inputs(index, name, notes[:_SAMPLE]) for found in listed]
    sources = sum(
        i.resolves and is_note(i.path) and not index.obsidian.is_daily(i.path) for i in inputs
    )
    return sources * 2 > len(inputs)


def _with_siblings(index: Index) -> Index:
    """The vault, with all that lies beside it in its repository as roots."""
    if not (way := index.repository):
        return index
    siblings = []
    for steps in range(1, way.count("/") + 1):
        folder = index.files.locate("../" * steps)
        if not os.path.samefile(folder, os.path.expanduser("~")):  # a repository of dotfiles
            siblings += [
                "../" * steps + name for name in sorted(os.listdir(folder)) if not is_hidden(name)
            ]
    own = {index.normal("../" * steps) for steps in range(way.count("/") + 1)}
    beside = (
        path for path in siblings if index.normal(path) not in own and not index.may_read(path)
    )
    roots = (
        *index.config.roots,
        *(path for path in beside if not os.path.islink(index.files.locate(path))),
    )
    return configured(index, index.settings._replace(config=index.config._replace(roots=roots)))


def _languages(index: Index) -> list[str]:
    if any(folder.mirrors for folder in index.config.folders):
        return []
    folders = [
        folder for folder in index.folders if re.fullmatch(_LANGUAGE, folder.rpartition("/")[2])
    ]
    parent, count = next(iter(Counter(map(folder_of, folders)).most_common(1)), ("", 0))
    return [f"{folder}/" for folder in folders if folder_of(folder) == parent and count > 1]


def raw_folder(index: Index, faulty: list[str]) -> str:
    """A folder that holds most findings, and whose notes are read but read nothing themselves."""
    tops = Counter(path.partition("/")[0] for path in faulty if "/" in path)
    top, count = next(iter(tops.most_common(1)), ("", 0))
    nodes = [index.inputs(path) for path in index.nodes if path.startswith(f"{top}/")]
    is_raw = sum(map(bool, nodes)) * 2 < len(nodes) or top.lower() in ("raw", "clippings")
    return f"{top}/" if count * 2 > len(faulty) and is_raw else ""
