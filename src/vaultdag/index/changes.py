"""Finds which files changed on disk, and reads them. Nothing here changes the index."""

import os
from collections.abc import Collection, Iterable, Iterator, Mapping
from contextlib import suppress
from typing import NamedTuple

from vaultdag import log
from vaultdag.errors import UsageError
from vaultdag.index.catalogue import get_internals
from vaultdag.index.index import Index
from vaultdag.index.state import Layout
from vaultdag.sources.discovery import is_hidden, is_outside, is_under, to_vault_path
from vaultdag.sources.files import Signature
from vaultdag.sources.walk import Listing, walk
from vaultdag.sources.workers import ReadFailure
from vaultdag.syntax.facts import FileFacts, checksum
from vaultdag.syntax.file_names import MANIFEST_ENDING, PARSED_ENDINGS, folder_of, is_note, name_of
from vaultdag.text import format_count, format_list

Signatures = Mapping[str, Signature]

_ICLOUD_PLACEHOLDER = ".icloud"  # ends the name of a dot file that stands for an evicted file


class FileVersion(NamedTuple):
    """One file, as it has just been read."""

    path: str
    signature: Signature
    # Its `FileFacts` as bytes, which are empty for a file that is not parsed. None if the file
    # proved to have the facts that the index already knows.
    facts: bytes | None
    digest: str | None = None  # of a note's whole content, if that was made while it was parsed


class Changes(NamedTuple):
    """How a vault differs from its index."""

    changed: Collection[str]  # the files that are new, or may have been edited
    versions: Iterable[FileVersion]  # of those files. Iterating may be what reads them
    deleted: Collection[str]
    layout: Layout

    def read_all(self) -> "Changes":
        """Read every changed file now, and return changes that need the disk no more."""
        return self._replace(versions=list(self.versions))


def find_all_changes(
    index: Index, reported: Collection[str] = (), *, with_digests: bool = False
) -> Changes:
    """Walk the vault and its roots, and return what changed.

    The files in `reported` are read again even if they look unchanged. With `with_digests`, each
    note that lists inputs is digested as it is parsed.
    """
    listing = _walk_with_roots(index)
    known = get_internals(index).tables.signatures.whole()
    layout = Layout(listing.folders, listing.faults, listing.symlinks)
    return _compare(index, known, listing.signatures, reported, layout, with_digests=with_digests)


def find_changes_at(index: Index, paths: Collection[str]) -> Changes | None:
    """Return the changes at just these paths, or None if only a walk can tell what happened."""
    state = get_internals(index)
    # The target of a symbolic link can change without any event at the link's own path.
    symlinks = {
        path for path in index.symlinks if index.has_file(path) and path not in index.walk_faults
    }
    known: dict[str, Signature] = {}
    present: dict[str, Signature] = {}
    for path in symlinks.union(paths):
        if not is_walked(index, path) and not path.endswith(_ICLOUD_PLACEHOLDER):
            continue  # if it matters, a probe watches it
        if _needs_walk(index, path, was_symlink=path in symlinks):
            return None
        if index.has_file(path):
            known[path] = state.tables.signatures[path]
        try:
            present[path] = index.files.signature(path)
        except FileNotFoundError:
            if path in symlinks:
                return None
        except OSError:
            return None
    return _compare(index, known, present, paths, state.get_layout())


def is_walked(index: Index, path: str) -> bool:
    """Return whether a walk would find a file at this path."""
    if is_outside(path):
        roots = [to_vault_path(index.root, root) for root in index.roots]
        if not any(is_under(path, root) for root in roots):
            return False
    if name_of(path) == MANIFEST_ENDING:  # the one dot file that a walk lists
        return not is_hidden(folder_of(path))
    return not is_hidden(path)


def read_files(
    index: Index,
    signatures: Signatures,
    walk_faults: Mapping[str, str],
    *,
    with_digests: bool = False,
) -> Iterator[FileVersion]:
    """Yield the present version of each file in `signatures`, parsing those that need it."""
    to_read = []
    for path, signature in signatures.items():
        if not _should_parse(path):
            yield FileVersion(path, signature, None if index.has_file(path) else b"")
        elif path in walk_faults:
            yield _make_unopened_version(path, walk_faults[path])
        else:
            to_read.append(path)

    unchanged = _find_unchanged(index, to_read)
    for path in unchanged:
        yield FileVersion(path, signatures[path], None)
    to_parse = [path for path in to_read if path not in unchanged]
    if to_parse:
        yield from _parse_files(index, to_parse, signatures, with_digests=with_digests)
    if to_read:
        parsed = format_count(len(to_parse), "file")
        log.info("parsed %s; %d proved unchanged", parsed, len(unchanged))


def _needs_walk(index: Index, path: str, *, was_symlink: bool) -> bool:
    """Return whether a changed path may be more than a plain file in a known folder."""
    if not path or path in index.walk_faults or path.endswith(_ICLOUD_PLACEHOLDER):
        return True
    if index.is_folder(f"{path}/"):
        return True
    folder = folder_of(path).removesuffix("/")
    if not index.has_file(path) and folder and folder not in index.folders:
        return True
    if not os.path.isdir(index.files.locate(folder)):  # it has gone, or held only an unsaved note
        return True
    return os.path.islink(index.files.locate(path)) != was_symlink


