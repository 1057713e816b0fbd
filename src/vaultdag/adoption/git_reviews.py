"""Reviews from git: a note counts as reviewed when its body was last really edited."""

from dataclasses import dataclass, field
from functools import cache, partial
from typing import NamedTuple

from vaultdag.freshness.tracker import Reading, Tracker
from vaultdag.ledger.digest_jobs import texts_of
from vaultdag.ledger.digests import glob_digest, recipe_for
from vaultdag.ledger.ledger import UNCOMMITTED
from vaultdag.sources.files import read
from vaultdag.sources.git import BlobReader, Git, GitError
from vaultdag.sources.history import History, Version
from vaultdag.sources.patterns import PathIndex
from vaultdag.sources.renames import Fates, committed_fates, uncommitted_fates
from vaultdag.syntax.change_class import is_real_edit
from vaultdag.syntax.file_names import is_note
from vaultdag.syntax.reduction import body_of
from vaultdag.text import nfc

_SHALLOW = (
    "the clone is shallow, and ends before their last edit; run `git fetch --unshallow`, then init"
)
_BY_HAND = "check them and run `vaultdag review`"
_UNTRACKED = f"git does not hold them; {_BY_HAND}"
_UNTRACKED_INPUT = f"git does not hold one of their inputs; {_BY_HAND}"
_INVALID = f"an earlier version is not UTF-8 or never closes its properties; {_BY_HAND}"
_MOST_DEPARTED = 50


class Seed(NamedTuple):
    commit: str
    date: str
    inputs: dict[str, str | None]  # without those of which git knows nothing
    moved: dict[str, set[int]]  # for each input that differs now, the commits to it since


@dataclass
class Seeds:
    by_path: dict[str, Seed] = field(default_factory=dict)
    unknown: dict[str, str] = field(default_factory=dict)  # why git cannot say, by path
    texts: dict[str, bytes] = field(
        default_factory=dict
    )  # by digest, where they differ from today's
    listings: dict[str, dict[str, str]] = field(
        default_factory=dict
    )  # the members of globs, by digest


class _CannotSayError(Exception):
    """Why git cannot tell when one note was last edited."""


def seeds_for(tracker: Tracker, paths: list[str], today: str) -> Seeds:
    """Each note's inputs, as they stood at its last real edit."""
    git = Git(tracker.index.root)
    try:
        history = History(git) if paths else None
        if history and (unfinished := git.unfinished):
            raise GitError(f"{unfinished} is in progress; finish it, then run init again")
        with git.blobs() as read_blob:
            return _Seeder(tracker, history, read_blob).seeds(paths, today) if history else Seeds()
    except GitError as error:
        return Seeds(unknown=dict.fromkeys(paths, str(error)))


