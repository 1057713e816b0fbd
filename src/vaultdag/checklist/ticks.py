"""Recording the ticked lines as reviews, and adding a line for each note that is ready for one."""

import hashlib
from collections.abc import Callable, Container, Iterator
from itertools import count
from typing import NamedTuple

from vaultdag.checklist.lines import appended, line_for, read_ticks
from vaultdag.errors import UsageError
from vaultdag.freshness.states import REVIEWABLE
from vaultdag.index.refresh import after
from vaultdag.masking.results import Masker
from vaultdag.reviews.queue import Freshness
from vaultdag.reviews.review import Revision
from vaultdag.sources.config import FILE_NAME
from vaultdag.text import listed
from vaultdag.write.edit import Edit, contents_after
from vaultdag.write.local_state import load_local, save_local

_SPENT = "ticks.json"

IsQuiet = Callable[
    [str, str], bool
]  # whether a note's inputs, which this token stands for, have settled


class Ticked(NamedTuple):
    reviewed: tuple[str, ...]  # keys
    added: tuple[str, ...]
    path: str | None  # the note that was added to
    spent: frozenset[str]  # the tokens of every tick that has been dealt with


def plan_checklist(freshness: Freshness, is_quiet: IsQuiet | None = None) -> tuple[Edit, Ticked]:
    index, today = freshness.tracker.index, freshness.assessment.today
    if not index.config.checklist:
        raise UsageError(f'no checklist is set; add checklist = "Reviews" to {FILE_NAME}')
    ticks, spent = read_ticks(index), set(load_local(index.root, _SPENT, list))
    queued = (entry.path for entry in freshness.queue.nodes if entry.state in REVIEWABLE)
    live = {path: _token(freshness, path, ticks, spent) for path in queued}
    ticked = {token for token, is_ticked in ticks.items() if is_ticked}
    waiting = {token for path, token in live.items() if freshness.tracker.blocker(path)}
    spent = ticked - waiting

    edit, reviewed = Edit("add to the checklist"), tuple[str, ...]()
    if paths := [path for path, token in live.items() if token in spent]:
        revision = Revision(freshness)
        revision.review_notes(paths)
        edit = revision.edit(f"review {listed(reviewed := revision.review.reviewed)}, as ticked")
        freshness = Freshness(after(index, contents_after(edit.changes)), today)

    tokens = {
        e.path: _token(freshness, e.path, ticks, spent) for e in freshness.queue.nodes if e.is_ready
    }
    unlisted = [
        p for p, new in tokens.items() if new not in ticks and (not is_quiet or is_quiet(p, new))
    ]
    if not unlisted:
        return edit, Ticked(reviewed, (), None, frozenset(spent))
    entries = list(
        map(Masker(index).entry, freshness.entries(unlisted, with_diffs=True, with_pending=True))
    )
    change = appended(
        index, today, [line_for(index, entry, tokens[entry.path]) for entry in entries]
    )
    added = tuple(entry.node for entry in entries)
    return edit.then(Edit("", (change,))), Ticked(reviewed, added, change.path, frozenset(spent))


def remember(root: str, ticked: Ticked) -> None:
    """This is no part of the step of undo, so that a review which is undone is not recorded again."""
    save_local(root, _SPENT, sorted(ticked.spent))


def _token(freshness: Freshness, path: str, listed: Container[str], spent: Container[str]) -> str:
    """That of the last line for the note as it stands, or of the next if that one's tick is spent."""
    tokens = _tokens(freshness, path)
    token, following = next(tokens), next(tokens)
    while token in spent or following in listed:
        token, following = following, next(tokens)
    return token


def _tokens(freshness: Freshness, path: str) -> Iterator[str]:
    """They change with any input and with each review, so that a tick counts once, for what it showed."""
    record = freshness.tracker.record(path)
    state = ascii((freshness.tracker.key(path), freshness.seen(path), record and record.counter))
    return (hashlib.sha256(f"{state}{number}".encode()).hexdigest()[:12] for number in count())
