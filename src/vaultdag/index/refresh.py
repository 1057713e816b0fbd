"""Bringing an index up to date with the disk, and forking it to see what an edit would leave."""

import os
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from contextlib import suppress

from vaultdag.errors import ConfigError, UsageError
from vaultdag.graph.dag import Dag
from vaultdag.index.catalogue import Layout
from vaultdag.index.delta import Delta
from vaultdag.index.file_update import Changes, Version, update
from vaultdag.index.index import Index
from vaultdag.index.store import Cell, Store
from vaultdag.index.terms import Filing
from vaultdag.similarity import did_you_mean
from vaultdag.sources.config import FILE_NAME
from vaultdag.sources.discovery import is_hidden, is_outside, is_under, vault_path
from vaultdag.sources.files import GONE, Files, Signature, Source, read
from vaultdag.sources.settings import Settings
from vaultdag.sources.walk import Listing, walk
from vaultdag.sources.workers import Workers
from vaultdag.syntax.facts import FileFacts, Role, checksum, pack
from vaultdag.syntax.file_names import MANIFEST, PARSED, folder_of, folders_over, is_note, name_of

Overlay = Mapping[str, bytes | None]  # None stands for a file that is deleted
Signatures = Mapping[str, Signature]


def refresh(
    index: Index,
    settings: Settings,
    paths: Collection[str] | None = None,
    *,
    is_expendable: bool = False,
) -> Delta:
    """Read what changed on disk: only these paths, if that is all that can have, else by a walk.

    An index that will be dropped if this fails files each note while others are parsed, which saves up to
    a tenth of a first run. Any other waits for them all, so that an interruption leaves it as it was.
    """
    is_reconfigured = _reconfigure(index, settings)
    changes = None if paths is None or is_reconfigured else _changes_at(index, paths)
    if changes is None:
        listing = _walk_with_roots(index)
        changes = _read(
            index,
            *_compared(index.signatures.whole(), listing.signatures, paths or ()),
            listing[1:],
        )
    delta = update(index, changes if is_expendable else _awaited(changes))
    _check_folders(index)
    return delta


def overlay(index: Index, contents: Overlay) -> Delta:
    """Lay unsaved or planned text over the disk."""
    index.files.overlay |= {path: GONE if data is None else data for path, data in contents.items()}
    walked = [path for path in contents if _is_listed(index, path)]
    present = {path: None for path in walked if contents[path] is not None}
    gone = [path for path in walked if path not in present and path in index.signatures]
    return update(
        index, _awaited(_read(index, present, gone, _with_folders(index.layout.get(), present)))
    )


def after(index: Index, contents: Overlay, moved: Callable[[str], str] | None = None) -> Index:
    """The index as it would be with these contents written, and then moved. The disk is untouched."""
    later = fork(index)
    if contents:
        overlay(later, contents)
    if moved:  # which is false for no moves
        news = {path: new for path in later.signatures if (new := moved(path)) != path}
        sources: dict[str, Source] = {new: later.files.source(path) for path, new in news.items()}
        later.files.overlay |= dict.fromkeys(news, GONE) | sources
        kept = {path: new for path, new in news.items() if _is_listed(index, new)}
        signatures, facts = later.signatures, later.packed_facts
        versions = [
            Version(new, signatures[path], facts.get(path, b"")) for path, new in kept.items()
        ]
        folders, faults, symlinks = later.layout.get()
        layout = [moved(folder) for folder in folders], faults, list(map(moved, symlinks))
        arrived = set(kept.values())
        update(
            later, Changes(arrived, versions, news.keys() - arrived, _with_folders(layout, arrived))
        )
    return later


def fork(index: Index) -> Index:
    return Index(
        Files(index.root, index.files.overlay), index.settings, index.store.fork(), index.workers
    )


def configured(index: Index, settings: Settings) -> Index:
    """The same vault, under other settings."""
    refresh(other := fork(index), settings, ())
    return other


def dag_from_files(texts: Mapping[str, str]) -> Dag:
    """The graph of a vault that is given as a mapping of path to text."""
    index = Index(Files(""), Settings(), Store(), Workers())
    overlay(index, {path: text.encode() for path, text in texts.items()})
    return index.dag


def _reconfigure(index: Index, settings: Settings) -> bool:
    """Under other settings the facts stay, and all else is worked out again."""
    applied, wanted = Cell(index.store, "settings", ""), repr(settings)
    if applied.get() == wanted:
        return False
    Filing(settings).is_excluded("")  # a bad pattern is refused before anything is lost
    paths, facts = index.signatures.whole(), index.packed_facts.whole()
    versions = [Version(path, signature, facts.get(path, b"")) for path, signature in paths.items()]
    everything = Changes(paths, versions, (), index.layout.get())
    index.store.clear()
    index.configure(settings)
    update(index, everything)
    applied.set(wanted)
    return True


def _compared(
    known: Signatures, present: Signatures, named: Iterable[str]
) -> tuple[Signatures, set[str]]:
    """The files that may have changed, and those that are gone."""
    differing = {
        path: now for path, now in present.items() if now is None or known.get(path) != now
    }
    came = sum(path not in known for path in differing)
    gone = known.keys() - present.keys() if len(known) + came > len(present) else set()
    return differing | {path: present[path] for path in named if path in present}, gone


