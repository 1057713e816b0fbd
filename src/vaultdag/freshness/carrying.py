"""Carrying reviews across vaultdag's own edits, so that no new name, link or setting changes a state."""

from vaultdag.edits.plan import Moves
from vaultdag.freshness.ledger import Record
from vaultdag.freshness.survey import Reading, Survey
from vaultdag.text import nfc


def carried_records(before: Survey, after: Survey, move: Moves) -> list[Record]:
    """A recorded digest is replaced only where it matched the text that the move rewrote."""
    after.digests.load(map(move, before.records))
    # A note that moves to where a deleted one was must not inherit its review.
    records = [record for record in before.lost if move.reversed()(record.path) == record.path]
    for path, record in before.records.items():
        moved = move(path)
        if moved == path and (path not in before.keys or _is_untouched(before, after, path)):
            records.append(record)
            continue
        keeps_key = path in before.unreadable and record.node != before.graph.key_of(path)
        digest = after.digests.of(moved) if record.digest == before.digests.of(path) else None
        carried = record._replace(
            node=record.node if keeps_key else after.graph.key_of(moved),
            path=nfc(moved),
            digest=digest or record.digest,
            inputs=_inputs(before, after, move, path) if path in before.readings else record.inputs,
        )
        records.append(carried)
    return records


def _is_untouched(before: Survey, after: Survey, path: str) -> bool:
    return (
        before.keys[path] == after.keys.get(path)
        and before.digests.of(path) == after.digests.of(path)
        and before.readings.get(path) == after.readings.get(path)
    )


def _inputs(before: Survey, after: Survey, move: Moves, reader: str) -> dict[str, str | None]:
    later = {
        (r.path.lower() if r.path in after.graph.globs else r.path, r.anchor): r
        for r in after.readings.get(move(reader), ())
    }
    inputs: dict[str, str | None] = {}
    for name, digest, reading in before.pairs(reader):
        if name is None:
            continue
        now = reading and _moved_reading(before, after, move, reading, later)
        if reading and now:
            is_current = digest == reading.digest and _has_same_members(before, after, move, reading, now)
            inputs[now.name] = now.digest if is_current else digest
        else:
            inputs[name] = digest
    return inputs


def _moved_reading(
    before: Survey, after: Survey, move: Moves, reading: Reading, later: dict[tuple[str, str], Reading]
) -> Reading | None:
    if reading.path in before.graph.globs:
        return later.get((move.pattern(reading.path).lower(), ""))
    path = move(reading.path)
    if not path or not reading.anchor or (path, reading.anchor) in later:
        return later.get((path, reading.anchor)) if path else None
    # Its heading holds a link that the move rewrote.
    old, new = before.vault.outline(reading.path), after.vault.outline(path)
    place = old.place_of(reading.anchor, is_input=True) if old else None
    parts = (r for r in later.values() if r.path == path and r.anchor)
    return next(
        (r for r in parts if new and place is not None and new.place_of(r.anchor, is_input=True) == place),
        None,
    )


def _has_same_members(before: Survey, after: Survey, move: Moves, old: Reading, new: Reading) -> bool:
    """A file that leaves or enters a glob is a real change, and stays one."""
    if old.path not in before.graph.globs or old.digest == new.digest:
        return True
    return set(map(move, before.digests.members(old.path))) == after.digests.members(new.path).keys()
