"""Making results safe to leave the machine, in a report, a notification or an assistant's chat."""

from dataclasses import replace
from functools import cache, partial

from vaultdag.diffs.causes import Cause, FileDiff
from vaultdag.diffs.diff import unified_diff
from vaultdag.findings.finding import Finding
from vaultdag.index.index import Index
from vaultdag.masking.secrets import mask_secrets
from vaultdag.reviews.items import Explanation, QueueItem

_WITHHELD = "its text lies outside the vault, and is not quoted"


class Masker:
    """Copies results with their secrets masked, and without the text of foreign files.

    A foreign file is one that really lies outside the vault and its `roots`, such as the target
    of a symlink. A masker caches its work, since many results quote the same text, so make a new
    one when the vault has changed.
    """

    def __init__(self, index: Index, *, for_note: bool = False) -> None:
        self._is_foreign = cache(index.is_foreign)
        self._mask = cache(mask_secrets)
        self._make_masked_diff = cache(partial(unified_diff, hide=self._mask))

    def mask_finding(self, finding: Finding) -> Finding:
        """Return a finding with its message, help, group and suggestion made safe."""
        if self._is_foreign(finding.path):
            return finding._replace(
                message=_WITHHELD, help=None, group=None, suggestion=None, can_be_relinked=False
            )
        if finding.quoted_path is not None and self._is_foreign(finding.quoted_path):
            finding = finding._replace(help=None, suggestion=None)
        return finding._replace(
            message=self._mask(finding.message),
            help=self._mask_optional(finding.help),
            group=self._mask_optional(finding.group),
            suggestion=self._mask_optional(finding.suggestion),
        )

    def mask_explanation(self, explanation: Explanation) -> Explanation:
        """Return an explanation with its note, its basis and the notes upstream made safe."""
        return replace(
            explanation,
            entry=self.mask_queue_item(explanation.entry),
            basis=self.mask_text(explanation.entry.path, explanation.basis),
            upstream=tuple(self.mask_queue_item(item) for item in explanation.upstream),
        )

    def mask_queue_item(self, item: QueueItem) -> QueueItem:
        """Return an item of the review queue with its causes, diffs and detail made safe."""
        if not item.causes and not item.detail:
            return item
        return replace(
            item,
            causes=tuple(self._mask_cause(cause) for cause in item.causes),
            detail=self.mask_text(item.path, item.detail),
        )

    def mask_text(self, path: str, text: str) -> str:
        """Return text from the file at `path` with its secrets masked, or a notice if foreign."""
        if not text:
            return text
        return _WITHHELD if self._is_foreign(path) else self._mask(text)

    def mask_name(self, name: str) -> str:
        """Return an input's name made safe."""
        return self._mask(name)

    def _mask_optional(self, text: str | None) -> str | None:
        return None if text is None else self._mask(text)

    def _mask_cause(self, cause: Cause) -> Cause:
        """Return a cause with its input's name and its diffs made safe."""
        diffs = tuple(self._mask_diff(diff) for diff in cause.diffs)
        return replace(cause, input=self._mask(cause.input), diffs=diffs)

    def _mask_diff(self, diff: FileDiff) -> FileDiff:
        """Return one file's diff made safe, and without the two full texts that it came from.

        The diff is made again from those texts, since what marks a line as secret, such as a
        table's header, may lie outside the hunks.
        """
        if diff.is_foreign:
            return FileDiff(diff.path, f"{diff.path}: {_WITHHELD}.\n")
        if not diff.text.startswith("--- "):  # it only says why there is no diff
            return FileDiff(diff.path, self._mask(diff.text))
        old_header, new_header, *_ = diff.text.split("\n", 2)
        old_name = self._mask(old_header.removeprefix("--- "))
        new_name = self._mask(new_header.removeprefix("+++ "))
        old_text, new_text = diff.versions
        return FileDiff(diff.path, self._make_masked_diff(old_text, new_text, old_name, new_name))
