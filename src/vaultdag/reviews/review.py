"""Recording reviews. A review never approves a change that was not reported."""

import re
from collections.abc import Callable, Collection, Container, Iterable, Mapping
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING

from vaultdag.diffs.causes import Cause
from vaultdag.errors import RefusedError, UsageError
from vaultdag.freshness.states import State
from vaultdag.index.note_lookup import PathLike
from vaultdag.ledger.records import InputDigests
from vaultdag.reviews.draft import LedgerDraft
from vaultdag.reviews.items import Queue, QueueItem
from vaultdag.reviews.queue import Freshness
from vaultdag.reviews.shown import load_shown, save_shown
from vaultdag.syntax.content import TRIVIAL_CLASSES
from vaultdag.text import format_list
from vaultdag.write.edit import Edit

if TYPE_CHECKING:  # the writer is slow to import
    from vaultdag.write.writer import Writer

# A digest in the ledger's text. Finding them so is much quicker than parsing every record.
_DIGEST = "[0-9a-f]{32}"


@dataclass(frozen=True)
class Review:
    """What `review` did. Notes are named by their keys.

    Attributes:
        reviewed: The notes that were recorded.
        skipped: The notes that were left out, as unreadable or reading something that is.
        causes: For each note that was asked for by name, the changes that it took as seen.
        waiting: For each such note that still waits on inputs, those inputs.
    """

    reviewed: tuple[str, ...]
    skipped: tuple[str, ...] = ()
    causes: Mapping[str, tuple[Cause, ...]] = field(default_factory=dict)
    waiting: Mapping[str, list[str]] = field(default_factory=dict)


class UnseenChangeError(RefusedError):
    """An input changed after `why` showed it. `causes` say how."""

    def __init__(self, path: str, causes: list[Cause]) -> None:
        super().__init__(
            f"the inputs of {path} moved after `why` showed them; check that, then review again"
        )
        self.causes = causes


def check_review_request(
    note_count: int, *, all: bool, only: Collection[str], seen: str | Mapping[str, str] | None
) -> None:
    """Raise `UsageError` if the arguments of `review` do not go together."""
    if not (note_count or all or only):
        raise UsageError("name the notes that you have reviewed, or give --all or --only")
    if note_count and all:
        raise UsageError("give notes or --all, not both")
    if isinstance(seen, str) and note_count != 1:
        raise UsageError("--seen goes with exactly one note")
    for name in only:
        if name not in TRIVIAL_CLASSES:
            raise UsageError(f'--only takes {", ".join(TRIVIAL_CLASSES)}, not "{name}"')


