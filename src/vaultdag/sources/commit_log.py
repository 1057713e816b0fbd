"""Reading commits from git, each with what it did to each file.

A commit's *number* is its place in the list. A *blob* is git's hash of a file's content.
"""

import os
from collections.abc import Iterator, Mapping
from typing import NamedTuple

from vaultdag.groups import group_by_key
from vaultdag.sources.git import FILE_MODES, Git, GitError
from vaultdag.syntax.file_names import name_of

# Prints two lines for each commit, oldest first: "commit HASH", then its date and its parents.
_LIST_COMMITS = ("rev-list", "--date-order", "--reverse", "--format=%as %P")

# Reads lines of "COMMIT PARENT". For each, prints the commit's hash and then its changed files.
# Renames are looked for among as many as 5,000 files.
_LIST_CHANGES = (
    "diff-tree",
    "--stdin",
    "--always",
    "--root",
    "-r",
    "-z",
    "--raw",
    "--no-abbrev",
    "-l5000",
)
_FIND_EDITED_RENAMES = "-M"
_FIND_EXACT_RENAMES = "-M100%"


class FileChange(NamedTuple):
    """What one commit did to one file: added, edited, moved or deleted it."""

    commit: int  # the commit's number
    path: str
    blob: str | None  # None if there is no ordinary file after the commit
    old_path: str  # the same as `path`, unless the file moved
    old_blob: str | None  # None if there was no ordinary file before it
    is_guessed_move: bool = False  # whether it is a move that git does not confirm


class Commit(NamedTuple):
    """One commit, and how it differs from its first parent."""

    sha: str
    date: str  # the author's, as YYYY-MM-DD
    parent: int | None  # the first parent's number; None if it has none, or that was not read
    is_merge: bool
    changes: list[FileChange]


def read_commits(git: Git, revisions: str) -> list[Commit]:
    """Return the commits in a range of revisions, oldest first, each with its changes."""
    lines = git.run_for_text(*_LIST_COMMITS, revisions, "--").splitlines()
    commits: list[Commit] = []
    numbers: dict[str, int] = {}
    comparisons = []
    for header, details in zip(lines[::2], lines[1::2], strict=True):
        sha = header.removeprefix("commit ")
        date, *parents = details.split()
        parent = numbers.get(parents[0]) if parents else None
        numbers[sha] = len(commits)
        commits.append(Commit(sha, date, parent, is_merge=len(parents) > 1, changes=[]))
        comparisons.append(f"{sha} {parents[0]}" if parents else sha)

    changes = _read_changes(git, comparisons)
    for number, commit in enumerate(commits):
        commit.changes.extend(_guess_moves(changes.get(number, [])))
    return commits


def _read_changes(git: Git, comparisons: list[str]) -> dict[int, list[FileChange]]:
    """Return each commit's changes by its number, given a line of "COMMIT PARENT" for each.

    git needs a file's text to see that it was renamed and edited at once, and fails without it.
    So where some text is missing, only the commits that need that text go without such renames.
    """
    everything = dict(enumerate(comparisons))
    try:
        return _compare_commits(git, everything, _FIND_EDITED_RENAMES)
    except GitError:
        changes = _compare_commits(git, everything, _FIND_EXACT_RENAMES)
    complete = {
        number: comparisons[number]
        for number in changes
        if git.missing_objects.isdisjoint(_list_added_and_deleted(changes[number]))
    }
    return changes | _compare_commits(git, complete, _FIND_EDITED_RENAMES)


def _list_added_and_deleted(changes: list[FileChange]) -> list[str | None]:
    """Return the blobs among which git would look for renames."""
    return [
        change.blob or change.old_blob
        for change in changes
        if not change.blob or not change.old_blob
    ]


def _compare_commits(
    git: Git, comparisons: Mapping[int, str], find_renames: str
) -> dict[int, list[FileChange]]:
    """Return the changes of some commits, given a line of "COMMIT PARENT" by each one's number."""
    output = git.run(*_LIST_CHANGES, find_renames, input_lines=comparisons.values())
    changes = _parse_changes(git, output, iter(comparisons))
    return group_by_key((change.commit, change) for change in changes)


def _parse_changes(git: Git, output: bytes, numbers: Iterator[int]) -> Iterator[FileChange]:
    """Yield the changes that `git diff-tree` printed for the commits with these numbers."""
    fields = iter(os.fsdecode(output).split("\0"))
    number = -1
    for field in fields:
        if not field.startswith(":"):  # the hash with which the next commit begins
            number = next(numbers, -1)
            continue
        # A change is a field of details, then its path, and for a rename its new path too.
        old_mode, mode, old_blob, blob, status = field.removeprefix(":").split()
        old_path = git.to_vault_path(next(fields))
        path = git.to_vault_path(next(fields)) if status.startswith("R") else old_path
        yield FileChange(
            commit=number,
            path=path,
            blob=blob if mode in FILE_MODES else None,
            old_path=old_path,
            old_blob=old_blob if old_mode in FILE_MODES else None,
        )


def _guess_moves(changes: list[FileChange]) -> list[FileChange]:
    """Return one commit's changes, with each deletion and addition of one name joined as a move.

    A file that left one folder as a file of the same name entered another is taken to have moved,
    however much it changed. The joined changes come last.
    """
    deletions_by_name = group_by_key(
        (name_of(change.path), change) for change in changes if change.old_blob and not change.blob
    )
    if not deletions_by_name:
        return changes
    joined: set[FileChange] = set()
    moves = []
    for change in changes:
        name = name_of(change.path)
        is_addition = change.blob and not change.old_blob
        if is_addition and len(deletions_by_name.get(name, [])) == 1:
            [deletion] = deletions_by_name.pop(name)
            joined.update((deletion, change))
            moves.append(
                change._replace(
                    old_path=deletion.path, old_blob=deletion.old_blob, is_guessed_move=True
                )
            )
    return [change for change in changes if change not in joined] + moves
