"""Finding a note's last real edit: the commit since which its words have been what they are now.

That is the oldest version with today's words, so a change that was reverted is passed over.
"""

from collections.abc import Collection
from functools import lru_cache

from vaultdag.adoption.file_histories import REVIEW_BY_HAND, CannotSayError, FileHistories
from vaultdag.adoption.wording import Wording, read_wording
from vaultdag.sources.commit_log import FileChange
from vaultdag.sources.history import Version
from vaultdag.syntax.file_names import is_note
from vaultdag.syntax.reduction import reduce_body

_SHALLOW_CLONE = (
    "the clone is shallow, and ends before their last edit; run `git fetch --unshallow`, then init"
)
_SQUASHED_SUBTREE = (
    f"`git subtree --squash` brought them in without their history; {REVIEW_BY_HAND}"
)
_NOT_IN_GIT = f"they are not committed to git; {REVIEW_BY_HAND}"
_UNREADABLE_VERSION = (
    f"an earlier version is not UTF-8 or never closes its properties; {REVIEW_BY_HAND}"
)

_REMEMBERED_VERSIONS = 256


class LastEditFinder:
    """Finds the last real edits of notes. A change to one of `ignored_sections` is none."""

    def __init__(self, past: FileHistories, ignored_sections: Collection[str]) -> None:
        self._past = past
        self._history = past.history
        self._ignored_sections = ignored_sections
        self._read_version = lru_cache(_REMEMBERED_VERSIONS)(self._read_blob)
        self._deleted_notes: dict[int, dict[int, list[FileChange]]] = {}  # by commit

    def find(self, path: str) -> Version | None:
        """Return the version that a note's last real edit made, or None if that is not committed.

        Raise CannotSayError, or MissingObjectError, if git cannot tell.
        """
        lineage = self._past.list_versions(path)
        if not lineage:
            raise CannotSayError(_NOT_IN_GIT)
        # A manifest has no body, so only its creation counts.
        edit = self._find_first_with_same_words(path, lineage) if is_note(path) else lineage[-1]
        if edit:
            self._refuse_if_history_is_cut(self._history.commits[edit.commit].sha)
        return edit

    def _refuse_if_history_is_cut(self, commit: str) -> None:
        """Raise CannotSayError if a commit stands for earlier ones that the repository lacks."""
        if commit in self._history.git.shallow_boundary:
            raise CannotSayError(_SHALLOW_CLONE)
        if commit in self._history.squashed_subtrees:
            raise CannotSayError(_SQUASHED_SUBTREE)

    def _find_first_with_same_words(self, path: str, lineage: list[Version]) -> Version | None:
        """Return the oldest version that has the words which a note has on disk, if any does."""
        if self._past.is_on_disk(path, lineage[0].blob):
            wording = self._read_version(lineage[0].blob)
        else:
            self._past.refuse_filter(lineage[0].path, "them")
            wording = self._read(self._past.files.read(path))
        if wording is None:
            raise CannotSayError(_UNREADABLE_VERSION)
        versions = self._add_other_branches(lineage)
        edit = self._find_oldest(versions, wording)
        if edit is None:
            self._refuse_if_unreadable(lineage[0].blob)
            return None

        while earlier := self._look_behind(edit, versions):
            edit, versions = earlier
        if edit.old_blob:
            self._refuse_if_unreadable(edit.old_blob)
        return edit

    def _look_behind(
        self, edit: Version, versions: list[Version]
    ) -> tuple[Version, list[Version]] | None:
        """Return the real edit behind a version that was none, with the versions that it is among.

        A merge is nobody's edit, so the latest edit before it stands for it. Nor is a rename that
        git missed, as it does for a short note whose properties changed too.
        """
        commits = self._history.commits
        before = [
            version
            for version in versions
            if version.commit < edit.commit and not commits[version.commit].is_merge
        ]
        stand_in = edit
        if commits[edit.commit].is_merge and before:
            stand_in = before[-1]
        elif edit.old_blob is None:
            before = self._trace_missed_rename(edit)
        else:
            return None
        wording = self._read_version(stand_in.blob)
        found = self._find_oldest(before, wording) if wording else None
        return (found, before) if found else None

    def _trace_missed_rename(self, first: Version) -> list[Version]:
        """Return the versions of a note with the same words that was deleted as `first` came."""
        deleted = self._group_deleted_notes(first.commit)
        wording = self._read_version(first.blob) if deleted else None
        if wording is None or not wording.text:
            return []
        for old in deleted.get(hash(wording.letters), []):
            if old.old_blob and self._has_words(old.old_blob, wording):
                lineage = self._history.trace_versions(old.path, old.old_blob, first.commit)
                versions = self._add_other_branches(list(lineage))
                return [version for version in versions if version.commit < first.commit]
        return []

    def _group_deleted_notes(self, commit: int) -> dict[int, list[FileChange]]:
        """Return the changes by which a commit deleted notes, by a hash of each note's letters."""
        if commit not in self._deleted_notes:
            by_letters: dict[int, list[FileChange]] = {}
            for change in self._history.commits[commit].changes:
                if change.blob or not change.old_blob or not is_note(change.path):
                    continue
                if wording := self._read_version(change.old_blob):
                    by_letters.setdefault(hash(wording.letters), []).append(change)
            self._deleted_notes[commit] = by_letters
        return self._deleted_notes[commit]

    def _add_other_branches(self, lineage: list[Version]) -> list[Version]:
        """Return, oldest first, the versions on any branch under the names that a file has had.

        Those from before the file was made count only under its latest name, where they are of a
        note that was deleted and then restored.
        """
        versions = []
        for name in dict.fromkeys(version.path for version in lineage):
            for version in self._history.list_versions_at(name):
                if name == lineage[0].path or version.commit >= lineage[-1].commit:
                    versions.append(version)
        return sorted(versions, key=lambda version: version.commit)

    def _find_oldest(self, versions: list[Version], wording: Wording) -> Version | None:
        """Return the first of some versions that has these words, if any does."""
        for version in versions:
            if self._has_words(version.blob, wording):
                return version
        return None

    def _has_words(self, blob: str, wording: Wording) -> bool:
        found = self._read_version(blob)
        return found is not None and found.is_same_as(wording)

    def _refuse_if_unreadable(self, blob: str) -> None:
        """Raise CannotSayError if a version's words are unknown, and so may have been today's."""
        if self._read_version(blob) is None:
            raise CannotSayError(_UNREADABLE_VERSION)

    def _read_blob(self, blob: str) -> Wording | None:
        return self._read(self._past.read_blob(blob))

    def _read(self, data: bytes) -> Wording | None:
        """Return a note's words, or None if where its body begins cannot be known."""
        body = reduce_body(data, self._ignored_sections)
        return None if body is None else read_wording(body)
