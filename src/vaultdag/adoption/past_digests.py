"""The digests of files' earlier versions, which are read from git."""

from collections.abc import Mapping

from vaultdag.adoption.file_histories import REVIEW_BY_HAND, CannotSayError, FileHistories
from vaultdag.diffs.past_views import PastViews
from vaultdag.diffs.snapshots import link_to_whole
from vaultdag.freshness.tracker import Tracker
from vaultdag.ledger.digest_jobs import read_parts
from vaultdag.ledger.digests import WHOLE_FILE, digest_glob, recipe_for
from vaultdag.sources.blobs import hash_for_lfs, read_lfs_hash
from vaultdag.sources.history import Tree
from vaultdag.syntax.content import DIGEST_LENGTH
from vaultdag.text import nfc

_VIEW_NOT_IN_GIT = f"git cannot show the rows that one of their views had; {REVIEW_BY_HAND}"


class PastDigests:
    """Digests blobs, and keeps the texts from which their diffs can be shown.

    Attributes:
        texts: The earlier texts of inputs, by digest.
        listings: The earlier members of globs with their digests, by the glob's digest.
    """

    def __init__(self, tracker: Tracker, past: FileHistories) -> None:
        self._tracker = tracker
        self._past = past
        self._digests: dict[tuple[str, str, str], str | None] = {}  # by blob, path and anchor
        self._views = PastViews(tracker.index, past.history.git)
        self.texts: dict[str, bytes] = {}
        self.listings: dict[str, dict[str, str]] = {}

    def of_file(self, blob: str, path: str, anchor: str = WHOLE_FILE) -> str | None:
        """Return the digest of a version of the file at a path, or None if it lacks that part.

        Raise CannotSayError or MissingObjectError if git cannot show that version.
        """
        if self._past.is_on_disk(path, blob):
            return self._tracker.digests.of(path, anchor)
        if (blob, path, anchor) not in self._digests:
            self._digests[blob, path, anchor] = self._read_digest(blob, path, anchor)
        return self._digests[blob, path, anchor]

    def of_glob(self, blobs: Mapping[str, str], present_digest: str | None) -> str:
        """Return the digest of a glob that had these members, keeping them if it differs now."""
        listing = {nfc(path): self.of_file(blob, path) or "" for path, blob in blobs.items()}
        digest = digest_glob(listing)
        if digest != present_digest:
            self.listings[digest] = listing
        return digest

    def of_view(self, tree: Tree, path: str, name: str, reader: str) -> str:
        """Return the digest of the rows that a view had in a tree, and keep their text.

        Raise CannotSayError if the view cannot be run there, or needs a file that git lacks.
        """
        commit = self._past.history.commits[tree.commit].sha
        rows = self._views.read_rows(commit, path, name, reader)
        if rows is None or not all(nfc(file) in tree.blobs for file in (path, *rows.paths)):
            raise CannotSayError(_VIEW_NOT_IN_GIT)
        self.texts[rows.content.digest] = rows.content.encode()
        return rows.content.digest

    def _read_digest(self, blob: str, path: str, anchor: str) -> str | None:
        """Return the digest of a blob that is not the file on disk, and keep its text."""
        exists = self._past.files.exists(path)
        if exists:
            self._past.refuse_filter(path, "one of their inputs", allow_lfs=True)
        data = self._past.read_blob(blob)
        if lfs_hash := read_lfs_hash(data):
            if exists and lfs_hash == hash_for_lfs(self._past.files.source(path)):
                return self._tracker.digests.of(path, anchor)
            digest = lfs_hash[:DIGEST_LENGTH]  # as for any binary file
            self.texts[digest] = b""
            return digest

        recipe = recipe_for(self._tracker.index, path)
        texts = read_parts(recipe, data, path, (anchor,))
        self.texts.update(texts)
        if anchor and texts:  # masking a part needs the whole of its note
            self.texts.update(link_to_whole(texts, read_parts(recipe, data, path, (WHOLE_FILE,))))
        # There is one text, under its digest, or none if that version lacks the section.
        return next(iter(texts), None)
