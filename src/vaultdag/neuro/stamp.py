"""neuro's stamp, a file of each node's hash: comparing a vault with it, and writing it."""

import json
import re
from functools import partial
from typing import NamedTuple

from vaultdag.errors import StateError
from vaultdag.index.index import Index
from vaultdag.index.terms import HasProperty
from vaultdag.neuro.canonical import canonical_map, drifted_keys, sha256hex12
from vaultdag.sources.files import Files
from vaultdag.sources.shared_state import read_state
from vaultdag.syntax.facts import Marker, MarkerRole
from vaultdag.syntax.properties import PropertyName
from vaultdag.text import nfc
from vaultdag.write.edit import Change, Edit

PATH = ".neuro-pil/stamp.json"

_HAS_NODE_PROPERTY = HasProperty(PropertyName.NODE)

# JavaScript takes a key for an array index if it is a whole number, written without leading
# zeros, that is below this limit.
_WHOLE_NUMBER = "0|[1-9][0-9]{0,9}"
_ARRAY_INDEX_LIMIT = 2**32 - 1


class Stamp(NamedTuple):
    """The stamp as it is on disk."""

    data: bytes | None  # the file's bytes, or None if there is no stamp
    hashes: dict[str, str]  # by the node's key


class Comparison(NamedTuple):
    """How a vault differs from its stamp."""

    baseline: bool  # whether there was no stamp, so that nothing could be compared
    drifted: list[str]  # the keys of the nodes that are new, or whose hash has changed
    node_count: int
    broken: dict[str, Marker]  # as `find_broken_nodes` gives them


def find_broken_nodes(index: Index) -> dict[str, Marker]:
    """Return, by path, the fault of each broken file that declares a node or that might.

    Any file that cannot be opened might.
    """
    broken = {}
    for path in sorted(index.broken):
        fault = index.fault_of(path)
        if fault.role is MarkerRole.UNOPENED or index.has(path, _HAS_NODE_PROPERTY):
            broken[path] = fault
    return broken


def load_stamp(files: Files) -> Stamp:
    """Read a vault's stamp, which is empty if there is none. Raise StateError if it is damaged."""
    data = read_state(files, PATH)
    if data is None:
        return Stamp(data=None, hashes={})
    try:
        hashes = json.loads(data)
    except (ValueError, RecursionError):
        hashes = None
    if not isinstance(hashes, dict):
        raise StateError(f"{PATH} is damaged; mend it or restore it from git")
    return Stamp(data, {nfc(key): node_hash for key, node_hash in hashes.items()})


def compare_stamp(index: Index) -> tuple[Edit, Comparison]:
    """Return the edit that would bring the stamp up to date, and how the vault differs from it."""
    stamp = load_stamp(index.files)
    hashes = compute_hashes(index)
    has_stamp = stamp.data is not None
    comparison = Comparison(
        baseline=not has_stamp,
        drifted=drifted_keys(hashes, stamp.hashes) if has_stamp else [],
        node_count=index.node_count,
        broken=find_broken_nodes(index),
    )
    text = json.dumps(hashes, indent=2, ensure_ascii=False) + "\n"
    change = Change(PATH, before=stamp.data, after=text.encode("utf-8", "backslashreplace"))
    return Edit("write neuro's stamp", (change,)), comparison


def compute_hashes(index: Index) -> dict[str, str]:
    """Return each stamped node's present hash, in the order in which JavaScript keeps keys.

    A source's slice is the whole text of its file. Raise StateError if one cannot be read.
    """
    paths = index.declared_keys
    slices = {node.key: partial(_read_text, paths[node.key]) for node in index.dag.sources}
    hashes = canonical_map(index.dag, index.files, slices, sha256hex12)
    return {key: hashes[key] for key in sorted(hashes, key=_javascript_key_order)}


def _read_text(path: str, files: Files) -> str:
    """Return a file's text, with whatever is not UTF-8 replaced."""
    with StateError.for_os_errors(path):
        return files.read(path).decode("utf-8", "replace")


def _javascript_key_order(key: str) -> int:
    """Return a sort key that puts array indexes first, by value, and leaves the rest in order."""
    if re.fullmatch(_WHOLE_NUMBER, key):
        return min(int(key), _ARRAY_INDEX_LIMIT)
    return _ARRAY_INDEX_LIMIT
