"""Making a `Tracker` that is caught up with the index, from whatever reviews the vault has."""

from vaultdag.freshness.invalidation import Invalidated, refresh_digests
from vaultdag.freshness.stamp_import import convert_stamp
from vaultdag.freshness.tracker import Tracker
from vaultdag.index.index import Index
from vaultdag.ledger.digests import Digests
from vaultdag.ledger.ledger import Ledger, load_ledger, read_ledger_files
from vaultdag.ledger.records import Record
from vaultdag.neuro.stamp import load_stamp
from vaultdag.sources.shared_state import REVIEWS
from vaultdag.write.edit import Change, Edit


def load_tracker(index: Index) -> Tracker:
    """Read the vault's reviews, catch up with the index's delta, and return the tracker.

    The reviews come from the ledger, or failing that from neuro's stamp. Raise `StateError` if
    the one that is used is damaged.
    """
    ledger = load_ledger(index, fallback=lambda: _read_stamp(index))
    return _start_tracker(index, ledger)


def plan_empty_ledger(index: Index) -> Edit:
    """Return the edit that starts a ledger, in a vault that has no reviews to compare with.

    From then on, a note with inputs is listed as new until it is reviewed.
    """
    if read_ledger_files(index) or load_stamp(index.files).data is not None:
        return Edit("")
    return Edit("", (Change(REVIEWS, None, b""),))


def _start_tracker(index: Index, ledger: Ledger) -> Tracker:
    """Return a tracker of this ledger that has caught up with the index."""
    digests = Digests(index)
    invalidated = refresh_digests(index, ledger, digests)
    tracker = Tracker(index, ledger, digests)
    if ledger.format_1_records:
        _catch_up_converting_format_1(tracker, invalidated)
    else:
        tracker.catch_up(invalidated)
    return tracker


def _catch_up_converting_format_1(tracker: Tracker, invalidated: Invalidated) -> None:
    """Have a tracker catch up, and convert its ledger's records of format 1 in memory.

    A record's own digest is converted first, since a renamed note is recognised by it. Its inputs
    can be converted only afterwards, when it is known which note the record belongs to.
    """
    from vaultdag.ledger.format1 import Format1Converter  # the parsers are slow to import

    ledger = tracker.ledger
    converter = Format1Converter(tracker.index, tracker.digests)
    ledger.use_converted(converter.convert_own_digests(ledger.format_1_records))

    tracker.catch_up(invalidated)

    for path, record in list(tracker.rematched_records.items()):
        if record.is_of_format_1 and tracker.has_state(path) and not tracker.find_blocker(path):
            untracked = [entry for entry in tracker.index.entries(path) if entry.is_untracked]
            entries = tracker.list_entries(path) + untracked
            converted = converter.convert_inputs(path, record, entries, tracker.key_of)
            tracker.replace_rematched_record(path, converted)


def _read_stamp(index: Index) -> list[Record] | None:
    """Return the reviews that neuro's stamp vouches for, or None if there is no stamp."""
    stamp = load_stamp(index.files)
    if stamp.data is None:
        return None
    # Converting needs a tracker with no records. On a fork, that leaves the real one's delta alone.
    scratch = index.fork()
    return convert_stamp(stamp, index, _start_tracker(scratch, load_ledger(scratch)))
