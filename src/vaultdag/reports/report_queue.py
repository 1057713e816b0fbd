"""The review queue as a report shows it: by change, masked, and cut down to size."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import NamedTuple

from vaultdag.checklist.quotes import shorten
from vaultdag.diffs.causes import Cause, FileDiff
from vaultdag.diffs.diff import truncate_diff
from vaultdag.freshness.states import STATES_BY_URGENCY, State
from vaultdag.groups import group_by_key
from vaultdag.masking.results import Masker
from vaultdag.masking.secrets import mask_secrets
from vaultdag.reports.report_commands import format_report_command
from vaultdag.reports.report_limits import Limits
from vaultdag.reviews.ancestry import CommitSummary
from vaultdag.reviews.by_change import QueueChange, arrange_by_change
from vaultdag.reviews.items import QueueItem, drop_named_inputs, order_by_relevance
from vaultdag.reviews.queue import Freshness

_MAX_RANKED = 5000  # ranking reads every note, so those further downstream keep their order
_MAX_COMMITS = 5  # for one change
_MAX_FILES = 20  # for one change to a folder or a glob
_MAX_DIFF_LINES = 60
_MAX_LINE_LENGTH = 6000

_HEADINGS = {
    State.UNREADABLE: "Cannot be read",
    State.NEW: "Never reviewed",
    State.DUE: "Due for a regular review",
    State.WAITING: "Waiting for another note to be reviewed",
    State.CHANGED: "Edited sources that no note reads",
}


class Version(NamedTuple):
    """One diff of a changed input, with the notes that were reviewed against its old side.

    Attributes:
        cause: The change, with the diffs that there is room for.
        hidden_files: How many more files have changed.
        items: The notes, the most relevant first, each with its passages for this change alone.
    """

    cause: Cause
    hidden_files: int
    items: list[QueueItem]


@dataclass(frozen=True)
class ShownChange:
    """One changed input, with the notes that it made stale.

    Attributes:
        input: Its name.
        path: Its file or glob, or None if it is missing or no longer listed.
        note_count: How many notes it made stale, whether or not they are listed.
        versions: More than one if the notes were reviewed at different times.
        commits: The latest commits behind it.
        commit_count: How many commits there are in all.
        command: What marks it as reviewed. It is None if the name holds a secret.
    """

    input: str
    path: str | None
    note_count: int
    versions: list[Version]
    commits: list[CommitSummary]
    commit_count: int
    command: str | None

    @property
    def verb(self) -> str:
        """What happened to the input, in words that follow its name."""
        verbs = {version.cause.verb for version in self.versions}
        return verbs.pop() if len(verbs) == 1 else "changed"

    @property
    def command_label(self) -> str:
        """The words before `command`. They count the notes, since not all may be in view."""
        if self.note_count == 1:
            return "Once this note is up to date"
        return f"Once all {self.note_count:,} notes are up to date"

    @property
    def items(self) -> list[QueueItem]:
        """The notes that are listed."""
        return [item for version in self.versions for item in version.items]


class StateList(NamedTuple):
    """The first notes in one state other than stale, and how many there are in all."""

    state: State
    heading: str
    items: list[QueueItem]
    total: int


@dataclass(frozen=True)
class ShownQueue:
    """What a report shows of a review queue.

    Attributes:
        changes: The changes, beginning with that of the most relevant note.
        change_count: How many changes there are in all.
        others: The rest of the queue, the most pressing state first.
        next_item: The most relevant note that is ready to review.
    """

    changes: list[ShownChange]
    change_count: int
    others: list[StateList]
    next_item: QueueItem | None

    @property
    def items(self) -> list[QueueItem]:
        """Every note that is listed, once for each time that it is."""
        stale = [item for change in self.changes for item in change.items]
        return stale + [item for listed in self.others for item in listed.items]


def arrange_queue(freshness: Freshness, masker: Masker, limits: Limits) -> ShownQueue:
    """Return the part of a vault's queue that a report shows."""
    stale = [item for item in freshness.queue.nodes if item.causes]
    ranked = order_by_relevance(freshness.rank(stale[:_MAX_RANKED]), ready_only=False)
    ranked += stale[_MAX_RANKED:]
    readers = group_by_key((cause.input, item.path) for item in ranked for cause in item.causes)

    names = list(readers)[: limits.changes]
    rows_each = _share_rows([len(readers[name]) for name in names], limits.stale_rows)
    listed = {(name, path) for name in names for path in readers[name][:rows_each]}
    rows = []
    for item in ranked:
        causes = tuple(cause for cause in item.causes if (cause.input, item.path) in listed)
        if causes:
            rows.append(replace(item, causes=causes))

    quoter = _ChangeQuoter(freshness, masker, rows, limits.diff_characters)
    changes = [
        quoter.quote(change, len(readers[change.input]))
        for change in arrange_by_change(freshness, rows, with_commits=True)
    ]
    others = list(_list_other_states(freshness, masker, limits.other_rows))
    candidates = rows + [item for state in others for item in state.items]
    next_item = next((item for item in candidates if item.is_ready), None)
    return ShownQueue(
        changes, len(readers), others, next_item and masker.mask_queue_item(next_item)
    )


