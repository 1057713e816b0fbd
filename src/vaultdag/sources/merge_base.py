"""Finding the commit that `--since` compares with, or saying how to fetch it."""

import re
import shlex

from vaultdag.sources.git import Git, GitError

# A ref that counts back from another, such as `HEAD~3`. Its group is that other ref.
_RELATIVE_REF = r"(.+?)[~^].*"
_FULL_HASH = r"[0-9a-f]{40}|[0-9a-f]{64}"


def find_merge_base(git: Git, ref: str) -> str | None:
    """Return the last commit that HEAD shares with `ref`. Raise GitError if git lacks it.

    Before a repository's first commit, `HEAD` gives None. During a merge, the commit that is
    being merged counts as part of HEAD, since its edits are already on disk.
    """
    _ = git.prefix  # if there is no repository, this raises the error that says so
    commit = git.find_commit(ref)
    if commit is None:
        if ref == "HEAD":
            return None
        raise GitError(_explain_unknown_ref(git, ref))
    if ref == "HEAD":
        return commit
    heads = ["HEAD", *git.merge_heads]
    if output := git.try_to_run("merge-base", commit, *heads):
        return output.decode().strip()
    if git.shallow_boundary:
        raise GitError(
            f'this shallow clone ends before the commit at which HEAD left "{ref}"; '
            "run `git fetch --unshallow`"
        )
    raise GitError(
        f'HEAD and "{ref}" have no commit in common, so there is no base to compare with'
    )


def list_bases(git: Git, ref: str) -> list[str | None]:
    """Return the commits whose problems are not new: usually just the merge base.

    A merge that is compared with HEAD is not to blame for what the other side already had.
    """
    base = find_merge_base(git, ref)
    if git.merge_heads and base == git.find_commit("HEAD"):
        return [base, *git.merge_heads]
    return [base]


def _explain_unknown_ref(git: Git, ref: str) -> str:
    """Return a message that says that a ref is unknown, with the command that would fetch it."""
    where = " in this shallow clone" if git.shallow_boundary else ""
    problem = f'git cannot find the commit "{ref}"{where}'
    remotes = git.run_for_text("remote").split()
    for remote in remotes:
        if git.find_commit(f"{remote}/{ref}"):
            return f"{problem}; use `--since {shlex.quote(f'{remote}/{ref}')}`"

    fetch = ["git", "fetch", "--unshallow"] if git.shallow_boundary else ["git", "fetch"]
    relative = re.fullmatch(_RELATIVE_REF, ref)
    name = relative[1] if relative else ref
    if name and not name.startswith("-") and not git.find_commit(name):
        fetch += _choose_what_to_fetch(name, remotes)
    return f"{problem}; check the name, or fetch it with `{shlex.join(fetch)}`"


def _choose_what_to_fetch(name: str, remotes: list[str]) -> list[str]:
    """Return the remote and the refspec that make a name known, even in a single-branch clone."""
    remote, _, branch = name.partition("/")
    if remote in remotes and branch:
        return [remote, f"{branch}:refs/remotes/{name}"]
    remote = remotes[0] if remotes and "origin" not in remotes else "origin"
    return [remote, name if re.fullmatch(_FULL_HASH, name) else f"{name}:{name}"]
