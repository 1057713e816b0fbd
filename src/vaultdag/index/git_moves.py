"""Asks git where missing files went, and keeps the answer until it may have changed."""

from vaultdag.index.delta import Subscriber, Topic
from vaultdag.index.index import Index
from vaultdag.index.probes import Probe, ProbeKind
from vaultdag.index.schema import GitTables


def find_git_moves(index: Index) -> dict[str, str | None]:
    """Return where the file that left each path went, or None for one that was deleted.

    If git fails there are no moves, and it is asked again the next time.
    """
    if index.settings.repository is None:
        return {}
    tables = index.open_tables(GitTables)
    repository = index.watch(ProbeKind.GIT, index.repository)
    if _is_outdated(index, tables, repository):
        tables.has_failed.set(not _ask_git(index, tables))
    index.mark_caught_up(Subscriber.GIT_MOVES)
    return tables.committed.get() | tables.uncommitted.get()


def _is_outdated(index: Index, tables: GitTables, repository: Probe) -> bool:
    """Return whether git might now give another answer than the stored one."""
    delta = index.pending_delta(Subscriber.GIT_MOVES)
    if delta is None or tables.has_failed.get() or delta.affects(repository, Topic.NAMES):
        return True
    # An uncommitted move is recognized by the file's bytes, so any edit can make or break one.
    return bool(delta.edited and tables.uncommitted.get())


def _ask_git(index: Index, tables: GitTables) -> bool:
    """Store the moves in the unread commits and the working tree. Return whether git answered."""
    # Most runs use the stored answer, and do not pay for these.
    from vaultdag.sources.git import Git, GitError, NoCommitsError
    from vaultdag.sources.history import History
    from vaultdag.sources.renames import find_committed_moves, find_uncommitted_moves

    git = Git(index.root)
    last_commit = tables.last_commit.get()
    try:
        extent = git.describe_extent()
        if last_commit and extent == tables.extent.get() and git.is_ancestor_of_head(last_commit):
            history = History(git, since=last_commit)
            committed = tables.committed.get() | find_committed_moves(history)
        else:  # nothing has been read yet, or the history was rewritten, or more of it was fetched
            history = History(git)
            committed = find_committed_moves(history)
        changed = git.list_changed_since(history.head)
        uncommitted = find_uncommitted_moves(history.files, changed, index.files)
    except GitError as error:
        tables.last_commit.set(None)
        tables.committed.set({})
        tables.uncommitted.set({})
        return isinstance(error, NoCommitsError)
    tables.last_commit.set(history.head)
    tables.extent.set(extent)
    tables.committed.set(committed)
    tables.uncommitted.set(uncommitted)
    return True