def _share_rows(sizes: list[int], room: int) -> int:
    """Return how many rows each of some lists may keep, so that together they fit in `room`."""
    for number, size in enumerate(sorted(sizes)):
        share = room // (len(sizes) - number)
        if size > share:
            return max(share, 1)
        room -= size
    return max(sizes, default=0)


def _list_other_states(freshness: Freshness, masker: Masker, most: int) -> Iterator[StateList]:
    """Yield the notes that are in the queue for another reason than a changed input."""
    items = drop_named_inputs(freshness.queue.nodes)
    by_state = group_by_key((item.state, item) for item in items)
    for state in STATES_BY_URGENCY:
        if state in by_state and state is not State.STALE:
            shown = [masker.mask_queue_item(item) for item in by_state[state][:most]]
            yield StateList(state, _HEADINGS[state], shown, len(by_state[state]))


class _ChangeQuoter:
    """Gives changes their masked diffs and passages, until the room for diffs runs out."""

    def __init__(
        self, freshness: Freshness, masker: Masker, rows: list[QueueItem], room: int
    ) -> None:
        self._tracker = freshness.tracker
        self._masker = masker
        self._room = room
        self._items: dict[tuple[str, str], QueueItem] = {}  # by input and path
        described = freshness.describe([row.path for row in rows], with_diffs=True)
        for row, whole in zip(rows, described, strict=True):
            passages = [
                passage
                for cause in row.causes
                for passage in freshness.find_passages_for(replace(row, causes=(cause,)))
            ]
            # A note's other changes also tell what must be masked in its passages.
            masked = masker.mask_queue_item(replace(whole, passages=tuple(passages)))
            for cause, safe in zip(whole.causes, masked.causes, strict=True):
                own = tuple(passage for passage in masked.passages if passage.input == safe.input)
                self._items[cause.input, row.path] = replace(masked, causes=(safe,), passages=own)

    def quote(self, change: QueueChange, note_count: int) -> ShownChange:
        """Return a change as it is shown, given how many notes it made stale in all."""
        items = [self._items[change.input, path] for path in change.notes]
        by_cause = group_by_key((item.causes[0], item) for item in items)
        paths = {current.name: current.path for current in self._tracker.inputs_of(items[0].path)}
        name = self._masker.mask_name(change.input)
        command = format_report_command("review", f"--input={name}", "--seen", change.seen)
        return ShownChange(
            input=name,
            path=paths.get(change.input),
            note_count=note_count,
            versions=[self._cut(cause, members) for cause, members in by_cause.items()],
            commits=[
                commit._replace(subject=shorten(mask_secrets(commit.subject)))
                for commit in change.commits[:_MAX_COMMITS]
            ],
            commit_count=len(change.commits),
            command=command if name == change.input else None,
        )

    def _cut(self, cause: Cause, items: list[QueueItem]) -> Version:
        """Return a version with as many of a cause's diffs as there is room for."""
        diffs = []
        for diff in cause.diffs[:_MAX_FILES]:
            if self._room <= 0:
                break
            lines = truncate_diff(diff.text, _MAX_DIFF_LINES).split("\n")
            text = "\n".join(shorten(line, _MAX_LINE_LENGTH) for line in lines)
            self._room -= len(text)
            diffs.append(FileDiff(diff.path, text))
        return Version(replace(cause, diffs=tuple(diffs)), len(cause.diffs) - len(diffs), items)
