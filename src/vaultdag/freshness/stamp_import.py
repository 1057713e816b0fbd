"""Opening a vault's reviews: the ledger, or failing that, what neuro's stamp vouches for."""

from datetime import date

from vaultdag.freshness.tracker import Tracker
from vaultdag.index.index import Index
from vaultdag.index.refresh import configured, fork
from vaultdag.ledger.ledger import UNKNOWN, Ledger, Record
from vaultdag.neuro.stamp import load_stamp, present_hashes
from vaultdag.sources.settings import NEURO
from vaultdag.text import nfc


def tracker_of(index: Index) -> Tracker:
    return Tracker(index, Ledger(index, lambda: _from_stamp(index)))


def _from_stamp(index: Index) -> list[Record] | None:
    """Reviews of all that has not drifted, and unknown digests for what has. None if there is no stamp."""
    stamp = load_stamp(index.files)
    if stamp.data is None:
        return None
    hashes = present_hashes(configured(index, NEURO))
    steady = {key for key, value in hashes.items() if stamp.hashes.get(key) == value}
    tracker, records = Tracker(bare := fork(index), Ledger(bare, lambda: None)), []
    for key, path in index.holders.items():
        if key not in stamp.hashes or not tracker.has_state(path):
            continue
        # The stamp vouches only for whole declared nodes, and only while they have not drifted.
        present = tracker.present(path).items()
        inputs = {
            name: digest if name in steady or digest is None else UNKNOWN
            for name, digest in present
        }
        if key not in steady and UNKNOWN not in inputs.values():
            inputs = dict.fromkeys(inputs, UNKNOWN)
        digest = tracker.digests.of(path) if key in steady else None
        today = date.today().isoformat()
        records.append(
            Record(key, nfc(path), index.kind_of(path), digest or UNKNOWN, today, 1, inputs)
        )
    return records
