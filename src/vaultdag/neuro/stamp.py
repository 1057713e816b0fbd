"""neuro's stamp: comparing with it, and writing it."""

import json
import re
from functools import partial
from typing import NamedTuple

from vaultdag.errors import StateError
from vaultdag.index.index import Index
from vaultdag.neuro.canonical import canonical_map, drifted_keys, sha256hex12
from vaultdag.sources.files import Files
from vaultdag.sources.shared_state import read_state
from vaultdag.syntax.facts import Marker, Role
from vaultdag.syntax.properties import Name
from vaultdag.text import nfc
from vaultdag.write.edit import Change, Edit

PATH = ".neuro-pil/stamp.json"
_ARRAY_INDEX_LIMIT = 2**32 - 1


class Stamp(NamedTuple):
    data: bytes | None
    hashes: dict[str, str]


class Comparison(NamedTuple):
    baseline: bool
    drifted: list[str]
    node_count: int
    broken: dict[str, Marker]


def broken_nodes(index: Index) -> dict[str, Marker]:
    """The broken files that declare a node, or that might."""
    faults = {path: index.fault(path) for path in sorted(index.broken)}
    keyed = index.filed.of(Name.NODE)
    return {
        path: fault
        for path, fault in faults.items()
        if path in keyed or fault.role == Role.UNOPENED
    }


def load_stamp(files: Files) -> Stamp:
    data = read_state(files, PATH)
    try:
        hashes = {} if data is None else json.loads(data)
    except (ValueError, RecursionError):
        hashes = None
    if not isinstance(hashes, dict):
        raise StateError(f"{PATH} is damaged; mend it or restore it from git")
    return Stamp(data, {nfc(key): value for key, value in hashes.items()})


def compare_stamp(index: Index) -> tuple[Edit, Comparison]:
    """How the vault differs from its stamp, and the plan that would stamp it afresh."""
    stamp, hashes = load_stamp(index.files), present_hashes(index)
    drifted = [] if stamp.data is None else drifted_keys(hashes, stamp.hashes)
    data = (json.dumps(hashes, indent=2, ensure_ascii=False) + "\n").encode(
        "utf-8", "backslashreplace"
    )
    comparison = Comparison(stamp.data is None, drifted, index.node_count, broken_nodes(index))
    return Edit("write neuro's stamp", (Change(PATH, stamp.data, data),)), comparison


def present_hashes(index: Index) -> dict[str, str]:
    """Each stamped node's hash, in the order that JavaScript keeps an object's keys."""

    def whole_text(path: str, _: None) -> str:
        with StateError.for_os_errors(path):
            return index.files.read(path).decode("utf-8", "replace")

    slices = {node.key: partial(whole_text, index.holders[node.key]) for node in index.dag.sources}
    hashes = canonical_map(index.dag, None, slices, sha256hex12)
    return {key: hashes[key] for key in sorted(hashes, key=_array_index)}


def _array_index(key: str) -> int:
    return (
        min(int(key), _ARRAY_INDEX_LIMIT)
        if re.fullmatch("0|[1-9][0-9]{0,9}", key)
        else _ARRAY_INDEX_LIMIT
    )