class _Seeder:
    def __init__(self, tracker: Tracker, history: History, read_blob: BlobReader) -> None:
        self._tracker = tracker
        self._history = history
        self._read = read_blob
        self._seeds = Seeds()
        self._changed = set(changed := history.git.changed_since(history.head))
        uncommitted = uncommitted_fates(history.files, changed, tracker.index.files)
        self._was_at = {new: old for old, new in uncommitted.items() if new}
        self._fates = Fates(committed_fates(history) | uncommitted)
        self._lineages: dict[str, list[Version]] = {}
        self._digests: dict[tuple[str, str], str | None] = {}
        ever = cache(
            lambda: PathIndex(path for path in history.paths if path not in tracker.index.reports)
        )
        self._once_matching = cache(lambda pattern: ever().in_sight(pattern))

    def seeds(self, paths: list[str], today: str) -> Seeds:
        edits: dict[str, int] = {}
        for path in paths:
            self._tracker.index.workers.report(len(edits), len(paths), "Reading history")
            try:
                commit = self._last_real_edit(path)
            except _CannotSayError as cause:
                self._seeds.unknown[path] = str(cause)
                continue
            if commit is None:
                self._seeds.by_path[path] = Seed(
                    UNCOMMITTED, today, self._tracker.present(path), {}
                )
            else:
                edits[path] = commit
        wanted: dict[int, set[str]] = {}
        for path, commit in edits.items():
            wanted.setdefault(commit, set()).update(self._paths_read_by(path))
        self._held = self._history.blobs_at(wanted)
        for path, commit in edits.items():
            self._seed(path, commit)
        self._tracker.index.workers.report(len(paths), len(paths))
        return self._seeds

    def _last_real_edit(self, path: str) -> int | None:
        """None for an edit that is not committed yet."""
        versions = self._lineage(path)
        if not versions:
            raise _CannotSayError(_UNTRACKED)
        if nfc(path) in self._changed:
            committed = self._read(self._history.files[self._was_at.get(path, nfc(path))])
            if self._is_real(path, committed, read(self._tracker.index.files.source(path))):
                return None
        while True:
            for version in versions:
                if self._history.commits[version.commit].name in self._history.git.shallow_edge:
                    raise _CannotSayError(_SHALLOW)
                is_edit = version.old_blob and version.old_blob != version.blob
                if is_edit and self._is_real(
                    path, self._read(version.old_blob), self._read(version.blob)
                ):
                    return version.commit
            if not (earlier := self._under_another_name(versions[-1])):
                return versions[-1].commit
            versions = earlier

    def _is_real(self, path: str, old: bytes, new: bytes) -> bool:
        if not is_note(path):  # a manifest has no body
            return False
        before, after = body_of(old), body_of(new)
        if before is None or after is None:
            raise _CannotSayError(_INVALID)
        return is_real_edit(before, after, self._fates.is_rename)

    def _under_another_name(self, first: Version) -> list[Version]:
        """git misses the rename of a short note whose properties changed too. Its body gives it away."""
        departed = [
            v
            for v in self._history.commits[first.commit].versions
            if not v.blob and is_note(v.path)
        ]
        body = body_of(self._read(first.blob)) if departed else None
        for old in departed[:_MOST_DEPARTED] if body else ():
            if old.old_blob and body_of(self._read(old.old_blob)) == body:
                return list(self._history.versions(old.path, old.old_blob, first.commit))
        return []

    def _lineage(self, path: str) -> list[Version]:
        if path not in self._lineages:
            self._lineages[path] = list(self._history.versions(self._was_at.get(path, nfc(path))))
        return self._lineages[path]

    def _paths_read_by(self, reader: str) -> set[str]:
        """Under every name that they have had."""
        paths: set[str] = set()
        for reading in self._tracker.readings(reader):
            is_glob = self._tracker.index.is_glob(reading.path)
            for path in self._tracker.digests.members(reading.path) if is_glob else [reading.path]:
                paths.update(version.path for version in self._lineage(path))
            paths.update(self._once_matching(reading.path) if is_glob else ())
        return paths

    def _seed(self, reader: str, commit: int) -> None:
        readings = self._tracker.readings(reader)
        inputs, moved = {}, {}
        for reading in readings:
            is_glob = self._tracker.index.is_glob(reading.path)
            members = self._tracker.digests.members(reading.path) if is_glob else [reading.path]
            files = [path for path in members if path != reader or not is_glob]
            if not reading.path:
                inputs[reading.name] = reading.digest
            elif not files or any(map(self._lineage, files)):
                digest_at = partial(self._glob_at, files, reader) if is_glob else self._file_at
                inputs[reading.name] = digest_at(reading, commit)
                if inputs[reading.name] != reading.digest:
                    later = (version.commit for path in files for version in self._lineage(path))
                    moved[reading.name] = {number for number in later if number > commit}
        if len(inputs) < len(readings) and not moved:
            self._seeds.unknown[reader] = _UNTRACKED_INPUT
        else:
            name, date, *_ = self._history.commits[commit]
            self._seeds.by_path[reader] = Seed(name, date, inputs, moved)

    def _file_at(self, reading: Reading, commit: int) -> str | None:
        """As it stood in that commit, or as it first appeared if that was later."""
        blob = self._blob_at(reading.path, commit) or self._lineage(reading.path)[-1].blob
        return self._digest(blob, reading.path, reading.anchor)

    def _blob_at(self, path: str, commit: int) -> str:
        versions = self._lineage(path)
        names = [
            v.path for v in (*(v for v in versions if v.commit <= commit), *reversed(versions))
        ]
        return next(
            (self._held[commit, name] for name in names if (commit, name) in self._held), ""
        )

    def _glob_at(self, files: list[str], reader: str, reading: Reading, commit: int) -> str:
        blobs = {path: blob for path in files if (blob := self._blob_at(path, commit))}
        survivors = {version.path for path in (*files, reader) for version in self._lineage(path)}
        for path in self._once_matching(reading.path):
            if path not in survivors and (commit, path) in self._held:
                blobs[path] = self._held[commit, path]
        if not blobs and (
            firsts := {path: self._lineage(path)[-1] for path in files if self._lineage(path)}
        ):
            earliest = min(firsts.values()).commit
            blobs = {path: first.blob for path, first in firsts.items() if first.commit == earliest}
        members = {nfc(path): self._digest(blob, path, "") or "" for path, blob in blobs.items()}
        digest = glob_digest(members)
        if digest != reading.digest:
            self._seeds.listings[digest] = members
        return digest

    def _digest(self, blob: str, path: str, anchor: str) -> str | None:
        # A filter, such as that of large files, makes a blob differ from the file that it stands for.
        if self._history.files.get(nfc(path)) == blob and nfc(path) not in self._changed:
            return self._tracker.digests.of(path, anchor)
        if (blob, anchor) not in self._digests:
            texts = texts_of(
                recipe_for(self._tracker.index, path), self._read(blob), path, (anchor,)
            )
            self._digests[blob, anchor] = next(iter(texts), None)
            self._seeds.texts |= texts
        return self._digests[blob, anchor]
