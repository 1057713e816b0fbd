"""The present digest of each note, part, file and glob, worked out on demand and then stored."""

import hashlib
from collections.abc import Container, Iterable, Mapping
from functools import cached_property
from typing import TYPE_CHECKING, NamedTuple

from vaultdag.errors import UsageError
from vaultdag.index.delta import Delta, Subscriber
from vaultdag.index.entry import EntryForm
from vaultdag.index.index import Index
from vaultdag.index.schema import DigestTables, ViewTables
from vaultdag.index.terms import Trait
from vaultdag.ledger.records import FORMAT_1_PREFIX
from vaultdag.sources.discovery import is_outside
from vaultdag.sources.files import Source
from vaultdag.sources.patterns import base_folder_of
from vaultdag.sources.workers import ReadFailure
from vaultdag.syntax.content import Recipe
from vaultdag.syntax.file_names import is_base
from vaultdag.text import fold, nfc

if TYPE_CHECKING:
    from vaultdag.ledger.views import Views

# The anchor that stands for all of a file.
WHOLE_FILE = ""

# A glob's digest is the sum of a hash of each member, cut to this many bytes.
_HASH_BYTES = 16
_SUM_MODULUS = 1 << (8 * _HASH_BYTES)
# Shared by all the files that list no key, since each empty set would take 200 bytes.
_NO_KEYS = frozenset[str]()

# What is stored for a file: the declared keys that it listed when read, and its digests by anchor.
_FileRow = tuple[Container[str], dict[str, str | None]]


class FileJob(NamedTuple):
    """The arguments of `digest_parts` and `read_parts`, for a worker process."""

    recipe: Recipe
    source: Source
    path: str
    anchors: tuple[str, ...]


def digest_glob(members: Mapping[str, str]) -> str:
    """Return a glob's digest, given each member's digest by path. These may be of format 1."""
    hashes = (
        _hash_member(path, digest.removeprefix(FORMAT_1_PREFIX)) for path, digest in members.items()
    )
    return _format_sum(sum(hashes))


def is_view(path: str, anchor: str) -> bool:
    """Return whether a part of a file is a view of a base."""
    return bool(anchor) and is_base(path)


def is_tracked_as_text(index: Index, path: str, name: str) -> bool:
    """Return whether only the base's text is tracked for a view, reading that base now."""
    from vaultdag.ledger.view_rows import ViewRunner  # the language is slow to import

    return ViewRunner(index).make_plan(path, name).unrepeatable_part is not None


def recipe_for(index: Index, path: str) -> Recipe:
    """Return what to leave out of a file's content, for any version of that file."""
    is_in_vault = index.has_file(path) and not is_outside(path)
    return index.make_recipe(declared_keys=index.declared_keys if is_in_vault else ())


def list_tracked_files(index: Index) -> list[str]:
    """Return the files on whose bytes some note's state may depend."""
    if index.open_tables(ViewTables).plans:  # any file may become a row
        return list(index.all_paths)
    paths = {
        *index.node_paths,
        *index.files_with(Trait.LISTS_INPUTS),
        *index.open_tables(DigestTables).files,
    }
    return [path for path in paths if index.has_file(path)]


