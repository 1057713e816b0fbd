"""neuro's stamp: comparing with it, writing it, and turning it into reviews."""

import json
import re
from collections.abc import Callable
from datetime import date
from typing import NamedTuple

from vaultdag.edits.plan import Change, Plan
from vaultdag.errors import StateError, reason
from vaultdag.freshness.ledger import UNKNOWN, Record
from vaultdag.freshness.survey import Survey
from vaultdag.notes.facts import Marker
from vaultdag.text import nfc
from vaultdag.vault.files import read
from vaultdag.vault.records import read_state
from vaultdag.vault.vault import Vault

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


def load_stamp(root: str) -> Stamp:
    data = read_state(root, PATH)
    try:
        hashes = {} if data is None else json.loads(data)
    except (ValueError, RecursionError):
        hashes = None
    if not isinstance(hashes, dict):
        raise StateError(f"{PATH} is damaged; mend it or restore it from git")
    return Stamp(data, {nfc(key): value for key, value in hashes.items()})


def compare_stamp(vault: Vault) -> tuple[Comparison, Plan]:
    """How the vault differs from its stamp, and the plan that would stamp it afresh."""
    from vaultdag.graph.canonical import drifted_keys

    stamp, hashes = load_stamp(vault.root), present_hashes(vault)
    drifted = [] if stamp.data is None else drifted_keys(hashes, stamp.hashes)
    data = (json.dumps(hashes, indent=2, ensure_ascii=False) + "\n").encode("utf-8", "backslashreplace")
    comparison = Comparison(stamp.data is None, drifted, len(vault.dag), vault.broken_nodes)
    return comparison, Plan("write neuro's stamp", (Change(PATH, stamp.data, data),))


def present_hashes(vault: Vault) -> dict[str, str]:
    """Each stamped node's hash, in the order that JavaScript keeps an object's keys."""
    from vaultdag.graph.canonical import canonical_map, sha256hex12

    def whole_text(path: str) -> Callable[[None], str]:
        def text(_: None) -> str:
            try:
                return read(vault.files.source(path)).decode("utf-8", "replace")
            except OSError as error:
                raise StateError(f"{path}: {reason(error)}") from None

        return text

    slices = {node.key: whole_text(vault.graph.holders[node.key]) for node in vault.dag.sources}
    hashes = canonical_map(vault.dag, None, slices, sha256hex12)
    return {key: hashes[key] for key in sorted(hashes, key=_array_index)}


def _array_index(key: str) -> int:
    return min(int(key), _ARRAY_INDEX_LIMIT) if re.fullmatch("0|[1-9][0-9]{0,9}", key) else _ARRAY_INDEX_LIMIT


def records_from_stamp(vault: Vault, today: date) -> list[Record] | None:
    """Reviews of all that has not drifted, and unknown digests for what has. None if there is no stamp."""
    stamp = load_stamp(vault.root)
    if stamp.data is None:
        return None
    steady = {
        key for key, value in present_hashes(vault.as_neuro()).items() if stamp.hashes.get(key) == value
    }
    survey = Survey(vault, [])
    records = []
    for path, (key, kind) in vault.graph.declared.items():
        if key not in stamp.hashes or path not in survey.readings or survey.keys[path] != key:
            continue
        readings = survey.readings[path]
        # The stamp vouches only for whole declared nodes, and only while they have not drifted.
        inputs = {r.name: r.digest if r.name in steady or r.digest is None else UNKNOWN for r in readings}
        if key not in steady and UNKNOWN not in inputs.values():
            inputs = dict.fromkeys(inputs, UNKNOWN)
        digest = survey.digests.of(path) if key in steady else None
        records.append(Record(key, nfc(path), kind, digest or UNKNOWN, today.isoformat(), 1, inputs))
    return records
