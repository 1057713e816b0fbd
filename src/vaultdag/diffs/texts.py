"""Finding the text that a digest stands for: on disk, in a snapshot, or in git."""

import json
from collections.abc import Collection, Iterable, Mapping
from contextlib import suppress
from functools import cached_property
from typing import NamedTuple

from vaultdag.diffs.snapshots import FOREIGN, LISTING, TEXT, Snapshots
from vaultdag.freshness.tracker import Tracker
from vaultdag.graph.dag import SOURCE
from vaultdag.ledger.digests import glob_digest, recipe_for
from vaultdag.ledger.ledger import FORMAT_1, UNKNOWN, Record
from vaultdag.sources.git import Git, GitError
from vaultdag.sources.history import History
from vaultdag.sources.patterns import PathIndex
from vaultdag.text import nfc

_SAME_AS = b"="  # a glob's snapshot lists its members, or points at a list that has its reader too
_VERSIONS_SEARCHED = 200


class Sought(NamedTuple):
    digest: str
    paths: tuple[str, ...]  # where the file is, and where it was
    anchor: str = ""


def named_by(records: Iterable[Record]) -> set[str]:
    """The digests that a diff could start from."""
    named: set[str | None] = set()
    for record in records:
        named.update(record.inputs.values())
        if record.kind == SOURCE:
            named.add(record.digest)
    digests = set(filter(None, named)) - {UNKNOWN}
    return digests | {digest.removeprefix(FORMAT_1) for digest in digests}


