"""Recording reviews. A review never approves a change that was not reported."""

import re
from collections.abc import Callable, Collection, Container, Iterable, Mapping
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING

from vaultdag.diffs.causes import Cause
from vaultdag.errors import RefusedError, UsageError
from vaultdag.freshness.inputs import InputChange
from vaultdag.freshness.states import State
from vaultdag.index.note_lookup import PathLike
from vaultdag.ledger.records import InputDigests
from vaultdag.reviews.by_change import (
    check_change_token,
    find_input_name,
    group_changes_by_input,
    remember_changes_shown,
)
from vaultdag.reviews.draft import LedgerDraft
from vaultdag.reviews.items import Queue, QueueItem
from vaultdag.reviews.queue import Freshness
from vaultdag.reviews.request import ReviewRequest
from vaultdag.reviews.shown import ShownBy, load_shown, save_shown
from vaultdag.sources.git import Git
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
        causes: For each note that was chosen by name, by input or by commit, the changes that it
            took as seen.
        waiting: For each such note that still waits on inputs, those inputs.
        remaining: For each note that was looked at for an input or a commit, the causes that stay.
    """

    reviewed: tuple[str, ...]
    skipped: tuple[str, ...] = ()
    causes: Mapping[str, tuple[Cause, ...]] = field(default_factory=dict)
    waiting: Mapping[str, list[str]] = field(default_factory=dict)
    remaining: Mapping[str, tuple[Cause, ...]] = field(default_factory=dict)


class UnseenChangeError(RefusedError):
    """An input changed after it was shown. `causes` say how."""

    def __init__(self, message: str, causes: list[Cause]) -> None:
        super().__init__(f"{message}; check that, then review again")
        self.causes = causes


class ReviewBatch:
    """The reviews of one command: it decides what each may record, and refuses what it may not.

    The ledger is not written until `commit`, or until the edit from `to_edit` is applied.
    """

    def __init__(self, freshness: Freshness, *, reason: str = "", by_agent: bool = False) -> None:
        self._freshness = freshness
        self._assessment = freshness.assessment
        self._tracker = freshness.tracker
        self._index = freshness.tracker.index
        self._draft = LedgerDraft(freshness, reason=reason.strip(), by_agent=by_agent)
        self._reviewed_paths: list[str] = []
        self._skipped_paths: list[str] = []
        # The notes to report on, as they were before their reviews, with the recorded causes.
        self._named_items: list[QueueItem] = []
        self._remaining_causes: dict[str, tuple[Cause, ...]] = {}
        # For each note that is reviewed only in part, the changes that are recorded.
        self._approved_changes: dict[str, list[InputChange]] = {}
        self._covers_whole_queue = False

    @property
    def result(self) -> Review:
        """What has been reviewed and skipped so far."""
        reviewed = tuple(self._tracker.key_of(path) for path in self._reviewed_paths)
        skipped = tuple(self._tracker.key_of(path) for path in self._skipped_paths)
        causes = {item.node: item.causes for item in self._named_items}
        return Review(reviewed, skipped, causes, self._find_waiting(), self._remaining_causes)

    def review(self, request: ReviewRequest) -> Review:
        """Review what a request names: notes, the queue, an input, commits or classes of change.

        Raise `RefusedError` if a token is out of date, or, with no token, if an input has changed
        since it was shown.
        """
        paths = [self._freshness.find_note(note) for note in request.notes]
        self._refuse_outdated_tokens(request.note_tokens)
        if request.input is not None:
            self._review_input(request.input, paths, request.change_token)
        elif request.commits:
            self._review_commits(request.commits, paths)
        elif request.only:
            self._review_change_classes(request.only, paths)
        elif request.all:
            self._review_all(has_path=lambda path: True)
        else:
            if not request.note_tokens:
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
            edit = self.to_edit("tidy the file of reviews")
        else:
            return
        writer.commit(edit)

        shown_digests = set()
        for shown_by in ShownBy:
            shown_digests |= self._settle_shown(shown_by)
        if edit.snapshots:  # the ledger has stopped naming some digests
            ledger_text = (edit.changes[0].after or b"").decode()
            needed = set(re.findall(_DIGEST, ledger_text)) | writer.journal.list_snapshots()
            self._freshness.snapshots.delete_all_but(needed | shown_digests)

    def _find_waiting(self) -> dict[str, list[str]]:
        """Return the inputs that each named note will still wait on after these reviews."""
        items = [item for item in self._named_items if item.waiting_on]
        if not items:
            return {}
        key_of = self._tracker.key_of
        settled = {
            path for path in self._reviewed_paths if key_of(path) not in self._remaining_causes
        }
        unsettled = {key_of(path) for path in self._assessment.find_unsettled_after(settled)}
        waiting = {}
        for item in items:
            if inputs := [key for key in item.waiting_on if key in unsettled]:
                waiting[item.node] = inputs
        return waiting

    def _settle_shown(self, shown_by: ShownBy) -> set[str]:
        """Forget that the recorded inputs were shown, and return the digests of all the others."""
        shown = load_shown(self._index.root, shown_by)
        for path in self._reviewed_paths:
            inputs = shown.pop(path, {})
            if path in self._approved_changes:
                for change in self._approved_changes[path]:
                    inputs.pop(change.name, None)
                if inputs:
                    shown[path] = inputs
        save_shown(self._index.root, shown, shown_by)
        return {digest for inputs in shown.values() for digest in inputs.values() if digest}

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
            if all(cause.change in classes for cause in item.causes):
                self._approve(item.path, assessment.status_of(item.path).changes)

    def _review_input(self, typed: PathLike, paths: list[str], token: str | None) -> None:
        """Record one input as seen, for these notes or else for all that it has made stale."""
        changes_by_input = group_changes_by_input(self._freshness)
        name = find_input_name(self._freshness, typed, changes_by_input)
        changes = changes_by_input.get(name, {})
        for path in paths:
            if path not in changes:
                self._refuse_unaffected(path, name)
        chosen = {path: changes[path] for path in paths if path in changes} if paths else changes
        if not chosen:
            return
        if token is None:
            self._refuse_if_input_changed_since_shown(name, changes)
        else:
            check_change_token(self._freshness, name, changes, token, are_named=bool(paths))
        self._approve_and_report({path: [change] for path, change in chosen.items()})

    def _review_commits(self, revisions: Iterable[str], paths: list[str]) -> None:
        """Record each change that these commits alone have made, for these notes or for all."""
        from vaultdag.reviews.commits import open_tracer  # the parsers are slow to import

        git = Git(self._index.root)
        named = {git.resolve_commit(revision) for revision in revisions}
        approved: dict[str, list[InputChange]] = {}
        with open_tracer(self._freshness) as tracer:
            for path in paths or self._assessment.statuses:
                for change in self._assessment.status_of(path).changes:
                    origin = tracer.trace(path, change)
                    if origin.is_within(named):
                        approved.setdefault(path, []).append(change)
                    elif origin.hashes & named:
                        approved.setdefault(path, [])  # so that the cause is named as remaining
        self._approve_and_report(approved)

    def _approve_and_report(self, changes_by_path: Mapping[str, list[InputChange]]) -> None:
        """Record some changes of some stale notes, and note which causes go and which stay."""
        for item in self._freshness.describe(list(changes_by_path)):
            changes = changes_by_path[item.path]
            if changes:
                self._approve(item.path, changes)
            names = {change.name for change in self._approved_changes.get(item.path, ())}
            recorded = tuple(cause for cause in item.causes if cause.input in names)
            remaining = tuple(cause for cause in item.causes if cause.input not in names)
            if recorded:
                self._named_items.append(replace(item, causes=recorded))
            if remaining:
                self._remaining_causes[item.node] = remaining

    def _approve(self, path: str, changes: list[InputChange]) -> None:
        """Record some of a stale note's changes, or skip it if it reads something unreadable."""
        if self._tracker.find_blocker(path):
            self._skipped_paths.append(path)
            return
        self._draft.approve_changes(path, changes)
        self._approved_changes[path] = changes
        self._reviewed_paths.append(path)

    def _refuse_unaffected(self, path: str, name: str) -> None:
        """Raise `UsageError` for a note that has no reviewed input of this name."""
        if name not in self._tracker.input_digests_of(path):
            raise UsageError(f"{name} is not an input of {path}")
        if self._assessment.status_of(path).state is State.NEW:
            raise UsageError(f"{path} was never reviewed; review all of it, without --input")

    def _refuse_if_input_changed_since_shown(self, name: str, readers: Collection[str]) -> None:
        """Raise `UnseenChangeError` if an input was shown, but never as it is now.

        This refuses only once, since the refusal shows the change.
        """
        causes: list[Cause] = []
        for shown_by in ShownBy:
            shown = load_shown(self._index.root, shown_by)
            for path in readers:
                if name not in shown.get(path, {}):
                    continue
                digest = shown[path][name]
                if digest == self._tracker.input_digests_of(path).get(name, digest):
                    return
                causes = causes or self._freshness.describe_changes_since(path, {name: digest})
        if causes:
            remember_changes_shown(self._freshness, {name: readers})
            raise UnseenChangeError(f"{name} changed again after it was shown", causes)

    def _refuse_outdated_tokens(self, tokens: Mapping[str, str]) -> None:
        """Raise `RefusedError` if a note's inputs are not those that its token stands for."""
        tokens_by_path = {self._freshness.find_note(note): token for note, token in tokens.items()}
        for path, token in tokens_by_path.items():
            if token != self._freshness.seen_token_of(path):
                raise RefusedError(
                    f"the inputs of {path} have changed since they were shown; look again"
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
                message = f"the inputs of {path} changed after `why` showed them"
                raise UnseenChangeError(message, causes)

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
                f"{path} has `kind: projection`, so it needs no review; "
                "review the notes that list it as an input"
            )
        if not tracker.has_state(path):
            raise UsageError(
                f"{path} has no inputs and is not an input of any note, "
                "so there is nothing to review"
            )
        if not self._is_sound_note(path):
            raise UsageError(
                f"{path} is tracked only as an input; review the notes that list it instead"
            )

    def _is_sound_note(self, path: str) -> bool:
        """Return whether a node is a note that parses, and not one that is tracked as a file."""
        return self._index.can_have_inputs(path) and path not in self._index.broken
