"""Finding the properties in which a vault already says what its notes were written from."""

import os
import re
from collections import Counter
from typing import NamedTuple

from vaultdag.notes.kinds import folder_of, is_note
from vaultdag.vault.discovery import is_hidden, is_outside, is_under, repository_of
from vaultdag.vault.inputs import Input, inputs_of
from vaultdag.vault.vault import Vault

_TAKEN = ("sources", "source", "dependson", "basedon", "derivedfrom", "translationof")
_NEVER_OFFERED = re.compile(
    r"tags?|related.*|up|down|links?|authors?|categor(y|ies)|alias(es)?|title|name|id|type|kind|node|status"
    r"|topics?|parents?|child(ren)?|next|prev(ious)?|seealso|indexof|permalink|slug|cssclass(es)?|layout"
)
_SAMPLE = 200  # notes, from which to judge a property that is only offered
_LANGUAGE = (
    r"(?i)(ar|cs|da|de|el|en|es|fa|fi|fr|he|hi|hu|id|it|ja|ko|nl|no|pl|pt"
    r"|ro|ru|sv|th|tr|uk|vi|zh)([-_]\w{2,4})?"
)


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


def find_provenance(vault: Vault, asked: list[str], *, with_offers: bool = True) -> Provenance:
    """`asked` are properties to take, whatever their names."""
    config = vault.config
    names = sorted({name for facts in vault.notes.values() for name in facts.names})
    certain = [name for name in names if name in asked or name in config.input_properties]
    likely = [name for name in names if _squeezed(name) in _TAKEN and name not in certain]
    trial = _with_siblings(vault, certain + likely)
    listed = {name: _inputs(trial, name) for name in certain + likely}
    taken = [name for name, inputs in listed.items() if name in certain or _usage(name, inputs).tracked]
    reached = {
        found.path for name in taken for inputs in listed[name] for found in inputs if is_outside(found.path)
    }
    roots = [
        root for root in trial.config.roots[len(config.roots) :] if any(is_under(p, root) for p in reached)
    ]
    others = [name for name in names if name not in listed and not _NEVER_OFFERED.fullmatch(_squeezed(name))]
    offered = [name for name in others if with_offers and _mostly_resolves(vault, name)]
    return Provenance(
        [_usage(name, listed[name]) for name in taken if listed[name]],
        [_usage(name, _inputs(vault, name)) for name in offered],
        [*config.roots, *roots],
        _languages(vault),
    )


def _squeezed(name: str) -> str:
    return re.sub("[-_ ]", "", name)


def _inputs(vault: Vault, name: str, most: int | None = None) -> list[list[Input]]:
    """For each note that fills the property."""
    notes = list(vault.having(name))[:most]
    return [inputs for path in notes if (inputs := inputs_of(vault, path, names=(name,)))]


def _usage(name: str, listed: list[list[Input]]) -> Usage:
    return Usage(
        name, len(listed), sum(map(len, listed)), sum(i.resolves for inputs in listed for i in inputs)
    )


def _mostly_resolves(vault: Vault, name: str) -> bool:
    listed = _inputs(vault, name, _SAMPLE)
    notes = sum(found.resolves and is_note(found.path) for inputs in listed for found in inputs)
    return notes * 2 > sum(map(len, listed))


def _with_siblings(vault: Vault, names: list[str]) -> Vault:
    """The vault, with all that lies beside it in its repository as roots, if some entry may need them."""
    way = repository_of(vault.root) or ""
    if not way or all(found.path for name in names for inputs in _inputs(vault, name) for found in inputs):
        return vault
    siblings = []
    for steps in range(1, way.count("/") + 1):
        folder = vault.files.locate("../" * steps)
        if not os.path.samefile(folder, os.path.expanduser("~")):  # a repository of dotfiles
            siblings += ["../" * steps + name for name in sorted(os.listdir(folder)) if not is_hidden(name)]
    own = {vault.normal("../" * steps) for steps in range(way.count("/") + 1)}
    roots = [
        path
        for path in siblings
        if vault.normal(path) not in own
        and not vault.may_read(path)
        and not os.path.islink(vault.files.locate(path))
    ]
    return vault.configured(vault.config._replace(roots=(*vault.config.roots, *roots)))


def _languages(vault: Vault) -> list[str]:
    if any(folder.mirrors for folder in vault.config.folders):
        return []
    folders = [folder for folder in vault.files.folders if re.fullmatch(_LANGUAGE, folder.rpartition("/")[2])]
    parent, count = next(iter(Counter(map(folder_of, folders)).most_common(1)), ("", 0))
    return [f"{folder}/" for folder in folders if folder_of(folder) == parent and count > 1]


def raw_folder(vault: Vault, faulty: list[str]) -> str:
    """A folder that holds most findings, and whose notes are read but read nothing themselves."""
    tops = Counter(path.partition("/")[0] for path in faulty if "/" in path)
    top, count = next(iter(tops.most_common(1)), ("", 0))
    nodes = [inputs for path, inputs in vault.graph.inputs.items() if path.startswith(f"{top}/")]
    is_raw = sum(map(bool, nodes)) * 2 < len(nodes) or top.lower() in ("raw", "clippings")
    return f"{top}/" if count * 2 > len(faulty) and is_raw else ""