def _read(index: Index, signatures: Signatures, gone: Collection[str], layout: Layout) -> Changes:
    return Changes(signatures, _versions(index, signatures, layout[1]), gone, layout)


def _awaited(changes: Changes) -> Changes:
    return changes._replace(versions=list(changes.versions))


def _versions(index: Index, signatures: Signatures, faults: Mapping[str, str]) -> Iterator[Version]:
    """A file that cannot be opened is tried again next time."""
    readable = []
    for path, signature in signatures.items():
        if not (is_note(path) if is_outside(path) else path.lower().endswith(PARSED)):
            yield Version(path, signature, b"")
        elif path in faults:
            yield _unopened(path, faults[path])
        else:
            readable.append(path)
    if not readable:
        return
    from vaultdag.syntax.document import parse  # the parsers are slow to import

    jobs = [
        (parse, index.files.source(path), path, index.facts(path).checksum) for path in readable
    ]
    for path, found in zip(readable, index.workers.map(_facts_of, jobs), strict=True):
        yield (
            _unopened(path, found)
            if isinstance(found, str)
            else Version(path, signatures[path], found)
        )


def _facts_of(
    parse: Callable[..., FileFacts], source: Source, path: str, known: bytes
) -> bytes | None:
    """None if its bytes are the known ones, as after a checkout or a sync."""
    data = read(source)
    return None if known and checksum(data) == known else pack(tuple(parse(data, path)))


def _unopened(path: str, why: str) -> Version:
    facts = FileFacts(packed_markers=pack([(0, 0, Role.UNOPENED, why, 1, 1)]))
    return Version(path, None, pack(tuple(facts)))


def _changes_at(index: Index, paths: Collection[str]) -> Changes | None:
    """None if one of them is more than a plain file in a known folder."""
    signatures, known = {}, {}
    linked = [
        path for path in index.symlinks if path in index.signatures and path not in index.faults
    ]
    for path in {*paths, *linked}:
        if not _is_listed(index, path) and not path.endswith(".icloud"):
            continue  # if it matters, a probe follows it
        is_placed = (
            path in index.signatures or not folder_of(path) or folder_of(path)[:-1] in index.folders
        )
        is_odd = (
            path in index.faults
            or path.endswith(".icloud")
            or index.is_folder(f"{path}/")
            or not path
        )
        if is_odd or not is_placed or os.path.islink(index.files.locate(path)) != (path in linked):
            return None
        if path in index.signatures:
            known[path] = index.signatures[path]
        try:
            signatures[path] = index.files.signature(path)
        except OSError as error:
            if path in linked or not isinstance(error, FileNotFoundError):
                return None
    return _read(index, *_compared(known, signatures, paths), index.layout.get())


def _is_listed(index: Index, file: str) -> bool:
    """Whether a walk would find it. A manifest is the one dot file that it lists."""
    roots = (vault_path(index.root, root) for root in index.roots)
    is_in_reach = not is_outside(file) or any(is_under(file, root) for root in roots)
    return is_in_reach and not is_hidden(folder_of(file) if name_of(file) == MANIFEST else file)


def _walk_with_roots(index: Index) -> Listing:
    with UsageError.for_os_errors(index.root):
        listing = walk(index.root)
    for root in index.roots:
        with suppress(OSError, UsageError):  # inputs under a missing root are reported as unknown
            start = vault_path(index.root, root)
            if is_outside(start) and os.path.isfile(root):
                listing.signatures[start] = index.files.signature(start)
            elif is_outside(start):
                found = walk(index.root, f"{start}/")
                foreign = [path for path in found.symlinks if not index.may_read(path)]
                for path, signature in found.signatures.items():
                    if (
                        not any(is_under(path, link) for link in foreign)
                        and index.normal(path) == path
                    ):
                        listing.signatures[path] = signature
                listing.faults.update(found.faults)
    unsaved = (path for path, source in index.files.overlay.items() if isinstance(source, bytes))
    listing.signatures.update((path, None) for path in unsaved if _is_listed(index, path))
    return listing


def _with_folders(layout: Layout, paths: Collection[str]) -> Layout:
    folders, faults, symlinks = layout
    wanted = {
        folder[:-1] for path in paths if not is_outside(path) for folder in folders_over(path)[1:]
    }
    return [*folders, *sorted(wanted.difference(folders))], faults, symlinks


def _check_folders(index: Index) -> None:
    for folder in index.config.folders:
        for key, path in (("path", folder.path), ("mirrors", folder.mirrors.lstrip("/"))):
            if (
                path
                and not index.is_folder(path)
                and not (is_outside(path) and index.members(path))
            ):
                where = "under `roots`" if is_outside(path) else "in the vault"
                near, file = (
                    did_you_mean(path, sorted(index.names.folders)),
                    index.files.locate(FILE_NAME),
                )
                raise ConfigError(f'{file}: the {key} "{path}" names no folder {where}{near}')