def _compare(
    index: Index,
    known: Signatures,
    present: Signatures,
    reported: Collection[str],
    layout: Layout,
    *,
    with_digests: bool = False,
) -> Changes:
    """Return the changes between the known signatures and the present ones.

    A file counts as changed if its signature differs, if it has none, or if it is in `reported`.
    """
    changed = {
        path: signature
        for path, signature in present.items()
        if signature is None or known.get(path) != signature
    }
    # The counts show whether anything was deleted, which usually saves comparing all the paths.
    new_count = sum(path not in known for path in changed)
    has_deletions = len(known) + new_count > len(present)
    deleted = known.keys() - present.keys() if has_deletions else set()
    changed.update((path, present[path]) for path in reported if path in present)
    _log_reasons(known, changed, deleted)
    versions = read_files(index, changed, layout.faults, with_digests=with_digests)
    return Changes(changed, versions, deleted, layout)


def _log_reasons(known: Signatures, changed: Signatures, deleted: Collection[str]) -> None:
    """Log which files will be looked at again, and why."""
    by_reason: dict[str, list[str]] = {}
    for path, signature in changed.items():
        if path not in known:
            reason = "not yet in the index"
        elif signature is None or known[path] is None:
            reason = "unsaved, unreadable or changed too recently to trust"
        elif signature != known[path]:
            reason = "whose size or times changed"
        else:
            reason = "named for a second look"
        by_reason.setdefault(reason, []).append(path)
    for reason, paths in by_reason.items():
        log.info("reading %s %s: %s", format_count(len(paths), "file"), reason, format_list(paths))
    if deleted:
        count = format_count(len(deleted), "deleted file")
        log.info("forgetting %s: %s", count, format_list(sorted(deleted)))
    if not changed and not deleted:
        log.info("no file has changed")


def _should_parse(path: str) -> bool:
    """Return whether the index keeps a file's facts. Outside the vault, it does only for notes."""
    return is_note(path) if is_outside(path) else path.lower().endswith(PARSED_ENDINGS)


def _find_unchanged(index: Index, paths: list[str]) -> set[str]:
    """Return those of some files that have the contents that the index knows, as after a checkout.

    This needs no parser, and reading and summing a file takes too little time to share out.
    """
    unchanged = set()
    for path in paths:
        known_checksum = index.has_file(path) and index.facts(path).checksum
        if not known_checksum:
            continue
        with suppress(OSError):  # parsing it will record the reason
            if checksum(index.files.read(path)) == known_checksum:
                unchanged.add(path)
    return unchanged


def _parse_files(
    index: Index, paths: list[str], signatures: Signatures, *, with_digests: bool
) -> Iterator[FileVersion]:
    """Yield the version of each file, read and parsed on several cores if there are many."""
    from vaultdag.index.parse_job import parse_file  # the parsers are slow to import

    recipe = index.make_recipe(declared_keys=()) if with_digests else None
    jobs = [(index.files.source(path), path, recipe) for path in paths]
    for path, outcome in zip(paths, index.workers.run(parse_file, jobs), strict=True):
        if isinstance(outcome, ReadFailure):
            yield _make_unopened_version(path, outcome.reason)
        else:
            facts, digest = outcome
            yield FileVersion(path, signatures[path], facts, digest)


def _make_unopened_version(path: str, reason: str) -> FileVersion:
    """Return the version of a file that cannot be opened. With no signature, it is tried again."""
    return FileVersion(path, None, FileFacts.for_unopened_file(reason).to_bytes())


def _walk_with_roots(index: Index) -> Listing:
    """Return the files in the vault and under `roots`, including those that are not yet saved."""
    with UsageError.for_os_errors(index.root):
        listing = walk(index.root)
    for root in index.roots:
        with suppress(OSError, UsageError):  # inputs under a missing root are reported as unknown
            _add_root(index, root, listing)
    for path, source in index.files.overlay.items():
        if isinstance(source, bytes) and is_walked(index, path):
            listing.signatures[path] = None
    return listing


def _add_root(index: Index, root: str, listing: Listing) -> None:
    """Add the files under one of `roots`, which may itself be a file, to a listing."""
    start = to_vault_path(index.root, root)
    if not is_outside(start):
        return
    if os.path.isfile(root):
        listing.signatures[start] = index.files.signature(start)
        return
    found = walk(index.root, f"{start}/")
    escaping_links = [link for link in found.symlinks if not index.is_under_roots(link)]
    for path, signature in found.signatures.items():
        escapes = any(is_under(path, link) for link in escaping_links)
        # A root may hold the vault itself, whose files are already listed under shorter paths.
        if not escapes and index.normalize(path) == path:
            listing.signatures[path] = signature
    listing.faults.update(found.faults)
