"""Accepted findings."""

import pytest


@pytest.mark.parametrize("repeated", ["[[Lost]]\n", "<<<<<<< a\n=======\n>>>>>>> b\n"])
def test_one_more_of_an_accepted_finding_is_new(vault, repeated):
    vault.write({"N.md": repeated * 2})

    vault.api.accept()
    assert vault.faults() == []

    vault.write({"N.md": repeated * 3})
    assert len(vault.faults()) == 1


def test_accepted_findings_follow_a_move_and_drop_out_when_fixed(vault):
    vault.write({"A.md": "[[No]] [[B#No]]", "B.md": "[[Nor]]"})
    vault.run("lint", "--accept", code=0)

    vault.api.move("B.md", "x/C.md")
    assert vault.faults() == []
    assert vault.api.lint().accepted == 3
    assert len(vault.faults(show_accepted=True)) == 3

    vault.write({"x/C.md": "# No"})
    vault.run("lint", "--accept", code=0)
    vault.write({"x/C.md": "# No\n[[Nor]]"})
    assert vault.faults() == [("broken-link", "x/C.md")]


def test_a_narrowed_accept_keeps_the_rest(vault):
    vault.write({"A.md": "[[No]]", "B.md": "[[No]] ![[No]]"})

    vault.api.accept(["A.md"])
    vault.api.accept(["B.md"], select=["broken-link"])

    assert vault.faults() == [("broken-embed", "B.md")]
