"""Carrying reviews across a move, so that neither new names nor rewritten links change a state."""

from vaultdag.edits.plan import Move
from vaultdag.freshness.ledger import Record
from vaultdag.freshness.survey import Reading, Survey
from vaultdag.text import nfc


def records_after_move(before: Survey, after: Survey, move: Move) -> list[Record]:
    """A recorded digest is replaced only where it matched the text that the move rewrote."""
    records = {record.node: record for record in before.lost}
    after.digests.load(map(move, before.records))
    for path, record in before.records.items():
        moved = move(path)
        if path not in before.keys and moved == path and path not in after.keys:
            records[record.node] = record
            continue
        digest = after.digests.of(moved) if record.digest == before.digests.of(path) else None
        carried = record._replace(
            node=after.keys.get(moved) or after.graph.key_of(moved),
            path=nfc(moved),
            digest=digest or record.digest,
            inputs=_inputs(before, after, move, path) if path in before.readings else record.inputs,
        )
        if path in before.unreadable and record.node != before.graph.key_of(path):
            carried = carried._replace(node=record.node)
        rival = records.get(carried.node, record)
        is_same = carried == record
        records[carried.node] = (
            record if is_same else carried._replace(counter=max(record.counter, rival.counter) + 1)
        )
    return list(records.values())


def _inputs(before: Survey, after: Survey, move: Move, reader: str) -> dict[str, str | None]:
    later = {
        (r.path.lower() if r.path in after.graph.globs else r.path, r.anchor): r
        for r in after.readings.get(move(reader), ())
    }
    inputs: dict[str, str | None] = {}
    for name, digest, reading in before.pairs(reader):
        if name is None:
            continue
        now = reading and reading.path and later.get((_moved_input(before, move, reading), reading.anchor))
        if reading and now:
            is_current = digest == reading.digest and _has_same_members(before, after, move, reading, now)
            inputs[now.name] = now.digest if is_current else digest
        else:
            inputs[name] = digest
    return inputs


def _moved_input(before: Survey, move: Move, reading: Reading) -> str:
    if reading.path in before.graph.globs:
        return Move(move.old.lower(), move.new.lower())(reading.path.lower())
    return move(reading.path)


def _has_same_members(before: Survey, after: Survey, move: Move, old: Reading, new: Reading) -> bool:
    """A file that leaves or enters a glob is a real change, and stays one."""
    if old.path not in before.graph.globs or old.digest == new.digest:
        return True
    return set(map(move, before.digests.members(old.path))) == after.digests.members(new.path).keys()
