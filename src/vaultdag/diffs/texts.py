"""Finding the text that a digest stands for: on disk, in a snapshot, or in git."""

from collections.abc import Iterable, Mapping
from functools import cached_property

from vaultdag.diffs.disk_texts import TextRequest, read_from_disk
from vaultdag.diffs.git_texts import GitTexts
from vaultdag.diffs.snapshots import SnapshotKind, Snapshots, encode_listing, read_pointer
from vaultdag.freshness.tracker import Tracker
from vaultdag.ledger.digests import is_view
from vaultdag.ledger.records import FORMAT_1_PREFIX, UNKNOWN


class TextFinder:
    """Finds texts by digest, and remembers them. What it finds in git also becomes a snapshot.

    A text is an encoded `Content`. It is empty for a file that is binary or too large.
    """

    def __init__(self, tracker: Tracker) -> None:
        self._tracker = tracker
        self._snapshots = Snapshots(tracker.index.root)
        self._git = GitTexts(tracker.index)
        # Texts and listings by digest. None means that the digest was looked for in vain.
        self._found: dict[str, bytes | None] = {}

    def load(self, requests: Iterable[TextRequest]) -> None:
        """Look for all these texts in one batch, ready for `get`."""
        wanted = {
            request.digest: request
            for request in requests
            if request.digest != UNKNOWN and request.digest not in self._found
        }
        if not wanted:
            return
        on_disk = [request for request in wanted.values() if self._is_on_disk(request)]
        texts = read_from_disk(self._tracker, on_disk)
        texts |= self._read_snapshots(wanted.keys() - texts.keys())

        remaining = [request for request in wanted.values() if request.digest not in texts]
        if remaining:
            from_git = self._find_texts_in_git(remaining)
            self._snapshots.put(from_git)
            texts |= from_git
        for digest in wanted:
            self._found[digest] = texts.get(digest)

    def get(self, digest: str) -> bytes | None:
        """Return the text that `load` found for a digest, or None if it found none."""
        return self._found.get(digest)

    @property
    def git_failure(self) -> str | None:
        """Why git could not be asked for a text. None if it could, or there is no repository."""
        return self._git.failure

    def is_foreign(self, digest: str) -> bool:
        """Return whether a digest's snapshot was taken from outside the vault and its roots."""
        return digest in self._foreign_digests

    def find_listing(self, pattern: str, digest: str, reader: str) -> bytes | None:
        """Return the encoded listing of a glob from when it had `digest` for `reader`, if known.

        The listing may include the reader, although the digest does not.
        """
        if digest not in self._found:
            listing = self._read_snapshot(digest) or self._find_in_git(pattern, digest, reader)
            target = read_pointer(listing) if listing else None
            if target is not None:
                listing = self._found.get(target) or self._read_snapshot(target)
                self._found[target] = listing
            self._found[digest] = listing
        found = self._found[digest]
        # A name that only looks like a glob has a text, which is empty or has a NUL in it.
        return found if found and b"\0" not in found else None

    def add_from_git(
        self, texts: Mapping[str, bytes], listings: Mapping[str, Mapping[str, str]]
    ) -> None:
        """Remember and snapshot texts, and globs' members, that the caller has read from git."""
        encoded_listings = {digest: encode_listing(members) for digest, members in listings.items()}
        self._found.update(texts)
        self._found.update(encoded_listings)
        self._snapshots.put(texts)
        self._snapshots.put(encoded_listings, SnapshotKind.LISTING)

    @cached_property
    def _foreign_digests(self) -> set[str]:
        return self._snapshots.list_digests(SnapshotKind.FOREIGN)

    def _is_on_disk(self, request: TextRequest) -> bool:
        """Return whether the requested part of the file still has the requested digest."""
        if not self._tracker.index.file_at(request.path):
            return False
        if is_view(request.path, request.anchor):
            return self._tracker.digests.views.has_given(request.digest)
        return self._tracker.digests.of(request.path, request.anchor) == request.digest

    def _find_texts_in_git(self, requests: list[TextRequest]) -> dict[str, bytes]:
        """Return the text of each request that git has, by digest."""
        texts = {}
        for_files = []
        for request in requests:
            if not is_view(request.path, request.anchor):
                for_files.append(request)
            elif text := self._git.find_rows(request, self._find_reviewer(request)):
                texts[request.digest] = text
        return texts | self._git.find_texts(for_files)

    def _find_reviewer(self, request: TextRequest) -> str:
        """Return a note whose review has recorded the requested digest of a view, if any has."""
        for reader in self._tracker.index.readers(request.path):
            record = self._tracker.record_of(reader)
            if record and request.digest in record.inputs.values():
                return reader
        return ""

    def _read_snapshot(self, digest: str) -> bytes | None:
        return self._read_snapshots({digest}).get(digest)

    def _read_snapshots(self, digests: set[str]) -> dict[str, bytes]:
        """Return the snapshot of each of these digests that has one."""
        # A snapshot that was taken under format 1 is stored without the prefix.
        digest_by_name = {digest.removeprefix(FORMAT_1_PREFIX): digest for digest in digests}
        digest_by_name |= {digest: digest for digest in digests}
        snapshots = self._snapshots.get(digest_by_name)
        return {digest_by_name[name]: text for name, text in snapshots.items()}

    def _find_in_git(self, pattern: str, digest: str, reader: str) -> bytes | None:
        """Return a glob's encoded listing from git, if it is there, and keep it as a snapshot."""
        if digest == UNKNOWN:
            return None
        members = self._git.find_members(pattern, digest, reader)
        if members is None:
            return None
        listing = encode_listing(members)
        self._snapshots.put({digest: listing}, SnapshotKind.LISTING)
        return listing
