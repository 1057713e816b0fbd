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


ACCEPTED_IN_A_FOLDER = {
    ".obsidian/app.json": "{}",
    "Old/A.md": "[[No]] [[B#No]]",
    "Old/B.md": "words",
    "Old/deep/A.md": "[[No]] other words",
    "Old/empty.md": "",
    "Old/pot.png": "",
}


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("Old", "New"),
        ("Old", "old"),
        ("Old", "Archive/Cafe\u0301"),
        ("Old/A.md", "Old/Renamed.md"),
        ("Old/B.md", "B.md"),
        ("Old/pot.png", "art/pot.png"),
    ],
)
def test_findings_stay_accepted_after_a_rename_elsewhere(vault, old, new):
    vault.write(ACCEPTED_IN_A_FOLDER)
    count = vault.api.accept()

    vault.rename(old, new)

    result = vault.api.lint()
    assert (result.findings, result.accepted) == ([], count)


def test_a_renamed_folder_is_followed_although_its_notes_were_edited(vault):
    vault.write(ACCEPTED_IN_A_FOLDER).api.accept()

    vault.rename("Old", "New").write({"New/A.md": "[[No]] [[B#No]] [[Fresh]]"})
    assert [finding.subject for finding in vault.api.lint().findings] == ["fresh"]

    vault.run("lint", "--accept", "--group", "Fresh")
    vault.api.move("New", "Newer")
    assert vault.api.lint().findings == []


def test_an_accepted_duplicate_stays_so_when_a_rename_makes_it_the_original(vault):
    vault.write({"Books/A.md": "[[B]] words", "Films/A.md": "[[B]] words", "B.md": "b"})
    vault.api.accept()

    vault.rename("Books", "Library")
    assert vault.api.lint().findings == []

    vault.write({"Library/A copy.md": "[[B]] words"})
    assert [finding.rule for finding in vault.api.lint().findings] == ["duplicate-note"]


def test_the_renamed_target_of_an_accepted_anchor_is_followed(vault):
    vault.write({"A.md": "[[B#No]]", "B.md": "words"}).api.accept()

    vault.rename("B.md", "C.md").write({"A.md": "[[C#No]]"})

    assert vault.faults() == []


def test_git_follows_a_note_that_was_renamed_and_then_edited(vault):
    vault.history({"A.md": "![[No]]", "B.md": "[[A]]"}).api.accept()

    vault.rename("A.md", "C.md").write({"B.md": "[[C]]"}).commit().write({"C.md": "![[No]] more"})

    assert vault.faults() == []


@pytest.mark.parametrize("new", ["a/Other.md", "b/Note.md"])
def test_another_note_does_not_inherit_what_a_deleted_one_had_accepted(vault, new):
    vault.write({"a/Note.md": "[[No]]", "a/Stays.md": ""}).api.accept()

    vault.delete("a/Note.md").write({new: "Quite new. [[No]]"})

    assert vault.faults() == [("broken-link", new)]


def test_a_copy_does_not_inherit_what_its_original_has_accepted(vault):
    vault.write({"a/Note.md": "[[No]]"}).api.accept()

    vault.write({"b/Note.md": "[[No]]"})

    assert vault.faults() == [("broken-link", "b/Note.md")]


def test_what_was_just_fixed_is_not_accepted(vault):
    vault.write({"A.md": "[[Oven]] [[Lost]]", "Kiln.md": "---\naliases: [Oven]\n---\n"})

    result = vault.run("lint", "--fix", "--accept", "--group", "broken-link")
    vault.write({"A.md": "[[Oven]] [[Lost]]"})

    assert "Accepted 1 finding." in result.err
    assert vault.faults() == [("broken-link", "A.md")]


def test_an_edited_note_is_followed_to_where_the_rest_of_its_folder_went(vault):
    vault.write({"old/A.md": "[[No]]", "old/B.md": "[[Nor]]", "old/Stays.md": "here"})
    vault.api.accept()

    vault.rename("old/A.md", "new/A.md").rename("old/B.md", "new/B.md")
    vault.write({"new/B.md": "[[Nor]] and more", "other/B.md": "[[Nor]] too"})

    assert vault.faults() == [("broken-link", "other/B.md")]
