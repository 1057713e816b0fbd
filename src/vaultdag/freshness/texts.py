"""Finding the text that a digest stands for: on disk, in a snapshot, or in git."""

import json
from collections.abc import Iterable, Mapping
from contextlib import suppress
from functools import cached_property, partial
from typing import TYPE_CHECKING, NamedTuple

from vaultdag.freshness.digests import ignored_properties, member_term, sum_digest
from vaultdag.freshness.ledger import UNKNOWN, Record
from vaultdag.freshness.snapshots import FOREIGN, LISTING, TEXT, Snapshots
from vaultdag.freshness.survey import Survey
from vaultdag.graph.dag import SOURCE
from vaultdag.text import nfc
from vaultdag.vault.files import Source
from vaultdag.vault.workers import one_by_one

if TYPE_CHECKING:
    from vaultdag.vault.git import Git

_SAME_AS = b"="  # a glob's snapshot lists its members, or points at a list that has its reader too
_COMMITS_SEARCHED = 200
_COMMITS_SEARCHED_FOR_A_GLOB = 25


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
    return set(filter(None, named)) - {UNKNOWN}


class Texts:
    """Texts are encoded `Content`, and empty for a file that is not text."""

    def __init__(self, survey: Survey) -> None:
        self._survey = survey
        self._vault = survey.vault
        self._snapshots = Snapshots(survey.vault.root)
        self._found: dict[str, bytes | None] = {}

    def __getitem__(self, digest: str) -> bytes | None:
        return self._found.get(digest)

    def find(self, sought: Iterable[Sought]) -> None:
        """Look all of these up at once; `texts[digest]` then has them, or None."""
        wanted = {found.digest: found for found in sought if found.digest not in self._found}
        wanted.pop(UNKNOWN, None)
        if not wanted:
            return
        digests = self._survey.digests
        on_disk = [s for s in wanted.values() if digests.of(s.paths[0], s.anchor) == s.digest]
        texts = self._read_present(on_disk)
        texts |= self._snapshots.get(wanted.keys() - texts.keys())
        if lost := [found for found in wanted.values() if found.digest not in texts]:
            texts |= self._recover(lost)
        self._found |= {digest: texts.get(digest) for digest in wanted}

    @cached_property
    def foreign(self) -> set[str]:
        return self._snapshots.of_kind(FOREIGN)

    def members(self, pattern: str, digest: str, reader: str) -> dict[str, str] | None:
        """The members, with their digests, that a glob had when its digest was this."""
        if digest not in self._found:
            listing = self._snapshots.get([digest]).get(digest) or self._recover_glob(pattern, digest, reader)
            if listing and listing.startswith(_SAME_AS):
                whole = listing[1:].decode()
                listing = self._found.get(whole) or self._snapshots.get([whole]).get(whole)
                self._found[whole] = listing
            self._found[digest] = listing
        listing = self._found[digest]
        members: dict[str, str] | None = json.loads(listing) if listing else None
        return members and {path: found for path, found in members.items() if path != nfc(reader)}

    def keep(self, records: Iterable[Record]) -> None:
        """Snapshot what is on disk now and named by these records."""
        named, stored = named_by(records), self._snapshots.digests()
        if stored is None or not (lacking := named - stored):
            return
        survey, sought, listings = self._survey, [], {}
        for path, readings in survey.readings.items():
            if (own := survey.digests.of(path)) in lacking and path not in survey.graph.globs:
                sought.append(Sought(own, (path,)))
            for _, found, anchor, digest in readings:
                if digest not in lacking:
                    continue
                if found not in survey.graph.globs:
                    sought.append(Sought(digest, (found,), anchor))
                    continue
                whole = survey.digests.of(found) or ""
                if whole not in listings:
                    members = survey.digests.members(found)
                    listings[whole] = _listing(members)
                    sought += [Sought(d, (member,)) for member, d in members.items() if d not in stored]
                listings.setdefault(digest, _SAME_AS + whole.encode())
        by_kind: dict[int, list[Sought]] = {}
        for one in sought:
            by_kind.setdefault(FOREIGN if self._vault.is_foreign(one.paths[0]) else TEXT, []).append(one)
        for kind, some in sorted(by_kind.items()):
            self._snapshots.put(self._read_present(some), kind)
        if listings:
            self._snapshots.put(listings, LISTING)

    def forget_all_but(self, needed: set[str]) -> None:
        spare = (self._snapshots.digests() or set()) - needed
        listings = self._snapshots.of_kind(LISTING) if spare else set()
        pending = needed & listings
        while pending:
            reached: set[str] = set()
            for text in self._snapshots.get(pending).values():
                reached.update(
                    [text[1:].decode()] if text.startswith(_SAME_AS) else json.loads(text).values()
                )
            pending = reached & spare & listings
            spare -= reached
        if spare:
            self._snapshots.drop(spare)

    def _read_present(self, sought: list[Sought]) -> dict[str, bytes]:
        anchors: dict[str, set[str]] = {}
        for found in sought:
            anchors.setdefault(found.paths[0], set()).add(found.anchor)
        source = self._vault.files.source
        return self._read([(source(path), path, tuple(parts)) for path, parts in anchors.items()])

    def _read(self, jobs: list[tuple[Source, str, tuple[str, ...]]]) -> dict[str, bytes]:
        """Keyed by the digest of what was really read, so a file that has changed meanwhile does no harm."""
        if not jobs:
            return {}
        from vaultdag.freshness.versions import texts_of

        outcomes = self._vault.workers.map(
            one_by_one(partial(texts_of, ignored_properties(self._vault))), jobs
        )
        return {digest: text for found in outcomes if not isinstance(found, str) for digest, text in found}

    @cached_property
    def _git(self) -> "Git":
        from vaultdag.vault.git import Git

        return Git(self._vault.root)

    def _recover(self, lost: list[Sought]) -> dict[str, bytes]:
        """Try each file's past versions, newest first, in rounds of growing size."""
        from vaultdag.vault.git import GitError

        texts: dict[str, bytes] = {}
        with suppress(GitError):
            history: dict[str, dict[str, None]] = {}
            for commit in self._git.log({path for found in lost for path in found.paths}):
                for path, blobs in commit.blobs.items():
                    history.setdefault(path, {}).update(dict.fromkeys(blobs))
            for start, end in ((0, 2), (2, 12), (12, _COMMITS_SEARCHED)):
                tries: dict[str, tuple[str, set[str]]] = {}
                for found in (found for found in lost if found.digest not in texts):
                    for path in found.paths:
                        for blob in list(history.get(nfc(path), ()))[start:end]:
                            tries.setdefault(blob, (path, set()))[1].add(found.anchor)
                jobs = [(data, tries[b][0], tuple(tries[b][1])) for b, data in self._git.read(list(tries))]
                read = self._read([*jobs])
                texts |= {found.digest: read[found.digest] for found in lost if found.digest in read}
        if texts:
            self._snapshots.put(texts)
        return texts

    def _recover_glob(self, pattern: str, digest: str, reader: str) -> bytes | None:
        from vaultdag.freshness.versions import digests_of
        from vaultdag.vault.git import GitError
        from vaultdag.vault.patterns import PathIndex, fixed_folder

        folder, ignored = fixed_folder(pattern).rstrip("/"), ignored_properties(self._vault)
        by_blob: dict[str, str] = {}
        with suppress(GitError):
            for commit in self._git.log([folder])[:_COMMITS_SEARCHED_FOR_A_GLOB] if digest != UNKNOWN else ():
                tree = self._git.tree(commit.name, folder)
                left_out = {nfc(reader), *self._vault.reports}
                paths = [
                    p for p in PathIndex(tree).matching(pattern) if p not in left_out and not _is_hidden(p)
                ]
                unread = {tree[path]: path for path in paths if tree[path] not in by_blob}
                for blob, data in self._git.read(list(unread)):
                    by_blob[blob] = digests_of(ignored, data, unread[blob], ("",))[0] or ""
                members = {path: by_blob.get(tree[path], "") for path in paths}
                if sum_digest(sum(member_term(*member) for member in members.items())) == digest:
                    self._snapshots.put({digest: _listing(members)}, LISTING)
                    return _listing(members)
        return None


def _listing(members: Mapping[str, str]) -> bytes:
    return json.dumps({nfc(path): digest for path, digest in members.items()}).encode()


def _is_hidden(path: str) -> bool:
    return any(part.startswith(".") and part != ".." for part in path.split("/"))
