"""The vault as it was at a merge base, held as forks of today's index. Nothing is checked out."""

from collections.abc import Callable
from contextlib import suppress
from functools import cached_property

from vaultdag.errors import ConfigError
from vaultdag.index.index import Index
from vaultdag.index.refresh import apply_overlay, preview_edit, refresh
from vaultdag.linter.linter import find_moves
from vaultdag.linter.renames import find_successors
from vaultdag.since.moved_vault import read_moved_vault
from vaultdag.since.similar_notes import pair_similar_notes
from vaultdag.sources.blobs import hash_for_lfs, read_lfs_hash
from vaultdag.sources.config import FILE_NAME, Config, parse_config
from vaultdag.sources.discovery import is_outside, to_vault_path
from vaultdag.sources.earlier_versions import Versions, read_earlier_versions
from vaultdag.sources.files import DELETED
from vaultdag.sources.git import Git, GitError
from vaultdag.sources.merge_base import list_bases
from vaultdag.sources.obsidian import load_obsidian
from vaultdag.sources.settings import Settings
from vaultdag.syntax.file_names import is_note
from vaultdag.text import nfc


def find_bases(
    present: Index, ref: str, notify: Callable[[str], None], *, only_tracked: bool
) -> list["Base"]:
    """Return what `--since REF` compares a vault with: one base, or more during a merge.

    Raise GitError if git lacks the base. `only_tracked` leaves files that were never added to git
    as they are in the present index, so that they make no difference.
    """
    git = Git(present.root)
    commits = list_bases(git, ref)
    for root in present.roots:
        if not git.contains(to_vault_path(present.root, root)):
            notify(f"{root} lies outside the repository, so --since does not see changes there")
    return [Base(present, git, commit, notify, only_tracked=only_tracked) for commit in commits]


class Base:
    """One earlier state of a vault. Each part of it is worked out when it is first needed.

    Files that git ignores are taken to have been as they are now.
    """

    def __init__(
        self,
        present: Index,
        git: Git,
        commit: str | None,
        notify: Callable[[str], None],
        *,
        only_tracked: bool,
    ) -> None:
        self._present = present
        self._git = git
        self._commit = commit
        self._notify = notify
        self._only_tracked = only_tracked

    @cached_property
    def versions(self) -> Versions:
        """What each file that has changed held at the base, by its path as the disk spells it."""
        versions = read_earlier_versions(self._git, self._commit, lambda path: True)
        if self._commit and any(is_outside(path) and data for path, data in versions.items()):
            versions |= read_moved_vault(self._git, self._commit)
        untracked = set(self._git.list_untracked()) if self._only_tracked else set()
        disk_spellings = {nfc(path): path for path in self._present.all_paths if not path.isascii()}
        changed = {}
        for git_path, data in versions.items():
            path = disk_spellings.get(git_path, git_path)
            if data is None and git_path in untracked:
                continue
            if not self._is_unchanged_in_lfs(path, data):
                changed[path] = data
        return changed

    @cached_property
    def index(self) -> Index:
        """The index of the base's files, under the base's settings."""
        settings = self._load_settings()
        if settings == self._present.settings:
            return self.index_with_present_settings
        fork = self._present.fork()
        hidden = {path: None for path in fork.files.overlay if fork.files.is_deleted(path)}
        with suppress(ConfigError):  # the settings may name a folder that only the base has
            refresh(fork, settings, paths=())
        apply_overlay(fork, hidden | self.versions)
        return fork

    @cached_property
    def index_with_present_settings(self) -> Index:
        """The index of the base's files, in which digests can be compared with today's."""
        return preview_edit(self._present, self.versions)

    @cached_property
    def renames(self) -> dict[str, str]:
        """The present path of each of the base's files that has been renamed, by its path then."""
        index = self.index
        missing = [
            path
            for path in self.versions
            if index.has_file(path) and not self._present.has_file(path)
        ]
        if not missing or self._commit is None:
            return {}
        moves = find_moves(self._present)
        with suppress(GitError):  # a partial clone may lack the texts that git compares
            moves |= self._git.find_renames_since(self._commit)
        fingerprints = {path: index.facts(path).fingerprint for path in missing}
        taken = {nfc(path) for path in index.all_paths}
        renames = find_successors(self._present, missing, fingerprints, taken, moves)
        return renames | self._pair_edited_notes(missing, renames)

    def _pair_edited_notes(self, missing: list[str], known: dict[str, str]) -> dict[str, str]:
        """Return the renames, beyond the known ones, that only a likeness of texts shows."""
        gone = {
            path: self.versions[path] or b""
            for path in missing
            if is_note(path) and path not in known
        }
        if not gone:
            return {}
        added = {}
        for path in self.versions.keys() - known.values():
            if self.versions[path] is None and is_note(path) and self._present.has_file(path):
                with suppress(OSError):
                    added[path] = self._present.files.read(path)
        return pair_similar_notes(gone, added)

    def path_now(self, path: str) -> str:
        """Return the path that one of the base's files has now."""
        return self.renames.get(path, path)

    def path_then(self, path: str) -> str:
        """Return the path that one of today's files had at the base."""
        return self._former_paths.get(path, path)

    @cached_property
    def _former_paths(self) -> dict[str, str]:
        return {new: old for old, new in self.renames.items()}

    def _is_unchanged_in_lfs(self, path: str, data: bytes | None) -> bool:
        """Return whether the base holds a Git LFS pointer to just what the file holds now."""
        lfs_hash = read_lfs_hash(data or b"")
        try:
            return lfs_hash is not None and lfs_hash == hash_for_lfs(
                self._present.files.source(path)
            )
        except OSError:
            return False

    def _load_settings(self) -> Settings:
        """Return the settings of vaultdag and of Obsidian as the base had them."""
        overlay = {path: DELETED if data is None else data for path, data in self.versions.items()}
        obsidian = load_obsidian(self._present.root, overlay)
        return self._present.settings._replace(config=self._load_config(), obsidian=obsidian)

    def _load_config(self) -> Config:
        """Return the base's vaultdag.toml, or today's if that is the same or is wrong."""
        if FILE_NAME not in self.versions:
            return self._present.config
        data = self.versions[FILE_NAME]
        try:
            return Config() if data is None else parse_config(data.decode("utf-8-sig"))
        except (ValueError, RecursionError):
            self._notify(
                f"The earlier commit's {FILE_NAME} cannot be read, so today's is used for it."
            )
            return self._present.config
