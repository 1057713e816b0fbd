"""Brings an index up to date with the disk, or with edits that have not been written.

An update has three steps. `changes.py` finds and reads what changed, `file_update.py` indexes
those files and their links, and `graph_update.py` then updates keys, entries and nodes.
"""

from collections.abc import Collection, Mapping
from typing import Protocol

from vaultdag import log
from vaultdag.errors import ConfigError
from vaultdag.graph.dag import Dag
from vaultdag.index.catalogue import get_internals
from vaultdag.index.changes import (
    Changes,
    FileVersion,
    find_all_changes,
    find_changes_at,
    is_walked,
    read_files,
)
from vaultdag.index.delta import Delta
from vaultdag.index.index import Index
from vaultdag.index.state import Layout
from vaultdag.index.store import Store
from vaultdag.index.terms import Trait
from vaultdag.similarity import did_you_mean
from vaultdag.sources.config import FILE_NAME
from vaultdag.sources.discovery import is_outside
from vaultdag.sources.files import DELETED, Files
from vaultdag.sources.settings import Settings
from vaultdag.sources.workers import Workers
from vaultdag.syntax.file_names import folders_above

Overlay = Mapping[str, bytes | None]  # new contents by path, with None for a file that is deleted


class PathMapping(Protocol):
    """Some planned moves, such as `write.edit.Moves`."""

    def path_after(self, path: str) -> str:
        """Return where a file or a folder will be, which is the same path if it stays."""


def refresh(
    index: Index,
    settings: Settings,
    paths: Collection[str] | None = None,
    *,
    is_expendable: bool = False,
    with_digests: bool = False,
) -> Delta:
    """Update an index from the disk, and return what changed.

    Pass `paths` if nothing else can have changed, which usually saves a walk of the vault. New
    settings first rebuild the index, and always cause a walk. `ConfigError`, for a `[[folder]]`
    that names no folder, is raised only after the update.

    All files are read before any is indexed, so that an interruption leaves no half-done update.
    Pass `is_expendable` if the index will be dropped on failure. Each file is then indexed while
    others are being parsed, which saves up to a tenth of a first run.

    Pass `with_digests` if the review states will be wanted, so that notes need not be parsed twice.
    """
    has_new_settings = are_new_settings(index, settings)
    if has_new_settings:
        _rebuild(index, settings)

    changes = None
    if paths is not None and not has_new_settings:
        changes = find_changes_at(index, paths)
    if changes is None:
        changes = find_all_changes(index, reported=paths or (), with_digests=with_digests)

    delta = _apply_changes(index, changes if is_expendable else changes.read_all())
    _check_configured_folders(index)
    return delta


def are_new_settings(index: Index, settings: Settings) -> bool:
    """Return whether an index is empty, or was filled under other settings than these."""
    return get_internals(index).tables.settings.get() != _describe(index, settings)


def apply_overlay(index: Index, contents: Overlay) -> Delta:
    """Update an index as if files had these contents, without writing them. Return the delta."""
    for path, data in contents.items():
        index.files.overlay[path] = DELETED if data is None else data

    walked = [path for path in contents if is_walked(index, path)]
    written = {path: None for path in walked if contents[path] is not None}  # with no signatures
    deleted = [path for path in walked if path not in written and index.has_file(path)]
    layout = _add_parent_folders(get_internals(index).get_layout(), written)
    versions = list(read_files(index, written, layout.faults))
    return _apply_changes(index, Changes(written, versions, deleted, layout))


def preview_edit(index: Index, contents: Overlay, moves: PathMapping | None = None) -> Index:
    """Return a fork of an index, as it would be after writing contents and then moving files."""
    preview = index.fork()
    if contents:
        apply_overlay(preview, contents)
    if moves:
        _apply_moves(preview, moves)
    return preview


def fork_with_settings(index: Index, settings: Settings) -> Index:
    """Return a fork of an index, as it would be under other settings, walking the disk again."""
    forked = index.fork()
    refresh(forked, settings, paths=())
    return forked


def preview_settings(index: Index, settings: Settings) -> Index:
    """Return a fork of an index under other settings, without looking at the disk again."""
    forked = index.fork()
    _rebuild(forked, settings)
    return forked


def dag_from_files(texts: Mapping[str, str]) -> Dag:
    """Return the graph of a vault that is given as a mapping from path to text."""
    index = Index(Files(""), Settings(), Store(), Workers())
    apply_overlay(index, {path: text.encode() for path, text in texts.items()})
    return index.dag