class Texts:
    """Texts are encoded `Content`, and empty for a file that is not text."""

    def __init__(self, tracker: Tracker) -> None:
        self._tracker = tracker
        self._index = tracker.index
        self._snapshots = Snapshots(tracker.index.root)
        self._found: dict[str, bytes | None] = {}

    def __getitem__(self, digest: str) -> bytes | None:
        return self._found.get(digest)

    def find(self, sought: Iterable[Sought]) -> None:
        """Look all of these up at once; `texts[digest]` then has them, or None."""
        wanted = {found.digest: found for found in sought if found.digest not in self._found}
        wanted.pop(UNKNOWN, None)
        if not wanted:
            return
        digests = self._tracker.digests
        there = (s for s in wanted.values() if self._index.file_at(s.paths[0]))
        on_disk = [s for s in there if digests.of(s.paths[0], s.anchor) == s.digest]
        texts = self._read_present(on_disk)
        texts |= self._stored(wanted.keys() - texts.keys())
        if lost := [found for found in wanted.values() if found.digest not in texts]:
            texts |= self._recover(lost)
        self._found |= {digest: texts.get(digest) for digest in wanted}

    @cached_property
    def foreign(self) -> set[str]:
        return self._snapshots.digests(FOREIGN)

    def listing(self, pattern: str, digest: str, reader: str) -> bytes | None:
        """As JSON, the members and their digests that a glob had when its digest was this."""
        if digest not in self._found:
            listing = self._stored([digest]).get(digest) or self._recover_glob(
                pattern, digest, reader
            )
            if listing and listing.startswith(_SAME_AS):
                whole = listing[1:].decode()
                listing = self._found[whole] = self._found.get(whole) or self._stored([whole]).get(
                    whole
                )
            self._found[digest] = listing
        return self._found[digest]

    def learn(self, texts: Mapping[str, bytes], listings: Mapping[str, Mapping[str, str]]) -> None:
        """Keep texts that were read from git."""
        encoded = {digest: _listing(members) for digest, members in listings.items()}
        self._found |= {**texts, **encoded}
        self._snapshots.put(texts)
        self._snapshots.put(encoded, LISTING)

    def keep(self, paths: Collection[str]) -> None:
        """Snapshot what the records of these notes name, where it is still on disk."""
        self.keep_digests(named_by(filter(None, map(self._tracker.record, paths))), paths)

    def keep_what_is_new(self) -> None:
        tracker = self._tracker
        paths = tracker.unkept.get() if self._snapshots.exist else set(self._index.nodes)
        if paths and tracker.ledger.exists:
            self.keep(paths)
        tracker.unkept.set(set())

    def keep_digests(self, named: set[str], paths: Iterable[str]) -> None:
        """Snapshot those of these notes, and of their inputs, that have one of these digests."""
        if not (lacking := self._snapshots.lacking(named)):
            return
        tracker, sought, listings = self._tracker, set(), {}
        for path in filter(tracker.has_state, paths):
            for _, found, anchor, digest in (*tracker.readings(path), tracker.whole(path)):
                if digest is None or digest not in lacking:
                    continue
                if not self._index.is_glob(found):
                    sought.add(Sought(digest, (found,), anchor))
                    continue
                whole = tracker.digests.of(found) or ""
                if whole not in listings:
                    members = tracker.digests.members(found)
                    listings[whole], absent = (
                        _listing(members),
                        self._snapshots.lacking(members.values()),
                    )
                    sought.update(
                        Sought(d, (member,)) for member, d in members.items() if d in absent
                    )
                listings.setdefault(digest, _SAME_AS + whole.encode())
        foreign = {one for one in sought if self._index.is_foreign(one.paths[0])}
        self._snapshots.put(self._read_present(sought - foreign), TEXT)
        self._snapshots.put(self._read_present(foreign), FOREIGN)
        self._snapshots.put(listings, LISTING)

    def forget_all_but(self, needed: set[str]) -> None:
        spare = {
            found
            for found in self._snapshots.digests()
            if found.removeprefix(FORMAT_1) not in needed
        }
        listings = self._snapshots.digests(LISTING) if spare else set()
        pending = listings - spare
        while pending:
            reached: set[str] = set()
            for text in self._snapshots.get(pending).values():
                reached.update(
                    [text[1:].decode()] if text[:1] == _SAME_AS else json.loads(text).values()
                )
            pending = reached & spare & listings
            spare -= reached
        if spare:
            self._snapshots.drop(spare)

    def _stored(self, digests: Iterable[str]) -> dict[str, bytes]:
        """A snapshot that was taken under format 1 is filed without the prefix."""
        names = {digest: digest for digest in digests}
        names = {digest.removeprefix(FORMAT_1): digest for digest in names} | names
        return {names[name]: text for name, text in self._snapshots.get(names).items()}

    def _read_present(self, sought: Iterable[Sought]) -> dict[str, bytes]:
        """Keyed by the digest of what was really read, so a file that has changed meanwhile does no harm."""
        anchors: dict[str, set[str]] = {}
        for found in sought:
            anchors.setdefault(found.paths[0], set()).add(found.anchor)
        if not anchors:
            return {}
        from vaultdag.ledger.digest_jobs import texts_of

        jobs = [self._tracker.digests.job(path, parts) for path, parts in anchors.items()]
        outcomes = self._index.workers.map(texts_of, jobs)
        return dict(
            pair for found in outcomes if not isinstance(found, str) for pair in found.items()
        )

    @cached_property
    def _history(self) -> History | None:
        with suppress(GitError):
            return (
                None if self._index.settings.repository is None else History(Git(self._index.root))
            )
        return None

    def _past_texts(self, data: bytes, path: str, anchor: str, digest: str) -> dict[str, bytes]:
        from vaultdag.ledger.digest_jobs import texts_of
        from vaultdag.ledger.format1 import old_texts

        if digest.startswith(FORMAT_1):
            return old_texts(self._index.config, data, path, [anchor])
        return texts_of(recipe_for(self._index, path), data, path, (anchor,))

    def _recover(self, lost: list[Sought]) -> dict[str, bytes]:
        """Try each file's past versions, newest first."""
        if not (history := self._history):
            return {}
        texts: dict[str, bytes] = {}
        with suppress(GitError), history.git.blobs() as read_blob:
            for digest, paths, anchor in lost:
                blobs = dict.fromkeys(
                    v.blob for path in paths for v in history.every_version(nfc(path))
                )
                for blob in list(blobs)[:_VERSIONS_SEARCHED]:
                    if digest in (
                        past := self._past_texts(read_blob(blob), paths[0], anchor, digest)
                    ):
                        texts[digest] = past[digest]
                        break
        self._snapshots.put(texts)
        return texts

    def _recover_glob(self, pattern: str, digest: str, reader: str) -> bytes | None:
        if digest == UNKNOWN or not (history := self._history):
            return None
        left_out = {nfc(reader), *self._index.reports}
        paths = [
            path for path in PathIndex(history.paths).in_sight(pattern) if path not in left_out
        ]
        touching = {version.commit for path in paths for version in history.touching(path)}
        commits = sorted(touching)[-_VERSIONS_SEARCHED:]
        held = history.blobs_at(dict.fromkeys(commits, paths))
        by_blob: dict[str, str] = {}
        with suppress(GitError), history.git.blobs() as read_blob:
            for commit in reversed(commits):
                blobs = {path: held[commit, path] for path in paths if (commit, path) in held}
                for path, blob in blobs.items():
                    if blob not in by_blob:
                        by_blob[blob] = next(
                            iter(self._past_texts(read_blob(blob), path, "", digest))
                        )
                members = {path: by_blob[blob] for path, blob in blobs.items()}
                if glob_digest(members) == digest.removeprefix(FORMAT_1):
                    self._snapshots.put({digest: _listing(members)}, LISTING)
                    return _listing(members)
        return None


def _listing(members: Mapping[str, str]) -> bytes:
    return json.dumps({nfc(path): digest for path, digest in members.items()}).encode()
