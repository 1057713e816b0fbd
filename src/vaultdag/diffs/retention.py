"""Taking the snapshots that later diffs will need, and deleting those that none will."""

from collections.abc import Collection, Iterable

from vaultdag.diffs.disk_texts import TextRequest, read_from_disk
from vaultdag.diffs.snapshots import (
    LISTING_POINTER,
    SnapshotKind,
    Snapshots,
    decode_listing,
    encode_listing,
    link_to_whole,
    read_pointer,
)
from vaultdag.freshness.tracker import Tracker
from vaultdag.graph.dag import NodeKind
from vaultdag.groups import group_by_key
from vaultdag.ledger.digests import is_view
from vaultdag.ledger.records import FORMAT_1_PREFIX, UNKNOWN, Record


def collect_diff_digests(records: Iterable[Record]) -> set[str]:
    """Return the digests that a diff could start from: those of inputs, and a source's own.

    A digest of format 1 is also given without its prefix, as its snapshot may be stored so.
    """
    digests: set[str] = set()
    for record in records:
        digests.update(digest for digest in record.inputs.values() if digest)
        if record.kind == NodeKind.SOURCE and record.digest:
            digests.add(record.digest)
    digests.discard(UNKNOWN)
    return digests | {digest.removeprefix(FORMAT_1_PREFIX) for digest in digests}


class SnapshotKeeper:
    """Adds and deletes a vault's snapshots. Only text that is on disk now can be added."""

    def __init__(self, tracker: Tracker) -> None:
        self._tracker = tracker
        self._index = tracker.index
        self._snapshots = Snapshots(tracker.index.root)

    def snapshot_rechecked_notes(self) -> None:
        """Snapshot the reviewed inputs of each note that the tracker has rechecked since last time.

        On a machine with no snapshots yet, such as after a clone, every note is covered.
        """
        tracker = self._tracker
        paths = (
            tracker.paths_to_snapshot.get()
            if self._snapshots.exist
            else set(self._index.node_paths)
        )
        if paths and tracker.ledger.exists:
            self.snapshot_records(paths)
        tracker.paths_to_snapshot.set(set())

    def snapshot_records(self, paths: Collection[str]) -> None:
        """Snapshot the texts that these notes' records name."""
        records = [self._tracker.record_of(path) for path in paths]
        digests = collect_diff_digests(record for record in records if record)
        self.snapshot_digests(digests, paths)

    def snapshot_digests(self, digests: set[str], paths: Iterable[str]) -> None:
        """Snapshot whichever of these notes and their inputs now has one of `digests`."""
        missing = self._snapshots.find_missing(digests)
        if not missing:
            return
        tracker = self._tracker
        requests: set[TextRequest] = set()
        listings: dict[str, bytes] = {}
        for path in paths:
            if not tracker.has_state(path):
                continue
            for current in (*tracker.inputs_of(path), tracker.as_input(path)):
                if not current.path or not current.digest or current.digest not in missing:
                    continue
                if self._index.is_glob(current.path):
                    requests.update(self._add_listing(listings, current.path, current.digest))
                else:
                    requests.add(TextRequest(current.digest, current.path, current.anchor))

        foreign = {request for request in requests if self._index.is_foreign(request.path)}
        self._snapshots.put(read_from_disk(tracker, requests - foreign), SnapshotKind.TEXT)
        self._snapshots.put(read_from_disk(tracker, foreign), SnapshotKind.FOREIGN)
        self._snapshots.put(listings, SnapshotKind.LISTING)
        self._snapshot_whole_notes(requests - foreign)

    def delete_all_but(self, needed: set[str]) -> None:
        """Delete every snapshot but those of `needed`, and those that they lead to."""
        unneeded = {
            digest
            for digest in self._snapshots.list_digests()
            if digest.removeprefix(FORMAT_1_PREFIX) not in needed
        }
        if not unneeded:
            return
        links = self._snapshots.get_links(needed)
        unneeded -= {*links, *links.values()}
        listings = self._snapshots.list_digests(SnapshotKind.LISTING)
        listings_to_follow = listings - unneeded
        while listings_to_follow:
            rescued = self._follow_listings(listings_to_follow) & unneeded
            unneeded -= rescued
            listings_to_follow = rescued & listings
        if unneeded:
            self._snapshots.delete(unneeded)

    def _snapshot_whole_notes(self, requests: set[TextRequest]) -> None:
        """Snapshot the note around each of these texts that is a section or a block."""
        parts = group_by_key(
            (part.path, part.digest)
            for part in requests
            if part.anchor and not is_view(part.path, part.anchor)
        )
        digests = {path: self._tracker.digests.of(path) for path in parts}
        wholes = [TextRequest(digest, path) for path, digest in digests.items() if digest]
        texts = read_from_disk(self._tracker, wholes)
        snapshots = {}
        for whole in wholes:
            if whole.digest in texts:
                snapshots.update(
                    link_to_whole(parts[whole.path], {whole.digest: texts[whole.digest]})
                )
        self._snapshots.put(snapshots)

    def _add_listing(
        self, listings: dict[str, bytes], pattern: str, digest: str
    ) -> list[TextRequest]:
        """Add a glob to `listings` under one reader's digest of it, and under its own.

        Return requests for those of its members that need snapshots.
        """
        requests = []
        whole_digest = self._tracker.digests.of(pattern)
        assert whole_digest, "a glob always has a digest"
        if whole_digest not in listings:
            members = self._tracker.digests.of_members(pattern)
            listings[whole_digest] = encode_listing(members)
            missing = self._snapshots.find_missing(members.values())
            for path, member_digest in members.items():
                if member_digest in missing:
                    requests.append(TextRequest(member_digest, path))
        listings.setdefault(digest, LISTING_POINTER + whole_digest.encode())
        return requests

    def _follow_listings(self, digests: set[str]) -> set[str]:
        """Return the digests that these listings name: their members', or other listings'."""
        named = set()
        for listing in self._snapshots.get(digests).values():
            target = read_pointer(listing)
            if target is not None:
                named.add(target)
            else:
                named.update(decode_listing(listing).values())
        return named
