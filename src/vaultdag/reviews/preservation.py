"""Carrying reviews across vaultdag's own edits, so that no new name, link or setting changes a state."""

from collections.abc import Callable

from vaultdag.diffs.texts import Texts, named_by
from vaultdag.freshness.stamp_import import tracker_of
from vaultdag.freshness.tracker import Reading, Tracker
from vaultdag.index.index import Index
from vaultdag.ledger.ledger import Record
from vaultdag.text import nfc
from vaultdag.write.edit import Edit, Moves

IsMeant = Callable[[Reading], bool]  # whether the change to an input is a real one


def carried(
    before: Tracker, later: Index, moves: Moves, is_meant: IsMeant = lambda _: False
) -> Edit:
    """The change to the ledger. A digest is replaced only where it matched the text that is rewritten.

    `later` was forked after `before` was made.
    """
    if not before.ledger.exists:
        return Edit("")
    after, back = tracker_of(later), moves.reversed()
    paths = {*map(back, after.examined), *before.followed}
    olds = {path: record for path in paths if (record := before.record(path))}
    news = [_carried(before, after, moves, path, record, is_meant) for path, record in olds.items()]
    # A note that moves to where a deleted one was must not inherit its review.
    replaced = [*olds.values(), *before.lost]
    news += [record for record in before.lost if back(record.path) == record.path]
    Texts(before).keep(olds)
    Texts(after).keep_digests(named_by(news), after.examined)
    changes = tuple(before.ledger.rewritten(replaced, news))
    return Edit("", changes, snapshots=tuple(named_by(replaced) - named_by(news)))


def _carried(
    before: Tracker, after: Tracker, moves: Moves, path: str, record: Record, is_meant: IsMeant
) -> Record:
    keeps_key = path in before.unreadable and record.node != before.index.key_of(path)
    is_current = record.digest == before.digests.of(path) and not is_meant(
        Reading("", path, "", None)
    )
    inputs: dict[str, str | None] = {}
    for name, digest, reading in before.pairs(path) if before.has_state(path) else ():
        now = reading and _moved_reading(before, after, moves, reading, after.readings(moves(path)))
        if name and reading and now:
            is_seen = digest == reading.digest and not is_meant(reading)
            is_seen = is_seen and _has_same_members(before, after, moves, reading, now)
            inputs[now.name] = now.digest if is_seen else digest
        elif name:
            inputs[name] = digest
    return record._replace(
        node=record.node if keeps_key else after.index.key_of(moves(path)),
        path=nfc(moves(path)),
        digest=(is_current and after.digests.of(moves(path))) or record.digest,
        inputs=inputs if before.has_state(path) else record.inputs,
    )


def _moved_reading(
    before: Tracker, after: Tracker, moves: Moves, reading: Reading, later: list[Reading]
) -> Reading | None:
    if before.index.is_glob(reading.path):
        return next(
            (r for r in later if r.path.lower() == moves.pattern(reading.path).lower()), None
        )
    path = moves(reading.path)
    old = before.index.outline(reading.path) if reading.anchor and path else None
    new = old and after.index.outline(path)
    place = old.place_of(reading.anchor, is_input=True) if old else None
    parts = sorted(
        (r for r in later if path and r.path == path), key=lambda r: r.anchor != reading.anchor
    )
    if new and place is not None:  # its heading may have been reworded
        return next(
            (r for r in parts if r.anchor and new.place_of(r.anchor, is_input=True) == place), None
        )
    return next((r for r in parts if r.anchor == reading.anchor), None)


def _has_same_members(
    before: Tracker, after: Tracker, moves: Moves, old: Reading, new: Reading
) -> bool:
    """A file that leaves or enters a glob is a real change, and stays one."""
    if not before.index.is_glob(old.path) or old.digest == new.digest:
        return True
    return set(map(moves, before.index.members(old.path))) == after.index.members(new.path).keys()
