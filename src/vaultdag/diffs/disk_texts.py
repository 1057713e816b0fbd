"""Asking for the text behind a digest, and reading it from the files as they are now."""

from collections.abc import Iterable
from typing import NamedTuple

from vaultdag.freshness.tracker import Tracker
from vaultdag.ledger.digests import WHOLE_FILE, is_view
from vaultdag.sources.workers import ReadFailure


class TextRequest(NamedTuple):
    """A digest whose text is wanted, and where to look for it.

    Attributes:
        digest: The digest.
        path: The file that it was made from.
        anchor: The part of that file.
        former_path: The path that the file had before a rename, under which git may know it.
    """

    digest: str
    path: str
    anchor: str = WHOLE_FILE
    former_path: str | None = None


def read_from_disk(tracker: Tracker, requests: Iterable[TextRequest]) -> dict[str, bytes]:
    """Return the present text of each requested part that can be read, by digest.

    The digests are those of what was really read, so a file that has just changed does no harm.
    """
    anchors_by_path: dict[str, set[str]] = {}
    texts: dict[str, bytes] = {}
    for request in requests:
        if not is_view(request.path, request.anchor):
            anchors_by_path.setdefault(request.path, set()).add(request.anchor)
        elif content := tracker.digests.views.find_content(request.digest):
            texts[request.digest] = content.encode()
    if not anchors_by_path:
        return texts
    from vaultdag.ledger.digest_jobs import read_parts  # the parsers are slow to import

    jobs = [tracker.digests.make_job(path, anchors) for path, anchors in anchors_by_path.items()]
    for outcome in tracker.index.workers.run(read_parts, jobs):
        if not isinstance(outcome, ReadFailure):
            texts.update(outcome)
    return texts