def _apply_changes(index: Index, changes: Changes) -> Delta:
    """Update every table of an index, and return the delta, which each subscriber also gets."""
    state = get_internals(index)
    probe_changes = state.probes.update()
    has_same_files = not changes.changed and not changes.deleted
    if has_same_files and not probe_changes and changes.layout == state.get_layout():
        return Delta.empty()
    # Imported here so that a run in which nothing has changed does not pay for them.
    from vaultdag.index.file_update import FileUpdate
    from vaultdag.index.graph_update import GraphUpdate

    tables = state.tables
    was_empty = not tables.signatures and not tables.glob_members
    declared_nodes_before = index.count_files_with(Trait.DECLARES_NODE) > 0
    had_unopened_notes = index.has_unopened_notes

    delta = Delta.empty()
    touched = FileUpdate(index, delta).run(changes, probe_changes)
    GraphUpdate(index, delta, touched).run(
        was_empty=was_empty, declared_nodes_before=declared_nodes_before
    )

    if had_unopened_notes != index.has_unopened_notes:
        # That changes what any rule may say about any file, so every subscriber starts over.
        tables.pending_deltas.clear()
    elif delta:
        for subscriber, pending in list(tables.pending_deltas.items()):
            tables.pending_deltas[subscriber] = tuple(Delta(*pending).merge(delta))
    return delta


def _rebuild(index: Index, settings: Settings) -> None:
    """Work everything out again under new settings. Facts are kept, so no file is parsed."""
    from vaultdag.index.classifier import Classifier  # most runs have the settings of the last

    Classifier(settings).check_patterns()  # before anything is lost
    state = get_internals(index)
    signatures = state.tables.signatures.whole()
    facts = state.tables.facts.whole()
    if signatures:
        log.info("the settings or the vault's path changed, so all but the parsing is done again")
    versions = [
        FileVersion(path, signature, facts.get(path, b"")) for path, signature in signatures.items()
    ]
    everything = Changes(signatures, versions, deleted=(), layout=state.get_layout())

    index.reset(settings)
    _apply_changes(index, everything)
    get_internals(index).tables.settings.set(_describe(index, settings))


def _describe(index: Index, settings: Settings) -> str:
    """Return, as text, all that the tables depend on besides the files.

    That includes where the vault is, since a path can leave it and come back by its name.
    """
    return repr((index.root, settings))


def _apply_moves(index: Index, moves: PathMapping) -> None:
    """Update an index as if its files and folders had been moved. No file is read again."""
    state = get_internals(index)
    new_paths = {}
    for path in index.all_paths:
        new_path = moves.path_after(path)
        if new_path != path:
            new_paths[path] = new_path

    sources = {new: index.files.source(old) for old, new in new_paths.items()}
    index.files.overlay.update(dict.fromkeys(new_paths, DELETED))
    index.files.overlay.update(sources)

    versions = [
        FileVersion(new, state.tables.signatures[old], state.tables.facts.get(old, b""))
        for old, new in new_paths.items()
        if is_walked(index, new)
    ]
    arrived = {version.path for version in versions}
    layout = state.get_layout()._replace(
        folders=[moves.path_after(folder) for folder in index.folders],
        symlinks=[moves.path_after(symlink) for symlink in index.symlinks],
    )
    vacated = new_paths.keys() - arrived
    _apply_changes(index, Changes(arrived, versions, vacated, _add_parent_folders(layout, arrived)))


def _add_parent_folders(layout: Layout, paths: Collection[str]) -> Layout:
    """Return a layout that also has the folders that these files need."""
    needed = {
        folder.removesuffix("/")
        for path in paths
        if not is_outside(path)
        for folder in folders_above(path)
        if folder  # which leaves out the vault's root
    }
    missing = sorted(needed.difference(layout.folders))
    return layout._replace(folders=[*layout.folders, *missing])


def _check_configured_folders(index: Index) -> None:
    """Raise ConfigError if a `[[folder]]` of the settings names a folder that is not there."""
    for folder in index.config.folders:
        _check_folder(index, "path", folder.typed_path)
        if folder.mirror:
            _check_folder(index, "mirrors", folder.mirror.originals_prefix)


def _check_folder(index: Index, setting: str, path: str) -> None:
    """Raise ConfigError if the path that a setting gives is not empty and names no folder."""
    if not path or index.is_folder(path):
        return
    if is_outside(path) and index.glob_members(path):
        return
    where = "under `roots`" if is_outside(path) else "in the vault"
    suggestion = did_you_mean(path, sorted(f"{folder}/" for folder in index.folders))
    file = index.files.locate(FILE_NAME)
    raise ConfigError(f'{file}: the {setting} "{path}" names no folder {where}{suggestion}')
