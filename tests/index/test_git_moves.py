"""Git is asked again where files went after it has failed to say."""

from unittest.mock import patch

from support import needs_git

from vaultdag.index.git_moves import find_git_moves
from vaultdag.sources.git import Git, GitError


@needs_git
def test_a_passing_failure_of_git_does_not_hide_a_move(vault, settled):
    vault.write({"Old.md": "Fired on Fridays."}).git("init")
    vault.commit().rename("Old.md", "New.md").commit()
    index = vault.api.live().index
    with patch.object(Git, "describe_extent", side_effect=GitError("it is busy")):
        during_failure = find_git_moves(index)

    moves = find_git_moves(index)

    assert (during_failure, moves) == ({}, {"Old.md": "New.md"})


@needs_git
def test_git_is_asked_again_after_it_failed_for_an_edit(vault, settled):
    vault.write({"Old.md": "Fired on Fridays.", "Other.md": "one"}).git("init")
    vault.commit().rename("Old.md", "New.md")
    live = vault.api.live()
    find_git_moves(live.index)
    vault.write({"Other.md": "eleven"})
    live.update()
    with patch.object(Git, "describe_extent", side_effect=GitError("it is busy")):
        find_git_moves(live.index)

    moves = find_git_moves(live.index)

    assert moves == {"Old.md": "New.md"}
