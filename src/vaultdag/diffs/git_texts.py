"""Searching git's history for the text behind a digest."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from functools import cached_property

from vaultdag.diffs.disk_texts import TextRequest
from vaultdag.diffs.past_views import PastViews
from vaultdag.diffs.snapshots import link_to_whole
from vaultdag.index.index import Index
from vaultdag.ledger.digests import WHOLE_FILE, digest_glob, recipe_for
from vaultdag.ledger.records import FORMAT_1_PREFIX
from vaultdag.sources.git import Git, GitError
from vaultdag.sources.history import History
from vaultdag.sources.patterns import PathIndex
from vaultdag.sources.shared_state import REVIEWS
from vaultdag.text import nfc

# How many of the latest versions of a file or glob are tried.
_MAX_VERSIONS = 200
# How many commits are tried for a view, each of which needs an index of its own.
_MAX_REVIEW_COMMITS = 20


class GitTexts:
    """Finds earlier texts by digesting past versions until one fits.

    Nothing is found if the vault is in no repository, or if git fails.

    Attributes:
        failure: Why git could not show something that was looked for, if it could not.
    """

    def __init__(self, index: Index) -> None:
        self._index = index
        self.failure: str | None = None

    def find_texts(self, requests: Iterable[TextRequest]) -> dict[str, bytes]:
        """Return the text of each request that some past version of its file fits, by digest."""
        history = self._history
        if not history:
            return {}
        texts: dict[str, bytes] = {}
        with history.git.open_blob_reader() as read_blob:
            for request in requests:
                for blob in _list_recent_blobs(history, request):
                    with self._note_failure():
                        texts |= self._read_if_it_fits(read_blob(blob), request)
                    if request.digest in texts:
                        break
        return texts

    def find_members(self, pattern: str, digest: str, reader: str) -> dict[str, str] | None:
        """Return a glob's members and their digests from when it had `digest` for `reader`.

        Return None if it had that digest at none of its recent commits.
        """
        history = self._history
        if not history:
            return None
        left_out = {nfc(reader), *self._index.reports}
        matching = PathIndex(history.paths).match_visible(pattern)
        paths = [path for path in matching if path not in left_out]
        all_commits = {change.commit for path in paths for change in history.list_changes(path)}
        commits = sorted(all_commits)[-_MAX_VERSIONS:]
        blobs = history.find_blobs_at(dict.fromkeys(commits, paths))

        digest_by_blob: dict[str, str] = {}
        with self._note_failure(), history.git.open_blob_reader() as read_blob:
            for commit in reversed(commits):
                members = {}
                for path in paths:
                    blob = blobs.get((commit, path))
                    if blob is None:
                        continue
                    if blob not in digest_by_blob:
                        request = TextRequest(digest, path, WHOLE_FILE)
                        [digest_by_blob[blob]] = read_past_part(
                            self._index, read_blob(blob), request
                        ).keys()
                    members[path] = digest_by_blob[blob]
                if digest_glob(members) == digest.removeprefix(FORMAT_1_PREFIX):
                    return members
        return None

    def find_rows(self, request: TextRequest, reader: str) -> bytes | None:
        """Return the text of a view from when it had the requested digest for `reader`.

        It is looked for at the latest commits that changed the ledger, as a review does.
        """
        history = self._history
        if not history:
            return None
        changes = history.list_changes(REVIEWS)[-_MAX_REVIEW_COMMITS:]
        with self._note_failure():
            for change in reversed(changes):
                commit = history.commits[change.commit].sha
                rows = self._past_views.read_rows(commit, request.path, request.anchor, reader)
                if rows and rows.content.digest == request.digest:
                    return rows.content.encode()
        return None

    @cached_property
    def _past_views(self) -> PastViews:
        return PastViews(self._index, Git(self._index.root))

    def _read_if_it_fits(self, data: bytes, request: TextRequest) -> dict[str, bytes]:
        """Return the requested text by its digest, or nothing if this version has another.

        A part comes with the whole of its note, which masking needs.
        """
        parts = read_past_part(self._index, data, request)
        if request.digest not in parts:
            return {}
        if request.anchor:
            whole = read_past_part(self._index, data, request._replace(anchor=WHOLE_FILE))
            parts |= link_to_whole([request.digest], whole)
        return parts

    @cached_property
    def _history(self) -> History | None:
        """The repository's history, or None if there is none to be had."""
        if self._index.settings.repository is None:
            return None
        with self._note_failure():
            git = Git(self._index.root)
            if git.shallow_boundary:
                self.failure = "this clone is shallow; run `git fetch --unshallow`"
            return History(git)
        return None

    @contextmanager
    def _note_failure(self) -> Iterator[None]:
        """Leave the block if git fails in it, and keep the reason in `failure`."""
        try:
            yield
        except GitError as error:
            self.failure = str(error)


def read_past_part(index: Index, data: bytes, request: TextRequest) -> dict[str, bytes]:
    """Return the requested part of one version by its digest, made in the request's format."""
    # The parsers are slow to import.
    from vaultdag.ledger.digest_jobs import read_parts
    from vaultdag.ledger.format1 import read_old_part

    if request.digest.startswith(FORMAT_1_PREFIX):
        return read_old_part(index.config, data, request.path, request.anchor)
    recipe = recipe_for(index, request.path)
    return read_parts(recipe, data, request.path, (request.anchor,))


def _list_recent_blobs(history: History, request: TextRequest) -> list[str]:
    """Return the blobs of a file's latest versions, newest first, then those at its former path."""
    versions = list(history.list_all_versions(nfc(request.path)))
    if request.former_path:
        versions += history.list_all_versions(nfc(request.former_path))
    blobs = dict.fromkeys(version.blob for version in versions)
    return list(blobs)[:_MAX_VERSIONS]
