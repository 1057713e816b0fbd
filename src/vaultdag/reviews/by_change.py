"""The review queue arranged by change: each changed input once, with the notes it made stale."""

import hashlib
import json
import os
from collections.abc import Callable, Collection, Iterable, Mapping
from dataclasses import dataclass, replace

from vaultdag.diffs.causes import Cause
from vaultdag.errors import NoSuchNoteError, RefusedError, UsageError
from vaultdag.freshness.inputs import InputChange
from vaultdag.graph.dag import reach
from vaultdag.groups import group_by_key
from vaultdag.index.note_lookup import PathLike, split_note_and_anchor
from vaultdag.ledger.digests import is_view
from vaultdag.reviews.ancestry import CommitSummary
from vaultdag.reviews.items import QueueItem, order_by_relevance
from vaultdag.reviews.queue import Freshness
from vaultdag.reviews.shown import ShownBy, load_shown, save_shown
from vaultdag.sources.git import GitError
from vaultdag.syntax.file_names import with_anchor
from vaultdag.text import fold, format_list

# How one input has changed for each note that it made stale, by the note's path.
ChangesByReader = dict[str, InputChange]

# A token is two hashes of this length: of the input now, and of the versions that were reviewed.
_HASH_LENGTH = 10


@dataclass(frozen=True)
class QueueChange:
    """One changed input, and what it has put in the review queue.

    Attributes:
        input: The input's name.
        seen: A token for the change as it is shown here, which `review` can check.
        items: The notes that it made stale, the most relevant first, each with only this cause.
        commits: The commits behind it, newest first. Without git there are none.
    """

    input: str
    seen: str
    items: tuple[QueueItem, ...]
    commits: tuple[CommitSummary, ...] = ()

    @property
    def notes(self) -> list[str]:
        """The paths of the notes that it made stale."""
        return [item.path for item in self.items]

    @property
    def causes(self) -> list[Cause]:
        """Its distinct causes. Notes that were reviewed at different times have different ones."""
        return list(dict.fromkeys(cause for item in self.items for cause in item.causes))


def list_changes(
    freshness: Freshness,
    has_path: Callable[[str], bool] | None = None,
    *,
    with_diffs: bool = False,
    with_commits: bool = True,
) -> list[QueueChange]:
    """Return the changes behind the notes that `has_path` accepts, the most relevant first."""
    items = [
        item
        for item in freshness.queue.nodes
        if item.causes and (has_path is None or has_path(item.path))
    ]
    if with_diffs:
        items = freshness.describe([item.path for item in items], with_diffs=True)
    ranked = order_by_relevance(freshness.rank(items), ready_only=False)
    return arrange_by_change(freshness, ranked, with_commits=with_commits)


def arrange_by_change(
    freshness: Freshness, items: Iterable[QueueItem], *, with_commits: bool
) -> list[QueueChange]:
    """Return the changes behind some items of the queue, keeping the order of the items."""
    items_by_input: dict[str, list[QueueItem]] = {}
    for item in items:
        for cause in item.causes:
            items_by_input.setdefault(cause.input, []).append(replace(item, causes=(cause,)))

    everything = group_changes_by_input(freshness)
    listed = {
        name: {item.path: everything[name][item.path] for item in members}
        for name, members in items_by_input.items()
    }
    commits = _find_commits(freshness, listed) if with_commits and listed else {}
    return [
        QueueChange(
            input=name,
            seen=_hash_present(freshness, name, everything[name]) + _hash_reviewed(changes),
            items=tuple(items_by_input[name]),
            commits=tuple(commits.get(name, ())),
        )
        for name, changes in listed.items()
    ]


def list_commits(freshness: Freshness, change: QueueChange) -> list[CommitSummary]:
    """Return the commits behind a change that was arranged without them, newest first."""
    by_reader = {
        path: found
        for path in change.notes
        for found in freshness.assessment.status_of(path).changes
        if found.name == change.input
    }
    return _find_commits(freshness, {change.input: by_reader}).get(change.input, [])


def group_changes_by_input(freshness: Freshness) -> dict[str, ChangesByReader]:
    """Return every change that makes a note stale, by the name of the input."""
    changes: dict[str, ChangesByReader] = {}
    for path, status in freshness.assessment.statuses.items():
        for change in status.changes:
            changes.setdefault(change.name, {})[path] = change
    return changes


