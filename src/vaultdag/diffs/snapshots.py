"""Snapshots: the text behind the ledger's digests, kept on this machine.

Losing them loses diffs, but never changes a note's state.
"""

import json
import os
import sqlite3
import zlib
from collections.abc import Callable, Iterable, Mapping
from contextlib import closing, suppress
from enum import IntEnum
from typing import TypeVar

from vaultdag.ledger.records import FORMAT_1_PREFIX
from vaultdag.sources.local_folders import make_private_folder, state_folder_of
from vaultdag.text import nfc

Result = TypeVar("Result")

# Begins a listing that only points at another: the digest of that one follows. The readers inside
# a glob each have their own digest of it, and this lets them share one list of its members.
LISTING_POINTER = b"="

# Ends the name of a snapshot that holds the digest of the whole note from which a part was cut.
_WHOLE_SUFFIX = "<"

_CREATE_TABLE = "CREATE TABLE IF NOT EXISTS texts (digest TEXT PRIMARY KEY, kind, packed)"
_BUSY_TIMEOUT_SECONDS = 10


class SnapshotKind(IntEnum):
    """What a snapshot holds. The numbers are stored."""

    TEXT = 0  # the encoded `Content` of a file or part
    LISTING = 1  # a glob's members with their digests, or a pointer to such a listing
    FOREIGN = 2  # text that came through a symlink, from outside the vault and its roots


def encode_listing(members: Mapping[str, str]) -> bytes:
    """Return the snapshot of a glob, given each member's digest by path."""
    return json.dumps({nfc(path): digest for path, digest in members.items()}).encode()


def decode_listing(listing: bytes) -> dict[str, str]:
    """Return each member's digest by path, from a glob's snapshot that is not a pointer."""
    members: dict[str, str] = json.loads(listing)
    return members


def read_pointer(listing: bytes) -> str | None:
    """Return the digest that a glob's snapshot points at, or None if it lists members itself."""
    if listing.startswith(LISTING_POINTER):
        return listing.removeprefix(LISTING_POINTER).decode()
    return None


def link_to_whole(part_digests: Iterable[str], whole: Mapping[str, bytes]) -> dict[str, bytes]:
    """Return the snapshots that keep a whole note, given by its digest, beside some of its parts.

    Only the rest of a note can tell whether a section or a block of it is a secret.
    """
    links = {
        _name_link(part_digest): whole_digest.encode()
        for part_digest in part_digests
        for whole_digest in whole
    }
    return {**whole, **links}


def _name_link(part_digest: str) -> str:
    return part_digest.removeprefix(FORMAT_1_PREFIX) + _WHOLE_SUFFIX


class Snapshots:
    """A vault's snapshots by digest, in SQLite.

    No method fails if the database cannot be used: reads find nothing and writes do nothing.
    """

    def __init__(self, root: str) -> None:
        self._folder = state_folder_of(root)
        self._location = os.path.join(self._folder, "snapshots.sqlite")

    @property
    def exist(self) -> bool:
        """Whether this machine has a database of snapshots for the vault yet."""
        return os.path.exists(self._location)

    def list_digests(self, kind: SnapshotKind | None = None) -> set[str]:
        """Return the digests of all the snapshots, or of those of one kind."""

        def select(database: sqlite3.Connection) -> set[str]:
            query = "SELECT digest FROM texts WHERE kind = coalesce(?, kind)"
            return {digest for (digest,) in database.execute(query, (kind,))}

        return self._run(select) or set()

    def find_missing(self, digests: Iterable[str]) -> set[str]:
        """Return the digests that have no snapshot, or none if snapshots cannot be kept anyway."""

        def select(database: sqlite3.Connection) -> set[str]:
            query = "SELECT 1 FROM texts WHERE digest = ?"
            return {
                digest for digest in digests if not database.execute(query, (digest,)).fetchone()
            }

        return self._run(select) or set()

    def get(self, digests: Iterable[str]) -> dict[str, bytes]:
        """Return the snapshot of each of these digests that has one."""

        def select(database: sqlite3.Connection) -> dict[str, bytes]:
            query = "SELECT packed FROM texts WHERE digest = ?"
            texts = {}
            for digest in digests:
                for (packed,) in database.execute(query, (digest,)):
                    texts[digest] = zlib.decompress(packed)
            return texts

        return self._run(select) or {}

    def get_links(self, part_digests: Iterable[str]) -> dict[str, str]:
        """Return the name of each link that these parts have, with its whole note's digest."""
        links = self.get({_name_link(digest) for digest in part_digests})
        return {name: whole_digest.decode() for name, whole_digest in links.items()}

    def put(self, texts: Mapping[str, bytes], kind: SnapshotKind = SnapshotKind.TEXT) -> None:
        """Store these texts by digest. A digest that already has a snapshot keeps it."""
        if not texts:
            return
        statement = "INSERT OR IGNORE INTO texts VALUES (?, ?, ?)"
        number = kind.value
        rows = ((digest, number, zlib.compress(texts[digest], level=1)) for digest in sorted(texts))
        self._run(lambda database: database.executemany(statement, rows))

    def delete(self, digests: Iterable[str]) -> None:
        """Delete the snapshots of these digests."""
        statement = "DELETE FROM texts WHERE digest = ?"
        rows = ((digest,) for digest in digests)
        self._run(lambda database: database.executemany(statement, rows))

    def _run(self, work: Callable[[sqlite3.Connection], Result]) -> Result | None:
        """Do some work in one transaction. Return None if the database cannot be used."""
        try:
            with closing(self._connect()) as database, database:
                database.execute("PRAGMA secure_delete = ON")
                database.execute(_CREATE_TABLE)
                return work(database)
        except (OSError, sqlite3.OperationalError):  # busy, full or read-only
            return None
        except (sqlite3.DatabaseError, zlib.error):  # damaged, so begin again
            with suppress(OSError):
                os.unlink(self._location)
            return None

    def _connect(self) -> sqlite3.Connection:
        """Open the database, first creating it so that only this user can read it."""
        make_private_folder(self._folder)
        if not self.exist:
            os.close(os.open(self._location, os.O_CREAT | os.O_WRONLY, 0o600))
        return sqlite3.connect(self._location, timeout=_BUSY_TIMEOUT_SECONDS)