class ReviewBatch:
    """The reviews of one command: it decides what each may record, and refuses what it may not.

    The ledger is not written until `commit`, or until the edit from `to_edit` is applied.
    """

    def __init__(self, freshness: Freshness) -> None:
        self._freshness = freshness
        self._assessment = freshness.assessment
        self._tracker = freshness.tracker
        self._index = freshness.tracker.index
        self._draft = LedgerDraft(freshness)
        self._reviewed_paths: list[str] = []
        self._skipped_paths: list[str] = []
        # The notes that were asked for by name, as they were before their reviews.
        self._named_items: list[QueueItem] = []
        self._covers_whole_queue = False

    @property
    def result(self) -> Review:
        """What has been reviewed and skipped so far."""
        reviewed = tuple(self._tracker.key_of(path) for path in self._reviewed_paths)
        skipped = tuple(self._tracker.key_of(path) for path in self._skipped_paths)
        causes = {item.node: item.causes for item in self._named_items}
        settled = set(reviewed)
        waiting = {}
        for item in self._named_items:
            unsettled = [key for key in item.waiting_on if key not in settled]
            if unsettled:
                waiting[item.node] = unsettled
        return Review(reviewed, skipped, causes, waiting)

    def review(
        self,
        notes: Iterable[PathLike],
        tokens: Mapping[str, str],
        *,
        all: bool,
        only: Collection[str],
    ) -> Review:
        """Review the named notes, the whole queue, or `only` some classes of change.

        `tokens` holds what `why` gave as `seen`, by note. Raise `RefusedError` if one is out of
        date, or, with no tokens, if a named note's inputs have changed since `why` showed them.
        """
        paths = [self._freshness.find_note(note) for note in notes]
        self._refuse_outdated_tokens(tokens)
        if only:
            self._review_change_classes(only, paths)
        elif all:
            self._review_all(has_path=lambda path: True)
        else:
            if not tokens:
                self._refuse_if_changed_since_shown(paths)
            self.review_notes(paths)
        return self.result

    def review_queue(self, has_path: Callable[[str], bool]) -> Queue:
        """Review the queued notes that `has_path` accepts, and return their queue as it was."""
        queue = self._freshness.build_update_queue(has_path)
        self._review_all(has_path)
        return replace(queue, updated=True, skipped=self.result.skipped)

    def review_notes(self, paths: list[str]) -> None:
        """Review these notes against their present inputs. Raise if one cannot be reviewed."""
        for path in paths:
            self._refuse_unreviewable(path)
        unique_paths = list(dict.fromkeys(paths))
        self._named_items += self._freshness.describe(unique_paths, with_pending=True)
        for path in unique_paths:
            self._draft.record_review(path, self._tracker.input_digests_of(path))
            self._reviewed_paths.append(path)

    def to_edit(self, summary: str) -> Edit:
        """Return the edit that writes these reviews to the ledger."""
        return self._draft.to_edit(summary, write_if_empty=self._covers_whole_queue)

    def commit(self, writer: "Writer") -> None:
        """Write the ledger, then keep the snapshots that it or an undo needs, and no others."""
        if self._reviewed_paths:
            edit = self.to_edit(f"review {format_list(self.result.reviewed)}")
        elif self._covers_whole_queue:
            edit = self.to_edit("tidy the ledger")
        else:
            return
        writer.commit(edit)

        shown = load_shown(self._index.root)
        for path in self._reviewed_paths:
            shown.pop(path, None)
        save_shown(self._index.root, shown)

        if edit.snapshots:  # the ledger has stopped naming some digests
            ledger_text = (edit.changes[0].after or b"").decode()
            needed = set(re.findall(_DIGEST, ledger_text)) | writer.journal.list_snapshots()
            for inputs in shown.values():
                needed.update(digest for digest in inputs.values() if digest)
            self._freshness.snapshots.delete_all_but(needed)

    def _review_all(self, has_path: Callable[[str], bool]) -> None:
        """Review each queued note that `has_path` accepts, and drop records of deleted notes."""
        self._covers_whole_queue = True
        batch = []
        for path in self._assessment.statuses:
            if not has_path(path):
                continue
            if self._tracker.find_blocker(path):
                self._skipped_paths.append(path)
            elif self._is_sound_note(path):
                batch.append(path)

        reviewed_together = set(batch)
        for path in batch:
            self._draft.record_review(path, self._find_reported_digests(path, reviewed_together))
            self._reviewed_paths.append(path)

        # A file that cannot be read may be the note of a record that seems to have none.
        if not self._index.broken and not self._index.walk_faults:
            self._draft.drop_unmatched_records(has_path)

    def _find_reported_digests(self, path: str, reviewed_together: Container[str]) -> InputDigests:
        """Return the digests to record for a note when the whole queue is reviewed.

        The unreviewed edits of a fresh input were not reported, so that input keeps its recorded
        digest, and its edits remain to be seen.
        """
        digests = self._tracker.input_digests_of(path)
        if not self._assessment.review_date_of(path):
            return digests
        reported_names = {change.name for change in self._assessment.status_of(path).changes}
        for pair in self._tracker.pair_inputs(path):
            current = pair.current
            if not (current and current.path and current.digest and pair.recorded_digest):
                continue
            if current.name not in reported_names and current.path not in reviewed_together:
                digests[current.name] = pair.recorded_digest
        return digests

    def _review_change_classes(self, classes: Collection[str], paths: list[str]) -> None:
        """Clear the notes that are stale for these classes of change alone.

        With no `paths`, every note in the queue is considered.
        """
        assessment = self._assessment
        candidates = paths if paths else list(assessment.statuses)
        stale = [path for path in candidates if assessment.status_of(path).state is State.STALE]
        for item in self._freshness.describe(stale):
            if any(cause.change not in classes for cause in item.causes):
                continue
            if self._tracker.find_blocker(item.path):
                self._skipped_paths.append(item.path)
                continue
            inputs = [change.pair.current for change in assessment.status_of(item.path).changes]
            digests = {current.name: current.digest for current in inputs if current}
            self._draft.approve_inputs(item.path, digests)
            self._reviewed_paths.append(item.path)

    def _refuse_outdated_tokens(self, tokens: Mapping[str, str]) -> None:
        """Raise `RefusedError` if a note's inputs are not those that its token stands for."""
        tokens_by_path = {self._freshness.find_note(note): token for note, token in tokens.items()}
        for path, token in tokens_by_path.items():
            if token != self._freshness.seen_token_of(path):
                raise RefusedError(
                    f"the inputs of {path} have moved since they were shown; look again"
                )

    def _refuse_if_changed_since_shown(self, paths: list[str]) -> None:
        """Raise `UnseenChangeError` if a note's inputs have changed since `why` showed them.

        This refuses only once, since the refusal shows the change and so counts as a `why`.
        """
        shown = load_shown(self._index.root)
        for path in paths:
            if path not in shown:
                continue
            causes = self._freshness.describe_changes_since(path, shown[path])
            if causes:
                self._freshness.remember_shown(path)
                raise UnseenChangeError(path, causes)

    def _refuse_unreviewable(self, path: str) -> None:
        """Raise an error that says why a file cannot be reviewed, if it cannot."""
        tracker = self._tracker
        blocker = tracker.find_blocker(path)
        if blocker:
            subject = "it" if blocker == path else f"its input {blocker}"
            reason = tracker.unreadable[blocker]
            raise RefusedError(f"cannot review {path} while {subject} is unreadable: {reason}")
        if tracker.is_projection(path):
            raise UsageError(
                f"{path} is a projection, which has no state; review the notes that read it"
            )
        if not tracker.has_state(path):
            raise UsageError(
                f"{path} has no inputs and nothing reads it, so there is nothing to review"
            )
        if not self._is_sound_note(path):
            raise UsageError(f"{path} is tracked as a file; review the notes that read it")

    def _is_sound_note(self, path: str) -> bool:
        """Return whether a node is a note that parses, and not one that is tracked as a file."""
        return self._index.can_have_inputs(path) and path not in self._index.broken
