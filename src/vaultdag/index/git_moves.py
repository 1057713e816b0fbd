"""What git says became of the files that are gone. It is asked again only when it, or a name, has changed."""

from vaultdag.index.delta import Topic
from vaultdag.index.index import Index
from vaultdag.index.probes import GIT
from vaultdag.index.store import Cell
from vaultdag.sources.git import Git, GitError
from vaultdag.sources.history import History
from vaultdag.sources.renames import committed_fates, uncommitted_fates

_FOLLOWER = "git"


def git_fates(index: Index) -> dict[str, str]:
    """For each path that is empty now: where its file went, or nothing if it was deleted."""
    if index.settings.repository is None:
        return {}
    committed: Cell[tuple[str, dict[str, str]]] = Cell(index.store, "committed fates", ("", {}))
    uncommitted: Cell[dict[str, str]] = Cell(index.store, "uncommitted fates", {})
    delta, topic = index.unseen_by(_FOLLOWER), index.probes.topic(GIT, index.repository)
    if delta is None or {topic, Topic.NAMES} & delta.topics or (delta.edited and uncommitted.get()):
        git, (read_until, known), pending = Git(index.root), committed.get(), {}
        try:
            read_until, known = (read_until, known) if git.is_ancestor(read_until) else ("", {})
            history = History(git, since=read_until)
            committed.set((history.head, known | committed_fates(history)))
            pending = uncommitted_fates(history.files, git.changed_since(history.head), index.files)
        except GitError:
            committed.set(("", {}))
        uncommitted.set(pending)
    index.mark_seen(_FOLLOWER)
    return committed.get()[1] | uncommitted.get()