class Digests:
    """The digests of a vault's files and globs as they are now: a cache in the index's store.

    Attributes:
        read_errors: Why a file or glob could not be read, by its path.
    """

    def __init__(self, index: Index) -> None:
        self._index = index
        tables = index.open_tables(DigestTables)
        self._files = tables.files
        self._glob_sums = tables.glob_sums
        self.read_errors = tables.read_errors

    def of(self, path: str, anchor: str = WHOLE_FILE, *, reader: str | None = None) -> str | None:
        """Return the digest of a file, part or glob, or None if it is missing or unreadable.

        A glob's digest leaves out `reader`, or editing a note inside a glob that it reads would
        make that note stale. So does a view's, in which `reader` is also `this`.
        """
        if is_view(path, anchor):
            return self._of_view(path, anchor, reader or "")
        if self._index.is_glob(path):
            return self._of_glob(path, reader)
        if anchor not in self._get_stored(path):
            self.load([(path, anchor)])
        return self._get_stored(path).get(anchor)

    @cached_property
    def views(self) -> "Views":
        """The rows of the views that are inputs."""
        from vaultdag.ledger.views import Views  # a vault with no such input does not pay for it

        return Views(self._index)

    def choose_anchor(self, path: str, anchor: str) -> str:
        """Return the part that is tracked for an entry, which is all of a base for some views.

        Those are the views that may show other rows on another machine.
        """
        if is_view(path, anchor) and self.views.plan_of(path, anchor).unrepeatable_part:
            return WHOLE_FILE
        return anchor

    def of_members(self, pattern: str) -> Mapping[str, str]:
        """Return the digest of each readable file that a glob matches, by path."""
        members = self._index.glob_members(pattern)
        self.load_files(members)
        digests = {path: self.of(path) for path in members}
        return {path: digest for path, digest in digests.items() if digest}

    def load_files(self, paths: Iterable[str]) -> None:
        """Work out the digests of these whole files in one batch, ready for `of`."""
        self.load((path, WHOLE_FILE) for path in paths)

    def load(self, parts: Iterable[tuple[str, str]]) -> None:
        """Work out the digests of these (path, anchor) pairs in one batch, ready for `of`."""
        anchors_by_path = {}
        for path, anchors in self._find_unread(parts).items():
            early_digest = self._index.early_digest(path)
            if early_digest and anchors == {WHOLE_FILE} and not self._keys_listed_by(path):
                self._files[path] = (_NO_KEYS, {WHOLE_FILE: early_digest})
            else:
                anchors_by_path[path] = anchors
        if not anchors_by_path:
            return
        from vaultdag.ledger.digest_jobs import digest_parts  # the parsers are slow to import

        jobs = [self.make_job(path, anchors) for path, anchors in anchors_by_path.items()]
        outcomes = self._index.workers.run(digest_parts, jobs)
        for job, outcome in zip(jobs, outcomes, strict=True):
            if isinstance(outcome, ReadFailure):
                self.read_errors[job.path] = outcome.reason
            else:
                digests = dict(zip(job.anchors, outcome, strict=True))
                self._files[job.path] = (job.recipe.keys, self._get_stored(job.path) | digests)

    def make_job(self, path: str, anchors: Iterable[str]) -> FileJob:
        """Return all that a worker needs to read these parts of a file as it is now."""
        # Only the keys that the file lists go in the recipe, which keeps it small enough to send.
        recipe = self._index.make_recipe(declared_keys=self._keys_listed_by(path))
        return FileJob(recipe, self._index.files.source(path), path, tuple(anchors))

    def invalidate(self, delta: Delta | None) -> set[str]:
        """Drop the digests that a delta puts in doubt, and return those files and globs.

        With no delta, every digest is dropped. Whatever could not be read is always tried again.
        A base is also returned if the rows of one of its views may have changed.
        """
        view_tables = self._index.open_tables(ViewTables)
        if delta is None:
            view_tables.plans.clear()
            view_tables.results.clear()
            self._files.clear()
            self._glob_sums.clear()
            delta = Delta.empty()

        files = {*delta.edited, *self.read_errors}
        files.update(path for path in delta.nodes if self._has_other_keys(path))
        globs = {path for path in delta.nodes if self._index.is_glob(path)}
        for path in files:
            globs.update(self._index.globs_over(path))
        invalid = files | globs

        for path in invalid | delta.nodes:
            self._glob_sums.pop(path, None)
        for path in invalid:
            self._files.pop(path, None)
        self.read_errors.clear()
        if view_tables.plans:
            invalid |= self.views.catch_up(delta)
        return invalid

    def _get_stored(self, path: str) -> dict[str, str | None]:
        """Return the digests that are already known for a file, by anchor."""
        row: _FileRow | None = self._files.get(path)
        if row is None:
            return {}
        _, digests = row
        return digests

    def _find_unread(self, parts: Iterable[tuple[str, str]]) -> dict[str, set[str]]:
        """Return the anchors that have no digest yet, by file. A glob stands for its members."""
        anchors_by_path: dict[str, set[str]] = {}
        for path, anchor in dict.fromkeys(parts):
            files: Iterable[str]
            if is_view(path, anchor):
                continue
            if not self._index.is_glob(path):
                files = [path]
            elif path in self._glob_sums:
                continue
            else:
                files = self._index.glob_members(path)
            for file in files:
                if anchor not in self._get_stored(file) and file not in self.read_errors:
                    anchors_by_path.setdefault(file, {WHOLE_FILE}).add(anchor)
        return anchors_by_path

    def _of_view(self, path: str, name: str, reader: str) -> str | None:
        """Return the digest of a view's rows. If it cannot be run, its base is unreadable."""
        outline = self._index.outline(path)
        if outline is not None and not outline.has(name, slugs=True):
            return None
        whole_digest = self.of(path)
        if whole_digest is None or self.choose_anchor(path, name) == WHOLE_FILE:
            return whole_digest
        try:
            return self.views.digest_rows(path, name, reader)
        except UsageError as error:
            reason = f'its view "{name}" cannot be run: {error}'
            self.read_errors[path] = min(reason, self.read_errors.get(path, reason))
            return None

    def _of_glob(self, pattern: str, reader: str | None) -> str:
        """Return the digest of a glob's members, without `reader` if it is one of them."""
        reader_hash = 0
        if reader and reader in self._index.glob_members(pattern):
            reader_digest = self.of(reader)
            if reader_digest:
                reader_hash = _hash_member(reader, reader_digest)
        return _format_sum(self._sum_members(pattern) - reader_hash)

    def _sum_members(self, pattern: str) -> int:
        """Return the sum of the hashes of a glob's members, noting any that cannot be read."""
        if pattern not in self._glob_sums:
            members = self.of_members(pattern)
            hashes = (_hash_member(path, digest) for path, digest in members.items())
            self._glob_sums[pattern] = sum(hashes)
            errors = self._find_errors_under(pattern)
            if errors:
                first_path = min(errors)
                self.read_errors[pattern] = f"{first_path}: {errors[first_path]}"
        return self._glob_sums[pattern]

    def _find_errors_under(self, pattern: str) -> dict[str, str]:
        """Return why each member of a glob, or folder that may hold members, cannot be read."""
        errors = {}
        glob_folder = fold(base_folder_of(pattern))
        for path, error in self._index.walk_faults.items():
            if not path.endswith("/"):
                continue
            folder = fold(path)
            if folder.startswith(glob_folder) or glob_folder.startswith(folder):
                errors[path] = error
        for path, error in self.read_errors.items():
            if path in self._index.glob_members(pattern):
                errors[path] = error
        return errors

    def _keys_listed_by(self, path: str) -> Container[str]:
        """Return the declared keys among a note's entries. They are left out of its digest."""
        if not self._index.declared_keys:
            return _NO_KEYS
        entries = self._index.entries(path)
        return frozenset(entry.text for entry in entries if entry.form is EntryForm.KEY) or _NO_KEYS

    def _has_other_keys(self, path: str) -> bool:
        """Return whether a file's digests were made when other entries of it were declared keys."""
        row: _FileRow | None = self._files.get(path)
        if row is None:
            return False
        keys_then, _ = row
        return keys_then != self._keys_listed_by(path)


def fork_digests(index: Index) -> Digests:
    """Return digests that are up to date with an index, without a tracker and storing nothing."""
    digests = Digests(index.fork())
    digests.invalidate(index.pending_delta(Subscriber.TRACKER))
    return digests


def _hash_member(path: str, digest: str) -> int:
    """Return one member's share of a glob's digest.

    The shares are added up, so that a reader inside the glob can cheaply subtract its own.
    """
    member = f"{nfc(path)}\0{digest}".encode("utf-8", "surrogatepass")
    return int.from_bytes(hashlib.sha256(member).digest()[:_HASH_BYTES])


def _format_sum(total: int) -> str:
    """Return a sum of members' hashes as a digest, in hexadecimal."""
    return (total % _SUM_MODULUS).to_bytes(_HASH_BYTES).hex()
