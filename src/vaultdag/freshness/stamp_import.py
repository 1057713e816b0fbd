"""Taking neuro's stamp as reviews, in a vault that has no ledger yet."""

from datetime import date

from vaultdag.freshness.tracker import Tracker
from vaultdag.index.index import Index
from vaultdag.index.refresh import fork_with_settings
from vaultdag.ledger.records import UNKNOWN, InputDigests, Record
from vaultdag.neuro.stamp import Stamp, compute_hashes
from vaultdag.sources.settings import NEURO_SETTINGS
from vaultdag.text import nfc


def convert_stamp(stamp: Stamp, index: Index, tracker: Tracker) -> list[Record]:
    """Return a review for each stamped node, with unknown digests for whatever has drifted.

    `tracker` gives the nodes' present inputs, and has no records.
    """
    hashes = compute_hashes(fork_with_settings(index, NEURO_SETTINGS))
    unchanged_keys = {key for key, value in hashes.items() if stamp.hashes.get(key) == value}
    records = []
    for key, path in index.declared_keys.items():
        if key not in stamp.hashes or not tracker.has_state(path):
            continue
        digest = tracker.digests.of(path) if key in unchanged_keys else None
        record = Record(
            node=key,
            path=nfc(path),
            kind=index.kind_of(path),
            digest=digest or UNKNOWN,
            reviewed=date.today().isoformat(),
            counter=1,
            inputs=_vouch_for_inputs(key, tracker.input_digests_of(path), unchanged_keys),
        )
        records.append(record)
    return records


def _vouch_for_inputs(key: str, present: InputDigests, unchanged_keys: set[str]) -> InputDigests:
    """Return a node's present input digests, unknown where the stamp cannot vouch for them.

    The stamp vouches only for whole declared nodes, and only while they have not drifted.
    """
    inputs: InputDigests = {}
    for name, digest in present.items():
        inputs[name] = digest if name in unchanged_keys or digest is None else UNKNOWN
    if key not in unchanged_keys and UNKNOWN not in inputs.values():
        # The node has drifted, and no input explains it, so any of them may be the reason.
        return dict.fromkeys(inputs, UNKNOWN)
    return inputs