def find_input_name(freshness: Freshness, typed: PathLike, changed: Collection[str]) -> str:
    """Return the name of the input that a user means, given the names of those that have changed.

    It may be typed as `stale` shows it, or as a key, a path or a link. A note's name alone also
    stands for its one changed section.
    """
    text = os.fspath(typed)
    for name in (text, f"{text}/"):
        if name in changed:
            return name
    note, anchor = split_note_and_anchor(freshness.tracker.index, text)
    try:
        key = freshness.tracker.key_of(freshness.find_note(note))
        exists = True
    except NoSuchNoteError:
        key = note.removesuffix(".md")
        exists = False

    wanted = with_anchor(key, anchor)
    matches = [name for name in changed if fold(name) == fold(wanted)]
    if not matches and not anchor:
        matches = [name for name in changed if name.startswith(f"{key}#")]
    if wanted in matches or (exists and not matches):
        return wanted
    if not matches:
        raise UsageError(f'no changed input is called "{text}"; `stale --by-change` lists them')
    if len(matches) > 1:
        raise UsageError(f'"{text}" could be {format_list(matches)}; name one of them')
    return matches[0]


def check_change_token(
    freshness: Freshness, name: str, changes: ChangesByReader, token: str, *, are_named: bool
) -> None:
    """Raise `RefusedError` unless a token from `list_changes` still stands for an input's changes.

    Unless the notes to review `are_named`, the token must also cover each earlier version of the
    input, or a review would approve a diff that nobody was shown.
    """
    if token[:_HASH_LENGTH] != _hash_present(freshness, name, changes):
        raise RefusedError(f"{name} has changed since that token was given for it; look again")
    if not are_named and token[_HASH_LENGTH:] != _hash_reviewed(changes):
        raise RefusedError(
            f"the notes that {name} made stale are not those that were shown; "
            "name the notes, or look again"
        )


def remember_changes_shown(freshness: Freshness, readers: Mapping[str, Iterable[str]]) -> None:
    """Save on this machine that some inputs were shown as they are now, given their readers."""
    tracker = freshness.tracker
    shown = load_shown(tracker.index.root, ShownBy.LIST_OF_CHANGES)
    paths = {path for name in readers for path in readers[name]}
    digests = set()
    for path in paths:
        for current in tracker.inputs_of(path):
            if current.name in readers:
                shown.setdefault(path, {})[current.name] = current.digest
                digests.add(current.digest)
    save_shown(tracker.index.root, shown, ShownBy.LIST_OF_CHANGES)
    freshness.snapshots.snapshot_digests({digest for digest in digests if digest}, paths)


def _find_commits(
    freshness: Freshness, changes_by_input: Mapping[str, ChangesByReader]
) -> dict[str, list[CommitSummary]]:
    """Return the commits behind each input's changes, by its name. If git fails, there are none."""
    from vaultdag.reviews.commits import open_tracer  # the parsers are slow to import

    if freshness.tracker.index.settings.repository is None:
        return {}
    inputs_by_hash: dict[str, set[str]] = {}
    try:
        with open_tracer(freshness) as tracer:
            for name, changes in changes_by_input.items():
                for path, change in changes.items():
                    for sha in tracer.trace(path, change).hashes:
                        inputs_by_hash.setdefault(sha, set()).add(name)
            summaries = tracer.ancestry.summarize(inputs_by_hash)
    except GitError:
        return {}
    return group_by_key(
        (name, summary) for summary in summaries for name in inputs_by_hash[summary.hash]
    )


def _hash_present(freshness: Freshness, name: str, changes: ChangesByReader) -> str:
    """Return a hash of an input as it is now, which is the same for any of its readers."""
    for change in changes.values():
        current = change.pair.current
        if current and current.path and is_view(current.path, current.anchor):
            return _hash([name, _list_view_digests(freshness, current.path, name)])
        if current and current.path:
            return _hash([name, freshness.tracker.digests.of(current.path, current.anchor)])
    return _hash([name, None])


def _list_view_digests(freshness: Freshness, base: str, name: str) -> list[str]:
    """Return the distinct digests that a view has for its readers, each of which is its `this`."""
    tracker = freshness.tracker
    readers = reach([base], tracker.index.readers)
    return sorted({tracker.input_digests_of(reader).get(name) or "" for reader in readers})


def _hash_reviewed(changes: ChangesByReader) -> str:
    """Return a hash of the distinct versions of an input that its stale readers have recorded."""
    versions = {(change.kind, change.pair.recorded_digest or "") for change in changes.values()}
    return _hash(sorted(versions))


def _hash(value: object) -> str:
    return hashlib.sha256(json.dumps(value).encode()).hexdigest()[:_HASH_LENGTH]
