"""Which note each record belongs to now, after renames made outside vaultdag."""

from collections.abc import Iterable

from vaultdag.freshness.digests import Digests
from vaultdag.freshness.ledger import UNKNOWN, Record
from vaultdag.graph.dag import DECLARED_KINDS
from vaultdag.notes.kinds import is_note
from vaultdag.text import nfc
from vaultdag.vault.vault import Vault


def follow(records: list[Record], vault: Vault, digests: Digests) -> dict[str, Record]:
    """Records by present path: by declared key, else by content, else by path. The rest are lost."""
    return _Follower(vault, digests).follow(records)


class _Follower:
    def __init__(self, vault: Vault, digests: Digests) -> None:
        self._vault = vault
        self._graph = vault.graph
        self._digests = digests
        self._placed: dict[str, Record] = {}
        self._on_disk = {nfc(path): path for path in (*vault.notes, *self._graph.inputs)}

    def follow(self, records: list[Record]) -> dict[str, Record]:
        loose = self._by_unchanged_path(self._by_key(records))
        if loose:
            loose = self._by_content(loose)
            self._by_path(loose)
        return self._placed

    def _by_key(self, records: list[Record]) -> list[Record]:
        rest = []
        for record in records:
            path = self._graph.holders.get(record.node)
            if path and (record.kind in DECLARED_KINDS or nfc(path) == record.path):
                self._placed[path] = record
            else:
                rest.append(record)
        # A merge can leave two keys for one path. The one that the note goes by now comes first.
        keys = self._graph.keys
        return sorted(rest, key=lambda record: keys.get(self._on_disk.get(record.path, "")) != record.node)

    def _by_unchanged_path(self, records: list[Record]) -> list[Record]:
        self._digests.load(path for record in records if (path := self._on_disk.get(record.path)))
        loose = []
        for record in records:
            path = self._free_path(record)
            if path and (path in self._vault.broken or self._digests.of(path) == record.digest):
                self._placed[path] = record
            else:
                loose.append(record)
        return loose

    def _by_content(self, loose: list[Record]) -> list[Record]:
        claimed = {self._free_path(record) for record in loose}
        seekers: dict[str, list[Record]] = {}
        for record in loose:
            seekers.setdefault(record.digest, []).append(record)
        holders = self._unrecorded(self._graph.inputs, claimed)
        # Renamed and stripped of its inputs at once, a reader is no node, and must not drop out unseen.
        gone = [r for r in loose if r.inputs and r.path not in self._on_disk and r.digest not in holders]
        if gone:
            everywhere = self._unrecorded(self._vault.notes, claimed)
            holders |= {r.digest: paths for r in gone if (paths := everywhere.get(r.digest))}
        queue = list(seekers)
        for digest in queue:
            if len(seekers.get(digest, ())) == len(holders.get(digest, ())) == 1:
                [record], [path] = seekers.pop(digest), holders[digest]
                self._placed[path] = record
                if (vacated := self._free_path(record)) and (content := self._digests.of(vacated)):
                    holders.setdefault(content, []).append(vacated)
                    queue.append(content)
        return [record for record in loose if record.digest in seekers]

    def _by_path(self, loose: list[Record]) -> None:
        doubts: dict[str, dict[str, str | None]] = {}
        for record in loose:
            seen = doubts.setdefault(record.digest, {})
            for name, digest in record.inputs.items():
                seen[name] = digest if seen.get(name, digest) == digest else UNKNOWN
        for record in loose:
            if path := self._free_path(record):
                # If it has the text of another displaced record, the two notes may have swapped names.
                other = doubts.get(self._digests.of(path) or "", {})
                inputs = {
                    name: d if other.get(name, d) == d else UNKNOWN for name, d in record.inputs.items()
                }
                self._placed[path] = record._replace(inputs=inputs)

    def _free_path(self, record: Record) -> str | None:
        """The record's own path, unless another record or another declared key has taken it."""
        path = self._on_disk.get(record.path)
        if path is None or path in self._placed:
            return None
        is_other_node = record.kind in DECLARED_KINDS and self._graph.kind_of(path) in DECLARED_KINDS
        is_other_node = is_other_node and self._graph.key_of(path) != record.node
        return None if is_other_node and path not in self._vault.broken else path

    def _unrecorded(self, paths: Iterable[str], claimed: set[str | None]) -> dict[str, list[str]]:
        taken = {*self._placed, *claimed, *self._vault.unchecked, *self._vault.broken}
        free = [path for path in paths if self._graph.is_note(path) and is_note(path) and path not in taken]
        self._digests.load(free)
        holders: dict[str, list[str]] = {}
        for path in free:
            holders.setdefault(self._digests.of(path) or "", []).append(path)
        return holders
