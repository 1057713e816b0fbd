"""A repository's commits with all their parents, and the version of a file at any of them.

A commit is known by its number in `History.commits`, where each comes after all its parents.
"""

from bisect import bisect_right
from collections.abc import Iterable
from functools import cached_property
from typing import NamedTuple

from vaultdag.graph.dag import reach
from vaultdag.sources.commit_log import FileChange
from vaultdag.sources.git import Git
from vaultdag.sources.history import History

# Reads hashes, and prints two lines for each: "commit HASH", then its date, author and subject.
_DESCRIBE_COMMITS = (
    "rev-list",
    "--no-walk=unsorted",
    "--stdin",
    "--encoding=UTF-8",
    "--format=%as%x00%an%x00%s",
)


class CommitSummary(NamedTuple):
    """A commit, as people know it. The date is its author's, as YYYY-MM-DD."""

    hash: str
    author: str
    date: str
    subject: str


class Ancestry:
    """Says which commits lie behind which, and what they held. Any method may raise `GitError`."""

    def __init__(self, git: Git) -> None:
        self.git = git
        self.history = History(git)
        self.head = len(self.history.commits) - 1
        self._numbers = {commit.sha: number for number, commit in enumerate(self.history.commits)}
        self._ancestors: dict[int, set[int]] = {}

    def list_parents(self, commit: int) -> list[int]:
        """Return a commit's parents, the first one first."""
        details = self.history.commits[commit]
        if details.is_merge:
            return self._parents_of_merges[commit]
        return [] if details.parent is None else [details.parent]

    def find_ancestors(self, commit: int) -> set[int]:
        """Return a commit and all that lie behind it."""
        if commit not in self._ancestors:
            self._ancestors[commit] = {commit, *reach([commit], self.list_parents)}
        return self._ancestors[commit]

    def find_merge_base(self, first: int, second: int) -> int | None:
        """Return the latest commit that lies behind both of these, if there is one."""
        return max(self.find_ancestors(first) & self.find_ancestors(second), default=None)

    def find_last_change(self, path: str, commit: int) -> FileChange | None:
        """Return the change that left a path as a commit has it, going back by first parents."""
        changes = self.history.list_changes(path)
        end = bisect_right(changes, commit, key=lambda change: change.commit)
        place = self._spans[commit].start
        for position in reversed(range(end)):
            change = changes[position]
            if place in self._spans[change.commit]:
                # One commit may move a file away and put another in its place.
                neighbour = changes[position - 1]
                is_replaced = neighbour.commit == change.commit and not change.blob
                return neighbour if is_replaced else change
        return None

    def summarize(self, hashes: Iterable[str]) -> list[CommitSummary]:
        """Return the summaries of some commits, newest first."""
        ordered = sorted(hashes, key=lambda sha: self._numbers[sha], reverse=True)
        if not ordered:
            return []
        output = self.git.run(*_DESCRIBE_COMMITS, input_lines=ordered)
        lines = output.decode("utf-8", "replace").split("\n")
        summaries = []
        for sha, line in zip(ordered, lines[1::2], strict=True):
            date, author, subject = line.split("\0", 2)
            summaries.append(CommitSummary(sha, author, date, subject))
        return summaries

    @cached_property
    def _parents_of_merges(self) -> dict[int, list[int]]:
        output = self.git.run_for_text("rev-list", "--merges", "--parents", self.history.head, "--")
        parents = {}
        for line in output.splitlines():
            merge, *others = (self._numbers[sha] for sha in line.split())
            parents[merge] = others
        return parents

    @cached_property
    def _spans(self) -> list[range]:
        """A range for each commit, which holds those of its descendants by first parents.

        That makes it one step to tell whether a commit is on the way back from another.
        """
        commits = self.history.commits
        sizes = [1] * len(commits)
        for number in reversed(range(len(commits))):
            parent = commits[number].parent
            if parent is not None:
                sizes[parent] += sizes[number]

        spans = []
        next_start: dict[int | None, int] = {None: 0}  # where each commit's next child begins
        for number, commit in enumerate(commits):
            start = next_start[commit.parent]
            spans.append(range(start, start + sizes[number]))
            next_start[commit.parent] += sizes[number]
            next_start[number] = start + 1
        return spans
