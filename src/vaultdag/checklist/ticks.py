"""Recording the ticked lines as reviews, and adding a line for each note that is ready for one.

Each line has a token, which stands for one note with its inputs as they were when the line was
written. So a tick counts once, and only for the changes that its line showed. A tick that has
been dealt with, whether or not it led to a review, is *spent*.
"""

import hashlib
from collections.abc import Callable, Container, Iterator, Mapping
from itertools import count
from typing import NamedTuple

from vaultdag.checklist.lines import format_task, plan_append_tasks, read_ticks
from vaultdag.errors import UsageError
from vaultdag.freshness.states import REVIEWABLE_STATES
from vaultdag.index.refresh import preview_edit
from vaultdag.ledger.view_records import split_rows
from vaultdag.masking.private_files import may_be_private
from vaultdag.masking.results import Masker
from vaultdag.reviews.items import QueueItem
from vaultdag.reviews.queue import Freshness, load_freshness
from vaultdag.reviews.review import ReviewBatch
from vaultdag.sources.config import FILE_NAME
from vaultdag.syntax.file_names import is_base
from vaultdag.text import format_list
from vaultdag.write.edit import Edit, contents_after
from vaultdag.write.local_state import load_local, save_local

_SPENT_TICKS_FILE = "ticks.json"  # kept on this machine, outside the vault
_TOKEN_LENGTH = 12

# Given a note's path and the token of its next line, says whether its inputs have stopped changing.
IsQuiet = Callable[[str, str], bool]


class ChecklistResult(NamedTuple):
    """What an update of the checklist did.

    Attributes:
        reviewed: The keys of the notes whose ticks were recorded as reviews.
        added: The keys of the notes that got a new line.
        path: The note that those lines were added to, or None if there were none.
        spent: The token of every tick that has been dealt with.
        outdated_ticks: How many new ticks recorded nothing, because their notes had since changed
            again or been reviewed.
    """

    reviewed: tuple[str, ...]
    added: tuple[str, ...]
    path: str | None
    spent: frozenset[str]
    outdated_ticks: int = 0


def plan_checklist(
    freshness: Freshness, is_quiet: IsQuiet | None = None
) -> tuple[Edit, ChecklistResult]:
    """Return the edit that records new ticks as reviews and lists the ready notes, and its result.

    With `is_quiet`, a note gets a line only once that function agrees. After committing the edit,
    call `save_spent_ticks`. Raises `UsageError` if the vault's settings name no checklist.
    """
    index = freshness.tracker.index
    today = freshness.assessment.today
    if not index.config.checklist:
        raise UsageError(f'no checklist is set; add checklist = "Reviews" to {FILE_NAME}')
    ticks = read_ticks(index)
    spent_before = set(load_local(index.root, _SPENT_TICKS_FILE, list))
    to_review, spent = _match_ticks(freshness, ticks, spent_before)
    outdated_ticks = len(spent - spent_before) - len(to_review)

    edit = Edit("add to the checklist")
    reviewed: tuple[str, ...] = ()
    if to_review:
        batch = ReviewBatch(freshness)
        batch.review_notes(to_review)
        reviewed = batch.result.reviewed
        edit = batch.to_edit(f"review {format_list(reviewed)}, as ticked")
        # These reviews may have made the next notes ready.
        freshness = load_freshness(preview_edit(index, contents_after(edit.changes)), today)

    tokens = _find_unlisted_notes(freshness, ticks, spent)
    if is_quiet is not None:
        tokens = {path: token for path, token in tokens.items() if is_quiet(path, token)}
    if not tokens:
        return edit, ChecklistResult(reviewed, (), None, spent, outdated_ticks)

    masker = Masker(index, for_note=True)
    items = freshness.describe(list(tokens), with_diffs=True, with_pending=True, with_passages=True)
    tasks = [format_task(index, masker.mask_queue_item(item), tokens[item.path]) for item in items]
    is_private = any(may_be_private(index, path) for path in _list_quoted_files(items))
    change = plan_append_tasks(index, today, tasks, is_private=is_private)
    added = tuple(item.node for item in items)
    result = ChecklistResult(reviewed, added, change.path, spent, outdated_ticks)
    return edit.then(Edit("", (change,))), result


def save_spent_ticks(root: str, result: ChecklistResult) -> None:
    """Remember on this machine which ticks have been dealt with.

    This is no part of the edit, so `undo` leaves it. A review that is undone is therefore not
    recorded again from the same tick.
    """
    save_local(root, _SPENT_TICKS_FILE, sorted(result.spent))


def _list_quoted_files(items: list[QueueItem]) -> set[str]:
    """Return the files whose text these items' lines may quote."""
    paths = {item.path for item in items if item.passages}
    for item in items:
        for cause in item.causes:
            for diff in (*cause.diffs, *cause.unshown):
                paths.add(diff.path)
                if diff.anchor and is_base(diff.path):  # a view, which quotes its rows
                    paths.update(path for path, *_ in split_rows("".join(diff.versions)))
    return paths


def _match_ticks(
    freshness: Freshness, ticks: Mapping[str, bool], spent_before: Container[str]
) -> tuple[list[str], frozenset[str]]:
    """Return the paths of the notes that a new tick reviews, and the ticks that are then spent.

    The tick of a note that cannot be reviewed just now is not spent, so that it counts later.
    """
    tokens = {
        item.path: _find_token(freshness, item.path, ticks, spent_before)
        for item in freshness.queue.nodes
        if item.state in REVIEWABLE_STATES
    }
    ticked = frozenset(token for token, is_ticked in ticks.items() if is_ticked)
    blocked = {token for path, token in tokens.items() if freshness.tracker.find_blocker(path)}
    spent = ticked - blocked
    return [path for path, token in tokens.items() if token in spent], spent


def _find_unlisted_notes(
    freshness: Freshness, listed: Container[str], spent: Container[str]
) -> dict[str, str]:
    """Return the path of each ready note that needs a line, with the token for that line."""
    tokens = {
        item.path: _find_token(freshness, item.path, listed, spent)
        for item in freshness.queue.nodes
        if item.is_ready
    }
    return {path: token for path, token in tokens.items() if token not in listed}


def _find_token(
    freshness: Freshness, path: str, listed: Container[str], spent: Container[str]
) -> str:
    """Return the token of the last line for a note as it stands, or the next if that is spent."""
    tokens = _generate_tokens(freshness, path)
    token = next(tokens)
    following = next(tokens)
    while token in spent or following in listed:
        token = following
        following = next(tokens)
    return token


def _generate_tokens(freshness: Freshness, path: str) -> Iterator[str]:
    """Yield, without end, the tokens of the first, second and later lines for a note as it stands.

    The series changes with any of the note's inputs, and with each review. A second line is needed
    when the first one's tick is spent but the note is still stale, as after an `undo`.
    """
    record = freshness.tracker.record_of(path)
    counter = None if record is None else record.counter
    state = ascii((freshness.tracker.key_of(path), freshness.seen_token_of(path), counter))
    for number in count():
        yield hashlib.sha256(f"{state}{number}".encode()).hexdigest()[:_TOKEN_LENGTH]
